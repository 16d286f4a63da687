//go:build !nokustomize

package upgrade

import (
	"fmt"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/objdiff"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// reportRewrite puts a finding on each place that a rewrite changes, or would.
func (p *Plan) reportRewrite(found *rewrite, why hindrance) {
	var offer *prove.Offer
	if why == "" {
		if offer = p.offer(found, finding.Restoring); offer == nil {
			// It can be made only after another, so it has no edits of its own.
			offer = &prove.Offer{Fix: finding.Restores("Carry all settings", p.Edits), Effect: prove.EffectOf(found.before.changesTo(found.after))}
		}
	}
	for _, from := range found.from {
		message := p.describe(found, from)
		if why != "" {
			message += " Change it yourself: " + string(why) + "."
		}
		for _, made := range p.findingsAt(from, finding.MovedKey, message) {
			for _, one := range found.writes {
				made.Then(p.study.new.placeOf(one.path), "where the new version has %s", code(one.path.String()))
			}
			p.Findings = append(p.Findings, prove.Proved{Finding: made, Fix: offer})
		}
	}
}

// offer returns a rewrite as a fix of the files as they are, or nil if it cannot be made by itself.
func (p *Plan) offer(found *rewrite, intent finding.Intent) *prove.Offer {
	alone := p.blank.fork()
	if alone.shares[found] == nil {
		alone.shares = map[*rewrite][]share{found: p.study.shares(found, alone.layers)}
	}
	made, why := alone.make(found)
	if why != "" || len(made.edits()) == 0 {
		return nil
	}
	title := "Remove it"
	switch paths := pathsOf(found.writes); {
	case len(paths) == 1 && paths[0].Equal(found.from[0]) && found.isMove():
		title = "Set " + listed(found.switches)
	case len(paths) == 1 && paths[0].Equal(found.from[0]):
		title = "Rewrite it"
	case found.isMove():
		title = "Move it to " + code(paths[0].String())
	case len(paths) > 0:
		title = "Write " + named(paths)
	}
	return &prove.Offer{Fix: finding.Fix{Title: title, Edits: made.edits(), Intent: intent}, Effect: prove.EffectOf(found.before.changesTo(found.after))}
}

func named(paths []source.Path) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = code(path.String())
	}
	return finding.Join(names, "and")
}

func listed(switches []write) string {
	names := make([]string, len(switches))
	for i, one := range switches {
		names[i] = code(one.path.String() + ": " + textOf(one.value))
	}
	return finding.Join(names, "and")
}

// describe says where a setting went.
func (p *Plan) describe(found *rewrite, from source.Path) string {
	own, paths := code(from.String()), pathsOf(found.writes)
	var message string
	switch {
	case len(paths) == 0:
		return fmt.Sprintf("The new version no longer takes %s, and has the same effect without it.", own)
	case found.isMove() && paths[0].Equal(from):
		return fmt.Sprintf("In the new version, %s has its effect only with %s.", own, listed(found.switches))
	case found.isMove():
		message = fmt.Sprintf("In the new version, %s is %s", own, named(paths))
	case len(paths) > 1:
		message = fmt.Sprintf("In the new version, %s is split into %s", own, named(paths))
	case paths[0].Equal(from) && shapeOf(found.value) == shapeOf(found.writes[0].value):
		message = fmt.Sprintf("The new version takes %s in another form", own)
	case paths[0].Equal(from):
		message = fmt.Sprintf("The new version takes %s as %s, not as %s", own, finding.ShapeOf(found.writes[0].value), finding.ShapeOf(found.value))
	case len(found.from) > 1:
		message = fmt.Sprintf("In the new version, %s is a part of %s", own, named(paths))
	case slices.Contains([]finding.Shape{finding.Boolean, finding.Null}, finding.ShapeOf(found.writes[0].value)),
		shapeOf(found.value) == finding.Boolean && shapeOf(found.writes[0].value) == finding.String:
		message = fmt.Sprintf("In the new version, what %s did takes %s", own, code(paths[0].String()+": "+asYAML(found.writes[0].value)))
	default:
		message = fmt.Sprintf("In the new version, %s is %s, which takes %s", own, named(paths), finding.ShapeOf(found.writes[0].value))
	}
	if len(found.switches) > 0 {
		message += ", and needs " + listed(found.switches)
	}
	return message + "."
}

// findingsAt makes a finding for each place that sets a path. It is an error if Helm fails for it.
func (p *Plan) findingsAt(path source.Path, rule *finding.Rule, message string) (all []*finding.Finding) {
	for _, one := range p.blank.layers {
		for _, at := range one.places(path) {
			made := finding.New(rule, at, "%s", message)
			for _, lost := range p.study.losses {
				if lost.failure != nil && lost.path.HasPrefix(path) {
					made.Severity, made.Upstream = finding.Error, "Error: "+lost.failure.Upstream
				}
			}
			made.Subject = path.String()
			all = append(all, made)
		}
	}
	return all
}

// placeOf gives a path's entry among the defaults, or else a template that reads it, or else the same for the map above.
func (v *version) placeOf(path source.Path) source.Span {
	for ; len(path) > 0; path = path.Parent() {
		at := v.reach.At(path...)
		if node := at.Declaration(); node != nil && node.Key != nil {
			return node.Key.Span
		}
		if reads := at.Reads(); len(reads) > 0 {
			return reads[0].Span()
		}
	}
	return source.Span{}
}

// reportLosses tells of the settings that stay. A map whose keys all share one fate has one finding.
func (p *Plan) reportLosses(path source.Path) {
	s := p.study
	var left []*loss
	leaves := leavesOf(path, valueAt(s.given, path))
	for _, leaf := range leaves {
		if one := s.lossAt(leaf.path); one != nil && !one.isCarried && (one.why > doubtful || one.why == doubtful && s.effectOf(one).forsaken(s.is) != nil) {
			left = append(left, one)
		}
	}
	if len(left) == 0 {
		return
	}
	isLeaf := left[0].path.Equal(path)
	isAlike := len(path) > 0 && len(left) == len(leaves) && !slices.ContainsFunc(left, func(one *loss) bool { return one.why != left[0].why || one.guess != nil || one.rival != nil })
	isGone := !s.new.mayRead(path) || left[0].why == refused && len(left) > 1 || s.misshapenAt(path) != nil
	if !isLeaf && (!isAlike || !isGone) {
		for _, key := range keysOf(valueAt(s.given, path)) {
			p.reportLosses(path.With(key))
		}
		return
	}
	p.reportLoss(path, left)
}

func (p *Plan) reportLoss(path source.Path, left []*loss) {
	s, one := p.study, left[0]
	rule, own := finding.DroppedKey, code(path.String())
	var message string
	switch shape := s.misshapenAt(path); {
	case one.why == dead:
		rule, message = finding.UnreadKey, fmt.Sprintf("Neither version reads %s.", own)
	case one.why == doubtful:
		message = fmt.Sprintf("In the new version, %s no longer decides %s.", own, s.effectOf(one).forsaken(s.is))
	case one.why == spoilt:
		message = fmt.Sprintf("In the new version, %s gives objects that are not valid. Check it with these values to see why.", own)
	case one.rival != nil:
		message = fmt.Sprintf("In the new version, %s is %s, which is set to something else. Keep one of the two.", own, code(one.rival.String()))
	case shape != nil:
		message = fmt.Sprintf("The new version takes %s as %s, not as %s.", code(shape.String()), s.new.shapeWanted(shape),
			finding.ShapeOf(valueAt(s.given, shape)))
	case one.why == refused && !isSet(s.values, path):
		message = fmt.Sprintf("Both versions refuse %s.", own)
	case one.why == refused:
		message = fmt.Sprintf("The new version refuses %s.", own)
	case one.why == unread:
		message = fmt.Sprintf("The new version no longer reads %s.", own)
	case one.why == inert:
		message = fmt.Sprintf("In the new version, %s has no effect with these values.", own)
	case s.unreadInItems(path) != nil:
		message = fmt.Sprintf("The new version no longer reads %s.", code(s.unreadInItems(path).String()))
	default:
		message = fmt.Sprintf("The new version makes something else of %s.", own)
	}
	var suggestions []*prove.Offer
	*s.work += budget(perLeafWritten * s.size)
	if one.why != dead {
		if one.why != doubtful && one.why != spoilt && one.rival == nil && isSet(s.values, path) {
			message += " " + p.formerEffect(left)
		}
		removal := &rewrite{from: []source.Path{path}, value: valueAt(s.given, path), before: s.is, after: s.is}
		if one.why >= misread && !s.work.isSpent() {
			removal.before = s.new.sketch(with(s.now, path, removal.value))
		}
		for _, guess := range []*rewrite{one.guess, removal} {
			if guess == nil || guess == removal && !one.isAside() || s.work.isSpent() {
				continue
			}
			if offer := p.offer(guess, finding.Guessing); offer != nil {
				suggestions = append(suggestions, offer)
			}
		}
	}
	for _, made := range p.findingsAt(path, rule, message) {
		if one.why == dead {
			made.Severity = finding.Info
		} else if made.Then(s.old.placeOf(path), "where the old version had it"); one.failure != nil && one.failure.Stage == helm.StageExecute {
			made.Then(one.failure.At, "where the new version fails")
		}
		p.Findings = append(p.Findings, prove.Proved{Finding: made, Suggestions: suggestions})
	}
}

// formerEffect names what some settings decided in the old version, and none of their values.
func (p *Plan) formerEffect(left []*loss) string {
	s := p.study
	if s.work.isSpent() {
		return "The search for where it went was cut short."
	}
	bare := s.values
	for _, one := range left {
		bare = without(bare, one.path)
	}
	run := s.old.sketch(bare)
	if failsMore(run, s.was) {
		return "No rewrite was found that has its old effect."
	}
	changes := run.changesTo(s.was)
	if len(changes) == 0 {
		return "With these values it changed no object."
	}
	return "It " + effectsOf(changes, pastTense) + ", and no rewrite was found that does the same."
}

type tense struct{ add, leaveOut, decide, change string }

var (
	pastTense    = tense{"added ", "left out ", "decided ", "changed "}
	presentTense = tense{"adds ", "leaves out ", "decides ", "changes "}
)

func effectsOf(changes []objdiff.Change, verbs tense) string {
	var effects []string
	for _, change := range changes {
		title := code(change.Object().Title())
		switch change.Kind {
		case objdiff.Added:
			effects = append(effects, verbs.add+title)
		case objdiff.Removed:
			effects = append(effects, verbs.leaveOut+title)
		default:
			effects = append(effects, verbs.decide+code(change.Fields[0].Label)+" of "+title)
		}
	}
	const most = 3
	if len(effects) > most {
		effects = append(effects[:most-1], verbs.change+finding.Count(len(effects)-most+1, "more object"))
	}
	return finding.Join(effects, "and")
}
