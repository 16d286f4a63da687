//go:build !nokustomize

package argocd

import (
	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

var _ deploy.Updater = app{}

func (app) Upgrades() bool { return false }

func (a app) DefaultNamespace() string {
	return a.Root().Get("spec", "destination", "namespace").String()
}

func (a app) Applier(session *deploy.Session, earlier deploy.Resource) kube.Applier {
	cluster := func(root source.Field) [2]string {
		return [2]string{root.Get("spec", "destination", "server").String(), root.Get("spec", "destination", "name").String()}
	}
	if cluster(a.Root()) != cluster(earlier.Root()) {
		return func(_, _ kube.Item) kube.Apply { return kube.Apply{NoUpdate: true} }
	}
	config, _ := configOf(session) // with one that cannot be used, nothing is rendered
	return (&application.Plan{Setting: settingOf(session, config), App: a.In(releaseOf(session)).AsMeant()}).Apply
}
