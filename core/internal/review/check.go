package review

import (
	"cmp"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
	"leadline/core/internal/upgrade"
)

// Check checks the later state as an update of the earlier. With onlyNew it works only on the deployments whose inputs
// have changed, and sets aside the findings that the earlier state has too.
func (p *Pair) Check(onlyNew bool) *prove.Prover {
	if onlyNew && p.mayNarrow() && !p.isGovernedFromAside() {
		p.narrowCheck()
	}
	since := p.After.Session.Since
	p.Before.Session.Since.Records = true
	since.Was, since.OnlyNew, since.Wrap = p.earlier, onlyNew, upgrade.Since
	var prover *prove.Prover
	check := func() {
		prover = p.tools.Check(p.After.Session)
		p.After.take(prover.Result)
	}
	checkBoth := func() {
		p.Before.take(p.ifItExisted(func(session *deploy.Session) *deploy.Result { return p.tools.Check(session).Result }))
		check()
	}
	checkBoth()
	if sharers := p.sharersOfHabits(); len(sharers) > 0 {
		p.narrow(func(one *deploy.Deployment) bool { return !one.Spared || sharers[one.Route] })
		checkBoth()
	}
	// Only its objects show where a deployment has moved to.
	if p.moves = p.findMoves(); len(p.moves) > 0 {
		check()
	}
	// The cause is part of a finding's identity, so it is put right within a check, and not after one.
	if hunks, unknown := p.causesOfRefusals(); hunks != nil {
		p.After.Session.Since.Blame = func(route string, findings []*finding.Finding) []*finding.Finding {
			return p.tellOfMove(route, blame(hunks, route, findings))
		}
		check()
		prover.Result.Merge(unknown)
	}
	if onlyNew {
		p.setOldAside(prover.Session)
	}
	return prover
}

// isGovernedFromAside reports whether a definition has changed that may lie outside the folders that are asked about.
func (p *Pair) isGovernedFromAside() bool {
	later := p.After.Session
	return !slices.Contains(later.Folders(), later.Home()) && slices.ContainsFunc(p.changed(p.Before.manifests(), p.After.manifests()), p.governs)
}

func (p *Pair) narrowCheck() {
	p.open()
	if slices.ContainsFunc(p.routes(), func(route string) bool { return slices.ContainsFunc(p.shiftAt(route).files, p.governs) }) {
		p.spare(nil)
		return
	}
	gone := p.goneResources()
	p.narrow(func(one *deploy.Deployment) bool {
		// A check reads a generator that gives nothing as it was meant, and so may find more below it.
		return one.Generates && (one.Failed || len(one.Below) == 0) || namesAny(one, gone)
	})
}

// goneResources names those that are no longer where they were. Another may wait for one, though it is none of its inputs.
func (p *Pair) goneResources() map[string]bool {
	namespace := func(one *deploy.Deployment) string { return one.Resource.Root().Get("metadata", "namespace").String() }
	gone := map[string]bool{}
	for route, was := range p.Before.routes {
		if is := p.After.routes[route]; was.Resource != nil && (is == nil || is.Resource == nil || is.Owner() != was.Owner() || namespace(is) != namespace(was)) {
			gone[was.Owner().Name] = true
		}
	}
	return gone
}

func namesAny(one *deploy.Deployment, names map[string]bool) (does bool) {
	if one.Resource != nil && len(names) > 0 {
		source.EachLeaf(one.Resource.Root().Get("spec").Value, nil, func(path source.Path, leaf any) {
			text, _ := leaf.(string)
			does = does || path.Key() == "name" && names[text]
		})
	}
	return does
}

// governs reports whether a file may hold what other deployments are judged by.
func (p *Pair) governs(name string) bool {
	return slices.ContainsFunc([]*source.File{p.Before.file(name), p.After.file(name)}, func(file *source.File) bool {
		return file != nil && (strings.Contains(file.Text(), "openAPIV3Schema") || p.tools.Controllers.MentionsGovernor(file.Text()))
	})
}

// earlier gives the deployment whose objects one updates: the one at its route, or else the one that has moved there.
func (p *Pair) earlier(one *deploy.Deployment) *deploy.Deployment {
	earlier := cmp.Or(p.Before.routes[one.Route], p.moves[one.Route])
	if earlier == nil || len(earlier.Applied) == 0 || !earlier.Target.IsDeployed() {
		return nil
	}
	return earlier
}
