package core

import (
	"cmp"

	"leadline/core/internal/config"
	"leadline/core/internal/deploy"
	"leadline/core/internal/engine"
	"leadline/core/internal/finding"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// Check follows each target down to its manifests, and reports the mistakes on the way. If a bug in leadline ends the
// work on a target, it returns an error together with the report on the others.
func (e *Engine) Check(request Request) (*Report, error) {
	prover, done, err := e.inner.Check(deploy.Request(request))
	if err != nil {
		return nil, err
	}
	report := newPresenter(prover.Session).report(prover)
	done()
	return report, prover.Result.Crash
}

// Baseline gives the text of a file that holds the report's errors and warnings, for Request.Baseline.
func (r *Report) Baseline() string {
	return config.WriteBaseline(each(r.Findings, func(f Finding) config.Entry {
		return config.Entry{File: f.Cause.File, Rule: f.Rule, Severity: f.Severity, Fingerprint: f.Fingerprint, Deployments: f.Deployments}
	}))
}

// Prove gives the finding with a fingerprint, with its fix or its suggestions. It is for after a Check with SkipProofs.
func (e *Engine) Prove(request Request, fingerprint string) (*Finding, error) {
	prover, found, err := e.inner.Find(deploy.Request(request), fingerprint)
	if err != nil {
		return nil, err
	}
	present := newPresenter(prover.Session)
	present.secrets.LearnResult(prover.Result)
	shown := present.proved([]prove.Proved{prover.Prove(found)})[0]
	present.place(&shown, fingerprint, prove.Reaches([]*finding.Finding{found}, prover.Result.Outline())[0])
	return &shown, prover.Result.Crash
}

// Outputs gives the outputs that the rendered places of a finding count in, whichever deployment printed them.
func (e *Engine) Outputs(request Request, fingerprint string) ([]Output, error) {
	_, found, err := e.inner.Find(deploy.Request(request), fingerprint)
	if err != nil {
		return nil, err
	}
	return each(deploy.OutputsOf(found), outputOf), nil
}

// Fix applies the proved fixes of errors and warnings until none is left. It never applies a suggestion. It changes
// neither the workspace nor Options.FS: the caller writes the changes.
func (e *Engine) Fix(request Request) (*Repair, error) {
	prover, err := e.inner.CheckAnew(deploy.Request(request))
	if err != nil {
		return nil, err
	}
	present := newPresenter(prover.Session)
	present.secrets.LearnResult(prover.Result)
	fixed := prover.Repair()
	var edits []source.Edit
	for _, found := range fixed {
		edits = append(edits, found.Fix.Edits...)
	}
	files, err := engine.EditedFiles(present.session, prover.Session, edits)
	if err = cmp.Or(prover.Result.Crash, err); err != nil {
		return nil, err
	}
	return &Repair{Report: *present.report(prover), Fixed: present.proved(fixed), Changes: each(files, present.change)}, nil
}
