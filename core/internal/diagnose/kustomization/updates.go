package kustomization

import (
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

// withoutUpdates takes out what is refused only as an update, and hands it to a function, which may be nil. Only the
// finished objects compare with those that the cluster has, so no earlier step can show such a symptom.
func withoutUpdates(observe deploy.Observe, take func(*kube.Symptom)) deploy.Observe {
	return func(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
		symptoms, unchecked := observe(session, documents, own)
		for _, symptom := range symptoms {
			if kube.IsOfUpdate(symptom) && take != nil {
				take(symptom)
			}
		}
		return slices.DeleteFunc(symptoms, kube.IsOfUpdate), unchecked
	}
}

// blameUpdate names the line that gives the field its value.
func (t *Target) blameUpdate(symptom *kube.Symptom) *finding.Finding {
	traced := t.trace(t.objectAt(source.Documents(t.build.Output.Whole())[symptom.Document].Trimmed().Start))
	node, _ := traced.Node.Nearest(symptom.Path)
	origin := traced.Origin(kustomize.RouteTo(traced.Node, node.Path()))
	found := blame(symptom, traced, origin)
	if found.Change = symptom.Change; origin.Step != nil && origin.Step.Field == kustomize.Charts {
		explained := t.explain(node.Span)
		found.Cause, found.Trail = origin.Step.Node.Headline(), slices.Concat(explained.Values, explained.Templates)
	}
	return found
}
