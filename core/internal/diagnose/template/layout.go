package template

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// The causes in this file are about white space: where a template's lines begin and end.

// ranked is a candidate with its odds against others that would each end the symptom.
type ranked struct {
	finding.Candidate
	odds int
}

func unranked(all []ranked) (candidates []finding.Candidate) {
	for _, one := range all {
		candidates = append(candidates, one.Candidate)
	}
	return candidates
}

// Layout proposes causes for lines of output that are out of place. Where the output is not YAML at all, any
// slip may be the cause; where it parses, only an action that shows signs of one is suspect.
func (e *Explainer) Layout(lines []source.Span, broken bool) (candidates []finding.Candidate) {
	near := lines[:min(2, len(lines))]
	var lastResorts []finding.Candidate
	for _, line := range near {
		candidates = append(candidates, e.invisibles(line)...)
		candidates = slices.Concat(candidates, e.Chomping(line, true), e.Edges(e.Pieces(line)))
	}
	for _, line := range near {
		if broken {
			for _, piece := range e.Pieces(line.Trimmed()) {
				candidates = append(candidates, e.Encoding(piece, line)...)
				// An empty block right under its key is in place, unless it is printed at the wrong depth.
				if keyAbove(piece.Printer().Statement.Span()).IsZero() {
					candidates = append(candidates, e.guard(piece, line, true)...)
				} else {
					lastResorts = append(lastResorts, e.guard(piece, line, false)...)
				}
				// Text of several lines breaks the YAML on a later line than the one with its key.
				if text, _ := piece.Value.Text(); strings.Contains(text, "\n") && len(piece.Calls) == 0 {
					candidates = append(candidates, e.Quoting(e.firstLineOf(piece.Printer(), line))...)
				}
			}
			if _, err := source.Decode(strings.TrimSpace(line.Text())); err != nil {
				candidates = append(candidates, e.Quoting(line)...)
			}
		}
	}
	// Of two neighbours that are out of step, moving either may do. The one to move is the one that looks wrong.
	var shifts []ranked
	for _, line := range lines {
		shifts = append(shifts, e.indentation(line, broken)...)
	}
	if broken {
		shifts = slices.Concat(shifts, e.strayLetter(lines[0]), e.branchShifts(lines[0]), e.literals(syntax.Repairs(lines)))
	}
	slices.SortStableFunc(shifts, func(a, b ranked) int { return b.odds - a.odds })
	candidates = slices.Concat(candidates, unranked(shifts), lastResorts)
	for _, line := range near {
		candidates = append(candidates, e.Chomping(line, false)...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(candidates, func(t finding.Candidate) bool {
		key := fmt.Sprintf("%#v", t.Fix.Edits)
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

func (e *Explainer) invisibles(line source.Span) (candidates []finding.Candidate) {
	characters := syntax.Invisibles(line)
	if len(characters) == 0 {
		return nil
	}
	first := e.InTemplate(syntax.Respace(characters[:1], 0))
	if first == nil {
		return nil
	}
	// The lines around it are likely to have the same characters, but in a block of text they may be meant.
	var all []source.Span
	for file, number := first[0].At.File, 1; number <= file.Lines(); number++ {
		if line := file.Line(number); line.Contains(first[0].At) || textKey(line).IsZero() {
			all = append(all, syntax.Invisibles(line)...)
		}
	}
	char, _ := utf8.DecodeRuneInString(characters[0].Text())
	message := fmt.Sprintf("The line %s holds %s, which YAML does not read as a space.", finding.Code(line.Text()), syntax.CharacterName(char))
	for _, width := range syntax.TabWidths {
		fix := finding.Restores("Use plain spaces", syntax.Respace(all, width))
		if char == '\t' {
			fix.Title = fmt.Sprintf("Use %s for each tab", finding.Count(width, "space"))
		}
		candidates = append(candidates, finding.Candidate{Rule: finding.Invisible, At: first[0].At, Message: message, Fix: fix})
	}
	return candidates
}
