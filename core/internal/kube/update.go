//go:build !nokustomize

package kube

import (
	"encoding/json"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/kube/update"
	"leadline/core/internal/source"
)

// checkUpdate holds an object that has had its own checks against the one that is stored.
func (e *examination) checkUpdate(o *object.Object, prefix source.Path) {
	if o.Stored == nil || o.IsTooLarge() {
		return
	}
	// An API version that is not known leaves the object without a type.
	isGoverned := schema.Lookup(o.APIVersion, o.Kind) != nil && o.Root.Type.Form == schema.Object && update.Governs(o)
	if !isGoverned && !slices.ContainsFunc(o.Symptoms, IsOfUpdate) {
		return
	}
	document, _ := source.Decode(e.text.Text()) // what does not decode is never sent
	data, _ := prefix.In(document)
	manifest, _ := data.(map[string]any)
	applier := e.options.Applier
	if applier == nil {
		applier = ByAnyTool
	}
	apply := applier(Item{Data: manifest}, Item{Data: o.Stored})
	passes := func(path source.Path) bool { return manifest == nil || e.passes(o, apply, path) }
	o.Symptoms = slices.DeleteFunc(o.Symptoms, func(symptom *Symptom) bool { return IsOfUpdate(symptom) && passes(symptom.Path[len(prefix):]) })
	if isGoverned {
		update.Check(o, update.Sending{Manifest: manifest, Passes: passes, Remedy: apply.Remedy, ServerSide: apply.ServerSide})
	}
	for _, symptom := range o.Symptoms {
		if !IsOfUpdate(symptom) {
			continue
		}
		symptom.Change = &finding.Change{Object: symptom.Object, Path: symptom.Path[len(prefix):]}
		if apply.Forces {
			lower(symptom, "As it is applied by force, it is deleted and created anew, and what it holds is lost.")
		} else if apply.Doubt != "" {
			lower(symptom, apply.Doubt)
			symptom.Severity = finding.Info
		}
	}
	if isGoverned && slices.ContainsFunc(o.Symptoms, IsOfUpdate) {
		e.doubtStored(o)
	}
}

// passes reports whether a change that the server would refuse never comes to that.
func (e *examination) passes(o *object.Object, apply Apply, path source.Path) bool {
	holdsData := o.Kind == "PersistentVolumeClaim" || o.Kind == "CustomResourceDefinition"
	switch {
	case apply.NoUpdate, apply.Forces && !holdsData, apply.Keeps != nil && apply.Keeps(path):
		return true
	case apply.Varies != nil && apply.Varies(path):
		e.skip("the update of "+o.Title(), "A field that cannot change gets its value from chance, the clock or the cluster.")
		return true
	}
	return false
}

func lower(symptom *Symptom, why string) {
	symptom.Severity, symptom.Upstream, symptom.Message = finding.Warning, "", symptom.Message+" "+why
}

// doubtStored allows for an earlier manifest with an unknown field, which some tools drop and others refuse.
func (e *examination) doubtStored(o *object.Object) {
	text, _ := json.Marshal(o.Stored) // it was decoded from YAML
	_, earlier := e.examine(Document{At: source.NewFile("", string(text), source.Rendered).Whole()}, false)
	unknown := slices.IndexFunc(earlier, func(symptom *Symptom) bool { return symptom.Kind == object.UnknownField })
	for _, symptom := range o.Symptoms {
		if IsOfUpdate(symptom) && unknown >= 0 {
			lower(symptom, "This holds if the earlier manifest was applied in spite of its unknown field "+finding.Code(earlier[unknown].Path.Key())+".")
		}
	}
}
