package yamledit

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"leadline/core/internal/source"
)

// Draft is a file that is edited in several steps. A step that cannot be made leaves it as it is, so the caller
// compares the data with what it expects. A copy goes on by itself.
type Draft struct{ original, file *source.File }

// NewDraft starts from a file, which may be text within another.
func NewDraft(file *source.File) *Draft {
	return &Draft{file, source.NewFile(file.Name, file.Text(), source.Written)}
}

// Data gives what a document now means, and reports whether the file is valid.
func (d *Draft) Data(document int) (any, bool) {
	parsed := d.file.YAML()
	if parsed.Err != nil || document >= len(parsed.Documents) {
		return nil, parsed.Err == nil
	}
	data, err := parsed.Documents[document].Decode()
	return data, err == nil
}

// Aliases counts those that the file now has.
func (d *Draft) Aliases() (count int) {
	for _, root := range d.file.YAML().Documents {
		for node := range root.All() {
			if node.Kind == source.Alias {
				count++
			}
		}
	}
	return count
}

// Edits gives all steps as edits of whole lines of the original.
func (d *Draft) Edits() (edits []source.Edit) {
	for _, edit := range udiff.Lines(d.original.Text(), d.file.Text()) {
		edits = append(edits, source.Edit{At: d.original.Span(edit.Start, edit.End), Text: edit.New})
	}
	return edits
}

// Holds reports whether the edits of text within a string give that string the same meaning in the file that holds it.
func (d *Draft) Holds() bool {
	if d.original.Role != source.Embedded {
		return true
	}
	edits := d.Edits()
	for i, edit := range edits {
		var possible bool
		if edits[i], possible = edit.Outermost(); !possible {
			return false
		}
	}
	at := d.original.Whole().Outermost()
	text, err := at.File.Apply(edits)
	after := source.NewFile("", text, source.Written).YAML()
	document := slices.IndexFunc(at.File.YAML().Documents, func(root *source.Node) bool { return root.Span.End > at.Start })
	if err != nil || after.Err != nil || document < 0 || document >= len(after.Documents) {
		return false
	}
	holder := after.Documents[document].At(at.File.YAML().Documents[document].Covering(at.Start).Path()...)
	if holder == nil {
		return false
	}
	got, err := source.Decode(holder.Text)
	wanted, _ := d.Data(0)
	return err == nil && reflect.DeepEqual(got, wanted)
}

func (d *Draft) apply(edits []source.Edit) bool {
	edits = KeepJSON(edits)
	for i, edit := range edits {
		edits[i], _ = edit.Outermost() // for the file's line breaks
	}
	text, err := d.file.Apply(edits)
	if err == nil {
		d.file = source.NewFile(d.file.Name, text, source.Written)
	}
	return err == nil && len(edits) > 0
}

// Document is one document of a draft.
type Document struct {
	*Draft
	index   int
	spelled spellings
}

// Document returns a document by its number.
func (d *Draft) Document(index int) *Document { return &Document{Draft: d, index: index} }

func (d *Document) root() *source.Node {
	if documents := d.file.YAML().Documents; d.index < len(documents) {
		return documents[d.index]
	}
	return nil
}

// own returns the entry at a path, unless that is written elsewhere, behind an alias.
func (d *Document) own(path source.Path) *source.Node {
	if node := d.root().At(path...); node != nil && node.Key != nil && node.Path().Equal(path) {
		return node
	}
	return nil
}

// Remember has Set write the entries and scalars at a path as they are written there, with their comments.
func (d *Document) Remember(path source.Path) {
	data, _ := d.Data(d.index)
	for node := range d.root().At(path...).All() {
		if value, found := node.Path().In(data); found {
			d.spelled = append(d.spelled, spelling{node, value})
		}
	}
}

// Remove deletes an entry, as the function of that name does.
func (d *Document) Remove(path source.Path) {
	if node := d.own(path); node != nil {
		d.apply(Remove(node))
	}
}

// Set gives a path a value, whether or not it is there.
func (d *Document) Set(path source.Path, value any) {
	if d.root().At(path...) == nil && d.root() != nil {
		d.apply(Add(d.root(), path, "0"))
	}
	node := d.own(path)
	if node == nil {
		return
	}
	if inFlow(node) {
		d.apply(SetValue(node, inline(value)))
		return
	}
	file := node.Span.File
	at := file.Span(node.Key.Span.End, file.Line(file.LineOf(node.Span.End)).End)
	if _, isText := value.(string); isText && isOneLineScalar(node) && !strings.Contains(d.spelled.write(value), "\n") {
		d.apply(SetValue(node, d.spelled.scalar(value)))
	} else if !strings.Contains(file.Span(at.Start, node.Span.Start).Text(), "&") {
		text := d.spelled.afterKey(value)
		// A comment beside the key stays there.
		if beside := file.Span(at.Start, file.Line(at.Line()).End).Text(); isBlock(node) && strings.HasPrefix(text, ":\n") && strings.Contains(beside, " #") {
			text = beside + text[1:]
		}
		d.apply(keepingComments(node, replace(at, source.Reindent(text, node.Key.Span.Indent()))))
	}
}

func inline(value any) string {
	encoded, _ := json.Marshal(value) // decoded data always encodes
	return string(encoded)
}

// passing is the key of an entry while it moves, so that it is not in its own way.
const passing = "leadline-passing"

// Move takes an entry to another path, with its comments. A map that meets one is merged with it. A new key takes the
// place of a map that will be vacated, and otherwise comes after the one that it leaves.
func (d *Document) Move(from, to source.Path, isVacated func(source.Path) bool) {
	node, present := d.own(from), d.root().At(to...)
	switch {
	case node == nil || from.Equal(to):
		return
	case present != nil && !to.HasPrefix(from) && !from.HasPrefix(to):
		if node.Kind != source.Map || len(node.Children) == 0 {
			d.Remove(from)
		}
		for _, entry := range node.Entries() {
			d.Move(from.With(entry.Name), to.With(entry.Name), isVacated)
		}
		return
	case from.HasPrefix(to):
		// It takes the place of a map that holds it.
		beside := to.Parent().With(passing + "-up")
		d.Move(from, beside, isVacated)
		if d.root().At(to...) == nil {
			d.apply(RenameKey(d.own(beside), to.Key()))
		} else if node.Kind == source.Map {
			d.Move(beside, to, isVacated)
		}
		return
	}
	d.apply(RenameKey(node, passing))
	if node = d.own(from.Parent().With(passing)); node != nil && !from.Parent().Equal(to.Parent()) {
		d.relocate(node, to.Parent(), isVacated)
	}
	d.apply(RenameKey(d.own(to.Parent().With(passing)), to.Key()))
}

func (d *Document) relocate(node *source.Node, to source.Path, isVacated func(source.Path) bool) {
	from := node.Path()
	holder, missing := d.root().Nearest(to)
	keys, _ := keysOf(missing)
	top := node
	for top != nil && top.Parent != holder {
		top = top.Parent
	}
	switch {
	case inFlow(node) && top != nil && inFlow(top), holder.Style == source.Flow && len(holder.Children) > 0:
		data, _ := d.Data(d.index)
		value, _ := from.In(data)
		text := inline(value)
		if inFlow(node) {
			text = node.Span.Text()
		}
		if d.apply(Add(d.root(), to.With(passing), text)) {
			d.Remove(from)
		}
	case top == nil || top == node || !opensLine(top) || inFlow(node) && len(node.Parent.Children) == 1:
		d.apply(Move([]*source.Node{node}, to))
	default:
		file, margin := top.Span.File, top.Key.Span.Indent()
		moved := nested(keys, block([]*source.Node{node}))
		arrival := file.Insert(file.Line(file.LineOf(top.Span.End)).End, source.Reindent("\n"+moved, margin))
		if isVacated(top.Path()) {
			arrival = file.Insert(top.Key.Span.Start, source.Reindent(moved, margin)+"\n"+strings.Repeat(" ", margin))
		}
		d.apply([]source.Edit{arrival})
		// Its comments have gone with it. Those of the maps that it empties stay.
		if left := d.own(from); left != nil && d.apply(remove([]*source.Node{left}, left.Parent)) && len(left.Parent.Children) == 1 {
			d.Remove(from.Parent())
		}
	}
}
