package mask

import (
	"strings"

	"leadline/core/internal/source"
)

// Edited gives the part of a file that it takes to mask some edits, and that part as it is after them. Of a file with
// hundreds of documents, that is only those that are edited.
func Edited(file *source.File, edits []source.Edit) (before source.Span, after *source.File) {
	first, last := file.Lines(), 1
	for _, edit := range edits {
		if edit.At.File == file {
			first, last = min(first, edit.At.Line()), max(last, file.LineOf(edit.At.End))
		}
	}
	before = documentsAround(file, first, last)
	// A template's comment, or an alias, may reach into another document.
	if formOf(file) != settings || strings.ContainsAny(before.Text(), "&*") && surveyOf(file).hasAnchors {
		before = file.Whole()
	}
	part := source.NewFile(file.Name, before.Text(), source.Rendered)
	var own []source.Edit
	for _, edit := range edits {
		if edit.At.File == file {
			own = append(own, part.Span(edit.At.Start-before.Start, edit.At.End-before.Start).Replace(edit.Text)...)
		}
	}
	text, _ := part.Apply(own) // Edits that overlap are never shown.
	return before, source.NewFile(file.Name, text, source.Rendered)
}

// documentsAround widens some lines to separators that are not among them, and so stay separators.
func documentsAround(file *source.File, first, last int) source.Span {
	for first--; first > 1 && !isSeparatorLine(file.Line(first).Text()); {
		first--
	}
	for last++; last <= file.Lines(); last++ {
		if line := file.Line(last); isSeparatorLine(line.Text()) {
			return file.Span(file.Line(first).Start, line.Start)
		}
	}
	return file.Span(file.Line(first).Start, len(file.Text()))
}
