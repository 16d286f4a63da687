package template

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/yamledit"
)

// The functions of this file treat a template's own text as the YAML that it becomes.

// InTemplate returns the edits of a template's text that have the effect of some edits of its output, or nil.
func (e *Explainer) InTemplate(edits []source.Edit) []source.Edit {
	return stitched(edits, func(at source.Span) source.Span {
		// What is added at the end of a line goes in the template that starts the line, not in a helper that ends it.
		if line := at.File.Line(at.Line()).Trimmed(); at.Start == line.End-1 {
			first, last := e.Pieces(line.File.Span(line.Start, line.Start+1)), e.Pieces(at)
			if len(first) > 0 && len(last) > 0 {
				if statement := last[0].Sites[min(len(first[0].Sites), len(last[0].Sites))-1].Statement; statement.Kind != tmpl.Text {
					return statement.Span()
				}
			}
		}
		return e.writtenAt(at)
	})
}

// writtenAt returns the template's text that a stretch of output is a copy of, or zero.
func (e *Explainer) writtenAt(at source.Span) source.Span {
	if pieces := e.Pieces(at); len(pieces) == 1 && pieces[0].IsText() && pieces[0].Literal.Text() == at.Text() {
		return pieces[0].Literal
	}
	// Spaces in a helper's output are partly its caller's, so they are known by the character after them.
	rest := at.File.Text()[at.Start:]
	spaces := rest[:len(rest)-len(strings.TrimLeft(rest, " "))]
	if at.Start == at.End || len(spaces) < at.End-at.Start {
		return source.Span{}
	}
	next := e.writtenAt(at.File.Span(at.Start+len(spaces), at.Start+len(spaces)+1))
	if next.IsZero() || !strings.HasSuffix(next.File.Text()[:next.Start], spaces) {
		return source.Span{}
	}
	return next.File.Span(next.Start-len(spaces), next.Start-len(spaces)+at.End-at.Start)
}

// MisalignedKey proposes a key that is out of step with its block, where the output parses all the same.
func (e *Explainer) MisalignedKey(line source.Span) []finding.Candidate {
	return unranked(e.literals(slices.DeleteFunc(syntax.StrayKeys(line), func(guess syntax.Repair) bool { return guess.Likelihood == 0 })))
}

// literals proposes the slips that any YAML can have, in the template's own text.
func (e *Explainer) literals(guesses []syntax.Repair) (candidates []ranked) {
	for _, guess := range guesses {
		edits := e.InTemplate(guess.Fix.Edits)
		if edits == nil && guess.Rule == finding.Indentation {
			edits = e.shiftInHelper(guess)
		}
		if edits != nil {
			rule := finding.BrokenOutput
			if guess.Rule == finding.Indentation {
				rule = finding.Indentation
			}
			line := edits[0].At.File.Line(edits[0].At.Line()).Trimmed()
			fix := guess.Fix
			fix.Edits = edits
			odds := max(0, min(guess.Likelihood, 1))
			if guess.Rule != finding.Indentation || guess.Likelihood >= syntax.Telling {
				odds = 2
			}
			candidates = append(candidates, ranked{finding.Candidate{Rule: rule, At: line, Message: guess.Message, Fix: fix}, odds})
		}
	}
	return candidates
}

// shiftInHelper moves a line whose margin in the output is partly its caller's.
func (e *Explainer) shiftInHelper(guess syntax.Repair) []source.Edit {
	pieces := e.Pieces(guess.At.File.Span(guess.At.Start, guess.At.Start+1))
	if len(pieces) != 1 || !pieces[0].IsText() || pieces[0].Literal.IsZero() || len(guess.Fix.Edits) != 1 {
		return nil
	}
	written, edit := pieces[0].Literal, guess.Fix.Edits[0]
	return yamledit.Indent(written.File, written.Line(), written.Line(), len(edit.Text)-len(edit.At.Text()))
}

var letterInMargin = source.Pattern(`^[a-zA-Z]  +(?:- |[\w./-]+:)`)

// strayLetter proposes a key that was pressed by accident at the start of an indented line, at or above a fault.
func (e *Explainer) strayLetter(line source.Span) []ranked {
	for line.Line() > 1 && (strings.HasPrefix(line.Text(), " ") || line.Text() == "") {
		line = line.File.Line(line.Line() - 1)
	}
	if !letterInMargin().MatchString(line.Text()) {
		return nil
	}
	edits := e.InTemplate(line.File.Span(line.Start, line.Start+1).Replace(""))
	if len(edits) == 0 {
		return nil
	}
	letter := finding.Code(line.Text()[:1])
	fix := finding.Restores("Remove the "+letter, edits)
	return []ranked{{finding.Candidate{Rule: finding.BrokenOutput, At: edits[0].At, Message: "A stray " + letter + " stands in the margin.", Fix: fix}, 3}}
}
