package engine

import (
	"io/fs"

	"leadline/core/internal/deploy"
	"leadline/core/internal/repo"
	"leadline/core/internal/review"
)

// Base is core's.
type Base struct {
	FS      fs.FS
	Request *deploy.Request
	KeepOld bool
}

// Pair starts two requests. The first is on the base's files, if there is a base.
func (e *Engine) Pair(before, after deploy.Request) (*review.Pair, error) {
	if e.Base != nil {
		return e.since(before, after)
	}
	old, err := e.side(before, after)
	if err != nil {
		return nil, err
	}
	now, err := e.side(after, before)
	if err != nil {
		return nil, err
	}
	return review.Of(e.Tools, old, now), nil
}

func (e *Engine) since(before, after deploy.Request) (*review.Pair, error) {
	files := e.Files.Snapshot()
	if e.Base.FS != nil {
		files = e.Files.On(e.Base.FS)
	}
	return review.Since(e.Tools, e.sessionOn(files, before), e.sessionOn(e.Files.Snapshot(), after))
}

// side takes a plain folder for the top of a repository, unless more of its paths are found in the checkout around it.
func (e *Engine) side(request, other deploy.Request) (*deploy.Session, error) {
	session, err := e.Session(request)
	if err != nil {
		return nil, err
	}
	named := session.Request.Targets
	if len(named) != 1 || request.Root != "" && !request.NamesFromRoot || !e.Tools.Query(session).IsRepository(named[0]) {
		return session, nil
	}
	request.Repos = repo.WithHome(request.Repos, "") // a copy
	request.Repos[""] = request.Targets[0]
	alone, err := e.Session(request)
	if err == nil && session.IsPartOfCheckout(named[0], other.Resolved().Targets) && e.Tools.MissingPaths(alone) > e.Tools.MissingPaths(session) {
		return session, nil
	}
	return alone, err
}
