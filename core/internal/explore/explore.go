//go:build !nokustomize

package explore

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/parallel"
	"leadline/core/internal/prove"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

// Charts explores each chart among the targets of a check, from the values of its first deployment. Progress may be nil.
func Charts(session *deploy.Session, checked *deploy.Result, progress func(done, total int)) *prove.Explored {
	explored, seen := &prove.Explored{}, map[string]bool{}
	tops := slices.Clone(checked.Targets)
	slices.SortStableFunc(tops, func(a, b *deploy.Deployment) int { return int(a.Target.Standing) - int(b.Target.Standing) })
	for _, top := range tops {
		if top.Target.Kind != "chart" || top.Aside || seen[top.Target.Name] || top.Target.Standing == deploy.Starter {
			continue
		}
		seen[top.Target.Name] = true
		exploreChart(session, top, checked.Findings, explored, progress)
	}
	if len(seen) == 0 {
		explored.Skip("The branches of charts", "no target is a chart; name a chart's folder or archive")
	}
	return explored
}

func exploreChart(session *deploy.Session, top *deploy.Deployment, checked []*finding.Finding, explored *prove.Explored, progress func(done, total int)) {
	what := "The branches of " + finding.Code(top.Target.Title)
	defer func() {
		if fault := recover(); fault != nil {
			explored.Crash = fmt.Errorf("a bug in leadline ended the work on the branches of %s: %v\n%s", top.Target.Title, fault, debug.Stack())
			explored.Skip(what, "a bug in leadline ended the work on them")
		}
	}()
	target, loaded := top.Target.Open(top.Target.Session(session)).Renderer.(*chart.Target)
	if !loaded || target.Case().Result.Run == nil || slices.ContainsFunc(target.Case().Result.Failures, endsAll) {
		explored.Skip(what, "the chart fails before its templates can run; fix that first")
		return
	}
	coverage := newCoverage(target.Case().Result)
	if why := coverage.tooMany(); why != "" {
		explored.Skip(what, why)
		return
	}
	s := newSearch(target.Case(), coverage)
	s.progress = func() {
		if progress != nil {
			progress(explored.Branches-len(explored.Unreached)+s.coverage.count, explored.Branches+len(s.coverage.reached))
		}
	}
	findings, finished := s.explore(top.Target.Label(), top.Findings)
	if explored.Add(slices.DeleteFunc(findings, func(found *finding.Finding) bool { return isKnown(found, checked, explored) })...); !finished {
		why := "the search reached its limit of steps"
		if !s.cutAt.IsZero() {
			why += " in " + s.cutAt.String()
		}
		explored.Skip(what, why+", so some of what they would show is not reported")
	}
	if len(s.lacked) > 0 && s.coverage.count < len(s.coverage.reached) {
		explored.Unchecked = append(explored.Unchecked, finding.Unchecked{
			What: what + " that ask the cluster for " + finding.Join(finding.Codes(slices.Sorted(maps.Keys(s.lacked))), "or"),
			Why:  "no values reach those, as `helm template` knows no cluster", Needs: finding.NeedsAPIVersions,
		})
	}
	explored.Branches += len(s.coverage.reached)
	explored.Unreached = append(explored.Unreached, s.coverage.unreached()...)
}

func endsAll(failure *helm.Failure) bool {
	return failure.Stage == helm.StageParse || failure.Reason == helm.OverLimit
}

// isKnown reports whether the check has a finding on the same line. One that is only a note gives way.
func isKnown(found *finding.Finding, checked []*finding.Finding, explored *prove.Explored) bool {
	for _, old := range checked {
		if at := old.Cause.Outermost(); at.IsZero() || at.File.Name != found.Cause.File.Name || at.Line() != found.Cause.Line() {
			continue
		}
		if old.Severity != finding.Info || found.Severity == finding.Info {
			return true
		}
		if old.Rule == found.Rule {
			explored.Replaced = append(explored.Replaced, old)
		}
	}
	return false
}

func newSearch(given *evidence.Case, coverage *coverage) *search {
	job := given.Result.Job
	analysis := reach.Analyse(given.Result.Set.Library(), job.Version, job.Chart, given.Result.Values)
	leaves := 0
	source.EachLeaf(given.Result.Values, nil, func(source.Path, any) { leaves++ })
	return &search{
		study:    &study{sampler: &sampler{Analysis: analysis, schema: schemaOf(job.Chart)}, given: given, editable: newEditable(job.Chart), leaves: leaves},
		coverage: coverage,
		met:      map[goal][]string{}, tried: map[goal]map[string][]string{}, sound: map[string][]world{}, lacked: map[string]bool{},
	}
}

// explore reports false if the work ran out.
func (s *search) explore(label string, checked []*finding.Finding) (findings []*finding.Finding, finished bool) {
	var templates []string
	for _, output := range s.given.Result.Outputs {
		if output.Scope.Parent == nil {
			templates = append(templates, output.Name)
		}
	}
	s.prelude = s.writers(templates)
	// What the given values show is the check's to report.
	known := s.runner("").run(nil).signs
	ground := slices.Clone(s.runner("").supplied(nil).world)
	for i := range ground {
		ground[i].basis = needed
	}
	for _, template := range templates {
		s.queue = append(s.queue, probe{template: template, world: ground, known: known})
	}
	if finished = s.drain(); finished {
		for _, done := range parallel.Map(templates, func(template string) outcome {
			done := outcome{runner: s.runner(template), isRefused: true}
			for _, joined := range done.combinations(s.sound[template]) {
				done.probes = append(done.probes, probe{template: template, world: joined, known: known})
			}
			return done
		}) {
			s.record(done)
		}
		finished = s.drain()
	}
	s.suspects = append(s.suspects, s.misread(checked, ground, templates)...)
	findings, judgedAll := s.judgeAll(label)
	return findings, finished && judgedAll && s.cutAt.IsZero()
}

// writers gives the templates that must run before each other one: none, unless one prints something else when it is alone.
func (s *search) writers(templates []string) (writers []string) {
	matters := false
	for i, alone := range parallel.Map(templates, func(template string) [2]bool {
		result := s.given.Other(s.job(template, nil)).Result
		output, given := result.Output(template), s.given.Result.Output(template)
		return [2]bool{result.ChangedValues(), output == nil || (output.Err == nil) != (given.Err == nil)}
	}) {
		if matters = matters || alone[1]; alone[0] {
			writers = append(writers, templates[i])
		}
	}
	if !matters {
		return nil
	}
	return writers
}

const (
	// mostWitnesses is how many worlds are judged for one sign, as long as none gives a finding.
	mostWitnesses = 2
	// mostJudging is in steps, as mostWork is.
	mostJudging = 40_000_000
)

func (s *search) judgeAll(label string) (findings []*finding.Finding, finished bool) {
	type verdict struct {
		findings []*finding.Finding
		work     int
	}
	judged, work := map[string]int{}, 0
	for left := s.suspects; len(left) > 0; {
		if work > mostJudging {
			return findings, false
		}
		var batch, later []suspect
		for _, one := range left {
			switch {
			case judged[one.key] >= mostWitnesses:
			case len(batch) == batchSize || slices.ContainsFunc(batch, func(other suspect) bool { return other.key == one.key }):
				later = append(later, one)
			default:
				batch = append(batch, one)
			}
		}
		for i, done := range parallel.Map(batch, func(one suspect) verdict {
			r := s.runner(one.template)
			return verdict{r.judge(one, label), r.work}
		}) {
			work += done.work
			judged[batch[i].key] += 1 + mostWitnesses*len(done.findings)
			for _, found := range done.findings {
				if !slices.ContainsFunc(findings, func(old *finding.Finding) bool { return old.Cause == found.Cause }) {
					findings = append(findings, found)
				}
			}
		}
		left = later
		s.progress()
	}
	return findings, true
}
