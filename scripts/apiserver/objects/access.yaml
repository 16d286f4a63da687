apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "harbour:reader"}
rules: [{apiGroups: ["", apps], resources: [pods, deployments/scale], resourceNames: [harbour], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: harbour}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {example.com/harbour: "true"}}]}
rules: [{nonResourceURLs: [/metrics], verbs: [get]}, {apiGroups: ["*"], resources: [nodes], verbs: [watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: harbour}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "harbour:reader"}
subjects: [{kind: ServiceAccount, name: harbour}, {kind: Group, apiGroup: rbac.authorization.k8s.io, name: pilots}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: harbour}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: harbour}
subjects: [{kind: ServiceAccount, name: harbour, namespace: docks}, {kind: User, name: pilot@example.com}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: harbour}
webhooks:
  - name: check.harbour.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    timeoutSeconds: 5
    clientConfig: {caBundle: c2FtcGxl, service: {name: harbour, namespace: docks, path: /check/pods, port: 8443}}
    namespaceSelector: {matchExpressions: [{key: team, operator: NotIn, values: [system]}]}
    rules: [{operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/status], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: harbour}
webhooks:
  - name: fill.harbour.example.com
    admissionReviewVersions: [v1, v1beta1]
    sideEffects: NoneOnDryRun
    matchPolicy: Exact
    reinvocationPolicy: IfNeeded
    clientConfig: {url: "https://harbour.example/fill"}
    rules: [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: berths}
spec:
  policyName: berths
  validationActions: [Deny, Audit]
  paramRef: {name: limits, parameterNotFoundAction: Allow}
  matchResources: {namespaceSelector: {matchLabels: {team: pilots}}}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.depth.example.com}
spec: {group: depth.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 10, insecureSkipTLSVerify: true, service: {name: harbour, namespace: docks, port: 443}}
