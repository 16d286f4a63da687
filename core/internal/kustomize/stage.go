package kustomize

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"

	"leadline/core/internal/source"
)

// stage is a build of one layer that may stop early.
type stage struct {
	root *Layer
	// through is the order of the last step to carry out, and vars that of the last var to resolve.
	through, vars int
	// tagged marks each object with the step that added it.
	tagged bool
	// exposed keeps all objects and their annotations, and only leaves out all that has no bearing on one object.
	exposed bool
	only    *excerpt
	// probe, if set, is carried out with another entry.
	probe      *Step
	probeEntry any
}

func whole(layer *Layer) stage { return stage{root: layer, through: math.MaxInt, vars: math.MaxInt} }

// after stops once the step is done. A component's own steps come after the step that includes it.
func after(step *Step) stage {
	if step.Field == Components {
		return stage{root: step.Layer.scope(), through: step.order}
	}
	return stage{root: step.Layer.scope(), through: step.last}
}

func before(step *Step) stage { return stage{root: step.Layer.scope(), through: step.order - 1} }

// tagPrefix starts the annotations that the library carries through any patch.
const tagPrefix = "internal.config.kubernetes.io/leadline-"

// virtual is the library's name for one of the workspace's. There is room above for the ".." in the root's name.
func (b *Build) virtual(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(strings.Repeat("/_", strings.Count(b.options.Root, "..")), "/workspace", name)
}

// serve lets the library see a file, or with nil a folder, under the name by which a step asks for it.
func (b *Build) serve(step *Step, named *Path, file *source.File) {
	resolved := b.virtual(named.Name)
	b.leadsTo[path.Join(b.virtual(step.Layer.Dir), named.Written)], b.leadsTo[resolved] = resolved, resolved
	if file != nil {
		b.files[resolved] = file
	}
}

func (b *Build) run(s stage) outcome {
	j := &job{
		dir: b.virtual(s.root.Dir), name: "kustomize build " + s.root.Dir, unrestricted: b.options.Unrestricted,
		unsorted: b.unsorted, leadsTo: map[string]string{}, files: map[string][]string{},
	}
	if s.only == nil {
		j.leadsTo = maps.Clone(b.leadsTo)
	}
	if err := b.assemble(j, s, s.root); err != nil {
		return outcome{err: err}
	}
	return j.run(b.workspace)
}

func (j *job) add(name, text string) {
	j.leadsTo[name], j.files[name] = name, append(j.files[name], text)
}

// assemble adds a layer's kustomization, with the steps that the stage holds, and all that those steps need.
func (b *Build) assemble(j *job, s stage, layer *Layer) error {
	dir := b.virtual(layer.Dir)
	kustomization := map[string]any{"apiVersion": layer.kind.APIVersion, "kind": layer.kind.Kind, Resources: []any{}}
	var kept []*Step
	for _, step := range s.only.stepsOf(layer) {
		if step.dropped && step != s.probe || step.order > s.through || step.Field == Vars && step.order > s.vars {
			continue
		}
		entry, err := b.entry(j, s, step)
		if err != nil {
			return err
		}
		step.put(kustomization, entry)
		kept = append(kept, step)
		j.ownSchema = j.ownSchema || step.Field == openAPI
	}
	if s.exposed && layer == s.root {
		(&Step{Field: Transformers}).put(kustomization, exposing)
	}
	text, err := json.Marshal(kustomization)
	if err != nil {
		return err
	}
	j.leadsTo[dir] = dir
	j.add(path.Join(dir, layer.base), string(text))
	for _, step := range kept {
		if step.Inner != nil {
			if err := b.assemble(j, s, step.Inner); err != nil {
				return err
			}
		}
	}
	if layer == s.root {
		b.addFiles(j, s)
	}
	return nil
}

// addFiles comes last, so that no kustomization is ever read as it was written.
func (b *Build) addFiles(j *job, s stage) {
	for _, step := range s.only.allOf(s.root) {
		for _, named := range step.Paths {
			if way := path.Join(b.virtual(step.Layer.Dir), named.Written); s.only != nil && b.leadsTo[way] != "" {
				j.leadsTo[way] = b.leadsTo[way]
			}
			if s.only != nil && step.Field == Resources {
				continue
			}
			if name := b.virtual(named.Name); step.order <= s.through && b.files[name] != nil && j.files[name] == nil {
				j.add(name, b.files[name].Raw())
			}
		}
	}
}

func (b *Build) entry(j *job, s stage, step *Step) (any, error) {
	tag := fmt.Sprint(tagPrefix, step.order)
	switch entry := step.Entry.(type) {
	case types.ConfigMapArgs:
		entry.Options = withTag(entry.Options, tag, s.tagged)
		return entry, nil
	case types.SecretArgs:
		entry.Options = withTag(entry.Options, tag, s.tagged)
		return entry, nil
	}
	switch {
	case step == s.probe:
		return s.probeEntry, nil
	case step.configuredIn != "" && slices.ContainsFunc(b.Top.Steps, func(other *Step) bool { return other.Field == buildMetadata }):
		return b.inOwnFile(j, step), nil
	case step.Field != Charts && (step.Field != Resources || step.Text == nil || !s.tagged):
		return step.Entry, nil
	}
	file := step.Text
	if s.only != nil {
		file = s.only.text
	}
	text, err := annotate(file, map[bool]string{true: tag}[s.tagged], step.Field == Charts)
	name := fmt.Sprintf(".step-%d.yaml", step.order)
	j.add(path.Join(b.virtual(step.Layer.Dir), name), text)
	return name, err
}

func withTag(options *types.GeneratorOptions, tag string, tagged bool) *types.GeneratorOptions {
	if !tagged {
		return options
	}
	return types.MergeGlobalOptionsIntoLocal(&types.GeneratorOptions{Annotations: map[string]string{tag: ""}}, options)
}

type annotatedKey struct {
	tag      string
	fromHelm bool
}

// annotate gives each object the tag, if there is one, with the object's identity as its value.
func annotate(file *source.File, tag string, fromHelm bool) (string, error) {
	type result struct {
		text string
		err  error
	}
	done := source.Memo(file, annotatedKey{tag, fromHelm}, func() result {
		objects, err := parseResources(file.Raw())
		var text strings.Builder
		for _, object := range objects {
			if err == nil && tag != "" {
				err = setAnnotation(object, tag, identity(object))
			}
			if err == nil && fromHelm {
				err = setAnnotation(object, konfig.HelmGeneratedAnnotation, "true")
			}
			var encoded string
			if err == nil {
				encoded, err = object.RNode.String()
			}
			text.WriteString("---\n" + encoded)
		}
		return result{text.String(), err}
	})
	return done.text, done.err
}

func setAnnotation(object *resource.Resource, key, value string) error {
	annotations := object.GetAnnotations()
	annotations[key] = value
	return object.SetAnnotations(annotations)
}

func identity(object *resource.Resource) string {
	return strings.Join([]string{object.GetApiVersion(), object.GetKind(), object.GetNamespace(), object.GetName()}, " ")
}

func identify(object *source.Node) string {
	metadata := object.Get("metadata")
	return strings.Join([]string{Text(object, "apiVersion"), Text(object, "kind"), Text(metadata, "namespace"), Text(metadata, "name")}, " ")
}
