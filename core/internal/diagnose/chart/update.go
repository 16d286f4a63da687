package chart

import "leadline/core/internal/finding"

// blameUpdate names what prints a field that cannot change. No value or template is wrong in itself, so it tries no
// edit and offers none: which line has changed is for the comparison with the earlier files to say.
func (q *inquiry) blameUpdate(s *symptom, l *lead) *diagnosis {
	found := finding.New(l.rule, l.place, "%s", l.effect)
	found.Subject, found.Change = s.refusal.Object, s.refusal.Change
	for _, suspect := range l.suspects {
		if suspect.verbatim {
			found.Cause = suspect.At
		} else {
			found.Then(suspect.At, "sets %s", finding.Code(suspect.Name()))
		}
	}
	found.Trail = append(found.Trail, l.trail...)
	return &diagnosis{Finding: found}
}
