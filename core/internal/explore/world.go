//go:build !nokustomize

package explore

import (
	"encoding/json"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// setting is one value that a user might set.
type setting struct {
	path  source.Path
	value any
	// others are as likely to be what the chart asks for. If one of them works, the value was our mistake.
	others []sample
	basis  basis
}

// basis says why a setting is there, and so how far it can be trusted.
type basis uint8

const (
	chosen   basis = iota // a boolean, or a constant that the chart names
	invented              // a sample of what the chart seems to take
	guessed               // a sample with no evidence of what it holds
	unlikely              // it is there to reach a branch, and nothing that it breaks counts
	emptied               // it takes away a default, which other lines may count on
	needed                // the chart does not run without some value here, and another may replace it
	awkward               // a string that YAML takes for something else unless it is quoted
)

// world is settings on top of the given values. A later one may lie within an earlier one.
type world []setting

// with returns the world with more settings. It reports false if one would undo an earlier one, or changes nothing.
func (w world) with(settings ...setting) (world, bool) {
	w = slices.Clone(w)
	for _, added := range settings {
		for _, old := range w {
			if !old.path.HasPrefix(added.path) || old.basis == needed && !isSame(old.value, added.value) {
				continue
			}
			if tmpl.IsTrue(old.value) != tmpl.IsTrue(added.value) || len(old.path) > len(added.path) || isSame(old.value, added.value) {
				return nil, false
			}
		}
		w = append(slices.DeleteFunc(w, func(old setting) bool { return old.path.HasPrefix(added.path) }), added)
	}
	return w, len(settings) > 0
}

// holding returns the index of the last setting at or above a path, or -1.
func (w world) holding(path source.Path) int {
	for i, one := range slices.Backward(w) {
		if path.HasPrefix(one.path) {
			return i
		}
	}
	return -1
}

// invents reports whether the data at a path is wholly or partly of our own making.
func (w world) invents(path source.Path) bool {
	return slices.ContainsFunc(w, func(one setting) bool {
		return one.basis != chosen && (path.HasPrefix(one.path) || len(path) > 0 && one.path.HasPrefix(path))
	})
}

func (w world) has(wanted basis) bool {
	return slices.ContainsFunc(w, func(one setting) bool { return one.basis == wanted })
}

// writes reports whether a key stands in one of the samples of some basis.
func (w world) writes(key string, of basis) bool {
	return slices.ContainsFunc(w, func(one setting) bool { return one.basis == of && strings.Contains(asJSON(one.value), asJSON(key)+":") })
}

func (s setting) isSample() bool { return s.basis == invented || s.basis == guessed }

func (w world) replacing(index int, value any) world {
	w = slices.Clone(w)
	w[index].value = value
	return w
}

// values gives the settings as one tree. Helm replaces a list whole, so a setting within one repeats the rest of it.
func (w world) values(given any) map[string]any {
	values := map[string]any{}
	for _, one := range w {
		put(values, given, one.path, source.Clone(one.value))
	}
	return values
}

func put(tree, given any, path source.Path, value any) any {
	if len(path) == 0 {
		return value
	}
	inner, _ := path[:1].In(given)
	if index, isIndex := path[0].(int); isIndex {
		if tree == nil {
			tree = source.Clone(given)
		}
		if items, _ := tree.([]any); index < len(items) {
			items[index] = put(items[index], nil, path[1:], value)
		} else if index == len(items) && index > 0 && len(path) == 1 {
			return append(items, value)
		}
		return tree
	}
	entries, isMap := tree.(map[string]any)
	if !isMap {
		entries = map[string]any{}
	}
	key := path[0].(string)
	entries[key] = put(entries[key], inner, path[1:], value)
	return entries
}

func asJSON(data any) string {
	text, _ := json.Marshal(data) // decoded data always encodes
	return string(text)
}

func asYAML(data any) string {
	text, _ := yaml.Marshal(data) // decoded data always encodes
	return string(text)
}

func isSame(a, b any) bool { return asJSON(a) == asJSON(b) }

// name is the same for settings that set the same.
func name(settings []setting) (text string) {
	for _, one := range settings {
		text += one.path.String() + "=" + asJSON(one.value) + "\n"
	}
	return text
}
