//go:build !nokustomize

package flux

import (
	"fmt"
	"path"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/flux"
	"leadline/core/internal/parallel"
)

// maxUnits and maxDepth stop Kustomizations that make ever new ones. The walk reports that.
const maxUnits, maxDepth = 10_000, 17

// maxReturns is for those that apply the path of one above them, and so have no end.
const maxReturns = 100

// unit is a resource of a cluster.
type unit struct {
	*resource
	// start is the one that leads to it, and from the files of what gives it.
	start string
	from  []string
}

// fill builds the Kustomizations of the cluster's starts, and those that they give. One that had to be built before an
// object that it needs was there makes for a second pass.
func (c *cluster) fill(session *deploy.Session) {
	wanted := c.pass(session)
	if slices.ContainsFunc(wanted, func(one id) bool { return c.own(one) != nil }) {
		c.earlier = c.byName
		c.pass(session)
		c.earlier = nil
	}
}

// filling is one pass.
type filling struct {
	*cluster
	session    *deploy.Session
	queue      []*unit
	seen       map[string]bool
	heirsSoFar int
	returns    int
	// takers gives the starts whose Kustomizations take in a name.
	takers map[string][]string
}

// pass returns what Kustomizations asked for in vain.
func (c *cluster) pass(session *deploy.Session) (wanted []id) {
	c.units, c.objects, c.byName, c.inputs, c.partial = nil, nil, map[string][]*object{}, map[string]bool{}, false
	f := &filling{cluster: c, session: session, seen: map[string]bool{}, takers: map[string][]string{}}
	if first := c.starts[0]; first.name != first.folder && !first.syncs {
		f.add(slices.DeleteFunc(slices.Clone(c.fleet.written), func(one *object) bool { return path.Dir(one.file) != c.folder || one.deploys() }))
	}
	for _, one := range c.starts {
		f.seed(one)
	}
	for len(f.queue) > 0 {
		due := slices.DeleteFunc(slices.Clone(f.queue), func(u *unit) bool { return len(f.lacks(u)) > 0 })
		if len(due) == 0 {
			due = slices.Clone(f.queue)
			for _, u := range due {
				wanted = append(wanted, f.lacks(u)...)
			}
		}
		f.queue = slices.DeleteFunc(f.queue, func(u *unit) bool { return slices.Contains(due, u) })
		for i, done := range parallel.Map(due, f.build) {
			f.take(due[i], done)
		}
	}
	// Of two starts that take each other in, one stays.
	for _, one := range slices.Backward(slices.Clone(c.starts)) {
		if slices.ContainsFunc(c.starts, func(other start) bool { return other != one && slices.Contains(f.takers[one.name], other.name) }) {
			c.starts = slices.DeleteFunc(c.starts, func(other start) bool { return other == one })
			return c.pass(session)
		}
	}
	c.heirs = max(c.heirs, f.heirsSoFar)
	c.whole = slices.ContainsFunc(c.units, func(u *unit) bool {
		return u.parent == nil && slices.Contains(f.takers[u.start], u.start) && c.own(u.refers(u.spec("sourceRef"), "")) != nil
	})
	return wanted
}

// seed adds what a start gives. Where a Kustomization among that applies the start, it alone is needed.
func (f *filling) seed(one start) {
	objects, inputs := startObjects(f.session, one)
	f.add(objects)
	var resources []*resource
	for _, given := range objects {
		if given.deploys() {
			resources = append(resources, f.adopt(&resource{Field: given.root(), node: given.text()}, nil))
		}
	}
	if at := slices.IndexFunc(resources, func(r *resource) bool { return r.syncs(one) }); at >= 0 {
		resources = resources[at : at+1]
	}
	for _, r := range resources {
		f.enqueue(&unit{resource: r, start: one.name, from: inputs})
	}
}

func (c *cluster) adopt(r, parent *resource) *resource {
	adopted := *r
	adopted.home, adopted.cluster, adopted.parent = c.fleet.home, c.name, parent
	return &adopted
}

func (f *filling) enqueue(u *unit) {
	key := fmt.Sprint(u.id(), u.spec("path").Value, u.spec("postBuild").Value)
	if f.units = append(f.units, u); u.id().kind != flux.Kustomization || f.seen[key] || len(f.seen) > maxUnits || len(u.lineage()) > maxDepth {
		return
	}
	if slices.ContainsFunc(u.lineage()[1:], func(above *resource) bool {
		return above.spec("path").String() == u.spec("path").String() && above.spec("sourceRef", "name").String() == u.spec("sourceRef", "name").String()
	}) {
		if f.returns++; f.returns > maxReturns {
			return
		}
	}
	f.seen[key], f.queue, f.deep = true, append(f.queue, u), f.deep || u.parent != nil
}

func (f *filling) add(objects []*object) {
	for _, one := range objects {
		f.objects, f.byName[one.name] = append(f.objects, one), append(f.byName[one.name], one)
	}
}

// lacks lists what a Kustomization's build depends on, and that is not there yet.
func (f *filling) lacks(u *unit) (wanted []id) {
	for _, reference := range append(u.spec("postBuild", "substituteFrom").Items(), u.spec("sourceRef")) {
		if one := u.refers(reference, ""); f.own(one) == nil {
			wanted = append(wanted, one)
		}
	}
	// A source that is never there, as one that an operator makes, must not hold all others up.
	return slices.DeleteFunc(wanted, func(one id) bool { return u.parent != nil && f.isAssumed(one) })
}

// built is what a Kustomization gives.
type built struct {
	objects         []*object
	children        []*resource
	inputs          []string
	partial, isHeir bool
}

func (f *filling) build(u *unit) (done built) {
	s := newScope(f.session, u.resource, f.cluster)
	s.filling = true
	plan := s.plan()
	done.inputs = plan.Inputs
	b, isBuilt := plan.Renderer.(*build)
	if !isBuilt {
		done.partial = plan.Render().Partial
		return done
	}
	done.objects, done.partial = objectsOf(b.objects()), b.rendered().Partial
	for _, one := range done.objects {
		one.unsure, one.appliedBy = b.rendered().Failed || s.isRefused(), u.id()
	}
	done.children = s.children(done.objects)
	done.isHeir = !b.variables.runs && slices.ContainsFunc(b.given, func(one deploy.Object) bool { return len(b.inheritedIn(one)) > 0 })
	return done
}

func (f *filling) take(u *unit, done built) {
	for _, name := range done.inputs {
		f.inputs[name] = true
		if !slices.Contains(f.takers[name], u.start) {
			f.takers[name] = append(f.takers[name], u.start)
		}
	}
	if done.isHeir {
		f.heirsSoFar++
	}
	if f.partial = f.partial || done.partial; !u.spec("kubeConfig").Exists() {
		f.add(done.objects)
	}
	for _, child := range done.children {
		f.enqueue(&unit{resource: child, start: u.start, from: done.inputs})
	}
}
