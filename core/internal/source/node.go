package source

import (
	"iter"
	"slices"
	"strings"
)

// Kind is the shape of a YAML node.
type Kind uint8

// The shapes of YAML nodes. Null is a scalar.
const (
	Scalar Kind = iota
	Map
	List
	Alias
)

// Style is how a node is written.
type Style uint8

// The styles of YAML nodes. Plain is also the style of maps and lists written as blocks.
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	Literal
	Folded
	Flow
)

// Node is a piece of YAML with its place. The methods that look something up accept a nil node.
type Node struct {
	Kind  Kind
	Style Style
	// Span covers the node without its anchor or tag. For a key with no value it is empty, just after the colon.
	Span Span
	// Text is a scalar's content, with quotes and escapes resolved.
	Text string
	// Tagged is set when the node is written with a tag, such as !!str.
	Tagged bool

	Parent *Node
	// Key is the key that the node stands under in a map, and Name what that key means: "true" for an unquoted yes.
	Key  *Node
	Name string
	// Children are a list's items or a map's values, as written: with repeated keys and with "<<".
	Children []*Node
	// Target is the node that an alias stands for.
	Target *Node

	// index is set for some large maps, none of which has "<<".
	index map[string]*Node
}

// Resolved returns the target of an alias, or the node itself.
func (n *Node) Resolved() *Node {
	if n != nil && n.Target != nil {
		return n.Target
	}
	return n
}

// IsMerge reports whether the node is the value of a "<<" key.
func (n *Node) IsMerge() bool { return n.Key != nil && n.Key.Style == Plain && n.Name == "<<" }

// IsEmpty reports whether nothing is written where the node stands.
func (n *Node) IsEmpty() bool { return n.Kind == Scalar && n.Span.Start == n.Span.End }

// Get returns the value that a map has for a key: the last one written, also through aliases and "<<".
func (n *Node) Get(key string) *Node {
	if n != nil && n.index != nil {
		return n.index[key]
	}
	var found *Node
	n.eachEntry(map[*Node]bool{}, func(entry *Node) bool {
		if entry.Name == key {
			found = entry
		}
		return found == nil
	})
	return found
}

// Entries returns the values of a map that take effect, one for each key, in the order written.
func (n *Node) Entries() []*Node {
	var entries []*Node
	names := map[string]bool{}
	n.eachEntry(map[*Node]bool{}, func(entry *Node) bool {
		if !names[entry.Name] {
			names[entry.Name] = true
			entries = append(entries, entry)
		}
		return true
	})
	slices.Reverse(entries)
	return entries
}

// eachEntry visits a map's values from the one that wins to the one that loses, until visit returns false.
func (n *Node) eachEntry(merged map[*Node]bool, visit func(*Node) bool) bool {
	if n = n.Resolved(); n == nil || n.Kind != Map {
		return true
	}
	for _, child := range slices.Backward(n.Children) {
		if !child.IsMerge() {
			if !visit(child) {
				return false
			}
			continue
		}
		bases := []*Node{child}
		if child.Kind == List {
			bases = child.Children
		}
		for _, base := range bases {
			if base = base.Resolved(); !merged[base] {
				merged[base] = true
				if !base.eachEntry(merged, visit) {
					return false
				}
			}
		}
	}
	return true
}

// Items returns a list's items, or nil for any other node.
func (n *Node) Items() []*Node {
	if n = n.Resolved(); n == nil || n.Kind != List {
		return nil
	}
	return n.Children
}

// At returns the node at a path, or nil.
func (n *Node) At(path ...any) *Node {
	if found, rest := n.Nearest(path); len(rest) == 0 {
		return found
	}
	return nil
}

// Nearest follows a path as far as it exists, and returns the last node with the steps that are left.
func (n *Node) Nearest(path Path) (*Node, Path) {
	for i, step := range path {
		var next *Node
		switch step := step.(type) {
		case string:
			next = n.Get(step)
		case int:
			if items := n.Items(); step >= 0 && step < len(items) {
				next = items[step]
			}
		}
		if next == nil {
			return n, path[i:]
		}
		n = next
	}
	return n, nil
}

// Path returns where the node is written, from the top of its document.
func (n *Node) Path() Path {
	var path Path
	for ; n.Parent != nil; n = n.Parent {
		if n.Key != nil {
			path = append(path, n.Name)
		} else {
			path = append(path, slices.Index(n.Parent.Children, n))
		}
	}
	slices.Reverse(path)
	return path
}

// Entry returns the span of the node together with its key.
func (n *Node) Entry() Span {
	if n.Key == nil {
		return n.Span
	}
	return n.Key.Span.Through(n.Span)
}

// Headline returns the span to mark for the node: its entry if that is short, or else the entry's first line.
func (n *Node) Headline() Span {
	entry := n.Entry()
	if strings.Count(entry.Text(), "\n") < 3 {
		return entry
	}
	return entry.Through(entry.File.Line(entry.Line())).Trimmed()
}

// Covering returns the innermost node whose entry holds an offset, or else n.
func (n *Node) Covering(offset int) *Node {
	for _, child := range n.Children {
		if entry := child.Entry(); entry.Start <= offset && offset < entry.End {
			return child.Covering(offset)
		}
	}
	return n
}

// Holding returns the innermost node whose entry holds all of a span but the dashes in front of it, or else n.
func (n *Node) Holding(at Span) *Node {
	node, start := n.Covering(at.End-1), at.End-len(strings.TrimLeft(at.Text(), "- "))
	for node != n && node.Entry().Start > start {
		node = node.Parent
	}
	return node
}

// All yields the node and all that is written inside it, parents first. It does not follow aliases.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n != nil {
			n.visit(yield)
		}
	}
}

func (n *Node) visit(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.visit(yield) {
			return false
		}
	}
	return true
}

// Value returns what a scalar means, as Decode would give it. It is nil for maps and lists.
func (n *Node) Value() any {
	if n = n.Resolved(); n == nil || n.Kind != Scalar {
		return nil
	}
	if n.Style != Plain || n.Tagged {
		return n.Text
	}
	return PlainValue(n.Text)
}
