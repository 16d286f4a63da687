package kube

import (
	"maps"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// missedPods explains a Service that selects nothing, if the files show which workload it is for. Any other may be for
// pods that an operator or another deployment makes.
func (r *release) missedPods(service placed) []*Symptom {
	if len(service.labels) == 0 {
		return nil
	}
	var best placed
	var missed []string
	strongest := 0
	for _, workload := range r.search() {
		if workload.pod == nil || workload.isHook() || workload.kind == "Job" || workload.kind == "CronJob" {
			continue
		}
		keys := slices.DeleteFunc(slices.Sorted(maps.Keys(service.labels)), func(key string) bool {
			value, found := workload.labels[key]
			return found && value == service.labels[key] || isSetByKubernetes(key)
		})
		if workload.faulty || len(keys) == 0 && (workload.home == service.home || workload.namespace == "" || service.namespace == "") {
			return nil
		}
		if strength := r.tie(service, workload, keys); strength > strongest {
			best, missed, strongest = workload, keys, strength
		}
	}
	if strongest == 0 {
		return nil
	}
	if len(missed) == 0 {
		return []*Symptom{r.between(service, best, object.UnmatchedSelector, source.Path{"metadata", "namespace"},
			"%s selects only pods of its own namespace, %s, and those of %s are in %s, so no traffic reaches them.",
			service.title, finding.Code(service.home), best.title, finding.Code(best.home))}
	}
	return r.missedLabel(service, best, missed)
}

func isSetByKubernetes(label string) bool {
	return strings.HasPrefix(label, "statefulset.kubernetes.io/") || strings.HasPrefix(label, "apps.kubernetes.io/") ||
		label == "controller-revision-hash" || label == "pod-template-hash"
}

// tie says how surely a Service is meant for a workload whose pods it misses by some labels. Zero is not at all.
func (r *release) tie(service, workload placed, missed []string) int {
	if workload.home != service.home && len(missed) > 0 {
		return 0
	}
	if workload.name == service.name {
		return 3
	}
	// A Service for a canary, or for one of a blue and a green, misses the workload that another one selects.
	if r.selected[workload.summary] {
		return 0
	}
	all := func(test func(key string) bool) bool {
		return len(missed) > 0 && len(slices.DeleteFunc(slices.Clone(missed), test)) == 0
	}
	if all(func(key string) bool {
		return workload.ownLabels[key] == service.labels[key] || finding.IsTypo(service.labels[key], workload.labels[key])
	}) {
		return 2
	}
	listens := slices.ContainsFunc(service.targets, func(target port) bool { return need{port: target}.mayBeMetBy(workload) })
	if listens && r.workloads == 1 && !r.hasOperands {
		return 1
	}
	return 0
}

// mayMakePods holds for a custom resource, but for those that usually come with an application.
func (o placed) mayMakePods() bool {
	return o.custom && len(o.gives) == 0 && !slices.ContainsFunc([]string{"Monitor", "Route", "Rule", "Policy"}, func(end string) bool {
		return strings.HasSuffix(o.kind, end)
	})
}

func (r *release) missedLabel(service, workload placed, missed []string) []*Symptom {
	// A label that the pods have with another value is the surest mistake.
	key := missed[max(0, slices.IndexFunc(missed, func(key string) bool { return workload.labels[key] != "" }))]
	wanted, actual := service.labels[key], workload.labels[key]
	symptom := r.between(service, workload, object.UnmatchedSelector, source.Path{"spec", "selector", key},
		"The selector of %s asks for pods whose %s is %s, but those of %s have ", service.title, finding.Code(key), finding.Code(wanted), workload.title)
	var twins []string
	for other, value := range workload.labels {
		if _, selected := service.labels[other]; value == wanted && !selected {
			twins = append(twins, other)
		}
	}
	slices.Sort(twins)
	at := source.Path{"metadata", "labels"}
	switch {
	case actual != "":
		symptom.Message += finding.Code(actual)
		symptom.Replace, at = actual, at.With(key)
	case len(twins) > 0:
		symptom.Message += "that value under " + object.Codes(twins, "and")
		symptom.Rename, symptom.Certain, at = twins[0], len(twins) == 1 && len(missed) == 1, at.With(twins[0])
	case workload.ownLabels[key] == wanted:
		symptom.Message += "no such label. Only the " + workload.kind + " itself has it"
	// Pods may get one more label at run time, as a leader does. Those that Kubernetes recommends are not for that.
	case len(missed) < len(service.labels) && !strings.HasPrefix(key, "app.kubernetes.io/"), r.writable[reference{kind: "Pod"}], r.hasOperands:
		return nil
	default:
		symptom.Message += "no such label"
	}
	symptom.Message += ", so no traffic reaches them."
	symptom.Related[0] = r.node(workload, workload.pod.With(at...))
	return []*Symptom{symptom}
}
