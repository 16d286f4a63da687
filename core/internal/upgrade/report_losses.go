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
