package core

import (
	"sigs.k8s.io/yaml"

	"leadline/core/internal/deploy"
	"leadline/core/internal/engine"
	"leadline/core/internal/objdiff"
	"leadline/core/internal/prove"
	"leadline/core/internal/review"
)

// Diff compares all that two requests deploy, by object and field. A request whose only target is a plain folder
// takes that folder for its Root, unless more of its paths are found in the git checkout around it.
// Random values are the same on both sides.
func (e *Engine) Diff(before, after Request) (*Difference, error) {
	if !engine.IsFull {
		return nil, ErrNeedsKustomize
	}
	pair, err := e.inner.Pair(deploy.Request(before), deploy.Request(after))
	if err != nil {
		return nil, err
	}
	found, err := pair.Diff(e.inner.Base != nil)
	if err != nil {
		return nil, err
	}
	present := newPresenter(pair.After.Session)
	for _, object := range found.Objects {
		present.secrets.LearnData(object.Data)
	}
	shown := &Difference{
		Objects: each(found.Changes, present.objectChange), Unchanged: pair.After.Result.Spared(),
		Findings: present.findings(prove.Arrange(found.Findings, nil)), Unchecked: present.unchecked(found.Unchecked),
	}
	shown.Changes = each(found.Shared(), func(shared review.Shared) SharedChange { return present.shared(shared, shown.Objects) })
	shown.Unrendered = each(found.Unrendered, func(one review.Unrendered) Unrendered {
		return Unrendered{each(one.Files, present.session.Show), each(one.Routes, present.route), present.sentence(one.Why), string(one.Needs)}
	})
	return shown, nil
}

func (p *presenter) shared(shared review.Shared, objects []ObjectChange) SharedChange {
	shown := SharedChange{Change: string(shared.Kind), Objects: shared.Objects, Fields: []FieldChange{}}
	for _, part := range shared.Parts {
		// A cause has no excerpt: its line may be one of a file that only a Secret's generator shows to be secret.
		causes := each(part.Causes, func(cause review.Cause) Cause { return Cause{Location{Range: p.rangeOf(cause.At)}, cause.IsRemoved} })
		if part.Field == review.Whole {
			shown.Causes = causes
			continue
		}
		field := objects[part.Change].Fields[part.Field]
		field.Causes = causes
		shown.Fields = append(shown.Fields, field)
	}
	return shown
}

func (p *presenter) objectChange(change objdiff.Change) ObjectChange {
	object := change.Object()
	shown := ObjectChange{
		Change: string(change.Kind), APIVersion: object.Text("apiVersion"), Kind: object.Text("kind"),
		Namespace: p.secrets.Name(object.Namespace()), Name: p.secrets.Name(object.Name()), Deployment: p.route(object.From),
	}
	if object.Owner.Kind != "" {
		shown.Owner, shown.Route = new(p.owner(object.Owner)), p.route(object.Owner.Route)
	}
	show := func(side objdiff.Object) (any, string) {
		if side.Data == nil {
			return nil, ""
		}
		masked := p.secrets.Data(side.Data)
		text, _ := yaml.Marshal(masked) // decoded data always encodes
		return masked, string(text)
	}
	var before, after any
	before, shown.Before = show(change.Before)
	after, shown.After = show(change.After)
	shown.Fields = each(change.Fields, func(field objdiff.Field) FieldChange {
		was, is := field.Values(before, after)
		return FieldChange{Change: string(field.Kind()), Path: p.secrets.Name(field.Label), Before: was, After: is}
	})
	return shown
}
