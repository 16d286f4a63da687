package helm_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// The failures of all scenarios, in our own words and with their places, are kept in one file for review.
func TestFailuresNameTheirPlace(t *testing.T) {
	const golden = "testdata/failures.txt"
	var got strings.Builder
	for _, name := range []string{"values-files", "set", "loading", "metadata", "dependencies", "capabilities", "schema", "errors", "output"} {
		s := readScenario(t, "testdata/"+name+".txtar")
		workspace := workspaceOf(s.files)
		for _, command := range s.commands {
			job, failure := jobFor(t, workspace, "4", command.line)
			failures := []*helm.Failure{failure}
			if failure == nil {
				failures = new(helm.Renderer).Render(job, helm.Mode{}).Failures
			}
			if len(failures) > 0 {
				fmt.Fprintf(&got, "$ %s\n", command.line)
			}
			for _, failure := range failures {
				fmt.Fprintf(&got, "  %s %s: %s\n", failure.Stage, failure.At, strings.ReplaceAll(printable(failure.Message), "\n", " "))
			}
		}
	}
	if os.Getenv("UPDATE") != "" {
		require.NoError(t, os.WriteFile(golden, []byte(got.String()), 0o644))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, string(want), got.String())
}

func jobOf(t *testing.T, archive, line string) helm.Job {
	job, failure := jobFor(t, workspaceOf(filesOf(t, txtar.Parse([]byte(archive)))), "4", line)
	require.Nil(t, failure)
	return job
}

const layered = `
-- c/Chart.yaml --
apiVersion: v2
name: c
version: 1.0.0
dependencies:
  - {name: db, version: 1.0.0, alias: store, import-values: [{child: ports, parent: imported}]}
-- c/values.yaml --
store:
  size: 2
global:
  zone: parent
-- c/charts/db/values.yaml --
size: 1
ports:
  http: 80
global:
  zone: own
-- user.yaml --
store:
  size: 3
  hosts: [a, b]
---
store:
  size: 4
`

func places(settings []helm.Setting) (all []string) {
	for _, setting := range settings {
		all = append(all, setting.At.String()+" "+setting.Path.String())
	}
	return all
}

func TestOrigins(t *testing.T) {
	result := helm.Merge(jobOf(t, layered, "c -f user.yaml --set x=1,store.size=5"))
	size := result.Origins(source.Path{"store", "size"})
	assert.Equal(t, []string{
		"--set:1 store.size", "user.yaml:6 store.size", "user.yaml:2 store.size", "c/values.yaml:2 store.size", "c/charts/db/values.yaml:1 size",
	}, places(size))
	assert.Equal(t, "store.size=5", size[0].At.Text())
	assert.Equal(t, []string{"c/values.yaml:4 global.zone", "c/charts/db/values.yaml:5 global.zone"},
		places(result.Origins(source.Path{"store", "global", "zone"})))
	assert.Equal(t, []string{"c/charts/db/values.yaml:3 ports.http"}, places(result.Origins(source.Path{"imported", "http"})))
	assert.Equal(t, []string{"user.yaml:3 store.hosts[1]"}, places(result.Origins(source.Path{"store", "hosts", 1})))
	assert.Empty(t, result.Origins(source.Path{"store", "absent"}))
}

func TestOmittingASettingUncoversTheNext(t *testing.T) {
	job, path := jobOf(t, layered, "c -f user.yaml --set x=1,store.size=5"), source.Path{"store", "size"}
	for _, want := range []any{int64(5), 4.0, 2.0, 1.0} {
		result := helm.Merge(job)
		got, _ := path.In(result.Values)
		assert.Equal(t, want, got)
		assert.Equal(t, int64(1), result.Values["x"])
		job = job.Without(result.Origins(path)[0])
	}
	assert.Empty(t, helm.Merge(job).Origins(path))

	job = job.Without(helm.Merge(job).Origins(source.Path{"store", "hosts", 0})...)
	hosts, _ := source.Path{"store", "hosts"}.In(helm.Merge(job).Values)
	assert.Equal(t, []any{"b"}, hosts)
}

func TestOneRunShowsEveryFailure(t *testing.T) {
	var renderer helm.Renderer
	result := renderer.Render(jobOf(t, `
-- c/values.schema.json --
{"required": ["name"]}
-- c/templates/fails.yaml --
kind: Partial
{{ .Values.a.b }}
-- c/templates/broken.yaml --
a: b: c
-- c/templates/fine.yaml --
kind: Fine
{{ $_ := set .Values "added" 1 }}
`, "c"), helm.Mode{})
	var stages []helm.Stage
	for _, failure := range result.Failures {
		stages = append(stages, failure.Stage)
	}
	assert.Equal(t, []helm.Stage{helm.StageSchema, helm.StageExecute, helm.StageYAML}, stages)
	assert.Equal(t, "kind: Partial\n", result.Output("c/templates/fails.yaml").File.Text())
	assert.Contains(t, result.Text(), "a: b: c")
	assert.Contains(t, result.Text(), "kind: Fine")
	assert.Empty(t, result.Values, "templates change only their own copy")
}

func TestReferencesAreNeverLoaded(t *testing.T) {
	const chart = `
-- c/values.yaml --
-- c/other.json --
{"type": "string"}
-- c/values.schema.json --
{"properties": {
  "far": {"$ref": "https://schemas.example/a.json#/definitions/a"},
  "near": {"$ref": "other.json"},
  "choice": {"oneOf": [{"$ref": "other.json"}, {"type": "integer"}]},
  "opposite": {"not": {"$ref": "other.json"}},
  "own": {"type": "string"}
}}
`
	result := new(helm.Renderer).Render(jobOf(t, chart, "c --set far=1,near=1,choice=1,opposite=1,own=1"), helm.Mode{})
	require.Len(t, result.Failures, 1)
	assert.Equal(t, source.Path{"own"}, result.Failures[0].Path)
	require.Len(t, result.Unchecked, 2)
	assert.Contains(t, result.Unchecked[0].What, "https://schemas.example/a.json")
}

func TestFormatsCountOnlyInOlderDrafts(t *testing.T) {
	for draft, failures := range map[string]int{"http://json-schema.org/draft-07/schema#": 2, "https://json-schema.org/draft/2020-12/schema": 0} {
		chart := "-- c/values.yaml --\nversion: v1\nhost: a b\n-- c/values.schema.json --\n" +
			`{"$schema": "` + draft + `", "properties": {"version": {"format": "semver"}, "host": {"format": "hostname"}}}`
		assert.Len(t, new(helm.Renderer).Render(jobOf(t, chart, "c"), helm.Mode{}).Failures, failures, draft)
	}
}

func TestImportsThatHoldThemselves(t *testing.T) {
	result := helm.Merge(jobOf(t, `
-- c/Chart.yaml --
apiVersion: v2
name: c
version: 1.0.0
dependencies:
  - {name: sub, version: 1.0.0, import-values: [{child: a, parent: .}, {child: a, parent: b.loop}]}
-- c/charts/sub/values.yaml --
a: {b: {c: 1}}
`, "c"))
	require.Len(t, result.Failures, 1)
	assert.Equal(t, helm.OverLimit, result.Failures[0].Reason)
	assert.Equal(t, "c/Chart.yaml:4", result.Failures[0].At.String())
}

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]string{
		"": "4.3.2", "4": "4.3.2", "3": "3.19.0", "4.2": "4.2.0", "v4.2.1": "4.2.1", "v3.20.2+g1a2b": "3.20.2", "4.3": "4.3.2",
	} {
		version, err := helm.ParseVersion(text)
		require.NoError(t, err)
		assert.Equal(t, want, version.String())
	}
	for _, text := range []string{"2", "5.0.0", "latest", "4.", "4.1.2.3"} {
		_, err := helm.ParseVersion(text)
		assert.ErrorContains(t, err, "not a version of Helm", text)
	}
}
