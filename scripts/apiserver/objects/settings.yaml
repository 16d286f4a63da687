apiVersion: v1
kind: ConfigMap
metadata: {name: tides, labels: {app: harbour}, annotations: {example.com/source: almanac}}
immutable: true
data: {depth.txt: "12", main.conf: "listen 8080\n"}
binaryData: {logo.png: AAEC}
---
apiVersion: v1
kind: Secret
metadata: {name: database}
type: Opaque
data: {password: c2FtcGxl}
stringData: {user: harbour}
---
apiVersion: v1
kind: Secret
metadata: {name: harbour-tls}
type: kubernetes.io/tls
data: {tls.crt: c2FtcGxl, tls.key: c2FtcGxl}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: Secret
metadata: {name: login}
type: kubernetes.io/basic-auth
stringData: {username: pilot}
---
apiVersion: v1
kind: Secret
metadata: {name: deploy-key}
type: kubernetes.io/ssh-auth
stringData: {ssh-privatekey: sample}
---
apiVersion: v1
kind: Secret
metadata: {name: harbour-token, annotations: {kubernetes.io/service-account.name: harbour}}
type: kubernetes.io/service-account-token
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: harbour}
automountServiceAccountToken: false
imagePullSecrets: [{name: registry}]
secrets: [{name: harbour-token}]
---
apiVersion: v1
kind: Namespace
metadata: {name: docks, labels: {team: pilots, pod-security.kubernetes.io/enforce: baseline, pod-security.kubernetes.io/enforce-version: latest}}
spec: {finalizers: [kubernetes]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: raw}
spec:
  accessModes: [ReadWriteOnce, ReadOnlyMany]
  volumeMode: Block
  storageClassName: fast
  selector: {matchLabels: {speed: fast}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
  resources: {requests: {storage: 5Gi}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: copy}
spec: {accessModes: [ReadWriteOnce], dataSourceRef: {kind: PersistentVolumeClaim, name: raw}, resources: {requests: {storage: 5Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-1}
spec:
  capacity: {storage: 100Gi}
  accessModes: [ReadWriteOnce]
  persistentVolumeReclaimPolicy: Retain
  storageClassName: local
  local: {path: /mnt/disk-1}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-2}
spec:
  capacity: {storage: 1Ti}
  accessModes: [ReadWriteMany]
  csi: {driver: files.example.com, volumeHandle: v-2, nodePublishSecretRef: {name: files, namespace: docks}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: files.example.com
parameters: {tier: ssd}
reclaimPolicy: Delete
volumeBindingMode: WaitForFirstConsumer
allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [north, south]}]}]
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: files.example.com}
spec: {attachRequired: false, fsGroupPolicy: File, volumeLifecycleModes: [Persistent], tokenRequests: [{audience: files, expirationSeconds: 3600}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: docks}
spec: {hard: {requests.cpu: "8", limits.memory: 32Gi, services: "10", count/jobs.batch: "5", requests.example.com/gpu: "2"}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: urgent}
spec:
  hard: {pods: "5"}
  scopes: [NotTerminating]
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [steady]}]}
---
apiVersion: v1
kind: LimitRange
metadata: {name: docks}
spec:
  limits:
    - {type: Container, min: {cpu: 10m}, defaultRequest: {cpu: 100m}, default: {cpu: 500m}, max: {cpu: "2"}, maxLimitRequestRatio: {cpu: "10"}}
    - {type: PersistentVolumeClaim, max: {storage: 50Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: steady}
value: 1000
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
overhead: {podFixed: {memory: 32Mi}}
scheduling: {nodeSelector: {sandbox: "true"}, tolerations: [{key: sandbox, operator: Exists}]}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: pilot}
spec: {holderIdentity: harbour-0, leaseDurationSeconds: 15}
