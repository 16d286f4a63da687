//go:build nokustomize

package core

// Schema is only in the full build.
func (e *Engine) Schema(Request) (*ChartSchema, error) { return nil, ErrNeedsKustomize }

// Upgrade is only in the full build.
func (e *Engine) Upgrade(_, _ Request) (*Upgrade, error) { return nil, ErrNeedsKustomize }
