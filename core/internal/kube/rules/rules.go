// Package rules holds what the API server asks of an object beyond its schema.
//
// Rules are listed by the type that they govern, such as a container or a probe, so each holds in every kind that has
// that type. They run on the innermost values first, and in the order of their list. None fills in defaults: a rule
// that depends on one says so.
package rules

import (
	"maps"
	"slices"
	"sync"

	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
)

type (
	value = object.Value
	rule  = func(*value)
	// table lists rules by the name of a type.
	table map[string][]rule
)

var byType = sync.OnceValue(func() table {
	all := table{}
	for _, part := range tables {
		maps.Copy(all, part())
	}
	return all
})

var tables = []func() table{
	selectorRules, podRules, containerRules, probeRules, environmentRules, securityRules, schedulingRules, volumeRules,
	diskRules, claimRules, workloadRules, jobRules, autoscalerRules, serviceRules, endpointRules, ingressRules,
	networkPolicyRules, dataRules, accessRules, quotaRules, admissionRules, definitionRules, clusterRules,
}

// CheckBuiltIn applies the rules to an object of a built-in kind.
func CheckBuiltIn(o *object.Object, namespaced bool) {
	o.Root.Check(all(metadata(o.Root.Type.Name, namespaced)...))
	visit(o.Root)
}

// CheckCustom applies to a custom resource the rules for all objects, and those of its definition.
func CheckCustom(o *object.Object, namespaced bool) {
	o.Root.Check(all(metadata("", namespaced)...))
	o.Root.CheckConstraints()
}

func visit(v *value) {
	if v.IsDoubtful() {
		return
	}
	switch v.Type.Form {
	case schema.List, schema.Map:
		for _, child := range v.Children() {
			visit(child)
		}
	case schema.Object:
		visitFields(v)
		for _, check := range byType()[v.Type.Name] {
			v.Check(check)
		}
	}
}

func visitFields(v *value) {
	for _, field := range v.Type.Fields() {
		// The server checks a missing struct as an empty one.
		if !v.Writes(field.Name) && (field.Pointer || field.Type().Form != schema.Object) {
			continue
		}
		switch child := v.Get(field.Name); {
		case IsDropped(v.Object().Version, v.Type, field.Name):
			child.Doubt()
		case field.Name == "status" || slices.Contains(unvisited[v.Type.Name], field.Name):
		default:
			visit(child)
		}
	}
}

// unvisited lists the fields within which the server does not apply the rules of their types.
var unvisited = map[string][]string{
	"autoscaling/v2.MetricIdentifier": {"selector"},
	"core/v1.PodSpec":                 {"ephemeralContainers"},
}
