package core

import (
	"fmt"
	"slices"

	"leadline/core/internal/config"
	"leadline/core/internal/deploy"
	"leadline/core/internal/explore"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// Check follows each target down to its manifests, and reports the mistakes on the way. If a bug in leadline ends the
// work on a target, it returns an error together with the report on the others.
func (e *Engine) Check(request Request) (*Report, error) {
	loan := e.borrow(request)
	prover, err := e.checkWith(request, loan.Lend)
	if err != nil {
		return nil, err
	}
	report := newPresenter(prover.Session).report(prover)
	if prover.Result.Crash == nil {
		loan.Return()
	}
	return report, prover.Result.Crash
}

// borrow takes the work of the last check of a whole repository. What Remotes gives may be another each time.
func (e *Engine) borrow(request Request) *deploy.Loan {
	if len(request.Targets) > 0 || request.AllBranches || e.base != nil || e.skipsKustomize || e.options.Remotes != nil {
		return nil
	}
	return e.last.Borrow(&deploy.Walk{Controllers: tools.Controllers, Validate: tools.Validate})
}

// Baseline gives the text of a file that holds the report's errors and warnings, for Request.Baseline.
func (r *Report) Baseline() string {
	return config.WriteBaseline(each(r.Findings, func(f Finding) config.Entry {
		return config.Entry{File: f.Cause.File, Rule: f.Rule, Severity: f.Severity, Fingerprint: f.Fingerprint, Deployments: f.Deployments}
	}))
}

// Prove gives the finding with a fingerprint, with its fix or its suggestions. It is for after a Check with SkipProofs.
func (e *Engine) Prove(request Request, fingerprint string) (*Finding, error) {
	prover, found, err := e.find(request, fingerprint)
	if err != nil {
		return nil, err
	}
	present := newPresenter(prover.Session).seeing(prover.Result)
	shown := present.proved([]prove.Proved{prover.Prove(found)})[0]
	present.place(&shown, fingerprint, prove.Reaches([]*finding.Finding{found}, prover.Result.Outline())[0])
	return &shown, prover.Result.Crash
}

// Outputs gives the outputs that the rendered places of a finding count in, whichever deployment printed them.
func (e *Engine) Outputs(request Request, fingerprint string) ([]Output, error) {
	_, found, err := e.find(request, fingerprint)
	if err != nil {
		return nil, err
	}
	return each(deploy.OutputsOf(found), outputOf), nil
}

func (e *Engine) find(request Request, fingerprint string) (*prove.Prover, *finding.Finding, error) {
	prover, err := e.check(request)
	if err != nil {
		return nil, nil, err
	}
	at := slices.Index(prove.Fingerprints(prover.Session, prover.Result.Findings), fingerprint)
	if at < 0 {
		return nil, nil, fmt.Errorf("there is no finding %q; check again", fingerprint)
	}
	return prover, prover.Result.Findings[at], nil
}

func (e *Engine) check(request Request) (*prove.Prover, error) {
	return e.checkWith(request, func(*deploy.Session) {})
}

func (e *Engine) checkWith(request Request, prepare func(*deploy.Session)) (*prove.Prover, error) {
	session, check, err := e.start(request)
	if err != nil {
		return nil, err
	}
	if prepare(session); session.Request.AllBranches {
		if !hasKustomize {
			return nil, ErrNeedsKustomize
		}
		check = withBranches(session, check)
	}
	prover := check()
	if !e.skipsKustomize && source.Kept[kube.Inspector](session.Files).HasLeftOut() {
		return nil, ErrNeedsKustomize
	}
	return prover, prover.Result.Lacks(request.Deployment)
}

// withBranches has a check run the charts with other values too. Progress then counts branches.
func withBranches(session *deploy.Session, check func() *prove.Prover) func() *prove.Prover {
	progress := session.Progress
	session.Progress = nil
	return func() *prove.Prover {
		prover := check()
		prover.Explore(func(session *deploy.Session, result *deploy.Result) *prove.Explored {
			return explore.Charts(session, result, progress)
		})
		return prover
	}
}

// Fix applies the proved fixes of errors and warnings until none is left. It never applies a suggestion. It changes
// neither the workspace nor Options.FS: the caller writes the changes.
func (e *Engine) Fix(request Request) (*Repair, error) {
	prover, err := e.check(request)
	if err != nil {
		return nil, err
	}
	first := prover.Session
	present := newPresenter(first).seeing(prover.Result)
	fixed := prover.Repair()
	if prover.Result.Crash != nil {
		return nil, prover.Result.Crash
	}
	repair := &Repair{Report: *present.report(prover), Fixed: present.proved(fixed), Changes: []Change{}}
	var names []string
	for _, found := range fixed {
		for _, edit := range found.Fix.Edits {
			names = append(names, edit.At.File.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		before, err := first.Files.File(name)
		if err != nil {
			return nil, err
		}
		after, err := prover.Session.Files.File(name)
		if err != nil {
			return nil, err
		}
		repair.Changes = append(repair.Changes, present.change(before, after))
	}
	return repair, nil
}
