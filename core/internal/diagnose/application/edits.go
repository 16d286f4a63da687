package application

import (
	"leadline/core/internal/argo"
	"leadline/core/internal/diagnose/mend"
	"leadline/core/internal/diagnose/nearby"
	"leadline/core/internal/source"
)

// These edits are nil where the field is not written as such, as when a template makes it.

func retype(field argo.Field, text string) []source.Edit {
	node := field.Node()
	if node != nil && node.Style == source.Plain && node.Text == field.String() && source.QuoteIfNeeded(text) != text {
		return mend.SetValue(node, source.Quote(text))
	}
	return nearby.Retype(field.Text(), text)
}

func remove(field argo.Field) []source.Edit {
	if field.Node() == nil {
		return nil
	}
	return mend.Remove(field.Node())
}

// add sets what is at a path below a map field to one line of YAML.
func add(field argo.Field, path source.Path, text string) []source.Edit {
	parent := field.Node().Resolved()
	if parent == nil {
		return nil
	}
	if written := parent.At(path...); written != nil {
		return mend.SetValue(written, text)
	}
	return mend.Add(parent, path, text)
}
