package argocd

import (
	"cmp"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/argocd/appset"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// Controller is Argo CD. Its resources are Applications and ApplicationSets.
type Controller struct{}

// Kinds implements deploy.Controller.
func (Controller) Kinds() []string { return []string{argo.KindApplication, argo.KindApplicationSet} }

// Governors implements deploy.Governed.
func (Controller) Governors() []string { return []string{argo.KindProject} }

// Essentials implements deploy.Controller.
func (Controller) Essentials() []string { return []string{"project", "destination", "repoURL"} }

// MayHold implements deploy.Controller.
func (Controller) MayHold(text string) bool { return argo.MayHold(text) }

// Handles implements deploy.Controller.
func (Controller) Handles(object *source.Node) bool { return argo.KindOf(object) != "" }

// Read implements deploy.Controller.
func (Controller) Read(node *source.Node, origin source.Origin) (deploy.Resource, *source.Error) {
	object, err := argo.Read(node)
	if err != nil {
		return nil, err
	}
	if _, isSame := origin.(source.NodeOrigin); !isSame {
		traced := *object
		traced.Origin, object = origin, &traced
	}
	return resourceOf(object), nil
}

// Validate implements deploy.Controller.
func (Controller) Validate(request deploy.Request) (err error) {
	if request.ArgoCDVersion != "" {
		_, err = argo.ParseRelease(request.ArgoCDVersion)
	}
	return err
}

func releaseOf(session *deploy.Session) argo.Release {
	return argo.ReleaseOf(session.Request.ArgoCDVersion)
}

// Review finds Applications of one name, and those whose project is missing or forbids them.
func (Controller) Review(session *deploy.Session, groups [][]*deploy.Deployment) []*finding.Finding {
	var list finding.List
	for _, deployments := range groups {
		var all []*argo.Object
		for _, one := range deployments {
			if own, isApplication := one.Resource.(app); isApplication && (!one.Aside || one.Spared) {
				all = append(all, own.Object)
			}
		}
		list.Add(appset.Clashes(all)...)
	}
	list.Add(reviewProjects(session, groups)...)
	return list.Findings
}

func resourceOf(object *argo.Object) deploy.Resource {
	if object.Kind() == argo.KindApplicationSet {
		return set{object}
	}
	return app{object}
}

// DefaultHelm gives the version of Helm for a request that names none: the one that Argo CD bundles, or else the newest.
func DefaultHelm(inArgoCD bool) string {
	if inArgoCD {
		return argo.Usual.Helm()
	}
	newest, _ := helm.ParseVersion("")
	return newest.String()
}

// configOf reads the request's argocd-cm. The finding says why it cannot be used.
func configOf(session *deploy.Session) (application.Config, *finding.Finding) {
	if session.Request.ArgoCDConfig == "" {
		return application.Config{}, nil
	}
	file, _ := session.Files.File(session.Request.ArgoCDConfig) // a request that names a missing file is refused before this
	config, found := application.ReadConfig(file)
	if !found {
		return config, cmp.Or(syntax.Explain(file), finding.New(finding.BadInput, file.Line(1), "This file does not hold the ConfigMap `argocd-cm`."))
	}
	return config, nil
}

// OpenKustomization returns the plan for a kustomization's folder, with the build options of the request's argocd-cm.
func OpenKustomization(session *deploy.Session, dir string) deploy.Plan {
	config, unusable := configOf(session)
	if unusable != nil {
		return deploy.Plan{Renderer: deploy.Refuse(unusable)}
	}
	return openKustomization(session, config, dir)
}

// set is the resource for an ApplicationSet.
type set struct{ *argo.Object }

func (s set) Plan(session *deploy.Session) deploy.Plan {
	if _, unusable := configOf(session); unusable != nil {
		return deploy.Plan{Renderer: deploy.Refuse(unusable)}
	}
	return deploy.Plan{Renderer: appset.Open(session, s.In(releaseOf(session)), resourceOf), Generates: true}
}

func (set) Recipe() []source.Path {
	return []source.Path{
		{"spec", "generators"}, {"spec", "template"}, {"spec", "templatePatch"}, {"spec", "goTemplate"}, {"spec", "goTemplateOptions"},
		{"spec", "applyNestedSelectors"},
	}
}

func (s set) Names(session *deploy.Session, _ string) (_ []string, generated []deploy.Resource) {
	for _, object := range appset.Applications(session, s.In(releaseOf(session)).AsMeant()) {
		generated = append(generated, app{object})
	}
	return nil, generated
}
