//go:build nokustomize

package template

import (
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// The first wasm has no room for these.

func (e *Explainer) astray(_, _ *source.File) []*finding.Finding { return nil }

func (e *Explainer) branchShifts(source.Span) []ranked { return nil }
