package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
)

// Miss is a step, or one target of a replacement, that Kustomize passes over in silence because it selects nothing.
type Miss struct {
	Step *Step
	// Node is the selector as written, or the entry of images.
	Node     *source.Node
	Selector *types.Selector
}

// Misses finds what selects nothing. Where the written objects leave a doubt, the build is run again with the step
// swapped for one that cannot go unnoticed on any object that it reaches.
func (b *Build) Misses() []Miss {
	if b.Output == nil {
		return nil
	}
	var misses []Miss
	uses := map[*source.Node]int{}
	for _, step := range b.Top.All() {
		if step.dropped || step.shared {
			continue
		}
		uses[step.Node]++
		switch entry := step.Entry.(type) {
		case types.Patch:
			if b.selectsNothing(step, entry.Target, types.Patch{Target: entry.Target, Patch: failingPatch}) {
				misses = append(misses, Miss{Step: step, Node: Within(step.Node, "target"), Selector: entry.Target})
			}
		case string:
			if target, probe := builtinPatch(step, entry); b.selectsNothing(step, target, probe) {
				misses = append(misses, Miss{Step: step, Node: Within(step.Node, "target"), Selector: target})
			}
		case types.ReplacementField:
			misses = append(misses, b.missedTargets(step)...)
		case types.Image:
			if b.missesImage(step, entry) {
				misses = append(misses, Miss{Step: step, Node: step.Node})
			}
		}
	}
	// An entry that is used several times, as a component's is, has done its job if it matches once.
	counts := map[*source.Node]int{}
	for _, miss := range misses {
		counts[miss.Node]++
	}
	return slices.DeleteFunc(misses, func(miss Miss) bool {
		count := counts[miss.Node]
		counts[miss.Node] = 0
		return count < uses[miss.Step.Node]
	})
}

const failingPatch = `[{"op": "test", "path": "/kind", "value": ""}]`

// builtinPatch returns the target of a patch that is configured as a transformer, and a transformer that fails on it.
func builtinPatch(step *Step, configuration string) (*types.Selector, string) {
	var written struct{ Target *types.Selector }
	if step.Field != Transformers || !strings.Contains(configuration, "\nkind: Patch") ||
		yaml.Unmarshal([]byte(configuration), &written) != nil {
		return nil, ""
	}
	probe, _ := yaml.Marshal(map[string]any{ // what was decoded always encodes
		"apiVersion": "builtin", "kind": "PatchTransformer", "metadata": map[string]any{"name": "probe"},
		"target": written.Target, "patch": failingPatch,
	})
	return written.Target, "---\n" + string(probe)
}

func (b *Build) probe(step *Step, entry any) outcome {
	probed := after(step)
	probed.probe, probed.probeEntry = step, entry
	return b.run(probed)
}

func (b *Build) selectsNothing(step *Step, selector *types.Selector, failing any) bool {
	return selector != nil && !selectsWritten(step, selector) && step.SeesAll() && !b.Fails(step, failing)
}

// selectsWritten reports whether a selector fits an object under the name with which it came in, which it keeps.
func selectsWritten(step *Step, selector *types.Selector) bool {
	if selector.LabelSelector != "" || selector.AnnotationSelector != "" {
		return false
	}
	patterns, err := types.NewSelectorRegex(selector)
	return err == nil && slices.ContainsFunc(step.Earlier(), func(earlier *Step) bool {
		return earlier.adds() && slices.ContainsFunc(earlier.Objects(), func(object *source.Node) bool {
			group, version := resid.ParseGroupVersion(Text(object, "apiVersion"))
			return patterns.MatchName(Text(object, "metadata", "name")) &&
				patterns.MatchNamespace(cmp.Or(Text(object, "metadata", "namespace"), resid.DefaultNamespace)) &&
				patterns.MatchGvk(resid.Gvk{Group: group, Version: version, Kind: Text(object, "kind")})
		})
	})
}

// Replacement is one of a step's, which may name a file of several.
type Replacement struct {
	types.Replacement
	Node *source.Node
}

// Replacements returns those of a step of replacements.
func (s *Step) Replacements() []Replacement {
	if entry, _ := s.Entry.(types.ReplacementField); entry.Path == "" {
		return []Replacement{{entry.Replacement, s.Node}}
	}
	if s.Text == nil || s.Text.YAML().First() == nil {
		return nil
	}
	root := s.Text.YAML().First()
	var several []types.Replacement
	if root.Kind != source.List {
		several = make([]types.Replacement, 1)
		if yaml.Unmarshal([]byte(s.Text.Text()), &several[0]) != nil {
			return nil
		}
		return []Replacement{{several[0], root}}
	}
	_ = yaml.Unmarshal([]byte(s.Text.Text()), &several) // what does not decode has failed the build
	replacements := make([]Replacement, len(several))
	for i, one := range several {
		replacements[i] = Replacement{one, Within(root, i)}
	}
	return replacements
}

func (b *Build) missedTargets(step *Step) []Miss {
	var misses []Miss
	for _, replacement := range step.Replacements() {
		for i, target := range replacement.Targets {
			if target == nil {
				continue
			}
			failing := types.TargetSelector{Select: target.Select, FieldPaths: []string{"no-such-field"}}
			probe := types.Replacement{SourceValue: new(string), Targets: []*types.TargetSelector{&failing}}
			if b.selectsNothing(step, target.Select, probe) {
				misses = append(misses, Miss{Step: step, Node: Within(replacement.Node, "targets", i, "select"), Selector: target.Select})
			}
		}
	}
	return misses
}

// Fails reports whether the build fails up to a step, with another entry in the place of that step's own.
func (b *Build) Fails(step *Step, entry any) bool {
	if fails, isKnown := b.probePatch(step, entry); isKnown {
		return fails
	}
	return b.probe(step, entry).err != nil
}

func (b *Build) missesImage(step *Step, image types.Image) bool {
	result := cmp.Or(image.NewName, image.Name)
	if image.NewTag != "" {
		result += ":" + image.NewTag
	}
	for _, ending := range []string{"\n", ":", "@"} {
		if text := b.Output.Text(); strings.Contains(text, "image: "+result+ending) && strings.Contains(text, image.Digest) {
			return false
		}
	}
	const mark = "image-that-the-entry-reaches"
	if !step.SeesAll() {
		return false
	}
	// The library takes the name for a regular expression.
	if objects := b.BeforeImage(step); len(objects) > 0 {
		if mentioned, err := regexp.MatchString(image.Name, objects[0].Node.Span.File.Text()); err == nil && !mentioned {
			return true
		}
	}
	probed := b.probe(step, types.Image{Name: image.Name, NewName: mark})
	return probed.err == nil && !strings.Contains(probed.output.Text(), mark)
}

// BeforeImage is Before for an entry of images, but for the tags. Entries that follow no renaming so share one build.
func (b *Build) BeforeImage(step *Step) []*Object {
	for _, earlier := range slices.Backward(step.Layer.Steps) {
		if image, isImage := earlier.Entry.(types.Image); isImage && earlier.order == step.order-1 &&
			(image.NewName == "" || image.NewName == image.Name) {
			step = earlier
		}
	}
	return b.Before(step)
}
