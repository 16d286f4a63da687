package argocd

import (
	"cmp"
	"slices"
	"strings"

	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/project"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// render gives the Application's manifests as the repo-server does.
func (r *run) render() deploy.Rendering {
	var all deploy.Rendering
	var text strings.Builder
	tracking := r.plan.Tracking()
	for _, p := range r.parts {
		if all.Join(deploy.Refused(p.refusals).Outcome()); p.target == nil {
			continue
		}
		rendering := p.target.Render()
		rendering.List = p.settle(rendering.List)
		all.Join(rendering.Outcome)
		first, given := len(all.Printed), p.session.Objects(rendering.Outputs...)
		if all.Add(untrackables(tracking, given)...); p.session.Walking {
			continue
		}
		for _, output := range rendering.Outputs {
			if output.Broken {
				all.Printed = append(all.Printed, output)
				continue
			}
			count := 0
			for count < len(given) && given[count].Output.File == output.File {
				count++
			}
			all.Printed, given = append(all.Printed, marked(tracking, given[:count], output.File.Name)), given[count:]
		}
		// Helm prints in an order of its own.
		ordered := all.Printed[first:]
		if p.Type == application.Helm {
			printed := source.NewFile("", rendering.YAML, source.Rendered)
			ordered = []deploy.Output{marked(tracking, p.session.Objects(deploy.Output{Documents: source.Documents(printed.Whole())}), "")}
		}
		for _, output := range ordered {
			text.WriteString(output.File.Text())
		}
	}
	all.YAML, all.Failed = text.String(), all.HasErrors()
	return all
}

func untrackables(tracking application.Tracking, objects []deploy.Object) []*finding.Finding {
	var findings []*finding.Finding
	for _, one := range objects {
		if _, fault := tracking.Mark(one.Item); fault != nil {
			findings = append(findings, untrackable(one, fault))
		}
	}
	return findings
}

func (r *run) diagnose(observe deploy.Observe) deploy.Outcome {
	var all deploy.Outcome
	var objects []deploy.Object
	observe = r.bySync(observe)
	for _, p := range r.parts {
		all.Join(deploy.Refused(p.checkedRefusals()).Outcome())
		all.Merge(p.remarks)
		var checked deploy.Outcome
		if p.observe = observe; p.target != nil {
			checked = p.target.Diagnose(observe)
			p.blameParameters(&checked.List)
		}
		if !checked.Failed {
			p.objects = p.session.Objects(checked.Outputs...)
		}
		settled := checked
		settled.List = p.settle(checked.List)
		all.Join(settled)
		inMarkedOutput(checked.Findings, r.plan.Tracking(), p.objects)
		if !checked.HasErrors() {
			all.Add(untrackables(r.plan.Tracking(), p.objects)...)
		}
		all.Add(p.lostSettings(checked)...)
		objects = append(objects, p.objects...)
	}
	all.Add(r.sourceBesideSources(), r.missingNamespace())
	all.Add(r.excluded(objects)...)
	all.Add(r.instanceLabel(objects)...)
	all.Add(r.idleDifferences(objects)...)
	all.Add(r.ownAnnotations()...)
	all.Add(r.missedRefresh())
	all.Add(r.repeatedAcrossSources()...)
	return all
}

// checkedRefusals takes a missing path for no mistake where there is no repository at all, as with a pasted Application.
func (p *part) checkedRefusals() finding.List {
	isAboutFiles := func(found *finding.Finding) bool { return found.Rule == finding.MissingPath && found.Candidates == nil }
	if !slices.ContainsFunc(p.refusals.Findings, isAboutFiles) {
		return p.refusals
	}
	if p.chart != nil || project.IsWhole(p.session.Files, p.session.Home()) {
		return p.refusals
	}
	list := finding.List{Findings: slices.DeleteFunc(slices.Clone(p.refusals.Findings), isAboutFiles), Unchecked: p.refusals.Unchecked}
	list.Skip("The source "+code(cmp.Or(p.Get("path").String(), p.Get("chart").String())),
		"the files of its git repository are not here; run leadline in a checkout, or add them")
	list.Unchecked[len(list.Unchecked)-1].Needs = finding.NeedsRepository
	return list
}

// repeatedAcrossSources notes objects that a later source replaces, which is a way to override one.
func (r *run) repeatedAcrossSources() []*finding.Finding {
	var findings []*finding.Finding
	earlier := map[string]deploy.Object{}
	key := func(one deploy.Object) string {
		return one.Group() + " " + one.Title() + " " + cmp.Or(one.Text("metadata", "namespace"), r.plan.Namespace())
	}
	for _, p := range r.parts {
		for _, one := range p.objects {
			if first, repeated := earlier[key(one)]; repeated && one.Text("metadata", "name") != "" {
				if p.Get("ref").Exists() && p.Type == application.Helm {
					findings = append(findings, rendersTwice(p, one))
					break
				}
				found := finding.New(finding.DuplicateObject, one.Field("metadata", "name").At(),
					"An earlier source also gives %s. Argo CD keeps this one, whole, and shows a warning.", code(one.Title()))
				found.Severity = finding.Info
				findings = append(findings, found.Then(first.Field("metadata", "name").At(), "the one that is dropped"))
			}
		}
		for _, one := range p.objects {
			earlier[key(one)] = one
		}
	}
	return findings
}

func rendersTwice(lender *part, repeated deploy.Object) *finding.Finding {
	found := finding.New(finding.IgnoredSetting, lender.Get("path").At(),
		"With a `path`, this source does not only lend its files: it renders the chart again, and its %s replaces the earlier one. "+
			"Remove `path`.",
		code(repeated.Title()))
	return found.Offer(finding.Guess("Remove `path`", yamledit.RemoveField(lender.Get("path"))))
}

func (r *run) values() deploy.Values {
	var all deploy.Values
	for _, p := range r.parts {
		if all.Merge(p.refusals); p.target != nil {
			values := p.target.Values()
			all.Merge(p.settle(values.List))
			for _, set := range values.Sets {
				set.Title += " in " + r.plan.App.Name()
				all.Sets = append(all.Sets, set)
			}
		}
	}
	return all
}
