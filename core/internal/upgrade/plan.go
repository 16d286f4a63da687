//go:build !nokustomize

package upgrade

import (
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// Plan is what it takes to carry the values of one release.
type Plan struct {
	// Findings has one for each place that sets an affected setting. Those that Edits carries have a Fix, which
	// makes its own part of them.
	Findings  []prove.Proved
	Unchecked []finding.Unchecked
	// Edits are in files of the workspace.
	Edits []source.Edit
	// IsComplete is set if the Edits leave nothing to the person.
	IsComplete bool

	study *study
	// blank has made no rewrite.
	blank *writer
}

const limitReached = "the search reached its limit of work; mend what is reported, and run it again"

// Carry plans the step from one job to another, which has the values and the new version of the chart.
func Carry(session *deploy.Session, before, after helm.Job) *Plan {
	p := &Plan{}
	for _, job := range []helm.Job{after, before} {
		if failures := unusable(job); len(failures) > 0 {
			p.fail(failures...)
			return p
		}
	}
	p.study = newStudy(session, before, after)
	p.study.run()
	p.blank = &writer{files: session.Files, layers: layersOf(session.Files, after), shares: map[*rewrite][]share{}}
	for _, found := range p.study.rewrites {
		p.blank.shares[found] = p.study.shares(found, p.blank.layers)
	}
	p.blank = p.blank.fork()
	hindrances := p.write()
	for _, found := range p.study.rewrites {
		p.reportRewrite(found, hindrances[found])
	}
	p.reportLosses(nil)
	p.reportFailures()
	p.arrange()
	if p.study.work.isSpent() {
		p.skip("Some of the settings", limitReached)
	}
	p.IsComplete = len(p.Unchecked) == 0 && !slices.ContainsFunc(p.Findings, func(one prove.Proved) bool { return one.Severity != finding.Info && one.Fix == nil })
	return p
}

func (p *Plan) arrange() {
	p.Findings = slices.DeleteFunc(p.Findings, func(one prove.Proved) bool {
		return one.Fix == nil && len(prove.Arrange([]*finding.Finding{one.Finding}, p.study.new.session.Request.Ignore)) == 0 // it is silenced
	})
	slices.SortStableFunc(p.Findings, func(a, b prove.Proved) int { return compareSpans(a.Cause.Outermost(), b.Cause.Outermost()) })
}

// unusable gives the failures that come before any setting is read.
func unusable(job helm.Job) (findings []*finding.Finding) {
	for _, failure := range helm.Merge(job).Failures {
		if failure.Stage != helm.StageCoalesce || failure.Reason == helm.OverLimit {
			findings = append(findings, chart.Explain(failure))
		}
	}
	return findings
}

func (p *Plan) fail(findings ...*finding.Finding) {
	for _, found := range findings {
		p.Findings = append(p.Findings, prove.Proved{Finding: found})
	}
}

func (p *Plan) skip(what, why string) {
	p.Unchecked = append(p.Unchecked, finding.Unchecked{What: what, Why: why})
}

// write makes the rewrites that it can, and says what hinders the others.
func (p *Plan) write() map[*rewrite]hindrance {
	s, w, hindrances := p.study, p.blank, map[*rewrite]hindrance{}
	// New keys come in the order of the old ones.
	rewrites := slices.Clone(s.rewrites)
	slices.SortStableFunc(rewrites, func(a, b *rewrite) int { return compareSpans(w.placeOf(a), w.placeOf(b)) })
	// One setting may have to leave before another can take its key.
	for made := -1; made < len(w.done); {
		made = len(w.done)
		for _, found := range rewrites {
			if !w.done[found] {
				w, hindrances[found] = w.make(found)
			}
		}
	}
	for found, why := range hindrances {
		if w.done[found] && why != inFlag && why != inParameter {
			delete(hindrances, found)
		}
	}
	// The rewrites were proved all together, and without the settings that stay.
	if before := s.new.render(p.blank.merged()); len(before.failures) == 0 && len(w.done) > 0 {
		after := s.new.render(w.merged())
		if len(after.failures) > 0 || losses(before, after, s.is) > 0 {
			for _, found := range s.rewrites {
				hindrances[found] = dependent
			}
			return hindrances
		}
	}
	p.Edits = w.edits()
	return hindrances
}

// reportFailures tells of what keeps a version from rendering, and is no one setting's doing.
func (p *Plan) reportFailures() {
	s := p.study
	explain := func(v *version, values table) []*finding.Finding {
		job := v.job
		job.Values = values
		return chart.ForJob(v.session, job).Render().Findings
	}
	isNeeded := func(one write) bool {
		return !isSet(s.now, one.path) && !slices.ContainsFunc(pathsOf(s.old.standIns), one.path.Equal)
	}
	if len(s.is.failures) > 0 || slices.ContainsFunc(s.new.standIns, isNeeded) {
		p.fail(explain(s.new, s.now)...)
	}
	if len(s.was.failures) > 0 {
		p.skip("What the settings did in the old version", "it fails with these values: "+s.was.failures[0].Message)
	}
	for _, v := range []*version{s.old, s.new} {
		if v.reach.Opaque {
			p.skip("The settings that have no effect under these values", "the templates of "+v.title()+" cannot be followed")
		}
	}
}

func (v *version) title() string {
	return code(v.job.Chart.Metadata.Name + " " + v.job.Chart.Metadata.Version)
}

var code = finding.Code
