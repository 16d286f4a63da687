package catalogue

import (
	"encoding/json"
	"maps"
	"slices"

	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// Schema is one file of a catalogue.
type Schema struct {
	// Definition is nil if the file is no JSON Schema.
	Definition *schema.Definition
	// Ignored lists its keywords that a CustomResourceDefinition cannot have.
	Ignored []string
}

type schemaKey struct{ apiVersion, kind string }

// Read makes a definition of a JSON Schema.
func Read(file *source.File, apiVersion, kind string) Schema {
	return source.Memo(file, schemaKey{apiVersion, kind}, func() Schema {
		var root map[string]any
		if err := json.Unmarshal([]byte(file.Text()), &root); err != nil || root == nil {
			return Schema{}
		}
		// The converters close every object but the outermost, which the server closes too.
		properties, _ := root["properties"].(map[string]any)
		if spec, _ := properties["spec"].(map[string]any); spec["additionalProperties"] == false && root["additionalProperties"] == nil {
			root["additionalProperties"] = false
		}
		root["type"] = "object"
		ignored := keywords{}
		ignored.convert(root, true)
		return Schema{Definition: schema.Define(apiVersion, kind, root, file.Text()), Ignored: slices.Sorted(maps.Keys(ignored))}
	})
}

type keywords map[string]bool

var foreign = []string{
	"$ref", "if", "patternProperties", "propertyNames", "dependencies", "dependentRequired", "dependentSchemas", "contains", "prefixItems",
}

// convert rewrites a JSON Schema as a definition would have it. What is under allOf and the like is not structural.
func (ignored keywords) convert(node any, isStructural bool) map[string]any {
	words, _ := node.(map[string]any)
	if words == nil {
		return map[string]any{}
	}
	convertType(words, isStructural)
	for _, keyword := range foreign {
		if words[keyword] != nil {
			ignored[keyword] = true
		}
	}
	if only, isFixed := words["const"]; isFixed {
		words["enum"] = []any{only}
	}
	if words["additionalProperties"] == nil || words["patternProperties"] != nil {
		words["additionalProperties"] = true
	}
	properties, _ := words["properties"].(map[string]any)
	for name, property := range properties {
		properties[name] = ignored.convert(property, isStructural)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if _, isSchema := words[keyword].(map[string]any); isSchema {
			ignored.convert(words[keyword], isStructural)
		}
	}
	ignored.convertChoices(words)
	return words
}

// convertChoices drops a choice of which a part is ignored, since that part would fit every value.
func (ignored keywords) convertChoices(words map[string]any) {
	for _, keyword := range []string{"allOf", "anyOf", "oneOf", "not"} {
		options, isList := words[keyword].([]any)
		if !isList {
			options = []any{words[keyword]}
		}
		within := keywords{}
		for _, option := range options {
			within.convert(option, false)
		}
		if maps.Copy(ignored, within); len(within) > 0 {
			delete(words, keyword)
		}
	}
}

func convertType(words map[string]any, isStructural bool) {
	if types, isList := words["type"].([]any); isList {
		words["nullable"] = slices.Contains(types, any("null"))
		delete(words, "type")
		if types = slices.DeleteFunc(types, func(name any) bool { return name == "null" }); len(types) == 1 {
			words["type"] = types[0]
		}
	} else if words["type"] == nil && words["properties"] != nil && isStructural {
		words["type"] = "object"
	}
	if words["format"] == "int-or-string" {
		words["x-kubernetes-int-or-string"] = true
	}
}
