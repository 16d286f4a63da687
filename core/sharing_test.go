package core_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

func TestAnEditReachesTheObjectsThatReferToIt(t *testing.T) {
	const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: runner, namespace: system}}"
	engine, request := core.New(core.Options{}), core.Request{Targets: []string{"k"}}
	writeFiles(engine, ".", `
-- k/kustomization.yaml --
{namespace: shop, namePrefix: eu-, resources: [account.yaml, rest.yaml]}
-- k/account.yaml --
`+account+`
-- k/rest.yaml --
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: binding}
subjects: [{kind: ServiceAccount, name: runner, namespace: system}]
`+forEachNumber(30, "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: mapNUMBER}}\n"))
	for _, state := range []struct{ namespace, subject string }{{"system", "eu-runner\n  namespace: shop"}, {"tools", "runner\n  namespace: system"}} {
		engine.Write("k/account.yaml", []byte(strings.Replace(account, "system", state.namespace, 1)))
		rendering, err := engine.Render(request)
		require.NoError(t, err)
		assert.Contains(t, rendering.YAML, "- kind: ServiceAccount\n  name: "+state.subject)
	}
}

func TestAnEditReachesAChartHoweverItAsksForTheFile(t *testing.T) {
	for action, annotation := range map[string]string{
		`{{ tpl .Chart.Annotations.port . }}`:                           `{{ .Files.Get "port.txt" }}`,
		`{{ .Files.Get (printf "./%s" "port.txt" | clean) }}`:           "",
		`{{ range .Files.Glob "port\\.txt" }}{{ toString . }}{{ end }}`: "",
	} {
		engine := core.New(core.Options{})
		writeFiles(engine, ".", `
-- c/Chart.yaml --
{apiVersion: v2, name: c, version: 1.0.0, annotations: {port: '`+annotation+`'}}
-- c/port.txt --
80
-- c/templates/a.yaml --
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  ports:
    - port: `+action)
		for errors, port := range []string{"80", "99999"} {
			engine.Write("c/port.txt", []byte(port))
			report, err := engine.Check(core.Request{})
			require.NoError(t, err)
			assert.Len(t, report.Findings, errors, action)
		}
	}
}

func TestLikeSymptomsAreNoPrecedentForAnotherLine(t *testing.T) {
	const service = "apiVersion: v1\nkind: Service\nmetadata: {name: appNUMBER}\nspec:\n  ports:\n"
	engine := core.New(core.Options{})
	writeFiles(engine, ".", "-- c/Chart.yaml --\n{apiVersion: v2, name: c, version: 1.0.0}\n"+
		"-- c/values.yaml --\nlast: {port: 80, name: web}\n"+forEachNumber(14, "appNUMBER: {port: 80}\n")+
		forEachNumber(14, "-- c/templates/NUMBER.yaml --\n"+service+"    - port: {{ .Values.appNUMBER.prot }}\n")+
		"-- c/templates/last.yaml --\n"+strings.Replace(service, "NUMBER", "", 1)+
		"    {{- $port := .Values.last.prot }}\n    - { port: {{ $port }}, name: {{ .Values.last.nmae | default \"http\" }} }\n")
	report, err := engine.Check(core.Request{SkipProofs: true})
	require.NoError(t, err)
	var lines []int
	for _, found := range report.Findings {
		if found.Cause.File == "c/templates/last.yaml" && found.Severity == "error" {
			lines = append(lines, found.Cause.Line)
		}
	}
	assert.Equal(t, []int{6}, lines)
}
