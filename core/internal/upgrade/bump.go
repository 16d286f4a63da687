//go:build !nokustomize

package upgrade

import (
	"maps"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// Since wraps a deployment's renderer. Where a chart differs from the one that it had earlier, the finding on a setting
// that stops working says where it went, in the place of the findings that only see the new chart.
func Since(session *deploy.Session, renderer deploy.Renderer, earlier func() deploy.Renderer) deploy.Renderer {
	return bumped{renderer, session, earlier}
}

type bumped struct {
	deploy.Renderer
	session *deploy.Session
	earlier func() deploy.Renderer
}

func (b bumped) Diagnose(observe deploy.Observe) deploy.Outcome {
	outcome := b.Renderer.Diagnose(observe)
	jobs := jobsOf(b.Renderer)
	if len(jobs) == 0 {
		return outcome
	}
	before := jobsOf(b.earlier())
	for i, job := range jobs {
		at := slices.IndexFunc(before, func(other helm.Job) bool { return other.Chart.Metadata.Name == job.Chart.Metadata.Name })
		// A deployment may use one chart twice.
		if len(before) == len(jobs) && before[i].Chart.Metadata.Name == job.Chart.Metadata.Name {
			at = i
		}
		if at >= 0 && !isSameChart(before[at].Chart, job.Chart, true) {
			b.amend(&outcome.List, before[at].Chart, job)
		}
	}
	return outcome
}

func jobsOf(renderer deploy.Renderer) (jobs []helm.Job) {
	for _, set := range renderer.Values().Sets {
		if set.Job != nil {
			jobs = append(jobs, *set.Job)
		}
	}
	return jobs
}

// isSameChart reports whether two charts read values alike. One that is not at hand cannot be compared.
func isSameChart(a, b *helm.Chart, isTop bool) bool {
	texts := func(chart *helm.Chart) (all []string) {
		own := *chart
		own.Subcharts, own.ChartFile, own.DependenciesFile = nil, nil, nil
		own.Files = slices.DeleteFunc(slices.Clone(own.Files), func(file helm.File) bool { return !file.File.HasAction() })
		// To change only one's own values is no upgrade.
		if isTop && own.ValuesFile != nil && own.ValuesFile.Editable() {
			own.ValuesFile = nil
		}
		for _, file := range filesOf(&own) {
			all = append(all, file.Raw())
		}
		for _, entry := range chart.Metadata.Dependencies {
			if entry != nil {
				all = append(all, entry.Key(), entry.Condition)
			}
		}
		return all
	}
	return a.IsAbsent() || b.IsAbsent() || slices.Equal(texts(a), texts(b)) &&
		slices.EqualFunc(a.Subcharts, b.Subcharts, func(a, b *helm.Chart) bool { return isSameChart(a, b, false) })
}

func (b bumped) amend(list *finding.List, old *helm.Chart, after helm.Job) {
	before := after
	before.Chart = old
	before, after = withOverrides(before, after)
	if len(helm.UserValues(after)) == 0 {
		return
	}
	plan := Carry(b.session, before, after)
	*list = list.Clone()
	for _, proved := range plan.Findings {
		found := proved.Finding
		if found.Rule != finding.MovedKey && found.Rule != finding.DroppedKey {
			continue
		}
		if proved.Fix != nil {
			found.Offer(finding.RestoresOrKeeps(proved.Fix.Fix)...)
		}
		for _, suggestion := range proved.Suggestions {
			found.Offer(suggestion.Fix)
		}
		// The lines of an earlier state of a file are not there to be shown.
		found.Trail = slices.DeleteFunc(found.Trail, func(step finding.Step) bool {
			now, _ := b.session.Files.File(step.At.File.Name)
			return now == nil || now.Raw() != step.At.File.Raw()
		})
		list.Findings = append(slices.DeleteFunc(list.Findings, func(other *finding.Finding) bool { return absorbs(found, other) }), found)
	}
	if plan.study != nil && plan.study.work.isSpent() {
		list.Skip("Where some settings of "+plan.study.new.title()+" went", limitReached)
	}
}

// withOverrides takes what a chart of the person's own sets for its subcharts out of its defaults, and makes values of it.
func withOverrides(before, after helm.Job) (_, _ helm.Job) {
	if after.Chart.ValuesFile == nil || !after.Chart.ValuesFile.Editable() {
		return before, after
	}
	overrides := table{}
	for _, entry := range slices.Concat(before.Chart.Metadata.Dependencies, after.Chart.Metadata.Dependencies) {
		if entry != nil && len(entriesOf(after.Chart.Defaults[entry.Key()])) > 0 {
			overrides[entry.Key()] = after.Chart.Defaults[entry.Key()]
		}
	}
	if len(overrides) == 0 {
		return before, after
	}
	if global := entriesOf(after.Chart.Defaults["global"]); len(global) > 0 {
		overrides["global"] = global
	}
	for _, job := range []*helm.Job{&before, &after} {
		bare := *job.Chart
		bare.Defaults = maps.Clone(bare.Defaults)
		maps.DeleteFunc(bare.Defaults, func(key string, _ any) bool { return overrides[key] != nil })
		job.Chart = &bare
	}
	after.Values = overrides
	return before, after
}

// absorbs reports whether another finding is about the same setting, and if so takes over what it says of the harm.
func absorbs(found, other *finding.Finding) bool {
	at, cause := found.Cause.Outermost(), other.Cause.Outermost()
	if at.IsZero() || cause.IsZero() || other.Rule == finding.MovedKey || other.Rule == finding.DroppedKey {
		return false
	}
	isStray := slices.Contains([]*finding.Rule{finding.UnreadKey, finding.MisplacedKey, finding.MisspeltKey, finding.ValuesSchema}, other.Rule)
	isWithin := at.Contains(cause.File.Span(cause.Start, cause.Start))
	isSame := isWithin && (isStray || other.Severity == finding.Error || other.Rule == finding.RawOutput) || isStray && entryAt(other.Cause).Outermost().Contains(at)
	// A chart's own refusal stands on its template.
	if !isSame && (found.Severity != finding.Error || found.Upstream == "" || other.Upstream != found.Upstream) {
		return false
	}
	if other.Severity == finding.Error {
		found.Severity, found.Upstream = finding.Error, other.Upstream
	}
	return true
}

// entryAt gives the whole entry of a values file whose key starts a span.
func entryAt(at source.Span) source.Span {
	for _, root := range at.File.YAML().Documents {
		if root.Span.Contains(at.File.Span(at.Start, at.Start)) {
			return root.Covering(at.Start).Entry()
		}
	}
	return at
}
