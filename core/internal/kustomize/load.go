package kustomize

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
)

// maxLayers stops bases that include each other in ever wider fans.
const maxLayers = 2000

// Files returns the kustomization files in a folder. Kustomize takes exactly one.
func Files(workspace *source.Workspace, dir string) []string {
	var names []string
	entries, _ := workspace.List(dir)
	for _, entry := range entries {
		if !entry.IsDir && slices.Contains(konfig.RecognizedKustomizationFileNames(), entry.Name) {
			names = append(names, path.Join(dir, entry.Name))
		}
	}
	return names
}

// load reads the kustomization in a folder, and all that it includes. It returns nil after a failure.
func (b *Build) load(dir string, via *Step) *Layer {
	layer := &Layer{Dir: dir, Via: via}
	written, fault, err := b.read(layer)
	if err != nil {
		b.refuse(Failure{Layer: layer, Step: via, Fault: fault, Err: err})
		return nil
	}
	layer.Steps = stepsOf(layer, written)
	if via == nil {
		b.edit(layer)
	}
	slices.SortStableFunc(layer.Steps, func(a, b *Step) int {
		return slices.Index(executionOrder, a.Field) - slices.Index(executionOrder, b.Field)
	})
	layer.Steps = b.expandPlugins(layer.Steps)
	for _, step := range layer.Steps {
		b.steps++
		step.order = b.steps
		if !step.dropped {
			b.gather(step)
		}
		step.last = b.steps
	}
	return layer
}

func (b *Build) read(layer *Layer) (*types.Kustomization, Fault, error) {
	names := slices.DeleteFunc(Files(b.workspace, layer.Dir), b.hides)
	switch *b.layers++; {
	case layer.Via == nil && b.options.Generated != nil:
		layer.base, layer.File = konfig.DefaultKustomizationFileName(), b.options.Generated
		return b.decode(layer)
	case *b.layers > maxLayers:
		return nil, TooLarge, fmt.Errorf("bases and components are included more than the limit of %d times", maxLayers)
	case len(names) == 0:
		return nil, NoKustomization, fmt.Errorf("unable to find one of 'kustomization.yaml', 'kustomization.yml' or "+
			"'Kustomization' in directory '%s'", b.virtual(layer.Dir))
	}
	layer.base = path.Base(names[0])
	name, err := b.confine(names[0])
	if err != nil {
		return nil, Outside, err
	}
	if layer.File, err = b.workspace.File(name); err != nil {
		return nil, NoKustomization, err
	}
	if len(names) > 1 {
		return nil, TwoFiles, fmt.Errorf("Found multiple kustomization files under: %s", b.virtual(layer.Dir))
	}
	return b.decode(layer)
}

func (b *Build) hides(name string) bool { return b.options.Hides != nil && b.options.Hides(name) }

func (b *Build) open(name string) (*source.File, error) {
	switch supplied := b.options.Supplied[name]; {
	case supplied != nil:
		return supplied, nil
	case b.hides(name):
		return nil, fs.ErrNotExist
	}
	return b.workspace.File(name)
}

func (b *Build) decode(layer *Layer) (*types.Kustomization, Fault, error) {
	if err := checkSize(layer.File); err != nil {
		return nil, TooLarge, err
	}
	var written types.Kustomization
	if err := written.Unmarshal([]byte(layer.File.Raw())); err != nil {
		written = types.Kustomization{}
		if layer.Via != nil || !b.options.Lenient || yaml.Unmarshal([]byte(layer.File.Raw()), &written) != nil {
			return nil, Unreadable, err
		}
	}
	fixed := written
	fixed.ConfigMapGenerator, fixed.SecretGenerator = nil, nil // FixKustomization would change them in place
	fixed.FixKustomization()
	layer.kind = fixed.TypeMeta
	if problems := fixed.EnforceFields(); len(problems) > 0 {
		return nil, Unreadable, fmt.Errorf("Failed to read kustomization file under %s:\n%s", b.virtual(layer.Dir),
			strings.Join(problems, "\n"))
	}
	if err := written.CheckEmpty(); err != nil && (layer.Via != nil || b.options.Edits == nil) {
		return nil, Unreadable, err
	}
	return &written, NoFault, nil
}

// gather finds all that a step names, so that the library can be given it.
func (b *Build) gather(step *Step) {
	for _, named := range step.Paths {
		if step.Field == Resources || step.Field == Components {
			b.include(step, named)
		} else if file := b.file(step, named); step.IsPatch() || step.Field == Replacements {
			step.Text = file
		}
	}
	if step.Field == Charts {
		b.inflate(step)
	}
	if step.Text != nil && !step.dropped {
		if err := checkSize(step.Text); err != nil {
			b.refuse(Failure{Layer: step.Layer, Step: step, Fault: TooLarge, Err: err})
		}
	}
}

// locate works out what a path names. It reports false, and drops the step, where the library must not see the path.
func (b *Build) locate(step *Step, named *Path) bool {
	named.Name = path.Join(step.Layer.Dir, named.Written)
	resolved, err := b.confine(named.Name)
	switch {
	case isURL(named.Written) || isGitURL(named.Written) && step.Field != ConfigMaps && step.Field != Secrets &&
		!b.workspace.IsFile(resolved) && !b.workspace.IsDir(resolved):
		b.fetch(step, named)
	case err != nil || path.IsAbs(named.Written) || b.workspace.MountOf(resolved) != b.workspace.MountOf(step.Layer.Dir):
		named.Fault = Outside
		b.refuse(Failure{Layer: step.Layer, Step: step, Path: named, Fault: Outside})
	default:
		named.Name = resolved
	}
	return !step.dropped
}

func (b *Build) confine(name string) (string, error) {
	return b.workspace.Confine(cmp.Or(b.workspace.MountOf(name), b.options.Root), name)
}

func (b *Build) file(step *Step, named *Path) *source.File {
	if named.Name == "" && !b.locate(step, named) {
		return nil
	}
	if isURL(named.Written) {
		return b.files[b.virtual(named.Name)]
	}
	file, err := b.open(named.Name)
	switch {
	case err != nil && b.workspace.IsDir(named.Name):
		named.Fault = NotFile
	case err != nil:
		named.Fault = Missing
	case !b.options.Unrestricted && !strings.HasPrefix(b.virtual(named.Name), b.virtual(step.Layer.Dir)+"/"):
		named.Fault = Restricted
	}
	if err == nil {
		b.serve(step, named, file)
	}
	return file
}

func (b *Build) include(step *Step, named *Path) {
	if !b.locate(step, named) {
		return
	}
	if isGitURL(named.Written) {
		step.Entry = "./" + named.Written // or the library might clone it
	}
	if named.Written == "" || !b.workspace.IsDir(named.Name) {
		if step.Text = b.file(step, named); step.Text != nil && step.Field == Components {
			named.Fault = NotFolder
		}
		return
	}
	for _, outer := range step.Route() {
		if source.IsWithin(b.virtual(named.Name), b.virtual(outer.Layer.Dir)) && len(Files(b.workspace, named.Name)) > 0 {
			named.Fault = Cycle
			err := fmt.Errorf("cycle detected: candidate root '%s' contains visited root '%s'", b.virtual(named.Name), b.virtual(outer.Layer.Dir))
			b.refuse(Failure{Layer: outer.Layer, Step: step, Path: named, Fault: Cycle, Err: err})
			return
		}
	}
	b.serve(step, named, nil)
	if step.Inner = b.load(named.Name, step); step.Inner != nil && step.Inner.IsComponent() != (step.Field == Components) {
		named.Fault = WrongKind
	}
}
