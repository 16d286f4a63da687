package prove

import (
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// maxFixes ends a repair whose fixes undo each other. What is left shows in the report, with its fix.
const maxFixes = 2000

// Repair applies the fixes of errors and warnings until none is left. Two sound ones can be wrong together, so they go
// one at a time, but for those that a batch has shown to be independent. The Prover is then that of the edited files.
func (p *Prover) Repair() (fixed []Proved) {
	// A finding that had no fix is tried again only once all others have had their turn.
	failed, progress := map[finding.Key]int{}, false
	// A batch is worth another try only if it has helped, or once more findings have come to light.
	fruitless := runs
	for len(fixed) < maxFixes {
		open := p.open(failed)
		if len(open) > fruitless {
			together := p.fixTogether(open[:min(len(open), maxFixes-len(fixed))])
			if fixed = append(fixed, together...); together != nil {
				progress = true
				continue
			}
			fruitless = len(open)
		}
		proved, after := p.nextFix(open, failed)
		switch {
		case proved.Fix != nil:
			fixed, progress = append(fixed, proved), true
			p.moveTo(after)
		case progress && len(failed) > 0:
			progress = false
			clear(failed)
		case p.explorer != nil:
			return append(fixed, p.explorer.repair()...)
		default:
			return fixed
		}
	}
	return fixed
}

// open lists the reported errors and warnings that may have a fix, and that have not failed to get one.
func (p *Prover) open(failed map[finding.Key]int) (open []*finding.Finding) {
	met, reported := map[finding.Key]int{}, map[*finding.Finding]bool{}
	for _, found := range p.Reported().Findings {
		reported[found] = true
	}
	for _, found := range p.experiment.Before {
		if found.Severity == finding.Info || !reported[found.Finding] ||
			!slices.ContainsFunc(found.Fixes(), func(fix finding.Fix) bool { return fix.Intent != finding.Guessing }) {
			continue
		}
		if met[found.key]++; met[found.key] > failed[found.key] {
			open = append(open, found.Finding)
		}
	}
	return open
}

func (p *Prover) nextFix(open []*finding.Finding, failed map[finding.Key]int) (Proved, state) {
	defer func() { p.experiment.Budget = Budget{} }()
	for _, found := range open {
		p.experiment.Budget = Budget{}
		proved, after := p.prove(found, p.attempt)
		if proved.Fix != nil && after.Session == nil {
			delete(p.shared, found)
			proved, after = p.prove(found, p.attempt)
		}
		if proved.Fix != nil {
			return proved, after
		}
		failed[p.grade(found)[0].key]++
	}
	return Proved{}, state{}
}

// fixTogether applies the fixes that batches prove, if they also hold all at once.
func (p *Prover) fixTogether(open []*finding.Finding) (fixed []Proved) {
	p.experiment.Budget = Budget{}
	p.tryTogether(open)
	var edits []source.Edit
	taken := takenLines{}
	for _, found := range open {
		if proved, untried := p.proveShared(found); untried == nil && proved.Fix != nil && taken.take(proved.Fix.Edits) {
			fixed, edits = append(fixed, proved), append(edits, proved.Fix.Edits...)
		}
	}
	if fixed == nil {
		return nil
	}
	trial, after := p.try(edits, nil)
	if trial == nil || slices.ContainsFunc(trial.New, func(found graded) bool { return found.Severity != finding.Info }) ||
		slices.ContainsFunc(fixed, func(one Proved) bool { return !trial.Ends(p.grade(one.Finding)[0]) }) || p.effectOf(edits, after).harms != nil {
		return nil
	}
	p.moveTo(after)
	return fixed
}
