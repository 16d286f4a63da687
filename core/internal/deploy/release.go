package deploy

import (
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
)

// Releaser is a Resource that gives values to charts.
type Releaser interface {
	// Releases gives the jobs that it would run with one chart in the place of each of its own, which need not be at hand.
	Releases(session *Session, chart *helm.Chart) []Release
}

// Release is a job of a resource. Its list says why some of the values cannot be read.
type Release struct {
	// Chart is the name of the chart that the resource asks for, or empty if that is not known.
	Chart string
	Job   helm.Job
	finding.List
}
