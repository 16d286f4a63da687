//go:build !nokustomize

package upgrade

import (
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// site is the map in which the person wrote a layer's values: a whole document, or a field of one, such as a
// HelmRelease's. What a controller hands to Helm may differ from it, by variables or by patches.
type site struct {
	file     *source.File
	document int
	prefix   source.Path
}

// siteOf finds where a setting of a layer is written, if all of it is in one place.
func siteOf(one *layer, path source.Path) (site, bool) {
	node := one.root.At(path[:1]...)
	if node == nil {
		return site{}, false
	}
	file := one.root.Span.File
	if file.Role != source.Embedded {
		return site{file: file, document: slices.Index(file.YAML().Documents, one.root)}, true
	}
	// The deepest key that is written as such tells best, since a patch repeats the keys above it.
	for end := len(path); end > 0; end-- {
		key := one.root.At(path[:end]...).Key.Span.Outermost()
		if key.IsZero() {
			continue
		}
		for i, root := range key.File.YAML().Documents {
			holder := root.Covering(key.Start)
			written := holder.Path()
			switch {
			case !root.Span.Contains(key):
			case holder.Key != nil && holder.Key.Span.Start == key.Start && len(written) >= end && written[len(written)-end:].Equal(path[:end]):
				return site{key.File, i, written[:len(written)-end]}, true
			case holder.Kind == source.Scalar && holder.Span.Contains(key) && (site{file: holder.Inner()}).node(path) != nil:
				return site{file: holder.Inner()}, true
			}
		}
	}
	return siteByKeys(one, path)
}

// siteByKeys is for a value that leads to where a variable is set. It takes the only entry of the file that has the path.
func siteByKeys(one *layer, path source.Path) (site, bool) {
	file, err := one.files.File(one.root.Span.File.Name)
	if err != nil {
		return site{}, false
	}
	var found []site
	for i, root := range file.YAML().Documents {
		for node := range root.All() {
			isOfLayer := !slices.ContainsFunc(node.Entries(), func(entry *source.Node) bool { return one.root.Get(entry.Name) == nil })
			if node.Kind == source.Map && node.At(path...) != nil && isOfLayer {
				found = append(found, site{file, i, node.Path()})
			}
		}
	}
	if len(found) != 1 {
		return site{}, false
	}
	return found[0], true
}

func (at site) node(path source.Path) *source.Node {
	if documents := at.file.YAML().Documents; at.document < len(documents) {
		return documents[at.document].At(at.prefix.With(path...)...)
	}
	return nil
}

// read gives the site's values in a draft, and all else that its document says.
func (at site) read(draft *yamledit.Draft) (values table, rest []write, isValid bool) {
	data, isValid := draft.Data(at.document)
	source.EachLeaf(data, nil, func(path source.Path, value any) {
		if !path.HasPrefix(at.prefix) {
			rest = append(rest, write{path, value})
		}
	})
	inner, _ := at.prefix.In(data)
	return entriesOf(inner), rest, isValid
}

// asWritten returns a layer's rewrite with the values as the site has them, or nil if it cannot be made there.
func asWritten(own *rewrite, given, written table) *rewrite {
	for _, path := range own.from {
		same := func(a, b write) bool { return a.path.Equal(b.path) }
		if !isSet(written, path) || !slices.EqualFunc(leavesOf(path, valueAt(given, path)), leavesOf(path, valueAt(written, path)), same) {
			return nil
		}
	}
	changed := *own
	changed.value, changed.writes = valueAt(written, own.from[0]), slices.Clone(own.writes)
	isReshaped := false
	for i, one := range own.writes {
		if reflect.DeepEqual(one.value, own.value) {
			changed.writes[i].value = changed.value
		} else {
			isReshaped = true
		}
	}
	// A variable must stay one.
	if isReshaped && slices.ContainsFunc(own.from, func(path source.Path) bool { return !reflect.DeepEqual(valueAt(given, path), valueAt(written, path)) }) {
		return nil
	}
	return &changed
}

// inWrittenOrder puts the items that are made of a map in the order of its entries.
func (at site) inWrittenOrder(own *rewrite) {
	for i, one := range own.writes {
		// Only names with plain values are free to move: arguments and init containers have an order, and $(NAME) sees
		// only earlier ones.
		isOrdered := slices.ContainsFunc(leavesOf(nil, own.value), func(leaf write) bool { return len(leaf.path) > 1 }) ||
			slices.ContainsFunc(itemsOf(one.value), func(item any) bool { return entriesOf(item) == nil }) ||
			slices.ContainsFunc(textsOf(one.value), func(text string) bool { return strings.Contains(text, "$(") })
		if items := itemsOf(one.value); items != nil && entriesOf(own.value) != nil && !isOrdered {
			own.writes[i].value = yamledit.InOrderOf(at.node(own.from[0]), items)
		}
	}
}

// edit makes a rewrite in a draft. The maps that are vacated will be gone once all rewrites are made.
func (at site) edit(draft *yamledit.Draft, own *rewrite, present table, isVacated func(source.Path) bool) {
	document, from := draft.Document(at.document), at.prefix.With(own.from[0]...)
	for _, path := range own.from {
		document.Remember(at.prefix.With(path...))
	}
	for _, path := range own.from[1:] {
		document.Remove(at.prefix.With(path...))
	}
	writes, isGone := slices.Concat(own.writes, own.switches), false
	rest := without(present, own.from...)
	for _, one := range writes {
		// A key with nothing after it takes entries as it is.
		if null := nullAbove(rest, one.path); null != nil && at.node(null) != nil && !at.node(null).IsEmpty() {
			document.Set(at.prefix.With(null...), table{})
		}
	}
	// The setting's own entry becomes one of the new ones, so that it keeps its place and its comments.
	heir := max(0, slices.IndexFunc(own.writes, func(one write) bool { return one.path.Equal(own.from[0]) }))
	if len(own.writes) > 0 && itemsOf(valueAt(rest, writes[heir].path)) == nil {
		if !reflect.DeepEqual(writes[heir].value, own.value) {
			document.Set(from, writes[heir].value)
		}
		document.Move(from, at.prefix.With(writes[heir].path...), func(path source.Path) bool { return isVacated(path[len(at.prefix):]) })
		writes, isGone = slices.Delete(writes, heir, heir+1), true
	}
	for _, one := range writes {
		if !isSet(rest, one.path) {
			document.Set(at.prefix.With(one.path...), one.value)
			continue
		}
		grown, _ := adding(rest, one)
		for _, leaf := range leavesOf(one.path, one.value) {
			document.Set(at.prefix.With(leaf.path...), valueAt(grown, leaf.path))
		}
	}
	if !isGone {
		document.Remove(from)
	}
}
