package prove

import (
	"slices"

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
	byFile := map[string]*family{}
	// What is not checked here, and only shares a file, is not known to keep any two apart.
	var outside *family
	for _, one := range entries {
		one.family = &family{entries: []*entry{one}}
		for _, edit := range one.edits {
			name := edit.At.File.Name
			byFile[name] = join(byFile[name], one.family)
			if slices.ContainsFunc(p.job.Users(name), func(users Users) bool { return len(users.Targets) > 0 && !users.Unsearched }) {
				outside = join(outside, one.family)
			}
		}
	}
	known := map[*source.Workspace]*family{}
	var reading func(read *source.Workspace) *family
	reading = func(read *source.Workspace) *family {
		own, isKnown := known[read]
		if isKnown || read == nil {
			return own
		}
		all := read.Reading()
		for _, file := range all.Files {
			own = join(own, byFile[file.Name])
		}
		for _, shared := range all.Shared {
			own = join(own, reading(shared))
		}
		known[read] = own
		return own
	}
	byRoute := map[string]*family{}
	var visit func(one *deploy.Deployment, above *family)
	visit = func(one *deploy.Deployment, above *family) {
		byRoute[one.Route] = join(above, reading(one.Read))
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
