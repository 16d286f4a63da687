//go:build !nokustomize

package reach

import (
	"maps"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// Example is YAML that a values.yaml has commented out. Where it belongs is judged from its place and its keys.
type Example struct {
	Path  source.Path
	Value any
	At    source.Span
}

var (
	entryStart = source.Pattern(`^(- |-$|("[^"]+"|'[^']+'|[\w./<>*-]+):( |$))`)
	// heading matches a word of prose that ends in a colon.
	heading = source.Pattern(`^((?i:refs?|references?|notes?|e\.?g\.?|i\.e\.?|examples?|see|warning|important|todo|deprecated|docs|usage|yaml-language-server|SPDX-[\w-]+)\.?:|[A-Z][a-z]+:)`)
)

func startsEntry(text string) bool { return entryStart().MatchString(text) }

// entryLength counts the lines of the entry or item that some comments start with, or gives 0.
func entryLength(block []remark) (length int) {
	first := block[0]
	if !startsEntry(first.text) || heading().MatchString(first.text) {
		return 0
	}
	length = 1
	for i, line := range block[1:] {
		isItem := line.column == first.column && strings.HasSuffix(first.text, ":") && first.text[0] != '-' && strings.HasPrefix(line.text+" ", "- ")
		switch {
		case line.marks == first.marks && line.text != "" && (line.column > first.column || isItem):
			length = i + 2
		case line.text != "" && line.text[0] != '#' && line.marks <= first.marks:
			return length
		}
	}
	return length
}

// uncomment decodes an entry or an item.
func uncomment(lines []remark) (any, error) {
	var text strings.Builder
	for _, line := range lines {
		if line.marks == lines[0].marks && line.column >= lines[0].column {
			text.WriteString(strings.Repeat(" ", line.column-lines[0].column) + line.text + "\n")
		}
	}
	return source.Decode(text.String())
}

// surroundings is where a block of comments stands.
type surroundings struct {
	valuesFile
	before, after               *source.Node
	touchesBefore, touchesAfter bool
	// last is where the block's previous example went, as long as no words came between.
	last       source.Path
	lastColumn int
}

// example files one entry or item, and returns the notes of what it is an example of, if that is known.
func (s *surroundings) example(lines, words []remark) (_ *notes, isYAML bool) {
	value, err := uncomment(lines)
	if isSentence(lines[0].text) && (err != nil || len(lines) == 1 || !startsEntry(lines[1].text)) {
		return nil, false
	}
	var path source.Path
	joins := s.last != nil && s.lastColumn == lines[0].column
	switch data := value.(type) {
	case []any:
		if path = s.listFor(joins, lines[0].column); path == nil {
			return nil, strings.Contains(lines[0].text, ":") || len(lines) > 1 && startsEntry(lines[1].text)
		}
	case map[string]any:
		for key := range data {
			var isOwn bool
			if path, isOwn = s.mapFor(key, lines[0], words); !isOwn {
				value = data[key]
			}
		}
	}
	if path == nil {
		return nil, true
	}
	made := Example{Path: s.mount.Prefix.With(path...), Value: value, At: lines[0].at.Through(lines[len(lines)-1].at).Trimmed()}
	own := s.notes.make(made.Path)
	if joins && s.last.Equal(path) && s.extend(&s.Examples[len(s.Examples)-1], made, own) {
		return own, true
	}
	s.Examples, s.last, s.lastColumn = append(s.Examples, made), path, lines[0].column
	own.addExample(value)
	return own, true
}

// isSentence reports whether a line that could be YAML goes on in words.
func isSentence(line string) bool {
	rest := strings.TrimSpace(entryStart().ReplaceAllString(line, ""))
	rest, _, _ = strings.Cut(rest, " #")
	if line[0] == '-' && startsEntry(rest) {
		return isSentence(rest)
	}
	return len(strings.Fields(rest)) > 3 && !strings.ContainsAny(rest[:1], `"'[{-|>`) || strings.HasPrefix(rest, "`")
}

// extend adds an item or a new entry to the example before it.
func (s *surroundings) extend(example *Example, more Example, own *notes) bool {
	items, isList := example.Value.([]any)
	entries, isMap := example.Value.(map[string]any)
	moreItems, _ := more.Value.([]any)
	moreEntries, _ := more.Value.(map[string]any)
	switch {
	case isList && moreItems != nil:
		items = append(items, moreItems...)
		example.Value = items
	case isMap && len(moreEntries) == 1 && !slices.ContainsFunc(slices.Collect(maps.Keys(moreEntries)), func(key string) bool { return entries[key] != nil }):
		for key, value := range moreEntries {
			entries[key] = value
			own.make(source.Path{key}).addExample(value)
		}
	default:
		return false
	}
	example.At, own.examples[len(own.examples)-1] = example.At.Through(more.At), example.Value
	return true
}

// listFor returns the list that an item belongs in, or nil.
func (s *surroundings) listFor(joins bool, column int) source.Path {
	takesItems := func(node *source.Node) bool {
		return s.notesOf(node) != nil && (node.Kind == source.List || isBlank(node) && node.Kind == source.Scalar && node.Value() == nil)
	}
	// Within an item, only the indent tells its own list from the one that it stands in.
	list := s.before
	for list != nil && list.Parent != nil && (s.notesOf(list) == nil || !IsOfKeys(list.Path()) && (column < columnOf(list) || !takesItems(list))) {
		list = list.Parent
	}
	switch {
	case joins:
		if _, isList := s.Examples[len(s.Examples)-1].Value.([]any); isList {
			return s.last
		}
	case takesItems(list) && (s.touchesBefore || !s.touchesAfter):
		return list.Path()
	case takesItems(s.after) && s.touchesAfter:
		return s.after.Path()
	}
	return nil
}

// mapFor returns the path of an entry, or with isOwn that of the empty map which it is meant to fill.
func (s *surroundings) mapFor(key string, line remark, words []remark) (_ source.Path, isOwn bool) {
	isNamedIn := func(path source.Path) bool {
		value := s.At(s.mount.Prefix.With(path...)...)
		_, isDeclared := path.With(key).In(s.mount.Chart.Defaults)
		return isDeclared || slices.Contains(value.Keys(), key)
	}
	isEmptyMap := func(node *source.Node) bool {
		return s.notesOf(node) != nil && isBlank(node) && node.Kind != source.List && node.Value() == nil
	}
	if node := s.repeated(key, line); node != nil {
		return node.Path(), false
	}
	around := s.mapAround(line.column)
	isSibling := around != nil && isNamedIn(around)
	isInLine := s.before != nil && line.column == columnOf(s.before) && (s.last == nil || s.lastColumn == line.column)
	isAnnounced := len(words) > 0 && leadIn().MatchString(words[len(words)-1].text)
	switch {
	case isSibling && (s.before == nil || line.column != columnOf(s.before)+1 || len(words) > 0 || !isEmptyMap(s.before)):
		return around.With(key), false
	case isEmptyMap(s.before) && (line.column > columnOf(s.before) && (s.touchesBefore || !s.touchesAfter) || isNamedIn(s.before.Path())):
		return s.before.Path(), true
	case isSibling:
		return around.With(key), false
	case isEmptyMap(s.before) && s.before.Kind == source.Map && s.touchesBefore && isInLine && (len(words) == 0 || !s.touchesAfter):
		return s.before.Path(), true
	case isEmptyMap(s.after) && s.touchesAfter && (isAnnounced || line.column > columnOf(s.after) || isNamedIn(s.after.Path()) || s.isLast(s.after)):
		return s.after.Path(), true
	case around == nil || isAnnounced && !s.At(s.mount.Prefix.With(around...)...).IsWhole():
		return nil, false
	}
	return around.With(key), false
}

// repeated returns the entry beside the comments, or one on the way there, that has the same key.
func (s *surroundings) repeated(key string, line remark) *source.Node {
	if s.touchesAfter && s.after.Name == key && s.notesOf(s.after) != nil {
		return s.after
	}
	for _, near := range []*source.Node{s.before, s.after} {
		for node := near; node != nil && node.Parent != nil; node = node.Parent {
			if node.Name == key && s.notesOf(node) != nil && (strings.HasSuffix(line.text, ":") || node == near && line.column <= columnOf(node)+1) {
				return node
			}
		}
	}
	return nil
}

func (s *surroundings) isLast(node *source.Node) bool {
	return s.last != nil && s.last.Equal(node.Path())
}

// mapAround returns the path of the map whose keys stand in a column, or nil.
func (s *surroundings) mapAround(column int) source.Path {
	for _, near := range []*source.Node{s.before, s.after} {
		for node := near; node != nil && node.Parent != nil; node = node.Parent {
			if own := columnOf(node); s.notesOf(node) != nil && (own == column || own == column-1 && node.Key != nil) {
				return source.Path{}.With(node.Parent.Path()...)
			}
		}
	}
	if column <= 1 {
		return source.Path{}
	}
	return nil
}

func columnOf(node *source.Node) int {
	at := node.Entry()
	return at.Start - at.File.Line(at.Line()).Start
}

func isBlank(node *source.Node) bool { return len(node.Children) == 0 && node.Kind != source.Alias }
