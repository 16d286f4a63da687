package kube

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

type groupKind struct{ group, kind string }

type definition struct {
	*schema.Definition
	text digest
}

func readDefinitions(text string) []definition {
	var all []definition
	for _, read := range schema.ReadDefinitions(text) {
		all = append(all, definition{read, digestOf(text)})
	}
	return all
}

type definitionsKey struct{}

// definitionsIn indexes the definitions in some files. Of two for one kind, the later counts.
func definitionsIn(files []*source.File) map[groupKind]definition {
	index := map[groupKind]definition{}
	for _, file := range files {
		addDefinitions(index, source.Memo(file, definitionsKey{}, func() (all []definition) {
			for _, document := range source.Documents(file.Whole()) {
				all = append(all, readDefinitions(document.Text())...)
			}
			return all
		}))
	}
	return index
}

func addDefinitions(index map[groupKind]definition, definitions []definition) {
	for _, known := range definitions {
		index[groupKind{known.Group, known.Kind}] = known
	}
}

// customKinds reads the definitions once the first object asks for one.
func (r *inspection) customKinds() map[groupKind]definition {
	if r.custom != nil {
		return r.custom
	}
	r.custom = definitionsIn(r.options.CRDs)
	for _, document := range r.documents {
		if text := document.At.Text(); strings.Contains(text, "CustomResourceDefinition") {
			addDefinitions(r.custom, r.inspector.definitions.Get(digestOf(text), len(text), func() []definition {
				return readDefinitions(strings.Clone(text))
			}))
		}
	}
	return r.custom
}

func (r *inspection) answers(asked []groupKind) string {
	var answers strings.Builder
	for _, kind := range asked {
		fmt.Fprint(&answers, r.customKinds()[kind].text)
	}
	return answers.String()
}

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
	for _, known := range definitionsIn(crds) {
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
	known, defined := definitionsIn(crds)[groupKind{group, kind}]
	return !defined || known.Namespaced
}

// HasDefinition reports whether a CustomResourceDefinition can be read from a file.
func HasDefinition(file *source.File) bool { return len(definitionsIn([]*source.File{file})) > 0 }

// TypeOf returns the fields of a kind, or nil if they are not known.
func TypeOf(apiVersion, kind string, options Options) *schema.Type {
	if builtIn := schema.Lookup(apiVersion, kind); builtIn != nil {
		return builtIn.Type(options.Version)
	}
	if known, defined := definitionsIn(options.CRDs)[groupKind{schema.Group(apiVersion), kind}]; defined {
		if version := known.Version(apiVersion); version != nil {
			return version.Type()
		}
	}
	return nil
}
