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
