package kube

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// placed is an object where it goes.
type placed struct {
	*summary
	document int
	home     string
}

type identity struct {
	groupKind
	namespace, name string
}

// across finds the mistakes that show only between objects, and those that the API server lets pass.
func (r *inspection) across(objects []placed, skipped *finding.List) (symptoms []*Symptom) {
	all, known := newRelease(r, objects), map[identity]placed{}
	for _, o := range objects {
		// Hooks come and go, so two of them may share a name.
		if o.name == "" || o.isHook() {
			continue
		}
		id := identity{o.groupKind, o.home, o.name}
		if !o.namespaced {
			id.namespace = ""
		}
		if first, repeated := known[id]; repeated {
			symptoms = append(symptoms, r.between(o, first, object.DuplicateObject, namePath,
				"%s is described twice, so one replaces the other or fails to install. Keep one, or give them different names.", o.title))
		}
		known[id] = o
	}
	for _, o := range objects {
		if o.faulty {
			continue
		}
		for _, one := range o.slips {
			symptoms = append(symptoms, r.placeSlip(o, one))
		}
		symptoms = append(symptoms, all.unmatchedUses(o)...)
		symptoms = append(symptoms, all.outOfOrder(o)...)
		symptoms = append(symptoms, r.unmetNeeds(o, all, known)...)
	}
	if !all.affords(0) {
		skipped.Skip("some of the references between objects", "There are too many to compare.")
	}
	return symptoms
}

// unmetNeeds finds a Service that selects no pod, and a port that its pods or its Service lack.
func (r *inspection) unmetNeeds(o placed, all *release, known map[identity]placed) (symptoms []*Symptom) {
	var selected []placed
	if o.groupKind == serviceKind {
		if selected = selectedBy(o, all.pods); len(selected) == 0 {
			symptoms = append(symptoms, all.missedPods(o)...)
		}
	}
	for _, wanted := range o.needs {
		targets := selected
		if service := known[identity{serviceKind, o.home, wanted.service}]; service.summary != nil && len(service.offers) > 0 {
			targets = []placed{service}
		} else if service.summary == nil && wanted.service != "" {
			symptoms = append(symptoms, all.misnamedService(o, wanted)...)
		}
		if len(targets) > 0 && !slices.ContainsFunc(targets, wanted.mayBeMetBy) {
			symptoms = append(symptoms, r.unmatched(o, wanted, targets[0]))
		}
	}
	return symptoms
}

var namePath = source.Path{"metadata", "name"}

func (r *inspection) placeSlip(o placed, one slip) *Symptom {
	symptom := one.Symptom
	symptom.Document, symptom.Object, symptom.Severity = o.document, o.kind+"/"+o.name, symptom.Rule.Severity
	symptom.Path, symptom.Node = o.prefix.With(one.Path...), r.node(o, one.Path)
	if one.MoveTo != nil {
		symptom.MoveTo = o.prefix.With(one.MoveTo...)
	}
	for _, path := range one.related {
		symptom.Related = append(symptom.Related, r.node(o, path))
	}
	return &symptom
}

// misnamedService finds an Ingress's backend that is not here, beside a Service of a like name that nothing leads to.
func (r *release) misnamedService(o placed, wanted need) []*Symptom {
	for _, twin := range r.search() {
		if twin.groupKind != serviceKind || twin.home != o.home || r.used[reference{twin.kind, twin.name}] || r.hasOperands || !wanted.mayBeMetBy(twin) {
			continue
		}
		// A chart's names are often the release's and its own, joined.
		if finding.IsTypo(wanted.service, twin.name) || strings.HasPrefix(twin.name, wanted.service+"-") || strings.HasSuffix(twin.name, "-"+wanted.service) {
			return r.misnamed(o, reference{twin.kind, wanted.service}, wanted.path.Parent().Parent().With("name"), twin)
		}
	}
	return nil
}

func selectedBy(service placed, pods map[podLabel][]placed) []placed {
	var fewest []placed
	for key, value := range service.labels {
		labelled := pods[podLabel{service.home, key, value}]
		if len(labelled) == 0 {
			return nil
		}
		if fewest == nil || len(labelled) < len(fewest) {
			fewest = labelled
		}
	}
	return slices.DeleteFunc(slices.Clone(fewest), func(workload placed) bool {
		for key, value := range service.labels {
			if actual, found := workload.labels[key]; !found || actual != value {
				return true
			}
		}
		return false
	})
}

func (n need) mayBeMetBy(target placed) bool {
	return target.faulty || slices.ContainsFunc(target.offers, func(offered port) bool {
		return n.name != "" && offered.name == n.name || n.name == "" && offered.number == n.number
	})
}

func (p port) label(byName bool) string {
	if byName {
		return p.name
	}
	return source.FormatNumber(p.number)
}

func (r *inspection) unmatched(o placed, wanted need, target placed) *Symptom {
	byName := wanted.name != ""
	symptom := r.between(o, target, object.UnmatchedPort, wanted.path, "%s sends traffic to port %s, which %s does not have, so none arrives.",
		o.title, finding.Code(wanted.label(byName)), target.title)
	var offered []string
	for _, candidate := range target.offers {
		if label := candidate.label(byName); label != "" {
			offered = append(offered, label)
		}
	}
	if len(offered) == 0 {
		symptom.Message += " Give one of its ports that name, or use the port's number."
		return symptom
	}
	symptom.Message += " It has " + object.Codes(offered, "and") + "."
	switch nearest := finding.Nearest(wanted.name, offered); {
	case byName && nearest != "":
		symptom.Replace = nearest
	case len(target.offers) > 1 || len(o.needs) > 1 && o.groupKind == serviceKind:
	case byName:
		symptom.Replace = offered[0]
	default:
		symptom.Replace = target.offers[0].number
	}
	return symptom
}

// between returns a symptom in one object that another has a part in.
func (r *inspection) between(o, other placed, kind object.Kind, path source.Path, format string, args ...any) *Symptom {
	return &Symptom{
		Document: o.document, Object: o.kind + "/" + o.name, Kind: kind, Rule: kind.Rule(), Severity: kind.Rule().Severity,
		Path: o.prefix.With(path...), Node: r.node(o, path), Related: []*source.Node{r.node(other, namePath)},
		Message: fmt.Sprintf(format, args...),
	}
}

func (r *inspection) node(o placed, path source.Path) *source.Node {
	root := r.parsed[o.document]
	if root == nil {
		at := r.documents[o.document].At
		if root = source.ParseYAML(at).First(); root == nil {
			root = &source.Node{Span: at} // a large definition whose schemas, which were not read, do not parse
		}
		r.parsed[o.document] = root
	}
	node, _ := root.Nearest(o.prefix.With(path...))
	return node
}
