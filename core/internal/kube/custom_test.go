package kube_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

const kilns = `# A comment.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kilns.example.com
spec:
  group: example.com
  names:
    kind: Kiln
    plural: kilns
  scope: Cluster
  versions:
  - name: v1alpha1
    served: false
    schema:
      openAPIV3Schema:
        type: object
  -   name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status:
              type: object
              required: [state]
            spec:
              description: |
                type: string

                # not a comment
              type: object
              required:
              - fuel
              - "on"
              properties:
                fuel: &word
                  type: string
                  pattern: ^[a-z]+$
# A comment in the margin.
                glaze: *word
                "on":
                  type: boolean
                  default: true
                heat:
                  <<: {type: integer}
                  minimum: 1
                shelves:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - level
                  items:
                    type: object
                    required: [level]
                    properties:
                      level: {type: integer}
                wares:
                  type: object
                  maxProperties: 1
                  additionalProperties:
                    x-kubernetes-int-or-string: true
                notes:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                timer:
                  type: object
                  oneOf:
                  - required: [at]
                  - required: [after]
                  properties:
                    at: {type: string, format: date-time}
                    after: {type: number}
`

func kiln(spec string) string {
	return "{apiVersion: example.com/v1, kind: Kiln, metadata: {name: k}, status: {}, spec: {" + spec + "}}\n"
}

// A definition is read by its indentation where it can be, so each way of writing it must give the same verdicts.
func TestCustomResources(t *testing.T) {
	asJSON, err := yaml.YAMLToJSON([]byte(kilns))
	require.NoError(t, err)
	plain, err := yaml.JSONToYAML(asJSON)
	require.NoError(t, err)
	forms := map[string]string{
		"as written": kilns, "JSON": string(asJSON), "plain": string(plain), "CRLF": strings.ReplaceAll(kilns, "\n", "\r\n"),
		"CR":        strings.ReplaceAll(kilns, "\n", "\r"),
		"in a list": "apiVersion: v1\nkind: List\nitems:\n- " + source.Reindent(string(plain), 2),
	}
	for spec, want := range map[string]string{
		"fuel: wood, heat: null, notes: {any: [thing]}, wares: {cups: many}": "ok",
		"fuel: null":              "spec.fuel",
		"fule: wood":              "spec.fule",
		"fuel: wood, glaze: Blue": "spec.glaze",
		"fuel: wood, 'on': 1":     "spec.on",
		"fuel: wood, heat: 0":     "spec.heat",
		"fuel: wood, heat: 1.5":   "spec.heat",
		"fuel: wood, shelves: [{level: 1}, {level: 1}]": "spec.shelves[1]",
		"fuel: wood, shelves: [null]":                   "spec.shelves[0]",
		"fuel: wood, wares: {cups: true}":               "spec.wares.cups",
		"fuel: wood, wares: {cups: 1, jugs: 2}":         "spec.wares",
		"fuel: wood, timer: {after: 1}":                 "ok",
		"fuel: wood, timer: {}":                         "spec.timer",
		"fuel: wood, timer: {at: noon}":                 "spec.timer.at",
	} {
		for form, definition := range forms {
			assert.Equal(t, want, outcome(inspect(kiln(spec), 34, file(definition))), "%s, with the definition %s", spec, form)
		}
	}
	assert.Equal(t, "apiVersion", outcome(inspect("{apiVersion: example.com/v1alpha1, kind: Kiln}", 34, file(kilns))))
}

func TestADamagedDefinitionRefusesNothing(t *testing.T) {
	damaged := strings.Replace(kilns, " glaze:", "glaze:", 1)
	assert.Equal(t, "ok", outcome(inspect(kiln("fuel: wood, heat: 5"), 34, file(damaged))))
}

func TestAVerdictFollowsItsDefinition(t *testing.T) {
	var inspector kube.Inspector
	check := func(definition string) ([]*kube.Symptom, int) {
		symptoms, unchecked := inspector.Inspect(documents(kiln("fuel: wood, heat: 5")+"---\n"+definition), kube.Options{Version: 34})
		return symptoms, len(unchecked)
	}
	for range 2 {
		for definition, want := range map[string]string{
			"":    "ok 1",
			kilns: "ok 0",
			strings.Replace(kilns, "minimum: 1", "minimum: 9", 1): "spec.heat 0",
		} {
			symptoms, unchecked := check(definition)
			assert.Equal(t, want, fmt.Sprint(outcome(symptoms, nil), " ", unchecked))
		}
	}
}

func TestALargeDefinitionIsCheckedOutsideItsSchemas(t *testing.T) {
	large := strings.Replace(kilns, "# not a comment", strings.Repeat("word ", 10_000), 1)
	assert.Equal(t, "ok", outcome(inspect(large, 34)))
	assert.Equal(t, "spec.scope", outcome(inspect(strings.Replace(large, "Cluster", "Global", 1), 34)))
}

func TestWhatAClusterServes(t *testing.T) {
	crds := []*source.File{file(kilns)}
	served := kube.APIVersions(25, crds)
	assert.Subset(t, served, []string{"v1", "v1/Pod", "policy/v1/PodDisruptionBudget", "autoscaling/v2beta2", "example.com/v1/Kiln"})
	for _, absent := range []string{"policy/v1beta1", "networking.k8s.io/v1alpha1", "example.com/v1alpha1", "resource.k8s.io/v1"} {
		assert.NotContains(t, served, absent)
	}
	assert.True(t, kube.IsNamespaced("apps/v1", "Deployment", nil))
	assert.False(t, kube.IsNamespaced("rbac.authorization.k8s.io/v1", "ClusterRole", nil))
	assert.False(t, kube.IsNamespaced("example.com/v1", "Kiln", crds))
	assert.True(t, kube.IsNamespaced("example.com/v1", "Kiln", nil))
}
