package finding

// Rules for what a Kubernetes API server would say of a manifest.
var (
	KubeUnknownField  = rule("kube-unknown-field", Error, "A manifest has a field that its kind does not have there.")
	KubeType          = rule("kube-type", Error, "A field of a manifest has a value of the wrong type.")
	KubeRequired      = rule("kube-required", Error, "A manifest lacks a field that the API server requires.")
	KubeValue         = rule("kube-value", Error, "A field of a manifest has a value that the API server refuses.")
	KubeConflict      = rule("kube-conflict", Error, "Two settings of one object cannot stand together.")
	KubeReference     = rule("kube-reference", Error, "A field names a volume, container or claim that its object does not have.")
	KubeImmutable     = rule("kube-immutable", Error, "The API server refuses a change to an object that the cluster has already.")
	KubeUnknownAPI    = rule("kube-unknown-api", Error, "The Kubernetes version does not have this kind in this API version.")
	KubeRemovedAPI    = rule("kube-removed-api", Error, "The Kubernetes version no longer serves this API version.")
	KubeDisabledAPI   = rule("kube-disabled-api", Warning, "An alpha or beta API is served only by a cluster that switches it on.")
	KubeDeprecatedAPI = rule("kube-deprecated-api", Info, "An API version still works, but is due for removal.")
	DuplicateObject   = rule("duplicate-object", Warning, "Two documents describe the same object.")
	UnmatchedSelector = rule("unmatched-selector", Warning, "A Service does not select the pods of the workload that it is meant for.")
	UnmatchedPort     = rule("unmatched-port", Warning, "A Service or an Ingress names a port that its target does not have.")
)
