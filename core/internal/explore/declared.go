//go:build !nokustomize

package explore

import (
	"encoding/json"
	"slices"
	"strings"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// declared is a part of a chart's values.schema.json, read only for hints. Whether values fit it is for Helm to say.
type declared struct{ root, own map[string]any }

func schemaOf(chart *helm.Chart) (top declared) {
	if chart.SchemaFile != nil && json.Unmarshal([]byte(chart.SchemaFile.Text()), &top.root) == nil {
		top.own = top.root
	}
	return top.resolved()
}

// resolved follows references within the file.
func (d declared) resolved() declared {
	const longestChain = 8
	for range longestChain {
		reference, _ := d.own["$ref"].(string)
		pointer, isLocal := strings.CutPrefix(reference, "#/")
		if !isLocal {
			break
		}
		d.own = d.root
		for key := range strings.SplitSeq(pointer, "/") {
			d.own, _ = d.own[key].(map[string]any)
		}
	}
	return d
}

func (d declared) at(path source.Path) declared {
	for _, step := range path {
		inner, isNamed := source.Path{"properties", step}.In(d.own)
		if _, isIndex := step.(int); isIndex {
			inner = d.own["items"]
		} else if !isNamed {
			inner = d.own["additionalProperties"]
		}
		d.own, _ = inner.(map[string]any)
		d = d.resolved()
	}
	return d
}

// types lists the JSON types that are allowed, or none if any is.
func (d declared) types() []any { return asList(d.own["type"]) }

func (d declared) choices() []any { return asList(d.own["enum"]) }

func (d declared) examples() []any { return asList(d.own["examples"]) }

func (d declared) admits(value any) bool {
	if choices := d.choices(); len(choices) > 0 {
		return slices.ContainsFunc(choices, func(choice any) bool { return isSame(choice, value) })
	}
	var names []any
	switch value.(type) {
	case nil:
		return true // it takes the key away
	case bool:
		names = []any{"boolean"}
	case float64:
		names = []any{"number", "integer"}
	case string:
		names = []any{"string"}
	case []any:
		names = []any{"array"}
	default:
		names = []any{"object"}
	}
	return len(d.types()) == 0 || slices.ContainsFunc(d.types(), func(allowed any) bool { return slices.Contains(names, allowed) })
}

func asList(data any) []any {
	if items, isList := data.([]any); isList || data == nil {
		return items
	}
	return []any{data}
}
