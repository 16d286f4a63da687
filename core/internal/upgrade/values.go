//go:build !nokustomize

package upgrade

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// table is a map of values. None is changed once it is made, so they share their parts.
type table = map[string]any

// write is a value for a path of keys.
type write struct {
	path  source.Path
	value any
}

func valueAt(values table, path source.Path) any {
	value, _ := path.In(values)
	return value
}

func isSet(values table, path source.Path) bool {
	_, found := path.In(values)
	return found
}

func entriesOf(value any) table {
	entries, _ := value.(table)
	return entries
}

func itemsOf(value any) []any {
	items, _ := value.([]any)
	return items
}

func keysOf(value any) []string { return slices.Sorted(maps.Keys(entriesOf(value))) }

// with puts a value in the place of whatever is at a path.
func with(values table, path source.Path, value any) table {
	changed, key := table{}, path[:1].Key()
	maps.Copy(changed, values)
	if changed[key] = value; len(path) > 1 {
		changed[key] = with(entriesOf(values[key]), path[1:], value)
	}
	return changed
}

// without takes out some paths, and the maps that this empties.
func without(values table, paths ...source.Path) table {
	for _, path := range paths {
		if !isSet(values, path) {
			continue
		}
		key := path[:1].Key()
		rest := entriesOf(values[key])
		values = maps.Clone(values)
		if delete(values, key); len(path) > 1 {
			if rest = without(rest, path[1:]); len(rest) > 0 {
				values[key] = rest
			}
		}
	}
	return values
}

// adding makes writes that overwrite nothing: maps merge, a list grows, and a null above is filled. It reports false for any other.
func adding(values table, writes ...write) (table, bool) {
	for _, one := range writes {
		for _, leaf := range leavesOf(one.path, one.value) {
			for end := 1; end < len(leaf.path); end++ {
				if above, found := leaf.path[:end].In(values); found && above != nil && entriesOf(above) == nil {
					return nil, false
				}
			}
			present, found := leaf.path.In(values)
			switch {
			case !found, reflect.DeepEqual(present, leaf.value):
			case itemsOf(present) != nil && itemsOf(leaf.value) != nil:
				leaf.value = slices.Concat(itemsOf(present), itemsOf(leaf.value))
			default:
				return nil, false
			}
			values = with(values, leaf.path, leaf.value)
		}
	}
	return values, true
}

// nullAbove gives the key around a path that is set to null, if there is one.
func nullAbove(values table, path source.Path) source.Path {
	for end := 1; end < len(path); end++ {
		if above, found := path[:end].In(values); found && above == nil {
			return path[:end]
		}
	}
	return nil
}

// leavesOf lists the settings in a value: its scalars, lists and empty maps. Helm takes a list as a whole.
func leavesOf(path source.Path, value any) (leaves []write) {
	if len(entriesOf(value)) == 0 && len(path) > 0 {
		return []write{{path, value}}
	}
	for _, key := range keysOf(value) {
		leaves = append(leaves, leavesOf(path.With(key), entriesOf(value)[key])...)
	}
	return leaves
}

// textOf spells a scalar, so that 80 and "80" are the same.
func textOf(scalar any) string {
	if number, isNumber := scalar.(float64); isNumber {
		return source.FormatNumber(number)
	}
	return fmt.Sprint(scalar)
}

// textsOf lists the strings and numbers in a value.
func textsOf(value any) (texts []string) {
	source.EachLeaf(value, source.Path{""}, func(_ source.Path, leaf any) {
		switch leaf.(type) {
		case string, float64, int64:
			if text := strings.TrimSpace(textOf(leaf)); text != "" {
				texts = append(texts, text)
			}
		}
	})
	return texts
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case table:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil || value == ""
}
