package core_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestALongPasteIsOneFile(t *testing.T) {
	assert.Len(t, core.Identify(numbered(50, "# a%d.yaml\na: 1\n")).Pieces, 50)
	long := numbered(6000, "# a%d.yaml\na: 1\n")
	pieces := core.Identify(long).Pieces
	require.Len(t, pieces, 1)
	assert.Equal(t, long, pieces[0].Text)
}

func TestMistakesInSettingsEndAtALimit(t *testing.T) {
	engine := core.New(core.Options{})
	engine.Write("a.yaml", []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"))
	engine.Write(".leadline.yaml", []byte("version: 1\n"+numbered(5000, "k%d: 1\n")))
	report, err := engine.Check(core.Request{})
	require.NoError(t, err)
	require.Len(t, report.Findings, 101)
	assert.Contains(t, causes(report), "limit .leadline.yaml:102")
}

// notesWith gives the definition of a Note, with more words on its text.
func notesWith(words string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notes.example.org}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Note, plural: notes}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, properties: {text: {type: string, ` + words + `}}}
`
}

// Kept verdicts count too, so a second check leaves out what the first did.
func TestCostlyResourcesShareALimit(t *testing.T) {
	engine := core.New(core.Options{})
	engine.Write("a.yaml", []byte(notesWith(`pattern: "^a|b{1,1000}"`)+numbered(20, "---\napiVersion: example.org/v1\nkind: Note\nmetadata: {name: n%d}\ntext: "+strings.Repeat("a", 10_000)+"\n")))
	for range 2 {
		report, err := engine.Check(core.Request{Targets: []string{"a.yaml"}})
		require.NoError(t, err)
		assert.Empty(t, report.Findings)
		require.Len(t, report.Unchecked, 1)
		assert.Equal(t, "some objects of Note (example.org/v1)", report.Unchecked[0].What)
	}
}

func TestBranchesAndUpgradesOfARunawayChartEndAtALimit(t *testing.T) {
	const head = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
	withTemplate := func(text string) *core.Engine {
		engine := core.New(core.Options{})
		engine.Write("c/Chart.yaml", []byte("{apiVersion: v2, name: c, version: 1.0.0}"))
		engine.Write("c/templates/a.yaml", []byte(head+text))
		return engine
	}
	for says, template := range map[string]string{
		"limit of steps in c/templates/a.yaml:4":              numbered(300, "{{ if .Values.k%d }}{{ range 1000000000 }}{{ end }}{{ end }}"),
		"`c/templates/a.yaml` has more than the limit of 750": numbered(5000, "{{ if .Values.k%d }}# on{{ end }}\n"),
	} {
		report, err := withTemplate(template).Check(core.Request{Targets: []string{"c"}, AllBranches: true})
		require.NoError(t, err)
		require.Len(t, report.Unchecked, 1)
		assert.Contains(t, report.Unchecked[0].Why, says)
	}

	engine, request := withTemplate("{{ range 1000000000 }}{{ end }}"), core.Request{Targets: []string{"c"}, Set: []string{"a=b"}}
	upgrade, err := engine.Upgrade(request, request)
	require.NoError(t, err)
	require.Len(t, upgrade.Findings, 1)
	assert.Equal(t, "limit", upgrade.Findings[0].Rule)
}

func TestRulesThatSwellByThemselvesAreLeftOut(t *testing.T) {
	for _, rule := range []string{
		"['a']" + strings.Repeat(".map(x, x + x)", 18) + ".all(x, x.replace('a', x) != '')",
		"[[1]]" + strings.Repeat(".map(x, x + x)", 40) + ".all(x, !(2 in x))",
		"[dyn(1)]" + strings.Repeat(".map(x, dyn([x, x]))", 40) + ".all(x, x == x)",
	} {
		engine := core.New(core.Options{})
		engine.Write("a.yaml", []byte(notesWith(`x-kubernetes-validations: [{rule: "`+rule+`"}]`)+"---\napiVersion: example.org/v1\nkind: Note\nmetadata: {name: a}\ntext: a\n"))
		report, err := engine.Check(core.Request{Targets: []string{"a.yaml"}})
		require.NoError(t, err)
		assert.Empty(t, report.Findings)
		assert.Contains(t, report.Unchecked, core.Unchecked{What: "the CEL rules of Note `a`", Why: "They take more than the limit on the work for one object."})
	}
}

// forFlux gives a cluster whose Kustomizations each apply a folder of their number, with more of a spec.
func forFlux(size int, spec func(number int) string) string {
	const kustomization = `---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: %s, namespace: flux-system}
spec: {interval: 1m, prune: true, sourceRef: {kind: GitRepository, name: flux-system}, path: %s, %s}
`
	files := fmt.Appendf(nil, "-- cluster/flux-system/sync.yaml --\n"+kustomization+"-- cluster/all.yaml --\n", "flux-system", "cluster", "")
	for i := range size {
		files = fmt.Appendf(files, kustomization, fmt.Sprint("k", i), fmt.Sprint("d", i), spec(i))
	}
	return string(files) + forEachNumber(size, "-- dNUMBER/a.yaml --\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: mNUMBER, namespace: flux-system}\n"+
		"data:\n  a: x"+strings.Repeat("${a}", 200)+"\n")
}

func TestKustomizationsThatAllWaitForEachOtherGetAFewFindingsEach(t *testing.T) {
	engine := core.New(core.Options{})
	writeFiles(engine, ".", forFlux(30, func(int) string { return "dependsOn: [" + numbered(30, "{name: k%d}, ") + "]" }))
	report, err := engine.Check(core.Request{})
	require.NoError(t, err)
	assert.Equal(t, "dependency-cycle", report.Findings[0].Rule)
	assert.LessOrEqual(t, len(report.Findings), 90)
}

func TestVariablesThatGoRoundStayUnknown(t *testing.T) {
	engine := core.New(core.Options{})
	writeFiles(engine, ".", forFlux(5, func(number int) string {
		return fmt.Sprintf("postBuild: {substituteFrom: [{kind: ConfigMap, name: m%d}]}", (number+1)%5)
	}))
	report, err := engine.Check(core.Request{})
	require.NoError(t, err)
	assert.Empty(t, report.Findings)
	assert.NotEmpty(t, report.Unchecked)
}
