package core

import (
	"cmp"
	"io/fs"

	"leadline/core/internal/deploy"
	"leadline/core/internal/prove"
	"leadline/core/internal/review"
)

// Base is an earlier state of the files, which the cluster is taken to hold.
type Base struct {
	// FS stands in for Options.FS. If it is nil, the earlier files are in the workspace, under the Root of Request.
	FS fs.FS `json:"-"`
	// Request is how they were deployed. If it is nil, that is as they are now.
	Request *Request `json:"request,omitempty"`
	// KeepOld has a check cover all deployments and report all findings, and not only what is new.
	KeepOld bool `json:"keepOld,omitempty"`
}

// Comparison says what a report leaves out because its base has it too.
type Comparison struct {
	// Unchanged counts the deployments whose inputs are the same, and Old the findings of the others that are not new.
	Unchanged int `json:"unchanged"`
	Old       int `json:"old"`
}

// Since gives an engine on the same workspace whose checks also find what the cluster would refuse as an update of a
// base. It works only on the deployments whose inputs have changed, and reports only what is new. Its Diff reads the
// files of its first request from the base.
func Since(e *Engine, base Base) *Engine {
	since := *e
	since.base = &base
	return &since
}

func (e *Engine) pair(before, after Request) (*review.Pair, error) {
	files := e.files.Snapshot()
	if e.base.FS != nil {
		files = e.files.On(e.base.FS)
	}
	return review.Since(tools, e.sessionOn(files, before), e.sessionOn(e.files.Snapshot(), after))
}

// start gives a request's session and the way to check it, with the engine's base if it has one.
func (e *Engine) start(request Request) (*deploy.Session, func() *prove.Prover, error) {
	if e.base != nil && hasKustomize {
		pair, err := e.pair(*cmp.Or(e.base.Request, &request), request)
		if err != nil {
			return nil, nil, err
		}
		return pair.After.Session, func() *prove.Prover { return pair.Check(!e.base.KeepOld) }, nil
	}
	if e.base != nil && !e.skipsKustomize {
		return nil, nil, ErrNeedsKustomize
	}
	session, err := e.session(request)
	return session, func() *prove.Prover {
		prover := tools.Check(session)
		if e.base != nil {
			prover.Result.Skip("What the cluster would refuse as an update", "the part of leadline that knows this could not be loaded")
		}
		return prover
	}, err
}
