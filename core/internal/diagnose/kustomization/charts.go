package kustomization

import (
	"cmp"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

// inflated is an entry of helmCharts, rendered.
type inflated struct {
	step      *kustomize.Step
	target    *chart.Target
	rendering deploy.Rendering
}

func (t *Target) inflate(entry kustomize.Inflation) *source.File {
	at := entry.Step.Node.Headline()
	if t.options.NoCharts != "" {
		t.supply.Add(finding.New(finding.KustomizeField, at, "%s", t.options.NoCharts))
		return nil
	}
	if t.options.FlagsKnown && !slices.Contains(t.options.Flags, "--enable-helm") {
		found := finding.New(finding.KustomizeField, at, "`helmCharts` needs `--enable-helm` among the `kustomize.buildOptions` of argocd-cm.")
		found.Upstream = "Error: must specify --enable-helm"
		t.supply.Add(found.Then(t.options.FlagsAt, "the options of the build"))
		return nil
	}
	charts := chart.Charts(t.session)
	var loaded *helm.Chart
	switch {
	case !slices.Contains([]string{"", "override", "merge", "replace"}, entry.ValuesMerge):
		charts.Add(finding.New(finding.KustomizeField, within(entry.Step.Node, "valuesMerge").Headline(),
			"`valuesMerge` is one of `override`, `merge` and `replace`."))
	case entry.Local != "":
		loaded = charts.Folder(cmp.Or(t.session.Files.MountOf(entry.Local), t.options.Root), entry.Local, entry.Step.Node.Headline)
	case entry.Repo == "" || entry.Name == "":
		charts.Add(finding.New(finding.MissingPath, at,
			"There is no chart at %s, and the entry names no `repo` to pull one from.", code(entry.Dir)))
	default:
		loaded = charts.Named(finding.ChartRef{Repository: entry.Repo, Name: entry.Name, Version: entry.Version}, entry.Step.Node.Headline)
	}
	t.supply.Merge(charts.List)
	if t.used = append(t.used, charts.Used...); loaded == nil {
		return nil
	}
	job := helm.Job{
		Chart: loaded, Version: charts.Version, ValueFiles: valuesOfChart(entry, loaded), Namespace: entry.Namespace,
		ReleaseName: cmp.Or(entry.ReleaseName, entry.NameTemplate), APIVersions: entry.ApiVersions,
		KubeVersion: cmp.Or(t.options.KubeVersion, entry.KubeVersion, t.session.Request.KubeVersion),
		IncludeCRDs: entry.IncludeCRDs, NoHooks: entry.SkipHooks, SkipTests: entry.SkipTests,
	}
	if len(t.options.APIVersions) > 0 {
		job.APIVersions = t.options.APIVersions
	}
	target := chart.ForJob(t.session, job)
	done := inflated{step: entry.Step, target: target, rendering: target.Render()}
	if t.charts = append(t.charts, done); done.rendering.HasErrors() {
		return nil
	}
	return source.NewFile(entry.Name, done.rendering.YAML, source.Rendered)
}

// valuesOfChart orders the files as Kustomize merges them, the weakest first.
func valuesOfChart(entry kustomize.Inflation, loaded *helm.Chart) []*source.File {
	files := []*source.File{entry.Values}
	if len(entry.ValuesInline) > 0 {
		written := within(entry.Step.Node, "valuesInline")
		inline := source.Field{Value: entry.ValuesInline, Origin: source.NodeOrigin{Root: written}}.Document()
		switch entry.ValuesMerge {
		case "replace":
			files = []*source.File{inline}
		case "merge":
			files = []*source.File{inline, cmp.Or(entry.Values, loaded.ValuesFile)}
		default:
			files = append(files, inline)
		}
	}
	return slices.DeleteFunc(append(files, entry.Additional...), func(file *source.File) bool { return file == nil })
}

// chartFindings asks each chart for causes. What the API server would refuse counts only if it is still in the
// kustomization's output, since a patch may put it right.
func (t *Target) chartFindings(observe deploy.Observe, refused []*kustomize.Step) finding.List {
	var list finding.List
	for _, one := range t.charts {
		stands := one.rendering.HasErrors() || slices.Contains(refused, one.step)
		checked := one.target.Diagnose(func(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
			for i := range documents {
				documents[i].Installer = kube.AnyInstaller // Helm only prints them
			}
			symptoms, unchecked := observe(session, documents, own)
			return slices.DeleteFunc(symptoms, func(symptom *kube.Symptom) bool {
				return !stands && (symptom.Severity == finding.Error || symptom.Kind.HasTarget() || symptom.Kind == object.UnexpandedVariable ||
					symptom.Rule == finding.HookAnnotation || symptom.Kind == object.DuplicateKey || symptom.Kind == object.UnknownField)
			}), unchecked
		}).List
		for _, found := range checked.Findings {
			if found.Cause.IsZero() {
				found.Cause = one.step.Node.Headline()
			}
		}
		list.Merge(checked)
	}
	return list
}

// explainChart traces a node of the text that a step of helmCharts gave to the chart's templates and values.
func (t *Target) explainChart(step *kustomize.Step, written *source.Node) (deploy.Explanation, bool) {
	at := slices.IndexFunc(t.charts, func(one inflated) bool { return one.step == step })
	if at < 0 {
		return deploy.Explanation{}, false
	}
	object := documentOf(written)
	for _, output := range t.charts[at].rendering.Outputs {
		for _, document := range output.Documents {
			root := source.ParseYAML(document).First()
			if node := root.At(written.Path()...); node != nil && output.Explain != nil && root.Span.Text() == object.Span.Text() {
				return output.Explain(node.Span), true
			}
		}
	}
	return deploy.Explanation{}, true
}
