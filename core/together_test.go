package core_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

const crowdedChart = `apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
        - name: shop
          image: shop:{{ .Values.version }}
          imagePullPolicy: {{ .Values.policy }}
{{- if .Values.monitored }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data: {interval: {{ .Values.interval | quote }}}
{{- end }}
`

// crowded gives a repository with many mistakes. Some bear on each other, lie in a shared file, or hide another.
func crowded(random *rand.Rand) map[string]string {
	files := map[string]string{
		"shop/Chart.yaml":         "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
		"shop/values.yaml":        "replicas: 1\nversion: v1\npolicy: Always\nmonitored: false\ninterval: 30s\n",
		"shop/templates/all.yaml": crowdedChart,
		"shared.yaml":             "verison: v9\n",
	}
	settings := []string{"replcas: 3", "replcas: many", "verison: v2", "monitord: true", "intervall: 5s", "policy: always", "polcy: Never", "replicas: 2"}
	var applications []string
	for i := range 12 {
		own := map[string]string{}
		for range 1 + random.IntN(3) {
			setting := settings[random.IntN(len(settings))]
			own[setting[:3]] = setting
		}
		var lines strings.Builder
		for _, start := range []string{"rep", "ver", "mon", "int", "pol"} {
			if own[start] != "" {
				lines.WriteString(own[start] + "\n")
			}
		}
		name, shared := fmt.Sprintf("values/%d.yaml", i), []string{"", "/shared.yaml, "}[random.IntN(2)]
		inline := ""
		if random.IntN(2) == 0 {
			files[name] = lines.String()
		} else {
			files[name], inline = "{}", strings.ReplaceAll("\n"+strings.TrimSpace(lines.String()), "\n", "\n        ")
		}
		applications = append(applications, fmt.Sprintf(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop%d, namespace: argocd}
spec:
  project: default
  destination: {server: "https://kubernetes.default.svc", namespace: shop}
  source:
    repoURL: https://git.example.test/shop.git
    path: shop
    helm:
      valueFiles: [%s/%s]
      valuesObject: %s
`, i, shared, name, cmp.Or(inline, "{}")))
		files["plain.yaml"] += fmt.Sprintf("---\napiVersion: v1\nkind: Service\nmetadata: {name: plain%d}\nspec:\n  %s\n  ports: [{port: 80}]\n", i,
			[]string{"tpye: NodePort", "type: nodePort", "type: NodePort"}[random.IntN(3)])
	}
	files["apps.yaml"] = strings.Join(applications, "---\n")
	return files
}

func TestProofsMadeTogetherEqualThoseMadeAlone(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			engine := core.New(core.Options{})
			for name, text := range crowded(rand.New(rand.NewPCG(seed, 0))) {
				engine.Write(name, []byte(text))
			}
			report, err := engine.Check(core.Request{})
			require.NoError(t, err)
			require.Greater(t, len(report.Findings), 20)
			for _, together := range report.Findings {
				alone, err := engine.Prove(core.Request{}, together.Fingerprint)
				require.NoError(t, err)
				assert.Equal(t, *alone, together)
			}

			repair, err := engine.Fix(core.Request{})
			require.NoError(t, err)
			assert.Greater(t, len(repair.Fixed), 12)
			for _, change := range repair.Changes {
				engine.Write(change.File, change.After)
			}
			after, err := engine.Check(core.Request{})
			require.NoError(t, err)
			assert.Equal(t, describe(&repair.Report), describe(after))
			for _, left := range after.Findings {
				assert.False(t, left.Fix != nil && left.Severity != "info", left.Message)
			}
		})
	}
}
