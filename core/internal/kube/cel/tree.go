//go:build !nokustomize

package cel

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// node is a value as the server has it when it runs rules: without unknown fields and nulls, and with defaults.
type node struct {
	as     *schema.Type
	parent *node
	// step is its key or its index.
	step any
	// data is a scalar, or else says that the node is a map or a list.
	data any
	// children are a list's items, or a map's entries in the order of their keys.
	children []*node
	// field is its place in the manifest, written or not. It is nil in a stored object.
	field *object.Value
	// earlier is what the server pairs it with in the stored object, if anything.
	earlier *node

	isDefault, isBlamed bool
	// readBy is the last evaluation that read it.
	readBy int
}

func (n *node) isMap() bool {
	_, is := n.data.(map[string]any)
	return is
}

func (n *node) isList() bool {
	_, is := n.data.([]any)
	return is
}

func (n *node) isScalar() bool { return !n.isMap() && !n.isList() }

// get returns a map's entry, or nil.
func (n *node) get(key string) *node {
	if !n.isMap() {
		return nil
	}
	at, found := slices.BinarySearchFunc(n.children, key, func(child *node, key string) int { return strings.Compare(child.step.(string), key) })
	if !found {
		return nil
	}
	return n.children[at]
}

func (n *node) isWithin(other *node) bool {
	for n != nil && n != other {
		n = n.parent
	}
	return n != nil
}

func limitsOf(as *schema.Type) *schema.Constraints {
	if as.Custom == nil {
		return &unlimited
	}
	return as.Custom
}

var unlimited schema.Constraints

// fieldType returns the type of what a map has under a key, or nil where the server drops that key.
func fieldType(as *schema.Type, key string) *schema.Type {
	switch field := as.Field(key); {
	case key == "metadata" && limitsOf(as).IsResource:
		return as.Custom.Metadata()
	case field != nil:
		return field.Type()
	case as.Form == schema.Map || as.Form == schema.Any || as.IsOpen():
		return as.Element()
	}
	return nil
}

// mostNodes is far more than a server stores in one object. Aliases, and defaults within lists, multiply what is written.
const mostNodes = 1 << 19

type builder struct{ nodes int }

func (b *builder) isFull() bool { return b.nodes > mostNodes }

// data is what a node means.
func (b *builder) data(written *source.Node) any {
	if b.nodes++; b.isFull() {
		return nil
	}
	switch written = written.Resolved(); written.Kind {
	case source.Map:
		entries := map[string]any{}
		for _, entry := range written.Entries() {
			entries[entry.Name] = b.data(entry)
		}
		return entries
	case source.List:
		items := make([]any, len(written.Children))
		for i, item := range written.Children {
			items[i] = b.data(item)
		}
		return items
	}
	return written.Value()
}

// fill gives a node its children. It returns nil for a null that the server drops.
func (b *builder) fill(n *node) *node {
	if limits := limitsOf(n.as); n.data == nil && n.as.Custom != nil && !limits.Nullable {
		if !limits.HasDefault {
			return nil
		}
		n.data, n.isDefault = limits.Default(), true
	}
	if b.nodes++; b.isFull() {
		return n
	}
	switch data := n.data.(type) {
	case []any:
		var written []*object.Value
		if n.field != nil {
			written = n.field.Children()
		}
		for i, item := range data {
			child := &node{as: n.as.Element(), parent: n, step: i, data: item, field: n.field, isDefault: n.isDefault}
			if i < len(written) {
				child.field = written[i]
			}
			b.fill(child)
			n.children = append(n.children, child)
		}
	case map[string]any:
		keys := slices.AppendSeq(n.as.Names(), maps.Keys(data))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			value, isWritten := data[key]
			if child := b.entry(n, key, value, isWritten); child != nil {
				n.children = append(n.children, child)
			}
		}
	}
	return n
}

// entry returns what a map has under a key, or nil.
func (b *builder) entry(holder *node, key string, data any, isWritten bool) *node {
	as := fieldType(holder.as, key)
	if as == nil || !isWritten && !limitsOf(as).HasDefault {
		return nil
	}
	child := &node{as: as, parent: holder, step: key, data: data, isDefault: holder.isDefault || !isWritten}
	if !isWritten {
		child.data = as.Custom.Default()
	}
	if holder.field != nil {
		child.field = holder.field.Get(key)
	}
	return b.fill(child)
}

// pair gives a node, and all within it, their earlier selves. Of lists, only those of type map tell which item is which.
func (n *node) pair(earlier *node) {
	if earlier == nil || earlier.data == nil {
		return
	}
	n.earlier = earlier
	if n.isMap() {
		for _, child := range n.children {
			child.pair(earlier.get(child.step.(string)))
		}
	} else if limitsOf(n.as).ListType == "map" {
		byKeys := map[string]*node{}
		for _, item := range slices.Backward(earlier.children) {
			byKeys[item.identity(n.as)] = item
		}
		for _, item := range n.children {
			item.pair(byKeys[item.identity(n.as)])
		}
	}
}

// identity stands for an item's keys, in a list of type map.
func (n *node) identity(list *schema.Type) string {
	keys := make([]string, len(list.Custom.ListKeys))
	for i, name := range list.Custom.ListKeys {
		if key := n.get(name); key != nil {
			keys[i] = fmt.Sprint(key.data)
		}
	}
	return fmt.Sprintf("%q", keys)
}
