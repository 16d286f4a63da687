package update

import (
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

func ruleOf(o *object.Object) func(*update) {
	switch o.Kind {
	case "Deployment":
		return deployment
	case "DaemonSet", "ReplicaSet":
		return selector
	case "StatefulSet":
		return statefulSet
	case "Job":
		return job
	case "Pod":
		return pod
	case "Service":
		return service
	case "PersistentVolumeClaim":
		return claim
	case "PersistentVolume":
		return volume
	case "ConfigMap":
		return configMap
	case "Secret":
		return secret
	case "RoleBinding", "ClusterRoleBinding":
		return fixed(invalid, "roleRef")
	case "ResourceQuota":
		return quota
	case "StorageClass":
		return storageClass
	case "CSIDriver":
		return driver
	case "VolumeAttributesClass":
		return fixed(forbidden, "driverName", "parameters")
	case "CSIStorageCapacity":
		return fixed(invalid, "nodeTopology", "storageClassName")
	case "PriorityClass":
		return priorityClass
	case "RuntimeClass":
		return fixed(invalid, "handler")
	case "IngressClass":
		return fixed(invalid, "spec.controller")
	case "EndpointSlice":
		return fixed(invalid, "addressType")
	case "IPAddress":
		return fixed(invalid, "spec.parentRef")
	case "ServiceCIDR":
		return serviceRange
	case "ClusterTrustBundle":
		return fixed(invalid, "spec.signerName")
	case "ResourceClaim", "ResourceClaimTemplate", "VolumeAttachment":
		return fixed(invalid, "spec")
	case "CustomResourceDefinition":
		return definition
	}
	return nil
}

func fixed(verdict string, fields ...string) func(*update) {
	return func(u *update) { u.fix(verdict, fields...) }
}

func priorityClass(u *update) {
	u.fix(forbidden, "value")
	u.fix(invalid, "preemptionPolicy")
}

func quota(u *update) {
	before, after := u.both("spec.scopes")
	why := reason{field: "spec.scopes", verdict: invalid}
	for i, scope := range items(after) {
		if !slices.ContainsFunc(items(before), func(other any) bool { return same(other, scope) }) {
			u.refuse(why, change{path: source.Path{"spec", "scopes", i}, after: scope})
		}
	}
	for _, scope := range items(before) {
		if !slices.ContainsFunc(items(after), func(other any) bool { return same(scope, other) }) {
			u.refuse(why, change{path: pathOf(why.field), before: scope, lost: true})
		}
	}
}

func definition(u *update) {
	const advice = "Undo the change: to delete a definition deletes all objects of its kind."
	for _, field := range []string{"spec.scope", "spec.names.kind"} {
		u.refuse(reason{field: field, verdict: invalid, advice: advice}, u.changes(field)...)
	}
	before, after := u.both("spec.versions")
	for _, version := range items(before) {
		name := text(entries(version)["name"])
		if entries(version)["storage"] == true && !slices.ContainsFunc(items(after), func(other any) bool { return entries(other)["name"] == name }) {
			u.refuse(reason{
				field: "status.storedVersions[0]", verdict: invalid, clause: "the cluster stores objects in that version",
				advice: "Keep " + finding.Code(name) + " with `storage: false` until they are migrated and it is out of `status.storedVersions`.",
			}, change{path: pathOf("spec.versions"), before: version, lost: true})
		}
	}
}
