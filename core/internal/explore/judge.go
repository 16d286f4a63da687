//go:build !nokustomize

package explore

import (
	"slices"

	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// judge gives the findings behind a suspect, each with its trigger. They are those of an ordinary check with the smallest
// world that shows it, as far as they lie in the chart's own templates.
func (r *runner) judge(one suspect, label string) (findings []*finding.Finding) {
	made := r.run(one.world)
	if !made.shows(one.sign) {
		return nil
	}
	if !one.isUnseen {
		made = r.shrink(made, one.sign)
		one.sign = made.signs[slices.IndexFunc(made.signs, func(other sign) bool { return other.key == one.key })]
	}
	if one.isVain || made.world.has(unlikely) {
		return nil
	}
	causes := r.causes(made, one.sign)
	if len(causes) == 0 {
		return nil
	}
	// The other templates and the schema have their say only now.
	whole := r.runner("")
	replay := whole.supplied(made.world)
	r.work += whole.work
	if isDemand(replay.stop) || !replay.shows(one.sign) || r.breaksSchema(replay.Result) {
		return nil
	}
	given := r.given.Result.Values
	trigger := &finding.Trigger{Target: label, Text: asYAML(replay.world.values(given))}
	trigger.Shown = func(mask func(any) any) string { return asYAML(replay.world.values(mask(given))) }
	for _, found := range causes {
		found.Trigger = trigger
	}
	return causes
}

func (r *runner) breaksSchema(result *helm.Result) bool {
	return slices.ContainsFunc(result.Failures, func(failure *helm.Failure) bool {
		return failure.Stage != helm.StageExecute && failure.Stage != helm.StageYAML &&
			!slices.ContainsFunc(r.given.Result.Failures, func(old *helm.Failure) bool { return old.Stage == failure.Stage && old.Path.Equal(failure.Path) })
	})
}

// stepsPerDiagnosis is what the search for a cause is taken to cost.
const stepsPerDiagnosis = 200_000

func (r *runner) causes(made *run, shown sign) (findings []*finding.Finding) {
	r.work += stepsPerDiagnosis
	job := r.job(r.template, made.world)
	job.Chart.Templates = r.editable.templates
	if len(made.world) > 0 {
		job.ValueFiles[len(job.ValueFiles)-1] = source.NewFile(prove.TriggerFile, asYAML(made.world.values(r.given.Result.Values)), source.Written)
	}
	for _, found := range chart.ForJob(r.given.Session, job).Diagnose(manifest.Inspect).Findings {
		if found.Severity == finding.Info || r.editable.originals[found.Cause.File] == nil || !explains(found, shown) {
			continue
		}
		found.Trail = slices.DeleteFunc(found.Trail, func(step finding.Step) bool {
			return !step.At.IsZero() && step.At.Outermost().File.Name == prove.TriggerFile
		})
		r.editable.restore(found)
		// No file shows that anybody sets these values, so it is no error. Like any check's, a warning on what the
		// person cannot edit is a note.
		if found.Severity == finding.Error {
			found.Severity = finding.Warning
		} else if !found.Cause.Editable() {
			found.Severity = finding.Info
		}
		findings = append(findings, found)
	}
	return findings
}

// ofNotation are the rules for how a template is written, which hold whatever the values mean.
var ofNotation = []*finding.Rule{
	finding.Indentation, finding.Chomping, finding.UnquotedOutput, finding.DocumentSeparator, finding.TemplateScope, finding.SwallowedText,
}

// explains reports whether a finding is the cause of a sign, and rests on nothing that we made up.
func explains(found *finding.Finding, shown sign) bool {
	isMended := slices.ContainsFunc(found.Fixes(), func(fix finding.Fix) bool { return fix.Intent != finding.Guessing })
	switch {
	case shown.isUnseen:
		return found.Cause.String() == shown.key
	case slices.Contains(ofNotation, found.Rule):
		return true
	case found.Rule == finding.PrintedTwice:
		return shown.rule == finding.DuplicateKey
	case found.Rule == finding.MisspeltRead || found.Rule == finding.RawOutput:
		return isMended || !shown.isOurs && found.Severity == finding.Error
	case found.Rule == finding.NilAccess:
		return shown.rule == finding.TemplateError
	}
	return found.Rule == shown.rule && (!shown.isOurs || isMended || found.Rule == finding.DuplicateKey)
}

// editable holds a chart's own templates as files that can be edited. A check blames a packed template only as a last
// resort, as its user cannot change it. Here the chart itself is in question.
type editable struct {
	templates []helm.File
	originals map[*source.File]*source.File
}

func newEditable(own *helm.Chart) editable {
	e := editable{slices.Clone(own.Templates), map[*source.File]*source.File{}}
	for i, template := range own.Templates {
		if !template.File.Editable() {
			e.templates[i].File = source.NewFile(template.File.Name, template.File.Raw(), source.Written)
		}
		e.originals[e.templates[i].File] = template.File
	}
	return e
}

func (e editable) restore(found *finding.Finding) {
	for i, step := range found.Trail {
		if original := e.originals[step.At.File]; original != nil {
			found.Trail[i].At.File = original
		}
	}
	if found.Cause.File = e.originals[found.Cause.File]; !found.Cause.Editable() {
		found.Candidates = nil
	}
}
