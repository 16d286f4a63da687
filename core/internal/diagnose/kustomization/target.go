// Package kustomization finds the line behind each failure of `kustomize build`, each entry that it passes over in
// silence, and each object of its output that the API server would refuse.
package kustomization

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

// Options are the circumstances of a build. The zero Options are those of a plain `kustomize build --enable-helm`.
type Options struct {
	// Root is the folder that no path may leave. If it is "", that is the git checkout, or else the current directory.
	Root string
	// Flags are those of `kustomize build`, and FlagsAt is where they are written. Without FlagsKnown, Helm is enabled.
	Flags      []string
	FlagsAt    source.Span
	FlagsKnown bool
	Edits      *kustomize.Edits
	kustomize.Setting
	// NoCharts, if it is set, says why `helmCharts` is refused.
	NoCharts string
	// Prepared is set if a program runs first, which may write files that the kustomization names.
	Prepared bool
	// KubeVersion and APIVersions, if set, win over those of an entry of helmCharts.
	KubeVersion string
	APIVersions []string
}

// Target is a kustomization. It is not safe for concurrent use.
type Target struct {
	session *deploy.Session
	options Options
	build   *kustomize.Build
	charts  []inflated
	// supply holds what kept charts from being rendered, and used the charts that were.
	supply finding.List
	used   []string
	traced map[*source.Node]*kustomize.Object
}

// Open builds the kustomization in a folder.
func Open(session *deploy.Session, dir string, options Options) *Target {
	if options.Root == "" {
		options.Root = rootOf(session.Files, path.Clean(dir))
	}
	t := &Target{session: session, options: options, traced: map[*source.Node]*kustomize.Object{}}
	t.build = kustomize.Run(session.Files, dir, kustomize.Options{
		Root: options.Root, Edits: options.Edits, Setting: options.Setting, Inflate: t.inflate,
		Unrestricted: slices.Contains(options.Flags, "LoadRestrictionsNone"),
	})
	return t
}

// rootOf lets an overlay reach its bases from wherever in a checkout the command is run.
func rootOf(files *source.Workspace, dir string) string {
	const mostLevels = 12
	root := "."
	if _, inside := source.Relative(root, dir); !inside {
		root = dir
	}
	for above, level := root, 0; level < mostLevels; above, level = path.Join(above, ".."), level+1 {
		if git := path.Join(above, ".git"); files.IsFile(path.Join(git, "HEAD")) || files.IsFile(git) {
			return above
		}
	}
	// With no checkout to go by, a folder that is named from outside may use its neighbours.
	switch {
	case path.IsAbs(root):
		return path.Join(root, "../..")
	case root != ".":
		return path.Clean(strings.Repeat("../", strings.Count(dir+"/", "../")))
	}
	return root
}

// Inputs returns the folders and files that the build used.
func (t *Target) Inputs() []string { return slices.Concat(t.build.Inputs(), t.used) }

// Render gives what `kustomize build` prints.
func (t *Target) Render() deploy.Rendering {
	rendering := deploy.Rendering{Outcome: t.outcome()}
	for _, chart := range t.charts {
		rendering.Merge(chart.rendering.List)
	}
	if rendering.Printed = rendering.Outputs; t.build.Output != nil {
		rendering.YAML = t.build.Output.Text()
	}
	return rendering
}

func (t *Target) outcome() deploy.Outcome {
	outcome := deploy.Outcome{List: t.failures()}
	outcome.Partial = len(outcome.Unchecked) > 0
	outcome.Failed = outcome.HasErrors() || slices.ContainsFunc(t.charts, func(chart inflated) bool { return chart.rendering.HasErrors() })
	if output := t.build.Output; output != nil {
		outcome.Outputs = []deploy.Output{{File: output, Documents: source.Documents(output.Whole()), Explain: t.explain, Origin: t.origin}}
	}
	return outcome
}

// Diagnose adds what Kustomize does not complain of.
func (t *Target) Diagnose(observe deploy.Observe) deploy.Outcome {
	result := t.outcome()
	var refused []*kustomize.Step
	if t.build.Output != nil {
		// An object that lacks a patch, or that a plugin would still change, says nothing of the real one.
		if !result.Failed && !slices.ContainsFunc(t.build.Top.All(), leavesObjectsUnfinished) {
			var symptoms finding.List
			symptoms, refused = t.symptoms(withoutUpdates(observe, func(symptom *kube.Symptom) { result.Add(t.blameUpdate(symptom)) }))
			result.Merge(symptoms)
			result.Add(t.staleNames()...)
		}
		for _, miss := range t.build.Misses() {
			result.Add(t.missed(miss))
		}
		result.Add(slices.Concat(t.idleDeletions(), t.replacedEntries(), t.doubledTags())...)
	}
	result.Merge(t.chartFindings(withoutUpdates(observe, nil), refused))
	result.Add(t.repeatedKeys()...)
	return result
}

func leavesObjectsUnfinished(step *kustomize.Step) bool {
	return step.Dropped() && (step.Field == kustomize.Transformers || step.Field == kustomize.Components || step.Field == kustomize.Vars ||
		step.Field == kustomize.Replacements || step.IsPatch() && step.Text == nil)
}

// Values gives those of the charts in helmCharts.
func (t *Target) Values() deploy.Values {
	values := deploy.Values{List: t.failures()}
	for _, chart := range t.charts {
		values.Sets = append(values.Sets, chart.target.Values().Sets...)
	}
	return values
}

// repeatedKeys finds the fields that a kustomization has twice, of which Kustomize keeps the last.
func (t *Target) repeatedKeys() []*finding.Finding {
	if t.build.Top == nil {
		return nil
	}
	findings := syntax.Repeated(t.build.Top.File.YAML().First())
	for _, step := range t.build.Top.All() {
		if step.Inner != nil {
			findings = append(findings, syntax.Repeated(step.Inner.File.YAML().First())...)
		}
	}
	return findings
}

var (
	code   = finding.Code
	codes  = object.Codes
	text   = kustomize.Text
	within = kustomize.Within
)

// title names an object as "Deployment `web`".
func title(object *kustomize.Object) string {
	return text(object.Node, "kind") + " " + code(object.Name())
}

// place returns where an object came in.
func place(object *kustomize.Object) source.Span {
	switch {
	case object.Written != nil:
		return within(object.Written, "metadata", "name").Headline()
	case object.Added != nil:
		return within(object.Added.Node, "name").Headline()
	}
	return source.Span{}
}
