//go:build !nokustomize

package upgrade

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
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
	for i, at := range s.leads(setting.path) {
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
	q.combine()
	if best := q.best(); best != nil {
		return best.rewrite, nil
	}
	if len(losses) == 1 && !q.isMap() {
		losses[0].rival = q.rival()
	}
	return nil, q.guess()
}

// rival gives the key that the setting would move to, if the person had not set that as well.
func (q *search) rival() source.Path {
	base := q.base
	for _, at := range q.leads(q.setting.path)[:min(nearest, len(q.places))] {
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

// tryAt tries a place in each way, and stops at the first that is exact.
func (q *search) tryAt(at lead, isNear bool) (exact *trial) {
	try := func(switches []write, writes ...write) *trial {
		if exact != nil {
			return nil
		}
		made := q.try(at, writes, switches)
		if made != nil && made.isExact() && made.isTrusted && !made.keeps() {
			exact = made
		}
		return made
	}
	if isNear {
		q.tryOutright(at, try)
	}
	if exact == nil && !q.isSection && (isNear || q.mayReach(at)) {
		for _, probe := range q.probes(at.place, isNear) {
			q.tryProbe(at, probe, try)
		}
	}
	return exact
}

type attempt func(switches []write, writes ...write) *trial

func (q *search) tryOutright(at lead, try attempt) {
	value := q.setting.value
	standard, _ := at.Default()
	var values []any
	if !q.isSection {
		values = forms(value, at.Value)
	}
	// A list replaces its default, where a map added to it.
	if earlier := entriesOf(valueAt(q.old.reach.Defaults, q.setting.path)); len(earlier) > 0 && q.isMap() && len(itemsOf(standard)) > 0 {
		values = append(values, forms(helm.Overlay(earlier, entriesOf(value)), at.Value)...)
	}
	if fits(at.Value, value) && (standard == nil || value == nil || shapeOf(standard) == shapeOf(value) || at.Path.Equal(q.setting.path)) {
		values = append([]any{value}, values...)
	}
	// What was a switch may now be a default to empty.
	if !q.isMap() && !isEmpty(standard) && len(q.goals[0].added) == 0 && len(entriesOf(standard)) > 0 {
		values = append(values, nil)
	} else if len(q.goals[0].added) == 0 && len(itemsOf(standard)) > 0 {
		values = append(values, []any{})
	}
	// What was a switch may now be a choice.
	if shapeOf(value) == finding.Boolean && shapeOf(standard) == finding.String {
		values = append(values, at.Compared()...)
		if added := q.goals[0].added; len(added) == 1 {
			values = append(values, added[0].value)
		}
	}
	var ways [][]write
	for i, value := range values {
		made := try(nil, write{at.Path, value})
		if made == nil || !slices.Equal(made.after.objects, q.bare.objects) {
			continue
		}
		if ways == nil {
			ways = q.new.switchesFor(at.Path, q.now)
		}
		for _, switches := range ways[:min(len(ways), max(1, len(ways)*btoi(i == 0)))] {
			try(switches, write{at.Path, value})
		}
	}
}

func (q *search) tryProbe(at lead, probe probe, try attempt) {
	if _, isSwitch := probe.pattern.(bool); isSwitch {
		if !q.isMap() && q.goals[0].judge(q.is, probe.output).gained > 0 {
			try(probe.switches, write{at.Path, probe.pattern})
		}
		return
	}
	for _, value := range probe.invert(q.goals[0]) {
		if fits(at.Value, q.setting.value) && shapeOf(value) == shapeOf(q.setting.value) {
			try(probe.switches, write{at.Path, q.setting.value})
		}
		for _, form := range forms(q.setting.value, at.Value) {
			if shapeOf(form) == shapeOf(value) {
				try(probe.switches, write{at.Path, form})
			}
		}
		// The keys of a map move one by one, with their comments.
		if !q.isMap() || entriesOf(value) == nil && (itemsOf(value) != nil || len(leavesOf(nil, q.setting.value)) > 1) {
			try(probe.switches, leavesOf(at.Path, undotted(value))...)
			try(probe.switches, leavesOf(at.Path, value)...)
		}
	}
}

// undotted takes the dots in a map's keys for levels, as a chart does that makes flags of nested values.
func undotted(value any) any {
	var nested table
	for _, key := range keysOf(value) {
		var path source.Path
		for step := range strings.SplitSeq(key, ".") {
			path = append(path, step)
		}
		nested = with(nested, path, entriesOf(value)[key])
	}
	if nested == nil {
		return value
	}
	return nested
}

// mayReach rules out a place whose templates all print other kinds of object than the setting reached.
func (q *search) mayReach(at lead) bool {
	if !at.isFresh && at.likeness == 0 && !at.sharesField {
		return false
	}
	landings := at.Landings()
	for _, landing := range landings {
		reaches := func(one located) bool { return landing.Kind == one.part.object.Text("kind") }
		if landing.Kind == "" || slices.ContainsFunc(q.goals[0].added, reaches) || slices.ContainsFunc(q.goals[0].removed, reaches) {
			return true
		}
	}
	return len(landings) == 0
}

// try returns nil for writes that cannot be made, that were tried before, or with which the new version fails.
func (q *search) try(at lead, writes, switches []write) *trial {
	made := &trial{rewrite: &rewrite{from: []source.Path{q.setting.path}, value: q.setting.value, writes: writes, switches: switches, before: q.bare}, at: at}
	base := q.base
	if q.isSupposed {
		for _, one := range switches {
			base = with(base, one.path, one.value)
		}
		made.switches = nil
	}
	values, isFree := made.applyTo(base)
	key := asYAML(values)
	isIdle := slices.ContainsFunc(writes, func(one write) bool { return isSet(base, one.path) && itemsOf(one.value) == nil && entriesOf(one.value) == nil })
	if !isFree || isIdle || q.seen[key] || !q.isHeldBy(writes) || q.work.isSpent() {
		return nil
	}
	if q.seen[key], made.after = true, q.new.render(values); failsMore(made.after, q.bare) {
		return nil
	}
	if q.isSupposed && len(switches) > 0 {
		made.before = q.new.sketch(base)
	}
	for i, effect := range q.goals {
		if v := effect.judge(made.before, made.after); i == 0 || v.gained > 0 && v.lost+v.unmet+v.harm+v.drift < made.lost+made.unmet+made.harm+made.drift {
			made.verdict = v
		}
	}
	if made.gained > 0 && !q.isSupposed && q.new.faults(made.after)-q.new.faults(made.before) > max(0, q.old.faults(q.was)-q.old.faults(q.goals[0].without)) {
		return nil
	}
	made.isTrusted = slices.ContainsFunc(writes, func(one write) bool {
		isKin := one.path.Key() == q.setting.path.Key() || made.isMove() && at.likeness >= related
		if itemsOf(one.value) != nil && at.likeness < related && (q.old.knows(one.path) || q.goals[0].isOfProgram()) {
			return false
		}
		return at.isFresh || q.isFresh(one.path) || one.path.HasPrefix(q.setting.path) || isKin && !q.isDoubtful && made.isExact()
	})
	if q.isDoubtful && at.likeness < related || q.namesRelease(writes) {
		made.isTrusted = false
	}
	q.trials = append(q.trials, made)
	return made
}

// isHeldBy reports whether writes have every word of the setting's value, so that none is lost, and no template's
// result is put in the place of the template. A choice among names need not stay one.
func (q *search) isHeldBy(writes []write) bool {
	if !q.isMap() && !q.goals[0].bears() && !strings.Contains(textOf(q.setting.value), "{{") && itemsOf(q.setting.value) == nil {
		return true
	}
	var held []string
	for _, one := range writes {
		source.EachLeaf(one.value, one.path, func(path source.Path, leaf any) { held = append(held, path.String(), textOf(leaf)) })
	}
	all := strings.Join(held, " ")
	return !slices.ContainsFunc(textsOf(q.setting.value), func(text string) bool {
		return slices.ContainsFunc(word().FindAllString(text, -1), func(one string) bool { return !strings.Contains(all, one) })
	})
}

// namesRelease reports whether writes have the release's name where the setting has not. It may be only our guess.
func (q *search) namesRelease(writes []write) bool {
	name := regexp.MustCompile(`\b` + regexp.QuoteMeta(cmp.Or(q.new.job.ReleaseName, "release-name")) + `\b`)
	return !slices.ContainsFunc(textsOf(q.setting.value), name.MatchString) &&
		slices.ContainsFunc(writes, func(one write) bool { return slices.ContainsFunc(textsOf(one.value), name.MatchString) })
}

// keeps reports whether a rewrite leaves all as it is.
func (r *rewrite) keeps() bool {
	return r.isMove() && r.writes[0].path.Equal(r.from[0]) && len(r.switches) == 0
}

// combine joins rewrites that each bring back a part of the effect, as where one setting has become one for each workload.
func (q *search) combine() {
	parts := slices.DeleteFunc(slices.Clone(q.trials), func(one *trial) bool {
		_, isSwitch := q.setting.value.(bool)
		isCopy := one.isMove() || !q.isMap() && (isSwitch || q.goals[0].bears())
		return !one.keeps() && (!one.isTrusted || !isCopy) || one.gained == 0 || one.harm > 0 || one.drift > one.gained
	})
	slices.SortStableFunc(parts, func(a, b *trial) int {
		return cmp.Or(btoi(b.keeps())-btoi(a.keeps()), b.gained-a.gained, a.drift-b.drift)
	})
	if len(parts) == 0 {
		return
	}
	whole := parts[0]
	for _, next := range parts[1:] {
		if whole.lost+whole.unmet == 0 {
			return
		}
		if slices.ContainsFunc(next.writes, func(one write) bool { return slices.ContainsFunc(pathsOf(whole.writes), one.path.Equal) }) {
			continue
		}
		both := q.try(next.at, slices.Concat(whole.writes, next.writes), slices.Concat(whole.switches, next.switches))
		if both != nil && both.gained > whole.gained && both.harm == 0 {
			whole = both
		}
	}
}

// best picks among the rewrites that fall short only by what may be the versions' own differences.
func (q *search) best() *trial {
	good := slices.DeleteFunc(slices.Clone(q.trials), func(one *trial) bool {
		return !one.isTrusted || one.keeps() || !one.isExact() && (q.isDoubtful && (!q.isForsaken || !one.isMove() || one.at.likeness < alike) || !q.isClose(one))
	})
	if len(good) == 0 {
		return nil
	}
	return slices.MinFunc(good, func(a, b *trial) int { return a.unmet + a.drift - b.unmet - b.drift })
}

func (q *search) isClose(one *trial) bool {
	if one.gained == 0 || one.harm+one.lost > 0 || one.gained < one.unmet || one.borne == 0 && q.goals[0].bears() {
		return false
	}
	// A key of a map that has lost its effect must not go under with the others.
	if q.isMap() && one.unmet > 0 {
		return false
	}
	isPlain := one.isMove() || len(one.writes) == 1 && one.writes[0].value == (q.setting.value == false) && shapeOf(q.setting.value) == finding.Boolean
	if one.isRenamed && (!isPlain || one.at.likeness < alike) {
		return false
	}
	isKin := one.at.likeness >= related || one.at.follows
	const clear = 3
	return isKin && (isPlain || one.unmet == 0 && one.drift <= one.gained) || one.gained >= clear*(one.unmet+one.drift)
}

// guess gives a rewrite that is exact but roundabout, or else a move to a new key of much the same name.
func (q *search) guess() *rewrite {
	for _, isGood := range []func(*trial) bool{
		func(one *trial) bool { return one.isExact() },
		func(one *trial) bool {
			return one.isMove() && one.at.isFresh && one.gained > 0 && one.at.likeness >= related
		},
		func(one *trial) bool {
			return one.isMove() && one.at.isFresh && one.at.likeness >= alike && !slices.Equal(one.before.objects, one.after.objects)
		},
	} {
		if at := slices.IndexFunc(q.trials, func(one *trial) bool { return !one.keeps() && isGood(one) }); at >= 0 {
			return q.trials[at].rewrite
		}
	}
	return nil
}
