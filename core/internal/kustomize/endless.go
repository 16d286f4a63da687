package kustomize

import (
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// ErrEndless is the failure of a replacement with `create` whose path does not match the list item that it creates,
// as `[name=^web$]` does not. The library then adds one item after another, until its stack overflows.
var ErrEndless = errors.New("it adds one list item after another, and never ends")

// That recursion depends on the objects, so it cannot be foreseen. The one place to break it is the library's
// replaceable maker of encoders, which it calls for each item.
func init() { //nolint:gochecknoinits // set later, it would race with other users of the library
	const callsBetweenLooks = 251
	var calls atomic.Uint32
	newEncoder := yaml.NewEncoder
	yaml.NewEncoder = func(w io.Writer) *yaml.Encoder {
		if calls.Add(1)%callsBetweenLooks == 0 && isRetryingAgain() {
			panic(ErrEndless)
		}
		return newEncoder(w)
	}
}

// isRetryingAgain finds the search of a list calling itself twice in a row. A search that ends does so at most once.
func isRetryingAgain() bool {
	var frames [24]uintptr
	callers := frames[:runtime.Callers(0, frames[:])]
	for i, caller := range callers {
		if slices.Index(callers[i+1:], caller) == 0 && strings.HasSuffix(runtime.FuncForPC(caller-1).Name(), "PathMatcher).doSeq") {
			return true
		}
	}
	return false
}
