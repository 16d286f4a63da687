package prove

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/naming"
	"leadline/core/internal/objdiff"
	"leadline/core/internal/source"
)

// comparison pairs the deployments of some targets before and after edits.
type comparison struct {
	whole         *Effect
	before, after *deploy.Session
	// helped holds, by route, the findings that a deployment has lost. Only such a one, and those below, may change.
	helped map[string][]*finding.Finding
}

// share is the part of an effect that falls on one deployment.
type share struct {
	Effect
	// route is the same in all trials, and at is the deployment's own.
	route, at string
	// ended are the findings that it has lost, with those that the deployments above it have.
	ended  []*finding.Finding
	inputs []string
}

// add renders the targets whose check the edits have changed, and takes in how their objects differ.
func (e *Effect) add(walk walks, before, after state) {
	c := comparison{whole: e, before: before.Session, after: after.Session, helped: map[string][]*finding.Finding{}}
	var changed []deploy.Target
	// A target that only one side has is one that another takes in on the other side.
	eachPair("", before.Result.Targets, after.Result.Targets, func(route string, old, now *deploy.Deployment) {
		if old != nil && now != nil && old != now && old.Owner() == now.Owner() {
			c.findHelped(route, old, now)
			target := now.Target
			target.Phase, changed = 0, append(changed, target)
		}
	})
	eachPair("", walk.render.Run(c.before, changed).Targets, walk.render.Run(c.after, changed).Targets,
		func(route string, old, now *deploy.Deployment) { c.compare(route, old, now, standing{}) })
}

// eachPair pairs deployments by name, and then those that are left in order, since an edit can rename them.
func eachPair(route string, before, after []*deploy.Deployment, visit func(route string, old, now *deploy.Deployment)) {
	byOwner := map[objdiff.Owner][]*deploy.Deployment{}
	for _, now := range after {
		byOwner[now.Owner()] = append(byOwner[now.Owner()], now)
	}
	routeOf := func(one *deploy.Deployment) string { return fmt.Sprint(route, one.Owner()) }
	paired := map[*deploy.Deployment]bool{}
	var gone []*deploy.Deployment
	for _, old := range before {
		if same := byOwner[old.Owner()]; len(same) == 0 {
			gone = append(gone, old)
		} else {
			byOwner[old.Owner()], paired[same[0]] = same[1:], true
			visit(routeOf(old), old, same[0])
		}
	}
	added := slices.DeleteFunc(slices.Clone(after), func(now *deploy.Deployment) bool { return paired[now] })
	for i, old := range gone {
		if len(gone) == len(added) {
			visit(routeOf(old), old, added[i])
		} else {
			visit(routeOf(old), old, nil)
		}
	}
	for _, now := range added {
		if len(gone) != len(added) {
			visit(routeOf(now), nil, now)
		}
	}
}

func (c comparison) findHelped(route string, old, now *deploy.Deployment) {
	if old == nil || now == nil {
		return
	}
	if old.Step != now.Step {
		c.helped[route] = append(c.helped[route], without(old.Findings, now.Findings)...)
	}
	// A review can add findings of its own, such as a key that a resource has twice.
	if len(c.helped[route]) == 0 && len(old.Below) > 0 {
		below := map[*finding.Rule]bool{}
		for one := range old.Each() {
			for _, found := range one.Findings {
				below[found.Rule] = true
			}
		}
		own := slices.DeleteFunc(slices.Clone(old.All.Findings), func(found *finding.Finding) bool { return below[found.Rule] })
		if len(own) > 0 {
			c.helped[route] = without(own, now.All.Findings)
		}
	}
	eachPair(route, old.Below, now.Below, c.findHelped)
}

// standing is what a deployment inherits from those above it.
type standing struct {
	// ended are the findings that those have lost. Generated is set if such a one only generates resources, which are
	// then the objects to judge by.
	ended     []*finding.Finding
	generated bool
	// revived is set below one that did not render before.
	revived bool
}

func (c comparison) compare(route string, old, now *deploy.Deployment, from standing) {
	either := cmp.Or(now, old)
	owner, helped := either.Owner(), len(c.helped[route]) > 0
	from.ended = append(slices.Clip(from.ended), c.helped[route]...)
	wasFailing, fails := old != nil && old.Failed, now != nil && now.Failed
	if wasNeverDeployed(old, now) {
		return
	}
	e := &share{route: route, at: cmp.Or(old, now).Route, ended: from.ended, inputs: either.Inputs}
	changes, recipe := ofResource(old, now)
	if from.revived {
		e.revived, changes = len(changes), nil
	}
	differs := len(recipe.Fields) > 0
	if differs && !now.Generates {
		e.recipes = []objdiff.Change{recipe}
	}
	reached := differs || old != nil && now != nil && slices.ContainsFunc(now.Inputs, c.isEdited)
	e.generated = differs && from.generated
	// A resource that was refused before it read a file owes its finding to none.
	switch {
	case !reached || wasFailing && len(old.Inputs) == 0 && !old.Partial || from.generated || now.Resource == nil && !now.Partial:
	case now.Pinned:
		e.doubt(finding.Code(owner.Name) + " is deployed from another revision")
	case now.Partial && !now.Generates:
		e.doubt("not all that " + finding.Code(owner.Name) + " renders is at hand")
	}
	switch {
	case wasFailing && fails:
		e.stillFails = helped || reached
	case fails && old != nil:
		e.harm("breaks %s", owner)
	case fails:
	case wasFailing || from.revived:
		from.revived, e.recovers = true, true
		e.revived += len(c.after.Decode(documentsOf(now), owner))
	default:
		own := c.ofDocuments(old, now)
		if changes = append(changes, own...); len(own) > 0 && old != nil && now != nil && c.overrides(old, now) {
			e.harm("changes which values win in %s", owner)
		}
	}
	if e.changes = changes; len(changes) > 0 && len(from.ended) == 0 {
		e.harm("changes %s, which does not have this mistake", owner)
	}
	c.whole.take(e)
	from.generated = from.generated || helped && either.Generates
	eachPair(route, belowOf(old), belowOf(now), func(route string, old, now *deploy.Deployment) { c.compare(route, old, now, from) })
}

// wasNeverDeployed reports whether nothing can be lost: defaults that do not render, or a resource that the cluster never took.
func wasNeverDeployed(old, now *deploy.Deployment) bool {
	return old != nil && (old.Failed && old.Target.Standing >= deploy.Bare || now == nil && old.Resource != nil && naming.Subdomain(old.Owner().Name) != "")
}

func belowOf(one *deploy.Deployment) []*deploy.Deployment {
	if one == nil || one.Failed {
		return nil
	}
	return one.Below
}

func documentsOf(one *deploy.Deployment) []string {
	if one == nil {
		return nil
	}
	return one.Documents
}

func (c comparison) isEdited(input string) bool {
	return slices.ContainsFunc(c.whole.edited, func(name string) bool { return isWithin(name, input) })
}

// ofResource compares two resources, and gives the change to their recipe apart. That one has no fields if there is none.
func ofResource(old, now *deploy.Deployment) (changes []objdiff.Change, recipe objdiff.Change) {
	changes = objdiff.WithRenames(objdiff.Compare(resourceObjects(old), resourceObjects(now)))
	if len(changes) != 1 || changes[0].Kind != objdiff.Changed {
		return changes, recipe
	}
	fields := changes[0].Fields
	changes[0].Fields = nil
	recipe = changes[0]
	for _, field := range fields {
		if isOfRecipe(field, now.Resource) {
			recipe.Fields = append(recipe.Fields, field)
		} else {
			changes[0].Fields = append(changes[0].Fields, field)
		}
	}
	if changes[0].Fields == nil {
		return nil, recipe
	}
	return changes, recipe
}

func isOfRecipe(field objdiff.Field, resource deploy.Resource) bool {
	return slices.ContainsFunc(resource.Recipe(), func(recipe source.Path) bool {
		return field.Before.HasPrefix(recipe) || field.After.HasPrefix(recipe)
	})
}

func resourceObjects(one *deploy.Deployment) []objdiff.Object {
	if one == nil || one.Resource == nil {
		return nil
	}
	return []objdiff.Object{{Item: kube.Item{Data: one.Resource.Root().Map()}}}
}

// ofDocuments compares the objects that two deployments give, but for the resources, which are compared as such.
func (c comparison) ofDocuments(old, now *deploy.Deployment) []objdiff.Change {
	objects := func(one, other *deploy.Deployment) []objdiff.Object {
		var owner objdiff.Owner
		if either := cmp.Or(now, old); either.Resource != nil {
			owner = either.Owner()
		}
		shared := map[string]int{}
		for _, document := range documentsOf(other) {
			shared[document]++
		}
		own := slices.DeleteFunc(slices.Clone(documentsOf(one)), func(document string) bool {
			shared[document]--
			return shared[document] >= 0
		})
		below := map[objdiff.Owner]bool{}
		for i := 0; len(own) > 0 && i < len(one.Below); i++ {
			below[one.Below[i].Owner()] = true
		}
		return slices.DeleteFunc(c.after.Decode(own, owner), func(object objdiff.Object) bool {
			return below[objdiff.Owner{Kind: object.Text("kind"), Name: object.Name()}]
		})
	}
	return objdiff.WithRenames(objdiff.Compare(objects(old, now), objects(now, old)))
}

// overrides reports whether a line of the person's values has lost to one in a file that was not edited, as when two
// values files change places.
func (c comparison) overrides(old, now *deploy.Deployment) bool {
	if old.Resource == nil {
		return false
	}
	before, after := old.Resource.Plan(c.before).Values().Sets, now.Resource.Plan(c.after).Values().Sets
	for i := range min(len(before), len(after)) {
		if before[i].Origins == nil || after[i].Origins == nil {
			continue
		}
		for _, field := range objdiff.Fields(before[i].Data, after[i].Data) {
			if field.Kind() != objdiff.Changed {
				continue
			}
			was, is := before[i].Origins(field.Before), after[i].Origins(field.After)
			if len(was) > 0 && len(is) > 1 && c.isSetting(was[0]) && !c.isEdited(is[0].Outermost().File.Name) &&
				slices.ContainsFunc(was[1:], func(loser source.Span) bool { return loser.Outermost() == is[0].Outermost() }) {
				return true
			}
		}
	}
	return false
}

// isSetting tells the person's line from a chart's default, which is there to be overridden.
func (c comparison) isSetting(at source.Span) bool {
	name := at.Outermost().File.Name
	return at.Editable() && (path.Base(name) != "values.yaml" || !c.before.Files.IsFile(path.Join(path.Dir(name), "Chart.yaml")))
}
