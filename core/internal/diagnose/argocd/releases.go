//go:build !nokustomize

package argocd

import (
	"cmp"
	"path"

	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// Releases implements deploy.Releaser.
func (a app) Releases(session *deploy.Session, loaded *helm.Chart) (releases []deploy.Release) {
	config, _ := configOf(session)
	plan := application.Resolve(settingOf(session, config), a.In(releaseOf(session)))
	packed := map[string]*source.File{"values.yaml": loaded.ValuesFile}
	for _, file := range loaded.Files {
		packed[file.Path] = file.File
	}
	for _, one := range plan.Sources {
		inner := *session
		inner.Request.HelmVersion = cmp.Or(inner.Request.HelmVersion, plan.App.Release.Helm())
		p := &part{Source: one, session: &inner}
		if name := p.chartName(); name != "" {
			releases = append(releases, p.releaseWith(name, loaded, packed))
		}
	}
	return releases
}

// chartName is empty for a source that is no chart.
func (p *part) chartName() string {
	if _, name, _ := p.Chart(); name != "" {
		return path.Base(name)
	}
	if file, err := p.session.Files.File(path.Join(p.Dir, "Chart.yaml")); err == nil && p.Type == application.Helm && file.YAML().First().Get("name") != nil {
		return file.YAML().First().Get("name").Text
	}
	if p.Get("helm").Exists() {
		return path.Base(p.Get("path").String())
	}
	return ""
}

func (p *part) releaseWith(name string, loaded *helm.Chart, packed map[string]*source.File) deploy.Release {
	// What is wrong with the way to the chart no longer matters.
	p.Problems, p.Unchecked = nil, nil
	release := deploy.Release{Chart: name, Job: p.Release(packed).Job}
	for _, problem := range p.Problems {
		release.Add(p.explain(problem))
	}
	job := &release.Job
	job.Chart, job.Version, job.APIVersions = loaded, chart.Charts(p.session).Version, p.cluster(job.KubeVersion)
	job.KubeVersion, release.Unchecked = p.session.Request.KubeVersion, p.Unchecked
	return release
}
