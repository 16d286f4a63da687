package finding

// KubeRule is for what a CustomResourceDefinition says under x-kubernetes-validations.
var KubeRule = rule("kube-cel-rule", Error, "A custom resource breaks a CEL rule of its definition.")
