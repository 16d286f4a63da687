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
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// checkFields says what the API server would refuse in the resource.
func (s *scope) checkFields() (list finding.List) {
	symptoms, isKnown := symptomsOf(s.node, s.version)
	if !isKnown {
		list.Skip("The fields of "+code(s.Get("apiVersion").String()), "leadline knows only those of the version that Flux serves today")
	}
	for _, symptom := range symptoms {
		if s.mayPass(symptom) {
			continue
		}
		if found := s.retypedAbove(symptom); found != nil {
			list.Add(found)
		} else {
			list.Add(manifest.Blame(symptom.In(s.Origin)))
		}
	}
	if chart, reference := s.spec("chart"), s.spec("chartRef"); len(symptoms) == 0 && !s.spec().Exists() {
		empty := finding.New(finding.FluxField, s.Get("kind").At(), "%s has no `spec`. The API server takes it, but it deploys nothing.", s.title())
		empty.Severity = finding.Warning
		list.Add(empty)
	} else if s.id().kind == flux.HelmRelease && len(symptoms) == 0 && chart.Exists() == reference.Exists() {
		list.Add(finding.New(finding.FluxField, reference.At(), "%s needs exactly one of `chart` and `chartRef`.", s.title()))
	}
	if len(list.Findings) == 0 {
		list.Add(s.brokenRules()...)
	}
	return list
}

// mayPass allows for values that only the cluster has, and for a parent that patches in what is missing.
func (s *scope) mayPass(symptom *kube.Symptom) bool {
	return isOfUnknown(symptom) || s.cluster.adrift && !s.cluster.unplaced && symptom.Kind == kobject.Missing
}

// brokenRules runs the CEL rules of Flux's own definitions, where the files have those.
func (s *scope) brokenRules() (findings []*finding.Finding) {
	symptoms, _ := manifest.Inspect(s.session, []kube.Document{{At: s.node.Span}}, kube.Options{})
	for _, symptom := range symptoms {
		if symptom.Rule == finding.KubeRule && !s.mayPass(symptom) {
			findings = append(findings, manifest.Blame(symptom.In(s.Origin)))
		}
	}
	return findings
}

// retypedAbove explains a field of the wrong type that a parent's variable gave.
func (s *scope) retypedAbove(symptom *kube.Symptom) *finding.Finding {
	if symptom.Kind != kobject.WrongType || s.parent == nil || !slices.Contains(symptom.Want, "string") {
		return nil
	}
	field := s.Get(symptom.Path...)
	if node := field.Node(); node == nil || node.Kind != source.Scalar || node.Value() == field.Value || field.Map() != nil {
		return nil
	}
	return finding.New(finding.RetypedVariable, field.At(), "%s", retyped(s.id(), symptom))
}

var duration = source.Pattern(`^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`)

// durationHolders are the maps of a spec that have durations.
var durationHolders = []source.Path{
	{}, {"chart", "spec"}, {"install"}, {"install", "strategy"}, {"upgrade"}, {"upgrade", "strategy"}, {"test"}, {"rollback"}, {"uninstall"},
}

// symptomsOf checks an object of one of Flux's kinds. It reports false if the fields are not known.
func symptomsOf(root *source.Node, version flux.Version) ([]*kube.Symptom, bool) {
	apiVersion, kind := kustomize.Text(root, "apiVersion"), kustomize.Text(root, "kind")
	served := flux.Served(apiVersion, kind)
	invalid := func(node *source.Node, message string) *kube.Symptom {
		return &kube.Symptom{Kind: kobject.InvalidValue, Rule: finding.FluxField, Severity: finding.Error, Node: node, Path: node.Path(), Message: message}
	}
	switch {
	case served != "" && apiVersion != served && version >= flux.Usual:
		symptom := invalid(root.Get("apiVersion"), "Flux "+version.String()+" serves a "+kind+" only as "+code(served)+".")
		symptom.Replace = served
		return []*kube.Symptom{symptom}, true
	case apiVersion != served:
		return nil, false
	}
	reader := &kobject.Reader{Arrives: func(since schema.Version) string { return " It needs Flux " + flux.Version(since).String() + "." }}
	symptoms := reader.Check(root, version.TypeOf(kind))
	for _, symptom := range symptoms {
		symptom.Rule = finding.FluxField
	}
	for _, holder := range durationHolders {
		for _, key := range []string{"interval", "retryInterval", "timeout"} {
			node := root.At("spec").At(holder...).At(key)
			text, isText := node.Value().(string)
			if _, isNumber := node.Value().(float64); isNumber {
				// Quotes would mend the type, and still leave no duration.
				text = node.Resolved().Text
				symptoms = slices.DeleteFunc(symptoms, func(symptom *kube.Symptom) bool { return symptom.Node == node && symptom.Kind == kobject.WrongType })
			} else if !isText || duration().MatchString(text) {
				continue
			}
			if !slices.ContainsFunc(symptoms, func(symptom *kube.Symptom) bool {
				return symptom.Kind == kobject.UnknownField && node.Path().HasPrefix(symptom.Path)
			}) {
				symptoms = append(symptoms, invalid(node, code(text)+" is no duration for "+code(key)+
					". Flux takes a number with `ms`, `s`, `m` or `h`, such as `10m` or `1h30m`."))
			}
		}
	}
	return symptoms, true
}

// knowingFlux adds the fields of Flux's sources to what is observed, and leaves resources to themselves.
func knowingFlux(observe deploy.Observe, version flux.Version) deploy.Observe {
	return func(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
		symptoms, unchecked := observe(session, documents, own)
		for i, document := range documents {
			if text := document.At.Text(); !strings.Contains(text, ".toolkit.fluxcd.io/v") {
				continue
			}
			head := deploy.HeadOf(document.At)
			deploys := flux.Deploys(head.APIVersion, head.Kind)
			root := source.ParseYAML(document.At).First()
			if flux.Served(head.APIVersion, head.Kind) == "" || root == nil {
				continue
			}
			found, isKnown := []*kube.Symptom(nil), true
			if !deploys {
				found, isKnown = symptomsOf(root, version)
			}
			if !isKnown {
				continue
			}
			for _, symptom := range found {
				symptom.Document = i
			}
			symptoms = append(slices.DeleteFunc(symptoms, func(symptom *kube.Symptom) bool {
				// Our own list of fields stands in for a definition's schema, but not for its rules.
				isRule := !deploys && len(found) == 0 && (symptom.Rule == finding.KubeRule || symptom.Kind == kobject.Immutable)
				return symptom.Document == i && !isRule && symptom.Kind != kobject.DuplicateObject && symptom.Kind != kobject.DuplicateKey &&
					!symptom.Path.HasPrefix(source.Path{"metadata"})
			}), found...)
			unchecked = slices.DeleteFunc(slices.Clone(unchecked), func(entry finding.Unchecked) bool {
				return entry.Undefined == finding.Type{APIVersion: head.APIVersion, Kind: head.Kind}
			})
		}
		return symptoms, unchecked
	}
}

// isOfUnknown reports whether a symptom is about a value that only the cluster has.
func isOfUnknown(symptom *kube.Symptom) bool {
	if symptom.Kind == kobject.UnknownField || symptom.Kind == kobject.InvalidKey {
		return flux.IsUnknown(symptom.Node.Name)
	}
	return slices.ContainsFunc(slices.Concat([]*source.Node{symptom.Node}, symptom.Related, symptom.Read), func(node *source.Node) bool {
		return (symptom.Kind != kobject.Missing || node.Kind == source.Scalar) && flux.IsUnknown(node.Span.Text())
	})
}

const unknownValues = "Values that only the cluster has"

func withoutUnknown(symptoms []*kube.Symptom, unchecked []finding.Unchecked, isUnknown func(*kube.Symptom) bool) ([]*kube.Symptom, []finding.Unchecked) {
	list, count := finding.List{Unchecked: slices.Clone(unchecked)}, len(symptoms)
	if symptoms = slices.DeleteFunc(symptoms, isUnknown); len(symptoms) < count {
		skipUnknown(&list)
	}
	return symptoms, list.Unchecked
}

func skipUnknown(list *finding.List) {
	list.Skip(unknownValues, "they are encrypted with SOPS, or are variables whose values are not in the files")
}

// setNamespace returns the edits that add a namespace to a reference.
func setNamespace(reference source.Field, namespace string) []source.Edit {
	return yamledit.SetField(reference, source.Path{"namespace"}, source.QuoteIfNeeded(namespace))
}
