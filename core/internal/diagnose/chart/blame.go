package chart

import (
	"slices"
	"sort"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/diagnose/chart/settings"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// lead is what tracing one symptom turned up. Runs then decide which part of it is the cause.
type lead struct {
	// rule and effect name the symptom and say, in whole sentences, what happens.
	rule   *finding.Rule
	effect string
	// named holds the values that effect names, and said is what the chart says with `fail` or `required`.
	named []source.Path
	said  string
	// place is the template's line, where the symptom is reported if nothing else explains it.
	place source.Span
	// way is the calls that led there, and trail the steps from the first of them to the symptom.
	way   []tmpl.Site
	trail []finding.Step
	// suspects are the person's settings that went into the symptom, the nearest first.
	suspects []suspect
	// context holds settings that went into it too, and are known not to be at fault.
	context []suspect
	// theories are edits that would show a template to be at fault. They are listed only if they are needed.
	theories func() []finding.Candidate
	// fixes are candidates that mend the place itself.
	fixes func() []finding.Fix
	// byDesign is set where the template does what it should, as `required` does.
	byDesign bool

	collision      *evidence.Collision
	collisionKnown bool
	// collisionCall is the action that calls the wrong definition.
	collisionCall source.Span
	// separated is the run without that collision.
	separated *trial
}

// explained returns a trail whose last step says what happens, for a finding whose message is about the cause.
func (l *lead) explained(trail []finding.Step) []finding.Step {
	if trail = slices.Clone(trail); len(trail) > 0 && !l.byDesign {
		trail[len(trail)-1].Note = finding.Clause(l.effect)
	}
	return trail
}

// outcome says in short what a cause leads to.
func (l *lead) outcome(s *symptom) string {
	switch {
	case l.byDesign || s.severity != finding.Error:
		return l.effect
	case s.refusal != nil:
		return "The API server refuses what comes of it."
	}
	return "It keeps the chart from rendering."
}

// suspect is a setting that has a part in a symptom.
type suspect struct {
	*evidence.Setting
	// at is where in the setting, if that is narrower than all of it.
	at source.Span
	// wants lists the JSON types that would do, where the symptom says so.
	wants []string
	// verbatim is set where the symptom is the setting itself, handed on unchanged.
	verbatim bool
	// lacks is the key that the chart looks for in the setting, and does not find.
	lacks string
	// piece is how the setting got into the output, if it did.
	piece *tmpl.Piece
	// describe replaces the usual finding.
	describe func() *finding.Finding
}

const (
	mostSuspects = 6
	mostTheories = 14
)

// judge finds the cause of a symptom. It returns nil for one that turns out to be harmless.
func (q *inquiry) judge(s *symptom) *diagnosis {
	l := q.trace(s)
	if l == nil {
		return nil
	}
	l.suspects = l.suspects[:min(len(l.suspects), mostSuspects)]
	if s.refusal != nil && s.refusal.Change != nil {
		return q.blameUpdate(s, l)
	}
	if s.severity == finding.Info {
		return q.blameTemplate(s, l)
	}
	for _, blame := range []func(*symptom, *lead) *diagnosis{
		q.blameCapabilities, q.blameUnloaded, q.blameLint, q.blameAsBefore, q.blameContext, q.blameLevel, q.blameMisfit, q.blameCollision,
		q.blameRepeat, q.blameTheory, q.blameSuspect, q.blameTrigger, q.blamePackedCollision,
	} {
		if v := blame(s, l); v != nil {
			if q.blamesOnlySuspect(v, l) {
				q.notePrecedent(onlySuspect, s, l)
			}
			return v
		}
	}
	return q.blameTemplate(s, l)
}

func (q *inquiry) trace(s *symptom) *lead {
	switch {
	case s.refusal != nil:
		if !s.refuses() {
			return q.traceRefusal(s, s.refusal, "the output")
		}
		return q.traceRefusal(s, s.refusal, "the API server refuses this")
	case s.raw != "":
		return q.traceRaw(s)
	}
	switch s.failure.Stage {
	case helm.StageSchema, helm.StageCoalesce:
		return q.traceSchema(s)
	case helm.StageParse:
		return q.traceParse(s)
	case helm.StageExecute:
		l := q.traceStop(s)
		l.named = append(l.named, q.operandPaths(s)...)
		return l
	case helm.StageYAML:
		return q.traceBrokenOutput(s)
	}
	plain := Explain(s.failure)
	return &lead{rule: plain.Rule, effect: plain.Message, place: plain.Cause}
}

// operandPaths returns the values that a template stopped on.
func (q *inquiry) operandPaths(s *symptom) (paths []source.Path) {
	if traced := q.Traced().Output(s.output.Name); traced != nil && traced.Err != nil && traced.Err.Name != "fail" {
		for _, operand := range traced.Err.Operands {
			if path, isData := operand.Trace.Path(); isData {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// escalate adds a symptom to the slip that causes it. Where the slip is a whole block, the cause is the setting in it
// that does the harm.
func (q *inquiry) escalate(slip settings.Slip, s *symptom, l *lead) *finding.Finding {
	found := *slip.Finding
	found.Message += " " + l.outcome(s)
	// The symptom's own trail ends in the output, and says more there.
	own := slices.DeleteFunc(slices.Clone(found.Trail), func(step finding.Step) bool { return step.At.File.Role == source.Rendered })
	found.Trail = slices.Concat(own, l.explained(l.trail))
	for _, suspect := range l.suspects {
		if slip.Rule != finding.MisplacedKey || !slip.Holds(suspect.At) || suspect.At.Line() == found.Cause.Line() {
			continue
		}
		if misfit, wanted := q.misfit(suspect); misfit != nil && q.Default(misfit) != nil {
			found.Message = finding.Sentence("this "+finding.Code(misfit.Path.Key())+" is "+string(finding.ShapeOf(q.ValueOf(misfit)))+
				", and takes the place of "+string(wanted)+" of that name in "+q.chartName(misfit)) + " " + slip.Message
			found.Cause = misfit.At
			found.Trail = slices.Concat([]finding.Step{
				{At: slip.Cause, Note: "the misplaced values start here"}, {At: q.Default(misfit).At, Note: "what it replaces"},
			}, l.explained(l.trail))
			break
		}
	}
	return &found
}

// blameLevel looks for a key of the chart's in a map that is handed on whole, where the API server has no place for it.
func (q *inquiry) blameLevel(s *symptom, l *lead) *diagnosis {
	refusal := s.refusal
	isUnknown := refusal != nil && refusal.Kind == object.UnknownField && refusal.Rename == "" && !refusal.MoveTo.HasPrefix(refusal.Node.Path().Parent())
	for _, suspect := range l.suspects[:min(1, len(l.suspects))] {
		if suspect.Node == nil || suspect.Node.Key == nil || s.severity != finding.Error {
			continue
		}
		if isUnknown && suspect.Node.Name == refusal.Node.Name || len(suspect.Node.Children) > 0 && (refusal == nil || slices.Contains(refusal.Want, "string")) {
			if slip := settings.TooDeep(q.Case, suspect.Setting); slip != nil {
				if after := q.try(q.Edited(slip.Fixes()[0].Edits)); cures(after, s) && harm(after, s) == 0 {
					return &diagnosis{Finding: q.escalate(*slip, s, l), cured: after}
				}
			}
		}
	}
	return nil
}

// blameMisfit looks for a setting that is not what the chart asks for.
func (q *inquiry) blameMisfit(s *symptom, l *lead) *diagnosis {
	for _, suspect := range l.suspects {
		if q.IsOwnDefault(suspect.Setting) {
			continue
		}
		if misfit, wanted := q.misfit(suspect); misfit != nil && !q.isMishandled(misfit, wanted, s, l) {
			if after := q.without(misfit); cures(after, s) || suspect.verbatim && len(l.suspects) == 1 && l.theories == nil {
				return q.blameSetting(suspect, l, s, after)
			}
		}
	}
	return nil
}

// isMishandled reports whether a scalar of the type that the chart asks for would fare no better in a template that
// the person can edit.
func (q *inquiry) isMishandled(setting *evidence.Setting, wanted finding.Shape, s *symptom, l *lead) bool {
	if l.theories == nil || !l.place.Editable() || !wanted.IsScalar() || !finding.ShapeOf(q.ValueOf(setting)).IsScalar() {
		return false
	}
	fixes := q.reshape(setting, []finding.Shape{wanted})
	return len(fixes) > 0 && !cures(q.try(q.Edited(fixes[0].Edits)), s)
}

// blameTheory tries edits of the templates that the person can edit.
func (q *inquiry) blameTheory(s *symptom, l *lead) *diagnosis {
	if l.theories == nil {
		return nil
	}
	var best *diagnosis
	least, tried := 0, 0
	theories := l.theories()
	for _, t := range theories {
		if len(t.Fix.Edits) == 0 || !isMine(t.At) {
			continue
		}
		if tried++; tried > mostTheories {
			break
		}
		after := q.try(q.Edited(t.Fix.Edits))
		// A character that YAML does not read as a space is a mistake whatever the values are.
		if !cures(after, s) && (t.Rule != finding.Invisible || best != nil) {
			continue
		}
		broken := 1 << 20
		if cures(after, s) {
			broken = harm(after, s)
		} else {
			after = nil
		}
		// Output that parses hides no other mistakes, so a new error there shows a move to be wrong.
		if broken > 0 && t.Rule == finding.Indentation && !s.blocks() {
			continue
		}
		if broken == 0 && t.Fix.Intent == finding.Guessing && s.blocks() && q.isOnlyDepth(s, t, theories) {
			t.Fix.Intent = finding.Restoring
		}
		if best == nil || broken < least {
			best, least = &diagnosis{Finding: t.Finding(), cured: after}, broken
		}
		if broken == 0 {
			break
		}
	}
	if best == nil || least > 0 {
		if several := q.blameSeveral(s, l, theories); several != nil {
			return several
		}
	}
	if best != nil {
		best.Trail = append(q.suspectSteps(l, best.Cause), l.trail...)
	}
	return best
}

func (q *inquiry) suspectSteps(l *lead, cause source.Span) (steps []finding.Step) {
	involved := slices.Concat(l.context, l.suspects)
	for _, suspect := range involved[:min(1, len(involved))] {
		if !suspect.At.Contains(cause.Outermost()) && !q.IsOwnDefault(suspect.Setting) {
			steps = append(steps, finding.Step{At: suspect.At, Note: "sets " + finding.Code(suspect.Name())})
		}
	}
	return steps
}

// blameSuspect takes a setting that went into the symptom, once no template is shown to mishandle it.
func (q *inquiry) blameSuspect(s *symptom, l *lead) *diagnosis {
	// The person's own choice comes before a default that they have left alone.
	suspects := slices.Clone(l.suspects)
	sort.SliceStable(suspects, func(i, j int) bool {
		return !q.IsOwnDefault(suspects[i].Setting) && q.IsOwnDefault(suspects[j].Setting)
	})
	for _, suspect := range suspects {
		if q.IsOwnDefault(suspect.Setting) && !suspect.verbatim && l.place.Editable() {
			continue
		}
		if after := q.without(suspect.Setting); cures(after, s) || suspect.verbatim && len(suspects) == 1 {
			if inner := q.narrow(suspect.Setting, s); inner != suspect.Setting {
				suspect.Setting, suspect.describe, suspect.wants, after = inner, nil, nil, q.without(inner)
			}
			return q.blameSetting(suspect, l, s, after)
		}
	}
	for _, suspect := range suspects {
		if suspect.verbatim {
			return q.blameSetting(suspect, l, s, nil)
		}
	}
	return nil
}

// narrow goes down into a map that is merged with a default, as long as one entry alone is to blame.
func (q *inquiry) narrow(setting *evidence.Setting, s *symptom) *evidence.Setting {
	for q.Default(setting) != nil && len(setting.Node.Entries()) <= mostSuspects && (s.refusal == nil || s.refusal.Kind == object.Missing) {
		guilty := slices.DeleteFunc(setting.Entries(), func(entry *evidence.Setting) bool { return !cures(q.without(entry), s) })
		if len(guilty) != 1 {
			break
		}
		setting = guilty[0]
	}
	return setting
}

func (q *inquiry) blameSetting(suspect suspect, l *lead, s *symptom, after *trial) *diagnosis {
	found, tellsEffect := q.describeSetting(suspect, l)
	trail := l.trail
	if suspect.piece != nil {
		trail = q.trailOf(*suspect.piece, s.at, lastNote(l.trail))
	}
	if s.output != nil {
		found.Trail = append(found.Trail, q.HandOver(suspect.Setting, s.output.Scope)...)
	}
	if !tellsEffect {
		trail = l.explained(trail)
	}
	if found.Trail = append(found.Trail, trail...); !cures(after, s) {
		after = nil
	}
	if collision := q.collisionOn(s, l); collision != nil {
		blameWithCollision(found, suspect, l, collision)
	}
	return &diagnosis{Finding: found, cured: after}
}

func lastNote(trail []finding.Step) string {
	if len(trail) == 0 {
		return ""
	}
	return trail[len(trail)-1].Note
}

// blameTrigger looks for the setting that brings a symptom about, where the person cannot edit the template or the
// template is right. It keeps more and more of their settings until the symptom appears.
func (q *inquiry) blameTrigger(s *symptom, l *lead) *diagnosis {
	overrides := q.Overrides()
	if len(overrides) == 0 || l.place.Editable() && !l.byDesign {
		return nil
	}
	appears := func(kept int) (shows, known bool) {
		after := q.try(q.Without(evidence.Plain(overrides[kept:])...))
		return after != nil && !after.Ends(s), after != nil
	}
	if shows, known := appears(0); shows || !known {
		return nil
	}
	sure := true
	index := sort.Search(len(overrides)-1, func(last int) bool {
		shows, known := appears(last + 1)
		sure = sure && known
		return shows
	})
	trigger := overrides[index]
	// Settings that a chart cannot run without hide every symptom until they are there, and cause none.
	if after := q.without(trigger); !sure || !cures(after, s) || s.blocks() && harm(after, s) > 0 && (!l.byDesign || stopsSooner(after, s)) {
		return nil
	}
	v := q.blameSetting(suspect{Setting: trigger}, l, s, nil)
	if misfit, _ := q.misfit(suspect{Setting: trigger}); misfit != nil || q.ValueOf(trigger) == nil {
		v.cured = q.without(trigger)
	}
	return v
}

func (q *inquiry) blameTemplate(s *symptom, l *lead) *diagnosis {
	found := finding.New(l.rule, l.place, "%s", l.effect)
	found.Trail, found.Candidates = append(q.suspectSteps(l, l.place), l.trail...), l.fixes
	if s.failure != nil {
		found.Subject = s.failure.Path.String()
	}
	v := &diagnosis{Finding: found, unexplained: true}
	// What the place's own mending ends along with the symptom is a consequence.
	if l.fixes != nil && s.refusal != nil && s.severity == finding.Error && len(q.seen.symptoms) > 1 && !q.isSettled(noConsequence, s, l) {
		for _, fix := range l.fixes() {
			if after := q.try(q.Edited(fix.Edits)); cures(after, s) && harm(after, s) == 0 {
				if v.cured, v.unexplained = after, false; len(after.Gone) == 1 {
					q.notePrecedent(noConsequence, s, l)
				}
				break
			}
		}
	}
	return v
}

// trailOf leads from the file that was rendered to a piece of output.
func (q *inquiry) trailOf(piece tmpl.Piece, at source.Span, note string) []finding.Step {
	return append(q.Steps(evidence.Way(piece), piece.Literal, printsIt), finding.Step{At: at, Note: note})
}
