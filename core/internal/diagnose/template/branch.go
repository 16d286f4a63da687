package template

import (
	"slices"
	"strconv"
	"strings"

	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/yamledit"
)

// branchShifts proposes other depths for all lines of a branch that starts with a line which is out of place.
func (e *Explainer) branchShifts(line source.Span) (candidates []ranked) {
	const most = 3
	start := line.Trimmed().Start
	pieces := e.Pieces(line.File.Span(start, start+1))
	if len(pieces) == 0 || !pieces[0].IsText() || !pieces[0].Literal.Editable() {
		return nil
	}
	text, written := pieces[0].Printer().Statement, pieces[0].Literal
	if text.Parent == nil || !text.Span().Contains(written) {
		return nil
	}
	branch := text.Parent.Branch(text.InElse)
	first, last := branch.Line()+1, branch.File.LineOf(branch.End)-1
	if written.Line() != first || last == first {
		return nil
	}
	margins := syntax.Margins(line)
	for i, margin := range margins[:min(most, len(margins))] {
		step, direction := margin-source.LeadingSpaces(line.Text()), "deep"
		if step > 0 {
			direction = "shallow"
		}
		edits := yamledit.Indent(branch.File, first, last, step)
		tmpl.Walk([]*tmpl.Statement{text.Parent}, func(action *tmpl.Statement) {
			if call, width := IndentCall(action); call != nil && branch.Contains(action.Span()) && call.Name == "nindent" {
				edits = append(edits, call.Args[0].Span().Replace(strconv.Itoa(max(0, width+step)))...)
			}
		})
		message := "The lines of this branch are indented " + finding.Count(max(step, -step), "space") + " too " + direction + "."
		fix := finding.Restores("Line them up with their neighbours", edits).GuessIf(i > 0 && !isItemLevel(line, margin))
		candidates = append(candidates, ranked{finding.Candidate{Rule: finding.Indentation, At: branch.File.Line(first).Trimmed(), Message: message, Fix: fix}, 1})
	}
	return candidates
}

// isItemLevel reports whether a line starts an item, and the nearest item above it has a margin.
func isItemLevel(line source.Span, margin int) bool {
	for number := line.Line() - 1; number >= 1 && strings.HasPrefix(line.Trimmed().Text(), "- "); number-- {
		if above := line.File.Line(number); strings.HasPrefix(above.Trimmed().Text(), "- ") {
			return source.LeadingSpaces(above.Text()) == margin
		}
	}
	return false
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

// outermost returns the statement, or the outermost branch around it that holds nothing of another's.
func outermost(statement, other *tmpl.Statement) *tmpl.Statement {
	var above []*tmpl.Statement
	for ; other != nil; other = other.Parent {
		above = append(above, other)
	}
	for statement.Parent != nil && !slices.Contains(above, statement.Parent) {
		statement = statement.Parent
	}
	return statement
}

// WholeLines returns the lines of an action, or of a branch up to its end, with their last line break.
func WholeLines(statement *tmpl.Statement) source.Span {
	span := statement.Span()
	if statement.Body != nil {
		span = span.Through(statement.Branch(statement.Else != nil))
	}
	last := span.File.Line(span.File.LineOf(span.End))
	rest := span.File.Text()[last.End:]
	return span.File.Span(span.File.Line(span.Line()).Start, last.End+strings.Index(rest, "\n")+1)
}
