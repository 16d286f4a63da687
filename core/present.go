package core

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/engine"
	"leadline/core/internal/finding"
	"leadline/core/internal/objdiff"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// presenter turns what the stages found into the public types. All text that leaves the package passes through it.
type presenter struct {
	session *deploy.Session
	secrets engine.Secrets
}

func newPresenter(session *deploy.Session) *presenter {
	return &presenter{session: session, secrets: engine.SecretsOf(session)}
}

func (p *presenter) sentence(text string) string { return p.secrets.Sentence(text) }

func (p *presenter) route(route string) string { return p.secrets.Route(route, deploy.RouteSeparator) }

func (p *presenter) report(prover *prove.Prover) *Report {
	p.secrets.LearnResult(prover.Result)
	reported := prover.Reported()
	report := &Report{Known: reported.Known, Excluded: reported.Excluded}
	if p.session.Request.SkipProofs {
		report.Findings = p.findings(reported.Findings)
	} else {
		report.Findings = p.proved(prover.ProveAll(reported.Findings))
	}
	for i, reach := range reported.Reaches {
		p.place(&report.Findings[i], reported.Fingerprints[i], reach)
		report.Findings[i].Unproved = p.session.Request.SkipProofs && reported.Findings[i].Candidates != nil
	}
	report.Unchecked = p.unchecked(prover.Unchecked())
	p.outline(report, reported.Outline)
	if since := p.session.Since; since != nil && since.OnlyNew {
		report.Base = &Comparison{Unchanged: prover.Result.Spared(), Old: reported.Old}
	}
	if explored := prover.Explored; explored != nil {
		report.Branches = &Branches{Reached: explored.Branches - len(explored.Unreached), Total: explored.Branches, Unreached: each(explored.Unreached, p.rangeOf)}
	}
	return report
}

func (p *presenter) place(shown *Finding, fingerprint string, reach prove.Reach) {
	shown.Fingerprint, shown.Owners, shown.Deployments = fingerprint, each(reach.Owners, p.owner), each(reach.Routes, p.route)
}

func (p *presenter) owner(owner objdiff.Owner) Owner {
	return Owner{Kind: owner.Kind, Name: p.sentence(owner.Name)}
}

func (p *presenter) unchecked(entries []finding.Unchecked) []Unchecked {
	return each(entries, func(entry finding.Unchecked) Unchecked {
		shown := Unchecked{What: p.sentence(entry.What), Why: p.sentence(entry.Why), Needs: string(entry.Needs)}
		if entry.Chart.Name != "" {
			shown.Chart = &ChartRef{Repository: p.sentence(entry.Chart.Repository), Name: entry.Chart.Name, Version: entry.Chart.Version}
		}
		return shown
	})
}

func (p *presenter) findings(findings []*finding.Finding) []Finding {
	p.secrets.LearnFindings(findings)
	shown := each(findings, p.finding)
	for i, fingerprint := range prove.Fingerprints(p.session, findings) {
		shown[i].Fingerprint = fingerprint
	}
	return shown
}

func (p *presenter) proved(all []prove.Proved) []Finding {
	p.secrets.LearnOffers(all)
	shown := p.findings(each(all, func(proved prove.Proved) *finding.Finding { return proved.Finding }))
	for i, proved := range all {
		if proved.Fix != nil {
			shown[i].Fix = new(p.fix(proved.Fix))
		}
		if len(proved.Suggestions) > 0 {
			shown[i].Suggestions = each(proved.Suggestions, p.fix)
		}
		if proved.Fix != nil || len(proved.Suggestions) > 0 {
			shown[i].Needs = ""
		}
	}
	return shown
}

func (p *presenter) finding(found *finding.Finding) Finding {
	shown := Finding{
		Rule: found.Rule.Name, Severity: string(found.Severity), Message: p.sentence(found.Message),
		Cause: p.location(found.Cause), Trail: p.steps(found.Trail), Upstream: p.sentence(found.Upstream), Needs: string(found.Needs),
	}
	if found.Trigger != nil {
		shown.Trigger = found.Trigger.Shown(p.secrets.Data)
	}
	if found.Rule == finding.MissingPath && found.Needs == "" {
		shown.Needs = string(finding.NeedsFiles)
	}
	return shown
}

func (p *presenter) steps(steps []finding.Step) []Step {
	return each(steps, func(step finding.Step) Step { return Step{Location: p.location(step.At), Note: p.sentence(step.Note)} })
}

func (p *presenter) location(span source.Span) Location {
	span = span.Outermost()
	if span.IsZero() || span.File.IsArchive() {
		return Location{Range: p.rangeOf(span)}
	}
	return Location{Range: p.rangeOf(span), Excerpt: p.secrets.Lines(span), Rendered: span.File.Role == source.Rendered}
}

func (p *presenter) rangeOf(span source.Span) Range {
	if span = span.Outermost(); span.IsZero() {
		return Range{Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
	}
	shown := Range{File: span.File.Name}
	if span.File.Role != source.Rendered {
		shown.File = p.session.Show(shown.File)
	}
	shown.Line, shown.Column = span.File.Position(span.Start)
	shown.EndLine, shown.EndColumn = span.File.Position(span.End)
	return shown
}

// each maps a slice. The result is never nil, so that JSON shows an empty list.
func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
