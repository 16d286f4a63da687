package rules

import (
	"sync"

	"leadline/core/internal/kube/schema"
)

// gatedUntil lists fields that came behind a feature gate, with the first version that has the gate on. Before that a
// server drops the field unless it is told otherwise, so no rule may rest on it.
var gatedUntil = sync.OnceValue(func() map[[2]string]schema.Version {
	return map[[2]string]schema.Version{
		{"apps/v1.RollingUpdateStatefulSetStrategy", "maxUnavailable"}:      37,
		{"apps/v1.StatefulSetSpec", "ordinals"}:                             27,
		{"apps/v1.StatefulSetSpec", "persistentVolumeClaimRetentionPolicy"}: 27,
		{"autoscaling/v2.HPAScalingRules", "tolerance"}:                     35,
		{"autoscaling/v2.MetricSpec", "containerResource"}:                  27,
		{"batch/v1.JobSpec", "backoffLimitPerIndex"}:                        29,
		{"batch/v1.JobSpec", "managedBy"}:                                   32,
		{"batch/v1.JobSpec", "maxFailedIndexes"}:                            29,
		{"batch/v1.JobSpec", "podFailurePolicy"}:                            26,
		{"batch/v1.JobSpec", "podReplacementPolicy"}:                        29,
		{"batch/v1.JobSpec", "successPolicy"}:                               31,
		{"core/v1.CSIPersistentVolumeSource", "nodeExpandSecretRef"}:        27,
		{"core/v1.Container", "resizePolicy"}:                               33,
		{"core/v1.Container", "restartPolicy"}:                              29,
		{"core/v1.Container", "restartPolicyRules"}:                         35,
		{"core/v1.EnvVarSource", "fileKeyRef"}:                              35,
		{"core/v1.Lifecycle", "stopSignal"}:                                 stillGated,
		{"core/v1.LifecycleHandler", "sleep"}:                               30,
		{"core/v1.PersistentVolumeClaimSpec", "volumeAttributesClassName"}:  34,
		{"core/v1.PersistentVolumeSpec", "volumeAttributesClassName"}:       34,
		{"core/v1.PodAffinityTerm", "matchLabelKeys"}:                       31,
		{"core/v1.PodAffinityTerm", "mismatchLabelKeys"}:                    31,
		{"core/v1.PodSecurityContext", "seLinuxChangePolicy"}:               33,
		{"core/v1.PodSecurityContext", "supplementalGroupsPolicy"}:          33,
		{"core/v1.PodSpec", "hostUsers"}:                                    33,
		{"core/v1.PodSpec", "hostnameOverride"}:                             35,
		{"core/v1.PodSpec", "resourceClaims"}:                               34,
		{"core/v1.PodSpec", "resources"}:                                    34,
		{"core/v1.PodSpec", "schedulingGates"}:                              27,
		{"core/v1.ResourceRequirements", "claims"}:                          34,
		{"core/v1.SecurityContext", "procMount"}:                            33,
		{"core/v1.ServiceSpec", "trafficDistribution"}:                      31,
		{"core/v1.TopologySpreadConstraint", "labelSelector"}:               27, // not gated, but not looked at either
		{"core/v1.TopologySpreadConstraint", "matchLabelKeys"}:              27,
		{"core/v1.TopologySpreadConstraint", "minDomains"}:                  27,
		{"core/v1.TopologySpreadConstraint", "nodeAffinityPolicy"}:          26,
		{"core/v1.TopologySpreadConstraint", "nodeTaintsPolicy"}:            26,
		{"core/v1.Volume", "image"}:                                         35,
		{"core/v1.VolumeMount", "recursiveReadOnly"}:                        31,
		{"core/v1.VolumeProjection", "clusterTrustBundle"}:                  37,
		{"core/v1.VolumeProjection", "podCertificate"}:                      37,
		{"policy/v1.PodDisruptionBudgetSpec", "unhealthyPodEvictionPolicy"}: 27,
		{"admissionregistration/v1.MutatingWebhook", "matchConditions"}:     28,
		{"admissionregistration/v1.ValidatingWebhook", "matchConditions"}:   28,
	}
})

// stillGated stands for a version that is not out yet.
const stillGated = 99

// IsDropped reports whether a server of some version drops a field of a type.
func IsDropped(version schema.Version, of *schema.Type, field string) bool {
	return version < gatedUntil()[[2]string{of.Name, field}]
}
