//go:build !nokustomize

package reach

import (
	"cmp"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// notes is what the values files say of one path.
type notes struct {
	keys map[string]*notes
	// items is for all items of a list.
	items *notes
	// node is the entry of the outermost chart that has one.
	node    *source.Node
	comment string
	// commentOf is the chart whose file holds the comment.
	commentOf *Mount
	examples  []any
}

func (n *notes) at(step any) *notes {
	if n == nil {
		return nil
	}
	if key, isKey := step.(string); isKey {
		return n.keys[key]
	}
	return n.items
}

func (n *notes) make(path source.Path) *notes {
	for _, step := range path {
		key, isKey := step.(string)
		if !isKey {
			n.items = cmp.Or(n.items, &notes{})
			n = n.items
			continue
		}
		if n.keys[key] == nil {
			if n.keys == nil {
				n.keys = map[string]*notes{}
			}
			n.keys[key] = &notes{}
		}
		n = n.keys[key]
	}
	return n
}

// Declaration returns the value's entry in the outermost values.yaml that has one, or nil.
func (v *Value) Declaration() *source.Node {
	if v.notes == nil {
		return nil
	}
	return v.notes.node
}

// Comment returns what a values.yaml says of the value in words, and the chart that says it.
func (v *Value) Comment() (string, *Mount) {
	if v.notes == nil {
		return "", nil
	}
	return v.notes.comment, v.notes.commentOf
}

// Examples returns what the values files have commented out for the value, also within a larger example.
func (v *Value) Examples() []any {
	if v.notes == nil {
		return nil
	}
	return v.notes.examples
}

func (n *notes) addExample(value any) {
	n.examples = append(n.examples, value)
	entries, _ := value.(map[string]any)
	for key, inner := range entries {
		n.make(source.Path{key}).addExample(inner)
	}
}

func (n *notes) describe(text string, by *Mount) {
	if text != "" {
		n.comment, n.commentOf = text, by
	}
}

// valuesFile reads the comments of one chart's values.yaml.
type valuesFile struct {
	*Analysis
	mount *Mount
	// params holds the texts of Bitnami's @param lines, which may stand far from their keys.
	params map[string]string
}

// remark is a line that holds only a comment.
type remark struct {
	at source.Span
	// text follows the marks and their indent. column is where it would start if it were uncommented.
	text          string
	marks, indent int
	column        int
}

func (a *Analysis) readComments(mount *Mount) {
	file := mount.Chart.ValuesFile
	if file == nil || file.YAML().Err != nil {
		return
	}
	f := valuesFile{Analysis: a, mount: mount, params: map[string]string{}}
	var nodes []*source.Node
	for node := range file.YAML().First().All() {
		if node.Parent != nil {
			nodes = append(nodes, node)
		}
	}
	var block []remark
	var before *source.Node
	for number := 1; number <= file.Lines()+1; number++ {
		line := file.Span(len(file.Text()), len(file.Text()))
		if number <= file.Lines() {
			line = file.Line(number)
		}
		inScalar := before != nil && before.Kind == source.Scalar && line.Start < before.Span.End
		if comment, isComment := remarkOf(line); isComment && !inScalar {
			block = append(block, comment)
			continue
		}
		var after *source.Node
		if len(nodes) > 0 {
			after = nodes[0]
		}
		f.readBlock(block, before, after, line)
		for block = nil; len(nodes) > 0 && nodes[0].Entry().Start <= line.End; nodes = nodes[1:] {
			before = nodes[0]
			f.declare(before, line)
		}
	}
	for name, text := range f.params {
		if path, err := source.ParsePath(name); err == nil && IsOfKeys(path) {
			if known := a.At(mount.Prefix.With(path...)...).notes; known != nil {
				known.describe(text, mount)
			}
		}
	}
}

// IsOfKeys reports whether a path leads to an entry of a map, and through no list.
func IsOfKeys(path source.Path) bool {
	return len(path) > 0 && !slices.ContainsFunc(path, func(step any) bool { _, isKey := step.(string); return !isKey })
}

// notesOf returns nil for what is no entry of a map.
func (f valuesFile) notesOf(node *source.Node) *notes {
	if node == nil || node.IsMerge() || node.Key == nil && node.Parent != nil {
		return nil
	}
	return f.notes.make(f.mount.Prefix.With(node.Path()...))
}

// declare notes an entry outside lists, and the comment at the end of its line if there is none above it.
func (f valuesFile) declare(node *source.Node, line source.Span) {
	own := f.notesOf(node)
	if own == nil || !IsOfKeys(node.Path()) {
		return
	}
	own.node = node
	if node.Span.End <= line.End && own.commentOf != f.mount {
		rest := strings.TrimSpace(line.File.Text()[node.Span.End:line.End])
		if text, isComment := strings.CutPrefix(rest, "#"); isComment && len(strings.Fields(text)) > 2 && !startsEntry(strings.TrimSpace(text)) {
			own.describe(prose([]remark{{text: strings.TrimLeft(text, "# ")}}), f.mount)
		}
	}
}

func remarkOf(line source.Span) (remark, bool) {
	whole := strings.TrimRight(line.Text(), " \t\r\n")
	marked := strings.TrimLeft(whole, " \t")
	indented := strings.TrimLeft(marked, "#")
	made := remark{at: line, text: strings.TrimLeft(indented, " "), marks: len(marked) - len(indented)}
	made.indent = len(indented) - len(made.text)
	made.column = len(whole) - len(marked) + max(0, made.indent-1)
	return made, made.marks > 0
}

var (
	param = source.Pattern(`^@(?:param|skip|extra) +(\S+) *(?:\[[^\]]*\])? *(.*)`)
	// leadIn matches words that only announce an example, and helmDocs the start of a description for helm-docs.
	leadIn   = source.Pattern(`(?i)(^|[.,;] +|\()((for |an? )?examples?( \w+)?|e\.? ?g\.?|i\.e\.?|like so)[ :.]*$`)
	helmDocs = source.Pattern(`^(?:[\w.]+ )?--(?: +|$)(?:\([\w/, ]+\) *)?`)
)

// readBlock reads the comments between two nodes. following is the line after them.
func (f valuesFile) readBlock(block []remark, before, after *source.Node, following source.Span) {
	if len(block) == 0 {
		return
	}
	place := surroundings{valuesFile: f, before: before, after: after}
	place.touchesBefore = before != nil && block[0].at.Line() <= before.Span.File.LineOf(before.Span.End)+1
	place.touchesAfter = after != nil && after.Entry().Start <= following.End
	var words []remark
	// A line that is no YAML after all has the lines below it looked at again.
	budget := 16 * len(block)
	for inSchema := false; len(block) > 0 && budget > 0; {
		line := block[0]
		if line.text == "@schema" {
			inSchema = !inSchema
		}
		if match := param().FindStringSubmatch(line.text); match != nil {
			f.params[match[1]] = match[2]
		}
		length := entryLength(block)
		if budget -= length; inSchema || length == 0 {
			if block = block[1:]; !inSchema {
				words, place.touchesBefore = append(words, line), place.touchesBefore && !helmDocs().MatchString(line.text)
			}
			continue
		}
		target, isYAML := place.example(block[:length], words)
		switch {
		case !isYAML:
			words, length = append(words, line), 1
		case target != nil && target != f.notesOf(after):
			if target.node == nil && target.commentOf != f.mount {
				target.describe(prose(words), f.mount)
			}
			words = nil
		}
		block = block[length:]
	}
	if own := f.notesOf(after); own != nil && place.touchesAfter {
		own.describe(prose(words), f.mount)
	}
}

// prose joins lines, without the marks of documentation tools. A line break in the result ends a paragraph.
func prose(lines []remark) string {
	if start := slices.IndexFunc(lines, func(line remark) bool { return helmDocs().MatchString(line.text) }); start >= 0 {
		lines = lines[start:]
	}
	var text strings.Builder
	for _, line := range lines {
		words := leadIn().ReplaceAllString(helmDocs().ReplaceAllString(line.text, ""), "$1")
		words, _, _ = strings.Cut(words, "@schema")
		if strings.HasPrefix(words, "@") || strings.HasPrefix(words, "+docs:") || strings.Trim(words, "-=#*~ ") == "" {
			text.WriteString("\n")
		} else {
			text.WriteString(strings.TrimRight(words, "( ") + " ")
		}
	}
	var paragraphs []string
	for paragraph := range strings.Lines(text.String()) {
		if words := strings.Fields(paragraph); len(words) > 0 {
			paragraphs = append(paragraphs, strings.Join(words, " "))
		}
	}
	return strings.Join(paragraphs, "\n")
}
