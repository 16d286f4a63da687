package argocd

import (
	"path"
	"slices"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/argocd/appset"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// app is the resource for an Application.
type app struct{ *argo.Object }

func (app) Recipe() []source.Path {
	return []source.Path{{"spec", "source"}, {"spec", "sources"}, {"spec", "sourceHydrator"}}
}

func (a app) Plan(session *deploy.Session) deploy.Plan {
	config, unusable := configOf(session)
	if unusable != nil {
		return deploy.Plan{Renderer: deploy.Refuse(unusable)}
	}
	opened := &opened{Object: a.In(releaseOf(session)), session: session, config: config}
	plan := deploy.Plan{Renderer: opened}
	if meant := opened.AsMeant(); !meant.Refused() {
		opened.meant = start(session, config, meant)
		for _, p := range opened.meant.parts {
			plan.Inputs, plan.Pinned = append(plan.Inputs, p.inputs...), plan.Pinned || p.isPinned()
		}
	}
	return plan
}

// isPinned reports whether a git source, or one that only lends its files, is read at another revision than is at hand.
func (p *part) isPinned() bool {
	if _, chart, _ := p.Chart(); chart != "" {
		return false
	}
	repository, err := p.Plan.RepositoryOf(p.Written)
	return err == nil && !repository.StandsFor(p.Get("targetRevision").String())
}

// opened is the renderer for an Application.
type opened struct {
	*argo.Object
	session *deploy.Session
	config  application.Config
	// meant has each misspelt or misplaced field where it belongs. It is nil if the API server would refuse even that.
	meant *run
}

// written returns the run of the Application as Argo CD reads it.
func (o *opened) written() *run {
	if o.meant != nil && o.meant.plan.App == o.Object {
		return o.meant
	}
	return start(o.session, o.config, o.Object)
}

// refusal returns the errors for which the API server would not store the Application.
func (o *opened) refusal() finding.List {
	return finding.List{Findings: slices.DeleteFunc(appset.Inspect(o.session, o.Object).Findings, func(found *finding.Finding) bool {
		isOfFields := found.Rule == finding.UnknownArgoField || found.Rule == finding.InvalidArgoField
		return found.Severity != finding.Error || !isOfFields && (found.Rule != finding.ApplicationName || o.Name() != "")
	})}
}

func (o *opened) Render() deploy.Rendering {
	if o.Refused() || o.Name() == "" && len(o.refusal().Findings) > 0 {
		return deploy.Refused(o.refusal()).Render()
	}
	return o.written().render()
}

// Diagnose checks the Application as it was meant, so that a misspelt field hides no other mistake.
func (o *opened) Diagnose(observe deploy.Observe) deploy.Outcome {
	outcome := deploy.Outcome{Failed: o.meant == nil}
	if !o.Generated {
		outcome.List = appset.Inspect(o.session, o.Object)
	}
	if o.meant != nil {
		outcome.Join(o.meant.diagnose(observe))
		outcome.Review = o.meant.reviewBelowPlugin()
	}
	return outcome
}

func (o *opened) Values() deploy.Values { return o.written().values() }

func (a app) Names(session *deploy.Session, interest string) (names []string, _ []deploy.Resource) {
	config, _ := configOf(session)
	for _, one := range application.Resolve(settingOf(session, config), a.In(releaseOf(session)).AsMeant()).Sources {
		names = append(names, namedBy(session, one, interest)...)
	}
	return names, nil
}

func namedBy(session *deploy.Session, one *application.Source, interest string) []string {
	switch one.Type {
	case application.Helm:
		names := []string{one.Dir}
		if _, chart, _ := one.Chart(); chart != "" {
			names[0] = path.Join(session.Home(), "charts", path.Base(chart))
		}
		for _, values := range one.Release(nil).Files {
			names = append(names, values.File.Name)
		}
		return names
	case application.Kustomize:
		return []string{one.Dir}
	case application.Directory:
		if _, inside := source.Relative(one.Dir, interest); inside || interest == "" {
			listed := &part{Source: one, session: session}
			listed.openDirectory()
			return listed.inputs
		}
	default:
	}
	return nil
}
