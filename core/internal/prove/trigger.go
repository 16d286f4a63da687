package prove

import (
	"cmp"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Explored is what came of running charts with other values than the request's.
type Explored struct {
	// List holds findings that each have a Trigger.
	finding.List
	// Replaced are the check's notes that one of those says better.
	Replaced  []*finding.Finding
	Branches  int
	Unreached []source.Span
	// Crash is set if a bug in leadline ended the work on a chart.
	Crash error
}

// explorer holds functions, so that a program which never calls Explore links none of them.
type explorer struct {
	prove  func(*finding.Finding) Proved
	repair func() []Proved
}

// TriggerFile is the name of a trigger's values in a proof.
const TriggerFile = "<trigger>"

// Explore adds the findings that show only under other values. Prove and Repair then cover those too.
func (p *Prover) Explore(explore func(*deploy.Session, *deploy.Result) *Explored) {
	add := func() {
		if p.Explored != nil {
			return
		}
		p.Explored = explore(p.Session, p.Result)
		result := *p.Result
		result.List = finding.List{Findings: slices.Clone(result.Findings), Unchecked: slices.Clone(result.Unchecked)}
		result.Merge(p.Explored.List)
		result.Crash = cmp.Or(result.Crash, p.Explored.Crash)
		result.Findings = slices.DeleteFunc(result.Findings, func(found *finding.Finding) bool { return slices.Contains(p.Explored.Replaced, found) })
		result.Findings = Arrange(result.Findings, p.Session.Request.Ignore)
		p.Result = &result
	}
	p.explorer = &explorer{prove: p.proveTriggered, repair: func() []Proved { return p.repairTriggered(add) }}
	add()
}

// proveTriggered checks the request's targets, and beside them the finding's own with its trigger. So a fix must end the
// finding there, and change nothing under the values that are given.
func (p *Prover) proveTriggered(found *finding.Finding) Proved {
	if found.Candidates == nil {
		return Proved{Finding: found}
	}
	session, job := *p.Session, p.job
	session.Files = session.Files.Fork()
	session.Files.Write(TriggerFile, found.Trigger.Text)
	job.Targets = func(session *deploy.Session) ([]deploy.Target, []finding.Unchecked) {
		targets, passedOver := p.job.Targets(session)
		return withTriggered(targets, found.Trigger), passedOver
	}
	under := &Prover{job: job, own: p.own, others: p.others, aliases: p.aliases, keys: map[*finding.Finding]finding.Key{}}
	under.moveTo(under.check(&session))
	// Several lines can have one key, and an earlier fix may have moved them.
	var same *finding.Finding
	distance := func(other *finding.Finding) int {
		return max(other.Cause.Start-found.Cause.Start, found.Cause.Start-other.Cause.Start)
	}
	for _, other := range under.Result.Findings {
		if other.Key() == found.Key() && (same == nil || distance(other) < distance(same)) {
			same = other
		}
	}
	if same == nil {
		return Proved{Finding: found}
	}
	proved, _ := under.prove(same, under.attempt)
	editsTrigger := func(offer *Offer) bool {
		return offer != nil && slices.ContainsFunc(offer.Edits, func(edit source.Edit) bool { return edit.At.File.Name == TriggerFile })
	}
	if proved.Finding, proved.Suggestions = found, slices.DeleteFunc(proved.Suggestions, editsTrigger); editsTrigger(proved.Fix) {
		proved.Fix = nil
	}
	return proved
}

// withTriggered adds the target of a trigger once more, last, with those values too.
func withTriggered(targets []deploy.Target, trigger *finding.Trigger) []deploy.Target {
	at := slices.IndexFunc(targets, func(one deploy.Target) bool { return one.Label() == trigger.Target })
	if at < 0 {
		return targets
	}
	own, added := targets[at], targets[at]
	added.Variant, added.Found, added.Standing = "with the trigger", false, deploy.Deployed
	added.Phase = 1 + slices.MaxFunc(targets, func(a, b deploy.Target) int { return a.Phase - b.Phase }).Phase
	added.Adjust = func(request deploy.Request) deploy.Request {
		if own.Adjust != nil {
			request = own.Adjust(request)
		}
		request.ValueFiles = append(slices.Clip(request.ValueFiles), TriggerFile)
		return request
	}
	return append(slices.Clip(targets), added)
}

// mostRounds bounds how often the branches are explored again, for the mistakes that the fixed ones hid.
const mostRounds = 4

func (p *Prover) repairTriggered(explore func()) (fixed []Proved) {
	for round := 0; ; round++ {
		if explore(); round == mostRounds {
			return fixed
		}
		for _, found := range p.Reported().Findings {
			if found.Trigger == nil || found.Severity == finding.Info {
				continue
			}
			if proved := p.proveTriggered(found); proved.Fix != nil {
				if edited, possible := p.Session.Edited(proved.Fix.Edits, nil); possible {
					fixed = append(fixed, proved)
					p.moveTo(p.check(edited))
				}
			}
		}
		if p.Explored != nil {
			return fixed
		}
	}
}
