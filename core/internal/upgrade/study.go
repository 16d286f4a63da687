//go:build !nokustomize

// Package upgrade carries a person's values from one version of a chart to another. It finds the settings that stop
// working by running both versions, and takes a rewrite only if the setting then has its old effect.
package upgrade

import (
	"reflect"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// study works on merged values, and knows nothing of the files that they come from.
type study struct {
	old, new *version
	work     *budget
	// given are the person's values, and size counts their settings.
	given table
	size  int
	// values are what the old version is given, and was is its output.
	values table
	was    *output
	// now holds the values as far as they are carried, without those that are set aside, and is the new version's output.
	now table
	is  *output

	losses   []*loss
	rewrites []*rewrite
	places   []*place
	// round counts the rewrites that switch something, after which a failed search is worth repeating.
	round int
	// tried holds, by path, the round of the last search.
	tried map[string]int
	// isSupposed is set where the values are not the person's, but changed so that a setting shows.
	isSupposed bool
}

// rewrite takes out some settings, and writes others in their place.
type rewrite struct {
	// from starts with the one that it was sought for, and value is that one's.
	from  []source.Path
	value any
	// switches are what the new version needs besides.
	writes, switches []write
	// before and after are the new version's output without the settings, and with the rewrite.
	before, after *output
}

func (r *rewrite) isMove() bool {
	return len(r.from) == 1 && len(r.writes) == 1 && reflect.DeepEqual(r.writes[0].value, r.value)
}

// fills reports whether a rewrite puts something below a path.
func (r *rewrite) fills(path source.Path) bool {
	return slices.ContainsFunc(slices.Concat(r.writes, r.switches), func(one write) bool {
		return slices.ContainsFunc(leavesOf(one.path, one.value), func(leaf write) bool { return len(leaf.path) > len(path) && leaf.path.HasPrefix(path) })
	})
}

func (r *rewrite) applyTo(values table) (table, bool) {
	return adding(without(values, r.from...), slices.Concat(r.writes, r.switches)...)
}

func newStudy(session *deploy.Session, before, after helm.Job) *study {
	values := helm.UserValues(after)
	s := &study{work: new(budget), given: values, size: len(leavesOf(nil, values)), values: values, round: 1, tried: map[string]int{}}
	s.old, s.new = openVersion(session, before, values, s.work), openVersion(session, after, values, s.work)
	var refusals []refusal
	s.now, refusals, s.is = s.new.mend(values, s.isSuspect)
	// What only the old version refuses is written for the new one already.
	s.values, _, s.was = s.old.mend(values, s.isSuspect)
	for _, one := range refusals {
		s.losses = append(s.losses, &loss{write: one.write, why: refused, failure: one.failure})
	}
	s.setAside()
	return s
}

// run finds the losses, and carries those that it can.
func (s *study) run() {
	s.survey(nil)
	if !slices.ContainsFunc(s.losses, func(one *loss) bool { return one.why != dead }) {
		return
	}
	s.setAside()
	s.needPlaces()
	for done := -1; done < len(s.rewrites) && !s.work.isSpent(); {
		done = len(s.rewrites)
		// Switches go first, since other settings may show only behind them.
		s.carryBelow(nil, true)
		s.carryBelow(nil, false)
		if done == len(s.rewrites) {
			s.carryUnseen()
		}
	}
	for _, one := range s.losses {
		s.isPending(one)
	}
}

// setAside runs the new version without what it cannot use. A map that should be something else is wrong as a whole,
// whichever of its keys shows it.
func (s *study) setAside() {
	now := s.now
	for _, one := range slices.Clone(s.losses) {
		if !one.isAside() {
			continue
		}
		s.now = without(s.now, one.path)
		if whole := s.misshapenAt(one.path); whole != nil && one.why >= misread {
			for _, leaf := range leavesOf(whole, valueAt(s.values, whole)) {
				if s.now = without(s.now, leaf.path); s.lossAt(leaf.path) == nil {
					s.losses = append(s.losses, &loss{write: leaf})
				}
				s.lossAt(leaf.path).why, s.lossAt(leaf.path).failure = one.why, one.failure
			}
		}
	}
	if !reflect.DeepEqual(now, s.now) {
		s.is = s.new.render(s.now)
	}
}

// isPending reports whether a setting has yet to be carried. One that is still read may work again since another was.
func (s *study) isPending(one *loss) bool {
	if one == nil || one.isCarried || one.why == works || one.why == dead {
		return false
	}
	if (one.why == inert || one.why == spoilt) && one.examined < len(s.rewrites) {
		one.why, one.examined = min(s.examine(one), spoilt), len(s.rewrites)
	} else if one.why == doubtful && s.effectOf(one).isMet(s.is) {
		one.why = works
	}
	return one.why != works && one.why != spoilt
}

// carryBelow takes a map whole if all in it is lost, and otherwise key by key.
func (s *study) carryBelow(path source.Path, onlySwitches bool) {
	value := valueAt(s.values, path)
	var pending []*loss
	leaves := leavesOf(path, value)
	for _, leaf := range leaves {
		if one := s.lossAt(leaf.path); s.isPending(one) {
			pending = append(pending, one)
		}
	}
	if len(pending) == 0 || s.work.isSpent() {
		return
	}
	_, isSwitch := value.(bool)
	isMap := len(entriesOf(value)) > 0
	isAll := len(path) > 0 && len(pending) == len(leaves) && reflect.DeepEqual(value, valueAt(s.given, path))
	if isAll && (isMap || isSwitch || !onlySwitches) && s.tried[path.String()] != s.round {
		s.tried[path.String()] = s.round
		found, guess := s.search(write{path, value}, pending)
		if found != nil {
			s.accept(found)
			return
		}
		if !isMap && guess != nil {
			pending[0].guess = guess
		}
	}
	for _, key := range keysOf(value) {
		s.carryBelow(path.With(key), onlySwitches)
	}
}

const perLeafWritten = 200

func (s *study) accept(found *rewrite) {
	for _, one := range s.losses {
		switch {
		case one.isCarried:
		case one.path.HasPrefix(found.from[0]), one.value == nil && found.fills(one.path):
			one.isCarried = true
		case !found.isMove() && one.isAside() && isSet(s.values, one.path) && !s.effectOf(one).isMet(found.before) && s.effectOf(one).isMet(found.after):
			// Several settings have become one.
			one.isCarried, found.from = true, append(found.from, one.path)
		}
	}
	s.now, _ = found.applyTo(s.now)
	// Writing it reads its files several times.
	*s.work += budget(perLeafWritten * s.size)
	if _, isSwitch := found.value.(bool); isSwitch || len(found.switches) > 0 || len(found.after.objects) != len(s.is.objects) {
		s.round++
	}
	s.is, s.rewrites = found.after, append(s.rewrites, found)
}
