package review

import (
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
	if onlyNew {
		p.narrow(p.governs)
	}
	p.Before.Session.Since.Records = true
	p.After.Session.Since.Was, p.After.Session.Since.OnlyNew = p.earlier, onlyNew
	p.After.Session.Since.Wrap = upgrade.Since
	earlier := &deploy.Result{}
	if !p.isNew {
		earlier = p.tools.Check(p.Before.Session).Result
	}
	p.Before.take(earlier)
	prover := p.tools.Check(p.After.Session)
	p.After.take(prover.Result)
	// The cause is part of a finding's identity, so it is put right within a check, and not after one.
	if hunks, unknown := p.causesOfRefusals(); hunks != nil {
		p.After.Session.Since.Blame = func(route string, findings []*finding.Finding) []*finding.Finding {
			return blame(hunks, route, findings)
		}
		prover = p.tools.Check(p.After.Session)
		prover.Result.Merge(unknown)
		p.After.take(prover.Result)
	}
	if onlyNew {
		p.setOldAside(prover.Session)
	}
	return prover
}

// governs reports whether a file may hold what other deployments are judged by.
func (p *Pair) governs(name string) bool {
	return slices.ContainsFunc([]*source.File{p.Before.file(name), p.After.file(name)}, func(file *source.File) bool {
		return file != nil && (strings.Contains(file.Text(), "openAPIV3Schema") || p.tools.Controllers.MentionsGovernor(file.Text()))
	})
}

// earlier gives the deployment whose objects one updates: the one at its route, or else the only one of its name, or the only
// file, that has gone.
func (p *Pair) earlier(one *deploy.Deployment) *deploy.Deployment {
	earlier := p.Before.routes[one.Route]
	if isFile := one.Resource == nil && one.Target.Kind == "file"; earlier == nil && (one.Resource != nil || isFile) && p.After.routes != nil {
		var gone []*deploy.Deployment
		for other := range p.Before.Result.Each() {
			if (other.Owner() == one.Owner() || isFile && other.Owner().Kind == "file") && p.After.routes[other.Route] == nil {
				gone = append(gone, other)
			}
		}
		if len(gone) == 1 {
			earlier = gone[0]
		}
	}
	if earlier == nil || len(earlier.Applied) == 0 || !earlier.Target.IsDeployed() {
		return nil
	}
	return earlier
}
