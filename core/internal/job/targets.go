package job

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/project"
	"leadline/core/internal/source"
)

// Query is the session's question to the index.
func (t Tools) Query(session *deploy.Session) project.Query {
	request := session.Request
	return project.Query{
		Files: session.Files, Resources: t.Controllers, Names: request.Targets, Home: session.Home(), Here: session.Folders()[0],
		Given: request.InputFiles(), HasValues: request.HasValues(), Excludes: func(name string) bool { return request.Excluding(name) != "" },
	}
}

// Targets returns all that a session asks for, and what it passes over.
func (t Tools) Targets(session *deploy.Session) ([]deploy.Target, []finding.Unchecked) {
	if session.Request.Whole {
		return t.whole(session)
	}
	found, passedOver := t.Query(session).Targets()
	targets := t.withDeclared(session, t.Controllers.Arrange(session, t.withRenderers(session, found...)))
	targets = slices.DeleteFunc(targets, func(one deploy.Target) bool { return session.Since.HasDeleted(one.Name) })
	for _, name := range session.Request.Targets {
		if session.Since.HasDeleted(name) {
			passedOver = append(passedOver, finding.Unchecked{What: finding.Code(session.Show(name)), Why: "The change deletes it."})
		}
	}
	// An ID from a check of the whole repository holds whichever target is named.
	if wanted := session.Request; wanted.Deployment != "" && len(wanted.Targets) > 0 &&
		!slices.ContainsFunc(targets, func(one deploy.Target) bool { return wanted.LeadsTo(one.Label()) }) {
		whole := *session
		whole.Request.Targets, whole.Request.Root = nil, session.Home()
		return t.Targets(&whole)
	}
	return targets, passedOver
}

func (t Tools) whole(session *deploy.Session) ([]deploy.Target, []finding.Unchecked) {
	named, others, passedOver := t.Query(session).Whole()
	targets := t.withRenderers(session, named...)
	for i := 1; i < len(targets); i++ {
		targets[i].Found, targets[i].Phase = true, int(project.Leaves)
	}
	for _, other := range t.withDeclared(session, t.Controllers.Arrange(session, t.withRenderers(session, others...))) {
		adjust := other.Adjust
		other.Adjust = func(request deploy.Request) deploy.Request {
			if request = request.ForOthers(session.Home()); adjust != nil {
				return adjust(request)
			}
			return request
		}
		targets = append(targets, other)
	}
	return targets, passedOver
}

// declared gives the targets of the settings.
func (t Tools) declared(session *deploy.Session) (all []deploy.Target) {
	repeats := map[string]int{}
	for _, entry := range session.Setup.Declared {
		query, own := t.Query(session), entry.Adjust(session.Request)
		query.HasValues = own.HasValues()
		target := query.Named(entry.Path)
		target.Found, target.Phase = true, project.Leaves // as for a controller, its dependencies need not be in it
		one := t.withRenderers(session, target)[0]
		one.Found, one.Adjust, one.Phase, one.Variant = false, entry.Adjust, -1, variant(session, target.Name, own.ValueFiles...)
		if repeats[one.Label()]++; repeats[one.Label()] > 1 {
			one.Variant = strings.TrimSpace(fmt.Sprintf("%s #%d", one.Variant, repeats[one.Label()]))
		}
		all = append(all, one)
	}
	return all
}

// withDeclared puts the settings' targets first, where the request searches or names their path and gives no values.
func (t Tools) withDeclared(session *deploy.Session, targets []deploy.Target) []deploy.Target {
	if session.Setup.Flags.HasValues() && !session.Request.Whole {
		return targets
	}
	var declared []deploy.Target
	searches := slices.ContainsFunc(targets, func(one deploy.Target) bool { return one.Found }) || len(session.Request.Targets) == 0
	for _, one := range t.declared(session) {
		isNamed := slices.ContainsFunc(targets, func(other deploy.Target) bool { return other.Name == one.Name && !other.Found })
		if isNamed || searches && session.Request.Excluding(one.Name) == "" {
			one.Aside = !isNamed && !session.Request.Whole && !session.Covers(one.Name)
			declared = append(declared, one)
		}
	}
	return append(declared, slices.DeleteFunc(targets, func(one deploy.Target) bool {
		return !one.Found && slices.ContainsFunc(declared, func(other deploy.Target) bool { return other.Name == one.Name })
	})...)
}

// variant names some values files of a chart, from its folder where they are in it.
func variant(session *deploy.Session, chart string, files ...string) string {
	names := slices.Clone(files)
	for i, name := range names {
		if inner, inside := source.Relative(chart, name); inside {
			names[i] = inner
		} else {
			names[i] = session.FromHome(name)
		}
	}
	return strings.Join(names, ", ")
}

var standings = map[project.Doubt]deploy.Standing{
	project.MaybeOtherwise: deploy.Unsure, project.HasEnvironments: deploy.Bare, project.IsStarter: deploy.Starter,
}

func (t Tools) withRenderers(session *deploy.Session, found ...project.Target) []deploy.Target {
	targets := make([]deploy.Target, len(found))
	for i, target := range found {
		targets[i] = deploy.Target{
			Name: target.Name, Title: session.FromHome(target.Name), Kind: string(target.Kind), Found: target.Found, Phase: int(target.Phase),
			Values: target.Values, ByChance: target.ByChance, Standing: standings[target.Doubt], MayDeploy: target.Found && target.Phase < project.Leaves, Aside: target.Aside,
			Layers: target.Layers, Beside: target.Beside,
			Open: func(session *deploy.Session) deploy.Plan { return t.open(session, target) },
		}
		if target.Values != "" {
			targets[i].Variant = variant(session, target.Name, target.Values)
			targets[i].Adjust = func(request deploy.Request) deploy.Request {
				request.ValueFiles = []string{target.Values}
				return request
			}
		}
	}
	return targets
}

func (t Tools) open(session *deploy.Session, target project.Target) deploy.Plan {
	if target.Unreadable != "" {
		return deploy.Plan{Renderer: deploy.Refused{Unchecked: []finding.Unchecked{{What: finding.Code(target.Name), Why: target.Unreadable}}}}
	}
	switch file, _ := session.Files.File(target.Name); target.Kind {
	case project.Chart:
		return chart.Open(session, target.Name, target.Found, chart.Beside{Layers: target.Layers, Rivals: target.Rivals})
	case project.Kustomization:
		return t.OpenKustomization(session, target.Name)
	case project.File:
		return manifest.Open(session, t.Controllers, file.AsYAML())
	}
	return deploy.Plan{Renderer: deploy.Refuse(finding.New(finding.BadInput, source.NewFile(target.Name, "", source.Argument).Whole(),
		"There is no chart, kustomization, Application or manifest in %s.", finding.Code(target.Name)))}
}
