package kustomize

import (
	"fmt"
	"strings"

	"leadline/core/internal/source"
)

type sizeKey struct{}

// checkSize refuses YAML that would swell or never end once the library expands its aliases.
func checkSize(file *source.File) error {
	return source.Memo(file, sizeKey{}, func() error {
		if text := file.Text(); (!strings.Contains(text, "&") || !strings.Contains(text, "*")) && !mayNestDeeply(text) {
			return nil
		}
		parsed := file.YAML()
		if parsed.Err != nil && parsed.Err.Limit {
			return parsed.Err
		}
		sizes := map[*source.Node]int{}
		for _, document := range parsed.Documents {
			if err := measure(document, sizes); err != nil {
				return err
			}
		}
		return nil
	})
}

func mayNestDeeply(text string) bool {
	return strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, ":")+strings.Count(text, "- ") > source.MaxYAMLDepth
}

// nodeCost is about what the library allocates for one node, in bytes.
const nodeCost = 200

func measure(node *source.Node, sizes map[*source.Node]int) error {
	size := nodeCost + len(node.Text)
	if node.Kind == source.Alias {
		if node.Target == nil {
			return &source.Error{At: node.Span, Message: "this alias stands for a value that holds it, so it never ends", Limit: true}
		}
		size = sizes[node.Target]
	}
	for _, child := range node.Children {
		if child.Key != nil {
			if err := measure(child.Key, sizes); err != nil {
				return err
			}
		}
		if err := measure(child, sizes); err != nil {
			return err
		}
		size += sizes[child] + sizes[child.Key]
	}
	if sizes[node] = size; size > source.MaxOutputSize+nodeCost*len(node.Span.Text()) {
		message := fmt.Sprintf("the YAML's aliases expand to more than the limit of %d MiB", source.MaxOutputSize>>20)
		return &source.Error{At: node.Headline(), Message: message, Limit: true}
	}
	return nil
}
