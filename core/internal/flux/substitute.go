package flux

import (
	"fmt"
	"strings"

	"github.com/fluxcd/pkg/envsubst"

	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

// Substitute replaces the variables in a text. One that is not set is empty. The text must have fitted a Budget.
func Substitute(text string, valueOf func(name string) string) (result string, err error) {
	// The library slices past the end for a negative length.
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("panic: %v", crash)
		}
	}()
	var whole strings.Builder
	for _, piece := range pieces(text) {
		part, err := envsubst.Eval(piece, func(name string) (string, bool) { return strings.ReplaceAll(valueOf(name), "\n", ""), true })
		if err != nil {
			return part, err
		}
		whole.WriteString(part)
	}
	return whole.String(), nil
}

const maxUses = 20_000

// pieces cuts a text between its variables. The library recurses for each, and a browser gives WebAssembly little stack.
func pieces(text string) (all []string) {
	const usesInEach = 300
	done := 0
	for i, use := range Uses(text) {
		if i > 0 && i%usesInEach == 0 {
			all, done = append(all, text[done:use.Start]), use.Start
		}
	}
	return append(all, text[done:])
}

// OptOut is the label or annotation by which an object is left out of substitution.
const OptOut = KustomizeGroup + "/substitute"

// Disables reports whether an object has a label or an annotation of Flux's set to "disabled".
func Disables(object kube.Item, key string) bool {
	return object.Text("metadata", "labels", key) == "disabled" || object.Text("metadata", "annotations", key) == "disabled"
}

var (
	namePattern     = source.Pattern(`^[_A-Za-z][_A-Za-z0-9]*$`)
	intendedPattern = source.Pattern(`^\$\{\W*(\w*)`)
	usePattern      = source.Pattern(`^\$\{#?(\w*)`)
)

// IsName reports whether a variable may have a name.
func IsName(name string) bool { return namePattern().MatchString(name) }

// Use is a `${…}` in a text. The library gives no positions, so these are only for saying where something is.
type Use struct {
	Start      int
	Text, Name string
}

// IsPlain reports whether the use has no default and no function.
func (u Use) IsPlain() bool { return u.Text == "${"+u.Name+"}" }

// Intended gives the name that a use starts with, also where the library cannot read it, as in `${ NAME }`.
func (u Use) Intended() string { return intendedPattern().FindStringSubmatch(u.Text)[1] }

// Uses lists those of a text that are not escaped, and not within another. One that is never closed ends with its line.
func Uses(text string) (uses []Use) {
	for at := 0; at < len(text)-1; at++ {
		switch text[at : at+2] {
		case "$$":
			at++
		case "${":
			end := endOfUse(text, at)
			uses = append(uses, Use{Start: at, Text: text[at:end], Name: usePattern().FindStringSubmatch(text[at:end])[1]})
			at = end - 1
		}
	}
	return uses
}

func endOfUse(text string, start int) int {
	depth := 0
	for at := start + 1; at < len(text); at++ {
		switch {
		case text[at] == '\n':
			return at
		case text[at] == '{' && text[at-1] == '$':
			depth++
		case text[at] == '}':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}
