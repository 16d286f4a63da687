package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"

	"leadline/core/internal/source"
)

// A kustomization may have a patch for each of its objects. What is asked about one of those patches is answered from
// the objects before the first, which all share, and from an excerpt of the object that it names.

// namedObjects returns the names of all that a patch can select, or nil if it does not select by name.
func (s *Step) namedObjects() (names []string) {
	if entry, _ := s.Entry.(types.Patch); entry.Target != nil {
		if name := entry.Target.Name; name != "" && !isPattern(name) && entry.Target.LabelSelector+entry.Target.AnnotationSelector == "" {
			return []string{name}
		}
		return nil
	}
	for _, object := range s.Objects() {
		names = append(names, Text(object, "metadata", "name"))
	}
	return names
}

// keepsIdentities reports whether a patch leaves every object in the build, with its kind, name and namespace.
func (s *Step) keepsIdentities() bool {
	if entry, _ := s.Entry.(types.Patch); s.dropped || s.Text == nil || entry.Options != nil {
		return s.dropped
	}
	isIdentity := func(pointer *source.Node) bool {
		return pointer != nil && slices.Contains([]string{"", "/apiVersion", "/kind", "/metadata", "/metadata/name", "/metadata/namespace"},
			pointer.Resolved().Text)
	}
	return !strings.Contains(s.Text.Text(), "local-config") &&
		!slices.ContainsFunc(s.Operations(), func(op *source.Node) bool { return isIdentity(op.Get("path")) || isIdentity(op.Get("from")) }) &&
		!slices.ContainsFunc(s.Objects(), func(object *source.Node) bool {
			return object.Get("$patch") != nil || object.At("metadata", "$patch") != nil
		})
}

// firstOfPatches returns the earliest patch from which on the objects have the identities that a patch by name sees.
// It returns nil if there is none before the step itself.
func (s *Step) firstOfPatches() (first *Step) {
	if !s.IsPatch() || s.namedObjects() == nil {
		return nil
	}
	for _, earlier := range slices.Backward(s.Layer.Steps[:max(0, slices.Index(s.Layer.Steps, s))]) {
		if !earlier.IsPatch() || !earlier.keepsIdentities() {
			break
		}
		first = earlier
	}
	return first
}

// namedBefore returns the objects before the first of a row of patches, and an excerpt for each that the step names.
// It returns no objects where that cannot stand for the build up to the step.
func (b *Build) namedBefore(step *Step) (objects []*Object, named map[int]*excerpt) {
	first := step.firstOfPatches()
	if first == nil {
		return nil, nil
	}
	names, known := step.namedObjects(), b.namesAt(before(first))
	objects, named = b.objectsAt(before(first)), map[int]*excerpt{}
	for i, object := range objects {
		if object.Added != nil && (slices.Contains(names, Text(object.Node, "metadata", "name")) || slices.Contains(names, object.Name())) {
			if named[i] = object.newExcerpt(step); named[i] == nil {
				return nil, nil
			}
		}
	}
	if known == nil || len(named) != len(withName(known, names)) {
		return nil, nil
	}
	return objects, named
}

// namesAt returns byName of a stage.
func (b *Build) namesAt(s stage) map[string][]*resource.Resource {
	if _, known := b.names[s]; !known {
		b.names[s] = byName(b.exposed(s))
	}
	return b.names[s]
}

// byName lists the objects under each name that they have or have had. It returns nil if those are not known.
func byName(objects []*resource.Resource) map[string][]*resource.Resource {
	if objects == nil {
		return nil
	}
	defer enterLibrary(false)()
	defer func() { _ = recover() }() // the library cannot read back a name with a comma
	named := map[string][]*resource.Resource{}
	for _, object := range objects {
		for _, id := range append(object.PrevIds(), object.CurId()) {
			if !slices.Contains(named[id.Name], object) {
				named[id.Name] = append(named[id.Name], object)
			}
		}
	}
	return named
}

func withName(named map[string][]*resource.Resource, names []string) (objects []*resource.Resource) {
	for _, name := range names {
		for _, object := range named[name] {
			if !slices.Contains(objects, object) {
				objects = append(objects, object)
			}
		}
	}
	return objects
}

// beforePatch is Before, but the objects that the patch does not name may lack earlier patches. It may return nil.
func (b *Build) beforePatch(step *Step) []*Object {
	objects, named := b.namedBefore(step)
	objects = slices.Clone(objects)
	for i, only := range named {
		upTo := before(step)
		upTo.only = only
		alone := b.objectsAt(upTo)
		if len(alone) != 1 {
			return nil
		}
		objects[i] = alone[0]
	}
	return objects
}

// probePatch tries another patch for the same target on the objects that it names, if those are known.
func (b *Build) probePatch(step *Step, entry any) (fails, isKnown bool) {
	objects, named := b.namedBefore(step)
	for _, only := range named {
		upTo := before(step)
		if upTo.only = only; len(b.objectsAt(upTo)) != 1 {
			return false, false
		}
		upTo.through, upTo.tagged, upTo.probe, upTo.probeEntry = step.order, true, step, entry
		fails = fails || b.run(upTo).err != nil
	}
	return fails, objects != nil
}
