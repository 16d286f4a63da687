package review

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/objdiff"
)

// Difference is what the later state deploys differently.
type Difference struct {
	// List holds the errors at which a side fails to render.
	finding.List
	Changes []objdiff.Change
	// Objects are all of both sides.
	Objects    []objdiff.Object
	Unrendered []Unrendered

	causes   map[Part]Cause
	isOfBase bool
}

// Part is an object that is added or removed, or a field of one that is changed, by index.
type Part struct{ Change, Field int }

// Whole is the Field of a Part that is a whole object.
const Whole = -1

// Diff renders both states. With onlyChanged, that is only the deployments whose inputs have changed, and the errors of
// the earlier state are left out.
func (p *Pair) Diff(onlyChanged bool) (*Difference, error) {
	if onlyChanged && p.mayNarrow() {
		p.open()
		p.narrow(func(*deploy.Deployment) bool { return false })
	}
	p.walk(p.tools.Render)
	if crash := cmp.Or(p.Before.Result.Crash, p.After.Result.Crash); crash != nil {
		return nil, crash
	}
	p.relocated = p.findRelocated()
	d := &Difference{Unrendered: p.unrendered(), isOfBase: onlyChanged}
	before, after := p.side(p.Before, &d.List), p.side(p.After, &d.List)
	d.Objects = slices.Concat(before.Objects(), after.Objects())
	if !onlyChanged {
		d.Merge(p.Before.Result.List)
	}
	d.Merge(p.After.Result.List)
	d.Changes = p.withoutMoves(slices.DeleteFunc(deploy.Diff(before, after), func(change objdiff.Change) bool {
		return change.Kind != objdiff.Changed && p.isLeftBehind(change.Object().From)
	}))
	// Two targets of different names have no history that a line could belong to.
	if p.Before.own == p.Before.shared {
		p.findCauses(d)
	}
	return d, nil
}

// isLeftBehind reports whether a route starts at unchanged files that only one state takes for a target, since in the
// other a resource deploys them. They are not deployed anew when that resource is removed.
func (p *Pair) isLeftBehind(route string) bool {
	top, _, _ := strings.Cut(route, deploy.RouteSeparator)
	before, after := p.Before.routes[top], p.After.routes[top]
	return (before == nil) != (after == nil) && !p.isNew && p.Before.own == p.Before.shared && p.either(top).Target.Found && len(p.shiftAt(top).files) == 0
}

// withoutMoves takes an object that has moved to another file, or whose target has another name, for the same one.
func (p *Pair) withoutMoves(changes []objdiff.Change) []objdiff.Change {
	isLoose := func(object objdiff.Object, own, other *State) bool {
		one := own.routes[own.alike(object.From)]
		return one.Resource == nil && (one.Target.Kind == "file" || other.routes[own.alike(object.From)] == nil)
	}
	nameOf := func(object objdiff.Object) [4]string {
		return [4]string{object.Group(), object.Text("kind"), object.Namespace(), object.Name()}
	}
	left := map[[4]string][]int{}
	for i, change := range changes {
		if old := change.Before; change.Kind == objdiff.Removed && isLoose(old, p.Before, p.After) {
			left[nameOf(old)] = append(left[nameOf(old)], i)
		}
	}
	for i, change := range changes {
		now := change.After
		if change.Kind != objdiff.Added || !isLoose(now, p.After, p.Before) {
			continue
		}
		olds := left[nameOf(now)]
		if at := slices.IndexFunc(olds, func(old int) bool { return reflect.DeepEqual(changes[old].Before.Data, now.Data) }); at >= 0 {
			changes[olds[at]], changes[i] = objdiff.Change{}, objdiff.Change{}
		} else if len(olds) == 1 && changes[olds[0]].Kind != "" {
			old := changes[olds[0]].Before
			changes[olds[0]], changes[i] = objdiff.Change{}, objdiff.Change{Kind: objdiff.Changed, Before: old, After: now, Fields: objdiff.Fields(old.Data, now.Data)}
		}
	}
	return slices.DeleteFunc(changes, func(change objdiff.Change) bool { return change.Kind == "" })
}

func (d *Difference) parts() (parts []Part) {
	for i, change := range d.Changes {
		if change.Kind != objdiff.Changed {
			parts = append(parts, Part{i, Whole})
		}
		for field := range change.Fields {
			parts = append(parts, Part{i, field})
		}
	}
	return parts
}
