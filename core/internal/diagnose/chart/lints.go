package chart

import (
	"slices"

	"leadline/core/internal/diagnose/chart/settings"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// lints holds the mistakes that are known before any symptom is traced, and that have a fix.
type lints struct {
	all []*lint
	// byLine files each under the lines of its cause and its trail. It is nil unless there are many.
	byLine map[source.Span][]*lint
	// allFixed is the run with all their fixes, which spares a run for each. It is nil if there are few.
	allFixed *trial
}

type lint struct {
	settings.Slip
	edits []source.Edit
	// fixed is the run with those edits, once it has been tried.
	fixed   *trial
	isTried bool
}

func (q *inquiry) gatherLints() *lints {
	const few, many = 4, 12
	known := &lints{}
	var edits []source.Edit
	for _, slip := range q.slips {
		if fixes := slip.Fixes(); len(fixes) > 0 {
			known.all, edits = append(known.all, &lint{Slip: slip, edits: fixes[0].Edits}), append(edits, fixes[0].Edits...)
		}
	}
	if len(known.all) > few {
		known.allFixed = q.try(q.Edited(edits))
	}
	if len(known.all) > many {
		known.byLine = map[source.Span][]*lint{}
		for _, one := range known.all {
			for _, step := range append(slices.Clip(one.Trail), finding.Step{At: one.Cause}) {
				if line := lineOf(step.At); !line.IsZero() && !slices.Contains(known.byLine[line], one) {
					known.byLine[line] = append(known.byLine[line], one)
				}
			}
		}
	}
	return known
}

// blameLint looks for a mistake that is known already, and whose fix ends the symptom.
func (q *inquiry) blameLint(s *symptom, l *lead) *diagnosis {
	if q.lints == nil {
		q.lints = q.gatherLints()
	}
	if q.lints.allFixed != nil && !q.lints.allFixed.Ends(s) {
		return nil
	}
	near := q.lints.byLine[lineOf(l.place)]
	if len(near) == 1 && cures(q.lints.allFixed, s) && q.isSettled(onlyLint, s, l) {
		return &diagnosis{Finding: q.escalate(near[0].Slip, s, l)}
	}
	for _, one := range slices.Concat(near, q.lints.all) {
		if !one.isTried {
			one.fixed, one.isTried = q.try(q.Edited(one.edits)), true
		}
		if cures(one.fixed, s) {
			if len(near) == 1 && one == near[0] {
				q.notePrecedent(onlyLint, s, l)
			}
			return &diagnosis{Finding: q.escalate(one.Slip, s, l), cured: one.fixed}
		}
	}
	return nil
}
