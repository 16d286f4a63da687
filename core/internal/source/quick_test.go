package source_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core/internal/source"
	"leadline/core/internal/source/quick"
)

var everydayYAML = []string{
	"a: 1\nb:\n  c: text # note\n  d:\ne: 'it''s'\n",
	"# top\n---\nlist:\n- a\n-\n- - b\n  - c: 1\n    d: [x, \"y\", {k: v},]\nnext: {}\n",
	"a: |\n  one\n\n    two\n\nb: >-\n\n  one\n  two\n\n   three\n  four\nc: |+ # kept\n  x\n\n# end",
	"a: one\n  two\n\n  - three\nb: \"x\\n\\u00e9\\\n   y\n\n  z\"\n\"c d\" : http://e/f#g\n",
	"  - 0755\n  - 1_000\n  - 1.10\n  - 1.2.3\n  - -5\n  - 1e3\n  - 0x1F\n  - 2026-01-02\n  - ~\n  - yes\n  - --flag\n  - é",
	"{\"a\":[1,2],\n\"b\": {\"c\": null}, d: e:f}\n",
}

func outline(node *source.Node) string {
	var text strings.Builder
	for each := range node.All() {
		for _, part := range []*source.Node{each.Key, each} {
			if part != nil {
				fmt.Fprintln(&text, part.Kind, part.Style, part.Span.Start, part.Span.End, part.Name, part.Text, len(part.Children), part.Parent != nil)
			}
		}
	}
	return text.String()
}

// sameAsTheLibraries reports whether the quick reader took the text.
func sameAsTheLibraries(t *testing.T, text string) bool {
	if _, taken := quick.Scan(text, nil); !taken {
		return false
	}
	want, err := source.DecodeFully(text)
	require.NoError(t, err, "%q", text)
	got, err := source.Decode(text)
	require.NoError(t, err, "%q", text)
	// A number and a string can be the same key in JSON, and then which of them wins is left to chance.
	if hasOnlyTextKeys(text) {
		require.Equal(t, want, got, "%q", text)
	}

	part := source.NewFile("", "\n"+text, source.Rendered).Span(1, 1+len(text))
	full, fast := source.ParseFully(part), source.ParseYAML(part)
	// The library for positions refuses a few texts that the one for meaning takes.
	if full.Err == nil {
		require.Equal(t, outline(full.First()), outline(fast.First()), "%q", text)
	}
	return true
}

func hasOnlyTextKeys(text string) bool {
	for node := range source.NewFile("", text, source.Rendered).YAML().First().All() {
		if _, isText := node.Key.Value().(string); node.Key != nil && !isText {
			return false
		}
	}
	return true
}

func TestQuickReaderTakesEverydayYAML(t *testing.T) {
	for _, text := range everydayYAML {
		assert.True(t, sameAsTheLibraries(t, text), "%q", text)
	}
}

func TestQuickReaderAgreesWithTheLibraries(t *testing.T) {
	random, taken := rand.New(rand.NewPCG(1, 2)), 0
	pieces := strings.Split("\n,\n, ,  ,\t,:,: ,- ,-,#, #,',\",\\,|,>,+,[,],{,},a,0,.,?,&a,*a,---,<<,\r,\u00a0", ",")
	pieces = append(pieces, ",")
	for range 30_000 {
		text := everydayYAML[random.IntN(len(everydayYAML))]
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text))
			text = text[:at] + pieces[random.IntN(len(pieces))] + text[min(at+random.IntN(4), len(text)):]
		}
		if sameAsTheLibraries(t, text) {
			taken++
		}
	}
	assert.Greater(t, taken, 5000)
}

func FuzzQuickReader(f *testing.F) {
	for _, text := range everydayYAML {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { sameAsTheLibraries(t, text) })
}
