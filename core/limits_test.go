package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestALongPasteIsOneFile(t *testing.T) {
	assert.Len(t, core.Identify(numbered(50, "# a%d.yaml\na: 1\n")).Pieces, 50)
	long := numbered(6000, "# a%d.yaml\na: 1\n")
	pieces := core.Identify(long).Pieces
	require.Len(t, pieces, 1)
	assert.Equal(t, long, pieces[0].Text)
}

func TestMistakesInSettingsEndAtALimit(t *testing.T) {
	engine := core.New(core.Options{})
	engine.Write("a.yaml", []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"))
	engine.Write(".leadline.yaml", []byte("version: 1\n"+numbered(5000, "k%d: 1\n")))
	report, err := engine.Check(core.Request{})
	require.NoError(t, err)
	require.Len(t, report.Findings, 101)
	assert.Contains(t, causes(report), "limit .leadline.yaml:102")
}

// Kept verdicts count too, so a second check leaves out what the first did.
func TestCostlyResourcesShareALimit(t *testing.T) {
	engine := core.New(core.Options{})
	engine.Write("a.yaml", []byte(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Note, plural: notes}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, properties: {text: {type: string, pattern: "^a|b{1,1000}"}}}
`+numbered(20, "---\napiVersion: example.org/v1\nkind: Note\nmetadata: {name: n%d}\ntext: "+strings.Repeat("a", 10_000)+"\n")))
	for range 2 {
		report, err := engine.Check(core.Request{Targets: []string{"a.yaml"}})
		require.NoError(t, err)
		assert.Empty(t, report.Findings)
		require.Len(t, report.Unchecked, 1)
		assert.Equal(t, "some objects of Note (example.org/v1)", report.Unchecked[0].What)
	}
}
