package core_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

// allocations counts the work of a check, which its time would not do on a busy machine.
func allocations(t *testing.T, engine *core.Engine, request core.Request) (count float64, report *core.Report) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	report, err := engine.Check(request)
	runtime.ReadMemStats(&after)
	require.NoError(t, err)
	return float64(after.Mallocs - before.Mallocs), report
}

const costlyChart = `
-- shop/Chart.yaml --
{apiVersion: v2, name: shop, version: 1.0.0}
-- shop/values.yaml --
level: info
-- shop/motto.txt --
Welcome
-- shop/templates/all.yaml --
{{- range until 20 }}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ $.Values.level }}-{{ . }}}
data: {motto: {{ $.Files.Get "motto.txt" | trim }}}
{{- end }}
`

const costlyApplication = `
-- apps/NUMBER.yaml --
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shopNUMBER, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shopNUMBER}
  source: {repoURL: "https://git.example.com/all.git", path: shop, helm: {valueFiles: [values-NUMBER.yaml]}}
`

func forEachNumber(times int, text string) string {
	var all strings.Builder
	for i := range times {
		all.WriteString(strings.ReplaceAll(text, "NUMBER", fmt.Sprint(i)))
	}
	return all.String()
}

func TestAnEditCostsOnlyTheDeploymentsThatReadTheFile(t *testing.T) {
	const values = "-- shop/values-NUMBER.yaml --\nlevel: lNUMBER\n"
	for name, deployment := range map[string]string{"environments": values, "Applications": costlyApplication + values} {
		t.Run(name, func(t *testing.T) {
			engine, request := core.New(core.Options{}), core.Request{SkipProofs: true}
			writeFiles(engine, ".", costlyChart+forEachNumber(40, deployment))
			allocations(t, engine, request)

			engine.Write("shop/values.yaml", []byte("level: debug\n"))
			all, _ := allocations(t, engine, request)
			engine.Write("shop/values-3.yaml", []byte("levle: other\n"))
			one, report := allocations(t, engine, request)
			require.Len(t, report.Findings, 1)
			assert.Less(t, one, all/4)

			engine.Write("shop/motto.txt", []byte("7\n"))
			_, report = allocations(t, engine, request)
			assert.Greater(t, len(report.Findings[0].Deployments), 30, "each of them asks for this file")
		})
	}
}

func TestTenTimesTheMistakesAreAboutTenTimesTheWork(t *testing.T) {
	const chart = "-- c/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0}\n"
	const service = "---\napiVersion: v1\nkind: Service\nmetadata: {name: appNUMBER}\nspec:\n  ports: [{port: 80}]\n  "
	for name, shape := range map[string]func(size int) string{
		"keys of one values file": func(size int) string {
			return chart + "-- c/values.yaml --\n" + forEachNumber(size, "appNUMBER:\n  type: ClusterIP\n") +
				"-- c/values-a.yaml --\n" + forEachNumber(size, "appNUMBER:\n  tpye: NodePort\n") +
				"-- c/templates/a.yaml --\n" + forEachNumber(size, service+"type: {{ .Values.appNUMBER.type }}\n")
		},
		"values that are refused": func(size int) string {
			return chart + "-- c/values.yaml --\n" + forEachNumber(size, "appNUMBER:\n  type: nodePort\n") +
				forEachNumber(size, "-- c/templates/NUMBER.yaml --\n"+service+"type: {{ .Values.appNUMBER.type }}\n")
		},
		"fields of templates": func(size int) string {
			return chart + forEachNumber(size, "-- c/templates/NUMBER.yaml --\n"+service+"tpye: NodePort\n")
		},
		"resources of one kustomization": func(size int) string {
			return "-- k/kustomization.yaml --\nresources: [a.yaml]\n-- k/a.yaml --\n" + forEachNumber(size, service+"tpye: NodePort\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			var work []float64
			for _, size := range []int{25, 250} {
				engine := core.New(core.Options{})
				writeFiles(engine, ".", shape(size))
				count, report := allocations(t, engine, core.Request{})
				require.Len(t, report.Findings, size)
				assert.NotNil(t, report.Findings[size-1].Fix)
				work = append(work, count)
			}
			assert.Less(t, work[1]/work[0], 12.0)
		})
	}
}
