//go:build !nokustomize

package flux

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/repo"
	"leadline/core/internal/source"
)

// release is the renderer of a HelmRelease.
type release struct {
	*scope
	job    helm.Job
	target *chart.Target
	inputs []string
	pinned bool
	// lacksValues is set if some of its values are in an object that is not in the files.
	lacksValues bool
	// beatable are the entries with a targetPath that a later entry can win over.
	beatable []helm.Omission
}

// newRelease returns one with no chart and no values yet.
func (s *scope) newRelease() (*release, *repo.Charts) {
	inner := *s.session
	inner.Request.HelmVersion = cmp.Or(inner.Request.HelmVersion, s.version.Helm())
	inner.Request.Namespace = s.DefaultNamespace()
	s.session = &inner
	charts := chart.Charts(s.session)
	charts.StandsIn = true
	r := &release{scope: s, job: helm.Job{
		Version: charts.Version, ReleaseName: flux.ReleaseName(s.Field), Namespace: inner.Request.Namespace, KubeVersion: inner.Request.KubeVersion,
		IncludeCRDs: s.spec("install", "crds").String() != "Skip" && !s.spec("install", "skipCRDs").Bool(),
		NoHooks:     s.spec("install", "disableHooks").Bool(), SkipTests: !s.spec("test", "enable").Bool(),
		SkipSchemaValidation: s.spec("install", "disableSchemaValidation").Bool(),
	}}
	if flux.IsUnknown(r.job.ReleaseName) {
		r.job.ReleaseName = ""
		skipUnknown(&s.remarks)
	}
	return r, charts
}

func (s *scope) openRelease() deploy.Plan {
	r, charts := s.newRelease()
	r.load(charts)
	r.addValues()
	s.session.Files.Note(r.job.ValueFiles...)
	for _, set := range r.job.Sets {
		s.session.Files.Note(source.NewFile("", set.Text.Text(), source.Argument))
	}
	isStopped := r.job.Chart == nil || s.refusals.HasErrors() || charts.HasErrors()
	s.refusals.Merge(charts.List)
	plan := deploy.Plan{Renderer: stopped{s}, Inputs: append(r.inputs, charts.Used...), Pinned: r.pinned}
	if isStopped {
		r.checkValuesAlone()
		return plan
	}
	r.job.APIVersions = r.apiVersions()
	r.target, plan.Renderer = chart.ForJob(s.session, r.job), r
	return plan
}

func (r *release) apiVersions() []string {
	cluster := manifest.Cluster(r.session)
	return slices.Concat(kube.APIVersions(cluster.Version, cluster.CRDs), r.session.Request.APIVersions)
}

// load finds the chart. If there is none, the scope or the loader says why.
func (r *release) load(charts *repo.Charts) {
	spec, holder := r.spec("chart", "spec"), r.resource
	if reference := r.spec("chartRef"); reference.Exists() {
		wanted := r.refers(reference, "")
		found := r.source(reference, wanted)
		switch {
		case found == nil:
			return
		case wanted.kind == flux.ExternalArtifact:
			if given := r.supplyOf(reference, wanted, ""); given != nil && r.session.Files.IsFile(given.Join("Chart.yaml")) {
				r.job.Chart = charts.Folder(r.session.Home(), given.Root, reference.At)
			} else if given != nil {
				r.unknown("The chart of "+r.title(), "it is not at the top of "+wanted.title(), "")
			}
			return
		case wanted.kind == flux.OCIRepository:
			registry, name := path.Split(found.Text("spec", "url"))
			version := cmp.Or(found.Text("spec", "ref", "semver"), strings.ReplaceAll(found.Text("spec", "ref", "tag"), "_", "+"))
			if version == "latest" {
				version = ""
			}
			r.named(charts, finding.ChartRef{Repository: strings.TrimSuffix(registry, "/"), Name: name, Version: version}, reference)
			return
		}
		spec, holder = found.get("spec"), &resource{Field: found.root()}
	}
	reference, name := spec.Get("sourceRef"), spec.Get("chart")
	wanted := holder.refers(reference, "")
	if !reference.Exists() {
		return
	}
	if wanted.kind == flux.HelmRepository {
		r.loadPublished(charts, spec, wanted)
		return
	}
	given := r.supplyOf(reference, wanted, name.String())
	if given == nil {
		return
	}
	files := r.session.Files
	isChart := func(dir string) bool { return files.IsFile(path.Join(dir, "Chart.yaml")) }
	switch dir := given.Join(name.String()); {
	case isChart(dir):
		r.job.Chart = charts.Folder(given.Root, dir, name.At)
	case files.IsFile(dir):
		r.job.Chart = charts.AsHelm(dir)
	default:
		r.missingPath(given, name, "chart", isChart)
	}
	r.pinned = given.pinned
	r.replaceDefaults(spec, func(name string) *source.File {
		file, _ := files.File(given.Join(name))
		return file
	})
}

func (r *release) loadPublished(charts *repo.Charts, spec source.Field, wanted id) {
	ref := finding.ChartRef{Name: spec.Get("chart").String(), Version: spec.Get("version").String()}
	switch found := r.source(spec.Get("sourceRef"), wanted); {
	case found != nil:
		ref.Repository = found.Text("spec", "url")
	case r.refusals.HasErrors() || !r.isOnShelf(ref.Name):
		return
	default:
		r.refusals.Unchecked = nil
		r.remarks.Skip(wanted.title(), "it is not among the files, so the chart under `charts/` is taken for its own")
	}
	r.named(charts, ref, spec.Get("chart"))
	r.replaceDefaults(spec, func(name string) *source.File {
		if path.Clean(name) == "values.yaml" {
			return r.job.Chart.ValuesFile
		}
		if at := slices.IndexFunc(r.job.Chart.Files, func(file helm.File) bool { return file.Path == path.Clean(name) }); at >= 0 {
			return r.job.Chart.Files[at].File
		}
		return nil
	})
}

// isOnShelf reports whether charts/ has a folder or an archive of a chart.
func (r *release) isOnShelf(name string) bool {
	entries, _ := r.session.Files.List(path.Join(r.session.Home(), "charts"))
	return slices.ContainsFunc(entries, func(entry source.Entry) bool {
		return entry.Name == path.Base(name) || !entry.IsDir && strings.HasPrefix(entry.Name, path.Base(name)+"-")
	})
}

func (r *release) named(charts *repo.Charts, ref finding.ChartRef, field source.Field) {
	if flux.IsUnknown(ref.Repository + ref.Name + ref.Version) {
		r.unknown("The chart of "+r.title(), "its name or version has a variable whose value is not in the files", "")
		return
	}
	r.job.Chart = charts.Named(ref, field.At)
}

func (r *release) Render() deploy.Rendering {
	rendering := deploy.Rendering{Outcome: r.finish(r.postRender(r.settle(r.target.Render().Outcome), nil), false)}
	for _, output := range rendering.Outputs {
		rendering.YAML += output.File.Text()
	}
	rendering.Printed = rendering.Outputs
	return rendering
}

func (r *release) Diagnose(observe deploy.Observe) deploy.Outcome {
	observe = knowingFlux(observe, r.version)
	return r.finish(r.postRender(r.settle(r.target.Diagnose(r.beforePostRender(observe))), observe), true)
}

func (r *release) Values() deploy.Values {
	values := r.target.Values()
	values.List = r.finish(deploy.Outcome{List: values.List}, false).List
	for i := range values.Sets {
		values.Sets[i].Title += " in " + r.id().name
	}
	return values
}

// settle drops the findings that may only come of values which are not known.
func (r *release) settle(outcome deploy.Outcome) deploy.Outcome {
	hasUnknown := slices.ContainsFunc(r.job.ValueFiles, func(file *source.File) bool { return flux.IsUnknown(file.Text()) }) ||
		slices.ContainsFunc(r.job.Sets, func(set helm.Set) bool { return flux.IsUnknown(set.Text.Text()) })
	showsUnknown := func(at source.Span) bool {
		return !at.IsZero() && flux.IsUnknown(at.File.Line(at.Line()).Through(at.File.Line(at.File.LineOf(at.End))).Text())
	}
	count := len(outcome.Findings)
	outcome.Findings = slices.DeleteFunc(slices.Clone(outcome.Findings), func(found *finding.Finding) bool {
		if found.Rule == finding.UnreadKey || found.Rule == finding.MisspeltKey || found.Rule == finding.MisplacedKey {
			return false
		}
		isSetting := !found.Cause.IsZero() && slices.Contains(r.job.ValueFiles, found.Cause.File)
		switch {
		case hasUnknown && (showsUnknown(found.Cause) || slices.ContainsFunc(found.Trail, func(step finding.Step) bool { return showsUnknown(step.At) })):
			return true
		case r.lacksValues && isSetting:
			return slices.Contains([]*finding.Rule{finding.ValuesMissing, finding.ValuesRefused, finding.ValuesSchema, finding.NilAccess, finding.KubeRequired}, found.Rule)
		}
		return r.lacksValues && deploy.WantsValues(found, "")
	})
	if len(outcome.Findings) < count {
		if skipUnknown(&outcome.List); outcome.Failed && !outcome.HasErrors() {
			outcome.Failed, outcome.Partial, outcome.Outputs = false, true, nil
		}
	}
	return outcome
}
