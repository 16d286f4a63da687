//go:build !nokustomize

package argocd

import (
	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/kube"
)

var _ deploy.Updater = app{}

func (a app) Applier(session *deploy.Session, _ deploy.Resource) kube.Applier {
	config, _ := configOf(session) // with one that cannot be used, nothing is rendered
	return (&application.Plan{Setting: settingOf(session, config), App: a.In(releaseOf(session)).AsMeant()}).Apply
}
