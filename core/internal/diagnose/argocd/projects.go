package argocd

import (
	"maps"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/identify"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

// appProject is an AppProject that a deployment gives.
type appProject struct {
	application.Project
	item  kube.Item
	by    *deploy.Deployment
	group int
}

// tenancy is what all deployments of a request say of projects.
type tenancy struct {
	session  *deploy.Session
	projects map[string][]*appProject
	// used holds the projects that Applications name.
	used map[string]bool
	// namespaces holds the titles of those that are deployed.
	namespaces map[string]bool
	// isWhole is set for the deployments of a whole repository.
	isWhole  bool
	rendered map[*deploy.Deployment][]deploy.Object
	// widened holds what the files add to the lists of projects.
	widened map[string]bool
	// listed holds the folders that have been searched for projects.
	listed map[string]bool
}

// reviewProjects holds each Application against its project.
func reviewProjects(session *deploy.Session, groups [][]*deploy.Deployment) (findings []*finding.Finding) {
	t := &tenancy{
		session: session, projects: map[string][]*appProject{}, used: map[string]bool{}, isWhole: true,
		rendered: map[*deploy.Deployment][]deploy.Object{}, widened: map[string]bool{}, listed: map[string]bool{},
		namespaces: map[string]bool{},
	}
	for _, one := range slices.Concat(groups...) {
		if own, isApplication := one.Resource.(app); isApplication {
			t.used[own.Get("spec", "project").String()] = true
		}
	}
	if len(t.used) == 0 {
		return nil
	}
	for group, deployments := range groups {
		for _, one := range deployments {
			t.isWhole = t.isWhole && one.Target.Found && !one.Partial && !one.Failed
			t.readProjects(one, group)
			t.readBeside(one.Target, group)
		}
	}
	for _, one := range slices.Concat(groups...) {
		t.readAllowances(one.Documents...)
	}
	if findings = t.reviewAll(groups); len(findings) == 0 {
		return nil
	}
	// What has not changed is rendered only now, since it may allow what seems forbidden.
	spared := slices.DeleteFunc(slices.Concat(groups...), func(one *deploy.Deployment) bool { return !one.Spared || len(one.Documents) > 0 })
	for _, one := range spared {
		for _, object := range t.render(one) {
			t.readAllowances(object.Document.Text())
		}
	}
	if len(spared) > 0 {
		return t.reviewAll(groups)
	}
	return findings
}

func (t *tenancy) reviewAll(groups [][]*deploy.Deployment) []*finding.Finding {
	var list finding.List
	for group, deployments := range groups {
		for _, one := range deployments {
			if own, isApplication := one.Resource.(app); isApplication && !one.Aside {
				list.Add(t.review(one, own.In(releaseOf(t.session)).AsMeant(), group)...)
			}
		}
	}
	return list.Findings
}

func (t *tenancy) readAllowances(documents ...string) {
	if len(t.projects) == 0 {
		return
	}
	for _, document := range documents {
		if strings.Contains(document, "openAPIV3Schema") {
			continue
		}
		if strings.Contains(document, "kind: Namespace") || strings.Contains(document, `"Namespace"`) {
			for _, item := range t.items(document) {
				t.namespaces[item.Title()] = true
			}
		}
		t.widened[everything] = t.widened[everything] || strings.Contains(document, "globalProjects")
		// The Secret of a repository or a cluster can name a project, which then admits it. It may be sealed.
		if strings.Contains(document, "argoproj.io/secret-type") && strings.Contains(strings.ReplaceAll(document, "argoproj", ""), "project") {
			t.widened[sourceRepos] = t.widened[sourceRepos] || strings.Contains(document, "repository")
			t.widened[destinations] = t.widened[destinations] || strings.Contains(document, "cluster")
		}
	}
}

func (t *tenancy) readProjects(one *deploy.Deployment, group int) {
	for _, document := range one.Documents {
		if !strings.Contains(document, argo.KindProject) || strings.Contains(document, "openAPIV3Schema") {
			continue
		}
		for _, item := range t.items(document) {
			if name := item.Text("metadata", "name"); item.Group() == argo.Group && item.Text("kind") == argo.KindProject {
				t.projects[name] = append(t.projects[name], &appProject{application.Project{Field: source.Field{Value: item.Data}.Get("spec")}, item, one, group})
			}
		}
	}
}

func (t *tenancy) items(document string) []kube.Item {
	data, _ := t.session.Files.Decode(document) // its renderer has reported what does not decode
	return kube.Unpack(data)
}

// review reports what every definition of the project forbids, since each may be for another Argo CD.
func (t *tenancy) review(one *deploy.Deployment, own *argo.Object, group int) (findings []*finding.Finding) {
	projects := t.projects[own.Get("spec", "project").String()]
	if len(projects) == 0 {
		return []*finding.Finding{t.unknownProject(one, own)}
	}
	if near := slices.DeleteFunc(slices.Clone(projects), func(other *appProject) bool { return other.group != group }); len(near) > 0 {
		projects = near
	}
	config, _ := configOf(t.session)
	if t.widened[everything] || !config.At("globalProjects").IsZero() || own.Refused() {
		return nil
	}
	plan := &application.Plan{Setting: application.Setting{Files: t.session.Files, Config: config}, App: own}
	var common []refusal
	for i, project := range projects {
		refusals := (&admission{tenancy: t, project: project, plan: plan, deployment: one}).refusals()
		if i > 0 {
			refusals = slices.DeleteFunc(common, func(kept refusal) bool {
				return !slices.ContainsFunc(refusals, func(other refusal) bool { return other.list == kept.list })
			})
		}
		if common = refusals; len(common) == 0 {
			return nil
		}
	}
	for _, refused := range common {
		findings = append(findings, refused.explain().Then(t.placeIn(projects[0], "spec", refused.list), "the project"))
	}
	return findings
}

func (t *tenancy) placeIn(project *appProject, steps ...any) source.Span {
	if found := t.find(project.by, project.item); found != nil {
		return keyOf(found.Field(steps...))
	}
	return source.Span{}
}

// readBeside takes the projects that stand in the folder of a named file, unless Kustomize may change them.
func (t *tenancy) readBeside(target deploy.Target, group int) {
	dir := path.Dir(target.Name)
	if target.Found || target.Kind != "file" || t.listed[dir] {
		return
	}
	t.listed[dir] = true
	entries, _ := t.session.Files.List(dir) // a folder that cannot be listed shows no project
	if slices.ContainsFunc(entries, func(entry source.Entry) bool { return identify.IsKustomization(entry.Name) }) {
		return
	}
	for _, entry := range entries {
		if extension := path.Ext(entry.Name); extension != ".yaml" && extension != ".yml" {
			continue
		}
		if file, err := t.session.Files.File(path.Join(dir, entry.Name)); err == nil && file.Name != target.Name && strings.Contains(file.Text(), argo.KindProject) {
			beside := &deploy.Deployment{Step: &deploy.Step{}}
			t.rendered[beside] = t.session.Objects(deploy.Output{File: file, Documents: source.Documents(file.Whole())})
			for _, one := range t.rendered[beside] {
				beside.Documents = append(beside.Documents, one.Document.Text())
			}
			t.readProjects(beside, group)
		}
	}
}

// render takes a deployment's step again, since the walk keeps no places.
func (t *tenancy) render(in *deploy.Deployment) []deploy.Object {
	if _, known := t.rendered[in]; !known {
		session, open := in.Target.Session(t.session), in.Target.Open
		if in.Resource != nil {
			open = in.Resource.Plan
		}
		t.rendered[in] = session.Objects(open(session).Render().Outputs...)
	}
	return t.rendered[in]
}

func (t *tenancy) find(in *deploy.Deployment, item kube.Item) *deploy.Object {
	for _, one := range t.render(in) {
		if one.Title() == item.Title() && one.Text("metadata", "namespace") == item.Text("metadata", "namespace") {
			return &one
		}
	}
	return nil
}

// unknownProject finds a project that the files should have, and lack. Any other may be made elsewhere.
func (t *tenancy) unknownProject(one *deploy.Deployment, own *argo.Object) *finding.Finding {
	project := own.Get("spec", "project")
	name, names := project.String(), slices.Sorted(maps.Keys(t.projects))
	if name == "" || name == "default" || placeholder().MatchString(name) {
		return nil
	}
	meant := finding.Nearest(name, append(slices.Clone(names), "default"))
	isMissed := meant != "" && finding.IsTypo(name, meant)
	lacking, defined := 0, 0
	for other := range t.used {
		if t.projects[other] != nil {
			defined++
		} else if other != "default" {
			lacking++
		}
	}
	for _, other := range names {
		switch by := t.projects[other][0].by; {
		case by == one:
			return nil // one that brings projects is there before them
		// A project beside it that nothing uses was written for it.
		case !isMissed && !t.used[other] && other != "default" && lacking == 1 && (t.isWhole || slices.Contains(by.Below, one)):
			isMissed, meant = true, other
		}
	}
	if !isMissed && (!t.isWhole || lacking > 1 || defined < 2) {
		return nil
	}
	return finding.New(finding.UnknownProject, project.Text().Whole(),
		"No AppProject here is called %s, and Argo CD does not sync an Application whose project is missing.%s", code(name), finding.Suggest(meant))
}
