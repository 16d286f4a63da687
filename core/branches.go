package core

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/explore"
	"leadline/core/internal/finding"
	"leadline/core/internal/prove"
)

// checkBranches checks a session, under Request.AllBranches with other values too. Progress then counts branches.
func (e *Engine) checkBranches(request Request, session *deploy.Session) (*prove.Prover, error) {
	if !session.Request.AllBranches {
		return e.checkSince(request, session)
	}
	if !hasKustomize {
		return nil, ErrNeedsKustomize
	}
	progress := session.Progress
	session.Progress = nil
	prover, err := e.checkSince(request, session)
	if err != nil {
		return nil, err
	}
	prover.Explore(func(session *deploy.Session, result *deploy.Result) *prove.Explored {
		return explore.Charts(session, result, progress)
	})
	return prover, nil
}

func (p *presenter) branches(explored *prove.Explored) *Branches {
	if explored == nil {
		return nil
	}
	return &Branches{Reached: explored.Branches - len(explored.Unreached), Total: explored.Branches, Unreached: each(explored.Unreached, p.rangeOf)}
}

func (p *presenter) trigger(trigger *finding.Trigger) string {
	if trigger == nil {
		return ""
	}
	return trigger.Shown(p.secrets.Data)
}
