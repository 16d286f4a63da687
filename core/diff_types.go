package core

// Difference is what changes from one rendering to another.
type Difference struct {
	// Objects holds those that are added, removed or changed. An Application comes before its manifests.
	Objects []ObjectChange `json:"objects"`
	// Findings holds the errors at which either side fails to render. What failed is left out of Objects.
	Findings  []Finding   `json:"findings"`
	Unchecked []Unchecked `json:"unchecked"`
}

// ObjectChange is one object that differs.
type ObjectChange struct {
	// Change is "added", "removed" or "changed".
	Change string `json:"change"`
	// Application names the Argo CD Application whose manifest the object is, if any.
	Application string `json:"application,omitempty"`
	APIVersion  string `json:"apiVersion"`
	Kind        string `json:"kind"`
	Namespace   string `json:"namespace,omitempty"`
	Name        string `json:"name"`
	// Before and After are the object as YAML with sorted keys. One is empty unless the object is changed.
	Before string `json:"before"`
	After  string `json:"after"`
	// Fields lists what differs within a changed object.
	Fields []FieldChange `json:"fields"`
}

// FieldChange is one field that differs.
type FieldChange struct {
	// Change is "added", "removed" or "changed".
	Change string `json:"change"`
	// Path is written as in spec.ports[0].name. Where a list's items have names, it reads spec.ports[name=http].port.
	Path   string `json:"path"`
	Before any    `json:"before"`
	After  any    `json:"after"`
}
