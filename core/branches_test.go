package core_test

import (
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

func TestTriggersReplay(t *testing.T) {
	replayed := 0
	for _, s := range scenarios(t) {
		if !s.request.AllBranches {
			continue
		}
		engine := s.engine(t)
		report, err := engine.Check(s.request)
		require.NoError(t, err)
		for _, found := range report.Findings {
			if found.Trigger == "" {
				continue
			}
			assert.NotEqual(t, "error", found.Severity, s.path)
			engine.Write("trigger.yaml", []byte(found.Trigger))
			plain := s.request
			plain.AllBranches, plain.ValueFiles = false, append(slices.Clip(plain.ValueFiles), "trigger.yaml")
			replay, err := engine.Check(plain)
			require.NoError(t, err)
			// In an archive, a plain check blames the setting.
			if s.request.Targets[0] == "chart" {
				assert.Contains(t, causes(replay), fmt.Sprintf("%s %s:%d", found.Rule, found.Cause.File, found.Cause.Line), s.path)
			}
			assert.NotEmpty(t, replay.Findings, s.path)
			replayed++
		}
	}
	assert.Positive(t, replayed)
}

func TestTriggerMasksWhatItRepeats(t *testing.T) {
	var reached, total atomic.Int64
	engine := core.New(core.Options{Progress: func(done, of int) { reached.Store(int64(done)); total.Store(int64(of)) }})
	engine.Write("chart/Chart.yaml", []byte("apiVersion: v2\nname: app\nversion: 1.0.0\n"))
	engine.Write("chart/templates/users.yaml", []byte(`apiVersion: v1
kind: Secret
metadata:
  name: users
stringData:
  {{- range .Values.users }}
  {{ .name }}: {{ .password | quote }}
  {{- if .admin }}
  admin: {{ .Release.Name }}
  {{- end }}
  {{- end }}
`))
	engine.Write("prod.yaml", []byte("users:\n  - {name: ada, password: correct-horse-battery}\n"))
	request := core.Request{Targets: []string{"chart"}, ValueFiles: []string{"prod.yaml"}, AllBranches: true, MaskSecrets: true}
	report, err := engine.Check(request)
	require.NoError(t, err)
	require.Len(t, report.Findings, 1)
	assert.Equal(t, "users:\n- admin: true\n  name: ada\n  password: '********'\n", report.Findings[0].Trigger)
	assert.Equal(t, [2]int64{2, 2}, [2]int64{reached.Load(), total.Load()})

	engine.Write("trigger.yaml", []byte(report.Findings[0].Trigger))
	request.AllBranches, request.ValueFiles = false, []string{"prod.yaml", "trigger.yaml"}
	replay, err := engine.Check(request)
	require.NoError(t, err)
	assert.Equal(t, causes(report), causes(replay))
}

func TestTriggerRepeatsNoSecretOfAMap(t *testing.T) {
	engine := core.New(core.Options{})
	engine.Write("chart/Chart.yaml", []byte("apiVersion: v2\nname: app\nversion: 1.0.0\n"))
	engine.Write("chart/templates/secret.yaml", []byte(`apiVersion: v1
kind: Secret
metadata:
  name: app
stringData:
  {{ toYaml .Values.secrets | indent 2 }}
`))
	engine.Write("prod.yaml", []byte("secrets: {token: correct-horse-battery}\n"))
	report, err := engine.Check(core.Request{Targets: []string{"chart"}, ValueFiles: []string{"prod.yaml"}, AllBranches: true, MaskSecrets: true})
	require.NoError(t, err)
	require.Len(t, report.Findings, 1)
	assert.Equal(t, "secrets:\n  secrets1: first\n", report.Findings[0].Trigger)
	assert.NotContains(t, describe(report), "correct-horse")
}
