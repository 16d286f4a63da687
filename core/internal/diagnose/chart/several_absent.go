//go:build nokustomize

package chart

import (
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
)

// The first wasm has no room for these.

func (q *inquiry) blameSeveral(*symptom, *lead, []finding.Candidate) *diagnosis { return nil }

func (q *inquiry) isOnlyDepth(*symptom, finding.Candidate, []finding.Candidate) bool { return false }

func (q *inquiry) blameRepeat(*symptom, *lead) *diagnosis { return nil }

func (q *inquiry) lostValues(*helm.Output) []*finding.Finding { return nil }
