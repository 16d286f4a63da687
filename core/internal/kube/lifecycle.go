package kube

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
)

func reportAPI(o *object.Object, kind object.Kind, field, format string, args ...any) *Symptom {
	symptom := o.Root.Get(field).Note(kind, "")
	symptom.Message = fmt.Sprintf(format, args...)
	if kind != object.DeprecatedAPI {
		symptom.Upstream = fmt.Sprintf("no matches for kind %q in version %q", o.Kind, o.APIVersion)
	}
	return symptom
}

func advise(symptom *Symptom, apiVersion string) {
	if apiVersion != "" {
		symptom.Message += " Use " + finding.Code(apiVersion) + "."
		symptom.Replace = apiVersion
	}
}

// currentVersion returns the other API version in which the cluster best serves the object's kind, or "".
func currentVersion(o *object.Object) string {
	best, most := "", 0
	for _, kind := range schema.KindsNamed(o.Kind) {
		if !kind.Served(o.Version) || !kind.OnByDefault() || kind.APIVersion == o.APIVersion {
			continue
		}
		merit := 1
		if kind.Deprecated == 0 {
			merit++
		}
		if schema.Group(kind.APIVersion) == o.Group() {
			merit += 2
		}
		if merit >= most {
			best, most = kind.APIVersion, merit
		}
	}
	return best
}

// reportLifecycle reports whether the cluster can have the kind, and gives a symptom unless it simply does.
func reportLifecycle(o *object.Object, kind *schema.Kind) bool {
	name := finding.Code(o.APIVersion)
	switch {
	case o.Version < kind.Since:
		advise(reportAPI(o, object.UnknownAPI, "apiVersion", "%s is in %s, which arrives in Kubernetes %s, and this is %s.",
			o.Title(), name, kind.Since, o.Version), currentVersion(o))
	case !kind.Served(o.Version):
		symptom := reportAPI(o, object.RemovedAPI, "apiVersion", "%s is in %s, which was removed in Kubernetes %s, and this is %s.",
			o.Title(), name, kind.Until+1, o.Version)
		if advise(symptom, currentVersion(o)); symptom.Replace == nil {
			symptom.Message += " No other version of the kind is served, so leave the object out."
		}
	case !kind.OnByDefault():
		advise(reportAPI(o, object.DisabledAPI, "apiVersion", "%s is in %s, which Kubernetes %s serves only where that is switched on.",
			o.Title(), name, o.Version), currentVersion(o))
	case kind.Deprecated != 0 && o.Version >= kind.Deprecated && kind.Until != 0:
		advise(reportAPI(o, object.DeprecatedAPI, "apiVersion", "%s is in %s, which is deprecated, and is removed in Kubernetes %s.",
			o.Title(), name, kind.Until+1), currentVersion(o))
	}
	return kind.Served(o.Version)
}

// reportUnknownAPI gives a symptom for a kind that is not built in and cannot be a custom one either. A custom group
// has a dot in its name, and is not one of Kubernetes' own.
func reportUnknownAPI(o *object.Object) bool {
	var siblings []string
	ownGroup := !strings.Contains(o.Group(), ".")
	for _, kind := range schema.Kinds() {
		ownGroup = ownGroup || schema.Group(kind.APIVersion) == o.Group()
		if kind.APIVersion == o.APIVersion && kind.Served(o.Version) {
			siblings = append(siblings, kind.Name)
		}
	}
	if _, newest := schema.Known(); !ownGroup || o.Version > newest {
		return false
	}
	field, current := "apiVersion", currentVersion(o)
	if current == "" && len(siblings) > 0 {
		field = "kind"
	}
	symptom := reportAPI(o, object.UnknownAPI, field, "Kubernetes %s has no kind %s in %s.",
		o.Version, finding.Code(o.Kind), finding.Code(o.APIVersion))
	if advise(symptom, current); field == "kind" {
		symptom.Suggest(finding.Nearest(o.Kind, siblings))
	}
	return true
}

// reportCustomLifecycle reports whether a definition serves the object's version.
func reportCustomLifecycle(o *object.Object, known *schema.Definition, version *schema.CustomVersion) bool {
	var current string
	if index := slices.IndexFunc(known.Versions(), func(v *schema.CustomVersion) bool { return v.Served && !v.Deprecated }); index >= 0 {
		current = known.Group + "/" + known.Versions()[index].Name
	}
	name := finding.Code(o.APIVersion)
	switch {
	case version == nil || !version.Served:
		advise(reportAPI(o, object.UnknownAPI, "apiVersion", "%s is in %s, which its CustomResourceDefinition does not serve.",
			o.Title(), name), current)
		return false
	case version.Deprecated:
		advise(reportAPI(o, object.DeprecatedAPI, "apiVersion", "%s is in %s, which its CustomResourceDefinition calls deprecated.",
			o.Title(), name), current)
	}
	return true
}
