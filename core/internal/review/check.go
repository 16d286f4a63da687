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

// earlier gives the deployment whose objects one updates: the one at its route, or else the only one of its name that has gone.
func (p *Pair) earlier(one *deploy.Deployment) *deploy.Deployment {
	earlier := p.Before.routes[one.Route]
	if earlier == nil && one.Resource != nil && p.After.routes != nil {
		var gone []*deploy.Deployment
		for other := range p.Before.Result.Each() {
			if other.Owner() == one.Owner() && p.After.routes[other.Route] == nil {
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

// setOldAside has a session know the findings that the earlier state has too, as it does those of a baseline.
func (p *Pair) setOldAside(session *deploy.Session) {
	old, before, after := map[string]deploy.Known{}, p.Before.Result, p.After.Result
	reaches := prove.Reaches(before.Findings, before.Outline())
	for i, fingerprint := range p.Before.fingerprints(p.After) {
		old[fingerprint] = deploy.Known{Severity: before.Findings[i].Severity, Routes: reaches[i].Routes, IsOld: true}
	}
	known, own := map[string]deploy.Known{}, prove.Fingerprints(session, after.Findings)
	for i, fingerprint := range p.After.fingerprints(p.Before) {
		if earlier, is := old[fingerprint]; is {
			known[own[i]] = earlier
		} else if saved, is := session.Setup.Known[own[i]]; is {
			known[own[i]] = saved
		}
	}
	session.Setup.Known = known
}

// fingerprints leaves out the name of a file that the other state lacks, so that a finding stays old when its file is moved.
func (s *State) fingerprints(other *State) []string {
	return finding.Fingerprints(s.Result.Findings, func(name string) string {
		if name = s.nameOf(name); other.file(name) == nil {
			return ""
		}
		return name
	})
}
