package source

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"leadline/core/internal/source/quick"
)

// YAML is the documents of a text, with positions. Use Decode for what they mean.
type YAML struct {
	// Documents holds those before the first fault. An empty document is an empty scalar.
	Documents []*Node
	Err       *Error
}

// First returns the first document that is not empty, or nil.
func (y *YAML) First() *Node {
	for _, document := range y.Documents {
		if !document.IsEmpty() {
			return document
		}
	}
	return nil
}

type yamlKey struct{}

// YAML parses the whole file, once.
func (f *File) YAML() *YAML {
	return Memo(f, yamlKey{}, func() *YAML { return ParseYAML(f.Whole()) })
}

// ParseYAML parses a part of a file. The nodes' spans are in that file.
func ParseYAML(part Span) *YAML {
	var root *Node
	withTokens(part.Text(), func(tokens []quick.Token) bool {
		if len(tokens) > 0 {
			root = nodesOf(tokens, part)
		}
		return true
	})
	if root == nil {
		return parseFully(part)
	}
	return &YAML{Documents: []*Node{root}}
}

func parseFully(part Span) *YAML {
	parsed := &YAML{Err: excessOfForm(part)}
	if parsed.Err != nil {
		return parsed
	}
	builder := nodeBuilder{part: part, text: part.Text(), line: 1, column: 1, anchors: map[*yaml.Node]*Node{}}
	for decoder := yaml.NewDecoder(strings.NewReader(builder.text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			if !errors.Is(err, io.EOF) {
				line, complaint := YAMLProblem(err)
				parsed.Err = &Error{At: part.File.Line(part.Line() + max(line, 1) - 1).Trimmed(), Message: complaint}
			}
			return parsed
		}
		root := builder.build(document.Content[0], nil, nil, 0)
		if parsed.Err = builder.err; parsed.Err != nil {
			return parsed
		}
		parsed.Documents = append(parsed.Documents, root)
	}
}

// nodeBuilder turns the parser's nodes, which know only the line and column where they start, into spans.
type nodeBuilder struct {
	part    Span
	text    string
	anchors map[*yaml.Node]*Node
	err     *Error
	// A cursor, since nodes come in the order of the text.
	offset, line, column int
}

// seek counts lines and columns as the parser does, which knows more line breaks than editors do.
func (b *nodeBuilder) seek(line, column int) int {
	if line < b.line || line == b.line && column < b.column {
		b.offset, b.line, b.column = 0, 1, 1
	}
	for b.offset < len(b.text) && (b.line < line || b.line == line && b.column < column) {
		char, size := utf8.DecodeRuneInString(b.text[b.offset:])
		b.offset += size
		b.column++
		isBreak := char == '\n' || char == '\u0085' || char == '\u2028' || char == '\u2029'
		if isBreak || char == '\r' && !strings.HasPrefix(b.text[b.offset:], "\n") {
			b.line, b.column = b.line+1, 1
		}
	}
	return b.offset
}

func (b *nodeBuilder) span(start, end int) Span {
	return b.part.File.Span(b.part.Start+start, b.part.Start+end)
}

var nodeStyles = map[yaml.Style]Style{
	yaml.SingleQuotedStyle: SingleQuoted, yaml.DoubleQuotedStyle: DoubleQuoted,
	yaml.LiteralStyle: Literal, yaml.FoldedStyle: Folded, yaml.FlowStyle: Flow,
}

func (b *nodeBuilder) build(raw *yaml.Node, parent, key *Node, depth int) *Node {
	node := &Node{Parent: parent, Key: key, Tagged: raw.Style&yaml.TaggedStyle != 0}
	node.Style = nodeStyles[raw.Style&^yaml.TaggedStyle]
	start := b.seek(raw.Line, raw.Column)
	if depth > MaxYAMLDepth {
		node.Span = b.span(start, start+1)
		b.err = tooDeep(node.Span)
		return node
	}
	if raw.Anchor != "" || node.Tagged {
		start = skipProperties(b.text, start, raw.Kind == yaml.ScalarNode && raw.Value == "" && node.Style == Plain)
	}
	end := start
	switch raw.Kind {
	case yaml.AliasNode:
		node.Kind, node.Target, end = Alias, b.anchors[raw.Alias], start+1+len(raw.Value)
	case yaml.ScalarNode:
		node.Text = raw.Value
		end = scalarEnd(b.text, start, node.Style, raw.Value)
	default:
		b.buildChildren(raw, node, depth)
		if count := len(node.Children); count > 0 {
			end = node.Children[count-1].Span.End - b.part.Start
		}
		if node.Style == Flow {
			end = flowEnd(b.text, start, end)
		}
	}
	node.Span = b.span(start, end)
	// An anchor counts only once its node is complete, so that no alias leads to a node that contains it.
	if raw.Anchor != "" {
		b.anchors[raw] = node
	}
	return node
}

func (b *nodeBuilder) buildChildren(raw *yaml.Node, node *Node, depth int) {
	if raw.Kind == yaml.SequenceNode {
		node.Kind = List
		for _, item := range raw.Content {
			node.Children = append(node.Children, b.build(item, node, nil, depth+1))
		}
		return
	}
	node.Kind = Map
	for i := 0; i+1 < len(raw.Content); i += 2 {
		key := b.build(raw.Content[i], nil, nil, depth+1)
		value := b.build(raw.Content[i+1], node, key, depth+1)
		value.Name = nameOf(key)
		node.Children = append(node.Children, value)
	}
}
