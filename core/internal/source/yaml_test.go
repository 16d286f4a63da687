package source_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
)

func parse(t *testing.T, text string) *source.Node {
	parsed := source.NewFile("f.yaml", text, source.Written).YAML()
	require.Nil(t, parsed.Err)
	return parsed.First()
}

func TestSpansCoverWhatIsWritten(t *testing.T) {
	for _, written := range []string{
		"plain", "héllo wörld", "two\n  lines", `"a \" b"`, `'it''s'`, "|\n  one\n\n  # two", ">-\n  one\n  two",
		"[1, [2], {a: b}]", "{a: 1, # c\n  b: }", "[]",
	} {
		for _, prefix := range []string{"", "&anchor "} {
			for _, lineEnd := range []string{"\n", "\r\n"} {
				want := strings.ReplaceAll(written, "\n", lineEnd)
				root := parse(t, "é: x"+lineEnd+"key: "+prefix+want+lineEnd+"next: 1 # comment"+lineEnd)
				assert.Equal(t, want, root.Get("key").Span.Text())
				assert.Equal(t, "next: 1", root.Get("next").Entry().Text())
			}
		}
	}
}

func TestKeysMeanWhatHelmReads(t *testing.T) {
	root := parse(t, "base: &base {a: 1, b: 1}\nmap:\n  <<: *base\n  b: 2\n  b: 3\non: x\n0x10: y\n")
	assert.Equal(t, 1.0, root.At("map", "a").Value())
	assert.Equal(t, 3.0, root.At("map", "b").Value())
	assert.Equal(t, "x", root.Get("true").Text)
	assert.Equal(t, true, root.Get("16").Value())
}

func TestDecodeAgreesWithTheLibrary(t *testing.T) {
	for _, text := range []string{
		"a: [yes, 0755, 1_000, 1e3, 2001-01-02, 1:30, ~, 18446744073709551615]", "1: a\ntrue: b\n1.5: c", "a: .inf", "? [a]\n: b",
		"a: !!binary /w==", "a: &x {b: 1}\nc: {<<: *x}", "a: b: c", "", "a: 1\na: 2",
	} {
		var want any
		wantErr := yaml.Unmarshal([]byte(text), &want)
		got, err := source.Decode(text)
		assert.Equal(t, fmt.Sprint(wantErr), fmt.Sprint(err), text)
		assert.Equal(t, want, got, text)
	}
}

func TestEditsOfInnerTextLandInTheOuterFile(t *testing.T) {
	for _, written := range []string{"|\n    a: old\n    b: 1", `"a: old\nb: \"1\""`, "'it''s old'", ">\n    very\n    old", "so old"} {
		root := parse(t, "top:\n  key: "+written+"\nnext: 1\n")
		inner := root.At("top", "key").Inner()
		at := strings.Index(inner.Text(), "old")
		require.Equal(t, "old", inner.Span(at, at+3).Outermost().Text(), written)

		edit, possible := source.Edit{At: inner.Span(at, at+3), Text: "n'e\"w"}.Outermost()
		require.True(t, possible)
		edited, err := edit.At.File.Apply([]source.Edit{edit})
		require.NoError(t, err)
		assert.Equal(t, strings.Replace(inner.Text(), "old", "n'e\"w", 1), parse(t, edited).At("top", "key").Text)
	}
}

func TestNewLinesOfABlockGetItsMargin(t *testing.T) {
	inner := parse(t, "key: |\r\n    a: 1\r\nnext: 1\r\n").Get("key").Inner()
	edit, _ := inner.Insert(len("a: 1"), "\nb:\n  c: 2").Outermost()
	edited, err := edit.At.File.Apply([]source.Edit{edit})
	require.NoError(t, err)
	assert.Equal(t, "key: |\r\n    a: 1\r\n    b:\r\n      c: 2\r\nnext: 1\r\n", edited)
}

func TestPathsReadBackAsTheyAreWritten(t *testing.T) {
	for _, path := range []source.Path{{"a", "b"}, {"a", 0, "b"}, {"labels", "example.com/team"}, {"a]b", "", "c"}} {
		read, err := source.ParsePath(path.String())
		require.NoError(t, err)
		assert.Equal(t, path, read)
	}
}
