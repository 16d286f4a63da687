package prove

import (
	"cmp"
	"math/bits"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Many fixes are proved in a few runs. Each is applied in its own choice of them, its code, and all that could meet in a
// deployment have different codes of one size. So what shows in exactly those runs is that fix's doing, whatever else
// was applied. What fits no code comes of fixes that bear on each other, and those are proved alone.
const (
	runs = 12
	// largestBatch is the number of ways to choose half of the runs.
	largestBatch = 924
	maxRounds    = 8
)

// code has a bit for each run.
type code uint16

func (c code) holds(other code) bool { return c&other == other }

// entry is a candidate in a batch.
type entry struct {
	found  *finding.Finding
	edits  []source.Edit
	family *family
	code   code
	// ended has the runs that lack its finding.
	ended  code
	effect Effect
	// isAlone is set if it needs a trial of its own, and isMuddled if that may be only for another one's sake.
	isAlone, isMuddled bool
}

// ProveAll is Prove for several findings, in far fewer runs.
func (p *Prover) ProveAll(findings []*finding.Finding) []Proved {
	p.tryTogether(findings)
	all := make([]Proved, len(findings))
	for i, found := range findings {
		all[i] = p.Prove(found)
	}
	return all
}

// tryTogether makes the attempts that prove would make, as far as they can share runs.
func (p *Prover) tryTogether(findings []*finding.Finding) {
	if len(findings) <= runs {
		return
	}
	repeats := map[finding.Key]int{}
	for _, one := range p.experiment.Before {
		repeats[one.key]++
	}
	open := slices.DeleteFunc(slices.Clone(findings), func(found *finding.Finding) bool { return found.Trigger != nil || repeats[p.grade(found)[0].key] != 1 })
	for round, progress := 0, true; round < maxRounds && progress; round++ {
		entries, alone := p.nextEntries(open), map[*finding.Finding]bool{}
		if progress = false; len(entries) <= runs {
			return
		}
		for part := range slices.Chunk(entries, largestBatch) {
			if !p.runBatch(part) {
				return
			}
		}
		for _, one := range entries {
			switch progress = progress || one.isAlone || !one.isMuddled; {
			case one.isAlone:
				alone[one.found] = true
			case !one.isMuddled && one.ended == 0:
				p.shared[one.found] = append(p.shared[one.found], &attempt{edits: one.edits})
			case !one.isMuddled:
				p.shared[one.found] = append(p.shared[one.found], &attempt{edits: one.edits, effect: &one.effect})
			}
		}
		open = slices.DeleteFunc(open, func(found *finding.Finding) bool { return alone[found] })
	}
}

// sharedAttempt returns the attempt that a batch has made of some edits, or nil.
func (p *Prover) sharedAttempt(found *finding.Finding, fix finding.Fix) *attempt {
	if at := slices.IndexFunc(p.shared[found], func(made *attempt) bool { return slices.Equal(made.edits, fix.Edits) }); at >= 0 {
		return p.shared[found][at]
	}
	return nil
}

// proveShared proves a finding by the attempts of batches alone, and gives the first candidate that has none.
func (p *Prover) proveShared(found *finding.Finding) (proved Proved, untried *finding.Fix) {
	proved, _ = p.prove(found, func(found *finding.Finding, fix finding.Fix) *attempt {
		made := p.sharedAttempt(found, fix)
		if made == nil && untried == nil {
			untried = &fix
		}
		return cmp.Or(made, &attempt{})
	})
	return proved, untried
}

// nextEntries gives each finding's first candidate that is yet to be tried, unless an earlier one edits the same line.
func (p *Prover) nextEntries(findings []*finding.Finding) (entries []*entry) {
	taken := takenLines{}
	for _, found := range findings {
		if _, next := p.proveShared(found); next != nil && next.SaveAsUTF8 == nil && taken.take(next.Edits) {
			entries = append(entries, &entry{found: found, edits: next.Edits})
		}
	}
	return entries
}

type takenLines map[source.Span]bool

// take reports whether the lines of some edits were all free.
func (t takenLines) take(edits []source.Edit) bool {
	var lines []source.Span
	for _, edit := range edits {
		for number := edit.At.Line(); number <= edit.At.File.LineOf(max(edit.At.Start, edit.At.End-1)); number++ {
			lines = append(lines, edit.At.File.Line(number))
		}
	}
	if slices.ContainsFunc(lines, func(line source.Span) bool { return t[line] }) {
		return false
	}
	for _, line := range lines {
		t[line] = true
	}
	return true
}

// runBatch reports false if a run could not be made.
func (p *Prover) runBatch(entries []*entry) bool {
	b := newBatch(entries, p.families(entries))
	for _, one := range b.families {
		one.giveCodes()
	}
	for run := code(1); run < 1<<runs; run <<= 1 {
		var edits []source.Edit
		for _, one := range entries {
			if one.code.holds(run) {
				edits = append(edits, one.edits...)
			}
		}
		if edits == nil {
			continue
		}
		trial, after := p.try(edits, nil)
		if trial == nil {
			return false
		}
		b.record(run, trial, after, p.effectOf(edits, after))
		p.forgetTrial()
	}
	b.decode()
	return true
}

// giveCodes takes the smallest size that has enough, since the fewer fixes a run has, the less they can hide each other.
func (f *family) giveCodes() {
	for size := 1; ; size++ {
		var codes []code
		for one := code(1); one < 1<<runs && len(codes) < len(f.entries); one++ {
			if bits.OnesCount16(uint16(one)) == size {
				codes = append(codes, one)
			}
		}
		if len(codes) == len(f.entries) {
			for i, one := range f.entries {
				one.code = codes[i]
			}
			return
		}
	}
}
