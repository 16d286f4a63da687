// Package chart is the target for a Helm chart. It follows each symptom back to the line that causes it.
package chart

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/repo"
	"leadline/core/internal/source"
)

// Charts returns a loader for the Helm that a session asks for.
func Charts(session *deploy.Session) *repo.Charts {
	version, err := helm.ParseVersion(session.Request.HelmVersion)
	if err != nil {
		version, _ = helm.ParseVersion("") // such a request is refused before it gets here
	}
	return &repo.Charts{Files: session.Files, Home: session.Home(), Version: version, Find: session.FindChart, Explain: Explain}
}

// Open returns the plan for a chart's folder or archive, with the values and flags of the session's request. The
// dependencies of a folder that was only found need not be in it, as they need not for a controller.
func Open(session *deploy.Session, name string, found bool, beside Beside) deploy.Plan {
	charts := Charts(session)
	charts.StandsIn = true
	var loaded *helm.Chart
	if found && !session.Files.IsFile(name) {
		root := session.Home()
		if _, inside := source.Relative(root, name); !inside {
			root = path.Dir(name)
		}
		loaded = charts.Folder(root, name, source.NewFile(name, "", source.Argument).Whole)
	} else {
		loaded = charts.AsHelm(name)
	}
	plan := deploy.Plan{Renderer: deploy.Refused(charts.List), Inputs: slices.Concat(charts.Used, session.Request.ValueFiles)}
	if loaded != nil {
		target := forRequest(session, loaded, charts.Version)
		target.beside, target.loading = beside, deploy.Refused(charts.List)
		plan.Renderer = target
	}
	return plan
}

func forRequest(session *deploy.Session, loaded *helm.Chart, version *helm.Version) *Target {
	request := session.Request
	job := helm.Job{
		Chart: loaded, Version: version, ReadFile: session.Files.File,
		ReleaseName: request.ReleaseName, Namespace: request.Namespace, IsUpgrade: request.IsUpgrade,
		KubeVersion: request.KubeVersion, APIVersions: request.APIVersions, ShowOnly: request.ShowOnly,
		IncludeCRDs: request.IncludeCRDs, NoHooks: request.NoHooks, SkipTests: request.SkipTests,
		SkipSchemaValidation: request.SkipSchemaValidation,
	}
	for _, name := range request.ValueFiles {
		if file, err := session.Files.File(name); err == nil {
			job.ValueFiles = append(job.ValueFiles, file)
		}
	}
	for kind, texts := range [...][]string{
		helm.SetJSON: request.SetJSON, helm.SetValue: request.Set, helm.SetString: request.SetString,
		helm.SetFile: request.SetFile, helm.SetLiteral: request.SetLiteral,
	} {
		for _, text := range texts {
			job.Sets = append(job.Sets, helm.NewSet(helm.SetKind(kind), text))
		}
	}
	return ForJob(session, job)
}

// Target is one job of a chart. It runs the job once, whatever it is asked.
type Target struct {
	session *deploy.Session
	job     helm.Job
	beside  Beside
	// loading says why dependencies are absent.
	loading deploy.Refused
	opened  *evidence.Case
}

// ForJob returns the target for a job that an Application or a kustomization describes.
func ForJob(session *deploy.Session, job helm.Job) *Target {
	readAskedFor(session.Files, job)
	return &Target{session: session, job: job}
}

// Case returns the job's result, with the means to trace it and to run it again.
func (t *Target) Case() *evidence.Case {
	if t.opened == nil {
		t.opened = evidence.Open(t.session, t.job)
		t.takeLayers()
	}
	return t.opened
}

// Render gives what helm template prints.
func (t *Target) Render() deploy.Rendering {
	c := t.Case()
	rendering := deploy.Rendering{Outcome: t.outcome(), YAML: c.Result.Text()}
	rendering.Printed = rendering.Outputs
	if rendering.Merge(finding.List{Unchecked: c.Result.Unchecked}); len(c.Failures(c.Result)) > 0 {
		rendering.Add(newInquiry(c, nil).refusals()...)
	}
	return rendering
}

func (t *Target) outcome() deploy.Outcome {
	c := t.Case()
	outcome := deploy.Outcome{Failed: len(c.Failures(c.Result)) > 0, Settings: t.job.ValueFiles}
	outcome.Join(t.loading.Outcome())
	for _, template := range t.job.Chart.Templates {
		outcome.Templates = append(outcome.Templates, template.File)
	}
	printed := map[*helm.Output][]source.Span{}
	for _, document := range c.Result.Documents() {
		printed[document.Output] = append(printed[document.Output], document.Span)
	}
	for _, crd := range c.Result.CRDs {
		if t.job.IncludeCRDs {
			output := deploy.Output{File: source.NewFile(crd.Path, crd.File.Text(), source.Rendered)}
			for _, document := range crd.File.Documents() {
				output.Documents = append(output.Documents, output.File.Span(document.Start, document.End))
			}
			outcome.Outputs = append(outcome.Outputs, output)
		}
	}
	for _, output := range slices.SortedFunc(slices.Values(c.Result.Outputs), byDepthAndName) {
		broken := output.Err != nil || slices.ContainsFunc(output.Documents, func(d *helm.Document) bool { return d.Err != nil })
		if (broken || len(printed[output]) > 0) && !c.IsUnknown(output) {
			outcome.Outputs = append(outcome.Outputs, deploy.Output{File: output.File, Broken: broken, Documents: printed[output], Explain: c.Explain})
		}
	}
	return outcome
}

func byDepthAndName(a, b *helm.Output) int {
	return cmp.Or(len(a.Scope.Prefix)-len(b.Scope.Prefix), strings.Compare(a.Name, b.Name))
}

// Diagnose gives the mistakes in the values and the templates, down to what the API server would refuse.
func (t *Target) Diagnose(observe deploy.Observe) (outcome deploy.Outcome) {
	evidence.WithUses(t.session, t.job, func() {
		outcome = t.outcome()
		outcome.Merge(newInquiry(t.Case(), observe).findings())
	})
	outcome.Findings = t.excuseLayers(outcome.Findings, observe)
	return outcome
}

// Values gives the merged values.
func (t *Target) Values() deploy.Values {
	if len(t.beside.Layers) > 0 {
		t.Case()
	}
	merged := helm.Merge(t.job)
	var values deploy.Values
	values.Merge(finding.List(t.loading))
	for _, failure := range merged.Failures {
		values.Add(Explain(failure))
	}
	if len(merged.Scopes) == 0 {
		return values
	}
	origins := func(path source.Path) (spans []source.Span) {
		for _, setting := range merged.Origins(path) {
			spans = append(spans, setting.At)
		}
		return spans
	}
	values.Sets = []deploy.ValueSet{{Kind: "values", Title: t.job.Chart.Metadata.Name, Data: merged.Values, Origins: origins, Prefix: merged.PrefixOf, Job: &t.job}}
	return values
}
