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

const switchedDefinition = `{{- if .Values.defines }}
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ferries.example.com}
spec:
  group: example.com
  scope: Namespaced
  names:
    plural: ferries
    kind: %s
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {seats: {type: integer}}}}}
{{- end }}
`

func TestADefinitionCountsWhicheverUnchangedReleaseSwitchesItOn(t *testing.T) {
	for _, kind := range []string{"Ferry", "{{ .Values.vessel }}"} {
		state := func(seats any) fs.FS {
			files := fstest.MapFS{
				"ferry.yaml":                  {Data: fmt.Appendf(nil, ferryWithSeats, seats)},
				"operator/Chart.yaml":         {Data: []byte("{apiVersion: v2, name: operator, version: 1.0.0}")},
				"operator/values.yaml":        {Data: []byte("{defines: false, vessel: Ferry}")},
				"operator/templates/crd.yaml": {Data: fmt.Appendf(nil, switchedDefinition, kind)},
			}
			for i := range 9 {
				files[fmt.Sprintf("apps/%d.yaml", i)] = &fstest.MapFile{Data: fmt.Appendf(nil, `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: operator%d, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: port}
  source: {repoURL: "https://git.example.test/port.git", path: operator, helm: {valuesObject: {defines: %t}}}
`, i, i >= 6)}
			}
			return files
		}
		engine := core.New(core.Options{FS: state("many")})
		whole, err := engine.Check(core.Request{})
		require.NoError(t, err)
		narrow, err := core.Since(engine, core.Base{FS: state(40)}).Check(core.Request{})
		require.NoError(t, err)
		require.Len(t, narrow.Findings, 1)
		assert.Contains(t, narrow.Findings[0].Message, "operator6")
		assert.Equal(t, whole.Findings[0], narrow.Findings[0])
		assert.Equal(t, 9, narrow.Base.Unchanged)
	}
}
