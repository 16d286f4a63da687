//go:build nokustomize

package core

// Upgrade is only in the full build.
func (e *Engine) Upgrade(_, _ Request) (*Upgrade, error) { return nil, ErrNeedsKustomize }
