//go:build !nokustomize

package flux

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/flux"
	"leadline/core/internal/kube"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

var _ deploy.Updater = (*resource)(nil)

func (r *resource) Upgrades() bool { return r.id().kind == "HelmRelease" }

// DefaultNamespace is only a release's. Kustomize writes a Kustomization's into the objects.
func (r *resource) DefaultNamespace() string {
	if !r.Upgrades() {
		return ""
	}
	return cmp.Or(r.spec("targetNamespace").String(), r.id().namespace)
}

func (r *resource) Applier(_ *deploy.Session, earlier deploy.Resource) kube.Applier {
	return func(item, stored kube.Item) (apply kube.Apply) {
		if r.Upgrades() {
			apply = r.byHelm(item, stored, earlier.Root())
		} else {
			apply = r.byKustomization(item, stored)
		}
		apply.NoUpdate = apply.NoUpdate || !reflect.DeepEqual(r.spec("kubeConfig").Value, earlier.Root().Get("spec", "kubeConfig").Value)
		// What stood for a variable that only the cluster has may be what is written now.
		apply.Varies = func(path source.Path) bool {
			was, _ := path.In(stored.Data)
			return flux.IsUnknown(fmt.Sprint(was))
		}
		return apply
	}
}

func (r *resource) byKustomization(item, stored kube.Item) kube.Apply {
	says := func(one kube.Item, key, word string) bool {
		key = flux.KustomizeGroup + "/" + key
		return strings.EqualFold(one.Annotation(key), word) || strings.EqualFold(one.Text("metadata", "labels", key), word) ||
			strings.EqualFold(r.spec("commonMetadata", "annotations", key).String(), word) ||
			strings.EqualFold(r.spec("commonMetadata", "labels", key).String(), word)
	}
	isExcluded := func(one kube.Item) bool { return says(one, "ssa", "Ignore") || says(one, "reconcile", "disabled") }
	return kube.Apply{
		NoUpdate:   isExcluded(item) || isExcluded(stored) || says(item, "ssa", "IfNotPresent"),
		Forces:     r.spec("force").Bool() || says(item, "force", "enabled"),
		ServerSide: true,
		Keeps:      func(path source.Path) bool { return r.ignores(item, path) },
		Remedy:     "annotate it with `" + flux.KustomizeGroup + "/force: enabled`",
	}
}

// ignores reads `spec.ignore`. Of a target it takes only the kind into account.
func (r *resource) ignores(item kube.Item, path source.Path) bool {
	return slices.ContainsFunc(r.spec("ignore").Items(), func(rule source.Field) bool {
		kind := cmp.Or(rule.Get("target", "kind").String(), item.Text("kind"))
		return (kind == item.Text("kind") || strings.ContainsAny(kind, ".*|[(")) && slices.ContainsFunc(rule.Get("paths").Strings(), func(pointer string) bool {
			steps := kustomize.Pointer(pointer)
			return len(steps) <= len(path) && slices.EqualFunc(steps, path[:len(steps)], func(own string, step any) bool { return own == fmt.Sprint(step) })
		})
	})
}

func (r *resource) byHelm(item, stored kube.Item, earlier source.Field) kube.Apply {
	apply := kube.Apply{
		NoUpdate: item.Annotation(kube.HelmHook) != "" || stored.Annotation(kube.HelmHook) != "" ||
			installation(earlier) != installation(r.Field) && stored.Annotation("helm.sh/resource-policy") != "keep",
		Remedy: "make it a Helm hook",
	}
	switch {
	case r.spec("upgrade", "remediation", "strategy").String() == "uninstall":
		apply.Doubt = "After the upgrade has failed, Flux may uninstall the release and install it again."
	case r.spec("upgrade", "force").Bool():
		apply.Doubt = "`upgrade.force` makes Helm send the whole object, which is still an update."
	}
	return apply
}

// installation holds what Flux cannot change of a release, but by uninstalling it first.
func installation(release source.Field) [4]string {
	spec, own := release.Get("spec"), release.Get("metadata", "namespace").String()
	chart := cmp.Or(spec.Get("chartRef", "name").String(), spec.Get("chart", "spec", "chart").String())
	return [4]string{
		flux.ReleaseName(release), cmp.Or(spec.Get("targetNamespace").String(), own), cmp.Or(spec.Get("storageNamespace").String(), own),
		chart[strings.LastIndexByte(chart, '/')+1:],
	}
}
