package kustomize

import (
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"leadline/core/internal/source"
)

// stepsOf takes a kustomization apart. Old names of fields give way to those that Kustomize turns them into.
//
//nolint:staticcheck // people still write the deprecated fields
func stepsOf(layer *Layer, k *types.Kustomization) []*Step {
	root := layer.File.YAML().First()
	oldCharts, _ := types.SplitHelmParameters(k.HelmChartInflationGenerator)
	steps := slices.Concat(
		single(root, openAPI, k.OpenAPI, k.OpenAPI != nil),
		single(root, sortOptions, k.SortOptions, k.SortOptions != nil),
		single(root, GeneratorOptions, k.GeneratorOptions, k.GeneratorOptions != nil),
		single(root, Namespace, k.Namespace, k.Namespace != ""),
		single(root, NamePrefix, k.NamePrefix, k.NamePrefix != ""),
		single(root, NameSuffix, k.NameSuffix, k.NameSuffix != ""),
		pairs(root, CommonLabels, k.CommonLabels),
		pairs(root, CommonAnnotations, k.CommonAnnotations),
		list(root, buildMetadata, k.BuildMetadata),
		list(root, Resources, k.Resources), renamed(Resources, list(root, "bases", k.Bases)),
		list(root, Images, k.Images), renamed(Images, list(root, "imageTags", k.ImageTags)),
		list(root, Charts, chartsOf(k, k.HelmCharts)), renamed(Charts, list(root, "helmChartInflationGenerator", chartsOf(k, oldCharts))),
		list(root, configurations, k.Configurations),
		list(root, crds, k.Crds),
		list(root, ConfigMaps, k.ConfigMapGenerator),
		list(root, Secrets, k.SecretGenerator),
		list(root, Generators, k.Generators),
		list(root, Components, k.Components),
		list(root, MergePatches, k.PatchesStrategicMerge),
		list(root, Patches, k.Patches),
		list(root, Labels, k.Labels),
		list(root, JSONPatches, k.PatchesJson6902),
		list(root, Replicas, k.Replicas),
		list(root, Replacements, k.Replacements),
		list(root, Transformers, k.Transformers),
		list(root, Validators, k.Validators),
		list(root, Vars, k.Vars),
	)
	for _, step := range steps {
		step.join(layer)
	}
	return steps
}

func single(root *source.Node, field string, entry any, present bool) []*Step {
	if !present {
		return nil
	}
	return []*Step{{Field: field, Entry: entry, Node: Within(root, field)}}
}

func pairs(root *source.Node, field string, entries map[string]string) []*Step {
	var steps []*Step
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		steps = append(steps, &Step{Field: field, Key: key, Entry: entries[key], Node: Within(root, field, key)})
	}
	return steps
}

func list[T any](root *source.Node, field string, entries []T) []*Step {
	steps := make([]*Step, len(entries))
	for i, entry := range entries {
		steps[i] = &Step{Field: field, Entry: entry, Node: Within(root, field, i)}
	}
	return steps
}

func renamed(field string, steps []*Step) []*Step {
	for _, step := range steps {
		step.Field = field
	}
	return steps
}

// join makes the step part of a layer, and notes the paths and the inline text in its entry.
func (s *Step) join(layer *Layer) {
	s.Layer = layer
	switch entry := s.Entry.(type) {
	case string:
		if slices.Contains([]string{Resources, Components, configurations, crds}, s.Field) {
			s.Paths = []*Path{{Written: entry, Node: s.Node}}
		}
	case map[string]string:
		s.names(entry["path"], "path")
	case types.ConfigMapArgs:
		s.namesSources(entry.KvPairSources)
	case types.SecretArgs:
		s.namesSources(entry.KvPairSources)
	case types.ReplacementField:
		s.names(entry.Path, "path")
	case types.Patch:
		s.names(entry.Path, "path")
		s.holds(entry.Patch, Within(s.Node, "patch"))
	case types.PatchStrategicMerge:
		if s.holds(string(entry), s.Node); !isInline(s.Text) {
			s.Text, s.Paths = nil, []*Path{{Written: string(entry), Node: s.Node}}
		}
	}
}

func (s *Step) names(written string, at ...any) {
	if written != "" {
		s.Paths = append(s.Paths, &Path{Written: written, Node: Within(s.Node, at...)})
	}
}

func (s *Step) namesSources(sources types.KvPairSources) {
	for i, entry := range sources.FileSources {
		s.names(entry[strings.Index(entry, "=")+1:], "files", i)
	}
	for i, entry := range sources.EnvSources {
		s.names(entry, "envs", i)
	}
	s.names(sources.EnvSource, "env")
}

// holds notes inline text. Where a template made it, it differs from what the node says, and leads to the whole node.
func (s *Step) holds(text string, node *source.Node) {
	switch {
	case text == "":
	case node.Resolved().Text == text:
		s.Text = node.Inner()
	default:
		s.Text = source.Embed(node.Span.File.Name, text, source.Host{Locate: func(int, int) source.Span { return node.Headline() }})
	}
}

// isInline tells YAML from a path, in the fields that take either.
func isInline(text *source.File) bool {
	if text == nil || isURL(text.Text()) || isGitURL(text.Text()) {
		return false
	}
	first := text.YAML().First()
	return strings.Contains(strings.TrimSpace(text.Text()), "\n") || first != nil && first.Kind == source.Map
}

// put adds the step to the copy of its kustomization that the library reads.
func (s *Step) put(kustomization map[string]any, entry any) {
	switch s.Field {
	case openAPI, sortOptions, GeneratorOptions, Namespace, NamePrefix, NameSuffix:
		kustomization[s.Field] = entry
	case CommonLabels, CommonAnnotations:
		entries, _ := kustomization[s.Field].(map[string]any)
		if entries == nil {
			entries = map[string]any{}
		}
		entries[s.Key] = entry
		kustomization[s.Field] = entries
	default:
		field := s.Field
		if field == Charts {
			field = Resources
		}
		entries, _ := kustomization[field].([]any)
		kustomization[field] = append(entries, entry)
	}
}
