//go:build !nokustomize

// Package chartschema derives a values.schema.json from what a chart's templates read, and where it goes. To refuse
// good values is the worst that a schema can do, so each constraint needs evidence, and any doubt lifts it.
package chartschema

import (
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/mask"
	"leadline/core/internal/reach"
)

// For returns the schema of a chart's folder or archive, or else "" and the errors that stand in the way.
func For(session *deploy.Session, name string) (string, finding.List) {
	// The chart's present schema does not count: the shell may just have emptied it, to write this one.
	bare := *session
	bare.Request = session.Request.ForOthers(session.Home())
	bare.Request.SkipSchemaValidation = true
	renderer := chart.Open(&bare, name, true, chart.Beside{}).Renderer
	list := renderer.Values().List
	target, isLoaded := renderer.(*chart.Target)
	if !isLoaded || list.HasErrors() {
		return "", list
	}
	result := target.Case().Result
	if slices.ContainsFunc(result.Failures, func(failure *helm.Failure) bool { return failure.Stage == helm.StageParse }) {
		return "", target.Render().List
	}
	analysis := reach.Analyse(result.Set.Library(), result.Job.Version, result.Job.Chart, nil)
	switch {
	case analysis.Opaque:
		list.Skip("Which keys the chart reads", "some of its templates are not at hand or cannot be followed, so the schema admits any key")
	case analysis.At().IsWhole() || analysis.At().IsCovered():
		list.Skip("Which keys the chart reads", "a template takes all of `.Values`, so the schema admits any key")
	}
	builder := builder{Analysis: analysis, secrets: mask.New(), conditions: conditionsOn(session, name, result.Job.Chart.Metadata.Name)}
	builder.secrets.LearnData(analysis.Defaults)
	return builder.document(builder.root()), list
}

// describe gives the start of a value's comment. A subchart's comments are left to its own schema.
func (b *builder) describe(value *reach.Value) string {
	const longest = 300
	text, author := value.Comment()
	if author != b.Mounts[0] {
		return ""
	}
	if text = b.secrets.Sentence(text); len(text) <= longest {
		return text
	}
	head := text[:longest]
	if end := max(strings.LastIndex(head, ". ")+1, strings.LastIndex(head, "\n")); end > 0 {
		return head[:end]
	}
	return strings.ToValidUTF8(head[:max(1, strings.LastIndex(head, " "))], "") + " …"
}
