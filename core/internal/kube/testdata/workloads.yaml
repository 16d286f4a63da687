--- # spec.selector
{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {template: {spec: {containers: [{name: c, image: i}]}}}}
--- # spec.template.spec.containers
{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}}
--- # spec.strategy.rollingUpdate
{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}, strategy: {type: Recreate, rollingUpdate: {}}}}
--- # spec.strategy.rollingUpdate.maxUnavailable
{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}, strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: 0}}}}
--- # ok
{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}, strategy: {rollingUpdate: {maxUnavailable: 0}}}}
--- # spec.minReadySeconds
{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}, minReadySeconds: 600}}
--- # spec.updateStrategy.rollingUpdate.maxSurge
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: x}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}, updateStrategy: {rollingUpdate: {maxSurge: 1}}}}
--- # ok
{apiVersion: apps/v1, kind: DaemonSet, metadata: {name: x}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}, updateStrategy: {type: OnDelete, rollingUpdate: {maxSurge: 1}}}}
--- # ok
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: x}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i, volumeMounts: [{name: v, mountPath: /v}]}]}}, volumeClaimTemplates: [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1}}}}]}}
--- # spec.template.spec.restartPolicy
{apiVersion: batch/v1, kind: Job, metadata: {name: x}, spec: {template: {spec: {containers: [{name: c, image: i}]}}}}
--- # spec.completions
{apiVersion: batch/v1, kind: Job, metadata: {name: x}, spec: {completionMode: Indexed, parallelism: 2, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
--- # ok
{apiVersion: batch/v1, kind: Job, metadata: {name: x}, spec: {completionMode: Indexed, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
--- # spec.selector
{apiVersion: batch/v1, kind: Job, metadata: {name: x}, spec: {selector: {matchLabels: {a: b}}, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
--- # spec.successPolicy.rules[0].succeededIndexes
{apiVersion: batch/v1, kind: Job, metadata: {name: x}, spec: {completionMode: Indexed, completions: 3, successPolicy: {rules: [{succeededIndexes: 1-3}]}, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
--- # spec.podFailurePolicy.rules[0].onExitCodes.containerName
{apiVersion: batch/v1, kind: Job, metadata: {name: x}, spec: {podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {containerName: d, operator: In, values: [1]}}]}, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}
--- # spec.schedule
{apiVersion: batch/v1, kind: CronJob, metadata: {name: x}, spec: {schedule: "0 0 * * 7", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}
--- # spec.schedule
{apiVersion: batch/v1, kind: CronJob, metadata: {name: x}, spec: {schedule: "*/0 * * * *", jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}
--- # ok
{apiVersion: batch/v1, kind: CronJob, metadata: {name: x}, spec: {schedule: "5/10 ? 31 FEB sun-sat", timeZone: Asia/Tokyo, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}
--- # spec.timeZone
{apiVersion: batch/v1, kind: CronJob, metadata: {name: x}, spec: {schedule: "@daily", timeZone: CEST, jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}}}
--- # spec.minReplicas
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: x}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, maxReplicas: 3, minReplicas: 4}}
--- # spec.metrics[0].pods
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: x}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, maxReplicas: 3, metrics: [{type: Pods}]}}
--- # spec.behavior.scaleUp.policies
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: x}, spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: d}, maxReplicas: 3, behavior: {scaleUp: {policies: []}}}}
--- # spec.maxUnavailable
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: x}, spec: {minAvailable: 1, maxUnavailable: 1}}
