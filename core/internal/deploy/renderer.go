package deploy

import (
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

// Renderer makes objects: a chart, a kustomization, plain manifests, or a controller's resource, which wraps others.
type Renderer interface {
	// Render takes one step, as the real tool does. Its findings are the errors at which that tool fails.
	Render() Rendering
	// Diagnose finds all mistakes, with their causes and candidate fixes. It calls observe on each run that it makes.
	Diagnose(observe Observe) Outcome
	// Values gives merged values or generator parameters.
	Values() Values
}

// Observe says what the cluster would make of documents that go to it together. The options are the renderer's own
// additions to the session's cluster. A renderer that changes another's objects wraps this too.
type Observe func(*Session, []kube.Document, kube.Options) ([]*kube.Symptom, []finding.Unchecked)

// Outcome is what one step gives.
type Outcome struct {
	finding.List
	// Outputs are what the tools gave. They hold no objects if Failed is set.
	Outputs []Output
	// Failed is set if a real tool would fail, and Partial if something that it would render is not at hand.
	Failed, Partial bool
	// Settings are the values files that its charts are given, also those within other files.
	Settings []*source.File
	// Templates are those of its top charts.
	Templates []*source.File
	// Children are resources that are in no output, such as an ApplicationSet's Applications.
	Children []Resource
	// Adopt, if it is set, hands a resource among the outputs what it inherits. It returns nil for one not to follow.
	Adopt func(Resource) Resource
	// Review, if it is set, makes one list of those of the resources below, in order, and may change their findings.
	Review func(children []finding.List) finding.List
}

// Join adds the outcome of another part of the same deployment.
func (o *Outcome) Join(other Outcome) {
	o.Merge(other.List)
	o.Outputs, o.Children = append(o.Outputs, other.Outputs...), append(o.Children, other.Children...)
	o.Settings, o.Templates = append(o.Settings, other.Settings...), append(o.Templates, other.Templates...)
	o.Failed, o.Partial = o.Failed || other.Failed, o.Partial || other.Partial
}

// Rendering is an outcome as the real tool prints it.
type Rendering struct {
	Outcome
	// YAML is all that is printed. It is ignored if there is an error.
	YAML string
	// Printed is that text by template, source or file, also where it is broken.
	Printed []Output
}

// LacksPart reports whether the real tool would print more. With no clusters, an ApplicationSet gives what it would in
// an Argo CD that has only its own.
func (r Rendering) LacksPart() bool {
	return r.Partial && slices.ContainsFunc(r.Unchecked, func(entry finding.Unchecked) bool { return entry.Needs != finding.NeedsClusters })
}

// Output is the text of one template, Application source or file.
type Output struct {
	// File has the name by which trails refer to this output.
	File      *source.File
	Broken    bool
	Documents []source.Span
	// Explain traces a stretch of File back. It may be nil, and is cheap until it is called.
	Explain func(at source.Span) Explanation
	// Origin returns the written node that gave a field of the object at an offset, or else the nearest one above it,
	// with the steps that are left. It is nil where the output is text, which only Explain can trace.
	Origin func(offset int, path source.Path) (*source.Node, source.Path)
}

// Explanation says where a stretch of output comes from.
type Explanation struct {
	// Templates leads from the file that was rendered, through each include, to what printed the stretch.
	Templates []finding.Step
	// Values are the lines that set what was printed.
	Values []finding.Step
	// Switches gives the conditions, and the settings in them, that let it be printed. It may be nil.
	Switches func() []source.Span
}

// Values is what templates are given.
type Values struct {
	finding.List
	Sets []ValueSet
}

// ValueSet is one tree of values.
type ValueSet struct {
	// Kind is "values" or "parameters".
	Kind, Title string
	Data        map[string]any
	// Origins lists the places that set a leaf, the winner first. It may be nil.
	Origins func(path source.Path) []source.Span
	// Prefix gives where in Data the values lie that a subchart's file reads or sets. It may be nil.
	Prefix func(file string) source.Path
	// Job is set for a chart's values.
	Job *helm.Job
}

// Refused is a Renderer that cannot run, for the reasons in its list.
type Refused finding.List

// Refuse returns a Renderer that has only one finding to give.
func Refuse(reason *finding.Finding) Refused { return Refused{Findings: []*finding.Finding{reason}} }

// Render gives the reasons.
func (r Refused) Render() Rendering { return Rendering{Outcome: r.Outcome()} }

// Diagnose gives the reasons.
func (r Refused) Diagnose(Observe) Outcome { return r.Outcome() }

// Outcome is a failure if the reasons are errors, and partial if they are what is unchecked.
func (r Refused) Outcome() Outcome {
	list := finding.List(r)
	return Outcome{List: list, Failed: list.HasErrors(), Partial: len(list.Unchecked) > 0}
}

// Values gives the reasons.
func (r Refused) Values() Values { return Values{List: finding.List(r)} }
