// Package reshape lists the edits that give a value of the wrong type another, and keep what it says.
package reshape

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// Want is what a place takes, as far as a schema or a chart's templates show it.
type Want struct {
	Shapes []finding.Shape
	// Keys are those of the map, or of the list's items. They may be unknown.
	Keys []string
	// MainKey is the key of the map that a lone scalar stands for.
	MainKey string
	// TakesYAML is set for a string that is read as YAML, and Assigns for one of the form KEY=value.
	TakesYAML, Assigns bool
	// IsNamed is set if the reader knows the key by its name.
	IsNamed bool
}

var shapes = map[string]finding.Shape{
	"object": finding.Map, "array": finding.Sequence, "string": finding.String, "number": finding.Number,
	"integer": finding.Number, "boolean": finding.Boolean,
}

// ForType returns what a type of a schema takes.
func ForType(as *schema.Type) Want {
	want := Want{Keys: slices.Concat(as.Names(), as.Element().Names()), MainKey: object.MainKey(as)}
	for _, name := range as.Form.JSONTypes() {
		want.Shapes = append(want.Shapes, shapes[name])
	}
	return want
}

type list []finding.Fix

func (l *list) add(title string, edits []source.Edit) {
	*l = append(*l, finding.Restores(title, edits))
}

// Fixes returns the edits for a node, the likeliest first.
func Fixes(node *source.Node, want Want) []finding.Fix {
	if node = node.Resolved(); node == nil {
		return nil
	}
	var fixes list
	if holds, _ := source.Decode(node.Text); node.Kind == source.Scalar && slices.Contains(want.Shapes, finding.ShapeOf(holds)) {
		fixes.add("Remove the `|`, so that it is YAML and not text", yamledit.FromBlockString(node))
		fixes.add("Remove the quotes", yamledit.Unquote(node))
		if finding.ShapeOf(holds).IsCollection() && strings.ContainsAny(node.Text[:1], "[{") && !strings.Contains(node.Text, "{{") {
			fixes.add("Remove the quotes", yamledit.SetValue(node, node.Text))
		}
	}
	for _, shape := range want.Shapes {
		switch shape {
		case finding.String:
			fixes.toString(node, want)
		case finding.Sequence:
			fixes.toList(node, want)
		case finding.Map:
			fixes.toMap(node, want)
		default:
			fixes.add("Use its only item", yamledit.Unwrap(node))
		}
	}
	return slices.DeleteFunc(fixes, func(fix finding.Fix) bool { return len(fix.Edits) == 0 })
}

func (l *list) toString(node *source.Node, want Want) {
	*l = append(*l, finding.Restores("Put it in quotes", yamledit.Quote(node)).GuessIf(node.Value() == nil && node.Kind == source.Scalar))
	switch only := onlyScalarIn(node); {
	case only == nil:
	case node.Kind == source.List:
		l.add("Use its only item", yamledit.Unwrap(node))
	case node.Key == nil && want.Assigns:
		text := only.Name + "=" + only.Text
		if strings.Contains(only.Name, "=") {
			text = only.Name + ": " + only.Text // the colon is part of the value
		}
		l.add("Write it as one string", yamledit.SetValue(node, source.QuoteIfNeeded(text)))
	case node.Key == nil && only.Name == "name":
		l.add("Write the value alone", yamledit.SetValue(node, only.Span.Text()))
	case node.Key == nil:
		*l = append(*l, finding.Guess("Write the value alone", yamledit.SetValue(node, only.Span.Text())))
	}
	if want.TakesYAML {
		// A lone entry may as well be the next key, indented too far, and so may a last key that is no file's name.
		endsItsMap := !want.IsNamed && node.Key != nil && len(node.Parent.Children) > 1 && node == node.Parent.Children[len(node.Parent.Children)-1] && !strings.ContainsAny(node.Name, "./")
		*l = append(*l, finding.Restores("Make it text with `|`", yamledit.ToBlockString(node)).GuessIf(node.Kind == source.Map && len(node.Children) == 1 || endsItsMap))
	}
}

func onlyScalarIn(node *source.Node) *source.Node {
	if len(node.Children) == 1 && node.Children[0].Kind == source.Scalar {
		return node.Children[0]
	}
	return nil
}

func (l *list) toList(node *source.Node, want Want) {
	isField := func(entry *source.Node) bool { return entry.Name == "name" || slices.Contains(want.Keys, entry.Name) }
	switch {
	case node.Text == "" && len(node.Children) == 0:
		l.add("Make it an empty list", yamledit.SetValue(node, "[]"))
	case strings.ContainsAny(node.Text, ", \t\n"):
		// Whether it is one item or several is the person's to say.
	case want.takesNamedItems() && !slices.ContainsFunc(node.Entries(), isField):
		l.add("Make it a list of names and values", yamledit.ToNamedItems(node))
		fallthrough
	default:
		// On a line of its own, `---full` may as well be an item that lacks its space.
		isItem := node.Style == source.Plain && node.Key != nil && node.Span.Line() > node.Key.Span.Line() && strings.HasPrefix(node.Text, "--")
		*l = append(*l, finding.Restores("Make it a list", yamledit.WrapInList(node)).GuessIf(isItem))
	}
}

func (l *list) toMap(node *source.Node, want Want) {
	switch {
	case node.Text == "" && len(node.Children) == 0:
		*l = append(*l, finding.Restores("Make it an empty map", yamledit.SetValue(node, "{}")).GuessIf(mayOwnNextLine(node)))
	case node.Kind == source.List:
		if !slices.Contains(want.Keys, "value") {
			l.add("Make it a map of names and values", yamledit.FromNamedItems(node))
		}
		spare := spareDash(node)
		l.add("Remove the dash", spare)
		*l = append(*l, finding.Restores("Make it a map", yamledit.RemoveDashes(node)).GuessIf(spare != nil))
		l.add("Make it a map", yamledit.FromAssignments(node))
	case node.Kind == source.Scalar && strings.Contains(node.Text, "="):
		*l = append(*l, NamedItems(node, want))
		l.add("Make it a map", yamledit.FromAssignments(node))
	case node.Kind == source.Scalar && want.MainKey != "":
		// `MODE:fast` and `a, b` say more than one thing.
		fix := finding.Restores("Write it as "+finding.Code(want.MainKey+": "+node.Span.Text()), yamledit.WrapInMap(node, want.MainKey))
		*l = append(*l, fix.GuessIf(strings.ContainsAny(node.Text, ":, \t")))
	}
}

// mayOwnNextLine reports whether an empty key is followed at once by one that may have been meant to stand under it.
func mayOwnNextLine(node *source.Node) bool {
	return node.Key != nil && node.IsEmpty() && slices.ContainsFunc(node.Parent.Children, func(other *source.Node) bool {
		return other.Key.Span.Line() == node.Key.Span.Line()+1
	})
}

// spareDash removes a dash that has pushed a key level with the keys under it:
//
//   - metrics:
//     enabled: true
func spareDash(list *source.Node) []source.Edit {
	if len(list.Children) != 1 || list.Style == source.Flow || list.Key != nil && list.Span.Indent() <= list.Key.Span.Indent() {
		return nil
	}
	item := list.Children[0]
	if item.Kind != source.Map || len(item.Children) < 2 || !item.Children[0].IsEmpty() {
		return nil
	}
	return item.Span.File.Span(list.Span.Start, item.Span.Start).Replace("")
}

// A chart that prints a list whole does not show its keys.
func (w Want) takesNamedItems() bool {
	return len(w.Keys) == 0 || slices.Contains(w.Keys, "name") && slices.Contains(w.Keys, "value")
}

// NamedItems rewrites an item that is written `name=value` or `name: value`, and all like it in its list.
// The fix has no edits for any other node.
func NamedItems(item *source.Node, want Want) finding.Fix {
	fix := finding.Restores("Write a `name` and a `value` for each", nil)
	if item == nil || item.Parent == nil || item.Key != nil || !want.takesNamedItems() || pairOf(item, want) == nil {
		return fix
	}
	for _, sibling := range item.Parent.Items() {
		if pair := pairOf(sibling, want); pair != nil {
			fix.Edits = append(fix.Edits, yamledit.WriteEntries(sibling, pair...)...)
		}
	}
	return fix
}

func pairOf(item *source.Node, want Want) []string {
	name, value, isPair := strings.Cut(item.Text, "=")
	if only := onlyScalarIn(item); only != nil && item.Kind == source.Map {
		name, value, isPair = only.Name, only.Text, only.Value() != nil && only.Name != "name" && !slices.Contains(want.Keys, only.Name)
	}
	if !isPair || strings.Contains(item.Span.Text(), "\n") {
		return nil
	}
	return []string{"name: " + source.QuoteIfNeeded(name), "value: " + source.QuoteIfNeeded(value)}
}
