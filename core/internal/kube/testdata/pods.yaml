--- # spec.dnsConfig.nameservers
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], dnsPolicy: None}}
--- # spec.hostAliases[0].ip
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], hostAliases: [{ip: db}]}}
--- # spec.securityContext.sysctls[0].name
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], hostNetwork: true, securityContext: {sysctls: [{name: net.a, value: "1"}]}}}
--- # spec.securityContext.seccompProfile.localhostProfile
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], securityContext: {seccompProfile: {type: Localhost}}}}
--- # spec.tolerations[0].value
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], tolerations: [{key: a, operator: Exists, value: b}]}}
--- # spec.tolerations[0].key
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], tolerations: [{effect: NoSchedule}]}}
--- # spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{}]}}}}
--- # spec.topologySpreadConstraints[0].minDomains
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: ScheduleAnyway, minDomains: 2}]}}
--- # spec.volumes[0].secret
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: v, emptyDir: {}, secret: {secretName: s}}]}}
--- # ok
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: a}]}], volumes: [{name: v}]}}
--- # spec.volumes[0].name
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, volumeMounts: [{name: a-b, mountPath: /a}]}], volumes: [{name: a_b}]}}
--- # spec.containers[0].volumeMounts[0].name
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /b}]}]}}
--- # spec.containers[0].volumeMounts[0].subPath
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /a, subPath: ../b}]}], volumes: [{name: v}]}}
--- # spec.volumes[0].nfs.path
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], volumes: [{name: v, nfs: {server: s, path: p}}]}}
--- # metadata.annotations["scheduler.alpha.kubernetes.io/tolerations"]
{apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {scheduler.alpha.kubernetes.io/tolerations: all}}, spec: {containers: [{name: c, image: i}]}}
--- # metadata.annotations["container.apparmor.security.beta.kubernetes.io/d"]
{apiVersion: v1, kind: Pod, metadata: {name: p, annotations: {container.apparmor.security.beta.kubernetes.io/d: unconfined}}, spec: {containers: [{name: c, image: i}]}}
