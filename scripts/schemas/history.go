package main

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// history merges releases, oldest first, into kinds and fields with the versions in which each exists.
type history struct {
	newest       int
	kinds        map[string]*kind
	structs      map[string]*structure
	enums        map[string][]string
	descriptions map[string]string
}

type kind struct {
	apiVersion, name, scope string
	first, last, deprecated int
}

type structure struct {
	first, last int
	fields      []*fieldSpan
}

type fieldSpan struct {
	name, shape string
	first, last int
}

// untaggedRemovals are APIs that servers stopped serving before lifecycles were written down, but whose types remain.
var untaggedRemovals = map[string]int{"rbac/v1alpha1": 23, "scheduling/v1alpha1": 23, "node/v1alpha1": 24}

func newHistory(newest int) *history {
	return &history{newest, map[string]*kind{}, map[string]*structure{}, map[string][]string{}, map[string]string{}}
}

func (h *history) add(api *release) {
	for name, declared := range api.types {
		if !strings.Contains(declared.markers, "+genclient\n") || strings.Contains(declared.markers, "+genclient:noVerbs") {
			continue
		}
		known := h.kinds[name]
		if known == nil {
			known = &kind{name: declared.spec.Name.Name, scope: "namespaced", first: api.minor}
			if api.minor == oldest {
				known.first = min(oldest, declared.lifecycle["Introduced"])
			}
			h.kinds[name] = known
		}
		known.apiVersion = path.Join(api.groups[declared.pkg], path.Base(declared.pkg))
		known.last, known.deprecated = api.minor, declared.lifecycle["Deprecated"]
		if removed := cmp.Or(declared.lifecycle["Removed"], untaggedRemovals[declared.pkg]); removed > known.first {
			known.last = min(known.last, removed-1)
		}
		if strings.Contains(declared.markers, "+genclient:nonNamespaced") {
			known.scope = "cluster"
		}
		if known.last == api.minor {
			h.addType(api, name)
			h.descriptions[name] = prose(declared.spec.Doc)
		}
	}
}

func (h *history) addType(api *release, name string) {
	if api.types[name] == nil {
		return
	}
	if api.isEnum(name) {
		h.enums[name] = api.values[name]
		return
	}
	known := h.structs[name]
	if known == nil {
		known = &structure{first: api.minor}
		h.structs[name] = known
	}
	if known.last == api.minor {
		return
	}
	known.last = api.minor
	for _, member := range api.fields(api.types[name]) {
		known.extend(member, api.minor)
		if member.description != "" {
			h.descriptions[name+"."+member.name] = member.description
		}
		h.addType(api, strings.TrimLeft(member.shape, "*[]{}"))
	}
}

func (s *structure) extend(member field, minor int) {
	for _, span := range s.fields {
		if span.name == member.name && span.shape == member.shape && span.last == minor-1 {
			span.last = minor
			return
		}
	}
	s.fields = append(s.fields, &fieldSpan{member.name, member.shape, minor, minor})
}

// String writes the form that schemas/README.md describes.
func (h *history) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "versions %d %d\n", oldest, h.newest)
	for _, name := range slices.Sorted(maps.Keys(h.kinds)) {
		known := h.kinds[name]
		fmt.Fprintf(&text, "kind %s %s %s %s %s %d\n", known.apiVersion, known.name, name, known.scope,
			versions(known.first, known.last, 0, h.newest), known.deprecated)
	}
	for _, name := range slices.Sorted(maps.Keys(h.enums)) {
		fmt.Fprintf(&text, "enum %s %s\n", name, strings.Join(h.enums[name], " "))
	}
	for _, name := range slices.Sorted(maps.Keys(h.structs)) {
		known := h.structs[name]
		text.WriteString("type " + name)
		for _, span := range known.fields {
			fmt.Fprintf(&text, " %s:%s", span.name, span.shape)
			if limits := versions(span.first, span.last, known.first, known.last); limits != "-" {
				text.WriteString("@" + limits)
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}

// versions writes a range, and leaves out an end that is also the end of the outer range.
func versions(first, last, outerFirst, outerLast int) string {
	text := "-"
	if first != outerFirst {
		text = fmt.Sprint(first) + text
	}
	if last != outerLast {
		text += fmt.Sprint(last)
	}
	return text
}
