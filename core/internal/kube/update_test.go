package kube_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

// sides reads a manifest in which each «old|new» marks a change.
func sides(manifest string) (before, after string) {
	mark := regexp.MustCompile(`«(.*?)\|(.*?)»`)
	return mark.ReplaceAllString(manifest, "$1"), mark.ReplaceAllString(manifest, "$2")
}

func inspectUpdate(inspector *kube.Inspector, manifest string, version kube.Version) []*kube.Symptom {
	before, after := sides(manifest)
	symptoms, _ := inspector.Inspect(documents(after), kube.Options{Version: version, Stored: kube.StoreOf(documents(before), source.Decode)})
	return symptoms
}

// Each update in the file follows a comment with the field at fault, or "ok".
func TestUpdates(t *testing.T) {
	text, err := os.ReadFile("testdata/updates.txt")
	require.NoError(t, err)
	for _, entry := range strings.Split(string(text), "--- # ")[1:] {
		want, manifest, _ := strings.Cut(entry, "\n")
		assert.Equal(t, want, outcome(inspectUpdate(new(kube.Inspector), manifest, 34), nil), manifest)
	}
}

func TestUpdatesChangeWithTheVersion(t *testing.T) {
	const job = "{apiVersion: batch/v1, kind: Job, metadata: {name: j}, spec: {"
	for _, test := range []struct {
		manifest, field string
		allowed         kube.Version
	}{
		{"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: s}, spec: {revisionHistoryLimit: «10|3», selector: {matchLabels: {a: b}}, " +
			"template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}", "spec.revisionHistoryLimit", 33},
		{"{apiVersion: storage.k8s.io/v1, kind: CSIDriver, metadata: {name: d}, spec: {«|podInfoOnMount: true»}}", "spec.podInfoOnMount", 30},
		{job + "completionMode: Indexed, completions: «2|3», parallelism: «2|3», template: {spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}}}",
			"spec.completions", 27},
		{job + "suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: i, resources: {limits: {cpu: «1|2»}}}]}}}}",
			"spec.template.spec.containers[0].resources.limits.cpu", 36},
	} {
		assert.Equal(t, test.field, outcome(inspectUpdate(new(kube.Inspector), test.manifest, test.allowed-1), nil))
		assert.Equal(t, "ok", outcome(inspectUpdate(new(kube.Inspector), test.manifest, test.allowed), nil))
	}
}

func TestTheVerdictOnAnUpdateIsNotKept(t *testing.T) {
	const class = "{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: r}, handler: «%s|new»}"
	inspector := new(kube.Inspector)
	for _, stored := range []string{"new", "old", "new"} {
		assert.Equal(t, stored == "old", len(inspectUpdate(inspector, strings.Replace(class, "%s", stored, 1), 34)) == 1)
	}
}

func TestAnUpdateShowsNoSecret(t *testing.T) {
	for _, manifest := range []string{
		"{apiVersion: v1, kind: Secret, metadata: {name: s}, immutable: true, stringData: {a: «hidden1|hidden2»}}",
		"{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, env: [{name: A, value: «hidden1|hidden2»}]}]}}",
		"{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, args: [«hidden1|»]}]}}",
	} {
		symptoms := inspectUpdate(new(kube.Inspector), manifest, 34)
		require.Len(t, symptoms, 1)
		assert.NotContains(t, symptoms[0].Message+symptoms[0].Upstream, "hidden")
	}
}
