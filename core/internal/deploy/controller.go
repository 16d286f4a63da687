package deploy

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Controller knows some kinds of object, and says what they deploy. It keeps no state.
type Controller interface {
	// Kinds are those of its resources, as they are rightly spelt.
	Kinds() []string
	// Essentials are the keys that every whole resource has somewhere.
	Essentials() []string
	// MayHold reports whether a text is worth parsing for Read.
	MayHold(text string) bool
	// Handles reports whether an object is of one of the controller's kinds.
	Handles(object *source.Node) bool
	// Read returns the resource for an object that it Handles. The origin leads to what the person wrote.
	Read(object *source.Node, origin source.Origin) (Resource, *source.Error)
	// Validate refuses a request whose settings for the controller cannot be used, such as an unknown version.
	Validate(request Request) error
	// Review finds the mistakes that show only among all the resources of a request, such as two of one name.
	// Deployments of different groups never meet.
	Review(session *Session, groups [][]*Deployment) []*finding.Finding
}

// Arranger is a Controller that must know all that it deploys before the walk starts, because its resources refer to
// each other.
type Arranger interface {
	// Arrange leaves out the found targets that its resources take in, and may change how the others are opened.
	Arrange(session *Session, targets []Target) []Target
}

// Arrange lets each Arranger have its say.
func (c Controllers) Arrange(session *Session, targets []Target) []Target {
	for _, one := range c {
		if arranger, arranges := one.(Arranger); arranges {
			targets = arranger.Arrange(session, targets)
		}
	}
	return targets
}

// Resource is an object that deploys something, such as an Application. Read must give equal resources for one node.
type Resource interface {
	// Root is the object as its controller holds it.
	Root() source.Field
	// Recipe lists the fields that only say what to render, and so are judged by what they give.
	Recipe() []source.Path
	// Plan opens what it renders.
	Plan(session *Session) Plan
	// Names lists the folders and files that Plan would take in, and the resources that it generates, without loading
	// a chart. A folder of plain manifests is listed, file by file, only if it holds the file of interest, or that is "".
	Names(session *Session, interest string) ([]string, []Resource)
}

// Plan is a target or a resource, opened.
type Plan struct {
	Renderer
	// Written are the resources of a target that is a file. Renderer has the file's other documents.
	Written []Resource
	// Inputs are the folders and files that it takes in. A target that was only found is not checked again if it is one.
	Inputs []string
	// Pinned is set if it is deployed from another revision than the files at hand.
	Pinned bool
	// Generates is set if it gives only other resources, as an ApplicationSet does.
	Generates bool
}

// Controllers are all that a request knows.
type Controllers []Controller

// Mentions reports whether a text, which may be a template, looks as if it gives a resource.
func (c Controllers) Mentions(text string) bool {
	return slices.ContainsFunc(c, func(one Controller) bool { return one.MayHold(text) && namesKind(text, one.Kinds()) })
}

// Governed is a Controller that judges its resources by objects which any deployment may give.
type Governed interface {
	// Governors are the kinds of those.
	Governors() []string
}

// MentionsGovernor is Mentions for the Governors.
func (c Controllers) MentionsGovernor(text string) bool {
	return slices.ContainsFunc(c, func(one Controller) bool {
		governed, is := one.(Governed)
		return is && one.MayHold(text) && namesKind(text, governed.Governors())
	})
}

func namesKind(text string, kinds []string) bool {
	return slices.ContainsFunc(kindField().FindAllStringSubmatch(text, -1), func(match []string) bool { return slices.Contains(kinds, match[1]) })
}

// kindField also matches in JSON, and in YAML within a string of JSON.
var kindField = source.Pattern(`kind\\?["']?: *\\?["']?(\w+)`)

// Completeness returns the share of a controller's Essentials that a text has.
func (c Controllers) Completeness(text string) (share float64) {
	for _, one := range c {
		if !one.MayHold(text) {
			continue
		}
		keys := one.Essentials()
		present := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !strings.Contains(text, key+":") })
		share = max(share, float64(len(present))/float64(len(keys)))
	}
	return share
}

func (c Controllers) mayHold(text string) bool {
	return slices.ContainsFunc(c, func(one Controller) bool { return one.MayHold(text) })
}

// Holds reports whether a resource is written in a file.
func (c Controllers) Holds(file *source.File) bool { return len(c.writtenIn(file)) > 0 }

func (c Controllers) handling(object *source.Node) Controller {
	for _, one := range c {
		if object != nil && one.Handles(object) {
			return one
		}
	}
	return nil
}

// writtenIn returns the resources of a file, also those within lists.
func (c Controllers) writtenIn(file *source.File) []*source.Node {
	if !c.mayHold(file.Text()) {
		return nil
	}
	var found []*source.Node
	for _, document := range file.YAML().Documents {
		found = append(append(found, document), document.Get("items").Items()...)
	}
	return slices.DeleteFunc(found, func(node *source.Node) bool { return c.handling(node) == nil })
}

type resourceMentions struct{ source.Readings[bool] }

// printedIn returns the resources among the objects of an outcome.
func (c Controllers) printedIn(session *Session, outcome Outcome) []Resource {
	if outcome.Failed {
		return nil
	}
	var resources []Resource
	mentions := source.Kept[resourceMentions](session.Files)
	mayBeResource := func(document string) bool { return !isDefinition(document) && mentions.Of(document, c.mayHold) }
	for _, object := range session.objects(outcome.Outputs, mayBeResource) {
		root := object.root()
		if controller := c.handling(root); controller != nil {
			resource, err := controller.Read(root, object.origin(root))
			if err == nil && outcome.Adopt != nil { // it has been decoded once already
				resource = outcome.Adopt(resource)
			}
			if resource != nil {
				resources = append(resources, resource)
			}
		}
	}
	return resources
}

// isDefinition looks only at the start of a document, since a definition may run to megabytes.
func isDefinition(document string) bool {
	const head = 1 << 10
	return strings.Contains(document[:min(len(document), head)], "\nkind: CustomResourceDefinition\n")
}

// documentOf returns the text that a resource was read from. A generated one has none.
func documentOf(resource Resource) source.Span {
	switch from := resource.Root().Origin.(type) {
	case origin:
		return from.rendered.Root.Span
	case source.NodeOrigin:
		return from.Root.Span
	}
	return source.Span{}
}
