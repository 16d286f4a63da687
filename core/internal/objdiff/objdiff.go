// Package objdiff compares Kubernetes objects, by object and by field.
package objdiff

import (
	"cmp"
	"slices"

	"leadline/core/internal/kube"
)

// Owner is what deploys an object, such as an Application or a chart. It is zero where there is only one.
type Owner struct {
	Kind, Name string
	// Route tells apart several of one name, and is otherwise empty.
	Route string
}

// Object is one that is deployed.
type Object struct {
	kube.Item
	Owner Owner
	// From is the route of the deployment that gives it, where that is known.
	From string
}

// Namespace returns metadata.namespace, which may be empty.
func (o Object) Namespace() string { return o.Text("metadata", "namespace") }

// Name returns metadata.name, or else the start of a generated one.
func (o Object) Name() string {
	return cmp.Or(o.Text("metadata", "name"), o.Text("metadata", "generateName"))
}

// Kind is the way in which an object or a field differs.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// Change is an object that differs. The side that lacks it has no Data.
type Change struct {
	Kind          Kind
	Before, After Object
	// Fields lists what differs within a changed object.
	Fields []Field
}

// Object returns the object as it is after the change, or as it was if it is removed.
func (c Change) Object() Object {
	if c.Kind == Removed {
		return c.Before
	}
	return c.After
}

// key leaves out the API version, so that a move to a newer one shows as a change.
type key struct {
	owner                        Owner
	group, kind, namespace, name string
	// repeat tells apart objects that have all else in common.
	repeat int
}

func keysOf(objects []Object) ([]key, map[key]Object) {
	keys, byKey := make([]key, len(objects)), map[key]Object{}
	for i, object := range objects {
		keys[i] = key{owner: object.Owner, group: object.Group(), kind: object.Text("kind"), namespace: object.Namespace(), name: object.Name()}
		for byKey[keys[i]].Data != nil {
			keys[i].repeat++
		}
		byKey[keys[i]] = object
	}
	return keys, byKey
}

// Compare lists the objects that are removed, and then those that are added or changed.
func Compare(before, after []Object) []Change {
	var changes []Change
	oldKeys, old := keysOf(before)
	newKeys, now := keysOf(after)
	for _, key := range oldKeys {
		if now[key].Data == nil {
			changes = append(changes, Change{Kind: Removed, Before: old[key]})
		}
	}
	for _, key := range newKeys {
		if old[key].Data == nil {
			changes = append(changes, Change{Kind: Added, After: now[key]})
		} else if fields := Fields(old[key].Data, now[key].Data); len(fields) > 0 {
			changes = append(changes, Change{Kind: Changed, Before: old[key], After: now[key], Fields: fields})
		}
	}
	return changes
}

// WithRenames makes one change of an object that is removed and one that is added, if there are no others.
func WithRenames(changes []Change) []Change {
	added := slices.DeleteFunc(slices.Clone(changes), func(change Change) bool { return change.Kind != Added })
	if len(added) != 1 || len(changes) < 2 || changes[0].Kind != Removed || changes[1].Kind == Removed {
		return changes
	}
	before, after := changes[0].Before, added[0].After
	renamed := Change{Kind: Changed, Before: before, After: after, Fields: Fields(before.Data, after.Data)}
	return append(slices.DeleteFunc(slices.Clone(changes), func(change Change) bool { return change.Kind != Changed }), renamed)
}
