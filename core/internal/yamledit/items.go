package yamledit

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// originOf finds the entry of a map that an item was made of, or gives -1. It also gives the item's field that holds the key.
func originOf(item any, entries []*source.Node) (index int, field string) {
	named := func(name any) int {
		return slices.IndexFunc(entries, func(entry *source.Node) bool { return name == entry.Name })
	}
	switch item := item.(type) {
	case string:
		name, _, _ := strings.Cut(item, "=")
		return max(named(name), named(strings.TrimPrefix(name, "--"))), ""
	case map[string]any:
		fields := slices.Sorted(maps.Keys(item))
		if item["name"] != nil {
			fields = []string{"name"}
		}
		for _, field := range fields {
			if index := named(item[field]); index >= 0 {
				return index, field
			}
		}
	}
	return -1, ""
}

// InOrderOf sorts items as the entries of the map that they were made of are written. Any others come first.
func InOrderOf(node *source.Node, items []any) []any {
	if node == nil {
		return items
	}
	placed := make([][]any, len(node.Children)+1)
	for _, item := range items {
		index, _ := originOf(item, node.Children)
		placed[index+1] = append(placed[index+1], item)
	}
	return slices.Concat(placed...)
}

// item writes an item of a list. One that was an entry of the remembered map has that entry's comments.
func (s spellings) item(item any) string {
	if len(s) == 0 || s[0].node.Kind != source.Map || s[0].node.Key == nil {
		return s.write(item)
	}
	holder := s[0].node
	index, field := originOf(item, holder.Children)
	if index < 0 {
		return s.write(item)
	}
	entry := holder.Children[index]
	own := slices.DeleteFunc(slices.Clone(s), func(one spelling) bool { return !entry.Span.Contains(one.node.Span) })
	file, isOneLine := entry.Span.File, !strings.Contains(entry.Entry().Text(), "\n")
	text := own.write(item)
	if fields, _ := item.(map[string]any); len(fields) == 2 && isOneLine && len(own) > 0 {
		for key, value := range fields {
			if key != field && reflect.DeepEqual(value, own[0].value) {
				// With its anchor, or as the alias that it is.
				_, written, _ := strings.Cut(file.Span(entry.Key.Span.End, entry.Span.End).Text(), ":")
				text = source.QuoteIfNeeded(field) + ": " + source.QuoteIfNeeded(entry.Name) + "\n" +
					strings.TrimSpace(source.QuoteIfNeeded(key)+": "+strings.TrimSpace(written))
			}
		}
	}
	if inFlow(entry) {
		return text
	}
	endOfLine := func(at source.Span) int { return file.Line(file.LineOf(at.End)).End }
	previous := holder.Key.Span
	if index > 0 {
		previous = holder.Children[index-1].Span
	}
	var above strings.Builder
	for _, comment := range comments(rootOf(entry), file.Span(min(endOfLine(previous), entry.Key.Span.Start), endOfLine(entry.Key.Span))) {
		beside := file.Span(entry.Span.End, endOfLine(entry.Span)).Text()
		switch {
		case !isOneLine || strings.TrimSpace(beside) != strings.TrimSpace(comment):
			above.WriteString(comment + "\n")
		case !strings.HasSuffix(text, beside):
			text += beside
		}
	}
	return above.String() + text
}
