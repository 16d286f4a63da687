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

// families gives each entry its family, and returns the one that can reach each route.
func (p *Prover) families(entries []*entry) map[string]*family {
	// An edit within a resource of a target's file is kept apart from those of the others, until something reads that file.
	byFile, byResource, apart := map[string]*family{}, map[*deploy.Deployment]*family{}, map[string][]*family{}
	resources := p.writtenResources()
	// What is not checked here, and only shares a file, is not known to keep any two apart.
	var outside *family
	for _, one := range entries {
		one.family = &family{entries: []*entry{one}}
		for _, edit := range one.edits {
			name := edit.At.File.Name
			if resource := resourceAround(resources[name], edit.At); resource != nil {
				byResource[resource], apart[name] = join(byResource[resource], one.family), append(apart[name], one.family)
			} else {
				byFile[name] = join(byFile[name], one.family)
			}
			if slices.ContainsFunc(p.job.Users(name), func(users Users) bool { return len(users.Targets) > 0 && !users.Unsearched }) {
				outside = join(outside, one.family)
			}
		}
	}
	ofFile := func(name string) *family {
		for _, one := range apart[name] {
			byFile[name] = join(byFile[name], one)
		}
		delete(apart, name)
		return byFile[name]
	}
	known := map[*source.Workspace]*family{}
	var reading func(read *source.Workspace, except string) *family
	reading = func(read *source.Workspace, except string) *family {
		own, isKnown := known[read]
		if isKnown || read == nil {
			return own
		}
		all := read.Reading()
		for _, file := range all.Files {
			if file.Name != except {
				own = join(own, ofFile(file.Name))
			}
		}
		for _, shared := range all.Shared {
			own = join(own, reading(shared, ""))
		}
		known[read] = own
		return own
	}
	byRoute := map[string]*family{}
	var visit func(one *deploy.Deployment, above *family)
	visit = func(one *deploy.Deployment, above *family) {
		except := ""
		if one.Resource == nil && resources[one.Target.Name] != nil && byFile[one.Target.Name] == nil {
			except = one.Target.Name
		}
		byRoute[one.Route] = join(join(above, byResource[one]), reading(one.Read, except))
		for _, below := range one.Below {
			visit(below, byRoute[one.Route])
		}
	}
	for _, top := range p.Result.Targets {
		visit(top, byFile[top.Target.Name])
	}
	for route, one := range byRoute {
		byRoute[route] = one.whole()
	}
	for _, one := range entries {
		one.family = one.family.whole()
	}
	return byRoute
}

// writtenResources gives those of each target that is a file of nothing else, in their order. An anchor may tie them together.
func (p *Prover) writtenResources() map[string][]*deploy.Deployment {
	byFile := map[string][]*deploy.Deployment{}
	for _, top := range p.Result.Targets {
		isOther := func(one *deploy.Deployment) bool { return !one.IsInTarget() || one.Document().IsZero() || one.Document().File.Name != top.Target.Name }
		if _, isRepeat := byFile[top.Target.Name]; isRepeat || len(top.Below) == 0 || slices.ContainsFunc(top.Below, isOther) ||
			strings.Contains(top.Below[0].Document().File.Text(), "&") {
			byFile[top.Target.Name] = nil
		} else {
			byFile[top.Target.Name] = top.Below
		}
	}
	return byFile
}

func resourceAround(resources []*deploy.Deployment, at source.Span) *deploy.Deployment {
	i := sort.Search(len(resources), func(i int) bool { return resources[i].Document().End >= at.End })
	if i == len(resources) || !resources[i].Document().Contains(at) {
		return nil
	}
	return resources[i]
}
