package kustomize

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
)

// expandPlugins turns each entry of generators, transformers and validators, which may be a file, a folder or inline
// text, into one inline step for each configuration. So each can be looked at before the library acts on it.
func (b *Build) expandPlugins(steps []*Step) []*Step {
	var expanded []*Step
	for _, step := range steps {
		if step.Field != Generators && step.Field != Transformers && step.Field != Validators {
			expanded = append(expanded, step)
			continue
		}
		configurations := b.configurationsOf(step)
		if step.dropped {
			expanded = append(expanded, step)
		}
		for _, configuration := range configurations {
			expanded = append(expanded, b.pluginStep(step, configuration))
		}
	}
	return expanded
}

func (b *Build) configurationsOf(step *Step) []*resource.Resource {
	entry, _ := step.Entry.(string)
	if step.holds(entry, step.Node); !isInline(step.Text) {
		named := &Path{Written: entry, Node: step.Node}
		step.Paths, step.Text = []*Path{named}, nil
		if b.locate(step, named) && len(Files(b.workspace, named.Name)) > 0 {
			step.Text = b.buildConfigurations(step, named)
		} else if !step.dropped {
			step.Text = b.file(step, named)
		}
		if !step.dropped && named.Fault != NoFault {
			b.refuse(Failure{Layer: step.Layer, Step: step, Path: named, Fault: named.Fault})
		}
	}
	if step.dropped {
		return nil
	}
	if err := checkSize(step.Text); err != nil {
		b.refuse(Failure{Layer: step.Layer, Step: step, Fault: TooLarge, Err: err})
		return nil
	}
	configurations, err := parseResources(step.Text.Raw())
	if err != nil {
		b.refuse(Failure{Layer: step.Layer, Step: step, Err: err})
	}
	return configurations
}

// buildConfigurations builds a kustomization whose objects are the configurations of plugins.
func (b *Build) buildConfigurations(step *Step, named *Path) *source.File {
	if slices.Contains(b.building, named.Name) {
		b.refuse(Failure{Layer: step.Layer, Step: step, Path: named, Fault: Cycle})
		return nil
	}
	options := b.options
	options.Edits, options.Generated, options.Lenient = nil, nil, false
	inner := newBuild(b.workspace, options)
	inner.layers, inner.building, inner.unsorted = b.layers, slices.Clone(b.building), true
	for _, outer := range step.Route() {
		inner.building = append(inner.building, outer.Layer.Dir)
	}
	inner.start(named.Name)
	b.Failures, b.Unchecked = append(b.Failures, inner.Failures...), append(b.Unchecked, inner.Unchecked...)
	b.plugins = append(b.plugins, inner)
	step.dropped = len(inner.Failures) > 0 || len(inner.Unchecked) > 0
	return inner.Output
}

// noteFile finds where a configuration is written, which `buildMetadata` puts in the objects.
func (b *Build) noteFile(step, entry *Step, configuration *resource.Resource) {
	if len(entry.Paths) == 0 || strings.Contains(entry.Paths[0].Written, ":") { // inline, or remote
		return
	}
	if len(Files(b.workspace, entry.Paths[0].Name)) == 0 {
		step.configuredIn = entry.Paths[0].Written
		return
	}
	for _, inner := range b.plugins[len(b.plugins)-1].Top.All() {
		if inner.Field == Resources && slices.ContainsFunc(inner.Objects(), func(written *source.Node) bool {
			return Text(written, "kind") == configuration.GetKind() && strings.Contains(configuration.GetName(), Text(written, "metadata", "name"))
		}) {
			way := []string{entry.Paths[0].Written}
			for _, outer := range inner.Route() {
				way = append(way, outer.Paths[0].Written)
			}
			step.configuredIn, step.isOfFolder = path.Join(way...), true
		}
	}
}

// inOwnFile serves a configuration under the name of its file, and returns the entry that leads there.
func (b *Build) inOwnFile(j *job, step *Step) string {
	name := path.Join(b.virtual(step.Layer.Dir), step.configuredIn)
	j.add(name, fmt.Sprint(step.Entry))
	if !step.isOfFolder {
		return step.configuredIn
	}
	j.leadsTo[path.Dir(name)] = path.Dir(name)
	j.add(path.Join(path.Dir(name), konfig.DefaultKustomizationFileName()), "resources: ["+source.Quote(path.Base(name))+"]")
	return path.Dir(step.configuredIn)
}

// pluginPaths holds every field through which a built-in plugin loads a file.
type pluginPaths struct {
	types.KvPairSources
	Path           string
	Paths          []string
	TargetFilePath string
	Replacements   []struct{ Path string }
}

func (b *Build) pluginStep(entry *Step, configuration *resource.Resource) *Step {
	step := &Step{Layer: entry.Layer, Field: entry.Field, Node: entry.Node}
	for _, written := range entry.Objects() {
		if written.Span.Editable() && identify(written) == identity(configuration) {
			step.Node = written
		}
	}
	kind := configuration.GetKind()
	if gvk := configuration.GetGvk(); gvk.Group != "" || gvk.Version != konfig.BuiltinPluginApiVersion ||
		kind == "HelmChartInflationGenerator" {
		b.skip(step, fmt.Sprintf("The Kustomize plugin `%s`", kind), "leadline runs no programs")
		b.workspace.MayRead(entry.Layer.Dir)
		return step
	}
	var loads pluginPaths
	text, err := configuration.AsYAML()
	if err == nil {
		err = yaml.Unmarshal(text, &loads)
	}
	if err != nil {
		b.refuse(Failure{Layer: step.Layer, Step: step, Err: err})
		return step
	}
	step.Entry = "---\n" + string(text) // nothing that starts so is taken for a URL
	b.noteFile(step, entry, configuration)
	step.namesSources(loads.KvPairSources)
	step.names(loads.Path, "path")
	step.names(loads.TargetFilePath, "targetFilePath")
	for i, replacement := range loads.Replacements {
		step.names(replacement.Path, "replacements", i, "path")
	}
	for i, patch := range loads.Paths {
		if !isInline(source.NewFile("", patch, source.Argument)) {
			step.names(patch, "paths", i)
		}
	}
	return step
}
