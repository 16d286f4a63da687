apiVersion: apps/v1
kind: Deployment
metadata:
  name: harbour-api
  namespace: docks
  labels: {app.kubernetes.io/name: harbour, tier: api}
  annotations: {example.com/owner: pilots}
  finalizers: [example.com/drain]
spec:
  replicas: 3
  minReadySeconds: 5
  revisionHistoryLimit: 4
  progressDeadlineSeconds: 120
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: harbour}
    matchExpressions: [{key: tier, operator: In, values: [api, web]}]
  template:
    metadata:
      labels: {app: harbour, tier: api}
      annotations: {checksum/config: abc123, controller.kubernetes.io/pod-deletion-cost: "10"}
    spec:
      serviceAccountName: harbour
      priorityClassName: steady
      terminationGracePeriodSeconds: 40
      imagePullSecrets: [{name: registry}]
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 2000
        fsGroupChangePolicy: OnRootMismatch
        supplementalGroups: [3000]
        seccompProfile: {type: RuntimeDefault}
        sysctls: [{name: net.core.somaxconn, value: "1024"}, {name: kernel.shm_rmid_forced, value: "1"}]
      initContainers:
        - name: migrate
          image: example.com/harbour:2.1
          command: [harbour, migrate]
          envFrom: [{secretRef: {name: database}}, {prefix: TIDE_, configMapRef: {name: tides, optional: true}}]
          volumeMounts: [{name: scratch, mountPath: /tmp}]
      containers:
        - name: api
          image: example.com/harbour:2.1
          imagePullPolicy: IfNotPresent
          args: [--port, "8080"]
          terminationMessagePolicy: FallbackToLogsOnError
          ports: [{name: http, containerPort: 8080, protocol: TCP}, {name: metrics, containerPort: 9090}]
          env:
            - {name: MODE, value: live}
            - {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
            - {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}}
            - {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
            - {name: PASSWORD, valueFrom: {secretKeyRef: {name: database, key: password}}}
            - {name: DEPTH, valueFrom: {configMapKeyRef: {name: tides, key: depth.txt}}}
          resources:
            requests: {cpu: 250m, memory: 256Mi, ephemeral-storage: 1Gi}
            limits: {cpu: 1, memory: 512Mi}
          livenessProbe:
            httpGet: {path: /live, port: http, scheme: HTTP, httpHeaders: [{name: X-Probe, value: live}]}
            initialDelaySeconds: 5
            successThreshold: 1
            terminationGracePeriodSeconds: 10
          readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 5, successThreshold: 2}
          startupProbe: {exec: {command: [harbour, ready]}, failureThreshold: 30, timeoutSeconds: 2}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}, postStart: {httpGet: {port: 8080}}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            runAsNonRoot: true
            capabilities: {drop: [ALL], add: [NET_BIND_SERVICE]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: config, mountPath: /etc/harbour/main.conf, subPath: main.conf, readOnly: true}
            - {name: keys, mountPath: /keys}
      volumes:
        - {name: scratch, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
        - {name: config, configMap: {name: harbour, defaultMode: 420, items: [{key: main.conf, path: main.conf, mode: 256}]}}
        - {name: keys, secret: {secretName: harbour-keys}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: harbour-web}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: example.com/web:1, readinessProbe: {grpc: {port: 9000}}}]
      nodeSelector: {kubernetes.io/os: linux}
      os: {name: linux}
      runtimeClassName: sandbox
      tolerations:
        - {key: example.com/spot, operator: Equal, value: "yes", effect: NoSchedule}
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 30}
        - {operator: Exists}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: zone, operator: In, values: [north]}, {key: cores, operator: Gt, values: ["3"]}]
                matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 10, preference: {matchExpressions: [{key: ssd, operator: Exists}, {key: rack, operator: NotIn, values: [r1]}]}}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: topology.kubernetes.io/zone, namespaces: [docks], labelSelector: {matchLabels: {app: cache}}}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                namespaceSelector: {}
                labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2, labelSelector: {matchLabels: {app: web}}}
        - maxSkew: 2
          topologyKey: host
          whenUnsatisfiable: ScheduleAnyway
          nodeTaintsPolicy: Honor
          matchLabelKeys: [pod-template-hash]
          labelSelector: {matchLabels: {app: web}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: ledger}
spec:
  serviceName: ledger
  replicas: 2
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Delete}
  selector: {matchLabels: {app: ledger}}
  template:
    metadata: {labels: {app: ledger}}
    spec:
      restartPolicy: Always
      subdomain: ledger
      dnsPolicy: None
      dnsConfig: {nameservers: [10.0.0.53], searches: [docks.svc.cluster.local], options: [{name: ndots, value: "2"}]}
      hostAliases: [{ip: 10.0.0.9, hostnames: [lighthouse.example.com]}]
      readinessGates: [{conditionType: example.com/joined}]
      containers:
        - name: ledger
          image: example.com/ledger:9
          resources: {limits: {memory: 1Gi, hugepages-2Mi: 8Mi, example.com/gpu: 1}, requests: {example.com/gpu: 1}}
          volumeMounts: [{name: data, mountPath: /data}, {name: about, mountPath: /about}]
          volumeDevices: [{name: raw, devicePath: /dev/raw}]
      volumes:
        - {name: raw, persistentVolumeClaim: {claimName: raw}}
        - name: about
          projected:
            defaultMode: 288
            sources:
              - secret: {name: ledger, items: [{key: token, path: auth/token}]}
              - configMap: {name: ledger, items: [{key: peers, path: peers}]}
              - serviceAccountToken: {path: identity, expirationSeconds: 3600, audience: ledger}
              - downwardAPI:
                  items:
                    - {path: labels, fieldRef: {fieldPath: metadata.labels}}
                    - {path: cpu, resourceFieldRef: {containerName: ledger, resource: limits.cpu, divisor: 1m}}
  volumeClaimTemplates:
    - metadata: {name: data, labels: {app: ledger}}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 10Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: buoy}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%, maxSurge: 0}}
  selector: {matchLabels: {app: buoy}}
  template:
    metadata:
      labels: {app: buoy}
      annotations: {container.apparmor.security.beta.kubernetes.io/buoy: unconfined, seccomp.security.alpha.kubernetes.io/pod: runtime/default}
    spec:
      hostNetwork: true
      hostPID: true
      dnsPolicy: ClusterFirstWithHostNet
      containers:
        - name: buoy
          image: example.com/buoy:3
          ports: [{name: signal, containerPort: 7000, hostPort: 7000}, {containerPort: 7000, hostPort: 7000, protocol: UDP}]
          securityContext: {privileged: true, seccompProfile: {type: Localhost, localhostProfile: profiles/buoy.json}}
          volumeMounts:
            - {name: root, mountPath: /host, mountPropagation: Bidirectional}
            - {name: share, mountPath: /share, subPathExpr: $(POD)}
        - {name: relay, image: example.com/relay:1, ports: [{containerPort: 7001}]}
      volumes:
        - {name: root, hostPath: {path: /, type: Directory}}
        - {name: share, nfs: {server: files.example.com, path: /share}}
        - {name: vault, csi: {driver: secrets.example.com, volumeAttributes: {class: buoy}, nodePublishSecretRef: {name: vault}}}
        - name: cache
          ephemeral: {volumeClaimTemplate: {metadata: {labels: {app: buoy}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: survey, labels: {app: survey}}
spec:
  restartPolicy: OnFailure
  hostname: survey
  activeDeadlineSeconds: 600
  shareProcessNamespace: true
  serviceAccountName: survey
  containers:
    - name: sonar
      image: example.com/sonar:4
      ports: [{containerPort: 5000, hostPort: 5000, hostIP: 10.0.0.4}]
      resources: {requests: {cpu: 100m}, limits: {cpu: 200m, memory: 64Mi}}
      securityContext: {runAsUser: 0, seLinuxOptions: {level: "s0:c1"}}
---
apiVersion: v1
kind: Pod
metadata: {generateName: recent-}
spec:
  hostUsers: false
  schedulingGates: [{name: example.com/tide}]
  resourceClaims: [{name: gpu, resourceClaimTemplateName: one-gpu}]
  resources: {requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}}
  securityContext: {appArmorProfile: {type: RuntimeDefault}, supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive}
  initContainers:
    - {name: proxy, image: example.com/proxy:1, restartPolicy: Always, startupProbe: {tcpSocket: {port: 15000}}}
  containers:
    - name: main
      image: example.com/main:1
      resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
      resources: {requests: {cpu: 500m}, limits: {memory: 512Mi}, claims: [{name: gpu}]}
      lifecycle: {preStop: {sleep: {seconds: 10}}}
      securityContext: {procMount: Unmasked}
      volumeMounts: [{name: work, mountPath: /work, readOnly: true, recursiveReadOnly: IfPossible}]
  volumes: [{name: work}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: tug
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: tug, uid: 7c1f, controller: true}]
spec:
  replicas: 1
  selector: {matchExpressions: [{key: app, operator: Exists}]}
  template:
    metadata: {labels: {app: tug}}
    spec:
      os: {name: windows}
      securityContext: {windowsOptions: {runAsUserName: ContainerUser}}
      containers: [{name: tug, image: example.com/tug:1}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: barge}
spec:
  replicas: 1
  selector: {app: barge}
  template: {metadata: {labels: {app: barge}}, spec: {containers: [{name: barge, image: example.com/barge:1}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: dredge}
spec:
  backoffLimit: 2
  activeDeadlineSeconds: 900
  ttlSecondsAfterFinished: 60
  template:
    metadata: {labels: {app: dredge}}
    spec: {restartPolicy: OnFailure, containers: [{name: dredge, image: example.com/dredge:1}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: chart-the-bay}
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 3
  podReplacementPolicy: Failed
  manualSelector: true
  selector: {matchLabels: {app: charting}}
  successPolicy: {rules: [{succeededIndexes: "0,2-4", succeededCount: 2}]}
  podFailurePolicy:
    rules:
      - {action: FailIndex, onExitCodes: {containerName: chart, operator: In, values: [2, 42]}}
      - {action: Ignore, onPodConditions: [{type: DisruptionTarget, status: "True"}]}
  template:
    metadata: {labels: {app: charting}}
    spec: {restartPolicy: Never, containers: [{name: chart, image: example.com/chart:1}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: tide-tables}
spec:
  schedule: "*/15 2-6 * jan,JUL mon-fri"
  timeZone: Europe/Lisbon
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 120
  successfulJobsHistoryLimit: 2
  jobTemplate:
    metadata: {labels: {app: tides}}
    spec:
      completions: 1
      template:
        metadata: {labels: {app: tides}}
        spec: {restartPolicy: Never, containers: [{name: print, image: example.com/tides:1, env: [{name: PORT, value: lisbon}]}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: harbour-api}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: harbour-api}
  minReplicas: 2
  maxReplicas: 9
  metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}
    - {type: ContainerResource, containerResource: {name: memory, container: api, target: {type: AverageValue, averageValue: 400Mi}}}
    - {type: Pods, pods: {metric: {name: berths, selector: {matchLabels: {tier: api}}}, target: {type: AverageValue, averageValue: 10}}}
    - type: Object
      object: {metric: {name: hits}, describedObject: {apiVersion: v1, kind: Service, name: harbour}, target: {type: Value, value: 2k}}
    - {type: External, external: {metric: {name: queue}, target: {type: Value, value: 30}}}
  behavior:
    scaleUp: {selectPolicy: Max, policies: [{type: Pods, value: 2, periodSeconds: 60}]}
    scaleDown: {stabilizationWindowSeconds: 300}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: ledger}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: ledger}, maxReplicas: 4, targetCPUUtilizationPercentage: 80}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: harbour-api}
spec: {minAvailable: 50%, selector: {matchLabels: {app: harbour}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: ledger}
spec: {maxUnavailable: 1, unhealthyPodEvictionPolicy: AlwaysAllow, selector: {matchExpressions: [{key: app, operator: In, values: [ledger]}]}}
