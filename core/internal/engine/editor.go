package engine

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/identify"
	"leadline/core/internal/project"
	"leadline/core/internal/source"
)

// Placement is core's, with the names that count from the request's root.
type Placement struct {
	Checks, Previews []deploy.Request
	Charts           []string
	Stray            bool
}

// Locate finds the targets that a file belongs to.
func (e *Engine) Locate(request deploy.Request, name string) (*Placement, error) {
	session, err := e.Session(request)
	if err != nil {
		return nil, err
	}
	file, err := deploy.Read(session.Files, path.Clean(session.Request.Resolve(name)))
	if err != nil {
		return nil, err
	}
	outward := func(name string) string {
		relative, _ := source.Relative(path.Clean(request.Root), name)
		return relative
	}
	requestsFor := func(uses []project.Target) (all []deploy.Request) {
		for _, use := range uses {
			placed := request
			if placed.Targets = []string{outward(use.Name)}; use.Values != "" {
				placed.ValueFiles = append(slices.Clip(request.ValueFiles), outward(use.Values))
			}
			all = append(all, placed)
		}
		return all
	}
	located := e.Tools.Locate(session, file)
	checks, previews := located.Uses()
	// A request that named an excluded target would have it checked all the same.
	checks = slices.DeleteFunc(slices.Clone(checks), func(use project.Target) bool { return session.Request.Excluding(use.Name) != "" })
	charts, looksLikeValues := located.Charts()
	placement := &Placement{requestsFor(checks), requestsFor(previews), []string{}, len(checks) == 0 && looksLikeValues && session.Request.Excluding(file.Name) == ""}
	for _, chart := range charts {
		placement.Charts = append(placement.Charts, outward(chart))
	}
	return placement, nil
}

// Survey lists what a folder holds, and gives the session that has its settings.
func (e *Engine) Survey(root string) (*project.Inventory, *deploy.Session) {
	session := &deploy.Session{Files: e.Files.Snapshot(), Request: deploy.Request{Root: path.Clean(root)}.Resolved()}
	_ = e.Tools.Start(session) // a check says why the settings cannot be read
	return e.Tools.Query(session).Survey(), session
}

// HoldsValues reports whether the keys of a file are those of a chart's values.
func (e *Engine) HoldsValues(name string) bool {
	file, err := e.Files.File(name)
	return err == nil && !strings.Contains("/"+name, "/templates/") &&
		(path.Base(name) == "values.yaml" || identify.Of(name, file.Text()) == identify.Values)
}

// Keys lists those of the values below a path, as they can be written in a file.
func (e *Engine) Keys(request deploy.Request, file, below string) ([]deploy.Key, *deploy.Session, error) {
	at, err := source.ParsePath(below)
	if err != nil {
		return nil, nil, err
	}
	// Without the file itself, the keys that it can override are known even while it is half typed.
	request.ValueFiles = slices.DeleteFunc(slices.Clone(request.ValueFiles), func(name string) bool { return name == file })
	target, err := e.One(request)
	if err != nil {
		return nil, nil, err
	}
	return target.Values().Keys(path.Join(request.Root, file), at, SecretsOf(target.Session).Data), target.Session, nil
}
