package review

import (
	"maps"
	"slices"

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
	// moves gives the earlier deployment for a route that only the later state has.
	moves map[string]*deploy.Deployment
	// relocated holds the deployments that give their objects another namespace than they did.
	relocated map[objdiff.Owner]bool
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

// Since starts the sessions of two states and pairs them. The earlier goes without the files of its request that did not
// exist yet, and the later without the targets that it has deleted.
func Since(tools job.Tools, before, after *deploy.Session) (*Pair, error) {
	deleted := slices.DeleteFunc(slices.Clone(after.Request.Targets), func(name string) bool { return exists(after, name) || !exists(before, name) })
	after.Since = &deploy.Since{Deleted: deleted}
	if err := tools.Start(after); err != nil {
		return nil, err
	}
	followRenames(before, after)
	request := &before.Request
	isAbsent := func(name string) bool { return name != "" && !exists(before, name) }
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
	p.isNew, after.Since.Deleted = isNew, deleted
	return p, nil
}

func exists(session *deploy.Session, name string) bool {
	return session.Files.IsFile(name) || session.Files.IsDir(name)
}

// walk takes a result for each state.
func (p *Pair) walk(run func(*deploy.Session) *deploy.Result) {
	p.Before.take(p.ifItExisted(run))
	p.After.take(run(p.After.Session))
	p.shifts = map[string]shift{}
}

// ifItExisted runs the earlier state.
func (p *Pair) ifItExisted(run func(*deploy.Session) *deploy.Result) *deploy.Result {
	if p.isNew {
		return &deploy.Result{}
	}
	return run(p.Before.Session)
}

func (p *Pair) routes() []string {
	return union(slices.Collect(maps.Keys(p.Before.routes)), slices.Collect(maps.Keys(p.After.routes)))
}

// either returns the later deployment at a route, or else the earlier.
func (p *Pair) either(route string) *deploy.Deployment {
	if one := p.After.routes[route]; one != nil {
		return one
	}
	return p.Before.routes[route]
}
