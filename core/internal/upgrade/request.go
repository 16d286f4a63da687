//go:build !nokustomize

package upgrade

import (
	"errors"
	"fmt"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// Result is all that a request to carry values gives.
type Result struct {
	Plan
	Defaults []Default
	// Releases counts the jobs that were asked about, and Studied those whose values could be read.
	Releases, Studied int
}

// Run carries the values of the later session from the earlier one's chart to its own. A values file that holds
// resources stands for the values that those give the chart, and resources lists them.
func Run(before, after *deploy.Session, resources func(file *source.File) []deploy.Resource) (*Result, error) {
	result := &Result{Releases: 1}
	var jobs [2]helm.Job
	for i, session := range []*deploy.Session{before, after} {
		if len(session.Request.Targets) != 1 {
			return nil, errors.New("name exactly one chart for each version")
		}
		var list finding.List
		jobs[i], list = open(session)
		if result.Unchecked = append(result.Unchecked, list.Unchecked...); jobs[i].Chart == nil {
			result.fail(list.Findings...)
			return result, nil
		}
	}
	releases, err := releasesOf(after, jobs[0].Chart, jobs[1], resources)
	if err != nil {
		return nil, err
	}
	result.IsComplete, result.Releases = len(result.Unchecked) == 0, len(releases)
	for _, release := range releases {
		result.fail(release.Findings...)
		if result.Unchecked = append(result.Unchecked, release.Unchecked...); len(release.Findings)+len(release.Unchecked) > 0 {
			result.IsComplete = false
		}
		if !release.HasErrors() {
			earlier := release.Job
			earlier.Chart = jobs[0].Chart
			result.add(Carry(after, earlier, release.Job))
		}
	}
	return result, nil
}

// open gives a session's job, which has no chart if that cannot be used whatever its values.
func open(session *deploy.Session) (helm.Job, finding.List) {
	name := session.Request.Targets[0]
	list := chart.Open(session.ForOthers(session.Home()), name, false, chart.Beside{}).Values().List
	target, isLoaded := chart.Open(session, name, false, chart.Beside{}).Renderer.(*chart.Target)
	if !isLoaded || list.HasErrors() {
		return helm.Job{}, list
	}
	// Each further run would take as long.
	for _, failure := range target.Case().Result.Failures {
		if failure.Reason == helm.OverLimit {
			list.Add(chart.Explain(failure))
			return helm.Job{}, list
		}
	}
	return target.Case().Result.Job, list
}

// releasesOf gives a job as it is, unless its values files hold resources.
func releasesOf(session *deploy.Session, old *helm.Chart, job helm.Job, resources func(*source.File) []deploy.Resource) ([]deploy.Release, error) {
	var all []deploy.Release
	holders := 0
	for _, file := range job.ValueFiles {
		found := resources(file)
		holders += btoi(len(found) > 0)
		for _, resource := range found {
			if releaser, releases := resource.(deploy.Releaser); releases {
				all = append(all, releaser.Releases(session, job.Chart)...)
			}
		}
	}
	switch {
	case holders == 0:
		return []deploy.Release{{Job: job}}, nil
	case holders < len(job.ValueFiles) || len(job.Sets) > 0:
		return nil, errors.New("give either values, or files of resources that hold values, but not both")
	}
	names := []string{old.Metadata.Name, job.Chart.Metadata.Name}
	isAlone := len(all) == 1
	all = slices.DeleteFunc(all, func(one deploy.Release) bool {
		return !slices.Contains(names, one.Chart) && (one.Chart != "" || !isAlone)
	})
	if len(all) == 0 {
		return nil, fmt.Errorf("nothing in %s deploys a chart named %s", code(session.Show(job.ValueFiles[0].Name)), finding.Join(finding.Codes(slices.Compact(names)), "or"))
	}
	return all, nil
}

// add takes in the plan of one more release. Several may share their values, as those of an ApplicationSet do.
func (r *Result) add(plan *Plan) {
	plan.reportNewlyRead()
	fresh := slices.DeleteFunc(slices.Clone(plan.Edits), func(edit source.Edit) bool { return slices.Contains(r.Edits, edit) })
	clashes := slices.ContainsFunc(fresh, func(edit source.Edit) bool {
		return slices.ContainsFunc(r.Edits, func(other source.Edit) bool {
			return edit.At.File == other.At.File && edit.At.Start <= other.At.End && other.At.Start <= edit.At.End
		})
	})
	if clashes {
		plan.skip("The rewrites for one of the releases", "they touch the same lines as another's; run it again")
	} else {
		r.Edits = append(r.Edits, fresh...)
	}
	for _, found := range plan.Findings {
		isSame := func(other prove.Proved) bool {
			return other.Cause.Outermost() == found.Cause.Outermost() && other.Message == found.Message
		}
		if clashes {
			found.Fix = nil
		}
		if !slices.ContainsFunc(r.Findings, isSame) {
			r.Findings = append(r.Findings, found)
		}
	}
	defaults, unchecked := plan.Defaults()
	for _, changed := range defaults {
		if !slices.ContainsFunc(r.Defaults, func(other Default) bool { return other.Path.Equal(changed.Path) }) {
			r.Defaults = append(r.Defaults, changed)
		}
	}
	r.Unchecked = slices.Concat(r.Unchecked, plan.Unchecked, unchecked)
	r.IsComplete, r.Studied = r.IsComplete && plan.IsComplete && !clashes, r.Studied+btoi(plan.study != nil)
}
