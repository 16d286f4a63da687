//go:build !nokustomize

package kube

import "strings"

// HelmHook is the annotation that makes an object a hook, which Helm creates each time and never updates.
const HelmHook = "helm.sh/hook"

// Annotation returns one of the object's annotations, or "".
func (i Item) Annotation(key string) string { return i.Text("metadata", "annotations", key) }

// ByAnyTool is the Applier where no file shows who applies an object. It believes the annotations of every tool.
func ByAnyTool(item, stored Item) Apply {
	const argo, flux = "argocd.argoproj.io/", "kustomize.toolkit.fluxcd.io/"
	says := func(key, word string) bool {
		return strings.Contains(strings.ToLower(item.Annotation(key)+" "+item.Text("metadata", "labels", key)), word)
	}
	isHook := func(one Item) bool { return one.Annotation(HelmHook) != "" || one.Annotation(argo+"hook") != "" }
	apply := Apply{
		NoUpdate: isHook(item) || isHook(stored) || says(flux+"ssa", "ignore") || says(flux+"ssa", "ifnotpresent") || says(flux+"reconcile", "disabled"),
		Forces:   says(argo+"sync-options", "force=true") || says(flux+"force", "enabled"),
	}
	if says(argo+"sync-options", "replace=true") {
		apply.Doubt = ReplaceAlone
	}
	return apply
}

// ReplaceAlone is the Doubt for `kubectl replace`, which the server holds to the rules of any update.
const ReplaceAlone = "`Replace=true` is still an update, unless the sync is forced or the object's sync options also have `Force=true`."
