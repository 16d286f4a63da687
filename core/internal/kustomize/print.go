package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"leadline/core/internal/source"
)

// printer gives the bytes of ResMap.AsYaml, which encodes each object three times and decodes it twice. It lays out
// maps and lists itself, asks the library once how each scalar is spelt, and leaves it any object that needs more.
type printer struct {
	text      []byte
	spellings *spellings
}

// scalar is all that decides the spelling of a value that fits on its line.
type scalar struct {
	value, tag    string
	style, within yaml.Style
}

type spellings = source.Cache[scalar, string]

// foldColumn is the one after which the library breaks a line at a space.
const foldColumn = 80

func printObjects(objects resmap.ResMap, known *spellings) ([]byte, error) {
	p := printer{spellings: known}
	for i, object := range objects.Resources() {
		if i > 0 {
			p.write("---\n")
		}
		start, root := len(p.text), object.YNode()
		if root != nil && root.Kind == yaml.MappingNode && len(root.Content) > 0 && p.value(root, 0, 0, false) {
			continue
		}
		text, err := object.AsYAML()
		if err != nil {
			return objects.AsYaml() // for its words
		}
		p.text = append(p.text[:start], text...)
	}
	return p.text, nil
}

func (p *printer) write(text string) { p.text = append(p.text, text...) }

// value prints a node, and reports whether it could. A map's or a list's lines start at indent, unless it follows a key.
func (p *printer) value(node *yaml.Node, indent int, within yaml.Style, afterKey bool) bool {
	if node == nil || !isOrdinary(node, within, afterKey) {
		return false
	}
	within |= node.Style & yaml.FlowStyle
	if node.Kind == yaml.ScalarNode || len(node.Content) == 0 {
		return p.leaf(node, within, afterKey)
	}
	if afterKey {
		if node.Kind == yaml.MappingNode {
			indent += 2
		}
		p.write("\n")
		p.margin(indent)
	}
	if node.Kind == yaml.MappingNode {
		return p.entries(node, indent, within)
	}
	for i, item := range node.Content {
		if i > 0 {
			p.margin(indent)
		}
		if p.write("- "); !p.value(item, indent+2, within, false) {
			return false
		}
	}
	return true
}

func (p *printer) margin(indent int) {
	for range indent {
		p.write(" ")
	}
}

func (p *printer) entries(node *yaml.Node, indent int, within yaml.Style) bool {
	const longestKey = 100 // a much longer one is written after "? "
	entries := slices.Collect(slices.Chunk(node.Content, 2))
	for _, entry := range entries {
		key := entry[0]
		if len(entry) < 2 || !isWord(key) || len(key.Value) > longestKey || key.LineComment != "" || !isOrdinary(key, within, false) {
			return false
		}
	}
	isSorted := true
	slices.SortFunc(entries, func(a, b []*yaml.Node) int {
		order := compareKeys(a[0].Value, b[0].Value)
		isSorted = isSorted && order != 0
		return order
	})
	for i, entry := range entries {
		if i > 0 {
			p.margin(indent)
		}
		p.write(entry[0].Value)
		if p.write(":"); !isSorted || !p.value(entry[1], indent, within, true) {
			return false
		}
	}
	return true
}

// compareKeys puts signs before letters. It gives 0 for equal keys, and where the library would compare numbers.
func compareKeys(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch x, y := a[i], b[i]; {
		case x == y:
		case isLetter(x) && !isLetter(y):
			return 1
		case isLetter(y) && !isLetter(x):
			return -1
		case isDigit(x) || isDigit(y):
			return 0
		default:
			return cmp.Compare(x, y)
		}
	}
	return len(a) - len(b)
}

func (p *printer) leaf(node *yaml.Node, within yaml.Style, afterKey bool) bool {
	text := node.Value
	switch {
	case node.Kind == yaml.MappingNode:
		text = "{}"
	case node.Kind == yaml.SequenceNode:
		text = "[]"
	case strings.ContainsAny(text, "\n\r\u0085\u2028\u2029"):
		return false
	case !isWord(node):
		written := scalar{text, node.Tag, node.Style, within}
		const entryCost = 200
		text = p.spellings.Get(written, entryCost+2*len(text), written.spell)
	}
	if afterKey {
		p.write(" ")
	}
	p.write(text)
	if strings.Contains(text, " ") && len(p.text) > foldColumn && !slices.Contains(p.text[len(p.text)-foldColumn:], '\n') {
		return false
	}
	p.write("\n")
	return text != ""
}

// spell returns "" for a value that fails, or that takes several lines.
func (s scalar) spell() string {
	holder := &yaml.Node{Kind: yaml.MappingNode, Style: s.within, Content: []*yaml.Node{
		{Kind: yaml.ScalarNode, Value: "k"}, {Kind: yaml.ScalarNode, Value: s.value, Tag: s.tag, Style: s.style},
	}}
	printed, err := (&resource.Resource{RNode: *yaml.NewRNode(holder)}).AsYAML()
	line, rest, _ := strings.Cut(string(printed), "\n")
	if text, isValue := strings.CutPrefix(line, "k: "); err == nil && isValue && rest == "" {
		return text
	}
	return ""
}

// isOrdinary leaves out the anchors, tags and odd places for a comment that may not survive the library's round trip.
func isOrdinary(node *yaml.Node, within yaml.Style, afterKey bool) bool {
	isScalar, isInFlow := node.Kind == yaml.ScalarNode, (within|node.Style)&yaml.FlowStyle != 0
	isEmpty := node.Value == "" && len(node.Content) == 0
	switch {
	case node.Anchor != "" || node.Style&(yaml.TaggedStyle|yaml.LiteralStyle|yaml.FoldedStyle) != 0,
		node.LineComment != "" && (isInFlow || isEmpty || !isScalar),
		(node.HeadComment != "" || node.FootComment != "") && (isInFlow || isEmpty || afterKey):
		return false
	case node.Kind == yaml.MappingNode:
		return node.Tag == "" || node.Tag == yaml.NodeTagMap
	case node.Kind == yaml.SequenceNode:
		return node.Tag == "" || node.Tag == yaml.NodeTagSeq
	}
	return isScalar && node.Style&yaml.FlowStyle == 0
}

// isWord holds for a string that is printed as it is, wherever it stands.
func isWord(node *yaml.Node) bool {
	text := node.Value
	if node.Kind != yaml.ScalarNode || node.Tag != "" && node.Tag != yaml.NodeTagString || text == "" || !isLetter(text[0]) {
		return false
	}
	for _, char := range []byte(text) {
		if !isLetter(char) && !isDigit(char) && char != '-' && char != '.' && char != '/' && char != '_' {
			return false
		}
	}
	return len(text) > len("false") || !slices.ContainsFunc(keywords, func(word string) bool { return strings.EqualFold(word, text) })
}

var keywords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}

func isLetter(char byte) bool { return 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' }

func isDigit(char byte) bool { return '0' <= char && char <= '9' }
