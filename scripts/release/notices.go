package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const preface = `leadline includes the following work of others.

Its descriptions of Kubernetes' kinds are generated from the source of k8s.io/api, k8s.io/apimachinery,
k8s.io/kube-aggregator and k8s.io/apiextensions-apiserver: Copyright The Kubernetes Authors, under the
Apache License 2.0 (https://www.apache.org/licenses/LICENSE-2.0).
`

// works gives the folders to search for licences, by the name and version of a module or a package.
type works map[string][]string

// writeNotices puts the licences of all that some programs link, and that the page bundles, in a folder.
func writeNotices(folder string, withPage bool, programs ...program) error {
	all := works{}
	for _, linked := range programs {
		if err := all.addModules(linked); err != nil {
			return err
		}
	}
	if withPage {
		if err := all.addPagePackages(); err != nil {
			return err
		}
	}
	var notices strings.Builder
	notices.WriteString(preface)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		texts, err := licences(all[name])
		if err != nil {
			return err
		}
		if len(texts) == 0 {
			return fmt.Errorf("%s has no licence file", name)
		}
		fmt.Fprintf(&notices, "\n%[1]s\n%[2]s\n%[1]s\n\n%[3]s\n", strings.Repeat("=", 80), name, strings.Join(texts, "\n\n"))
	}
	return os.WriteFile(filepath.Join(folder, "THIRD-PARTY-NOTICES.txt"), []byte(notices.String()), 0o644)
}

// addModules notes each folder from a linked package up to its module, since copied code brings its own licence.
func (w works) addModules(linked program) error {
	toolchain, err := output(".", nil, "go", "env", "GOVERSION", "GOROOT")
	if err != nil {
		return err
	}
	// Homebrew keeps the licence one level above GOROOT.
	w["Go "+strings.TrimPrefix(toolchain[0], "go")] = []string{toolchain[1], filepath.Dir(toolchain[1])}
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"
	packages, err := output(".", linked.environment(), "go", "list", "-deps", "-f", format, linked.path)
	for _, line := range packages {
		fields := strings.Split(line, "\t")
		for dir := fields[2]; len(dir) >= len(fields[1]); dir = filepath.Dir(dir) {
			w[fields[0]] = append(w[fields[0]], dir)
		}
	}
	return err
}

func (w works) addPagePackages() error {
	lines, err := output("site", nil, "npm", "query", `.workspace[name="@leadline/playground"] .prod:not(.workspace)`)
	if err != nil {
		return err
	}
	var packages []struct{ Name, Version, Path string }
	if err := json.Unmarshal([]byte(strings.Join(lines, "")), &packages); err != nil {
		return err
	}
	for _, bundled := range packages {
		w[bundled.Name+" "+bundled.Version] = []string{bundled.Path}
	}
	return nil
}

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-._][a-z0-9]+)*$`)

func licences(folders []string) ([]string, error) {
	var texts []string
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceName.MatchString(entry.Name()) || filepath.Ext(entry.Name()) == ".go" {
				continue
			}
			data, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return nil, err
			}
			if text := strings.TrimSpace(string(data)); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts, nil
}
