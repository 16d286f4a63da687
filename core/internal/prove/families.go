package prove

import (
	"slices"
	"sort"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
)

// family is the entries that could meet in a deployment, directly or by way of others.
type family struct {
	entries []*entry
	// into is the one that it has become a part of.
	into *family
}

func (f *family) whole() *family {
	for f != nil && f.into != nil {
		f = f.into
	}
	return f
}

func join(a, b *family) *family {
	if a, b = a.whole(), b.whole(); a == nil || b != nil && len(b.entries) > len(a.entries) {
		a, b = b, a
	}
	if b != nil && a != b {
		a.entries, b.entries, b.into = append(a.entries, b.entries...), nil, a
	}
	return a
}

// edited has the family that edits each file. An edit within one resource of a target's file stays apart from those of
// the others, unless something else reads that file.
type edited struct {
	byFile     map[string]*family
	byResource map[*deploy.Deployment]*family
	apart      map[string][]*family
	known      map[*source.Workspace]*family
	resources  map[string][]*deploy.Deployment
}

func (e edited) add(at source.Span, by *family) {
	name := at.File.Name
	resources := e.resources[name]
	i := sort.Search(len(resources), func(i int) bool { return resources[i].Document().End >= at.End })
	if i < len(resources) && resources[i].Document().Contains(at) {
		e.byResource[resources[i]], e.apart[name] = join(e.byResource[resources[i]], by), append(e.apart[name], by)
	} else {
		e.byFile[name] = join(e.byFile[name], by)
	}
}

// reading joins those of the files that a workspace has read, but for one.
func (e edited) reading(read *source.Workspace, except string) *family {
	own, isKnown := e.known[read]
	if isKnown || read == nil {
		return own
	}
	all := read.Reading()
	for _, file := range all.Files {
		if file.Name == except {
			continue
		}
		for _, one := range e.apart[file.Name] {
			e.byFile[file.Name] = join(e.byFile[file.Name], one)
		}
		delete(e.apart, file.Name)
		own = join(own, e.byFile[file.Name])
	}
	for _, shared := range all.Shared {
		own = join(own, e.reading(shared, ""))
	}
	e.known[read] = own
	return own
}

// families gives each entry its family, and returns the one that can reach each route.
func (p *Prover) families(entries []*entry) map[string]*family {
	e := edited{
		byFile: map[string]*family{}, byResource: map[*deploy.Deployment]*family{}, apart: map[string][]*family{},
		known: map[*source.Workspace]*family{}, resources: p.writtenResources(),
	}
	// What is not checked here, and only shares a file, is not known to keep any two apart.
	var outside *family
	for _, one := range entries {
		one.family = &family{entries: []*entry{one}}
		for _, edit := range one.edits {
			e.add(edit.At, one.family)
			if slices.ContainsFunc(p.job.Users(edit.At.File.Name), func(users Users) bool { return len(users.Targets) > 0 && !users.Unsearched }) {
				outside = join(outside, one.family)
			}
		}
	}
	byRoute := map[string]*family{}
	var visit func(one *deploy.Deployment, above *family, except string)
	visit = func(one *deploy.Deployment, above *family, except string) {
		byRoute[one.Route] = join(join(above, e.byResource[one]), e.reading(one.Read, except))
		for _, below := range one.Below {
			visit(below, byRoute[one.Route], "")
		}
	}
	for _, top := range p.Result.Targets {
		if name := top.Target.Name; e.resources[name] != nil && e.byFile[name] == nil {
			visit(top, nil, name)
		} else {
			visit(top, e.byFile[name], "")
		}
	}
	for route, one := range byRoute {
		byRoute[route] = one.whole()
	}
	for _, one := range entries {
		one.family = one.family.whole()
	}
	return byRoute
}

// writtenResources gives, in their order, those of each target that is a file of them. An anchor may tie two together.
func (p *Prover) writtenResources() map[string][]*deploy.Deployment {
	byFile := map[string][]*deploy.Deployment{}
	for _, top := range p.Result.Targets {
		name := top.Target.Name
		isOther := func(one *deploy.Deployment) bool {
			return !one.IsInTarget() || one.Document().IsZero() || one.Document().File.Name != name
		}
		_, isRepeat := byFile[name]
		if isRepeat || len(top.Below) == 0 || slices.ContainsFunc(top.Below, isOther) || strings.Contains(top.Below[0].Document().File.Text(), "&") {
			byFile[name] = nil
		} else {
			byFile[name] = top.Below
		}
	}
	return byFile
}
