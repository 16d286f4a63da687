package core_test

import (
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

const (
	ferryWithSeats = "apiVersion: example.com/v1\nkind: Ferry\nmetadata: {name: morning}\nspec:\n  seats: %v\n"
	ferrySchema    = `{"properties": {"spec": {"properties": {"seats": {"type": "integer"}}}}}`
)

// servedFiles is a core.Remotes that notes what it is asked for.
type servedFiles struct {
	files map[string]string
	asked []string
}

func (*servedFiles) Repository(string, string) (fs.FS, error) { return nil, fs.ErrNotExist }

func (s *servedFiles) File(url string) ([]byte, error) {
	if s.asked = append(s.asked, url); s.files[url] == "" {
		return nil, fs.ErrNotExist
	}
	return []byte(s.files[url]), nil
}

func TestASchemaLocationIsAskedOnceForEachCustomKind(t *testing.T) {
	remotes := &servedFiles{files: map[string]string{"https://schemas.example/example.com/ferry.json": ferrySchema}}
	engine := core.New(core.Options{Remotes: remotes})
	engine.Write("all.yaml", fmt.Appendf(nil, ferryWithSeats+"---\n%s\n---\n%s\n---\n%s\n", "many",
		"{apiVersion: example.com/v1, kind: Pier, metadata: {name: a}}",
		"{apiVersion: example.com/v1, kind: ../Pier, metadata: {name: a}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"))
	report, err := engine.Check(core.Request{
		Targets: []string{"all.yaml"}, SchemaLocations: []string{"default", "https://schemas.example/{{.Group}}/{{.ResourceKind}}.json"},
	})
	require.NoError(t, err)
	require.Len(t, report.Findings, 1)
	assert.Equal(t, "kube-type", report.Findings[0].Rule)
	assert.Contains(t, report.Unchecked[0].Why, "`--fetch`")
	assert.Equal(t, []string{"https://schemas.example/example.com/ferry.json", "https://schemas.example/example.com/pier.json"}, remotes.asked)
}

func TestABadSchemaLocationIsRefused(t *testing.T) {
	for location, want := range map[string]string{
		"{{.Kind}}.json": "`{{.Kind}}`", "{{.Group": "`{{.Group}}`", "absent/{{.Group}}.json": "absent", "http://schemas.example": "https://", "": "empty",
	} {
		_, err := core.New(core.Options{}).Check(core.Request{SchemaLocations: []string{location}})
		assert.ErrorContains(t, err, want)
	}
}

func TestSettingsReachNoSchemaThroughALink(t *testing.T) {
	engine := core.New(core.Options{FS: fstest.MapFS{
		"repo/.leadline.yaml":     {Data: []byte("version: 1\nschemaLocations: ['schemas/{{.ResourceKind}}.json']\n")},
		"repo/ferry.yaml":         {Data: fmt.Appendf(nil, ferryWithSeats, "many")},
		"repo/schemas/ferry.json": {Data: []byte("../../outside.json"), Mode: fs.ModeSymlink},
		"outside.json":            {Data: []byte(ferrySchema)},
	}})
	report, err := engine.Check(core.Request{Root: "repo", Targets: []string{"ferry.yaml"}})
	require.NoError(t, err)
	assert.Empty(t, report.Findings)
	require.Len(t, report.Unchecked, 1)
	assert.Contains(t, report.Unchecked[0].Why, "outside the repository")
}

func TestAChangeIsJudgedByADefinitionThatAnUnchangedChartRenders(t *testing.T) {
	state := func(seats int) fs.FS {
		return fstest.MapFS{
			"apps/ferry.yaml":     {Data: fmt.Appendf(nil, ferryWithSeats, seats)},
			"operator/Chart.yaml": {Data: []byte("{apiVersion: v2, name: operator, version: 1.0.0}")},
			"operator/templates/crd.yaml": {Data: []byte(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ferries.example.com, labels: {chart: {{ .Chart.Name }} } }
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Ferry, plural: ferries}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                seats:
                  type: integer
                  x-kubernetes-validations: [{rule: self >= oldSelf, message: seats cannot be taken out}]
`)},
		}
	}
	report, err := core.Since(core.New(core.Options{FS: state(30)}), core.Base{FS: state(40)}).Check(core.Request{})
	require.NoError(t, err)
	require.Len(t, report.Findings, 1)
	assert.Equal(t, "kube-immutable", report.Findings[0].Rule)
	assert.Contains(t, report.Findings[0].Message, "seats cannot be taken out")
}
