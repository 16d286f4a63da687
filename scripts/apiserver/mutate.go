package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"leadline/core"
)

// mutator makes one change at a time to valid objects.
type mutator struct {
	random   *rand.Rand
	kinds    [][]object
	describe func(core.Subject) *core.Description
	// seen holds the values that each key has in any of the objects, which are plausible wherever it stands.
	seen map[string][]any
}

func newMutator(random *rand.Rand, bases []object, describe func(core.Subject) *core.Description) *mutator {
	m := &mutator{random: random, describe: describe, seen: map[string][]any{}}
	byKind := map[string][]object{}
	for _, base := range bases {
		byKind[base.text("kind")] = append(byKind[base.text("kind")], base)
		for _, at := range places(base) {
			m.seen[at.key] = append(m.seen[at.key], at.value)
		}
	}
	// Each kind has its turn, and one with many fields has a few more.
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		largest := 0
		for _, base := range byKind[kind] {
			largest = max(largest, len(places(base)))
		}
		m.kinds = append(m.kinds, slices.Repeat([][]object{byKind[kind]}, min(1+largest/25, 8))...)
	}
	return m
}

// place is a value within an object.
type place struct {
	path string
	// key is the nearest key above the value, with "[]" after it for an item.
	key    string
	value  any
	holder map[string]any // nil for an item
	outer  map[string]any // the map above the holder
	set    func(any)
}

func places(root object) (all []place) {
	var visit func(at place)
	visit = func(at place) {
		switch value := at.value.(type) {
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(value)) {
				if at.path == "" && (key == "apiVersion" || key == "kind") {
					continue
				}
				child := place{at.path + step(key), key, value[key], value, at.holder, func(to any) { value[key] = to }}
				if at.holder == nil {
					child.outer = at.outer
				}
				all = append(all, child)
				visit(child)
			}
		case []any:
			for i, item := range value {
				child := place{fmt.Sprintf("%s[%d]", at.path, i), at.key + "[]", item, nil, at.holder, func(to any) { value[i] = to }}
				all = append(all, child)
				visit(child)
			}
		}
	}
	visit(place{value: map[string]any(root)})
	return all
}

func step(key string) string {
	if strings.ContainsAny(key, `.[]" `) {
		return fmt.Sprintf("[%q]", key)
	}
	return "." + key
}

func pick[T any](m *mutator, from []T) T { return from[m.random.IntN(len(from))] }

func clone[T any](value T) (copied T) {
	_ = json.Unmarshal([]byte(show(value)), &copied) // it was decoded from JSON
	return copied
}

func show(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func (m *mutator) next() (object, string) { return m.mutate(pick(m, pick(m, m.kinds))) }

func (m *mutator) mutate(base object) (object, string) {
	for {
		mutant := clone(base)
		at := pick(m, places(mutant))
		change := pick(m, []func(object, place) string{
			m.remove, m.empty, m.retype, m.replace, m.replace, m.replace, m.borrow, m.misspell, m.repeat, m.lift, m.add, m.add, m.add,
		})(mutant, at)
		if change != "" && show(mutant) != show(base) {
			return mutant, strings.TrimPrefix(at.path, ".") + " " + change
		}
	}
}

func (m *mutator) put(at place, value any) string {
	at.set(clone(value))
	return "= " + show(value)
}

func (m *mutator) remove(_ object, at place) string {
	if items, isList := at.value.([]any); isList && len(items) > 1 {
		i := m.random.IntN(len(items))
		at.set(slices.Delete(items, i, i+1))
		return fmt.Sprintf("without item %d", i)
	}
	delete(at.holder, at.key)
	return "removed"
}

func (m *mutator) empty(_ object, at place) string {
	return m.put(at, pick(m, []any{nil, nil, "", 0, map[string]any{}, []any{}, []any{nil}, []any{map[string]any{}}}))
}

func (m *mutator) retype(_ object, at place) string {
	return m.put(at, pick(m, []any{"text", 7, 1.5, true, show(at.value), []any{at.value}, map[string]any{"name": at.value}}))
}

var (
	oddNumbers = []any{-1, 0, 1, 2, 5, 31, 100, 101, 644, 1801, 3601, 8080, 30080, 65535, 65536, 86401, 2147483647, 2147483648}
	oddTexts   = []any{
		"", " ", "a", "A", "é", "a_b", "a.b", "a/b", "a/b/c", "a:b", "a b", "a=b", "a+b", "a--b", "-a", "a-", "1a", "None", "<no value>",
		"80", "0", "-1", "1.5", "0%", "50%", "150%", "1Gi", "1GB", "100m", "1e3", "@daily", "* * * * *", "1 2 3",
		".", "..", "../a", "/", "/a", "/a//b", "/a/../b", "*", "*.a.b", "https://a.example", "example.com/a",
		"10.0.0.1", "127.0.0.1", "10.0.0.0/8", "10.1.2.3/16", "fd00::1",
		strings.Repeat("a", 16), strings.Repeat("a", 53), strings.Repeat("a", 64), strings.Repeat("a", 254),
	}
)

func (m *mutator) replace(_ object, at place) string {
	switch value := at.value.(type) {
	case bool:
		return m.put(at, !value)
	case float64:
		return m.put(at, pick(m, oddNumbers))
	case string:
		if m.random.IntN(4) == 0 {
			return m.put(at, pick(m, []any{strings.ToLower(value), strings.ToUpper(value), value + "x", value + " ", value[:len(value)/2]}))
		}
		return m.put(at, pick(m, oddTexts))
	}
	return ""
}

func (m *mutator) borrow(_ object, at place) string {
	// A mutant may have keys that no base has.
	if len(m.seen[at.key]) == 0 {
		return ""
	}
	return m.put(at, pick(m, m.seen[at.key]))
}

func (m *mutator) misspell(_ object, at place) string {
	if at.holder == nil || at.key == "" {
		return ""
	}
	key := pick(m, []string{at.key + "s", at.key[:len(at.key)-1], strings.ToLower(at.key), strings.ToUpper(at.key[:1]) + at.key[1:],
		at.key + " x", "a/b/" + at.key})
	delete(at.holder, at.key)
	at.holder[key] = at.value
	return "renamed " + show(key)
}

func (m *mutator) repeat(_ object, at place) string {
	items, _ := at.value.([]any)
	if len(items) == 0 || len(m.seen[at.key+"[]"]) == 0 {
		return ""
	}
	extra := pick(m, []any{pick(m, items), pick(m, m.seen[at.key+"[]"])})
	at.set(append(items, clone(extra)))
	return "with " + show(extra)
}

func (m *mutator) lift(_ object, at place) string {
	if _, taken := at.outer[at.key]; at.holder == nil || at.outer == nil || taken {
		return ""
	}
	delete(at.holder, at.key)
	at.outer[at.key] = at.value
	return "moved up"
}

// add sets a field that the schema has, so that rules on fields which no object uses are tried too.
func (m *mutator) add(root object, at place) string {
	entries, isMap := at.value.(map[string]any)
	described := m.describe(core.Subject{APIVersion: root.text("apiVersion"), Kind: root.text("kind"),
		Path: strings.TrimPrefix(at.path, ".")})
	if !isMap || described == nil || len(described.Fields) == 0 {
		return ""
	}
	field := pick(m, described.Fields)
	entries[field.Name] = clone(m.invent(field))
	return "with " + field.Name + " = " + show(entries[field.Name])
}

func (m *mutator) invent(field core.Field) any {
	if known := m.seen[field.Name]; len(known) > 0 && m.random.IntN(3) > 0 {
		return pick(m, known)
	}
	item, isList := strings.CutPrefix(field.Type, "list of ")
	switch {
	case isList:
		return []any{m.invent(core.Field{Type: item, Values: field.Values})}
	case len(field.Values) > 0:
		return pick(m, field.Values)
	case item == "boolean":
		return m.random.IntN(2) == 0
	case item == "integer":
		return pick(m, oddNumbers)
	case item == "string" || item == "quantity" || item == "integer or string":
		return pick(m, oddTexts)
	}
	return map[string]any{}
}
