//go:build !nokustomize

package upgrade

import (
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// verdict counts, in facts, what a change to the new version's values does about a goal.
type verdict struct {
	// gained is what it brings about. Of what is still lacking, lost is the setting's own value or a whole object, and
	// unmet all else, which may be the versions' own difference.
	gained, lost, unmet int
	// borne counts the gained facts that bear the setting.
	borne int
	// harm is what it changes that was as in the old version, and drift its other changes.
	harm, drift int
	// isRenamed is set if an object that it switches on has another name than before.
	isRenamed bool
}

func (v verdict) isExact() bool { return v.gained > 0 && v.lost+v.unmet+v.harm+v.drift == 0 }

func (g *goal) judge(before, after *output) (v verdict) {
	g.judgeAdded(&v, before, after)
	was, is := align(g.without, before), align(g.without, after)
	for _, one := range g.removed {
		switch stays := is[one.part].has(one.fact); {
		case stays && one.fact == exists:
			v.lost++
		case stays:
			v.unmet++
		case was[one.part].has(one.fact):
			v.gained++
		}
	}
	g.judgeArrivals(&v, before, after)
	g.judgeDepartures(&v, before, after)
	return v
}

func (g *goal) judgeAdded(v *verdict, before, after *output) {
	was, is := align(g.with, before), align(g.with, after)
	reached := map[fact]bool{}
	for _, one := range g.added {
		reached[one.fact] = reached[one.fact] || is[one.part].has(one.fact)
	}
	for _, one := range g.added {
		switch there := is[one.part]; {
		case there.has(one.fact):
			if !was[one.part].has(one.fact) {
				v.gained, v.borne = v.gained+1, v.borne+btoi(one.bears)
			}
			if there.facts[one.fact] != one.part.facts[one.fact] {
				v.drift++
			}
		case there == nil:
			// The new version may do without an object that the old one had either way.
			if g.created[one.part] && one.fact == exists {
				v.lost++
			}
		case one.bears && (there.hasField(one.field) || reached[one.fact]):
			v.lost++
		case one.bears && there.hasRespelt(one.fact) && !was[one.part].hasRespelt(one.fact):
			v.gained, v.borne = v.gained+1, v.borne+1
		default:
			v.unmet++
		}
	}
}

var label = source.Pattern(`([^.\[\]]+|\[[^\]]+\])$`)

// hasRespelt reports whether a part has a value under a name that is only spelt otherwise, as `--log-level` and LOG_LEVEL are.
func (p *part) hasRespelt(wanted fact) bool {
	spelling := func(field string) string {
		return strings.ToLower(strings.Join(word().FindAllString(label().FindString(strings.TrimSuffix(field, ".value")), -1), ""))
	}
	if p != nil && strings.HasSuffix(strings.TrimSuffix(wanted.field, ".value"), "]") && spelling(wanted.field) != "" {
		for found := range p.facts {
			if found.value == wanted.value && spelling(found.field) == spelling(wanted.field) {
				return true
			}
		}
	}
	return false
}

// judgeArrivals looks at the facts that a change adds and the old version lacked.
func (g *goal) judgeArrivals(v *verdict, before, after *output) {
	earlier, old := align(after, before), align(after, g.with)
	creates := slices.ContainsFunc(g.added, func(one located) bool { return one.fact == exists })
	for _, one := range after.parts() {
		switch {
		case earlier[one] == one:
			continue
		case earlier[one] == nil && old[one] == nil && !creates:
			v.harm++
			continue
		}
		count := 0
		for found := range one.facts {
			switch {
			case earlier[one].has(found), old[one].has(found):
			case old[one] != nil && earlier[one] != nil && slices.ContainsFunc(g.added, func(own located) bool { return own.bears && own.fact == found }):
				v.harm++ // it spreads to an object that it did not reach before
			default:
				count++
			}
		}
		if earlier[one] == nil && old[one] != nil && one.object.Title() != old[one].object.Title() {
			v.isRenamed = true
		}
		if old[one] == nil || g.created[old[one]] {
			count = min(count, 1)
		}
		v.drift += count
	}
}

// judgeDepartures looks at the facts that a change takes away.
func (g *goal) judgeDepartures(v *verdict, before, after *output) {
	later, old, bare := align(before, after), align(before, g.with), align(before, g.without)
	for _, one := range before.parts() {
		if later[one] == one {
			continue
		}
		if later[one] == nil && old[one] == nil {
			if bare[one] == nil {
				v.drift++
			}
			continue
		}
		for found := range one.facts {
			switch {
			case later[one].has(found):
			case old[one].has(found) && g.takesOver(found, later[one]):
			case old[one].has(found):
				v.harm++
			case !later[one].hasField(found.field) && !bare[one].has(found) && !isWithinRemoved(found.field, old[one], bare[one]):
				v.drift++
			}
		}
	}
}

// takesOver reports whether the setting now also decides a field that was the chart's own, as the name of a port may.
func (g *goal) takesOver(lost fact, in *part) bool {
	isSame := func(one located) bool { return one.field == lost.field }
	return in.holds(lost.field, g.texts) && !slices.ContainsFunc(g.others, lost.holds) && !slices.ContainsFunc(g.added, isSame)
}

// holds reports whether one of some texts is in a field.
func (p *part) holds(field string, texts []string) bool {
	if p.hasField(field) {
		for found := range p.facts {
			if found.field == field && slices.ContainsFunc(texts, found.holds) {
				return true
			}
		}
	}
	return false
}

// forsaken gives a field that an output has, or that others of its parts have, and that the setting no longer decides.
func (g *goal) forsaken(by *output) *located {
	now := align(g.with, by)
	var found *located
	for _, one := range g.added {
		there := now[one.part]
		if !one.bears || there == nil || there.has(one.fact) || strings.HasSuffix(one.field, "[]") || there.holds(one.field, g.texts) {
			continue
		}
		isElsewhere := slices.ContainsFunc(g.added, func(other located) bool { return other.fact == one.fact && now[other.part].has(one.fact) })
		if (there.hasField(one.field) || isElsewhere) && (found == nil || one.String() < found.String()) {
			found = &one
		}
	}
	return found
}

func (l located) String() string {
	return code(strings.TrimPrefix(l.field, ".")) + " of " + code(l.part.object.Title())
}

// losses counts the facts of a model that a change takes away.
func losses(before, after, model *output) int {
	var v verdict
	(&goal{with: model, without: model}).judgeDepartures(&v, before, after)
	return v.harm
}

// isWithinRemoved reports whether a field lies in a map or a list that the setting took out whole.
func isWithinRemoved(field string, with, without *part) bool {
	for end, char := range field + "." {
		if (char == '.' || char == '[') && without.hasField(field[:end]) && !with.hasField(field[:end]) {
			return true
		}
	}
	return false
}
