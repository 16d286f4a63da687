package helm_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// A flag either fails at a place within its text, or each value that it leaves leads back to it or to the file.
func FuzzSet(f *testing.F) {
	for kind, text := range []string{`a={"b":[1]},l[3].c=null`, `m.k=1,l[1][2]={a,b},c\.d=`, "s=1,e[0].f=", "a=base.yaml", "a.b[0]=x,y"} {
		f.Add(text, uint8(kind), kind%2 == 0)
	}
	workspace := workspaceOf(map[string]string{"c/Chart.yaml": "{name: c, version: 1}", "base.yaml": "{s: t, m: {k: 1}, l: [1, [2], {k: 3}]}"})
	f.Fuzz(func(t *testing.T, text string, kind uint8, older bool) {
		job, _ := jobFor(t, workspace, map[bool]string{true: "3", false: "4"}[older], "c -f base.yaml")
		before := helm.Merge(job).Values
		job.Sets = []helm.Set{helm.NewSet(helm.SetKind(kind)%(helm.SetLiteral+1), text)}
		result := helm.Merge(job)
		if result.Failed() {
			require.Len(t, result.Failures, 1)
			require.True(t, job.Sets[0].Text.Contains(result.Failures[0].At))
			return
		}
		for key, value := range result.Values {
			if _, isText := value.(string); isText {
				require.NotEmpty(t, result.Origins(source.Path{key}), key)
			}
		}
		job.Omit = []helm.Omission{{File: job.Sets[0].Text.File}}
		require.Equal(t, before, helm.Merge(job).Values, "the flag changed the file's values")
	})
}

// Any archive either loads, with all its files below the chart's top, or gives a failure within itself.
func FuzzArchive(f *testing.F) {
	inner := pack(f, map[string]string{"in/Chart.yaml": "{name: in, version: 1}"})
	for _, members := range []map[string]string{
		{"c/Chart.yaml": "{name: c, version: 1, dependencies: [{name: in, version: 1, alias: a}]}", "c/charts/in.tgz": inner},
		{"c/Chart.yaml": "{name: c, version: 1}", "c/templates/a": "a: 1", `c\..\b`: "", "c/charts/d/values.yaml": "a: 1"},
		{"c/Chart.yaml": "{name: c, version: 1}", "c/values.schema.json": `{"anyOf":[{"required":["a"]},{"$ref":"#/anyOf/0"}]}`},
	} {
		zipped, err := gzip.NewReader(strings.NewReader(pack(f, members)))
		require.NoError(f, err)
		plain, err := io.ReadAll(zipped)
		require.NoError(f, err)
		f.Add(plain, uint8(0))
	}
	version, _ := helm.ParseVersion("3")
	var renderer helm.Renderer
	f.Fuzz(func(t *testing.T, plain []byte, cut uint8) {
		var packed bytes.Buffer
		zipped, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
		_, err := zipped.Write(plain)
		require.NoError(t, errors.Join(err, zipped.Close()))
		archive := packed.String()[:max(0, packed.Len()-int(cut))]
		chart, failure := helm.Load(workspaceOf(map[string]string{"c.tgz": archive}), "c.tgz", version)
		failures := []*helm.Failure{failure}
		if failure == nil {
			for _, file := range append(chart.Templates, chart.Files...) {
				require.NotContains(t, "/"+file.Path+"/", "/../")
			}
			failures = renderer.Render(helm.Job{Chart: chart, Version: version}, helm.Mode{}).Failures
		}
		for _, failure := range failures {
			require.NotEmpty(t, failure.Message)
			require.False(t, failure.At.IsZero(), failure.Message)
		}
	})
}
