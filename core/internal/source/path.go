package source

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Path leads into YAML or JSON data. Each step is a string, for a key, or an int, for an item of a list.
type Path []any

// With returns a longer path, and leaves p as it is.
func (p Path) With(steps ...any) Path {
	return append(append(make(Path, 0, len(p)+len(steps)), p...), steps...)
}

// Parent returns the path without its last step.
func (p Path) Parent() Path { return slices.Clip(p[:max(0, len(p)-1)]) }

// Key returns the last step if that is a key, or else "".
func (p Path) Key() string {
	if len(p) == 0 {
		return ""
	}
	key, _ := p[len(p)-1].(string)
	return key
}

// Equal reports whether both paths have the same steps.
func (p Path) Equal(other Path) bool { return slices.Equal(p, other) }

// HasPrefix reports whether p is prefix or leads through it.
func (p Path) HasPrefix(prefix Path) bool {
	return len(p) >= len(prefix) && p[:len(prefix)].Equal(prefix)
}

// String writes the path as in spec.ports[0].name. A key that would be ambiguous there is written ["a.b"].
func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		key, isKey := step.(string)
		switch {
		case !isKey:
			fmt.Fprintf(&text, "[%v]", step)
		case key == "" || strings.ContainsAny(key, ".[]\"\\ \t\n"):
			fmt.Fprintf(&text, "[%q]", key)
		case i > 0:
			text.WriteString("." + key)
		default:
			text.WriteString(key)
		}
	}
	return text.String()
}

// ParsePath reads what Path.String writes. It also takes [a.b] without quotes, and a\.b.
func ParsePath(text string) (Path, error) {
	var path Path
	for rest := text; rest != ""; rest = strings.TrimPrefix(rest, ".") {
		if rest[0] != '[' {
			end := 0
			for ; end < len(rest) && rest[end] != '.' && rest[end] != '['; end++ {
				if strings.HasPrefix(rest[end:], `\.`) {
					end++
				}
			}
			if end > 0 {
				path, rest = append(path, strings.ReplaceAll(rest[:end], `\.`, ".")), rest[end:]
			}
			continue
		}
		quoted, _ := strconv.QuotedPrefix(rest[1:])
		inside, after, closed := strings.Cut(rest[1+len(quoted):], "]")
		if !closed {
			return nil, fmt.Errorf("the path %q has a [ that is not closed", text)
		}
		if key, err := strconv.Unquote(quoted); err == nil {
			path = append(path, key)
		} else if index, err := strconv.Atoi(inside); err == nil {
			path = append(path, index)
		} else {
			path = append(path, inside)
		}
		rest = after
	}
	return path, nil
}

// In returns the value at the path within data.
func (p Path) In(data any) (value any, found bool) {
	for _, step := range p {
		switch step := step.(type) {
		case string:
			entries, _ := data.(map[string]any)
			if data, found = entries[step]; !found {
				return nil, false
			}
		case int:
			items, _ := data.([]any)
			if step < 0 || step >= len(items) {
				return nil, false
			}
			data = items[step]
		}
	}
	return data, true
}

// Clone copies the maps and lists of decoded data.
func Clone[T any](data T) T {
	cloned, _ := clone(data).(T)
	return cloned
}

func clone(data any) any {
	switch data := data.(type) {
	case map[string]any:
		if data == nil {
			return data
		}
		entries := make(map[string]any, len(data))
		for key, value := range data {
			entries[key] = clone(value)
		}
		return entries
	case []any:
		items := slices.Clone(data)
		for i, item := range items {
			items[i] = clone(item)
		}
		return items
	}
	return data
}

// EachLeaf visits the scalars and the empty maps and lists below the top of data, in order of path.
func EachLeaf(data any, path Path, visit func(Path, any)) {
	children := 0
	switch data := data.(type) {
	case map[string]any:
		children = len(data)
		for _, key := range slices.Sorted(maps.Keys(data)) {
			EachLeaf(data[key], path.With(key), visit)
		}
	case map[string]string:
		children = len(data)
		for _, key := range slices.Sorted(maps.Keys(data)) {
			visit(path.With(key), data[key])
		}
	case []any:
		children = len(data)
		for i, item := range data {
			EachLeaf(item, path.With(i), visit)
		}
	}
	if children == 0 && len(path) > 0 {
		visit(path, data)
	}
}
