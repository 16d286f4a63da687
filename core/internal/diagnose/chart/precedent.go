package chart

import (
	"fmt"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// A chart can show one symptom for each of many objects, and every run to explain one renders them all. Once runs have
// shown the same for so many, the others need none.
const enoughPrecedents = 6

// precedent is what runs have shown of symptoms that are alike.
type precedent struct {
	shown showing
	// symptom leaves out the object, and line the names of the values that the template reads.
	symptom, line string
	// shape and isDefault are about the only suspect.
	shape     finding.Shape
	isDefault bool
}

type showing uint8

const (
	// onlySuspect: the one setting that went into the symptom is its cause.
	onlySuspect showing = iota
	// onlyLint: so is the one lint on its line.
	onlyLint
	// noConsequence: mending the template's own text ends no other symptom.
	noConsequence
)

var fieldChain = source.Pattern(`\.\w[\w.]*`)

func (q *inquiry) precedentOf(shown showing, s *symptom, l *lead) precedent {
	like := precedent{shown: shown}
	switch {
	case s.refusal != nil:
		like.symptom = fmt.Sprint(s.refusal.Kind, withoutIndexes(s.refusal.Path))
	case s.failure != nil && s.failure.Violation != nil:
		like.symptom = s.failure.Violation.Keyword
	case s.failure != nil:
		like.symptom = fmt.Sprint(s.failure.Stage, s.failure.Reason)
	}
	if shown == onlySuspect {
		only := l.suspects[0].Setting
		like.shape, like.isDefault = finding.ShapeOf(q.ValueOf(only)), q.IsOwnDefault(only)
	}
	if shown != noConsequence && s.output != nil {
		like.line = fieldChain().ReplaceAllString(lineOf(l.place).Text(), ".")
	}
	return like
}

func lineOf(at source.Span) source.Span {
	if at.IsZero() {
		return at
	}
	return at.File.Line(at.Line())
}

func (q *inquiry) isSettled(shown showing, s *symptom, l *lead) bool {
	return q.precedents[q.precedentOf(shown, s, l)] >= enoughPrecedents
}

func (q *inquiry) notePrecedent(shown showing, s *symptom, l *lead) {
	q.precedents[q.precedentOf(shown, s, l)]++
}

func hasOneScalar(l *lead) bool {
	return len(l.suspects) == 1 && l.suspects[0].Node != nil && l.suspects[0].Node.Kind == source.Scalar
}

// blamesOnlySuspect reports whether a diagnosis rests on the run without the symptom's one setting.
func (q *inquiry) blamesOnlySuspect(v *diagnosis, l *lead) bool {
	return hasOneScalar(l) && v.cured != nil && v.cured == q.omitted[omission{l.suspects[0].File, l.suspects[0].Name()}]
}

// blameAsBefore takes the only setting that went into a symptom, where that has been the cause of others like it.
func (q *inquiry) blameAsBefore(s *symptom, l *lead) *diagnosis {
	if !hasOneScalar(l) || !q.isSettled(onlySuspect, s, l) {
		return nil
	}
	return q.blameSetting(l.suspects[0], l, s, nil)
}
