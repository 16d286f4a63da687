package prove

import (
	"encoding/json"
	"fmt"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/objdiff"
	"leadline/core/internal/source"
)

// batch gathers what the runs show, and gives each piece to the entry whose doing it is.
type batch struct {
	entries  []*entry
	families []*family
	byRoute  map[string]*family
	byKey    map[finding.Key]*entry
	keys     map[*finding.Finding]finding.Key
	// helpers holds, by the route of a share, the entries whose findings it has lost.
	helpers map[string]map[*entry]bool
	traces  []*trace
	byName  map[string]*trace
}

// trace is one thing that some runs show: a new finding, a field's change, or how a deployment stands as a whole.
type trace struct {
	seen code
	// family may be nil, which stands for all.
	family *family
	// share is nil for a finding. Change is nil for the standing, and field is set if it is about only that one.
	share    *share
	change   *objdiff.Change
	field    *objdiff.Field
	isRecipe bool
}

func newBatch(entries []*entry, byRoute map[string]*family) *batch {
	b := &batch{
		entries: entries, byRoute: byRoute, byKey: map[finding.Key]*entry{}, keys: map[*finding.Finding]finding.Key{},
		helpers: map[string]map[*entry]bool{}, byName: map[string]*trace{},
	}
	for _, one := range entries {
		if b.byKey[b.keyOf(one.found)] = one; one.family.entries[0] == one {
			b.families = append(b.families, one.family)
		}
	}
	return b
}

func (b *batch) keyOf(found *finding.Finding) finding.Key {
	if _, known := b.keys[found]; !known {
		b.keys[found] = found.Key()
	}
	return b.keys[found]
}

func (b *batch) see(run code, one trace, name ...any) {
	text, _ := json.Marshal(name) // decoded data always encodes
	if b.byName[string(text)] == nil {
		b.byName[string(text)], b.traces = &one, append(b.traces, &one)
	}
	b.byName[string(text)].seen |= run
}

func (b *batch) record(run code, trial *Trial[graded], after state, effect *Effect) {
	for _, gone := range trial.Gone {
		if one := b.byKey[b.keyOf(gone.Finding)]; one != nil {
			one.ended |= run
		}
	}
	var findings []*finding.Finding
	for _, found := range trial.New {
		if found.Severity != finding.Info || slices.ContainsFunc(b.entries, func(one *entry) bool { return one.found.Rule == found.Rule }) {
			findings = append(findings, found.Finding)
		}
	}
	if findings != nil {
		for i, reach := range Reaches(findings, after.Result.Outline()) {
			b.see(run, trace{family: b.byRoute[append(reach.Routes, "")[0]]}, findings[i].Key(), findings[i].Severity)
		}
	}
	for _, part := range effect.shares {
		b.recordShare(run, part)
	}
}

func (b *batch) recordShare(run code, part *share) {
	if b.helpers[part.route] == nil {
		b.helpers[part.route] = map[*entry]bool{}
	}
	for _, found := range part.ended {
		if one := b.byKey[b.keyOf(found)]; one != nil {
			b.helpers[part.route][one] = true
		}
	}
	own := trace{family: b.byRoute[part.at], share: part}
	if standing := fmt.Sprint(part.generated, part.recovers, part.revived, part.stillFails, part.doubts, part.harms); standing != fmt.Sprint(false, false, 0, false, []string{}, []string{}) {
		b.see(run, own, part.route, standing)
	}
	for i, changes := range [][]objdiff.Change{part.changes, part.recipes} {
		for _, change := range changes {
			own.change, own.field, own.isRecipe = &change, nil, i == 1
			object := change.Before
			if change.Kind == objdiff.Added {
				object = change.After
			}
			name := []string{part.route, string(change.Kind), object.Text("kind"), object.Namespace(), object.Name()}
			if len(change.Fields) == 0 {
				b.see(run, own, name)
			}
			for _, field := range change.Fields {
				_, is := field.Values(nil, change.After.Data)
				own.field = &field
				b.see(run, own, name, field.Label, field.Kind(), is)
			}
		}
	}
}

func (b *batch) decode() {
	for _, one := range b.entries {
		one.isMuddled = one.ended != 0 && one.ended != one.code
	}
	last := map[*entry]*objdiff.Change{}
	for _, t := range b.traces {
		authors := b.authorsOf(t)
		if authors == nil {
			b.distrust(t)
		}
		for _, one := range authors {
			one.take(t, last[one] == t.change)
			last[one] = t.change
		}
	}
}

// take adds a trace to the entry's effect. One that continues is of the same object as the last.
func (e *entry) take(t *trace, continues bool) {
	if t.change == nil {
		standing := t.share.Effect
		standing.changes, standing.recipes = nil, nil
		e.effect.take(&share{Effect: standing})
		return
	}
	changes := &e.effect.changes
	if t.isRecipe {
		changes = &e.effect.recipes
	}
	if !continues {
		*changes = append(*changes, objdiff.Change{Kind: t.change.Kind, Before: t.change.Before, After: t.change.After})
	}
	if last := &(*changes)[len(*changes)-1]; t.field != nil {
		last.Fields = append(last.Fields, *t.field)
	}
}

func (b *batch) suspectsOf(t *trace) []*entry {
	if t.family == nil {
		return b.entries
	}
	return t.family.entries
}

// authorsOf gives the entries that each bring a trace about alone, and that each end a finding of its deployment.
func (b *batch) authorsOf(t *trace) []*entry {
	// Outside the families, several entries have one code.
	if t.share == nil || t.family == nil && len(b.families) > 1 {
		return nil
	}
	helpers, all := b.helpers[t.share.route], code(0)
	var authors []*entry
	for one := range helpers {
		if all, authors = all|one.code, append(authors, one); one.code == t.seen {
			return []*entry{one}
		}
	}
	if t.change != nil || all != t.seen {
		return nil
	}
	// Among so many runs, one more that reaches the deployment would not show.
	for _, one := range b.suspectsOf(t) {
		one.isAlone = one.isAlone || !helpers[one] && slices.ContainsFunc(one.edits, func(edit source.Edit) bool { return isWithin(edit.At.File.Name, t.share.inputs...) })
	}
	return authors
}

// distrust marks the entries that a trace without authors may come of.
func (b *batch) distrust(t *trace) {
	suspects := b.suspectsOf(t)
	isNamed := slices.ContainsFunc(suspects, func(one *entry) bool { return one.code == t.seen })
	for _, one := range suspects {
		if isNamed {
			one.isAlone = one.isAlone || one.code == t.seen
		} else {
			one.isMuddled = one.isMuddled || one.code.holds(t.seen) || t.seen.holds(one.code) || t.share != nil && b.helpers[t.share.route][one]
		}
	}
}

func isWithin(name string, inputs ...string) bool {
	return slices.ContainsFunc(inputs, func(input string) bool { return source.IsWithin(input, name) })
}
