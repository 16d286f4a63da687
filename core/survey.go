package core

import (
	"leadline/core/internal/finding"
	"leadline/core/internal/project"
)

// Survey is what a workspace holds, for a front end that has no command line to go by.
type Survey struct {
	// Request is what the person most likely wants checked. It has no targets if the workspace has none.
	Request Request `json:"request"`
	// Settings are those of .leadline.yaml, with the workspace's names. Request guesses at none of them.
	Settings Request `json:"settings"`
	// Targets holds all that could be checked, the likeliest first.
	Targets []Target `json:"targets"`
	// Kinds gives the files that play a part their kind, as in Piece.
	Kinds map[string]string `json:"kinds" jsonschema:"title=FileKind"`
	// Moves says where files belong that lie loose at the top: a template in a chart, a chart in "charts/".
	Moves map[string]string `json:"moves"`
	// Additions holds the text of files that those moves call for: a Chart.yaml for loose templates, and empty values.
	Additions map[string]string `json:"additions"`
	// Paths are those that Applications name in their repository. They show which folder is its root.
	Paths []string `json:"paths"`
}

// Target is something to check or render.
type Target struct {
	Name string `json:"name"`
	// Kind is "applicationset", "application", "flux", "kustomization", "chart" or "manifests".
	Kind string `json:"kind" jsonschema:"enum=applicationset,enum=application,enum=flux,enum=kustomization,enum=chart,enum=manifests"`
	// Chart and Version are the name and the version in a chart's Chart.yaml.
	Chart   string `json:"chart,omitempty"`
	Version string `json:"version,omitempty"`
	// ValueFiles are those that a chart could be given, and Suggested those that it most likely is.
	ValueFiles []string `json:"valueFiles"`
	Suggested  []string `json:"suggested"`
	// Missing lists the dependencies in a repository that a chart's folder does not hold.
	Missing []ChartRef `json:"missing"`
	// HelmVersion is the one that it gets by default.
	HelmVersion string `json:"helmVersion"`
	// Legacy is set if there is something for Migrate to do.
	Legacy bool `json:"legacy,omitempty"`
}

// Survey says what a folder holds, with names that count from there. It passes over hidden and excluded folders.
func (e *Engine) Survey(root string) *Survey {
	found, session := e.inner.Survey(root)
	survey := &Survey{Request: Request(found.Request(session)), Settings: Request(session.Request), Kinds: map[string]string{}, Paths: found.Paths()}
	for name, kind := range found.Kinds {
		survey.Kinds[name] = string(kind)
	}
	survey.Moves, survey.Additions = found.Arrange()
	survey.Targets = each(found.Targets, func(target project.Entry) Target {
		possible, suggested := found.ValueFiles(target, session)
		missing := each(found.Missing(target), func(chart finding.ChartRef) ChartRef { return ChartRef(chart) })
		chart, version := found.ChartOf(target)
		return Target{
			Name: target.Name, Kind: string(target.Kind), Chart: chart, Version: version, ValueFiles: possible, Suggested: suggested, Missing: missing,
			HelmVersion: defaultHelm(target.Kind.IsArgo()), Legacy: found.IsLegacy(target),
		}
	})
	return survey
}
