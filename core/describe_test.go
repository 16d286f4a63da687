package core_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

func fieldNames(description *core.Description) (names []string) {
	for _, field := range description.Fields {
		names = append(names, field.Name)
	}
	return names
}

func TestDescribeBuiltIn(t *testing.T) {
	lookUp := func(version, path string) *core.Description {
		subject := core.Subject{APIVersion: "apps/v1", Kind: "Deployment", Path: path}
		described, err := core.New(core.Options{}).Describe(core.Request{KubeVersion: version}, subject)
		require.NoError(t, err)
		return described
	}
	containers := lookUp("1.34", "spec.template.spec.containers")
	assert.Equal(t, "list of Container", containers.Type)
	assert.Subset(t, fieldNames(containers), []string{"image", "resizePolicy"})
	assert.NotContains(t, fieldNames(lookUp("1.26", "spec.template.spec.containers[2]")), "resizePolicy")
	assert.Nil(t, lookUp("1.34", "spec.nothing"))

	policy := lookUp("1.34", "spec.template.spec.containers.imagePullPolicy")
	assert.ElementsMatch(t, []string{"Always", "IfNotPresent", "Never"}, policy.Values)

	text, err := os.ReadFile("../schemas/kubernetes-descriptions.json")
	require.NoError(t, err)
	var descriptions map[string]string
	require.NoError(t, json.Unmarshal(text, &descriptions))
	assert.Contains(t, descriptions[policy.DescriptionKey], "pull policy")
	assert.Contains(t, descriptions[lookUp("1.34", "").DescriptionKey], "Deployment")
}

func TestDescribeCustom(t *testing.T) {
	engine := core.New(core.Options{})
	engine.Write("crd.yaml", []byte(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Lamp}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          tone: {type: string, enum: [warm, cold], description: The colour of the light.}
`))
	subject := core.Subject{APIVersion: "example.com/v1", Kind: "Lamp"}
	lamp, err := engine.Describe(core.Request{CRDs: []string{"crd.yaml"}}, subject)
	require.NoError(t, err)
	assert.Equal(t, []string{"apiVersion", "kind", "metadata", "tone"}, fieldNames(lamp))
	assert.Equal(t, core.Field{Name: "tone", Type: "string", Values: []string{"warm", "cold"}, Description: "The colour of the light."}, lamp.Fields[3])

	lamp, err = engine.Describe(core.Request{}, subject)
	require.NoError(t, err)
	assert.Nil(t, lamp)
}
