//go:build !nokustomize

package upgrade

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"leadline/core/internal/finding"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

// forms lists other shapes in which a value says the same, as far as a place may take them.
func forms(value any, at *reach.Value) []any {
	const most = 24
	var all []any
	switch value := value.(type) {
	case table:
		all = formsOfMap(value, at)
	case []any:
		all = formsOfList(value, at)
	case string:
		all = formsOfString(value)
	case bool:
		all = []any{!value, textOf(value)}
	case float64, int64:
		all = []any{[]any{value}, textOf(value)}
	}
	standard, _ := at.Default()
	all = slices.DeleteFunc(all, func(form any) bool {
		return isEmpty(form) || standard != nil && shapeOf(standard) != shapeOf(form)
	})
	return all[:min(len(all), most)]
}

func formsOfString(value string) []any {
	all := []any{[]any{value}}
	for _, pieces := range [][]string{strings.Split(value, ","), strings.Fields(value)} {
		items := make([]any, len(pieces))
		for i, piece := range pieces {
			items[i] = strings.TrimSpace(piece)
		}
		if all = append(all, fromAssignments(items)); len(items) > 1 {
			all = append(all, items)
		}
	}
	if data, err := source.Decode(value); err == nil && finding.ShapeOf(data) != finding.String {
		all = append(all, data)
	}
	return all
}

func formsOfMap(entries table, at *reach.Value) []any {
	each := func(item func(key string, value any) any) any {
		var items []any
		for _, key := range keysOf(entries) {
			made := item(key, entries[key])
			if made == nil {
				return nil
			}
			items = append(items, made)
		}
		return items
	}
	assign := func(prefix string) any {
		return each(func(key string, value any) any { return prefix + key + "=" + textOf(value) })
	}
	all := []any{
		each(func(key string, value any) any { return table{"name": key, "value": value} }),
		each(func(key string, value any) any { return table{"name": key, "value": textOf(value)} }),
		assign("--"), assign(""), join(itemsOf(assign("")), ","), []any{entries}, asYAML(entries),
	}
	for _, field := range append([]string{"name"}, at.At(reach.Each).Keys()...) {
		all = append(all, each(func(key string, value any) any {
			if entriesOf(value) == nil || isSet(entriesOf(value), source.Path{field}) {
				return nil
			}
			return with(entriesOf(value), source.Path{field}, key)
		}))
	}
	var enabled []any
	for _, key := range keysOf(entries) {
		if entries[key] == true {
			enabled = append(enabled, key)
		}
	}
	return append(all, enabled, each(func(_ string, value any) any { return value }))
}

func formsOfList(items []any, at *reach.Value) []any {
	if len(items) == 0 {
		return nil
	}
	all := itemForms(items, at.At(reach.Each))
	fields := keysOf(items[0])
	slices.SortStableFunc(fields, func(a, b string) int { return btoi(b == "name") - btoi(a == "name") })
	for _, field := range fields {
		all = append(all, keyedBy(items, field, func(rest table) any { return rest }))
		if len(fields) == 2 {
			all = append(all, keyedBy(items, field, func(rest table) any { return rest[strings.Join(keysOf(rest), "")] }))
		}
	}
	if all = append(all, fromAssignments(items), join(items, ","), join(items, " "), asYAML(items)); len(items) == 1 {
		all = append(all, items[0])
	}
	for _, on := range []any{true, table{"enabled": true}} {
		entries := table{}
		for _, item := range items {
			if key, isString := item.(string); isString {
				entries[key] = on
			}
		}
		all = append(all, entries)
	}
	return all
}

// itemForms changes each item of a list alike: a scalar goes under a key, or a key that is no longer read gets another name.
func itemForms(items []any, item *reach.Value) (all []any) {
	change := func(one func(any) any) {
		changed := make([]any, len(items))
		for i := range items {
			changed[i] = one(items[i])
		}
		all = append(all, changed)
	}
	used := table{}
	for _, one := range items {
		maps.Copy(used, entriesOf(one))
	}
	for _, key := range item.Keys() {
		if len(used) == 0 {
			change(func(one any) any { return table{key: one} })
		}
		for _, stray := range keysOf(used) {
			if _, isUsed := used[key]; isUsed || item.At(stray).IsRead() {
				continue
			}
			change(func(one any) any {
				if value, found := entriesOf(one)[stray]; found {
					return with(without(entriesOf(one), source.Path{stray}), source.Path{key}, value)
				}
				return one
			})
		}
	}
	return all
}

// keyedBy makes a map of a list whose items each have a string of their own in a field.
func keyedBy(items []any, field string, value func(rest table) any) table {
	entries := table{}
	for _, item := range items {
		key, _ := entriesOf(item)[field].(string)
		if _, repeated := entries[key]; repeated || key == "" {
			return nil
		}
		entries[key] = value(without(entriesOf(item), source.Path{field}))
	}
	return entries
}

func fromAssignments(items []any) table {
	entries := table{}
	for _, item := range items {
		parts := assignment().FindStringSubmatch(textOf(item))
		if parts == nil {
			return nil
		}
		entries[strings.TrimLeft(parts[1], "-")] = parts[2]
	}
	return entries
}

func join(items []any, separator string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i] = textOf(item); !finding.ShapeOf(item).IsScalar() {
			return ""
		}
	}
	return strings.Join(texts, separator)
}

func asYAML(value any) string {
	encoded, _ := yaml.Marshal(value) // it was decoded from YAML
	return string(encoded)
}

// typed reads text that was cut out of a string as the number or the boolean that a default is.
func typed(cut string, standard any) any {
	if number, err := strconv.ParseFloat(cut, 64); err == nil && finding.ShapeOf(standard) == finding.Number {
		return number
	}
	if truth, err := strconv.ParseBool(cut); err == nil && finding.ShapeOf(standard) == finding.Boolean {
		return truth
	}
	return cut
}

func btoi(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
