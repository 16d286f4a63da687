package kube

import (
	"cmp"
	"slices"

	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
)

// Identity names an object in a cluster. Namespace is "" for a kind that has none.
type Identity struct{ Group, Kind, Namespace, Name string }

// Store returns the manifest that was last applied for an object, or nil. Nobody may change what it returns.
type Store func(Identity) map[string]any

// StoreOf returns the Store of a cluster to which some documents were applied.
func StoreOf(documents []Document, decode func(text string) (any, error)) Store {
	index := map[Identity]map[string]any{}
	for _, document := range documents {
		data, _ := decode(document.At.Text()) // what does not decode was never applied
		for _, item := range Unpack(data) {
			id := Identity{item.Group(), item.Text("kind"), cmp.Or(item.Text("metadata", "namespace"), document.Namespace), item.Text("metadata", "name")}
			index[id] = item.Data
			// Only its definition says whether a custom kind has a namespace.
			if kind := schema.Lookup(item.Text("apiVersion"), id.Kind); kind == nil || !kind.Namespaced {
				id.Namespace = ""
				index[id] = item.Data
			}
		}
	}
	return func(id Identity) map[string]any { return index[id] }
}

// stored looks an object up. One with no name is new each time, since the server makes one from `generateName`.
func (r *inspection) stored(id Identity, namespaced bool, in Document) map[string]any {
	if r.options.Stored == nil || id.Name == "" {
		return nil
	}
	if id.Namespace = cmp.Or(id.Namespace, in.Namespace); !namespaced {
		id.Namespace = ""
	}
	return r.options.Stored(id)
}

func (r *inspection) isUpdate(document Document, objects []*summary) bool {
	return slices.ContainsFunc(objects, func(s *summary) bool {
		return r.stored(Identity{s.group, s.kind, s.namespace, s.name}, s.namespaced, document) != nil
	})
}

// IsOfUpdate reports whether a symptom would be gone if its object were created anew.
func IsOfUpdate(symptom *Symptom) bool { return symptom.Kind == object.Immutable }
