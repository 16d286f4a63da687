package kustomize

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
)

// swellingVar returns the var with whose uses a build passes the limit on what it copies, or nil.
func (b *Build) swellingVar(copied float64) *Step {
	vars := slices.DeleteFunc(b.Top.All(), func(step *Step) bool { return step.Field != Vars || step.dropped })
	if len(vars) == 0 {
		return nil
	}
	// A var's value may use vars. They are replaced in turn by each further path of varReference that reaches the field.
	passes, uses, largest := 2.0, 0.0, copied
	for step, text := range b.texts() {
		uses, largest = uses+float64(strings.Count(text, "$(")), max(largest, float64(len(text)))
		if step.Field == configurations && strings.Contains(text, "varReference") {
			passes += float64(strings.Count(text, "path"))
		}
	}
	if copied+largest*math.Pow(uses, passes) <= maxCopied {
		return nil
	}
	unresolved := stage{root: b.Top, through: math.MaxInt}
	objects := b.exposed(unresolved)
	if objects == nil {
		return nil
	}
	unresolved.exposed = true
	text := b.run(unresolved).output.Text()
	for _, step := range vars {
		value := valueOfVar(step, objects)
		inner := 0.0
		for _, other := range vars {
			inner += usesOf(other, value)
		}
		if copied += usesOf(step, text) * float64(len(value)) * math.Min(maxCopied, math.Pow(max(1, inner), passes-1)); copied > maxCopied {
			return step
		}
	}
	return nil
}

func usesOf(step *Step, text string) float64 {
	entry, _ := step.Entry.(types.Var)
	return float64(strings.Count(text, "$("+entry.Name+")"))
}

func valueOfVar(step *Step, objects []*resource.Resource) (value string) {
	defer enterLibrary(false)()
	defer func() { _ = recover() }() // the build finds any failure
	entry, _ := step.Entry.(types.Var)
	for _, object := range objects {
		if hasID(object, func(id resid.ResId) bool { return id.Kind == entry.ObjRef.Kind && id.Name == entry.ObjRef.Name }) {
			if text, _ := object.GetString(cmp.Or(entry.FieldRef.FieldPath, types.DefaultReplacementFieldPath)); len(text) > len(value) {
				value = text
			}
		}
	}
	return value
}
