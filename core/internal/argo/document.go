package argo

import (
	"encoding/json"
	"reflect"
	"strings"

	"leadline/core/internal/source"
)

// Document returns a map field, such as valuesObject, as a YAML file whose spans and edits lead to what was written.
func (f Field) Document() *source.File {
	if node := f.Node().Resolved(); node != nil && node.Kind == source.Map {
		if file := f.asWritten(node); file != nil {
			return file
		}
	}
	out := &documentWriter{}
	out.writeEntries(f, 0)
	return out.file(nameOf(f.At()))
}

// documentWriter collects text with its pieces. A value's origin is looked up only when the pieces are.
type documentWriter struct {
	text   strings.Builder
	pieces []func() Piece
}

func (w *documentWriter) add(text string, origin func() (from, value source.Span)) {
	w.text.WriteString(text)
	end := w.text.Len()
	w.pieces = append(w.pieces, func() Piece {
		from, value := origin()
		return Piece{End: end, From: from, Value: value}
	})
}

func (w *documentWriter) copy(text string, from source.Span) {
	w.add(text, func() (_, _ source.Span) { return from, source.Span{} })
}

// addFor adds punctuation that stands for a field's whole entry.
func (w *documentWriter) addFor(field Field, text string) {
	w.add(text, func() (_, _ source.Span) { return field.At(), source.Span{} })
}

// writeValue writes a field as JSON, which is also YAML.
func (w *documentWriter) writeValue(field Field) {
	encoded, _ := json.Marshal(field.Value) // decoded data always encodes
	text, isString := field.Value.(string)
	if isString {
		encoded = []byte(source.Quote(text))
	}
	w.add(string(encoded), func() (from, value source.Span) {
		if from = field.At(); field.Node() != nil {
			from = field.Node().Span
		}
		if isString {
			value = field.Text().Whole()
		}
		return from, value
	})
}

func (w *documentWriter) file(name string) *source.File {
	return Stitch(name, w.text.String(), func() []Piece {
		pieces := make([]Piece, len(w.pieces))
		for i, piece := range w.pieces {
			pieces[i] = piece()
		}
		return pieces
	})
}

// asWritten keeps the written text, so that any edit can pass through it, and replaces only what rendering changed.
// It returns nil if that does not give the field's value.
func (f Field) asWritten(root *source.Node) *source.File {
	file, out, done := root.Span.File, &documentWriter{}, root.Span.Start
	if indent := file.Span(done-root.Span.Indent(), done); strings.TrimSpace(indent.Text()) == "" {
		done = indent.Start
	}
	depth := len(root.Path())
	for node := range root.All() {
		if node.Kind != source.Alias && (node.Kind != source.Scalar || !strings.Contains(node.Text, "{{")) {
			continue
		}
		if field := f.Get(node.Path()[depth:]...); field.Exists() && (node.Kind == source.Alias || field.String() != node.Text) {
			out.copy(file.Span(done, node.Span.Start).Text(), file.Span(done, node.Span.Start))
			out.writeValue(field)
			done = node.Span.End
		}
	}
	rest := file.Span(done, root.Span.Start-root.Span.Indent()+len(standalone(root)))
	out.copy(rest.Text(), rest)
	if data, err := source.Decode(out.text.String()); err != nil || !reflect.DeepEqual(data, f.Value) {
		return nil
	}
	return out.file(file.Name)
}

// writeEntries writes data that several places make up, one entry to a line.
func (w *documentWriter) writeEntries(parent Field, indent int) {
	margin := "\n" + strings.Repeat(" ", indent)
	for _, item := range parent.Items() {
		w.addFor(item, margin+"-")
		w.writeNested(item, indent)
	}
	for _, entry := range parent.Entries() {
		w.addFor(entry, margin)
		w.add(source.QuoteIfNeeded(entry.Path.Key()), func() (_, _ source.Span) {
			if node := entry.Node(); node != nil && node.Key != nil {
				return node.Key.Span, source.Span{}
			}
			return entry.At(), source.Span{}
		})
		w.addFor(entry, ":")
		w.writeNested(entry, indent)
	}
}

func (w *documentWriter) writeNested(field Field, indent int) {
	if items, _ := field.Value.([]any); len(items)+len(field.Map()) > 0 {
		w.writeEntries(field, indent+2)
		return
	}
	w.addFor(field, " ")
	w.writeValue(field)
}
