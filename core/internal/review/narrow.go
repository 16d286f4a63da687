package review

import (
	"path"
	"reflect"
	"slices"

	"leadline/core/internal/config"
	"leadline/core/internal/deploy"
	"leadline/core/internal/kube/catalogue"
	"leadline/core/internal/objdiff"
)

// mayNarrow reports whether the two requests are equal, with the files that hold for all their deployments.
func (p *Pair) mayNarrow() bool {
	before, after := p.Before.Session.Request, p.After.Session.Request
	before.Targets, before.Baseline, before.NoBaseline = after.Targets, after.Baseline, after.NoBaseline
	return !p.isNew && p.Before.own == p.Before.shared && reflect.DeepEqual(before, after) && len(p.changed(p.Before.settings(), p.After.settings())) == 0
}

// open learns the inputs of each deployment, and renders only those that give resources.
func (p *Pair) open() {
	p.spare(func(string) bool { return true })
	p.walk(func(session *deploy.Session) *deploy.Result {
		quiet := *session
		quiet.Progress = nil
		targets, _ := p.tools.Targets(&quiet)
		return (&deploy.Walk{Controllers: p.tools.Controllers}).Run(&quiet, targets)
	})
}

// narrow has all later walks spare the opened deployments whose inputs are the same, unless they are needed.
func (p *Pair) narrow(isNeeded func(*deploy.Deployment) bool) {
	same, moved := map[string]bool{}, map[objdiff.Owner]bool{}
	for _, route := range p.routes() {
		same[route] = p.shiftAt(route).isNone() && !isNeeded(p.either(route))
		if before, after := p.Before.routes[route], p.After.routes[route]; before == nil || after == nil {
			moved[p.either(route).Owner()] = true
		}
	}
	for _, state := range []*State{p.Before, p.After} {
		for one := range state.Result.Each() {
			// A resource that two ways lead to counts on the longer, which may be the new one.
			if same[one.Route] && !(moved[one.Owner()] && one.IsInTarget()) {
				continue
			}
			// What lies above has its say on the findings from below.
			for ; one != nil; one = state.parents[one] {
				same[one.Route] = false
			}
		}
	}
	p.spare(func(route string) bool { return same[route] })
}

func (p *Pair) spare(spares func(route string) bool) {
	for _, session := range []*deploy.Session{p.Before.Session, p.After.Session} {
		session.Since = session.Since.Sparing(spares)
	}
}

func (s *State) settings() []string {
	names := []string{config.FileName}
	for _, name := range append(slices.Clone(s.Session.Request.CRDs), s.Session.Request.Config) {
		if name != "" {
			names = append(append(names, s.nameOf(name)), s.below(name)...)
		}
	}
	for _, location := range s.Session.Request.SchemaLocations {
		if catalogue.IsPath(location) {
			names = append(names, slices.DeleteFunc(s.below(catalogue.Folder(location)), func(name string) bool { return path.Ext(name) != ".json" })...)
		}
	}
	return names
}
