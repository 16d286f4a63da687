//go:build !nokustomize

package flux

import (
	"path"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/helm"
)

// Releases implements deploy.Releaser.
func (r *resource) Releases(session *deploy.Session, loaded *helm.Chart) []deploy.Release {
	if r.id().kind != flux.HelmRelease {
		return nil
	}
	s := r.open(session)
	opened, _ := s.newRelease()
	opened.job.Chart, opened.job.APIVersions = loaded, opened.apiVersions()
	opened.addValues()
	list := finding.List{Findings: s.refusals.Findings}
	if opened.lacksValues {
		list.Skip("Some values of "+s.title(), "they are in an object that is not among the files")
	}
	return []deploy.Release{{Chart: s.chartName(), Job: opened.job, List: list}}
}

// chartName is empty where only a source that is not among the files could tell.
func (s *scope) chartName() string {
	reference := s.spec("chartRef")
	if !reference.Exists() {
		return path.Base(s.spec("chart", "spec", "chart").String())
	}
	found, _ := s.find(s.refers(reference, ""))
	switch {
	case found == nil, found.kind == flux.ExternalArtifact:
		return ""
	case found.kind == flux.OCIRepository:
		return path.Base(found.Text("spec", "url"))
	}
	return path.Base(found.Text("spec", "chart"))
}
