package deploy

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/kube"
	"leadline/core/internal/objdiff"
)

// Side is all that one request deploys, for comparison with another's.
type Side struct {
	objects []objdiff.Object
	// above gives the owner of each owner, and incomplete those whose objects are not all known.
	above      map[objdiff.Owner]objdiff.Owner
	incomplete map[objdiff.Owner]bool
	// tops are the charts and kustomizations of a Whole request.
	tops     []objdiff.Owner
	isRepeat func(*Deployment) bool
	// resources lists the owners that are resources, and written gives the one that an object with no owner is.
	resources []objdiff.Owner
	written   map[int]objdiff.Owner
	// prefix is what routes lose, so that those of two named targets compare.
	prefix string
}

// IsPartOfCheckout reports whether a folder lies below the top of a git checkout, where the paths in it start. One that
// is compared with that top is a copy of it.
func (s *Session) IsPartOfCheckout(folder string, others []string) bool {
	top := s.Home()
	if s.Checkout != nil {
		top, folder = s.Checkout(folder)
	}
	git := path.Join(top, ".git")
	return folder != top && !slices.Contains(others, top) && !s.Files.IsDir(path.Join(folder, ".git")) && (s.Files.IsDir(git) || s.Files.IsFile(git))
}

// Side decodes the objects of a result. A target that was named is no owner, so that two of any names compare.
func (r *Result) Side(session *Session) *Side {
	side := &Side{above: map[objdiff.Owner]objdiff.Owner{}, incomplete: map[objdiff.Owner]bool{}, isRepeat: r.repeats(), written: map[int]objdiff.Owner{}}
	if named := session.Request.Targets; len(named) == 1 && !session.Request.Whole {
		if side.prefix = session.FromHome(named[0]) + "/"; len(r.Targets) == 1 && !r.Targets[0].Target.Found {
			side.prefix = r.Targets[0].Route + RouteSeparator
		}
	}
	for _, top := range r.Targets {
		if !top.Target.IsDeployed() {
			continue
		}
		var owner objdiff.Owner
		whole := session.Request.Whole
		if whole && top.Target.Kind != "file" || !whole && top.Target.Found && top.Target.Phase > 0 {
			owner = top.Owner()
			owner.Name = strings.TrimPrefix(owner.Name, side.prefix)
			if whole {
				side.tops = append(side.tops, owner)
			}
		}
		side.add(session, top, owner)
	}
	return side
}

func (s *Side) add(session *Session, one *Deployment, owner objdiff.Owner) {
	if s.isRepeat(one) {
		return
	}
	if one.Resource != nil && !one.Generates {
		own := one.Owner()
		own.Route = strings.TrimPrefix(one.Route, s.prefix)
		if !one.Aside {
			s.resources = append(s.resources, own)
		}
		if one.Listed && !one.Aside {
			if owner.Kind == "" && one.Target.Kind == "file" {
				s.written[len(s.objects)] = own
			}
			s.objects = append(s.objects, objdiff.Object{Item: kube.Item{Data: one.Resource.Root().Map()}, Owner: owner, From: one.Route})
		}
		s.above[own], owner = owner, own
	}
	// What is aside may have a name in common with what is compared.
	if s.incomplete[owner] = s.incomplete[owner] || !one.Aside && (one.Failed || one.Partial); one.Failed {
		return
	}
	if !one.Aside {
		for _, object := range session.Decode(one.Documents, owner) {
			object.From = one.Route
			s.objects = append(s.objects, object)
		}
	}
	for _, below := range one.Below {
		s.add(session, below, owner)
	}
}

// Objects returns all of the side's objects.
func (s *Side) Objects() []objdiff.Object { return s.objects }

// mayHave reports whether an object that the other side has could be among those that this one does not know.
func (s *Side) mayHave(owner objdiff.Owner, other *Side) bool {
	for range maxDepth + 1 {
		above, isBelow := other.above[owner]
		if s.incomplete[owner] || !isBelow {
			break
		}
		owner = above
	}
	return s.incomplete[owner]
}

// followRename takes the only chart or kustomization that has come for the next version of the only one that has gone.
func (s *Side) followRename(next *Side) {
	gone, come := without(s.tops, next.tops), without(next.tops, s.tops)
	if len(gone) != 1 || len(come) != 1 {
		return
	}
	s.incomplete[come[0]] = s.incomplete[gone[0]]
	for i, object := range s.objects {
		if object.Owner == gone[0] {
			s.objects[i].Owner = come[0]
		}
	}
}

// pairRoutes gives the route under which each resource of the two sides compares. One that shares its name with no
// other needs none. Of several, the only one that has gone is taken to have moved to the only one that has come.
func pairRoutes(before, after *Side) (old, now map[objdiff.Owner]string) {
	byName := map[objdiff.Owner][2][]objdiff.Owner{}
	for i, side := range []*Side{before, after} {
		for _, one := range side.resources {
			name := objdiff.Owner{Kind: one.Kind, Name: one.Name}
			both := byName[name]
			both[i] = append(both[i], one)
			byName[name] = both
		}
	}
	old, now = map[objdiff.Owner]string{}, map[objdiff.Owner]string{}
	for _, both := range byName {
		if len(both[0]) < 2 && len(both[1]) < 2 {
			continue
		}
		for i, routes := range []map[objdiff.Owner]string{old, now} {
			for _, one := range both[i] {
				routes[one] = one.Route
			}
		}
		if gone, come := without(both[0], both[1]), without(both[1], both[0]); len(gone) == 1 && len(come) == 1 {
			old[gone[0]] = come[0].Route
		}
	}
	return old, now
}

func without(all, others []objdiff.Owner) []objdiff.Owner {
	return slices.DeleteFunc(slices.Clone(all), func(one objdiff.Owner) bool { return slices.Contains(others, one) })
}

// reroute gives each owner its route from pairRoutes.
func (s *Side) reroute(routes map[objdiff.Owner]string) {
	paired := func(owner objdiff.Owner) objdiff.Owner {
		owner.Route = routes[owner]
		return owner
	}
	for i, object := range s.objects {
		s.objects[i].Owner = paired(object.Owner)
		// Only their files tell apart written resources of one name.
		if file, _, isBelow := strings.Cut(routes[s.written[i]], RouteSeparator); isBelow {
			s.objects[i].Owner = objdiff.Owner{Kind: "file", Name: file}
		}
	}
	above, incomplete := map[objdiff.Owner]objdiff.Owner{}, map[objdiff.Owner]bool{}
	for _, owner := range s.resources {
		above[paired(owner)] = paired(s.above[owner])
	}
	for owner, is := range s.incomplete {
		incomplete[paired(owner)] = incomplete[paired(owner)] || is
	}
	s.above, s.incomplete = above, incomplete
}

// Diff compares two sides. Each resource leads the objects that it deploys.
func Diff(before, after *Side) []objdiff.Change {
	old, now := pairRoutes(before, after)
	before.reroute(old)
	after.reroute(now)
	before.followRename(after)
	changes := slices.DeleteFunc(objdiff.Compare(before.objects, after.objects), func(change objdiff.Change) bool {
		return change.Kind == objdiff.Removed && after.mayHave(change.Before.Owner, before) ||
			change.Kind == objdiff.Added && before.mayHave(change.After.Owner, after)
	})
	changes = withoutEchoes(changes)
	resources := map[[2]string]bool{}
	for _, one := range slices.Concat(before.resources, after.resources) {
		resources[[2]string{one.Kind, one.Name}] = true
	}
	place := func(change objdiff.Change) []string {
		object := change.Object()
		kind, name := object.Text("kind"), object.Name()
		switch {
		case resources[[2]string{kind, name}]:
			return []string{name}
		case resources[[2]string{object.Owner.Kind, object.Owner.Name}]:
			return []string{object.Owner.Name, object.Owner.Route, kind, name}
		}
		return []string{"", object.Owner.Name, kind, name}
	}
	slices.SortStableFunc(changes, func(a, b objdiff.Change) int { return slices.Compare(place(a), place(b)) })
	return changes
}

// withoutEchoes shows a resource that applies itself once, where it is written.
func withoutEchoes(changes []objdiff.Change) []objdiff.Change {
	isOwn := func(change objdiff.Change) bool {
		object := change.Object()
		return object.Owner.Kind == object.Text("kind") && object.Owner.Name == object.Name()
	}
	return slices.DeleteFunc(slices.Clone(changes), func(change objdiff.Change) bool {
		return isOwn(change) && slices.ContainsFunc(changes, func(other objdiff.Change) bool {
			return other.Kind == change.Kind && !isOwn(other) &&
				len(objdiff.Fields(other.Before.Data, change.Before.Data))+len(objdiff.Fields(other.After.Data, change.After.Data)) == 0
		})
	})
}
