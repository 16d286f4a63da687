package review

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
)

// Unrendered is some deployments with the same changed inputs, whose objects are not all known for one reason.
type Unrendered struct {
	Routes []string
	Why    string
	Needs  finding.Need
	// Files are the changed inputs, by their names in the later state's workspace.
	Files []string
}

func (p *Pair) unrendered() (all []Unrendered) {
	var hidden *Unrendered
	read := map[string]bool{}
	for _, route := range p.routes() {
		s, one := p.shiftAt(route), p.either(route)
		for _, name := range slices.Concat(s.files, s.suspected) {
			read[name] = true
		}
		entry := Unrendered{Routes: []string{one.Route}}
		entry.Why, entry.Needs = p.obstacle(route)
		if entry.Why != "" && hidden == nil && (one.Generates || one.Resource == nil && one.Target.MayDeploy) {
			hidden = &Unrendered{Routes: entry.Routes, Why: entry.Why + ", and what that gives may read these files", Needs: entry.Needs}
		}
		switch unseen := slices.DeleteFunc(slices.Clone(s.suspected), func(name string) bool { return has(s.files, name) }); {
		case one.Aside, p.isLeftBehind(route):
			continue
		case entry.Why != "" && (s.given || s.spec || len(s.files)+len(s.swapped)+len(unseen) > 0):
			entry.Files = p.behind(route)
		case len(unseen) > 0:
			entry.Why, entry.Files = "a plugin may read these files, and leadline runs no programs", unseen
		default:
			continue
		}
		if at := slices.IndexFunc(all, func(other Unrendered) bool { return other.Why == entry.Why && slices.Equal(other.Files, entry.Files) }); at >= 0 {
			all[at].Routes = append(all[at].Routes, one.Route)
		} else {
			all = append(all, entry)
		}
	}
	if hidden != nil {
		if hidden.Files = slices.DeleteFunc(p.changed(p.Before.searched(), p.After.searched()), func(name string) bool { return read[name] }); len(hidden.Files) > 0 {
			all = append(all, *hidden)
		}
	}
	for i := range all {
		all[i].Files = slices.Clone(all[i].Files)
		for k, name := range all[i].Files {
			all[i].Files[k] = p.After.local(name)
		}
	}
	return all
}

// obstacle says why the objects at a route are not all known, or is empty.
func (p *Pair) obstacle(route string) (why string, needs finding.Need) {
	before, after := p.Before.routes[route], p.After.routes[route]
	for _, one := range []*deploy.Deployment{after, before} {
		switch {
		case one == nil:
		case one.Failed && one == after:
			return "rendering fails", ""
		case one.Failed:
			return "rendering failed before the change", ""
		case one.Partial:
			needs = deploy.Branch{Deployment: one}.Needs()
			at := max(0, slices.IndexFunc(one.Unchecked, func(entry finding.Unchecked) bool { return entry.Needs == needs }))
			what := cmp.Or(append(slices.Clip(one.Unchecked), finding.Unchecked{})[at].What, "A part")
			return strings.ToLower(what[:1]) + what[1:] + " could not be rendered", needs
		case one.Pinned && before != nil && after != nil && p.shiftAt(route).spec:
			return "it is deployed from a revision that is not checked out", ""
		}
	}
	return "", ""
}

// behind names the changed files of a deployment, and those of the nearest one above if that changes what it is given.
func (p *Pair) behind(route string) []string {
	s := p.shiftAt(route)
	files := union(s.files, s.suspected)
	for above := p.above(route); above != "" && (s.spec || s.given); above = p.above(above) {
		if theirs := p.shiftAt(above).files; len(theirs) > 0 {
			return union(files, theirs)
		}
	}
	if len(files) == 0 {
		return s.swapped
	}
	return files
}

// above gives the route of a deployment's parent, or "".
func (p *Pair) above(route string) string {
	for _, state := range []*State{p.After, p.Before} {
		if parent := state.parents[state.routes[route]]; parent != nil {
			return state.alike(parent.Route)
		}
	}
	return ""
}

// searched names the files that the search for targets has met in the folders that are asked about.
func (s *State) searched() (names []string) {
	for _, folder := range s.Session.Folders() {
		for _, ending := range []string{"*.yaml", "*.yml", "*.json"} {
			names = append(names, s.below(path.Join(folder, ending))...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return strings.Contains("/"+strings.TrimLeft(name, "./"), "/.") || name[0] == '.' && !strings.HasPrefix(name, "../") || s.Session.Request.Excluding(s.local(name)) != ""
	})
}
