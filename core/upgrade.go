//go:build !nokustomize

package core

import (
	"errors"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
	"leadline/core/internal/upgrade"
)

// Upgrade carries values from one version of a chart to another. Each request has its version as its one target, and
// the values and all other flags are those of after. A values file may also hold Applications or HelmReleases of the
// chart. It changes neither the workspace nor Options.FS: the caller writes the changes.
func (e *Engine) Upgrade(before, after Request) (*Upgrade, error) {
	earlier, err := e.session(before)
	if err != nil {
		return nil, err
	}
	session, err := e.session(after)
	if err != nil {
		return nil, err
	}
	if !session.Request.HasValues() {
		return nil, errors.New("there are no values to carry: give a values file")
	}
	result, err := upgrade.Run(earlier, session, func(file *source.File) []deploy.Resource { return tools.Resources(session, file) })
	if err != nil {
		return nil, err
	}
	present := newPresenter(session)
	present.secrets.LearnEdits(result.Edits)
	for _, changed := range result.Defaults {
		present.learnOffer(&prove.Offer{Effect: changed.Effect})
	}
	shown := &Upgrade{Complete: result.IsComplete, Changes: []Change{}}
	shown.Findings, shown.Unchecked = present.proved(result.Findings), present.unchecked(result.Unchecked)
	shown.Coverage, shown.Deployments = Coverage{Checked: result.Studied, Total: result.Releases}, []Deployment{}
	shown.Defaults = each(result.Defaults, present.changedDefault)
	var files []*source.File
	edited, _ := session.Edited(result.Edits, nil)
	for _, edit := range result.Edits {
		if file := edit.At.File; edited != nil && !slices.Contains(files, file) {
			after, err := edited.Files.File(file.Name)
			if err != nil {
				return nil, err
			}
			files, shown.Changes = append(files, file), append(shown.Changes, present.change(file, after))
		}
	}
	if len(result.Edits) > 0 && edited == nil {
		return nil, errors.New("the rewrites overlap, which is a bug in leadline")
	}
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
