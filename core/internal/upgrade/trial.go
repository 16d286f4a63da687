//go:build !nokustomize

package upgrade

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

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
	key := fmt.Sprintf("%#v %v", writes, switches)
	isIdle := slices.ContainsFunc(writes, func(one write) bool {
		return isSet(base, one.path) && itemsOf(one.value) == nil && entriesOf(one.value) == nil
	})
	if !isFree || isIdle || q.seen[key] || !q.isHeldBy(writes) || q.work.isSpent() {
		return nil
	}
	if q.seen[key], made.after = true, q.new.render(values); failsMore(made.after, q.bare) {
		return nil
	}
	// Another spelling of what it does already mends nothing.
	if !q.isSupposed && isSet(q.now, q.setting.path) && !made.keeps() && slices.Equal(made.after.objects, q.is.objects) {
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
	if made.gained > 0 && !q.isSupposed && q.new.faults(made.after) > q.new.faults(made.before)+q.old.faults(q.was) {
		return nil
	}
	made.isTrusted = slices.ContainsFunc(writes, func(one write) bool {
		isKin := one.path.Key() == q.setting.path.Key() || made.isMove() && at.likeness >= related
		if itemsOf(one.value) != nil && at.likeness < related && (q.old.knows(one.path) || q.goals[0].isOfProgram()) {
			return false
		}
		return at.isFresh || q.isFresh(one.path) || one.path.HasPrefix(q.setting.path) || isKin && !q.isDoubtful && made.isExact()
	})
	if q.isDoubtful && at.likeness < related || q.namesRelease(writes) || slices.ContainsFunc(made.switches, q.wasOff) {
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

// wasOff reports whether the old version had a switch too, and the person left it off: it may do more than they want.
func (q *search) wasOff(needed write) bool {
	return q.old.knows(needed.path) && !reflect.DeepEqual(valueAt(q.old.reach.Defaults, needed.path), needed.value)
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
			return one.isMove() && one.at.isFresh && (one.borne > 0 || one.gained > one.unmet+one.lost) && one.at.likeness >= related
		},
		func(one *trial) bool {
			isNamesake := one.at.likeness >= alike && (shapeOf(one.value) != finding.Boolean || q.new.shapeAt(one.at.Path) == finding.Boolean)
			return one.isMove() && one.at.isFresh && isNamesake && !slices.Equal(one.before.objects, one.after.objects)
		},
	} {
		if at := slices.IndexFunc(q.trials, func(one *trial) bool { return !one.keeps() && isGood(one) }); at >= 0 {
			return q.trials[at].rewrite
		}
	}
	return nil
}
