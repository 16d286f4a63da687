package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/template"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// blameRepeat looks for a key that the templates print twice: from one setting, or from a setting and as a constant.
func (q *inquiry) blameRepeat(s *symptom, l *lead) *diagnosis {
	if s.refusal == nil || s.refusal.Rule != finding.DuplicateKey || !s.repeatsItself() {
		return nil
	}
	later, earlier := s.refusal.Node, s.refusal.Related[0]
	for _, candidate := range slices.Concat(q.repeatedSetting(earlier, later), q.repeatedConstant(later, earlier), q.repeatedConstant(earlier, later)) {
		if !candidate.At.Editable() {
			continue
		}
		if after := q.try(q.Edited(candidate.Fix.Edits)); cures(after, s) && harm(after, s) == 0 {
			found := candidate.Finding()
			found.Trail = append(found.Trail, l.trail[max(0, len(l.trail)-1):]...)
			return &diagnosis{Finding: found, cured: after}
		}
	}
	return nil
}

const strictReaders = " Helm drops one in silence, but kubectl, Kustomize and Flux refuse the object."

// repeatedSetting proposes to drop one of two actions that print the same map, first the one that serves fewer places.
func (q *inquiry) repeatedSetting(a, b *source.Node) (candidates []finding.Candidate) {
	first, second := q.Pieces(a.Key.Span), q.Pieces(b.Key.Span)
	if len(first) != 1 || len(second) != 1 || !first[0].IsKey || !second[0].IsKey {
		return nil
	}
	path, isData := first[0].Value.Path()
	if other, _ := second[0].Value.Path(); !isData || !path.Equal(other) {
		return nil
	}
	if len(second[0].Sites) > len(first[0].Sites) {
		first, second = second, first
	}
	action := second[0].Printer().Statement
	whole := action
	if parent := action.Parent; parent != nil && parent.Else == nil && !slices.ContainsFunc(parent.Body, func(other *tmpl.Statement) bool {
		return other != action && (other.Kind != tmpl.Text || strings.TrimSpace(other.Text) != "")
	}) {
		whole = parent
	}
	name := finding.Code(path.Parent().String())
	return []finding.Candidate{{
		Rule: finding.PrintedTwice, At: action.Span(), Message: "This prints " + name + " into a map that has it already." + strictReaders,
		Fix:   finding.Keeps("Print it only once", template.WholeLines(whole).Replace("")),
		Trail: []finding.Step{{At: first[0].Printer().Statement.Span(), Note: "prints it too"}},
	}}
}

// repeatedConstant proposes to drop an entry that the template spells out, where it also prints a setting under that key.
func (q *inquiry) repeatedConstant(constant, other *source.Node) []finding.Candidate {
	written, printed := q.Pieces(constant.Entry()), q.Pieces(other.Span)
	if len(written) != 1 || !written[0].IsText() || constant.Kind != source.Scalar || len(printed) != 1 || printed[0].Encoded != nil {
		return nil
	}
	path, isData := printed[0].Value.Path()
	line := written[0].Literal.File.Line(written[0].Literal.Line())
	if !isData || line.Trimmed() != written[0].Literal {
		return nil
	}
	message := finding.Code(constant.Name) + " is written here as a constant, and also printed from " + finding.Code(path.String()) + "." + strictReaders
	return []finding.Candidate{{
		Rule: finding.PrintedTwice, At: line.Trimmed(), Message: message,
		Fix:   finding.Keeps("Remove the constant", line.File.Span(line.Start, line.File.Line(line.Line()+1).Start).Replace("")),
		Trail: []finding.Step{{At: printed[0].Printer().Statement.Span(), Note: "prints the setting"}},
	}}
}
