--- # data.a/b
{apiVersion: v1, kind: ConfigMap, metadata: {name: x}, data: {a/b: c}}
--- # binaryData.a
{apiVersion: v1, kind: ConfigMap, metadata: {name: x}, data: {a: b}, binaryData: {a: YQ==}}
--- # type
{apiVersion: v1, kind: Secret, metadata: {name: x}, type: kubernetes.io/tls, stringData: {tls.crt: a}}
--- # stringData[".dockerconfigjson"]
{apiVersion: v1, kind: Secret, metadata: {name: x}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: a}}
--- # spec.resources.requests.storage
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {accessModes: [ReadWriteOnce]}}
--- # spec.accessModes[1]
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: x}, spec: {accessModes: [ReadWriteOnce, ReadWriteOncePod], resources: {requests: {storage: 1}}}}
--- # spec.nodeAffinity
{apiVersion: v1, kind: PersistentVolume, metadata: {name: x}, spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, local: {path: /a}}}
--- # rules[0].apiGroups
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: x}, rules: [{resources: [pods], verbs: [get]}]}
--- # subjects[0].namespace
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: x}, roleRef: {kind: ClusterRole, name: r}, subjects: [{kind: ServiceAccount, name: s}]}
--- # spec.scopes[0]
{apiVersion: v1, kind: ResourceQuota, metadata: {name: x}, spec: {hard: {cpu: 1}, scopes: [BestEffort]}}
--- # spec.limits[0].min.cpu
{apiVersion: v1, kind: LimitRange, metadata: {name: x}, spec: {limits: [{type: Container, min: {cpu: 2}, default: {cpu: 1}, max: {cpu: 1}}]}}
--- # value
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: x}, value: 1000000001}
--- # webhooks[0].clientConfig.url
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: x}, webhooks: [{name: a.b.c, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {url: "http://a.example"}}]}
--- # metadata.name
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: x}, spec: {group: a.b, scope: Cluster, names: {kind: C, plural: cs}, versions: [{name: v1, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
