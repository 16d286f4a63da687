package deploy

import (
	"fmt"
	"iter"
	"runtime/debug"
	"slices"
	"unique"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/objdiff"
	"leadline/core/internal/source"
)

// Deployment is a target, or a resource below one, with what came of it. It is not changed once its walk has ended.
type Deployment struct {
	*Step
	Target Target
	// Route names it by the way from its target: "clusters (prod.yaml) > shop".
	Route string
	// Resource is nil for the target itself. Listed is set if it is none of the objects of the deployment above.
	Resource Resource
	Listed   bool
	Below    []*Deployment
	// All holds the step's findings and those from below.
	All finding.List

	identity identity
	// depth counts the resources on its route, and unvisited those below it that a limit left out.
	depth, unvisited int
	crash            error
}

// Step is what a target or a resource gave by itself; see Plan and Outcome.
type Step struct {
	finding.List
	Inputs                             []string
	Failed, Partial, Pinned, Generates bool
	// Aside is set if it was not asked about, and so not checked.
	Aside bool
	// Spared is set, with Aside, if that is only because its inputs have not changed. It may not even be rendered.
	Spared bool
	// Documents is the text of the outputs.
	Documents []string
	// Applied holds those that the cluster would take, as they reach it, if Since.Records.
	Applied []kube.Document
	// Read is the watched workspace that it was made from.
	Read *source.Workspace

	// of is the resource that it was taken for.
	of                  Resource
	settings, templates []*source.File
	listed, printed     []Resource
	review              func([]finding.List) finding.List
	// withheld gives the Documents of a step that was spared its rendering.
	withheld func() []string
	// interned keeps the Documents open to sharing for as long as the step lives.
	interned []unique.Handle[string]
}

// intern shares the Documents with other steps. A proof renders each deployment twice more, and most come out as they were.
func (s *Step) intern() {
	for i, document := range s.Documents {
		s.interned = append(s.interned, unique.Make(document))
		s.Documents[i] = s.interned[i].Value()
	}
}

func (s *Step) children() []Resource { return slices.Concat(s.listed, s.printed) }

// standsAlone reports whether nothing in the step leads back into a file that has changed since it was taken.
func (s *Step) standsAlone(session *Session) bool {
	isStale := func(at source.Span) bool { return !session.isCurrent(at.Outermost().File) }
	return len(s.children()) == 0 && !slices.ContainsFunc(s.settings, func(file *source.File) bool { return file.Role == source.Embedded }) &&
		!slices.ContainsFunc(s.Findings, func(found *finding.Finding) bool {
			return isStale(found.Cause) || slices.ContainsFunc(found.Trail, func(step finding.Step) bool { return isStale(step.At) })
		})
}

// A review changes the findings that it closes over, so it can be made only once.
func (s *Step) reusable() bool { return s.review == nil }

func (*Deployment) reusable() bool { return true }

// Owner names the resource, or else the target.
func (d *Deployment) Owner() objdiff.Owner {
	if d.Resource == nil {
		return objdiff.Owner{Kind: d.Target.Kind, Name: d.Target.Label()}
	}
	root := d.Resource.Root()
	return objdiff.Owner{Kind: root.Get("kind").String(), Name: root.Get("metadata", "name").String()}
}

// Document is that of the resource, as it is written or printed. A generated one has none.
func (d *Deployment) Document() source.Span { return documentOf(d.Resource) }

// Each visits the deployment and all below it, parents first.
func (d *Deployment) Each() iter.Seq[*Deployment] {
	return func(yield func(*Deployment) bool) { d.each(yield) }
}

func (d *Deployment) each(yield func(*Deployment) bool) bool {
	return yield(d) && !slices.ContainsFunc(d.Below, func(below *Deployment) bool { return !below.each(yield) })
}

// Each visits all deployments, parents first.
func (r *Result) Each() iter.Seq[*Deployment] {
	return func(yield func(*Deployment) bool) {
		_ = slices.ContainsFunc(r.Targets, func(top *Deployment) bool { return !top.each(yield) })
	}
}

// guarded keeps a bug from taking the other deployments down with this one.
func (d *Deployment) guarded(work func()) {
	defer func() {
		if fault := recover(); fault != nil {
			d.crash = fmt.Errorf("a bug in leadline ended the work on %s: %v\n%s", d.Owner().Name, fault, debug.Stack())
			d.Step = &Step{Partial: true}
			d.All.Skip(finding.Code(d.Owner().Name), "a bug in leadline ended the work on it")
		}
	}()
	work()
}

// Decode returns the objects in some of a step's Documents.
func (s *Session) Decode(documents []string, owner objdiff.Owner) []objdiff.Object {
	var objects []objdiff.Object
	for _, document := range documents {
		data, _ := s.Files.Decode(document) // the renderer has reported what does not decode
		for _, item := range kube.Unpack(data) {
			objects = append(objects, objdiff.Object{Item: item, Owner: owner})
		}
	}
	return objects
}
