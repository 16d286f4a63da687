// Package job turns a request into work: it finds the targets, and gives each its renderer.
package job

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/config"
	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/project"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// Tools are the parts of a job that depend on the controllers.
type Tools struct {
	// Validate says what the cluster would make of objects.
	Validate    deploy.Observe
	Controllers deploy.Controllers
	// OpenKustomization opens one that no resource names.
	OpenKustomization func(session *deploy.Session, folder string) deploy.Plan
}

// Start refuses a request that cannot be run at all, and adds the repository's settings to any other.
func (t Tools) Start(session *deploy.Session) error {
	session.Kept = new(deploy.Kept)
	validate := func(request deploy.Request) error {
		for _, controller := range t.Controllers {
			if err := controller.Validate(request); err != nil {
				return err
			}
		}
		request.Targets = slices.DeleteFunc(slices.Clone(request.Targets), session.Since.HasDeleted)
		return request.Validate(session.Files)
	}
	if err := validate(session.Request); err != nil {
		return err
	}
	return config.Load(session, validate)
}

// One opens the target, or the deployment, of a request that is about a single one.
func (t Tools) One(session *deploy.Session) (deploy.Renderer, error) {
	if session.Setup.HasErrors() {
		return deploy.Refused(session.Setup.List), nil
	}
	if wanted := session.Request.Deployment; wanted != "" {
		one, err := t.Render(session).Find(wanted)
		if err != nil {
			return nil, err
		}
		return one.Open(session), nil
	}
	query, named := t.Query(session), len(session.Request.Targets)
	query.HasValues = query.HasValues || named == 0
	found, _ := query.Targets()
	found = slices.DeleteFunc(found, func(one project.Target) bool { return one.Aside || one.Values != "" })
	var names []string
	for _, one := range found {
		names = append(names, one.Name)
	}
	if named == 0 && slices.Contains(names, query.Here) {
		found = []project.Target{t.Query(session).Named(query.Here)}
	}
	if len(found) > 1 && named < 2 {
		return nil, fmt.Errorf("name exactly one target, such as %s", finding.Join(names, "or"))
	}
	if len(found) != 1 {
		return nil, errors.New("name exactly one target")
	}
	return t.open(session, found[0]).OneStep(session), nil
}

// Check checks all that a session asks for. The Prover can then try the fixes.
func (t Tools) Check(session *deploy.Session) *prove.Prover {
	known, unseen := map[string][]prove.Users{}, sync.OnceValue(func() []deploy.Target { return append(t.excluded(session), t.declared(session)...) })
	homes := map[string]*project.Locator{}
	users := func(name string) []prove.Users {
		if _, done := known[name]; !done {
			known[name] = append(t.users(session, homes, name), prove.Users{Home: session.Home(), Name: name, Targets: unseen(), Unsearched: true})
		}
		return known[name]
	}
	return prove.Check(session, prove.Job{Controllers: t.Controllers, Validate: t.Validate, Targets: t.Targets, Users: users, Remarks: remarks})
}

// users searches the session's home, unless all of that is checked anyway, and the checkout that the file lies in.
func (t Tools) users(session *deploy.Session, homes map[string]*project.Locator, name string) (all []prove.Users) {
	search := func(home, name string) {
		if file, err := session.Files.File(name); err == nil {
			if homes[home] == nil {
				query, names := t.search(session.ForOthers(home))
				homes[home] = query.LocateAll(names)
			}
			found, complete := homes[home].For(file).Users()
			all = append(all, prove.Users{Home: home, Name: name, Targets: t.withRenderers(session.ForOthers(home), found...), Cut: !complete})
		}
	}
	home, top, alias := session.Home(), session.Home(), name
	if session.Checkout != nil {
		top, alias = session.Checkout(name)
	}
	// From a folder that only holds checkouts, such as a home folder, the others do not matter.
	request := session.Request
	isPart := session.IsNarrowed() || !request.Whole && len(request.Targets) > 0
	if isAbove := strings.Trim(top, "./") == ""; isPart && (top == home || isAbove) {
		search(home, name)
	}
	if top != home || alias != name {
		search(top, alias)
	}
	return all
}

// excluded lists the targets that the search passes by. A fix must not harm those either.
func (t Tools) excluded(session *deploy.Session) []deploy.Target {
	if len(session.Request.Exclude) == 0 {
		return nil
	}
	others := session.ForOthers(session.Home())
	query := t.Query(others)
	query.Here = query.Home
	all, _ := query.Targets()
	return t.withRenderers(others, slices.DeleteFunc(all, func(one project.Target) bool {
		return session.Request.Excluding(one.Name) == "" && (one.Values == "" || session.Request.Excluding(one.Values) == "")
	})...)
}

// Render follows all that a session asks for down to its objects, and seeks no mistake on the way.
func (t Tools) Render(session *deploy.Session) *deploy.Result {
	targets, _ := t.Targets(session)
	result := (&deploy.Walk{Controllers: t.Controllers}).Run(session, slices.DeleteFunc(targets, func(one deploy.Target) bool { return !one.IsDeployed() }))
	result.Merge(session.Setup.List)
	return result
}

// MissingPaths counts the paths of a session's resources that lead nowhere.
func (t Tools) MissingPaths(session *deploy.Session) (count int) {
	for _, found := range t.Render(session).Findings {
		if found.Rule == finding.MissingPath {
			count++
		}
	}
	return count
}

// Locate finds the targets that take in a file.
func (t Tools) Locate(session *deploy.Session, file *source.File) *project.Locator {
	query, names := t.search(session)
	return query.Locate(file, names)
}

func (t Tools) search(session *deploy.Session) (project.Query, project.Names) {
	others, walk := session.ForOthers(session.Home()), deploy.Walk{Controllers: t.Controllers}
	return t.Query(others), func(target project.Target, interest string, leadsOn func(string) bool) []string {
		opened := t.withRenderers(others, target)[0]
		return walk.Names(others, opened.Open(opened.Session(others)), interest, leadsOn)
	}
}
