package chart

import (
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/prove"
)

// Beside holds the other values files that lie beside a chart, where one of them is taken for an environment. Layers set
// other keys than that one, and Rivals much the same.
type Beside struct{ Layers, Rivals []string }

// consult reads them all, since their keys decide which are which.
func (t *Target) consult() {
	for _, name := range slices.Concat(t.beside.Layers, t.beside.Rivals) {
		t.session.Files.IsFile(name)
	}
}

// over returns the job with some files given before its own.
func (t *Target) over(names []string) helm.Job {
	job := t.job
	job.ValueFiles = nil
	for _, name := range names {
		if file, err := t.session.Files.File(name); err == nil {
			job.ValueFiles = append(job.ValueFiles, file)
		}
	}
	job.ValueFiles = append(job.ValueFiles, t.job.ValueFiles...)
	return job
}

// takeLayers gives the job the other files too, if Helm refuses it less with them.
func (t *Target) takeLayers() {
	failures := len(t.opened.Failures(t.opened.Result))
	if failures == 0 {
		return
	}
	if t.consult(); len(t.beside.Layers) == 0 {
		return
	}
	if layered := evidence.Open(t.session, t.over(t.beside.Layers)); len(layered.Failures(layered.Result)) < failures {
		t.job, t.opened = layered.Result.Job, layered
	}
}

// excuseLayers lowers the findings that end once the other files are given too. No file says which of them go together.
func (t *Target) excuseLayers(findings []*finding.Finding, observe deploy.Observe) []*finding.Finding {
	if len(t.beside.Layers)+len(t.beside.Rivals) == 0 {
		return findings
	}
	own := t.job.ValueFiles[len(t.job.ValueFiles)-1].Name
	excuse := func(names []string, severity finding.Severity) {
		isOpen := func(found *finding.Finding) bool {
			return found.Severity != finding.Info && found.Severity != severity && deploy.WantsValues(found, own)
		}
		if !slices.ContainsFunc(findings, isOpen) {
			return
		}
		if t.consult(); len(names) == 0 {
			return
		}
		for _, found := range prove.Compare(findings, ForJob(t.session, t.over(names)).Diagnose(observe).Findings).Gone {
			if isOpen(found) {
				found.Excuse(severity, "This shows with "+finding.Code(own)+", and not together with "+finding.Join(finding.Codes(names), "and")+".")
			}
		}
	}
	excuse(t.beside.Layers, finding.Info)
	excuse(t.beside.Rivals, finding.Warning)
	// Encrypted values are not those that the chart gets.
	return slices.DeleteFunc(findings, func(found *finding.Finding) bool {
		return !found.Cause.IsZero() && found.Cause.Outermost().File.IsEncrypted()
	})
}
