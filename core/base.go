package core

import (
	"io/fs"

	"leadline/core/internal/deploy"
	"leadline/core/internal/engine"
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
	since.inner.Base = &engine.Base{FS: base.FS, Request: (*deploy.Request)(base.Request), KeepOld: base.KeepOld}
	return &since
}
