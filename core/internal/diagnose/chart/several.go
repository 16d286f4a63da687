package chart

import (
	"slices"

	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// mostAtOnce bounds the mistakes in one output that are mended together.
const mostAtOnce = 4

// blameSeveral looks for several mistakes in an output that does not parse. No one edit then ends the symptom, and only
// all of them together show that each is right.
func (q *inquiry) blameSeveral(s *symptom, l *lead, theories []finding.Candidate) *diagnosis {
	if s.failure == nil || s.failure.Stage != helm.StageYAML || s.failure.Reason == helm.WrongShape {
		return nil
	}
	var chain []finding.Candidate
	var edits []source.Edit
	for shown := s; len(chain) < mostAtOnce; {
		step, result := q.furthest(theories, edits, shown)
		if result == nil {
			return nil
		}
		chain, edits = append(chain, step), slices.Concat(edits, step.Fix.Edits)
		after := q.try(result)
		if cures(after, s) {
			return q.blameChain(chain, edits, after, s, l)
		}
		now := newInquiry(q.Other(result.Job), q.cluster)
		now.seen = now.observe(now.Result)
		at := slices.IndexFunc(now.seen.symptoms, func(other *symptom) bool { return other.key == s.key && other.failure.Reason != helm.WrongShape })
		if at < 0 {
			return nil
		}
		shown, theories = now.seen.symptoms[at], nil
		for _, next := range now.traceBrokenOutput(shown).theories() {
			if before, possible := beforeEdits(next, edits); possible {
				theories = append(theories, before)
			}
		}
	}
	return nil
}

func (q *inquiry) blameChain(chain []finding.Candidate, edits []source.Edit, after *trial, s *symptom, l *lead) *diagnosis {
	if harm(after, s) > 0 {
		return nil
	}
	first := chain[0]
	first.Fix.Edits = edits
	for _, next := range chain[1:] {
		first.Fix.Title = "Mend " + finding.Count(len(chain), "place")
		first.Fix = first.Fix.GuessIf(next.Fix.Intent == finding.Guessing)
		first.Trail = append(first.Trail, finding.Step{At: next.At, Note: finding.Clause(next.Message)})
	}
	found := first.Finding()
	found.Trail = slices.Concat(l.trail, found.Trail)
	return &diagnosis{Finding: found, cured: after}
}

// linesLeft counts the lines of an output from the one at which it stops being YAML.
func linesLeft(failure *helm.Failure) int {
	at := failure.At
	if fault := syntax.Locate(failure.Document.Span); fault != nil {
		at = fault.Line
	}
	return at.File.Lines() - at.Line()
}

// furthest returns the first theory with which, beside earlier edits, the parser gets furthest and well past its fault.
func (q *inquiry) furthest(theories []finding.Candidate, edits []source.Edit, s *symptom) (best finding.Candidate, result *helm.Result) {
	const mostTried = 6
	theories = slices.DeleteFunc(theories, func(t finding.Candidate) bool {
		return len(t.Fix.Edits) == 0 || !t.At.Editable() || t.Rule != finding.Indentation && t.Rule != finding.Chomping
	})
	left := linesLeft(s.failure) - 1
	for _, t := range theories[:min(len(theories), mostTried)] {
		after, own := q.Edited(slices.Concat(edits, t.Fix.Edits)), -1
		if after == nil {
			continue
		}
		for _, failure := range after.Failures {
			if !slices.ContainsFunc(q.Result.Failures, func(old *helm.Failure) bool { return failureKey(old) == failureKey(failure) }) {
				own = left
			} else if failure.Document != nil && failure.Output.Name == s.output.Name {
				own = max(own, linesLeft(failure))
			}
		}
		// An edit that ends the fault alone has been judged already.
		if own < left && (own >= 0 || edits != nil) {
			best, result, left = t, after, own
		}
	}
	return best, result
}

// beforeEdits moves a theory about edited templates to the templates as they are, unless it touches what was edited.
func beforeEdits(t finding.Candidate, edits []source.Edit) (_ finding.Candidate, possible bool) {
	possible = !t.At.IsZero()
	move := func(at source.Span) source.Span {
		var growth int
		for _, edit := range slices.SortedFunc(slices.Values(edits), func(a, b source.Edit) int { return a.At.Start - b.At.Start }) {
			if !possible || edit.At.File.Name != at.File.Name {
				continue
			}
			if at.File = edit.At.File; edit.At.Start+len(edit.Text) < at.Start-growth {
				growth += len(edit.Text) - len(edit.At.Text())
			} else if edit.At.Start <= at.End-growth {
				possible = false
			}
		}
		at.Start, at.End = at.Start-growth, at.End-growth
		return at
	}
	t.At, t.Fix.Edits = move(t.At), slices.Clone(t.Fix.Edits)
	for i, edit := range t.Fix.Edits {
		t.Fix.Edits[i].At = move(edit.At)
	}
	return t, possible
}

// isOnlyDepth reports whether an action that was guessed to belong at some depth can have no other: each of those that
// were proposed leaves the output broken, or refused.
func (q *inquiry) isOnlyDepth(s *symptom, guess finding.Candidate, theories []finding.Candidate) bool {
	return guess.Rule == finding.Indentation && !slices.ContainsFunc(theories, func(other finding.Candidate) bool {
		if other.Rule != finding.Indentation || len(other.Fix.Edits) == 0 || slices.Equal(other.Fix.Edits, guess.Fix.Edits) {
			return false
		}
		after := q.try(q.Edited(other.Fix.Edits))
		return after == nil || cures(after, s) && harm(after, s) == 0
	})
}
