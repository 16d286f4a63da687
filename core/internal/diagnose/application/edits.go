package application

import (
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/diagnose/mend"
	"leadline/core/internal/diagnose/nearby"
	"leadline/core/internal/finding"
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

// split makes several items of one in a block list.
func split(item argo.Field, texts []string) []source.Edit {
	node := item.Node()
	if node == nil || node.Text != item.String() || node.Parent.Kind != source.List || node.Parent.Style == source.Flow {
		return nil
	}
	return []source.Edit{{At: node.Span, Text: strings.Join(texts, "\n"+strings.Repeat(" ", node.Parent.Span.Indent())+"- ")}}
}

// offerFirst puts a candidate in front of those that a finding has.
func offerFirst(found *finding.Finding, edits []source.Edit, title string) {
	if earlier := found.Candidates; len(edits) > 0 {
		found.Candidates = func() []finding.Fix {
			fixes := []finding.Fix{{Title: title, Edits: edits}}
			if earlier != nil {
				fixes = append(fixes, earlier()...)
			}
			return fixes
		}
	}
}
