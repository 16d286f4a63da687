package kustomize

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/api/filters/patchjson6902"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
)

const (
	// maxCopied bounds what the replacements, patches and vars of one build copy, with nodeCost for each value.
	maxCopied = 16 << 20
	// maxCopiedByPatch bounds the JSON that one patch copies within one object.
	maxCopiedByPatch = 512 << 10
	// patchCost makes a patch's copies count for more, since each later patch encodes and decodes them all again.
	patchCost = 4
)

// rehearsal tries the entries that copy, a field at a time, since nothing can stop the library once they double a value.
type rehearsal struct {
	objects []*resource.Resource
	copied  float64
}

// copier is what a step copies, whether it is an entry of the kustomization or the configuration of a transformer.
type copier struct {
	*Step
	replacements []Replacement
	patch        *source.File
	target       *types.Selector
}

// refuseGrowth reports whether a step passes the limit, and then refuses it.
func (b *Build) refuseGrowth() bool {
	var r rehearsal
	previous := &Step{}
	for _, next := range b.copiers() {
		if next.Layer != previous.Layer || next.order != previous.order+1 {
			r.objects = b.exposed(before(next.Step))
		}
		previous = next.Step
		if err := r.try(next); err != nil {
			b.refuse(Failure{Layer: next.Layer, Step: next.Step, Fault: TooLarge, Err: err})
			return true
		}
	}
	step := b.swellingVar(r.copied)
	if step != nil {
		b.refuse(Failure{Layer: step.Layer, Step: step, Fault: TooLarge, Err: tooMuchCopied(step.Node)})
	}
	return step != nil
}

func tooMuchCopied(at *source.Node) error {
	message := fmt.Sprintf("here its replacements, patches and vars copy more than the limit of %d MiB", maxCopied>>20)
	return &source.Error{At: at.Headline(), Message: message, Limit: true}
}

// copiers returns the steps that need a rehearsal, which in most builds is none.
func (b *Build) copiers() []copier {
	var copiers []copier
	var replacements []Replacement
	hasPatch := false
	for _, step := range b.Top.All() {
		if next := b.copierOf(step); next.patch != nil || len(next.replacements) > 0 {
			copiers, replacements = append(copiers, next), append(replacements, next.replacements...)
			hasPatch = hasPatch || next.patch != nil
		}
	}
	if len(copiers) == 0 || !hasPatch && !b.mayCopyMuch(replacements) {
		return nil
	}
	return copiers
}

func (b *Build) copierOf(step *Step) copier {
	found := copier{Step: step}
	if step.dropped {
		return found
	}
	switch entry := step.Entry.(type) {
	case types.ReplacementField:
		found.replacements = step.Replacements()
	case types.Patch:
		found.patch, found.target = step.Text, entry.Target
	case string:
		if step.Field == Transformers || step.Field == Validators {
			found = b.configuredCopier(step, entry)
		}
	}
	if found.target == nil || found.patch == nil || copying(found.patch) == nil {
		found.patch = nil
	}
	return found
}

func (b *Build) configuredCopier(step *Step, configuration string) copier {
	var written struct {
		Replacements        []types.ReplacementField
		Path, Patch, JSONOp string
		Target              *types.Selector
	}
	_ = yaml.Unmarshal([]byte(configuration), &written) // what does not decode fails the build
	file := func(name string) *source.File {
		if i := slices.IndexFunc(step.Paths, func(named *Path) bool { return named.Written == name }); i >= 0 {
			return b.files[b.virtual(step.Paths[i].Name)]
		}
		return nil
	}
	inline := &Step{Text: file(written.Path)}
	inline.holds(written.Patch, Within(step.Node, "patch"))
	inline.holds(written.JSONOp, Within(step.Node, "jsonOp"))
	found := copier{Step: step, patch: inline.Text, target: written.Target}
	for i, entry := range written.Replacements {
		one := Step{Entry: entry, Node: Within(step.Node, Replacements, i), Text: file(entry.Path)}
		found.replacements = append(found.replacements, one.Replacements()...)
	}
	return found
}

// copying returns a patch's last operation that copies, or that moves a copy to where it may be copied again.
func copying(patch *source.File) *source.Node {
	if !strings.Contains(patch.Text(), "from") {
		return nil
	}
	for _, operation := range slices.Backward(patch.YAML().First().Items()) {
		if verb := Text(operation, "op"); verb == "copy" || verb == "move" {
			return operation
		}
	}
	return nil
}

// exposing puts the annotations where a build leaves them alone. They hold an object's earlier names, or would hide it.
const (
	exposedField = "leadline-annotations"
	exposing     = `---
{apiVersion: builtin, kind: PatchTransformer, metadata: {name: ` + exposedField + `}, target: {name: ".*"},
  patch: '[{"op": "move", "from": "/metadata/annotations", "path": "/` + exposedField + `"}]'}`
)

// exposed returns the objects of a stage as the library's next step would see them, or nil if the stage fails.
func (b *Build) exposed(s stage) []*resource.Resource {
	s.exposed = true
	output := b.run(s).output
	if output == nil {
		return nil
	}
	objects, _ := parseResources(output.Raw()) // the library has printed it
	for _, object := range objects {
		if annotations, _ := object.Pipe(kyaml.Clear(exposedField)); annotations != nil {
			_ = object.SetMapField(annotations, "metadata", "annotations") // every object has metadata
		}
	}
	return objects
}

// try returns an error only for a limit. Any other failure is for the build to find.
func (r *rehearsal) try(next copier) error {
	defer enterLibrary(false)()
	defer func() { _ = recover() }()
	for _, replacement := range next.replacements {
		if field := r.replace(replacement); field != nil {
			return tooMuchCopied(field)
		}
	}
	if next.patch == nil {
		return nil
	}
	all := newFactory().FromResourceSlice(r.objects)
	targets, _ := all.Select(*next.target)
	for _, object := range targets {
		was := weigh(object.YNode())
		object.StorePreviousId()
		_, err := patchjson6902.Filter{Patch: next.patch.Raw()}.Filter([]*kyaml.RNode{&object.RNode})
		if _, isLimit := errors.AsType[*jsonpatch.AccumulatedCopySizeError](err); isLimit {
			message := fmt.Sprintf("this patch copies more than the limit of %d KiB within one object", maxCopiedByPatch>>10)
			return &source.Error{At: copying(next.patch).Headline(), Message: message, Limit: true}
		}
		if r.copied += patchCost * max(0, weigh(object.YNode())-was); r.copied > maxCopied {
			return tooMuchCopied(copying(next.patch))
		}
	}
	return nil
}

func weigh(node *kyaml.Node) float64 {
	if node == nil {
		return 0
	}
	weight := float64(nodeCost + len(node.Value))
	for _, child := range node.Content {
		weight += weigh(child)
	}
	return weight
}
