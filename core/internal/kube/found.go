package kube

import (
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
)

// Finder looks for the definitions of a kind that nobody has given one for. It may say why it found none.
type Finder func(apiVersion, kind string) (found []Found, why string)

// Found is a definition that may be the cluster's.
type Found struct {
	*schema.Definition
	// Place names it in a message.
	Place string
	// Gap says what of it is not checked, if anything.
	Gap string
}

func (r *inspection) find(wanted customKind) ([]Found, string) {
	if r.options.Find == nil {
		return nil, ""
	}
	return r.options.Find(wanted.apiVersion, wanted.kind)
}

// checkFound holds an object to the definition that suits it best, since the files do not tell which the cluster has.
func (e *examination) checkFound(o *object.Object, all []Found) (namespaced bool) {
	serves := func(one Found) bool { version := one.Version(o.APIVersion); return version != nil && version.Served }
	if slices.ContainsFunc(all, serves) {
		all = slices.DeleteFunc(slices.Clone(all), func(one Found) bool { return !serves(one) })
	}
	best, fewest := all[0], -1
	for i := 0; len(all) > 1 && i < len(all) && fewest != 0; i++ {
		trial, aside := object.New(o.Root.Node(), nil, o.Version), *e
		aside.unchecked = nil
		aside.checkCustom(trial, all[i].Definition)
		e.effort = aside.effort
		if count := misfit(trial.Symptoms); fewest < 0 || count < fewest {
			best, fewest = all[i], count
		}
	}
	e.checkCustom(o, best.Definition)
	for _, symptom := range o.Symptoms {
		if symptom.Kind == object.DuplicateKey || len(symptom.Path) > 0 && symptom.Path[0] == "metadata" {
			continue
		}
		symptom.Message += " This goes by " + best.Place + "."
		// A copy of a definition is often older than the one that an operator installs.
		if symptom.Kind == object.UnknownAPI && best.Version(o.APIVersion) == nil {
			symptom.Severity, symptom.Upstream, symptom.Certain = finding.Warning, "", false
		}
	}
	if best.Gap != "" {
		e.skip("parts of "+kindName(o), best.Gap)
	}
	return best.Namespaced
}

// misfit counts errors, and twice those that show a definition to know nothing of a field.
func misfit(symptoms []*Symptom) (count int) {
	for _, symptom := range symptoms {
		if symptom.Severity == finding.Error {
			if count++; symptom.Kind == object.UnknownField {
				count++
			}
		}
	}
	return count
}
