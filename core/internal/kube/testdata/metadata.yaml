--- # metadata.name
{apiVersion: v1, kind: ConfigMap, metadata: {name: a_b}}
--- # ok
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "a:B c"}}
--- # metadata.name
{apiVersion: v1, kind: Namespace, metadata: {name: a.b}}
--- # metadata.name
{apiVersion: v1, kind: Secret}
--- # ok
{apiVersion: v1, kind: Secret, metadata: {generateName: a-}}
--- # metadata.labels.v
{apiVersion: v1, kind: Secret, metadata: {name: x, labels: {v: 1.2+3}}}
--- # ok
{apiVersion: v1, kind: Secret, metadata: {name: x, labels: {v: "", w: null}, annotations: {Example.com/A: b}}}
--- # metadata.annotations.a/b/c
{apiVersion: v1, kind: Secret, metadata: {name: x, annotations: {a/b/c: d}}}
--- # metadata.finalizers[0]
{apiVersion: v1, kind: Secret, metadata: {name: x, finalizers: [mine]}}
--- # metadata.labels["pod-security.kubernetes.io/warn"]
{apiVersion: v1, kind: Namespace, metadata: {name: x, labels: {pod-security.kubernetes.io/warn: strict}}}
