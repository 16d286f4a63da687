package core

// Difference is what changes from one rendering to another.
type Difference struct {
	// Changes gives each change once: first what is removed, against a base then the images, then the rest.
	Changes []SharedChange `json:"changes"`
	// Objects holds those that are added, removed or changed. An Application comes before its manifests.
	Objects []ObjectChange `json:"objects"`
	// Unrendered holds the changed inputs whose effect is not known. They count as a difference.
	Unrendered []Unrendered `json:"unrendered"`
	// Unchanged counts the deployments that were not rendered, since their inputs are those of the base.
	Unchanged int `json:"unchanged,omitempty"`
	// Findings holds the errors at which either side fails to render. What failed is left out of Objects.
	Findings  []Finding   `json:"findings"`
	Unchecked []Unchecked `json:"unchecked"`
}

// SharedChange is what some objects all undergo.
type SharedChange struct {
	// Change is "removed", "image", "changed" or "added".
	Change string `json:"change" jsonschema:"title=SharedChangeKind,enum=removed,enum=image,enum=changed,enum=added"`
	// Objects count in those of the Difference.
	Objects []int         `json:"objects"`
	Fields  []FieldChange `json:"fields"`
	// Causes are the changed lines that add or remove the objects.
	Causes []Cause `json:"causes,omitempty"`
}

// Cause is a changed line, without which a change would not be.
type Cause struct {
	Location
	// Removed is set for a line that only the earlier files have.
	Removed bool `json:"removed,omitempty"`
}

// Unrendered is some changed inputs, with the deployments that take them in and whose objects are not all known.
type Unrendered struct {
	Files       []string `json:"files"`
	Deployments []string `json:"deployments"`
	// Why is a clause, such as "rendering fails".
	Why   string `json:"why"`
	Needs string `json:"needs,omitempty" jsonschema:"title=Need"`
}

// ObjectChange is one object that differs.
type ObjectChange struct {
	// Change is "added", "removed" or "changed".
	Change string `json:"change" jsonschema:"title=ChangeKind,enum=added,enum=removed,enum=changed"`
	// Owner is the Application whose manifest the object is. Where whole repositories are compared and there is none,
	// it is the chart, kustomization or file that gives it.
	Owner *Owner `json:"owner,omitempty"`
	// Route is the way to the owner, where several have its name: "clusters/prod > apps".
	Route string `json:"route,omitempty"`
	// Deployment is the ID of the one that gives it.
	Deployment string `json:"deployment"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	// Before and After are the object as YAML with sorted keys. One is empty unless the object is changed.
	Before string `json:"before"`
	After  string `json:"after"`
	// Fields lists what differs within a changed object.
	Fields []FieldChange `json:"fields"`
}

// FieldChange is one field that differs.
type FieldChange struct {
	// Change is "added", "removed" or "changed".
	Change string `json:"change" jsonschema:"title=ChangeKind"`
	// Path is written as in spec.ports[0].name. Where a list's items have names, it reads spec.ports[name=http].port.
	Path   string `json:"path"`
	Before any    `json:"before"`
	After  any    `json:"after"`
	// Causes are the changed lines behind it, in a SharedChange.
	Causes []Cause `json:"causes,omitempty"`
}

// Owner is what deploys an object.
type Owner struct {
	// Kind is that of a resource, such as "Application", or else "chart", "kustomization" or "file".
	Kind string `json:"kind"`
	Name string `json:"name"`
}
