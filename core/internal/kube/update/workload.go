package update

import (
	"cmp"
	"slices"

	"leadline/core/internal/source"
)

func selector(u *update) {
	u.refuse(reason{field: "spec.selector", verdict: invalid, clause: "a selector cannot be changed"}, u.changes("spec.selector")...)
}

func statefulSet(u *update) {
	fields := [][2]string{
		{"spec.selector", "a selector"}, {"spec.volumeClaimTemplates", "claim templates"}, {"spec.serviceName", "it"}, {"spec.podManagementPolicy", "it"},
	}
	if u.version < 33 {
		fields = append(fields, [2]string{"spec.revisionHistoryLimit", "before Kubernetes 1.33 it"})
	}
	for _, field := range fields {
		why := reason{
			field: "spec", verdict: forbidden, clause: field[1] + " cannot be changed",
			advice: "Undo the change, or delete the StatefulSet with `--cascade=orphan`, which keeps its pods and claims, so that it is created anew.",
		}
		if field[0] == "spec.selector" {
			why.advice = "" // the pods that are left would be in the way of the new ones
		}
		if u.version >= 37 {
			why.field, why.verdict = field[0], invalid
		}
		u.refuse(why, u.changes(field[0])...)
	}
}

func job(u *update) {
	before, after := entries(u.before["spec"]), entries(u.after["spec"])
	why := reason{verdict: invalid, advice: "Give the Job a new name, or " + cmp.Or(u.remedy, "delete it so that it is created anew") + "."}
	if before["ttlSecondsAfterFinished"] != nil {
		why.unless = "`ttlSecondsAfterFinished` has removed the Job by then"
	}
	fields := []string{"selector", "completionMode", "podFailurePolicy", "backoffLimitPerIndex", "managedBy", "successPolicy"}
	if u.version < 27 || text(after["completionMode"]) != "Indexed" {
		fields = append(fields, "completions")
	} else if plain(after["completions"]) != plain(after["parallelism"]) {
		why := why
		why.field, why.clause = "spec.completions", "it can change only to the value of `parallelism`"
		u.refuse(why, u.changes(why.field)...)
	}
	for _, field := range fields {
		why.field = "spec." + field
		u.refuse(why, u.changes(why.field)...)
	}
	var free []string
	if before["suspend"] == true {
		free = []string{"metadata.labels", "metadata.annotations", "spec.nodeSelector", "spec.tolerations", "spec.schedulingGates", "spec.affinity.nodeAffinity"}
		if u.version >= 36 {
			free = append(free, "metadata", "spec.containers.*.resources", "spec.initContainers.*.resources")
		}
		u.openAffinity("spec.template.spec")
	}
	if before["manualSelector"] != true {
		labels, _ := u.both("spec.template.metadata.labels")
		for _, key := range []string{"job-name", "batch.kubernetes.io/job-name"} {
			fill(entries(labels), key, entries(u.before["metadata"])["name"])
		}
	}
	why.field, why.clause = "spec.template", "a Job's template cannot be changed"
	u.refuse(why, containersFirst(u.podChanges(why.field, free...))...)
}

// containersFirst puts an image before the labels and checksums that only follow it.
func containersFirst(changes []change) []change {
	rank := func(c change) int {
		switch {
		case c.path.Key() == "image":
			return 0
		case slices.Contains(c.path, "metadata"):
			return 2
		}
		return 1
	}
	slices.SortStableFunc(changes, func(a, b change) int { return rank(a) - rank(b) })
	return changes
}

// podChanges leaves out a service account that is taken away, which its older field brings back.
func (u *update) podChanges(field string, free ...string) []change {
	return slices.DeleteFunc(u.changes(field, free...), func(c change) bool { return c.path.Key() == "serviceAccountName" && c.after == nil })
}

// openAffinity lets a node affinity come or go with the map that holds it.
func (u *update) openAffinity(field string) {
	before, after := u.both(field)
	for _, spec := range []map[string]any{entries(before), entries(after)} {
		if spec != nil && spec["affinity"] == nil {
			spec["affinity"] = map[string]any{}
		}
	}
}

func pod(u *update) {
	before, after := entries(u.before["spec"]), entries(u.after["spec"])
	why := reason{field: "spec", verdict: forbidden, clause: "of a Pod little but the images can be changed"}
	free := []string{"containers.*.image", "initContainers.*.image", "activeDeadlineSeconds", "tolerations", "schedulingGates"}
	if len(items(before["schedulingGates"])) > 0 {
		// Until it is scheduled, a Pod's choice of nodes may be narrowed.
		free = append(free, "nodeSelector", "affinity.nodeAffinity")
		u.openAffinity("spec")
		u.refuse(why, slices.DeleteFunc(u.changes("spec.nodeSelector"), func(c change) bool { return c.before == nil })...)
		const required = "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"
		if terms, _ := u.both(required); terms != nil {
			u.refuse(why, slices.DeleteFunc(u.changes(required+".nodeSelectorTerms"), isRequirementAdded)...)
		}
	}
	// Admission and the scheduler fill these in.
	fill(before, "serviceAccountName", "default")
	fill(before, "preemptionPolicy", "PreemptLowerPriority")
	for _, field := range []string{"nodeName", "priority"} {
		if before[field] == nil {
			free = append(free, field)
		}
	}
	u.refuse(why, u.podChanges("spec", free...)...)

	deadline, hadDeadline := before["activeDeadlineSeconds"].(float64)
	if next, has := after["activeDeadlineSeconds"].(float64); hadDeadline && (!has || next > deadline) {
		const field = "spec.activeDeadlineSeconds"
		u.refuse(reason{field: field, verdict: invalid, clause: "it can only be lowered"}, u.changes(field)...)
	}
	for _, toleration := range items(before["tolerations"]) {
		if !slices.ContainsFunc(items(after["tolerations"]), func(other any) bool {
			return !slices.ContainsFunc(compare(nil, toleration, other), func(c change) bool { return c.path.Key() != "tolerationSeconds" })
		}) {
			u.refuse(reason{field: "spec.tolerations", verdict: forbidden, clause: "tolerations can only be added"},
				change{path: pathOf("spec.tolerations"), before: toleration, lost: true})
		}
	}
	for i, gate := range items(after["schedulingGates"]) {
		if !slices.ContainsFunc(items(before["schedulingGates"]), func(other any) bool { return same(other, gate) }) {
			path := source.Path{"spec", "schedulingGates", i}
			u.refuse(reason{field: path.String() + ".name", verdict: forbidden, clause: "gates can only be removed"}, change{path: path, after: gate})
		}
	}
	u.fixAnnotations(forbidden, "container.apparmor.security.beta.kubernetes.io/", "kubernetes.io/config.mirror")
}

func isRequirementAdded(c change) bool {
	list := c.path.Parent().Key()
	return c.before == nil && (list == "matchExpressions" || list == "matchFields")
}
