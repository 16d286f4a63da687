package review

import (
	"maps"
	"path"
	"reflect"
	"slices"

	"leadline/core/internal/config"
	"leadline/core/internal/deploy"
	"leadline/core/internal/job"
	"leadline/core/internal/kube/catalogue"
	"leadline/core/internal/objdiff"
)

// Pair is an earlier and a later state.
type Pair struct {
	Before, After *State

	tools  job.Tools
	shifts map[string]shift
	// isNew is set if the request's targets do not exist in the earlier state.
	isNew bool
}

// Of pairs two sessions that have been started.
func Of(tools job.Tools, before, after *deploy.Session) *Pair {
	p := &Pair{Before: &State{Session: before}, After: &State{Session: after}, tools: tools}
	before.Since, after.Since = &deploy.Since{}, &deploy.Since{Earlier: before}
	if old, now := before.Request.Targets, after.Request.Targets; len(old) == 1 && len(now) == 1 {
		p.Before.own, p.Before.shared = before.FromHome(old[0]), after.FromHome(now[0])
	}
	return p
}

// Since starts the session of an earlier state, without the files of its request that did not exist yet, and pairs it.
func Since(tools job.Tools, before, after *deploy.Session) (*Pair, error) {
	request := &before.Request
	isAbsent := func(name string) bool { return name != "" && !before.Files.IsFile(name) && !before.Files.IsDir(name) }
	named := len(request.Targets)
	request.Targets, request.CRDs = slices.DeleteFunc(slices.Clone(request.Targets), isAbsent), slices.DeleteFunc(slices.Clone(request.CRDs), isAbsent)
	request.SchemaLocations = slices.DeleteFunc(slices.Clone(request.SchemaLocations), func(location string) bool {
		return catalogue.IsPath(location) && isAbsent(catalogue.Folder(location))
	})
	for _, name := range []*string{&request.Clusters, &request.ArgoCDConfig, &request.GeneratorData, &request.Config} {
		if isAbsent(*name) {
			*name = ""
		}
	}
	request.NoBaseline, before.Progress = true, nil
	// With a new values file, the chart is another deployment.
	isNew := named > 0 && len(request.Targets) == 0 || slices.ContainsFunc(request.ValueFiles, isAbsent)
	if !isNew {
		if err := tools.Start(before); err != nil {
			return nil, err
		}
	}
	p := Of(tools, before, after)
	p.isNew = isNew
	return p, nil
}

// walk takes a result for each state.
func (p *Pair) walk(run func(*deploy.Session) *deploy.Result) {
	before := &deploy.Result{}
	if !p.isNew {
		before = run(p.Before.Session)
	}
	p.Before.take(before)
	p.After.take(run(p.After.Session))
	p.shifts = map[string]shift{}
}

func (p *Pair) routes() []string {
	return union(slices.Collect(maps.Keys(p.Before.routes)), slices.Collect(maps.Keys(p.After.routes)))
}

func (p *Pair) spare(spares func(route string) bool) {
	for _, session := range []*deploy.Session{p.Before.Session, p.After.Session} {
		session.Since = session.Since.Sparing(spares)
	}
}

// narrow has all later walks spare the deployments whose inputs are the same. It opens each, and renders only those that
// give resources. Only a check gives bearsOnAll: if that holds for a changed file, none is spared.
func (p *Pair) narrow(bearsOnAll func(name string) bool) {
	if p.isNew || !p.asksTheSame() {
		return
	}
	// A definition may lie outside the folders that are asked about.
	if bearsOnAll != nil && !slices.Contains(p.After.Session.Folders(), p.After.Session.Home()) &&
		slices.ContainsFunc(p.changed(p.Before.manifests(), p.After.manifests()), bearsOnAll) {
		return
	}
	p.spare(func(string) bool { return true })
	p.walk(func(session *deploy.Session) *deploy.Result {
		quiet := *session
		quiet.Progress = nil
		targets, _ := p.tools.Targets(&quiet)
		return (&deploy.Walk{Controllers: p.tools.Controllers}).Run(&quiet, targets)
	})
	isCheck := bearsOnAll != nil
	same, moved := map[string]bool{}, map[objdiff.Owner]bool{}
	for _, route := range p.routes() {
		// A check reads a generator that fails as it was meant, and so may find more below it.
		isHidden := isCheck && p.either(route).Generates && p.either(route).Failed
		if same[route] = p.shiftAt(route).isNone() && !isHidden; isCheck && slices.ContainsFunc(p.shiftAt(route).files, bearsOnAll) {
			p.spare(nil)
			return
		}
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

// either returns the later deployment at a route, or else the earlier.
func (p *Pair) either(route string) *deploy.Deployment {
	if one := p.After.routes[route]; one != nil {
		return one
	}
	return p.Before.routes[route]
}

// asksTheSame reports whether the two requests are equal, with the files that hold for all their deployments.
func (p *Pair) asksTheSame() bool {
	before, after := p.Before.Session.Request, p.After.Session.Request
	before.Targets, before.Baseline, before.NoBaseline = after.Targets, after.Baseline, after.NoBaseline
	return reflect.DeepEqual(before, after) && len(p.changed(p.Before.settings(), p.After.settings())) == 0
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
