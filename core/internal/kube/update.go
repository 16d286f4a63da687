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
	if schema.Lookup(o.APIVersion, o.Kind) != nil && o.Root.Type.Form == schema.Object && update.Governs(o) {
		document, _ := source.Decode(e.text.Text()) // what does not decode is never sent
		manifest, _ := prefix.In(document)
		if manifest, isMap := manifest.(map[string]any); isMap {
			update.Check(o, manifest)
		}
	}
	if slices.ContainsFunc(o.Symptoms, IsOfUpdate) {
		e.doubtStored(o)
	}
}

// doubtStored allows for an earlier manifest that the server would have refused, so that to mend one is no error.
func (e *examination) doubtStored(o *object.Object) {
	text, _ := json.Marshal(o.Stored) // it was decoded from YAML
	_, earlier := e.examine(Document{At: source.NewFile("", string(text), source.Rendered).Whole()}, false)
	// An API version that has been removed was served once.
	earlier = slices.DeleteFunc(earlier, func(symptom *Symptom) bool {
		return symptom.Severity != finding.Error || symptom.Kind == object.RemovedAPI
	})
	if slices.ContainsFunc(earlier, func(symptom *Symptom) bool { return symptom.Kind != object.UnknownField }) {
		o.Symptoms = slices.DeleteFunc(o.Symptoms, IsOfUpdate)
		e.skip("the update of "+o.Title(), "The API server refuses its earlier manifest, so what the cluster has is not known.")
		return
	}
	for _, symptom := range o.Symptoms {
		if IsOfUpdate(symptom) && len(earlier) > 0 {
			symptom.Severity, symptom.Upstream = finding.Warning, ""
			symptom.Message += " This holds if the earlier manifest was applied in spite of its unknown field " + finding.Code(earlier[0].Path.Key()) + "."
		}
	}
}
