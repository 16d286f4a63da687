package core_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"leadline/core"
)

const fuzzedTemplate = `apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
  labels:
    {{- toYaml .Values.labels | nindent 4 }}
spec:
  containers:
    - name: app
      image: {{ .Values.image.name }}:{{ .Values.image.tag }}
      {{- with .Values.ports }}
      ports: {{ toYaml . | nindent 8 }}
      {{- end }}
`

// Whatever the files say, the search for causes does not fail, each fix lies within the file that it edits, and fixing
// a second time changes nothing.
func FuzzFix(f *testing.F) {
	for _, values := range []string{
		"imgae:\n  tag: 1.10 # pinned\n", "tag: v2\r\nlabels: {on: yes}\r\n", "ports:\n  containerPort: 80\n",
		"image:\n\tname: a\nimage: {tag: b}\n", "labels:\n  - a: b\nimage.name: 'x\n", "\ufeffports: &p\n- containerport: \"80\"\n--- a: *p",
	} {
		f.Add(values, fuzzedTemplate)
	}
	f.Add("", strings.ReplaceAll(fuzzedTemplate, "nindent 4", "indent 2"))
	f.Fuzz(func(t *testing.T, values, template string) {
		engine := core.New(core.Options{})
		engine.Write("c/Chart.yaml", []byte("apiVersion: v2\nname: c\nversion: 1.0.0\n"))
		engine.Write("c/values.yaml", []byte("image: {name: app, tag: v1}\nlabels: {team: a}\nports: []\n"))
		engine.Write("c/templates/pod.yaml", []byte(template))
		engine.Write("mine.yaml", []byte(values))
		request := core.Request{Targets: []string{"c"}, ValueFiles: []string{"mine.yaml"}, MaskSecrets: len(values)%2 == 0}

		report, err := engine.Check(request)
		require.NoError(t, err)
		for _, skipped := range report.Unchecked {
			require.NotContains(t, skipped.Why, "bug in leadline")
		}
		for _, found := range report.Findings {
			if found.Fix == nil {
				continue
			}
			for _, edit := range found.Fix.Edits {
				text, err := engine.Read(edit.File)
				require.NoError(t, err)
				require.LessOrEqual(t, edit.Line, edit.EndLine)
				require.LessOrEqual(t, edit.EndLine, 1+strings.Count(string(text), "\n"))
			}
		}

		repair, err := engine.Fix(request)
		require.NoError(t, err)
		for _, change := range repair.Changes {
			engine.Write(change.File, change.After)
		}
		again, err := engine.Fix(request)
		require.NoError(t, err)
		require.Empty(t, again.Changes)
	})
}
