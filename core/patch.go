package core

import (
	"leadline/core/internal/engine"
	"leadline/core/internal/patch"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// fix presents a fix or a suggestion. Its new text is masked as part of the edited file, where its keys tell what it is.
func (p *presenter) fix(offer *prove.Offer) Fix {
	fix := &offer.Fix
	shown := Fix{Title: p.sentence(fix.Title), Edits: make([]Edit, len(fix.Edits)), Effect: p.sentence(offer.Effect.Describe(p.secrets.Data))}
	for _, edited := range patch.Files(fix.Edits) {
		for i, edit := range fix.Edits {
			if edit.At.File != edited.Before.File {
				continue
			}
			start := edited.Starts[i]
			shown.Edits[i] = Edit{Range: p.rangeOf(edit.At), Text: p.secrets.Excerpt(edited.After.File.Span(start, start+len(edit.Text)))}
			if edit.At.File == fix.SaveAsUTF8 {
				shown.Edits[i].Encoding = "utf-8"
			}
			shown.Masked = shown.Masked || shown.Edits[i].Text != edit.Text
		}
		diff := patch.Unified(p.session.Show(edited.Before.File.Name), edited.Before, edited.After, 0, p.secrets.Masker)
		shown.Diff, shown.Lines = shown.Diff+diff.String(), append(shown.Lines, each(diff.Changed, func(line patch.Line) ChangedLine { return ChangedLine(line) })...)
	}
	return shown
}

// change presents two states of a file.
func (p *presenter) change(file engine.Edited) Change {
	before, after := file.Before, file.After
	const contextLines = 3
	change := Change{File: p.session.Show(before.Name), Before: []byte(before.Raw()), After: []byte(after.Raw())}
	if before.Encoding() == source.UTF8BOM {
		// To tools that apply a diff, the byte-order mark is part of the first line.
		before, after = source.NewFile(before.Name, before.Raw(), source.Rendered), source.NewFile(after.Name, after.Raw(), source.Rendered)
	}
	diff := patch.Unified(change.File, before.Whole(), after.Whole(), contextLines, p.secrets.Masker)
	change.Diff, change.Masked = diff.String(), diff.Masked
	return change
}

// ChangedLine is a line that a diff removes or adds.
type ChangedLine struct {
	File  string
	Added bool
	// Number counts in the changed file for a line that is added, and otherwise in the file as it is.
	Number int
	Text   string
}
