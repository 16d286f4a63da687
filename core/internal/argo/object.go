// Package argo holds what Applications and ApplicationSets have in common: their fields, and where each was written.
package argo

import (
	"maps"
	"slices"

	"leadline/core/internal/source"
)

// Object is an Application or an ApplicationSet, written or generated. It is not changed once made.
type Object struct {
	// Data is the object as Argo CD holds it; see Type.Conform.
	Data map[string]any
	// Problems lists where a written object does not fit its CRD. A generated one has none.
	Problems []Problem
	// Generated is set for an Application that an ApplicationSet made.
	Generated bool
	Origin    Origin
}

// Origin says where the parts of some data were written. It is asked only once something is wrong.
type Origin interface {
	// Node follows a path as far as it is written, and returns the last node with the steps that are left.
	Node(path source.Path) (*source.Node, source.Path)
	// Text returns the string at a path as a file whose spans and edits lead to what was written. It may return nil.
	Text(path source.Path) *source.File
}

// Written is the origin of data that was decoded from a node.
type Written struct{ Root *source.Node }

// Node implements Origin.
func (w Written) Node(path source.Path) (*source.Node, source.Path) { return w.Root.Nearest(path) }

// Text implements Origin.
func (w Written) Text(path source.Path) *source.File {
	if node := w.Root.At(path...).Resolved(); node != nil && node.Kind == source.Scalar {
		return node.Inner()
	}
	return nil
}

type objectKey struct{ start, end int }

type readResult struct {
	object *Object
	err    *source.Error
}

// Read decodes a document, once. It returns nil and no error if the document is of neither kind.
func Read(document *source.Node) (*Object, *source.Error) {
	kind := KindOf(document)
	if kind == "" {
		return nil, nil
	}
	read := source.Memo(document.Span.File, objectKey{document.Span.Start, document.Span.End}, func() readResult {
		data, err := Decode(document)
		if err != nil {
			return readResult{err: err}
		}
		described := TypeOf(kind)
		conformed, _ := described.Conform(data).(map[string]any)
		problems := described.Check(data)
		if written := conformed["kind"]; written != kind {
			conformed["kind"] = kind
			problems = append(problems, Problem{Kind: OtherKind, Path: source.Path{"kind"}, Value: written, Want: described, Refused: true})
		}
		return readResult{object: &Object{Data: conformed, Problems: problems, Origin: Written{document}}}
	})
	return read.object, read.err
}

// Root returns the whole object as a field.
func (o *Object) Root() Field { return Field{Value: o.Data, Origin: o.Origin} }

// Get returns the field at a path.
func (o *Object) Get(path ...any) Field { return o.Root().Get(path...) }

// Kind returns KindApplication or KindApplicationSet.
func (o *Object) Kind() string { return o.Get("kind").String() }

// Name returns metadata.name.
func (o *Object) Name() string { return o.Get("metadata", "name").String() }

// Namespace returns metadata.namespace, which may be empty.
func (o *Object) Namespace() string { return o.Get("metadata", "namespace").String() }

// Refused reports whether the API server would reject the object for its fields.
func (o *Object) Refused() bool {
	return slices.ContainsFunc(o.Problems, func(p Problem) bool { return p.Refused })
}

// Field is a part of some data with the way to its origin. An absent field has a nil Value, and all methods work on it.
type Field struct {
	Value  any
	Path   source.Path
	Origin Origin
}

// Get returns the field at a path below this one.
func (f Field) Get(path ...any) Field {
	return Field{Value: valueAt(f.Value, path), Path: f.Path.With(path...), Origin: f.Origin}
}

// Exists reports whether the field has a value.
func (f Field) Exists() bool { return f.Value != nil }

// String returns the value if it is a string, and otherwise "".
func (f Field) String() string {
	text, _ := f.Value.(string)
	return text
}

// Bool reports whether the value is true.
func (f Field) Bool() bool { return f.Value == true }

// Map returns the value if it is a map. The caller must not change it.
func (f Field) Map() map[string]any {
	entries, _ := f.Value.(map[string]any)
	return entries
}

// Items returns the items of a list.
func (f Field) Items() []Field {
	values, _ := f.Value.([]any)
	items := make([]Field, len(values))
	for i := range values {
		items[i] = f.Get(i)
	}
	return items
}

// Strings returns the items of a list of strings.
func (f Field) Strings() []string {
	var texts []string
	for _, item := range f.Items() {
		texts = append(texts, item.String())
	}
	return texts
}

// Entries returns the values of a map in order of key. An entry's key is its Path.Key().
func (f Field) Entries() []Field {
	var entries []Field
	for _, key := range slices.Sorted(maps.Keys(f.Map())) {
		entries = append(entries, f.Get(key))
	}
	return entries
}

// Node returns the YAML that gave the field, or nil. For a generated Application that is in the template or the patch.
func (f Field) Node() *source.Node {
	if node, rest := f.Origin.Node(f.Path); len(rest) == 0 {
		return node
	}
	return nil
}

// At returns the field's entry or, if it is not written, the key of the nearest entry that is.
func (f Field) At() source.Span {
	node, rest := f.Origin.Node(f.Path)
	switch {
	case node == nil:
		return source.Span{}
	case len(rest) > 0 && node.Key != nil:
		return node.Key.Span
	}
	return node.Headline()
}

// Text returns a string field as a file of its own. A span or an edit in it leads to the text that the person wrote:
// for a generated Application, the template, or the parameter if it lies wholly within one.
func (f Field) Text() *source.File {
	if file := f.Origin.Text(f.Path); file != nil && file.Text() == f.String() {
		return file
	}
	at := f.At()
	return Stitch(nameOf(at), f.String(), func() []Piece { return []Piece{{End: len(f.String()), From: at}} })
}

func nameOf(at source.Span) string {
	if at.IsZero() {
		return ""
	}
	return at.File.Name
}
