//go:build !nokustomize

package chartschema

import (
	"encoding/json"
	"slices"
	"strings"
)

// object is a JSON object that keeps its order.
type object []member

type member struct {
	key   string
	value any
}

// with adds an object, unless it is empty.
func (o object) with(key string, value object) object {
	if len(value) == 0 {
		return o
	}
	return append(o, member{key, value})
}

// String gives each value of the chart one line, which is a quarter of the lines that json.MarshalIndent would.
func (o object) String() string { return o.lines("") + "\n" }

func (o object) lines(margin string) string {
	const width = 120
	var lines []string
	inner, packing := margin+"  ", false
	for _, each := range o {
		text := inline(each.key) + ": "
		if value, isObject := each.value.(object); isObject && value.isLong(each.key) {
			text += value.lines(inner)
		} else {
			text += inline(each.value)
		}
		// Bare names share their lines.
		if last := len(lines) - 1; packing && each.value == any(true) && len(lines[last])+len(text) < width {
			lines[last] += ", " + text
		} else {
			lines = append(lines, inner+text)
		}
		packing = each.value == any(true)
	}
	return "{\n" + strings.Join(lines, ",\n") + "\n" + margin + "}"
}

func (o object) isLong(key string) bool {
	const fewNames = 5
	if key == "properties" || key == "definitions" {
		return len(o) > fewNames || slices.ContainsFunc(o, func(each member) bool { return each.value != any(true) })
	}
	return slices.ContainsFunc(o, func(each member) bool {
		value, isObject := each.value.(object)
		return isObject && value.isLong(each.key)
	})
}

func inline(value any) string {
	var parts []string
	switch value := value.(type) {
	case object:
		for _, each := range value {
			parts = append(parts, inline(each.key)+": "+inline(each.value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, inline(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string or a boolean
	return strings.TrimSuffix(text.String(), "\n")
}
