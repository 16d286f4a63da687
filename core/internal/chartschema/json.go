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

// String gives each value of the chart one line, so that a change of the chart is a small diff.
func (o object) String() string { return o.lines("") + "\n" }

func (o object) lines(margin string) string {
	const width = 120
	var lines []string
	inner, packing := margin+"  ", false
	for _, each := range o {
		text := each.format(inner)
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

func (m member) format(margin string) string {
	value, isObject := m.value.(object)
	if isObject && (m.key == "properties" || m.key == "definitions") && value.isLong() {
		return format(m.key, "") + ": " + value.lines(margin)
	}
	return format(m.key, "") + ": " + format(m.value, margin)
}

func (o object) isLong() bool {
	const fewNames = 5
	return len(o) > fewNames || slices.ContainsFunc(o, func(each member) bool { return each.value != any(true) })
}

func format(value any, margin string) string {
	var parts []string
	switch value := value.(type) {
	case object:
		for _, each := range value {
			parts = append(parts, each.format(margin))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range value {
			parts = append(parts, format(item, margin))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // a string or a boolean
	return strings.TrimSuffix(text.String(), "\n")
}
