package update

import (
	"slices"

	"leadline/core/internal/finding"
)

func service(u *update) {
	before, after := entries(u.before["spec"]), entries(u.after["spec"])
	was, is := text(before["type"]), text(after["type"])
	if was == "ExternalName" || is == "ExternalName" {
		return
	}
	addresses(u, is)
	if was != "LoadBalancer" || is != was {
		return
	}
	u.fix(invalid, "spec.loadBalancerClass")
	if before["externalTrafficPolicy"] == "Local" && after["externalTrafficPolicy"] == "Local" {
		u.fixAllocated(reason{field: "spec.healthCheckNodePort", verdict: forbidden}, "spec.healthCheckNodePort")
	}
}

// fixAllocated is for a field that the server chooses if it is left out, and then keeps.
func (u *update) fixAllocated(why reason, field string) {
	before, after := u.both(field)
	if before == nil {
		why.unless = "the cluster has chosen the same"
	}
	if after != nil {
		u.refuse(why, u.changes(field)...)
	}
}

// address returns the first address of a Service, and the field that gives it.
func address(spec map[string]any) (value any, field string) {
	if all := items(spec["clusterIPs"]); spec["clusterIP"] == nil && len(all) > 0 {
		return all[0], "spec.clusterIPs[0]"
	}
	return spec["clusterIP"], "spec.clusterIP"
}

func addresses(u *update, serviceType string) {
	before, after := entries(u.before["spec"]), entries(u.after["spec"])
	from, _ := address(before)
	to, field := address(after)
	why := reason{field: "spec.clusterIPs[0]", verdict: invalid, clause: "a Service keeps its address"}
	switch {
	case from == "None" && to == nil && serviceType != "ClusterIP":
		why.clause = "a headless Service stays headless, which one of type " + finding.Code(serviceType) + " cannot be"
		u.refuse(why, u.changes("spec.type")...)
	case to != nil && !same(from, to):
		if from == "None" || to == "None" {
			why.clause = "a Service is headless, or not, for life"
		} else if from == nil {
			why.unless = "the cluster has chosen the same"
		}
		u.refuse(why, change{path: pathOf(field), before: from, after: to})
	case from != "None":
		families(u)
	}
}

// families lets a second family come, and go if the policy says so. Which is first by default depends on the cluster.
func families(u *update) {
	before, after := entries(u.before["spec"]), entries(u.after["spec"])
	for _, list := range []string{"clusterIPs", "ipFamilies"} {
		field := "spec." + list
		why := reason{field: field + "[0]", verdict: invalid, clause: "a Service keeps its addresses"}
		u.refuse(why, slices.DeleteFunc(u.changes(field), func(c change) bool { return c.before == nil || c.after == nil })...)
		if len(items(before[list])) == 2 && len(items(after[list])) == 1 && after["ipFamilyPolicy"] == "RequireDualStack" {
			u.refuse(reason{
				field: "spec.ipFamilyPolicy", verdict: invalid, clause: "`ipFamilyPolicy` still asks for two",
				advice: "Set that to `SingleStack`.",
			}, u.changes(field)...)
		}
	}
}

// serviceRange lets one range gain a second.
func serviceRange(u *update) {
	u.refuse(reason{field: "spec.cidrs", verdict: invalid},
		slices.DeleteFunc(u.changes("spec.cidrs"), func(c change) bool { return c.before == nil && c.path[len(c.path)-1] == 1 })...)
}
