package reach_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core/internal/helm"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

func analyse(t *testing.T, values, template string) *reach.Analysis {
	files := source.NewWorkspace(nil).Fork()
	files.Write("c/Chart.yaml", "{apiVersion: v2, name: c, version: 1.0.0}")
	files.Write("c/values.yaml", values)
	files.Write("c/templates/a.yaml", template)
	version, err := helm.ParseVersion("4")
	require.NoError(t, err)
	chart, failure := helm.Load(files, "c", version)
	require.Nil(t, failure)
	return reach.Analyse(new(helm.Renderer).Library(version), version, chart, nil)
}

func TestLandings(t *testing.T) {
	analysis := analyse(t, "{kind: Pod, resources: {limits: {cpu: 1}}}", `
{{- define "labels" }}team: {{ .team | quote }}{{ end -}}
kind: {{ .Values.kind }}
metadata:
  name: {{ if .Values.name }}{{ .Values.name }}{{ else }}{{ .Values.prefix }}{{ end }}-pod
  labels:
    {{- include "labels" .Values.owner | nindent 4 }}
    {{- range $key, $value := .Values.labels }}
    {{ $key }}: {{ $value }}
    {{- end }}
spec:
  tolerations:
{{ toYaml .Values.tolerations | indent 2 }}
  nodeSelector:
    {{- toYaml .Values.underIndented | nindent 2 }}
  containers:
  - name: main
    args:
    - --port={{ .Values.port }}
      {{- toYaml .Values.overIndented | nindent 6 }}
    env:
    - name: LEVEL
      value: {{ .Values.level | default "info" }}
    resources: {{- tpl (toYaml .Values.resources) . | nindent 6 }}
---
kind: Widget
spec:
  size: {{ .Values.size }}
  config: |
    server:
      port: {{ .Values.port }}
`)
	got := map[string][]string{}
	for _, value := range analysis.All() {
		for _, l := range value.Landings() {
			form := [...]string{reach.Whole: "is", reach.Part: "in", reach.Key: "key of"}[l.Form]
			got[value.Path.String()] = append(got[value.Path.String()], strings.TrimSpace(fmt.Sprintf("%s %s %s (%v) %s", form, l.Kind, l.Field, l.Type, l.Label)))
		}
	}
	assert.Equal(t, map[string][]string{
		"kind":                 {"is Pod kind (string)"},
		"name":                 {"in Pod metadata.name (string)"},
		"prefix":               {"in Pod metadata.name (string)"},
		"owner.team":           {"is Pod metadata.labels.team (string)"},
		"labels[*]":            {"is Pod metadata.labels[*] (string)"},
		"tolerations":          {"is Pod spec.tolerations (list of Toleration)"},
		"underIndented":        {"is Pod spec.nodeSelector (map of string)"},
		"overIndented":         {"is Pod spec.containers[*].args (list of string) main"},
		"port":                 {"in Pod spec.containers[*].args[*] (string) --port=", "in Widget spec.config (<nil>) server.port"},
		"level":                {"is Pod spec.containers[*].env[*].value (string) LEVEL"},
		"resources":            {"is Pod spec.containers[*].resources (ResourceRequirements) main"},
		"resources.limits":     {"is Pod spec.containers[*].resources.limits (map of quantity) main"},
		"resources.limits.cpu": {"is Pod spec.containers[*].resources.limits.cpu (quantity) main"},
		"size":                 {"is Widget spec.size (<nil>)"},
	}, got)
}

func TestReadingsAndGuards(t *testing.T) {
	analysis := analyse(t, "", `
{{- define "port" }}{{ required "a port" .port }}{{ end }}
{{- with .Values.service }}
{{- if or (eq (lower .type) "nodeport") (has .type (list "A" "B")) }}{{ else }}
port: {{ include "port" . }}
{{- end }}
{{- end }}`)
	assert.Equal(t, []any{"nodeport", "A", "B"}, analysis.At("service", "type").Compared())
	port := analysis.At("service", "port")
	assert.True(t, port.IsGivenTo("required"))
	guard := port.Landings()[0].Guard
	assert.True(t, guard.InElse)
	assert.Equal(t, "or", guard.Condition().Func)
	assert.Equal(t, []source.Path{{"service", "type"}}, guard.Condition().Args[1].Args[0].Paths)
	assert.Equal(t, []source.Path{{"service"}}, guard.Outer.Condition().Paths)
}

func TestExamples(t *testing.T) {
	analysis := analyse(t, `
# ref: https://example.com
tls: []
# - secretName: a
# - secretName: b
resources: {}
  # limits:
  #   cpu: 1
  # requests: {cpu: 2}
service:
  labels: {}
  # The port on each node
  # nodePort: 30000
  ## e.g:
  ## ports:
  ##   - 80
  ports: []
# note: this line is only a sentence
last: 1
`, "# {{ .Values.service.nodePort }}")
	got := map[string]string{}
	for _, example := range analysis.Examples {
		got[example.Path.String()] = fmt.Sprint(example.Value)
	}
	assert.Equal(t, map[string]string{
		"tls": "[map[secretName:a] map[secretName:b]]", "resources": "map[limits:map[cpu:1] requests:map[cpu:2]]",
		"service.nodePort": "30000", "service.ports": "[80]",
	}, got)
}

func TestAMapThatHoldsItselfEnds(t *testing.T) {
	analysis := analyse(t, "a: {b: 1}", `{{ $_ := set .Values.a "copy" .Values.a }}{{ $d := dict }}{{ $_ := set $d "d" $d }}x: {{ toYaml $d }}`)
	assert.Less(t, len(analysis.All()), 20)
}
