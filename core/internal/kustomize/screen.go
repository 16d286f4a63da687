package kustomize

import (
	"encoding/json"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/api/builtins" //nolint:staticcheck // the only way to the library's own plugin
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"leadline/core/internal/source"
)

// screen finds in one pass the later steps that fail as one has, since a bisection for each takes many whole builds.
func (b *Build) screen(failed *Step) {
	if failed.Field == Resources {
		b.screenResources(failed)
	} else if failed.IsPatch() {
		b.screenPatches(failed)
	}
}

func (b *Build) screenResources(failed *Step) {
	defer enterLibrary(false)()
	for _, step := range b.Top.All() {
		if step.Field == Resources && step.order > failed.order && !step.dropped && step.Text != nil {
			if _, err := parseResources(step.Text.Raw()); err != nil {
				b.fail(Failure{Layer: step.Layer, Step: step, Err: err, Screened: true})
			}
		}
	}
}

func (b *Build) screenPatches(failed *Step) {
	if slices.ContainsFunc(b.Top.All(), func(step *Step) bool { return step.Field == openAPI }) {
		return
	}
	objects := b.exposed(before(failed))
	if objects == nil {
		return
	}
	defer enterLibrary(false)()
	for _, step := range failed.Layer.Steps[slices.Index(failed.Layer.Steps, failed)+1:] {
		// A test may be of a reference, which has its final name here.
		if !step.IsPatch() || !step.keepsIdentities() || step.Field != failed.Field ||
			slices.ContainsFunc(step.Operations(), func(operation *source.Node) bool { return Text(operation, "op") == "test" }) {
			return
		}
		if step.dropped {
			continue
		}
		if err := patch(objects, step); err != nil {
			b.fail(Failure{Layer: step.Layer, Step: step, Err: err, Screened: true})
		}
	}
}

// patch changes the objects only if all goes well.
func patch(objects []*resource.Resource, step *Step) (err error) {
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("panic: %v", crash)
		}
	}()
	entry, _ := step.Entry.(types.Patch)
	entry.Path, entry.Patch = "", step.Text.Raw()
	configuration, _ := json.Marshal(entry) // what was decoded always encodes
	plugin := builtins.NewPatchTransformerPlugin()
	if err := plugin.Config(resmap.NewPluginHelpers(nil, nil, newFactory(), nil), configuration); err != nil {
		return err
	}
	if names := step.namedObjects(); names != nil {
		objects = withName(objects, names)
	}
	copies := make([]*resource.Resource, len(objects))
	for i, object := range objects {
		copies[i] = object.DeepCopy()
	}
	if err := plugin.Transform(newFactory().FromResourceSlice(copies)); err != nil {
		return err
	}
	for i, object := range objects {
		*object = *copies[i]
	}
	return nil
}

// withName returns the objects that have one of the names, or have had.
func withName(objects []*resource.Resource, names []string) []*resource.Resource {
	return slices.DeleteFunc(slices.Clone(objects), func(object *resource.Resource) bool {
		return !hasID(object, func(id resid.ResId) bool { return slices.Contains(names, id.Name) })
	})
}
