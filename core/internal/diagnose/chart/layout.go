package chart

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"leadline/core/internal/diagnose/mend"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// The theories of this file are about white space: where a template's lines begin and end.

// layoutTheories proposes causes for lines of output that are out of place. Where the output is not YAML at all, any
// slip may be the cause; where it parses, only an action that shows signs of one is suspect.
func (q *inquiry) layoutTheories(lines []source.Span, broken bool) (theories []theory) {
	near := lines[:min(2, len(lines))]
	for _, line := range near {
		theories = append(theories, q.invisibleTheories(line)...)
		theories = slices.Concat(theories, q.chompingTheories(line, true), q.edgeTheories(q.Pieces(line)))
	}
	for _, line := range near {
		if broken {
			for _, piece := range q.Pieces(line.Trimmed()) {
				theories = slices.Concat(theories, q.encodingTheories(piece, line), q.guardTheories(piece, line))
				// Text of several lines breaks the YAML on a later line than the one with its key.
				if text, _ := piece.Value.Text(); strings.Contains(text, "\n") && len(piece.Calls) == 0 {
					theories = append(theories, q.quotingTheories(q.firstLineOf(printer(piece), line))...)
				}
			}
			if _, err := source.Decode(strings.TrimSpace(line.Text())); err != nil {
				theories = append(theories, q.quotingTheories(line)...)
			}
		}
	}
	// Of two neighbours that are out of step, moving either may do. The one to move is the one that looks wrong.
	var shifts []theory
	for _, line := range lines {
		shifts = append(shifts, q.indentationTheories(line, broken)...)
	}
	if broken {
		shifts = append(shifts, q.literalTheories(lines)...)
	}
	slices.SortStableFunc(shifts, func(a, b theory) int { return b.odds - a.odds })
	theories = append(theories, shifts...)
	for _, line := range near {
		theories = append(theories, q.chompingTheories(line, false)...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(theories, func(t theory) bool {
		key := fmt.Sprint(t.at, t.fix.Title)
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

func (q *inquiry) invisibleTheories(line source.Span) (theories []theory) {
	characters := syntax.Invisibles(line)
	if len(characters) == 0 {
		return nil
	}
	first := q.inTemplate(syntax.Respace(characters[:1], 0))
	if first == nil {
		return nil
	}
	// The lines around it are likely to have the same characters.
	var all []source.Span
	for file, number := first[0].At.File, 1; number <= file.Lines(); number++ {
		all = append(all, syntax.Invisibles(file.Line(number))...)
	}
	char, _ := utf8.DecodeRuneInString(characters[0].Text())
	message := fmt.Sprintf(
		"The line %s holds %s, which YAML does not read as a space.",
		finding.Code(line.Text()),
		syntax.CharacterName(char),
	)
	for _, width := range syntax.TabWidths {
		fix := finding.Fix{Title: "Use plain spaces", Edits: syntax.Respace(all, width)}
		if char == '\t' {
			fix.Title = fmt.Sprintf("Use %s for each tab", finding.Count(width, "space"))
		}
		theories = append(theories, theory{rule: finding.Invisible, at: first[0].At, message: message, fix: fix, certain: true})
	}
	return theories
}

// literalTheories proposes the slips that any YAML can have, in the template's own text.
func (q *inquiry) literalTheories(lines []source.Span) (theories []theory) {
	for _, guess := range syntax.Guesses(lines) {
		edits := q.inTemplate(guess.Fix.Edits)
		if edits == nil && guess.IsIndentation {
			edits = q.shiftInHelper(guess)
		}
		if edits != nil {
			rule := finding.BrokenOutput
			if guess.IsIndentation {
				rule = finding.Indentation
			}
			line := edits[0].At.File.Line(edits[0].At.Line()).Trimmed()
			fix := finding.Fix{Title: guess.Fix.Title, Edits: edits}
			theories = append(theories, theory{rule: rule, at: line, message: guess.Message, fix: fix, odds: max(0, min(guess.Likelihood, 1))})
		}
	}
	return theories
}

// shiftInHelper moves a line whose margin in the output is partly its caller's.
func (q *inquiry) shiftInHelper(guess syntax.Guess) []source.Edit {
	pieces := q.Pieces(guess.At.File.Span(guess.At.Start, guess.At.Start+1))
	if len(pieces) != 1 || !isText(pieces[0]) || pieces[0].Literal.IsZero() || len(guess.Fix.Edits) != 1 {
		return nil
	}
	written, edit := pieces[0].Literal, guess.Fix.Edits[0]
	return mend.Indent(written.File, written.Line(), written.Line(), len(edit.Text)-len(edit.At.Text()))
}

// separatorTheories proposes a `---` before an object that runs on from the one above it.
func (q *inquiry) separatorTheories(repeated *source.Node) []theory {
	pieces := q.Pieces(repeated.Key.Span)
	if len(pieces) == 0 {
		return nil
	}
	site := pieces[0].Sites[0]
	start := site.Statement.Span()
	if site.Statement.Kind == tmpl.Text {
		start = pieces[0].Literal
	}
	line := start.File.Line(start.Line())
	at, message := line.Trimmed(), "A second object starts here with no `---` before it, so its keys replace those of the first."
	if loop := rebinder(site.Statement); loop != nil && loop.Kind == tmpl.Range {
		at = loop.Span()
		message = "This prints an object for each item of " + finding.Code(
			loop.Value.Base.Span().Text(),
		) + " with no `---` between them, so they run together and only the last is left."
	}
	var theories []theory
	for _, separator := range []string{"---\n", "{{ print \"\\n---\" }}\n"} {
		edits := []source.Edit{line.File.Insert(line.Start, separator)}
		theories = append(theories, q.theoryAt(site, finding.DocumentSeparator, at, message, "Add `---`", edits))
	}
	return theories
}
