package engine

import (
	"cmp"
	"fmt"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/explore"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// Check checks a request. Once its results have been used, done leaves the work to the next check.
func (e *Engine) Check(request deploy.Request) (_ *prove.Prover, done func(), _ error) {
	var loan *deploy.Loan
	// Only a check of a whole repository hands its work on.
	if len(request.Targets) == 0 && !request.AllBranches && e.Base == nil && !e.SkipsKustomize {
		loan = e.Last.Borrow(&deploy.Walk{Controllers: e.Tools.Controllers, Validate: e.Tools.Validate})
	}
	prover, err := e.check(request, loan)
	return prover, func() {
		if prover.Result.Crash == nil {
			loan.Return()
		}
	}, err
}

// CheckAnew takes over no work, and leaves none.
func (e *Engine) CheckAnew(request deploy.Request) (*prove.Prover, error) {
	return e.check(request, nil)
}

func (e *Engine) check(request deploy.Request, loan *deploy.Loan) (*prove.Prover, error) {
	session, check, err := e.start(request)
	if err != nil {
		return nil, err
	}
	if loan.Lend(session); session.Request.AllBranches {
		if !IsFull {
			return nil, ErrNeedsKustomize
		}
		check = withBranches(session, check)
	}
	prover := check()
	if !e.SkipsKustomize && source.Kept[kube.Inspector](session.Files).HasLeftOut() {
		return nil, ErrNeedsKustomize
	}
	return prover, prover.Result.Lacks(request.Deployment)
}

// start gives a request's session and the way to check it, with the base if there is one.
func (e *Engine) start(request deploy.Request) (*deploy.Session, func() *prove.Prover, error) {
	if e.Base != nil && IsFull {
		pair, err := e.since(*cmp.Or(e.Base.Request, &request), request)
		if err != nil {
			return nil, nil, err
		}
		return pair.After.Session, func() *prove.Prover { return pair.Check(!e.Base.KeepOld) }, nil
	}
	if e.Base != nil && !e.SkipsKustomize {
		return nil, nil, ErrNeedsKustomize
	}
	session, err := e.Session(request)
	return session, func() *prove.Prover {
		prover := e.Tools.Check(session)
		if e.Base != nil {
			prover.Result.Skip("What the cluster would refuse as an update", "the part of leadline that knows this could not be loaded")
		}
		return prover
	}, err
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

// Find checks a request, and gives the finding with a fingerprint.
func (e *Engine) Find(request deploy.Request, fingerprint string) (*prove.Prover, *finding.Finding, error) {
	prover, err := e.CheckAnew(request)
	if err != nil {
		return nil, nil, err
	}
	at := slices.Index(prove.Fingerprints(prover.Session, prover.Result.Findings), fingerprint)
	if at < 0 {
		return nil, nil, fmt.Errorf("there is no finding %q; check again", fingerprint)
	}
	return prover, prover.Result.Findings[at], nil
}
