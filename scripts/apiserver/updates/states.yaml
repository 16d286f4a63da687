# Further objects for updates, in the states that their rules tell apart.
apiVersion: batch/v1
kind: Job
metadata: {name: sound}
spec:
  template:
    metadata: {annotations: {checksum/config: abc123}}
    spec:
      restartPolicy: Never
      serviceAccountName: harbour
      containers:
        - name: sound
          image: example.com/sound
          ports: [{containerPort: 80}]
          env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}, {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}]
          resources: {limits: {cpu: "1", memory: 1024Mi}}
          livenessProbe: {httpGet: {port: 80}}
          readinessProbe: {grpc: {port: 81}}
      volumes: [{name: keys, secret: {secretName: keys}}, {name: root, hostPath: {path: /}}, {name: work}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: waiting}
spec:
  suspend: true
  parallelism: 2
  template:
    metadata: {labels: {app: waiting}}
    spec:
      restartPolicy: Never
      nodeSelector: {zone: north}
      tolerations: [{key: spot, operator: Exists}]
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: ssd, operator: Exists}]}}]}}
      containers: [{name: wait, image: example.com/wait:1, resources: {requests: {cpu: 100m}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: elastic}
spec: {completionMode: Indexed, completions: 2, parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: one, image: example.com/one:1}]}}}
---
apiVersion: v1
kind: Pod
metadata: {name: gated, annotations: {container.apparmor.security.beta.kubernetes.io/main: unconfined}}
spec:
  hostNetwork: true
  schedulingGates: [{name: example.com/tide}, {name: example.com/wind}]
  nodeSelector: {zone: north}
  tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]
  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: ssd, operator: Exists}]}]}}}
  containers: [{name: main, image: example.com/main, ports: [{containerPort: 80}], resources: {limits: {cpu: 1}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: log}
spec:
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: log, tier: db}}
  template: {metadata: {labels: {app: log, tier: db, team: pilots}}, spec: {containers: [{name: log, image: example.com/log:1}]}}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, annotations: {example.com/backup: daily}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}, dataSource: {kind: PersistentVolumeClaim, name: raw}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: quay}
spec:
  selector: {matchLabels: {app: quay, tier: web}, matchExpressions: [{key: team, operator: NotIn, values: [tugs, ferries]}]}
  template: {metadata: {labels: {app: quay, tier: web}}, spec: {containers: [{name: quay, image: example.com/quay:1}]}}
---
apiVersion: v1
kind: Service
metadata: {name: fixed}
spec: {clusterIP: 10.96.0.50, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: both}
spec: {ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv6, IPv4], clusterIP: "fd00::51", clusterIPs: ["fd00::51", 10.96.0.51], ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: outer}
spec: {type: LoadBalancer, externalTrafficPolicy: Local, ipFamilies: [IPv4], ports: [{port: 80}]}
---
apiVersion: v1
kind: Secret
metadata: {name: frozen}
immutable: true
data: {password: c2FtcGxl}
stringData: {user: harbour, host: quay}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: named, annotations: {volume.beta.kubernetes.io/storage-class: fast}}
spec: {accessModes: [ReadWriteOnce], volumeName: disk-1, volumeAttributesClassName: gold, resources: {requests: {storage: 1024Mi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-3}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteOnce]
  volumeAttributesClassName: gold
  csi: {driver: files.example.com, volumeHandle: v-3, volumeAttributes: {share: a}, controllerExpandSecretRef: {name: files, namespace: docks}}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: In, values: [linux]}]}]}}
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata: {name: gold}
driverName: files.example.com
parameters: {iops: "3000"}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: north}
storageClassName: fast
capacity: 1Ti
nodeTopology: {matchLabels: {zone: north}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: one-gpu}
spec: {spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com, tolerations: [{key: old}]}}]}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: berths.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Berth, plural: berths}
  versions:
    - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    - {name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
