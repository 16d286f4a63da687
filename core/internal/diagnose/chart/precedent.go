package chart

import "leadline/core/internal/source"

// A range over many items can show one symptom for each, and every run to explain one renders them all. Once so many have
// had the same cause, the others need no run.
const enoughPrecedents = 6

// likeness is the same for the symptoms that one action of a template gives for several items.
type likeness struct {
	key   string
	place source.Span
}

func hasOneScalar(l *lead) bool {
	return len(l.suspects) == 1 && l.suspects[0].Node != nil && l.suspects[0].Node.Kind == source.Scalar
}

func (q *inquiry) notePrecedent(s *symptom, l *lead, v *diagnosis) {
	if !hasOneScalar(l) || v.cured == nil {
		return
	}
	if only := l.suspects[0]; v.cured == q.omitted[omission{only.File, only.Name()}] {
		like := likeness{s.key, l.place}
		q.precedents[like] = append(q.precedents[like], v.cured)
	}
}

// blameAsBefore takes the only setting that went into a symptom, where that has been the cause of others like it.
func (q *inquiry) blameAsBefore(s *symptom, l *lead) *diagnosis {
	before := q.precedents[likeness{s.key, l.place}]
	if len(before) < enoughPrecedents || !hasOneScalar(l) || q.IsOwnDefault(l.suspects[0].Setting) {
		return nil
	}
	return q.blameSetting(l.suspects[0], l, s, before[0])
}
