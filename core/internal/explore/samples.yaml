# What people write for the types of Kubernetes that charts hand on whole. Where a list holds the type, there are two.
Affinity:
  - nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [main]}]}]
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]
Capabilities: [{add: [NET_BIND_SERVICE], drop: [ALL]}]
Container: [{name: first, image: "busybox:1.37"}, {name: second, image: "busybox:1.37"}]
ContainerPort: [{name: first, containerPort: 7001}, {name: second, containerPort: 7002}]
DaemonSetUpdateStrategy: [{type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}]
DeploymentStrategy: [{type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}]
EnvFromSource: [{configMapRef: {name: first}}, {secretRef: {name: second}}]
EnvVar: [{name: FIRST, value: one}, {name: SECOND, value: two}]
EnvVarSource: [{secretKeyRef: {name: first, key: first}}]
HorizontalPodAutoscalerBehavior: [{scaleDown: {stabilizationWindowSeconds: 60}, scaleUp: {stabilizationWindowSeconds: 60}}]
HostAlias: [{ip: 192.0.2.1, hostnames: [first.example.com]}, {ip: 192.0.2.2, hostnames: [second.example.com]}]
HTTPIngressPath:
  - {path: /first, pathType: Prefix, backend: {service: {name: first, port: {number: 80}}}}
  - {path: /second, pathType: Prefix, backend: {service: {name: second, port: {number: 80}}}}
IngressRule: [{host: first.example.com}, {host: second.example.com}]
IngressTLS: [{secretName: first, hosts: [first.example.com]}, {secretName: second, hosts: [second.example.com]}]
LabelSelector: [{matchLabels: {team: first}, matchExpressions: [{key: tier, operator: Exists}]}]
LabelSelectorRequirement: [{key: first, operator: Exists}, {key: second, operator: Exists}]
Lifecycle: [{postStart: {exec: {command: [sync]}}, preStop: {exec: {command: [sync]}}}]
LocalObjectReference: [{name: first}, {name: second}]
MetricSpec:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
  - {type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 80}}}
NetworkPolicyEgressRule: [{ports: [{port: 7001}], to: [{podSelector: {}}]}, {ports: [{port: 7002}]}]
NetworkPolicyIngressRule: [{ports: [{port: 7001}], from: [{podSelector: {}}]}, {ports: [{port: 7002}]}]
NetworkPolicyPeer: [{podSelector: {matchLabels: {team: first}}}, {ipBlock: {cidr: 192.0.2.0/24}}]
NetworkPolicyPort: [{port: 7001, protocol: TCP}, {port: 7002, protocol: TCP}]
PersistentVolumeClaim:
  - {metadata: {name: first}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
  - {metadata: {name: second}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
PersistentVolumeClaimSpec: [{accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}]
PodDNSConfig: [{nameservers: [192.0.2.1], searches: [example.com]}]
PodSecurityContext: [{runAsNonRoot: true, runAsUser: 1000}]
PolicyRule: [{apiGroups: [""], resources: [pods], verbs: [get]}, {apiGroups: [apps], resources: [deployments], verbs: [get]}]
Probe: [{tcpSocket: {port: 7001}, periodSeconds: 20}]
ResourceRequirements: [{limits: {memory: 256Mi}, requests: {cpu: 100m}}]
SecurityContext: [{runAsNonRoot: true, runAsUser: 1000}]
ServicePort: [{name: first, port: 7001}, {name: second, port: 7002}]
StatefulSetUpdateStrategy: [{type: RollingUpdate, rollingUpdate: {partition: 1}}]
Subject: [{kind: ServiceAccount, name: first, namespace: default}, {kind: ServiceAccount, name: second, namespace: default}]
Toleration: [{key: first, operator: Exists}, {key: second, operator: Exists}]
TopologySpreadConstraint:
  - {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
  - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}
TypedLocalObjectReference: [{kind: PersistentVolumeClaim, name: first}]
Volume: [{name: first, emptyDir: {}}, {name: second, emptyDir: {}}]
VolumeMount: [{name: first, mountPath: /first}, {name: second, mountPath: /second}]
