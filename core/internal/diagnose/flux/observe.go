//go:build !nokustomize

package flux

import (
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/kube"
	kobject "leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// applying shows the API server a build's objects as Flux sends them. It blames what variables bring about itself,
// since no step of the build does.
type applying struct {
	*build
	// explained are the mistakes in variables, whose symptoms need no finding of their own.
	explained []lint
	findings  []*finding.Finding
}

func (a *applying) observe(observe deploy.Observe) deploy.Observe {
	return func(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
		// A chart of helmCharts never gets here, so the documents are the build's.
		if len(documents) != len(a.given) {
			return observe(session, documents, own)
		}
		sent := slices.Clone(documents)
		for i, one := range a.given {
			if sent[i].Namespace = ""; a.unmarked[i] != textOf(one) {
				sent[i].At = source.NewFile(one.Document.File.Name, a.unmarked[i], source.Rendered).Whole()
			}
		}
		a.findings = append(a.findings, a.withoutNamespace())
		symptoms, unchecked := observe(session, sent, own)
		symptoms, unchecked = withoutUnknown(symptoms, unchecked, func(symptom *kube.Symptom) bool {
			return isOfUnknown(symptom) && (a.isAdrift() || a.variables.runs || flux.IsEncrypted(symptom.Node.Span.Text()))
		})
		for _, symptom := range symptoms {
			a.normalise(symptom, symptoms)
		}
		return slices.DeleteFunc(slices.DeleteFunc(symptoms, a.isOfPart), a.isOfVariable), unchecked
	}
}

// isOfPart allows for an object that says how it is applied, which may only be some fields of one that is there.
func (a *applying) isOfPart(symptom *kube.Symptom) bool {
	one := a.given[symptom.Document]
	if symptom.Kind != kobject.Missing || one.Text("metadata", "annotations", flux.KustomizeGroup+"/ssa") == "" {
		return false
	}
	a.remarks.Skip("The required fields of "+idOf(one.Data).title(), "it has the annotation `ssa`, and may only add to an object that the cluster has")
	return true
}

// normalise allows for Flux passing built-in kinds through their Go types, which drops unknown fields.
func (a *applying) normalise(symptom *kube.Symptom, all []*kube.Symptom) {
	one := a.given[symptom.Document]
	kind := one.Text("kind")
	if symptom.Kind != kobject.UnknownField || symptom.Severity != finding.Error || schema.Lookup(one.Text("apiVersion"), kind) == nil ||
		strings.HasSuffix(kind, "Role") || kind == "CustomResourceDefinition" || kind == "APIService" {
		return
	}
	if !slices.ContainsFunc(all, func(other *kube.Symptom) bool {
		return other.Document == symptom.Document && other.Kind == kobject.WrongType
	}) {
		symptom.Severity, symptom.Upstream = finding.Warning, ""
		symptom.Message += " Flux drops it in silence."
	}
}

const quotesAreLost = "Quotes around a variable are gone before Flux substitutes it: put them inside the variable's value."

func retyped(of id, symptom *kube.Symptom) string {
	return "In " + of.title() + ", " + code(symptom.Path.String()) + " must be a string, but is " + string(finding.ShapeOf(symptom.Node.Value())) +
		" after substitution. " + quotesAreLost
}

// isOfVariable takes over a symptom in a field that has a variable.
func (a *applying) isOfVariable(symptom *kube.Symptom) bool {
	one := a.given[symptom.Document]
	for _, known := range a.explained {
		if known.document == one.Document && known.path.Equal(symptom.Path) {
			if known.Rule != finding.RetypedVariable && symptom.Severity == finding.Error && known.Severity != finding.Error {
				known.Severity, known.Upstream = finding.Error, symptom.Upstream
				known.Message += " " + symptom.Message
			}
			return true
		}
	}
	uses := a.usesAt(one, symptom.Path)
	if len(uses) == 0 || symptom.Kind == kobject.UnknownField {
		return false
	}
	used := one.Field(symptom.Path...)
	found := manifest.Blame(symptom)
	found.Cause, found.Trail, found.Candidates, found.Change = used.At(), nil, nil, symptom.Change
	variable := a.variableAt(one, symptom.Path)
	switch {
	case symptom.Kind == kobject.WrongType && slices.Contains(symptom.Want, "string"):
		found.Rule, found.Message = finding.RetypedVariable, retyped(idOf(one.Data), symptom)
	case variable != nil:
		found.Cause = variable.field.At()
		a.findings = append(a.findings, found.Then(used.At(), "used here"))
		return true
	}
	for _, use := range uses {
		if set, isSet := a.variables.set[use.Name]; isSet {
			found.Then(set.field.At(), "the value of %s", code(use.Name))
		}
	}
	a.findings = append(a.findings, found)
	return true
}

// withoutNamespace finds the objects that Flux has no namespace for. Only kinds that are known to need one count.
func (a *applying) withoutNamespace() (found *finding.Finding) {
	if a.isAdrift() {
		return nil
	}
	for _, one := range a.given {
		apiVersion, own := one.Text("apiVersion"), idOf(one.Data)
		builtIn := schema.Lookup(apiVersion, own.kind)
		switch {
		case own.namespace != "" || (builtIn == nil || !builtIn.Namespaced) && !flux.IsOwn(apiVersion):
		case found != nil:
			found.Then(one.Field("metadata", "name").At(), "%s has none either", own.title())
		default:
			found = finding.New(finding.MissingNamespace, one.Field("metadata", "name").At(),
				"%s has no namespace, and Flux has no default. Set `metadata.namespace`, or `targetNamespace` in %s.", own.title(), a.title()).
				Then(a.spec("targetNamespace").At(), "no `targetNamespace` here")
			found.Upstream = one.Title() + " namespace not specified"
		}
	}
	// Without its source, a Kustomization is a part of a cluster, whose rest may patch it.
	if found != nil && a.parent == nil && !a.cluster.deep && a.cluster.isAssumed(a.refers(a.spec("sourceRef"), "")) {
		a.remarks.Skip("The namespace of the objects of "+a.title(), "some have none, which Flux refuses unless what applies it adds a `targetNamespace`")
		return nil
	}
	return found
}
