--- # spec.containers[0].ports[1].name
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, ports: [{name: a, containerPort: 1}, {name: a, containerPort: 2}]}]}}
--- # ok
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, ports: [{containerPort: 1}, {containerPort: 1}]}]}}
--- # spec.containers[0].ports[0].name
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, ports: [{name: sixteen-letters1, containerPort: 1}]}]}}
--- # spec.containers[0].ports[0].containerPort
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, ports: [null]}]}}
--- # spec.containers[0].ports[0].hostPort
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, ports: [{containerPort: 1, hostPort: 2}]}], hostNetwork: true}}
--- # spec.initContainers[0].name
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], initContainers: [{name: c, image: i}]}}
--- # spec.initContainers[0].startupProbe
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], initContainers: [{name: d, image: i, startupProbe: {grpc: {port: 1}}}]}}
--- # ok
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i}], initContainers: [{name: d, image: i, restartPolicy: Always, startupProbe: {grpc: {port: 1}}}]}}
--- # spec.containers[0].livenessProbe
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, livenessProbe: {periodSeconds: 3}}]}}
--- # spec.containers[0].startupProbe.successThreshold
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, startupProbe: {grpc: {port: 1}, successThreshold: 2}}]}}
--- # ok
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, readinessProbe: {grpc: {port: 1}, exec: null, successThreshold: 2}}]}}
--- # spec.containers[0].lifecycle.preStop.sleep.seconds
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, lifecycle: {preStop: {sleep: {seconds: 31}}}}]}}
--- # spec.containers[0].env[0].valueFrom
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, env: [{name: A, value: b, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]}]}}
--- # spec.containers[0].env[0].valueFrom.fieldRef.fieldPath
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels}}}]}]}}
--- # spec.containers[0].env[0].valueFrom.resourceFieldRef.divisor
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1Mi}}}]}]}}
--- # spec.containers[0].envFrom[0]
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, envFrom: [{prefix: A}]}]}}
--- # spec.containers[0].resources.requests.memory
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}}]}}
--- # ok
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, resources: {requests: {cpu: 0.1, memory: 1024Mi}, limits: {cpu: 100m, memory: 1Gi}}}]}}
--- # spec.containers[0].resources.limits.mem
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, resources: {limits: {mem: 1Gi}}}]}}
--- # spec.containers[0].resources.requests["a.b/gpu"]
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, resources: {requests: {a.b/gpu: 1}}}]}}
--- # spec.containers[0].resources.limits.hugepages-2Mi
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, resources: {limits: {cpu: 1, hugepages-2Mi: 3Mi}}}]}}
--- # spec.resources.requests.cpu
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, resources: {requests: {cpu: 2}}}], resources: {requests: {cpu: 1}}}}
--- # spec.containers[0].securityContext.privileged
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, securityContext: {privileged: true, allowPrivilegeEscalation: false}}]}}
--- # spec.containers[0].securityContext.runAsUser
{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, securityContext: {runAsUser: 1, privileged: false}}], os: {name: windows}}}
