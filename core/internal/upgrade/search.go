//go:build !nokustomize

package upgrade

import (
	"slices"

	"leadline/core/internal/source"
)

// nearest is how many of the likeliest places are tried outright. Any other must first show that it lands in the right field.
const nearest = 10

// search looks for where one setting, or one map of them, went.
type search struct {
	*study
	setting write
	// goals holds its effect among all the person's settings, and among those that are not lost.
	goals []*goal
	base  table
	bare  *output
	// isDoubtful is set if it still has an effect, so that only an exact rewrite will do.
	isDoubtful bool
	// isForsaken is set if that is so, but a field that it decided has another value now.
	isForsaken bool
	// isSection is set for a map that the new version still has, and that can only move whole.
	isSection bool
	trials    []*trial
	seen      map[string]bool
}

// trial is a rewrite with what came of it.
type trial struct {
	*rewrite
	verdict
	at lead
	// isTrusted is not set for a place that the old version had too and that has nothing to do with the setting, such
	// as a list of free arguments.
	isTrusted bool
}

// search returns a rewrite that gives a setting its old effect, or else perhaps a guess.
func (s *study) search(setting write, losses []*loss) (found, guess *rewrite) {
	q := &search{study: s, setting: setting, base: without(s.now, setting.path), bare: s.is, seen: map[string]bool{}}
	q.isDoubtful = !slices.ContainsFunc(losses, func(one *loss) bool { return one.why != doubtful })
	q.isForsaken = q.isDoubtful && !slices.ContainsFunc(losses, func(one *loss) bool { return s.effectOf(one).forsaken(s.is) == nil })
	q.isSection = q.isMap() && s.new.knows(setting.path) && !s.isReadOtherwise(setting.path) && !s.isMisshapen(setting.path)
	if isSet(s.now, setting.path) {
		q.bare = s.new.render(q.base)
	}
	if q.findGoals(losses); len(q.goals) == 0 {
		return nil, nil
	}
	leads := s.leads(setting.path)
	for i, at := range leads {
		isNear := i < nearest && (at.likeness > 0 || at.sharesField || at.follows)
		if i == nearest {
			if best := q.best(); best != nil && best.at.likeness >= alike && best.unmet == 0 || q.isDoubtful || q.isSection || q.isMap() && !q.lands() {
				break
			}
		}
		if s.work.isSpent() {
			return nil, nil
		}
		if exact := q.tryAt(at, isNear); exact != nil {
			return exact.rewrite, nil
		}
	}
	q.split(leads)
	q.combine()
	if best := q.best(); best != nil {
		return best.rewrite, nil
	}
	if len(losses) == 1 && !q.isMap() {
		losses[0].rival = q.rival(leads)
	}
	return nil, q.guess()
}

// rival gives the key that the setting would move to, if the person had not set that as well.
func (q *search) rival(leads []lead) source.Path {
	base := q.base
	for _, at := range leads[:min(nearest, len(leads))] {
		if !isSet(base, at.Path) || !at.isFresh || at.likeness < related {
			continue
		}
		q.base = without(base, at.Path)
		q.bare = q.new.render(q.base)
		if made := q.try(at, []write{{at.Path, q.setting.value}}, nil); made != nil {
			if q.trials = q.trials[:len(q.trials)-1]; made.isExact() {
				return at.Path
			}
		}
	}
	return nil
}

func (q *search) isMap() bool { return len(entriesOf(q.setting.value)) > 0 }

// lands reports whether a map is worth a long search: one that holds other maps is a section, whose keys part ways.
func (q *search) lands() bool {
	return q.old.reach.At(q.setting.path...).IsWhole() || q.old.reach.At(q.setting.path...).TakesAnyKey() ||
		!slices.ContainsFunc(leavesOf(nil, q.setting.value), func(leaf write) bool { return len(leaf.path) > 1 })
}

func (q *search) findGoals(losses []*loss) {
	path, reduced := q.setting.path, q.values
	add := func(values table, run *output) {
		effect := &goal{}
		if !q.isMap() {
			effect = q.old.effectOf(values, run, q.setting)
		} else if bare := q.old.sketch(without(values, path)); !failsMore(bare, run) {
			effect = contrast(run, bare, q.setting.value)
		}
		if effect.others = textsOf(q.base); !effect.isMet(q.bare) {
			q.goals = append(q.goals, effect)
		}
	}
	if !isSet(q.values, path) {
		return
	}
	if add(q.values, q.was); len(q.goals) == 0 {
		return
	}
	isReduced := false
	for _, other := range q.losses {
		if other.isAside() && !other.isCarried && !slices.Contains(losses, other) {
			reduced, isReduced = without(reduced, other.path), true
		}
	}
	if isReduced {
		if run := q.old.sketch(reduced); !failsMore(run, q.was) {
			add(reduced, run)
		}
	}
}
