package kustomization

import (
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

// beforeRenaming finds where a reference was written, since a prefix or a hash changes it along with its target.
func beforeRenaming(symptom *kube.Symptom, traced *kustomize.Object, origin kustomize.Origin) kustomize.Origin {
	if symptom.Kind != object.OutOfOrder && symptom.Kind != object.UnmatchedReference || origin.Step == nil || origin.Mirrors {
		return origin
	}
	route := kustomize.RouteTo(traced.Node, symptom.Path)
	if first := traced.Locate(traced.FirstStep(func(then *source.Node) bool { return route.At(then) != nil }), route); first.Exact() {
		return first
	}
	return origin
}

// addTarget leads on to the other object of a symptom. Where only that one has been changed, the change is the cause.
func (t *Target) addTarget(found *finding.Finding, symptom *kube.Symptom, isUnchanged bool) {
	related := symptom.Related[0]
	if related.Span.File != t.build.Output {
		return
	}
	target := t.trace(t.objectAt(related.Span.Start))
	origin := target.Origin(kustomize.RouteTo(target.Node, related.Path()))
	if isUnchanged && origin.Exact() && origin.Step.IsPatch() {
		found.Then(found.Cause, "what it no longer suits")
		found.Cause = origin.Node.Headline()
	}
	found.Then(place(target), "%s", manifest.RelatedNote(symptom))
}
