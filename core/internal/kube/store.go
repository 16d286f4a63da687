package kube

import (
	"cmp"
	"slices"

	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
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

// Applier says how a tool brings a manifest to a cluster that has the object already.
type Applier func(item, stored Item) Apply

// Apply is what a tool does with one object. The zero Apply sends every change as an update.
type Apply struct {
	// NoUpdate is set where the object is left alone, or is gone by the time that it is created again, as a hook is.
	NoUpdate bool
	// Forces is set where a refusal makes the tool delete the object and create it again.
	Forces bool
	// ServerSide is set for server-side apply.
	ServerSide bool
	// Keeps knows the fields that stay as the cluster has them, and Varies those that no file decides. Either may be nil.
	Keeps, Varies func(source.Path) bool
	// Doubt is a sentence that makes a refusal a note, where the person has asked for the object to be replaced.
	Doubt string
	// Remedy says how to have the object replaced, as a clause in the imperative.
	Remedy string
}
