package kube_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

func file(text string) *source.File { return source.NewFile("app.yaml", text, source.Written) }

func documents(text string) (all []kube.Document) {
	for _, at := range source.Documents(file(text).Whole()) {
		all = append(all, kube.Document{At: at, Namespace: "default"})
	}
	return all
}

func inspect(text string, version kube.Version, crds ...*source.File) ([]*kube.Symptom, []finding.Unchecked) {
	return new(kube.Inspector).Inspect(documents(text), kube.Options{Version: version, CRDs: crds})
}

// outcome reads "ok", or lists each symptom's path, after its severity unless that is error.
func outcome(symptoms []*kube.Symptom, _ []finding.Unchecked) string {
	var places []string
	for _, symptom := range symptoms {
		places = append(places, strings.TrimPrefix(fmt.Sprint(symptom.Severity, " ", symptom.Path), "error "))
	}
	if len(places) == 0 {
		return "ok"
	}
	return strings.Join(places, ", ")
}

// Each object in testdata follows a comment with the one field at fault, or "ok". To hold these to a real server:
// make test-apiserver ARGS='-v -mutants 1 core/internal/kube/testdata/*.yaml'.
func TestRules(t *testing.T) {
	names, err := filepath.Glob("testdata/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		for _, entry := range strings.Split(string(text), "--- # ")[1:] {
			want, manifest, _ := strings.Cut(entry, "\n")
			assert.Equal(t, want, outcome(inspect(manifest, 34)), manifest)
		}
	}
}

func TestRulesChangeWithTheVersion(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: i, %s}]}}"
	const set = "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: s}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c}]}}}}"
	for _, test := range []struct {
		manifest      string
		changes       kube.Version
		before, after string
	}{
		{fmt.Sprintf(pod, "env: [{name: 1st}]"), 32, "spec.containers[0].env[0].name", "ok"},
		{fmt.Sprintf(pod, "resizePolicy: []"), 27, "spec.containers[0].resizePolicy", "ok"},
		{fmt.Sprintf(pod, "resizePolicy: [{resourceName: disk, restartPolicy: NotRequired}]"), 33, "ok", "spec.containers[0].resizePolicy[0].resourceName"},
		{set, 34, "warning spec.template.spec.containers[0].image", "spec.template.spec.containers[0].image"},
		{"{apiVersion: v1, kind: Service, metadata: {name: 1st}, spec: {clusterIP: None}}", 36, "metadata.name", "ok"},
		{"{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: p}, spec: {egress: [{to: [{ipBlock: {cidr: 10.0.0.1/8}}]}]}}", 36, "ok", "spec.egress[0].to[0].ipBlock.cidr"},
		{"{apiVersion: storage.k8s.io/v1beta1, kind: CSIStorageCapacity, metadata: {name: c}, storageClassName: s}", 27, "info apiVersion", "apiVersion"},
		{"{apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: c}}", 34, "apiVersion", "ok"},
	} {
		assert.Equal(t, test.before, outcome(inspect(test.manifest, test.changes-1)), test.manifest)
		assert.Equal(t, test.after, outcome(inspect(test.manifest, test.changes)), test.manifest)
	}
}

func TestAVersionNewerThanTheSchemasMayHaveMoreFields(t *testing.T) {
	symptoms, unchecked := inspect("{apiVersion: v1, kind: Secret, metadata: {name: s}, sealed: true}", 99)
	assert.Equal(t, "warning sealed", outcome(symptoms, nil))
	require.Len(t, unchecked, 1)
	assert.Contains(t, unchecked[0].What, "1.99")
}

func TestWhatIsNotAnObject(t *testing.T) {
	for manifest, want := range map[string]string{
		"# nothing\n":                         "ok",
		"null\n":                              "ok",
		"{kind: Secret, metadata: {name: s}}": "apiVersion",
		"{apiVersion: v1, Kind: Secret}":      "Kind",
		"{apiVersion: v1, kind: Secrte}":      "kind",
		"{apiVersion: app/v1, kind: Widget}":  "apiVersion",
		"{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {name: S}}]}": "items[0].metadata.name",
	} {
		assert.Equal(t, want, outcome(inspect(manifest, 34)), manifest)
	}
	symptoms, _ := inspect("- a\n", 34)
	require.Len(t, symptoms, 1)
	assert.Equal(t, object.WrongType, symptoms[0].Kind)
}

func TestAliasesAndMerges(t *testing.T) {
	const manifest = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c\n  labels: &all {a: b, c: %s}\n  annotations:\n    <<: *all\n    a: other\n"
	assert.Equal(t, "ok", outcome(inspect(fmt.Sprintf(manifest, "d"), 34)))
	assert.Equal(t, "metadata.labels.c, metadata.annotations.c", outcome(inspect(fmt.Sprintf(manifest, "1"), 34)))
}

func TestAnObjectThatSwellsIsListedAsUnchecked(t *testing.T) {
	var text strings.Builder
	text.WriteString("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  versions:\n  - schema:\n      openAPIV3Schema:\n        allOf:\n        - &a0 {}\n")
	for i := 1; i < 40; i++ {
		fmt.Fprintf(&text, "        - &a%d {allOf: [*a%d, *a%d]}\n", i, i-1, i-1)
	}
	_, unchecked := inspect(text.String(), 34)
	require.Len(t, unchecked, 1)
	assert.Contains(t, unchecked[0].Why, "too large")
}

func TestAcrossObjects(t *testing.T) {
	secret := func(metadata string) string {
		return "{apiVersion: v1, kind: Secret, metadata: {name: s" + metadata + "}}\n---\n"
	}
	volume := func(namespace string) string {
		return "{apiVersion: v1, kind: Namespace, metadata: {name: a, namespace: " + namespace + "}}\n---\n"
	}
	pod := func(name, label, port string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %s}}, spec: {containers: [{name: c, image: i, ports: [{name: %s, containerPort: 1}]}]}}\n---\n", name, label, port)
	}
	const service = "{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {selector: {app: a}, ports: [{port: 80, targetPort: web}]}}"
	for name, test := range map[string][2]string{
		"the default namespace, spelt out": {secret("") + secret(", namespace: default"), "warning metadata.name"},
		"two namespaces":                   {secret("") + secret(", namespace: other"), "ok"},
		"a hook":                           {secret("") + secret(", annotations: {helm.sh/hook: test}"), "ok"},
		"a kind with no namespace":         {volume("b") + volume("c"), "warning metadata.name"},
		"no pod has the port":              {pod("p", "a", "admin") + pod("q", "b", "web") + service, "warning spec.ports[0].targetPort"},
		"one of the pods has it":           {pod("p", "a", "admin") + pod("q", "a", "web") + service, "ok"},
		"the pods are elsewhere":           {pod("p", "b", "admin") + service, "ok"},
		"the pod is at fault already":      {pod("p", "a", "Web") + service, "spec.containers[0].ports[0].name"},
	} {
		assert.Equal(t, test[1], outcome(inspect(test[0], 34)), name)
	}
}

func TestAKeptVerdictHasItsPlaceInTheNewText(t *testing.T) {
	const faulty = "apiVersion: v1\nkind: Secret\nmetadata: {name: S}\n"
	var inspector kube.Inspector
	for _, lead := range []int{0, 3, 0} {
		symptoms, _ := inspector.Inspect(documents(strings.Repeat("# note\n", lead)+"---\n"+faulty), kube.Options{Version: 34})
		require.Len(t, symptoms, 1)
		assert.Equal(t, lead+4, symptoms[0].Node.Span.Line())
	}
}

func TestParseVersion(t *testing.T) {
	for _, text := range []string{"1.30", "v1.30.2", "v1.30.2-gke.1", "1.30+"} {
		version, err := kube.ParseVersion(text)
		require.NoError(t, err)
		assert.Equal(t, "1.30", version.String())
	}
	for _, text := range []string{"", "1", "2.3", "1.x"} {
		_, err := kube.ParseVersion(text)
		assert.Error(t, err, text)
	}
}
