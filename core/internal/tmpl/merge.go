package tmpl

import (
	"errors"
	"reflect"
	"runtime"

	"dario.cat/mergo"
)

// maxMerged bounds the values that both sides of one merge have.
const maxMerged = 100_000

var errEndlessMerge = errors.New("the merge does not end")

// mergeMeter ends a merge that has put a map into itself on its way, as `merge $a.m $a $a` does. The arguments do not
// show that beforehand, and the stack would overflow.
type mergeMeter struct{ merged int }

// Transformer is mergo's call before each value.
func (m *mergeMeter) Transformer(reflect.Type) func(target, from reflect.Value) error {
	if m.merged++; m.merged > maxMerged {
		panic(errEndlessMerge)
	}
	if runtime.GOARCH == "wasm" && m.merged%64 == 0 {
		runtime.Gosched() // see Run.descend
	}
	return nil
}

// addMerges replaces sprig's functions that merge with the same ones under a meter.
func addMerges(funcs Funcs) {
	for _, kind := range []struct {
		name, mustName string
		overwrites     bool
	}{{"merge", "mustMerge", false}, {"mergeOverwrite", "mustMergeOverwrite", true}} {
		must := func(target map[string]any, sources ...map[string]any) (any, error) {
			meter := new(mergeMeter)
			for _, from := range sources {
				err := mergo.Merge(&target, from, func(config *mergo.Config) { config.Overwrite, config.Transformers = kind.overwrites, meter })
				if err != nil {
					return nil, err
				}
			}
			return target, nil
		}
		funcs[kind.mustName] = must
		funcs[kind.name] = func(target map[string]any, sources ...map[string]any) any {
			if merged, err := must(target, sources...); err == nil {
				return merged
			}
			return ""
		}
	}
}
