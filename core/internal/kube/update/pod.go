package update

import (
	"slices"

	"leadline/core/internal/source"
)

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
	// What a whole Pod requests by default is worked out from its containers.
	if before["resources"] != nil {
		free = append(free, "resources.requests")
	}
	u.refuse(why, slices.DeleteFunc(u.podChanges("spec", free...), u.isProfileCopied)...)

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
	u.fixAnnotations(forbidden, appArmorAnnotation, "kubernetes.io/config.mirror")
}

func isRequirementAdded(c change) bool {
	list := c.path.Parent().Key()
	return c.before == nil && (list == "matchExpressions" || list == "matchFields")
}

const appArmorAnnotation = "container.apparmor.security.beta.kubernetes.io/"

// isProfileCopied reports whether a container gets a profile that the server has taken from its annotation already.
func (u *update) isProfileCopied(c change) bool {
	if len(c.path) < 4 || c.before != nil || c.path.Key() != "appArmorProfile" && entries(c.after)["appArmorProfile"] == nil {
		return false
	}
	name, _ := c.path[:3].With("name").In(u.before)
	annotations, _ := u.both("metadata.annotations")
	return entries(annotations)[appArmorAnnotation+text(name)] != nil
}
