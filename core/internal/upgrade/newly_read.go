//go:build !nokustomize

package upgrade

import (
	"fmt"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// reportNewlyRead tells of the settings that only the new version reads. They are notes, since values that have been
// carried look the same.
func (p *Plan) reportNewlyRead() {
	s := p.study
	if s == nil || len(s.was.failures) > 0 || s.work.isSpent() {
		return
	}
	s.work.renew()
	if p.reportNewlyReadAt(nil); s.work.isSpent() {
		p.skip("Some of the settings that only the new version reads", "their comparison reached its limit")
	}
	p.arrange()
}

func (p *Plan) reportNewlyReadAt(path source.Path) {
	s := p.study
	value, at := valueAt(s.given, path), s.new.reach.At(path...)
	isNew := len(path) > 0 && !s.old.mayRead(path) && s.new.mayRead(path)
	if !isNew || len(entriesOf(value)) > 0 && !at.IsWhole() && !at.TakesAnyKey() {
		for _, key := range keysOf(value) {
			p.reportNewlyReadAt(path.With(key))
		}
		return
	}
	isTold := slices.ContainsFunc(s.losses, func(one *loss) bool {
		return one.rival.Equal(path) || one.path.Equal(path) && one.why != works
	})
	if isTold || !isSet(s.now, path) || s.work.isSpent() {
		return
	}
	// What the rewrites put there is not its doing.
	others := without(s.now, pathsOf(leavesOf(path, value))...)
	bare := s.new.sketch(others)
	changes := bare.changesTo(s.is)
	if len(changes) == 0 || failsMore(bare, s.is) || contrast(s.is, bare, nil).isMet(s.was) ||
		len(s.old.sketch(without(s.values, path)).changesTo(s.was)) > 0 {
		return
	}
	message := fmt.Sprintf("The old version did not read %s. In the new one, it %s.", code(path.String()), effectsOf(changes, presentTense))
	for _, made := range p.findingsAt(path, finding.UnreadKey, message) {
		made.Severity = finding.Info
		made.Then(s.new.placeOf(path), "where the new version has it")
		p.fail(made)
	}
}
