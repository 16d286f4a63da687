//go:build !nokustomize

package core

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
	"leadline/core/internal/upgrade"
)

// Upgrade carries values from one version of a chart to another. Each request has its version as its one target, and
// the values and all other flags are those of after. A values file may also hold Applications or HelmReleases of the
// chart. It changes neither the workspace nor Options.FS: the caller writes the changes.
func (e *Engine) Upgrade(before, after Request) (*Upgrade, error) {
	result, err := e.inner.Upgrade(deploy.Request(before), deploy.Request(after))
	if err != nil {
		return nil, err
	}
	present := newPresenter(result.Session)
	present.secrets.LearnEdits(result.Edits)
	for _, changed := range result.Defaults {
		present.secrets.LearnEffect(changed.Effect)
	}
	shown := &Upgrade{Complete: result.IsComplete}
	shown.Findings, shown.Unchecked = present.proved(result.Findings), present.unchecked(result.Unchecked)
	shown.Coverage, shown.Deployments = Coverage{Checked: result.Studied, Total: result.Releases}, []Deployment{}
	shown.Defaults, shown.Changes = each(result.Defaults, present.changedDefault), each(result.Files, present.change)
	return shown, nil
}

func (p *presenter) changedDefault(changed upgrade.Default) ChangedDefault {
	// A value is masked by its key.
	masked := func(value any) any {
		hidden, _ := source.Path{changed.Path.Key()}.In(p.secrets.Data(map[string]any{changed.Path.Key(): value}))
		return hidden
	}
	return ChangedDefault{
		Path: changed.Path.String(), Before: masked(changed.Before), After: masked(changed.After),
		Origin: p.rangeOf(changed.At), Effect: p.sentence(changed.Effect.Describe(p.secrets.Data)),
	}
}
