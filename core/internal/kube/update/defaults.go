package update

import (
	"strings"

	"leadline/core/internal/kube/schema"
)

// fillDefaults does what the server does to a value of a type as it reads it, as far as that reaches a fixed field.
func (u *update) fillDefaults(held map[string]any, as *schema.Type) {
	_, name, _ := strings.Cut(strings.TrimSuffix(as.Name, "~"), ".")
	for field, value := range constantDefaults(name) {
		fill(held, field, value)
	}
	switch name {
	case "Container":
		fill(held, "imagePullPolicy", pullPolicy(text(held["image"])))
	case "ImageVolumeSource":
		fill(held, "pullPolicy", pullPolicy(text(held["reference"])))
	case "Volume":
		if len(held) == 1 {
			held["emptyDir"] = map[string]any{}
		}
	case "PodSpec":
		u.fillPodSpec(held, as)
	case "Pod":
		fillPod(entries(held["spec"]))
	case "PersistentVolumeClaim":
		// A StatefulSet's claim templates may have these or not.
		delete(held, "apiVersion")
		delete(held, "kind")
	case "JobSpec":
		if held["parallelism"] == nil {
			fill(held, "completions", 1.0)
		}
		fill(held, "parallelism", 1.0)
	case "CSIDriverSpec":
		if len(items(held["volumeLifecycleModes"])) == 0 {
			held["volumeLifecycleModes"] = filled{[]any{"Persistent"}}
		}
	case "ExactDeviceRequest", "DeviceSubRequest":
		if fill(held, "allocationMode", "ExactCount"); text(held["allocationMode"]) == "ExactCount" {
			fill(held, "count", 1.0)
		}
	case "ObjectMeta":
		delete(held, "creationTimestamp")
	}
}

func fill(held map[string]any, field string, value any) {
	if held[field] == nil {
		held[field] = filled{value}
	}
}

func constantDefaults(typeName string) map[string]any {
	type values = map[string]any
	switch typeName {
	case "PodSpec":
		return values{"dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler", "terminationGracePeriodSeconds": 30.0}
	case "Container":
		return values{"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}
	case "ContainerPort":
		return values{"protocol": "TCP"}
	case "Probe":
		return values{"timeoutSeconds": 1.0, "periodSeconds": 10.0, "successThreshold": 1.0, "failureThreshold": 3.0}
	case "HTTPGetAction":
		return values{"path": "/", "scheme": "HTTP"}
	case "GRPCAction":
		return values{"service": ""}
	case "ObjectFieldSelector":
		return values{"apiVersion": "v1"}
	case "ResourceFieldSelector":
		return values{"divisor": amount{0, "0"}}
	case "FileKeySelector":
		return values{"optional": false}
	case "SecretVolumeSource", "ConfigMapVolumeSource", "DownwardAPIVolumeSource", "ProjectedVolumeSource":
		return values{"defaultMode": float64(0o644)}
	case "ServiceAccountTokenProjection":
		return values{"expirationSeconds": 3600.0}
	case "HostPathVolumeSource":
		return values{"type": ""}
	case "RBDVolumeSource", "RBDPersistentVolumeSource":
		return values{"pool": "rbd", "user": "admin", "keyring": "/etc/ceph/keyring"}
	case "ISCSIVolumeSource", "ISCSIPersistentVolumeSource":
		return values{"iscsiInterface": "default"}
	case "AzureDiskVolumeSource":
		return values{"cachingMode": "ReadWrite", "fsType": "ext4", "readOnly": false, "kind": "Shared"}
	case "ScaleIOVolumeSource", "ScaleIOPersistentVolumeSource":
		return values{"storageMode": "ThinProvisioned", "fsType": "xfs"}
	case "PersistentVolumeClaimSpec", "PersistentVolumeSpec":
		return values{"volumeMode": "Filesystem"}
	case "PersistentVolumeClaimStatus":
		return values{"phase": "Pending"}
	case "StatefulSetSpec":
		return values{"podManagementPolicy": "OrderedReady", "revisionHistoryLimit": 10.0}
	case "JobSpec":
		return values{"completionMode": "NonIndexed"}
	case "PodFailurePolicyOnPodConditionsPattern":
		return values{"status": "True"}
	case "ServiceSpec":
		return values{"type": "ClusterIP"}
	case "Secret":
		return values{"type": "Opaque"}
	case "RoleRef":
		return values{"apiGroup": "rbac.authorization.k8s.io"}
	case "StorageClass":
		return values{"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"}
	case "CSIDriverSpec":
		return values{"attachRequired": true, "podInfoOnMount": false, "fsGroupPolicy": "ReadWriteOnceWithFSType"}
	case "PriorityClass":
		return values{"preemptionPolicy": "PreemptLowerPriority", "value": 0.0}
	case "DeviceToleration":
		return values{"operator": "Equal"}
	}
	return nil
}

func pullPolicy(image string) string {
	name, _, hasDigest := strings.Cut(image, "@")
	_, tag, _ := strings.Cut(name[strings.LastIndexByte(name, '/')+1:], ":")
	if tag == "latest" || tag == "" && !hasDigest {
		return "Always"
	}
	return "IfNotPresent"
}

func (u *update) fillPodSpec(spec map[string]any, as *schema.Type) {
	// The server copies each of these into the other, so a name that is taken out of one comes back.
	if alias := spec["serviceAccount"]; alias != nil {
		fill(spec, "serviceAccountName", alias)
	}
	delete(spec, "serviceAccount")
	if spec["securityContext"] == nil {
		spec["securityContext"] = u.hold(nil, as.Step("securityContext"))
	}
	if u.version < 35 {
		for _, container := range items(spec["containers"]) {
			delete(entries(container), "restartPolicy") // only an init container keeps it
		}
	}
	if u.version < 28 {
		fillHostPorts(spec)
	}
}

func containers(spec map[string]any) []any {
	return append(append([]any{}, items(spec["containers"])...), items(spec["initContainers"])...)
}

func fillHostPorts(spec map[string]any) {
	if spec["hostNetwork"] != true {
		return
	}
	for _, container := range containers(spec) {
		for _, port := range items(entries(container)["ports"]) {
			fill(entries(port), "hostPort", entries(port)["containerPort"])
		}
	}
}

// fillPod gives the defaults that a template does not get.
func fillPod(spec map[string]any) {
	fill(spec, "enableServiceLinks", true)
	fillHostPorts(spec)
	for _, container := range containers(spec) {
		resources := entries(entries(container)["resources"])
		for name, limit := range entries(resources["limits"]) {
			fill(entries(resources["requests"]), name, limit)
		}
	}
}
