package kustomize

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/builtins" //nolint:staticcheck // the only way to the library's own plugin
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"

	"leadline/core/internal/source"
)

// A bisection for each of many failures would take many whole builds. So files and patches are also screened: tried
// one after another, outside a build. What that misses is still bisected.

// manyPatches in a row are screened.
const manyPatches = 6

// screenResources finds the later files that the library cannot read.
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

// screenPatches reports whether it finds any failure. The one that has stopped the build gets Kustomize's words.
func (b *Build) screenPatches(stop error) (found bool) {
	for _, row := range b.longRows() {
		if row[0].screened {
			continue
		}
		objects := b.exposed(before(row[0]))
		row[0].screened = objects != nil
		for _, failure := range failingPatches(objects, row) {
			if !found && strings.Contains(stop.Error(), failure.Err.Error()) {
				failure.Err, failure.Screened = stop, false
			}
			b.fail(failure)
			found = true
		}
	}
	return found
}

func (b *Build) longRows() [][]*Step {
	var rows [][]*Step
	previous := &Step{}
	// A test may be of a reference, which has its final name outside a build.
	isTest := func(operation *source.Node) bool { return Text(operation, "op") == "test" }
	for _, step := range b.Top.All() {
		if step.Field == openAPI {
			return nil
		}
		if !step.IsPatch() || !step.keepsIdentities() || slices.ContainsFunc(step.Operations(), isTest) {
			continue
		}
		if step.Layer != previous.Layer || step.order != previous.order+1 {
			rows = append(rows, nil)
		}
		rows[len(rows)-1], previous = append(rows[len(rows)-1], step), step
	}
	return slices.DeleteFunc(rows, func(row []*Step) bool { return len(row) < manyPatches })
}

func failingPatches(objects []*resource.Resource, row []*Step) (failures []Failure) {
	named := byName(objects)
	defer enterLibrary(false)()
	for _, step := range row {
		if step.dropped || named == nil {
			continue
		}
		targets := objects
		if names := step.namedObjects(); names != nil {
			targets = withName(named, names)
		}
		if err := patch(targets, step); err != nil {
			failures = append(failures, Failure{Layer: step.Layer, Step: step, Err: err, Screened: true})
		}
	}
	return failures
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
