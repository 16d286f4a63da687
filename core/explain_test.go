package core_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

func places(steps []core.Step) []string {
	var lines []string
	for _, step := range steps {
		lines = append(lines, fmt.Sprintf("%s:%d", step.File, step.Line))
	}
	return lines
}

func TestWhy(t *testing.T) {
	s := chartScenario(t, "shop")
	engine := s.engine(t)
	const deployment, pod = "shop/templates/deployment.yaml", "Deployment/release-name-shop:spec.template.spec."
	for field, want := range map[string][2][]string{
		"Deployment/release-name-shop:spec.replicas": {{deployment + ":8"}, {"prod.yaml:2"}},
		pod + "containers[0].image":                  {{deployment + ":23"}, {"prod.yaml:4", "prod.yaml:5"}},
		pod + "containers.shop.env.PORT.value":       {{deployment + ":34"}, {"prod.yaml:8"}},
		pod + "nodeSelector.zone":                    {{deployment + ":19"}, {"prod.yaml:19"}},
		pod + "containers[0].name":                   {{deployment + ":22"}, nil},
		"ConfigMap/release-name-cache:data.strategy": {{"shop/charts/cache/templates/config.yaml:7"}, {"prod.yaml:26"}},
		"deployment/release-name-shop:metadata.labels.app.kubernetes.io/name": {
			{deployment + ":6", "shop/templates/_helpers.tpl:6"}, nil,
		},
	} {
		explained, err := engine.Why(s.request, field)
		require.NoError(t, err, field)
		assert.Equal(t, want, [2][]string{places(explained.Templates), places(explained.Values)}, field)
	}
}

func TestWhySaysWhatIsThere(t *testing.T) {
	s := chartScenario(t, "shop")
	for field, want := range map[string]string{
		"spec.replicas":                             "Kind/name:field.path",
		"Deployment/release-name-shap:spec":         "did you mean Deployment/release-name-shop?",
		"Deployment/release-name-shop:spec.replics": "did you mean replicas?",
	} {
		_, err := s.engine(t).Why(s.request, field)
		assert.ErrorContains(t, err, want)
	}
}

func TestUsesAndTraceAreInverse(t *testing.T) {
	s := chartScenario(t, "shop")
	engine := s.engine(t)
	uses, err := engine.Uses(s.request, "prod.yaml", 8)
	require.NoError(t, err)
	assert.Len(t, uses, 4, "the port is in the Service, the Ingress, and twice in the Deployment")
	for _, use := range uses {
		assert.Contains(t, use.Excerpt, "8443")
		explained, err := engine.Trace(s.request, use.File, use.Line)
		require.NoError(t, err)
		assert.Equal(t, []string{"prod.yaml:8"}, places(explained.Values))
	}
}

func TestBrokenOutputStaysVisible(t *testing.T) {
	s := chartScenario(t, "shop")
	engine := s.engine(t)
	engine.Write("shop/templates/half.yaml", []byte("kind: ConfigMap\nname: {{ .Values.no.such }}\n"))
	engine.Write("shop/templates/bad.yaml", []byte("kind: ConfigMap\na: b: c\n"))
	rendering, err := engine.Render(s.request)
	require.NoError(t, err)
	assert.Empty(t, rendering.YAML)
	assert.Len(t, rendering.Findings, 2)

	broken := map[string]string{}
	for _, output := range rendering.Outputs {
		if output.Broken {
			broken[output.Source] = output.Text
		}
	}
	assert.Equal(t, map[string]string{"shop/templates/half.yaml": "kind: ConfigMap\nname: ", "shop/templates/bad.yaml": "kind: ConfigMap\na: b: c\n"}, broken)
	assert.Len(t, rendering.Outputs, 6)
}
