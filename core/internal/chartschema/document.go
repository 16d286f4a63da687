//go:build !nokustomize

package chartschema

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

// writer turns nodes into JSON Schema. Draft 7 is the newest that every Helm 3 knows.
type writer struct {
	// closes is set if closed maps are written as such where they stand.
	closes      bool
	definitions map[string]object
}

const anchorKeys = `^(x-|[._])`

func (b *builder) document(root *node) string {
	w := writer{closes: !b.RunsStrings, definitions: map[string]object{}}
	top := object{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", b.Mounts[0].Chart.Metadata.Name}}
	top = append(top, w.schema(root)...)
	if keys := w.keys(root); b.RunsStrings && len(keys) > 0 {
		own := w.refer("readsNoValues", readsNoValues(reach.Templated(b.Mounts, nil)))
		top = append(top, member{"$comment", "A string that the chart runs with tpl can read any key. Unless one may, only the keys below exist."},
			member{"if", own}, member{"then", keys})
	}
	var definitions object
	for _, name := range slices.Sorted(maps.Keys(w.definitions)) {
		definitions = append(definitions, member{name, w.definitions[name]})
	}
	return top.with("definitions", definitions).String()
}

func (w writer) schema(n *node) (made object) {
	if n == nil {
		return nil
	}
	var properties, inner object
	for _, key := range slices.Sorted(maps.Keys(n.keys)) {
		properties = append(properties, member{key, w.schema(n.keys[key])})
	}
	if w.closes {
		inner = closing(n)
	}
	inner = inner.with("properties", properties).with("additionalProperties", w.schema(n.entries)).with("items", w.schema(n.items))
	if n.description != "" {
		made = object{{"description", n.description}}
	}
	switch {
	case n.kind == anything:
	case n.kind == structure:
		made = append(made, member{"type", []any{"object", "null"}})
	case len(inner) == 0:
		made = append(made, w.refer(string(n.kind), definition(n.kind))...)
	default: // draft 7 ignores what stands beside a $ref
		made = append(made, member{"allOf", []any{w.refer(string(n.kind), definition(n.kind))}})
	}
	return append(made, inner...)
}

func closing(n *node) object {
	switch {
	case !n.closed:
		return nil
	case n.anchors:
		return object{{"patternProperties", object{{anchorKeys, true}}}, {"additionalProperties", false}}
	}
	return object{{"additionalProperties", false}}
}

// keys returns a schema that only closes the maps.
func (w writer) keys(n *node) (made object) {
	if n == nil {
		return nil
	}
	var properties object
	entries := w.keys(n.entries)
	for _, key := range slices.Sorted(maps.Keys(n.keys)) {
		if inner := w.keys(n.keys[key]); len(inner) > 0 {
			properties = append(properties, member{key, inner})
		} else if n.closed || len(entries) > 0 {
			properties = append(properties, member{key, true})
		}
	}
	return closing(n).with("properties", properties).with("additionalProperties", entries).with("items", w.keys(n.items))
}

func (w writer) refer(name string, definition object) object {
	w.definitions[name] = definition
	return reference(name)
}

func reference(name string) object { return object{{"$ref", "#/definitions/" + name}} }

// definition tests for the exceptions first, so that an error names the type, and not each alternative.
func definition(of kind) object {
	excused := object{{"enum", []any{false, "", []any{}, object{}}}}
	name, takesText := strings.CutSuffix(string(of), "OrText")
	if takesText {
		excused = object{{"anyOf", []any{excused, object{{"type", "string"}, {"pattern", markupPattern}}}}}
	}
	types := func(names ...any) member { return member{"type", append(names, "null")} }
	rule := map[kind]object{
		"map": {types("object")}, "list": {types("array")}, "mapOrList": {types("object", "array")},
		scalar:  {types("string", "number", "boolean")},
		integer: {types("integer", "string"), {"pattern", `^[-+]?[0-9][0-9a-fA-Fox_]*$`}},
		toggle: {
			types("boolean", "number", "string"), {"not", object{{"enum", []any{"false", "False", "FALSE"}}}},
			{"$comment", `To a template, the string "false" is true.`},
		},
	}[kind(name)]
	return object{{"if", excused}, {"else", rule}}
}

var valuesPath = source.Pattern(`\.Values\b[\w.]*`)

// readsNoValues matches data in which no string names .Values, other than by the paths that the defaults' own strings
// name, which count as read. Go's regular expressions cannot look ahead, so it spells out what else may follow a dot.
func readsNoValues(templated []string) object {
	var known []string
	for _, text := range templated {
		for _, path := range valuesPath().FindAllString(text, -1) {
			known = append(known, "|"+regexp.QuoteMeta(path[1:])+`[^\w.]`)
		}
	}
	slices.Sort(known)
	pattern := `^([^.]|\.([^V]|V[^a]|Va[^l]|Val[^u]|Valu[^e]|Value[^s]` + strings.Join(slices.Compact(known), "") + `|$))*$`
	self := reference("readsNoValues")
	return object{{"pattern", pattern}, {"items", self}, {"additionalProperties", self}, {"propertyNames", self}}
}
