package kube

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/kube/cel"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/rules"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

type groupKind struct{ group, kind string }

// customKind is what an object asks for.
type customKind struct{ apiVersion, kind string }

type definitionsKey struct{}

// DefinitionsIn returns the CustomResourceDefinitions in some files.
func DefinitionsIn(files ...*source.File) (all []*schema.Definition) {
	for _, file := range files {
		all = append(all, source.Memo(file, definitionsKey{}, func() (own []*schema.Definition) {
			for _, document := range source.Documents(file.Whole()) {
				own = append(own, schema.ReadDefinitions(document.Text())...)
			}
			return own
		})...)
	}
	return all
}

// byKind holds those of some files and some more, of which the last for a kind counts.
func byKind(files []*source.File, more ...*schema.Definition) map[groupKind]*schema.Definition {
	index := map[groupKind]*schema.Definition{}
	for _, known := range append(DefinitionsIn(files...), more...) {
		index[groupKind{known.Group, known.Kind}] = known
	}
	return index
}

// definitionOf reads the definitions once the first object asks for one.
func (r *inspection) definitionOf(wanted customKind) *schema.Definition {
	if r.given == nil {
		var own []*schema.Definition
		for _, document := range r.documents {
			if text := document.At.Text(); strings.Contains(text, "CustomResourceDefinition") {
				own = append(own, r.inspector.definitions.Get(r.inspector.digests.Of(text, source.DigestOf), len(text), func() []*schema.Definition {
					return schema.ReadDefinitions(strings.Clone(text))
				})...)
			}
		}
		r.given = byKind(r.options.CRDs, own...)
	}
	return r.given[groupKind{schema.Group(wanted.apiVersion), wanted.kind}]
}

func (r *inspection) answers(asked []customKind) string {
	var answers strings.Builder
	for _, kind := range asked {
		if known := r.definitionOf(kind); known != nil {
			fmt.Fprint(&answers, known.Digest)
		} else {
			found, why := r.find(kind)
			for _, one := range found {
				fmt.Fprint(&answers, one.Digest, one.Place)
			}
			answers.WriteString(why)
		}
		answers.WriteByte(',')
	}
	return answers.String()
}

// mostEffort gives a deployment's custom resources together what one object may take, since a definition can make each
// of many small objects cost that much. Decoding is left out: it grows only with the text.
const mostEffort = 1

func (e *examination) isSpent() bool { return max(e.spent, e.effort) > mostEffort }

func (e *examination) checkCustom(o *object.Object, known *schema.Definition) {
	e.recall(o, known.Namespaced)
	version := known.Version(o.APIVersion)
	if !reportCustomLifecycle(o, known, version) {
		return
	}
	if version.Type() == nil {
		e.skip(kindName(o), "Its CustomResourceDefinition has no schema.")
		return
	}
	if e.isSpent() {
		e.skip("some objects of "+kindName(o), "The custom resources before them took the limit on the work for one deployment.")
		return
	}
	o.Decode(version.Type())
	o.ReportRepeats()
	if version.OwnStatus {
		// The server drops it once it has looked for unknown fields.
		o.Symptoms = slices.DeleteFunc(o.Symptoms, func(symptom *Symptom) bool {
			return symptom.Kind == object.WrongType && symptom.Path[0] == "status"
		})
		o.Root.Get("status").Doubt()
	}
	decoded := o.Share()
	rules.CheckCustom(o, known.Namespaced)
	unchecked, share := cel.Check(o, version)
	e.unchecked, e.effort = append(e.unchecked, unchecked...), e.effort+o.Share()-decoded+share
	if o.HasRules && !cel.IsLinked {
		e.inspector.LeaveOut()
	}
}

// LeaveOut records that an object needs a part of leadline which this build lacks.
func (i *Inspector) LeaveOut() { i.leftOut.Store(true) }

// HasLeftOut reports whether one ever did.
func (i *Inspector) HasLeftOut() bool { return i.leftOut.Load() }

var builtInAPIs source.Cache[Version, []string]

// APIVersions lists what a cluster serves, as Argo CD tells Helm: each "group/version" and "group/version/Kind".
func APIVersions(version Version, crds []*source.File) []string {
	served := slices.Clone(builtInAPIs.Get(version, verdictCost, func() (builtIn []string) {
		for _, kind := range schema.Kinds() {
			if kind.Served(version) && kind.OnByDefault() {
				builtIn = append(builtIn, kind.APIVersion, kind.APIVersion+"/"+kind.Name)
			}
		}
		slices.Sort(builtIn)
		return slices.Compact(builtIn)
	}))
	if len(crds) == 0 {
		return served
	}
	for _, known := range DefinitionsIn(crds...) {
		for _, custom := range known.Versions() {
			if apiVersion := known.Group + "/" + custom.Name; custom.Served {
				served = append(served, apiVersion, apiVersion+"/"+known.Kind)
			}
		}
	}
	slices.Sort(served)
	return slices.Compact(served)
}

// IsNamespaced reports whether objects of a kind live in a namespace. A kind that is not known counts as one that does.
func IsNamespaced(apiVersion, kind string, crds []*source.File) bool {
	group := schema.Group(apiVersion)
	for _, builtIn := range schema.KindsNamed(kind) {
		if schema.Group(builtIn.APIVersion) == group {
			return builtIn.Namespaced
		}
	}
	known := byKind(crds)[groupKind{group, kind}]
	return known == nil || known.Namespaced
}

// HasDefinition reports whether a CustomResourceDefinition can be read from a file.
func HasDefinition(file *source.File) bool { return len(DefinitionsIn(file)) > 0 }

// TypeOf returns the fields of a kind, or nil if they are not known.
func TypeOf(apiVersion, kind string, options Options) *schema.Type {
	if builtIn := schema.Lookup(apiVersion, kind); builtIn != nil {
		return builtIn.Type(options.Version)
	}
	if known := byKind(options.CRDs)[groupKind{schema.Group(apiVersion), kind}]; known != nil {
		if version := known.Version(apiVersion); version != nil {
			return version.Type()
		}
	}
	return nil
}
