//go:build !nokustomize

package upgrade

import (
	"cmp"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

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
		if made == nil || q.isMap() && made.keeps() || !slices.Equal(made.after.objects, q.bare.objects) {
			continue
		}
		if ways == nil {
			ways = q.new.switchesFor(leavesOf(at.Path, value)[0].path, q.now)
		}
		if i > 0 {
			ways = ways[:min(1, len(ways))] // only the likeliest form is worth them all
		}
		for _, switches := range ways {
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
			for _, writes := range [][]write{leavesOf(at.Path, undotted(value)), leavesOf(at.Path, value)} {
				if len(writes) == 1 && textOf(writes[0].value) == textOf(q.setting.value) {
					try(probe.switches, write{writes[0].path, q.setting.value})
				}
				try(probe.switches, writes...)
			}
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

// split cuts a string in two, for keys in different maps that land in its field together.
func (q *search) split(leads []lead) {
	const most = 4
	if _, isString := q.setting.value.(string); !isString || slices.ContainsFunc(q.trials, func(one *trial) bool { return one.isExact() }) {
		return
	}
	earlier := q.old.reach.At(q.setting.path...).Landings()
	isThere := func(landing reach.Landing) bool {
		return slices.ContainsFunc(earlier, func(other reach.Landing) bool { return landing.Kind == other.Kind && landing.Field.Equal(other.Field) })
	}
	leads = slices.DeleteFunc(slices.Clone(leads), func(at lead) bool {
		return !at.isFresh && !at.Path.Equal(q.setting.path) || q.new.shapeAt(at.Path) != finding.String || !slices.ContainsFunc(at.Landings(), isThere)
	})
	leads = leads[:min(most, len(leads))]
	for i, first := range leads {
		for _, second := range leads[i+1:] {
			var made patterns
			pattern := with(with(nil, first.Path, made.marker(nil)), second.Path, made.marker(nil))
			probe, _ := q.runProbe(helm.Overlay(q.base, pattern), pattern)
			for _, value := range probe.invert(q.goals[0]) {
				q.try(first, leavesOf(nil, value), nil)
			}
		}
	}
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
