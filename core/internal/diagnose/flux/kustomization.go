//go:build !nokustomize

package flux

import (
	"fmt"
	"path"
	"strings"
	"sync"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/kustomization"
	"leadline/core/internal/diagnose/nearby"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

// build is the renderer of a Kustomization.
type build struct {
	*scope
	artifact  *flux.Artifact
	target    *kustomization.Target
	variables *variables
	// rendered is Kustomize's outcome, with the objects as Flux applies them.
	rendered func() deploy.Outcome
	// given are the objects that Kustomize gave.
	given []deploy.Object
	// unmarked is the text of each after substitution.
	unmarked []string
	// failures are those of the steps after the build.
	failures finding.List
	budget   flux.Budget
}

func (s *scope) openKustomization() deploy.Plan {
	reference, within := s.spec("sourceRef"), s.spec("path")
	given := s.supplyOf(reference, s.refers(reference, ""), within.String())
	if given == nil {
		return deploy.Plan{Renderer: stopped{s}}
	}
	files, dir := s.session.Files, given.Join(within.String())
	if _, err := files.Confine(given.Root, dir); err != nil || !files.IsDir(dir) {
		if files.IsFile(dir) {
			s.refusals.Add(finding.New(finding.MissingPath, within.At(), "%s is a file, and `path` takes a folder.", code(within.String())))
		} else {
			s.missingPath(given, within, "folder", files.IsDir)
		}
		return deploy.Plan{Renderer: stopped{s}}
	}
	b := &build{scope: s, artifact: given.Artifact, variables: s.variables()}
	for _, set := range b.variables.sets("") {
		files.Note(source.NewFile("variables", fmt.Sprint(set.Data), source.Argument))
	}
	options := kustomization.Options{
		Root: given.Root, Flags: []string{unrestricted}, NoCharts: "Flux does not build `helmCharts`. Use a HelmRelease.", Prepared: given.doubt != "" && !given.pinned,
		Edits: &kustomize.Edits{List: s.edits(dir)}, Setting: kustomize.Setting{Lenient: true, Unsorted: true, Hides: given.Hides},
	}
	var strays []string
	if own := given.Kustomization(dir); own == nil {
		options.Generated, strays = b.generate(dir)
	} else if len(kustomize.Within(own.YAML().First(), kustomize.Resources).Items()) == 0 && own.YAML().First().Get("buildMetadata") == nil &&
		!s.spec("buildMetadata").Exists() {
		options.Edits.List = append(options.Edits.List, kustomize.Edit{Field: "buildMetadata", Value: "originAnnotations", Node: s.node})
	}
	b.target = kustomization.Open(s.session, dir, options)
	b.rendered = sync.OnceValue(b.apply)
	return deploy.Plan{Renderer: b, Inputs: append(b.target.Inputs(), strays...), Pinned: given.pinned}
}

// generate writes the kustomization for a folder that has none. It leaves out the files that are no manifests.
func (b *build) generate(dir string) (_ *source.File, strays []string) {
	var text strings.Builder
	var places []source.Span
	at := func() source.Span { return b.spec("path").At() }
	text.WriteString("resources:\n")
	for _, name := range b.artifact.Resources(dir) {
		file, err := b.session.Files.File(name)
		if err != nil {
			file = b.artifact.Kustomization(name)
		}
		if err == nil && !looksLikeManifest(file) {
			strays = append(strays, name)
			b.refusals.Add(finding.New(finding.StrayFile, file.Line(file.YAML().First().Span.Line()).Trimmed(),
				"%s is no manifest, but Flux takes every YAML file of a folder that has no kustomization, and fails. "+
					"Add it to `.sourceignore`, or list the manifests in a `kustomization.yaml`.", code(path.Base(name))).
				Then(at(), "the path of %s", b.title()))
		} else if file != nil {
			text.WriteString("- " + source.Quote("./"+nearby.Way(dir, name)) + "\n")
			places = append(places, file.Line(1))
		}
	}
	if len(places) == 0 {
		text.WriteString("namespace: _placeholder\n")
	}
	return source.Embed(path.Join(dir, "kustomization.yaml"), text.String(), source.Host{Locate: func(start, _ int) source.Span {
		if item := strings.Count(text.String()[:start], "\n") - 1; item >= 0 && item < len(places) {
			return places[item]
		}
		return at()
	}}), strays
}

// looksLikeManifest leaves it to Kustomize to refuse a file that was meant as one.
func looksLikeManifest(file *source.File) bool {
	first := file.YAML().First()
	return first == nil || first.IsEmpty() || strings.Contains(file.Text(), "apiVersion") && strings.Contains(file.Text(), "kind") ||
		first.Get("metadata") != nil
}

// edits lists what Flux writes into the kustomization.
func (s *scope) edits(dir string) []kustomize.Edit {
	var edits []kustomize.Edit
	for _, names := range [][2]string{{"targetNamespace", kustomize.Namespace}, {"namePrefix", kustomize.NamePrefix}, {"nameSuffix", kustomize.NameSuffix}} {
		if field := s.spec(names[0]); field.String() != "" {
			edits = append(edits, s.edit(names[1], field))
		}
	}
	for _, component := range s.spec("components").Items() {
		if !s.spec("ignoreMissingComponents").Bool() || s.session.Files.IsDir(path.Join(dir, component.String())) {
			edits = append(edits, s.edit(kustomize.Components, component))
		}
	}
	for _, option := range s.spec("buildMetadata").Items() {
		edit := s.edit("buildMetadata", option)
		edit.Key = option.String()
		edits = append(edits, edit)
	}
	return append(edits, s.patching(s.spec())...)
}

// patching gives the edits for the `patches` and `images` of a Kustomization or a post-renderer.
func (s *scope) patching(holder source.Field) (edits []kustomize.Edit) {
	for _, patch := range holder.Get("patches").Items() {
		edit, text := s.edit(kustomize.Patches, patch), patch.Get("patch")
		edit.Text, edit.Shared = lazily(s.node.Span.File.Name, text.String(), text.Text), isOptIn(patch) || !s.isOwn(patch)
		edits = append(edits, edit)
	}
	for _, image := range holder.Get("images").Items() {
		edits = append(edits, s.edit(kustomize.Images, image))
	}
	return edits
}

// isOptIn holds for a patch that waits for a label, which people add and remove as they need it.
func isOptIn(patch source.Field) bool {
	target := patch.Get("target")
	return !target.Get("name").Exists() && (target.Get("labelSelector").Exists() || target.Get("annotationSelector").Exists())
}

func (s *scope) edit(name string, field source.Field) kustomize.Edit {
	node, _ := s.node.Nearest(field.Path)
	return kustomize.Edit{Field: name, Value: field.Value, Node: node}
}

// lazily stands for a file with the same text. Finding that one takes builds of the parent, which few requests need.
func lazily(name, text string, find func() *source.File) *source.File {
	find = sync.OnceValue(find)
	return source.Embed(name, text, source.Host{
		Locate: func(start, end int) source.Span { return find().Span(start, end) },
		Rewrite: func(edit source.Edit) (source.Edit, bool) {
			return source.Edit{At: find().Span(edit.At.Start, edit.At.End), Text: edit.Text}, true
		},
	})
}

// objects returns what Flux applies, also if some of it fails.
func (b *build) objects() []deploy.Object { return b.session.Objects(b.rendered().Outputs...) }

func (b *build) Render() deploy.Rendering {
	rendering := deploy.Rendering{Outcome: b.finish(b.rendered(), false)}
	for _, output := range rendering.Outputs {
		rendering.YAML += output.File.Text()
	}
	rendering.Printed = rendering.Outputs
	return rendering
}

func (b *build) Values() deploy.Values {
	return deploy.Values{List: b.finish(deploy.Outcome{}, false).List, Sets: b.variables.sets(b.id().name)}
}

func (b *build) Diagnose(observe deploy.Observe) deploy.Outcome {
	outcome := b.rendered()
	lints := b.lintVariables()
	applied := &applying{build: b, explained: lints}
	checked := b.target.Diagnose(applied.observe(knowingFlux(observe, b.version)))
	outcome.List = checked.List
	outcome.Findings = b.blamePath(outcome.Findings)
	outcome.Merge(b.failures)
	outcome.Add(applied.findings...)
	for _, lint := range lints {
		outcome.Add(lint.Finding)
	}
	outcome.Add(b.target.DroppedFields()...)
	if !b.cluster.adrift {
		outcome.Add(b.unlisted()...)
	}
	return b.finish(beforeBootstrap(b.session.Files, b.target.Inputs(), outcome), true)
}
