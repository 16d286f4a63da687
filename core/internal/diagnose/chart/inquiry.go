package chart

import (
	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
)

// reach is how far an inquiry follows the output.
type reach bool

const (
	helmOnly    reach = false
	withCluster reach = true
)

type inquiry struct{ *evidence.Case }

func newInquiry(c *evidence.Case, _ reach) *inquiry { return &inquiry{c} }

func (q *inquiry) refusals() []*finding.Finding {
	var found []*finding.Finding
	for _, failure := range q.Result.Failures {
		found = append(found, Explain(failure))
	}
	return found
}

func (q *inquiry) findings() finding.List {
	return finding.List{Findings: q.refusals(), Unchecked: q.Result.Unchecked}
}
