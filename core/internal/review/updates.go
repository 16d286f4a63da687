package review

import (
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/objdiff"
	"leadline/core/internal/source"
)

// refusal names a refused change in one deployment.
type refusal struct{ route, object, path string }

func refusalOf(route string, change *finding.Change) refusal {
	return refusal{route, change.Object, change.Path.String()}
}

// causesOfRefusals finds the hunk behind each refused update of the last check, as Diff does for any change.
func (p *Pair) causesOfRefusals() (map[refusal]*hunk, finding.List) {
	var refusals []refusal
	var traced []source.Span
	d := &Difference{}
	for one := range p.After.Result.Each() {
		for _, found := range one.Findings {
			if change, isKnown := p.changeBehind(one, found.Change); isKnown {
				refusals, d.Changes = append(refusals, refusalOf(one.Route, found.Change)), append(d.Changes, change)
				traced = append(traced, found.Cause.Outermost())
			}
		}
	}
	if len(refusals) == 0 {
		return nil, finding.List{}
	}
	if p.shifts = map[string]shift{}; p.Before.own == p.Before.shared {
		p.findCauses(d)
	}
	hunks := map[refusal]*hunk{}
	for i, one := range refusals {
		// Lines that are removed across the end of a document also decide which object a changed line belongs to.
		if cause := d.causes[Part{Change: i}]; cause.hunk != nil && !(cause.IsRemoved && p.isChanged(traced[i])) {
			hunks[one] = cause.hunk
		}
	}
	return hunks, d.List
}

func (p *Pair) isChanged(at source.Span) bool {
	if at.IsZero() {
		return false
	}
	name := p.After.nameOf(at.File.Name)
	return p.After.file(name) == at.File && slices.ContainsFunc(p.hunksOf(name), func(one *hunk) bool { return !one.isWhole && one.holds(at) })
}

// changeBehind gives the two states of a refused object, with the one field of their difference that is refused.
func (p *Pair) changeBehind(one *deploy.Deployment, refused *finding.Change) (objdiff.Change, bool) {
	if refused == nil || p.earlier(one) == nil {
		return objdiff.Change{}, false
	}
	named := func(state *State, of *deploy.Deployment) []objdiff.Object {
		return slices.DeleteFunc(state.Session.Decode(of.Documents, one.Owner()), func(object objdiff.Object) bool { return object.Title() != refused.Object })
	}
	olds := named(p.Before, p.earlier(one))
	for _, now := range named(p.After, one) {
		for _, old := range olds {
			if len(olds) > 1 && old.Namespace() != now.Namespace() {
				continue
			}
			for _, field := range objdiff.Fields(old.Data, now.Data) {
				if overlap(field.After, refused.Path) || field.After == nil && overlap(field.Before, refused.Path) {
					now.From = one.Route
					return objdiff.Change{Kind: objdiff.Changed, Before: old, After: now, Fields: []objdiff.Field{field}}, true
				}
			}
		}
	}
	return objdiff.Change{}, false
}

func overlap(a, b source.Path) bool { return a != nil && (a.HasPrefix(b) || b.HasPrefix(a)) }

// blame moves each refused update of a deployment to its changed line, and makes one finding of those that share a line.
func blame(hunks map[refusal]*hunk, route string, findings []*finding.Finding) (blamed []*finding.Finding) {
	first := map[source.Span]*finding.Finding{}
	for _, found := range findings {
		if found.Change == nil {
			blamed = append(blamed, found)
			continue
		}
		if behind := hunks[refusalOf(route, found.Change)]; behind != nil {
			moveTo(behind, found)
		}
		if other := first[found.Cause.Outermost()]; other != nil && other.Severity == found.Severity {
			at := found.Cause
			if len(found.Trail) > 0 {
				at = found.Trail[len(found.Trail)-1].At
			}
			other.Then(at, "it also changes %s of %s", finding.Code(found.Change.Path.String()), finding.Code(found.Change.Object))
			continue
		}
		first[found.Cause.Outermost()], blamed = found, append(blamed, found)
	}
	return blamed
}

// moveTo prefers a place that tracing has found, which is narrower than a hunk.
func moveTo(behind *hunk, found *finding.Finding) {
	traced, changed := found.Cause, behind.after
	// An archive has no line to show, and tracing has led into it.
	if changed.IsZero() || changed.File.IsArchive() || behind.holds(traced) {
		return
	}
	var lost []finding.Step
	switch step := slices.IndexFunc(found.Trail, func(step finding.Step) bool { return behind.holds(step.At) }); {
	case step >= 0:
		found.Cause = found.Trail[step].At
		found.Trail = slices.Delete(found.Trail, step, step+1)
	case !behind.cause().IsRemoved:
		found.Cause = behind.cause().At
	default:
		found.Cause = lineAbove(behind)
		if found.Cause.File.Name == traced.Outermost().File.Name && found.Cause.Line() == traced.Outermost().Line() {
			found.Cause = traced
			return
		}
		removed := "a line"
		if key := keyOfLine().FindStringSubmatch(behind.cause().At.Text()); key != nil {
			removed = finding.Code(key[1])
		}
		found.Message += " It comes of removing " + removed + " near this line."
	}
	if !slices.ContainsFunc(found.Trail, func(step finding.Step) bool { return step.At == traced }) {
		lost = []finding.Step{{At: traced, Note: "where the field comes from"}}
	}
	found.Trail = append(lost, found.Trail...)
}

var keyOfLine = source.Pattern(`^(?:- )?([\w./-]+):(?:\s|$)`)

// lineAbove gives the line that held what a hunk removes: the nearest one that is indented less, or else a neighbour.
func lineAbove(removal *hunk) source.Span {
	file, depth := removal.after.File, removal.cause().At.Indent()
	next := removal.after.Line()
	if removal.after.Start == len(file.Text()) && strings.HasSuffix(file.Text(), "\n") {
		next = strings.Count(file.Text(), "\n") + 1
	}
	nearest := file.Line(1).Trimmed()
	for number, met := next-1, false; number > 0; number-- {
		line := file.Line(number).Trimmed()
		if line.Text() == "" || strings.HasPrefix(line.Text(), "#") {
			continue
		}
		if line.Indent() < depth {
			return line
		}
		if !met {
			nearest, met = line, true
		}
	}
	return nearest
}
