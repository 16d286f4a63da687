// Package kustomize builds kustomizations with Kustomize's own library, and says which line had which effect.
//
// The library never sees a kustomization as it was written. Each is first read into steps, one for each entry, and the
// library is given a copy made of those steps, with only the files that they name. That keeps it from the network, from
// programs and from the disk. It also lets a build stop after any step, which is how failures and fields are traced.
package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"leadline/core/internal/source"
)

// The fields of a kustomization that become steps.
const (
	Resources         = "resources"
	Components        = "components"
	ConfigMaps        = "configMapGenerator"
	Secrets           = "secretGenerator"
	Charts            = "helmCharts"
	Generators        = "generators"
	MergePatches      = "patchesStrategicMerge"
	Patches           = "patches"
	JSONPatches       = "patchesJson6902"
	Namespace         = "namespace"
	NamePrefix        = "namePrefix"
	NameSuffix        = "nameSuffix"
	Labels            = "labels"
	CommonLabels      = "commonLabels"
	CommonAnnotations = "commonAnnotations"
	Replicas          = "replicas"
	Images            = "images"
	Replacements      = "replacements"
	Transformers      = "transformers"
	Validators        = "validators"
	Vars              = "vars"
	GeneratorOptions  = "generatorOptions"

	openAPI        = "openapi"
	sortOptions    = "sortOptions"
	buildMetadata  = "buildMetadata"
	configurations = "configurations"
	crds           = "crds"
)

// executionOrder is the order in which Kustomize acts on the fields, whatever their order in the file.
var executionOrder = []string{
	openAPI, sortOptions, buildMetadata, Resources, configurations, crds, GeneratorOptions, ConfigMaps, Secrets, Charts,
	Generators, Components, MergePatches, Patches, Namespace, NamePrefix, NameSuffix, Labels, CommonLabels,
	CommonAnnotations, JSONPatches, Replicas, Images, Replacements, Transformers, Validators, Vars,
}

// Layer is one use of a kustomization. A base that is included twice makes two layers.
type Layer struct {
	Dir  string
	File *source.File
	// Via is the entry that includes the layer. It is nil for the one that is built.
	Via   *Step
	Steps []*Step

	kind types.TypeMeta
	// base is the name of File in Dir, which differs from its own if it is a symbolic link.
	base string
}

// Step is one entry of a kustomization: a resource, a patch, a label.
type Step struct {
	Layer *Layer
	Field string
	// Key is the name of a common label or annotation.
	Key string
	// Entry is what the entry means, in the library's types: a string, a types.Patch, a types.Image.
	Entry any
	// Node is where it is written, which for an edit is in an Application.
	Node *source.Node
	// Paths are the files and folders that it names.
	Paths []*Path
	// Inner is the base or component that it includes.
	Inner *Layer
	// Replaces is the entry of the kustomization whose place an edit takes.
	Replaces *Step
	// Text holds its resources or its patch, from a file or inline.
	Text *source.File

	// order numbers all steps of a build as they are carried out, and last is the highest number within Inner.
	order, last int
	// configuredIn is the file that holds a plugin's configuration, from the layer's folder, unless that is inline.
	// isOfFolder is set if the entry names a kustomization that lists the file.
	configuredIn string
	isOfFolder   bool
	// dropped leaves the step out of builds, because it fails or cannot be carried out here.
	dropped bool
	// skipped is set if it is dropped for no fault of its own.
	skipped bool
	// screened is set on the first of a row of patches that have been tried outside a build.
	screened bool
	// shared is that of its Edit.
	shared bool
}

// Path is a file or folder that a step names.
type Path struct {
	Written string
	Node    *source.Node
	// Name is what it comes to in the workspace.
	Name  string
	Fault Fault
}

// Fault is a reason for failure that shows without a build.
type Fault uint8

// The faults.
const (
	NoFault         Fault = iota
	Missing               // there is no such file or folder
	Outside               // the path leaves the repository
	Restricted            // a file lies outside its kustomization's folder
	NotFile               // a folder stands where a file is needed
	NotFolder             // and the reverse
	NoKustomization       // a folder has no kustomization
	TwoFiles              // a folder has more than one
	WrongKind             // a component stands among resources, or a kustomization among components
	Cycle                 // a base is, or holds, a kustomization that includes it
	Unreadable            // the kustomization's text is not one
	TooLarge              // a limit is passed
	Taken                 // an edit adds a label or annotation that the kustomization has
	BadEdit               // `kustomize edit` refuses its argument
)

// IsComponent reports whether the layer works on the objects of the layer that includes it.
func (l *Layer) IsComponent() bool { return l.kind.Kind == types.ComponentKind }

// scope returns the nearest layer, from l outwards, that starts with no objects.
func (l *Layer) scope() *Layer {
	for l.Via != nil && l.Via.Field == Components {
		l = l.Via.Layer
	}
	return l
}

// All returns the steps of the layer and of all within it, in the order in which they are carried out.
func (l *Layer) All() []*Step { return everything.allOf(l) }

// Earlier returns the steps that made the objects which this one sees.
func (s *Step) Earlier() []*Step {
	return slices.DeleteFunc(s.Layer.scope().All(), func(other *Step) bool { return other.order >= s.order })
}

// Route returns the entries that lead from the kustomization that is built down to the step, which comes last.
func (s *Step) Route() []*Step {
	if s.Layer.Via == nil {
		return []*Step{s}
	}
	return append(s.Layer.Via.Route(), s)
}

// Dropped reports whether the step failed or could not be carried out.
func (s *Step) Dropped() bool { return s.dropped }

// followsUnknownPatch reports whether an earlier patch is not at hand, which may add the field that this step needs.
func (s *Step) followsUnknownPatch() bool {
	return slices.ContainsFunc(s.Earlier(), func(other *Step) bool { return other.skipped && other.IsPatch() })
}

// SeesAll reports whether every earlier step that could give this one an object was carried out.
func (s *Step) SeesAll() bool {
	return !slices.ContainsFunc(s.Earlier(), func(other *Step) bool {
		return other.dropped && (other.adds() || other.Field == Transformers || other.Field == configurations || other.Field == crds)
	})
}

func (s *Step) adds() bool {
	return slices.Contains([]string{Resources, Components, ConfigMaps, Secrets, Charts, Generators}, s.Field)
}

// IsPatch reports whether the step is a patch of any form.
func (s *Step) IsPatch() bool {
	return s.Field == Patches || s.Field == MergePatches || s.Field == JSONPatches
}

// Generator returns the entry of a step that generates a ConfigMap or a Secret.
func (s *Step) Generator() (types.GeneratorArgs, bool) {
	switch entry := s.Entry.(type) {
	case types.ConfigMapArgs:
		return entry.GeneratorArgs, true
	case types.SecretArgs:
		return entry.GeneratorArgs, true
	}
	return types.GeneratorArgs{}, false
}

// Objects returns the objects or merge patches that are written in the step's text, with lists unpacked.
func (s *Step) Objects() []*source.Node {
	if s.Text == nil {
		return nil
	}
	return unpack(s.Text.YAML().Documents)
}

func unpack(documents []*source.Node) []*source.Node {
	var objects []*source.Node
	for _, document := range documents {
		if items := document.Get("items"); items != nil && strings.HasSuffix(Text(document, "kind"), "List") {
			objects = append(objects, unpack(items.Items())...)
		} else if document.Resolved().Kind == source.Map {
			objects = append(objects, document)
		}
	}
	return objects
}

// Operations returns those of a JSON patch, or nil for any other step.
func (s *Step) Operations() []*source.Node {
	if !s.IsPatch() || s.Text == nil {
		return nil
	}
	return s.Text.YAML().First().Items()
}

// Text returns the scalar at a path, or "".
func Text(node *source.Node, path ...any) string {
	if found := node.At(path...).Resolved(); found != nil {
		return found.Text
	}
	return ""
}

// Within follows a path into a kustomization, whose keys Kustomize reads in any case, as far as it is written.
func Within(node *source.Node, path ...any) *source.Node {
	for _, step := range path {
		next := node.At(step)
		if key, isKey := step.(string); isKey && next == nil {
			entries := node.Entries()
			if i := slices.IndexFunc(entries, func(entry *source.Node) bool { return strings.EqualFold(entry.Name, key) }); i >= 0 {
				next = entries[i]
			}
		}
		if next == nil {
			break
		}
		node = next
	}
	return node
}
