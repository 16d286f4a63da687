package kustomize

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"leadline/core/internal/source"
)

// Object is an object at some stage of a build, with where it came from.
type Object struct {
	Node *source.Node
	// Added is the entry that brought it in, and Written the object in that entry's text. A generator has no text.
	Added   *Step
	Written *source.Node

	build *Build
}

// objectsAt builds a stage with tags, which tell each object's origin. It returns nil if the stage fails.
func (b *Build) objectsAt(s stage) []*Object {
	s.tagged = true
	objects, known := b.traced[s]
	if known {
		return objects
	}
	if output := b.run(s).output; output != nil {
		steps := map[int]*Step{}
		for _, step := range s.only.allOf(s.root) {
			steps[step.order] = step
		}
		for _, node := range unpack(output.YAML().Documents) {
			objects = append(objects, b.untag(node, steps))
		}
	}
	b.traced[s] = objects
	return objects
}

func (b *Build) untag(node *source.Node, steps map[int]*Step) *Object {
	object := &Object{Node: node, build: b}
	for _, annotation := range node.At("metadata", "annotations").Entries() {
		number, isTag := strings.CutPrefix(annotation.Name, tagPrefix)
		order, _ := strconv.Atoi(number)
		if step := steps[order]; isTag && step != nil && (object.Added == nil || order < object.Added.order) {
			object.Added, object.Written = step, step.written(annotation.Text)
		}
	}
	return object
}

type identitiesKey struct{}

// written returns the first object in the step's text that has an identity, or nil.
func (s *Step) written(id string) *source.Node {
	if s.Text == nil {
		return nil
	}
	objects := s.Text.YAML().Documents
	return source.Memo(s.Text, identitiesKey{}, func() map[string]*source.Node {
		byIdentity := map[string]*source.Node{}
		for _, object := range slices.Backward(unpack(objects)) {
			byIdentity[identify(object)] = object
		}
		return byIdentity
	})[id]
}

// Name returns the name with which the object came in.
func (o *Object) Name() string {
	if o.Added != nil {
		if generator, generated := o.Added.Generator(); generated {
			return generator.Name
		}
	}
	return cmp.Or(Text(o.Written, "metadata", "name"), Text(o.Node, "metadata", "name"))
}

// MayBeRenamed reports whether the build has anything that adds to the object's name.
func (o *Object) MayBeRenamed() bool {
	return o.Written == nil || slices.ContainsFunc(o.build.Top.All(), func(step *Step) bool {
		return step.Field == NamePrefix || step.Field == NameSuffix || step.Field == Transformers
	})
}

// Renamings returns the names and the namespaces that the kustomizations around the object give it, from the inside out.
func (o *Object) Renamings() (names, namespaces []string) {
	name := o.Name()
	for via := o.Added; via != nil; via = via.Layer.Via {
		for _, step := range via.Layer.Steps {
			switch text, _ := step.Entry.(string); {
			case step.dropped:
			case step.Field == NamePrefix:
				name = text + name
				names = append(names, name)
			case step.Field == NameSuffix:
				name += text
				names = append(names, name)
			case step.Field == Namespace:
				namespaces = append(namespaces, text)
			}
		}
	}
	return names, namespaces
}

// Before returns the objects that a step works on. Generated ones already have their hash. Of those that a patch does
// not name, only the identities are sure to be up to date.
func (b *Build) Before(step *Step) []*Object {
	if step.Field == Vars {
		return b.objectsAt(stage{root: step.Layer.scope(), through: step.order})
	}
	if objects := b.beforePatch(step); objects != nil {
		return objects
	}
	return b.objectsAt(before(step))
}

// Within returns the objects that a step of resources brings in.
func (b *Build) Within(step *Step) []*Object {
	if step.Inner != nil {
		return b.objectsAt(stage{root: step.Inner, through: step.last})
	}
	var objects []*Object
	for _, written := range step.Objects() {
		objects = append(objects, &Object{Node: written, Added: step, Written: written, build: b})
	}
	return objects
}

// Trace finds the origin of one of the build's Objects. Added is nil if that is lost, as for what a plugin generates.
func (b *Build) Trace(node *source.Node) *Object {
	if written := b.asWritten()[kindAndName(node)]; written != nil {
		return &Object{Node: node, Added: written.Added, Written: written.Written, build: b}
	}
	if b.byIdentity == nil {
		b.byIdentity = map[string]*Object{}
		for _, object := range b.objectsAt(whole(b.Top)) {
			b.byIdentity[identify(object.Node)] = object
		}
	}
	traced := &Object{Node: node, build: b}
	if object := b.byIdentity[identify(node)]; object != nil {
		traced.Added, traced.Written = object.Added, object.Written
	}
	return traced
}

func kindAndName(object *source.Node) [2]string {
	return [2]string{Text(object, "kind"), Text(object, "metadata", "name")}
}

// mayRename reports whether a step could give an object another kind or name, or bring one that is not written.
func (s *Step) mayRename() bool {
	if s.IsPatch() {
		return !s.keepsIdentities()
	}
	return !slices.Contains([]string{
		Resources, Components, ConfigMaps, Secrets, GeneratorOptions, Namespace, Labels, CommonLabels, CommonAnnotations, Replicas, Images, sortOptions,
	}, s.Field)
}

// asWritten holds the resources that their kind and name tell apart, if no step changes those. That spares a build with tags.
func (b *Build) asWritten() map[[2]string]*Object {
	if b.byName != nil {
		return b.byName
	}
	b.byName = map[[2]string]*Object{}
	steps := slices.DeleteFunc(b.Top.All(), (*Step).Dropped)
	if slices.ContainsFunc(steps, (*Step).mayRename) {
		return b.byName
	}
	add := func(key [2]string, object *Object) {
		if _, isRepeat := b.byName[key]; isRepeat {
			object = nil
		}
		b.byName[key] = object
	}
	for _, step := range steps {
		if generator, isGenerator := step.Generator(); isGenerator {
			add([2]string{"ConfigMap", generator.Name}, nil)
			add([2]string{"Secret", generator.Name}, nil)
		} else if step.Field == Resources {
			for _, written := range step.Objects() {
				// The `namespace` of a kustomization is the name of its Namespaces.
				if key := kindAndName(written); key[0] != "Namespace" {
					add(key, &Object{Added: step, Written: written})
				}
			}
		}
	}
	return b.byName
}

// FirstStep returns the step after which a test first holds for the object, or nil if it never does before the end.
func (o *Object) FirstStep(holds func(object *source.Node) bool) *Step {
	if o.Added == nil {
		return nil
	}
	if only := o.excerpt(); only != nil {
		if step := o.firstStepIn(o.build.Top, only, holds); step != nil {
			return step
		}
	}
	// It takes other objects, as a reference does that follows its target's new name.
	return o.firstStepIn(o.build.Top, everything, holds)
}

// firstStepIn asks for the same stages for every object, as far as it can, so that they share the builds.
func (o *Object) firstStepIn(layer *Layer, only *excerpt, holds func(*source.Node) bool) *Step {
	steps := only.sequenceOf(layer)
	entry := slices.IndexFunc(steps, func(step *Step) bool { return after(step).through >= o.Added.order })
	if entry < 0 {
		return nil
	}
	// One entry of resources does not change the objects of another.
	listed := entry
	for listed+1 < len(steps) && steps[listed].Field == Resources && steps[listed+1].Field == Resources && steps[listed+1].Layer == steps[entry].Layer {
		listed++
	}
	holdsAfter := func(i int) bool {
		upTo := after(steps[i])
		upTo.only = only
		return slices.ContainsFunc(o.build.objectsAt(upTo), func(then *Object) bool {
			return then.Added == o.Added && then.Written == o.Written && holds(then.Node)
		})
	}
	first := entry
	if !holdsAfter(listed) {
		first = sort.Search(len(steps), func(i int) bool { return i > listed && holdsAfter(i) })
	}
	if first == len(steps) {
		return nil
	}
	if step := steps[first]; step.Field == Resources && step.Inner != nil {
		return o.firstStepIn(step.Inner, only, holds)
	}
	return steps[first]
}

// Origin is the place that gave a field of an object its value.
type Origin struct {
	Step *Step
	Node *source.Node
	// Mirrors is set if Node is a part of the object as written, in a resource or a patch, and not an entry that
	// only has an effect on it. Rest is then what is left of the route below Node.
	Mirrors bool
	Rest    Route
}

// Exact reports whether Node is the very field, as written.
func (o Origin) Exact() bool { return o.Mirrors && len(o.Rest) == 0 }

// Origin finds what gave the field at a route the value that it has. Its Node is nil if that is not known.
func (o *Object) Origin(route Route) Origin {
	final := route.At(o.Node)
	if final == nil || o.Added == nil {
		return o.Locate(o.Added, route)
	}
	same := func(object *source.Node) bool { return sameValue(route.At(object), final) }
	if o.Written != nil && same(o.Written) {
		return o.Locate(o.Added, route)
	}
	if step := o.FirstStep(same); step != nil {
		return o.Locate(step, route)
	}
	return o.Locate(o.Added, route)
}

// sameValue takes any two maps or lists for the same, so that their origin is the step that first wrote them.
func sameValue(a, b *source.Node) bool {
	a, b = a.Resolved(), b.Resolved()
	return a != nil && b != nil && a.Kind == b.Kind && (a.Text == b.Text || a.Value() == b.Value())
}

// Locate finds the part of a step that writes the field at a route.
func (o *Object) Locate(step *Step, route Route) Origin {
	if step == nil {
		return Origin{}
	}
	origin := Origin{Step: step, Node: step.Node}
	follow := func(start *source.Node, route Route) {
		origin.Node, origin.Rest = route.Follow(start)
		origin.Mirrors = true
	}
	switch {
	case step == o.Added && o.Written != nil:
		follow(o.Written, route)
	case step.Operations() != nil:
		for _, operation := range step.Operations() {
			if rest, passes := route.under(operation); passes && operation.Get("value") != nil {
				follow(operation.Get("value"), rest)
			} else if passes || touches(operation, route) {
				origin = Origin{Step: step, Node: Within(operation, "path")}
			}
		}
	case step.IsPatch():
		if patch := o.patchIn(step); patch != nil {
			follow(patch, route)
		}
	default:
		origin.Node = partOf(step, route)
	}
	return origin
}

// touches reports whether an operation works on something within the field at a route.
func touches(operation *source.Node, route Route) bool {
	steps := Pointer(Text(operation, "path"))
	for i, next := range route {
		if key, isKey := next.step.(string); i >= len(steps) || isKey && key != steps[i] {
			return false
		}
	}
	return true
}

// patchIn picks, of the merge patches in one text, the one for the object.
func (o *Object) patchIn(step *Step) *source.Node {
	var best *source.Node
	patches := step.Objects()
	for _, patch := range patches {
		name := Text(patch, "metadata", "name")
		fits := Text(patch, "kind") == Text(o.Node, "kind") && strings.Contains(Text(o.Node, "metadata", "name"), name)
		if len(patches) == 1 || fits && len(name) > len(Text(best, "metadata", "name")) {
			best = patch
		}
	}
	return best
}

// partOf narrows an entry that holds no object of its own to the part that writes a field.
func partOf(step *Step, route Route) *source.Node {
	var key string
	if len(route) > 0 {
		key, _ = route[len(route)-1].step.(string)
	}
	switch step.Entry.(type) {
	case types.Label:
		return Within(step.Node, "pairs", key)
	case types.Replica:
		return Within(step.Node, "count")
	case types.ConfigMapArgs, types.SecretArgs:
		if len(route) == 3 {
			return Within(step.Node, "options", route[1].step, key)
		}
		if len(route) > 0 && route[0].step == "metadata" {
			return Within(step.Node, key)
		}
		for _, item := range slices.Concat(Within(step.Node, "literals").Items(), Within(step.Node, "files").Items()) {
			if name, _, _ := strings.Cut(item.Text, "="); name == key || strings.HasSuffix(name, "/"+key) {
				return item
			}
		}
	}
	return step.Node
}
