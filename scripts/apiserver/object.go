package main

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"

	"sigs.k8s.io/yaml"
)

type object map[string]any

func (o object) text(keys ...string) string {
	var value any = map[string]any(o)
	for _, key := range keys {
		entries, _ := value.(map[string]any)
		value = entries[key]
	}
	text, _ := value.(string)
	return text
}

// defines reports whether o is the definition of another object's kind.
func (o object) defines(other object) bool {
	return other.text("kind") == o.text("spec", "names", "kind") && strings.HasPrefix(other.text("apiVersion"), o.text("spec", "group")+"/")
}

// readObjects reads the objects in some files, or our own if there are none.
func readObjects(names []string) ([]object, error) {
	if len(names) == 0 {
		return readEmbedded(ownObjects)
	}
	return readEach(names, os.ReadFile)
}

func readEmbedded(files embed.FS) ([]object, error) {
	names, _ := fs.Glob(files, "*/*.yaml") // the pattern is valid
	return readEach(names, files.ReadFile)
}

func readEach(names []string, read func(name string) ([]byte, error)) ([]object, error) {
	separator := regexp.MustCompile(`(?m)^---.*$`)
	var objects []object
	for _, name := range names {
		text, err := read(name)
		if err != nil {
			return nil, err
		}
		for _, document := range separator.Split(string(text), -1) {
			var decoded object
			if err := yaml.Unmarshal([]byte(document), &decoded); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			if decoded.text("kind") != "" {
				objects = append(objects, decoded)
			}
		}
	}
	return objects, nil
}
