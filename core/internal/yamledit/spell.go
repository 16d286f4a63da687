package yamledit

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
)

// spelling is how the person wrote a value.
type spelling struct {
	node  *source.Node
	value any
}

// spellings writes data as block YAML, in the person's own text where they have written the same.
type spellings []spelling

func (s spellings) find(value any, fits func(*source.Node) bool) *source.Node {
	for _, one := range s {
		if fits(one.node) && reflect.DeepEqual(one.value, value) {
			return one.node
		}
	}
	return nil
}

// write gives a value from the margin.
func (s spellings) write(value any) string {
	var lines []string
	switch value := value.(type) {
	case map[string]any:
		for _, key := range s.ordered(value) {
			if node := s.entry(key, value[key]); node != nil {
				lines = append(lines, block([]*source.Node{node}))
			} else {
				lines = append(lines, source.QuoteIfNeeded(key)+s.afterKey(value[key]))
			}
		}
	case []any:
		for _, item := range value {
			text := s.item(item)
			// A comment above the first key goes above the dash.
			for strings.HasPrefix(text, "#") {
				var comment string
				comment, text, _ = strings.Cut(text, "\n")
				lines = append(lines, comment)
			}
			lines = append(lines, dash+source.Reindent(text, len(dash)))
		}
	}
	if lines == nil {
		return s.scalar(value) + s.comment(value)
	}
	return strings.Join(lines, "\n")
}

func (s spellings) entry(key string, value any) *source.Node {
	return s.find(value, func(node *source.Node) bool { return node.Key != nil && node.Name == key })
}

// ordered keeps the keys in the order written, after a new `name`.
func (s spellings) ordered(entries map[string]any) []string {
	place := func(key string) int {
		if node := s.entry(key, entries[key]); node != nil {
			return node.Span.Start
		}
		if key == "name" {
			return -1
		}
		return math.MaxInt
	}
	return slices.SortedFunc(maps.Keys(entries), func(a, b string) int { return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(a, b)) })
}

// afterKey gives a value as it follows a key at the margin.
func (s spellings) afterKey(value any) string {
	entries, _ := value.(map[string]any)
	if items, _ := value.([]any); len(entries)+len(items) > 0 {
		return ":" + source.Reindent("\n"+s.write(value), indentStep)
	}
	return ": " + s.write(value)
}

func (s spellings) scalar(value any) string {
	if node := s.find(value, isSpelled); node != nil {
		return node.Span.Text()
	}
	switch value := value.(type) {
	case string:
		if !strings.Contains(value, "\n") {
			return source.QuoteIfNeeded(value)
		}
		encoded, _ := yaml.Marshal(value) // a string always encodes
		return strings.TrimSuffix(string(encoded), "\n")
	case float64:
		return source.FormatNumber(value)
	}
	return inline(value)
}

func isSpelled(node *source.Node) bool { return isOneLineScalar(node) && !node.Tagged }

// comment gives the one that ends a scalar's line.
func (s spellings) comment(value any) string {
	if node := s.find(value, isSpelled); node != nil && !inFlow(node) {
		return node.Span.File.Span(node.Span.End, node.Span.File.Line(node.Span.Line()).End).Text()
	}
	return ""
}
