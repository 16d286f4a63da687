package update

import (
	"cmp"
	"slices"
)

func selector(u *update) {
	u.refuse(reason{field: "spec.selector", verdict: invalid, clause: "a selector cannot be changed"}, u.changes("spec.selector")...)
}

// deployment knows that only a client-side apply takes out the settings of the strategy that is left.
func deployment(u *update) {
	selector(u)
	before, _ := u.both("spec.strategy")
	if u.ServerSide && entries(before)["rollingUpdate"] == nil && entries(before)["type"] != "Recreate" {
		u.refuseStrategy("spec.strategy", "Recreate", reason{
			verdict: forbidden, unless: "another way of applying has made the Deployment",
		})
	}
}

// refuseStrategy is for a change to a strategy that cannot have the `rollingUpdate` which the server has filled in.
func (u *update) refuseStrategy(field, other string, why reason) {
	_, after := u.both(field + ".type")
	why.field, why.clause = field+".rollingUpdate", "the `rollingUpdate` that the server has filled in stays, and does not go with that"
	why.advice = "Write `rollingUpdate` out in one change, and take it away in the next."
	if _, isCleared := pathOf(why.field).In(u.Manifest); after == other && !isCleared {
		u.refuse(why, change{path: pathOf(field + ".type"), before: "RollingUpdate", after: after})
	}
}

func statefulSet(u *update) {
	if before, _ := u.both("spec.updateStrategy"); len(entries(before)) == 0 {
		u.refuseStrategy("spec.updateStrategy", "OnDelete", reason{verdict: invalid})
	}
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
	why := reason{verdict: invalid, advice: "Give the Job a new name, or " + cmp.Or(u.Remedy, "delete it so that it is created anew") + "."}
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
