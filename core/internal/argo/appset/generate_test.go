package appset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/appset"
	"leadline/core/internal/source"
)

const clusters = `{kind: List, items: [
  {kind: Secret, metadata: {namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster, stage: live}},
   stringData: {name: Oslo_1, server: "https://oslo", project: retail}},
  {kind: Secret, metadata: {namespace: argocd, labels: {argocd.argoproj.io/secret-type: cluster}}, data: {name: bGltYQ==, server: dXJs}},
  {kind: Secret, metadata: {namespace: other, labels: {argocd.argoproj.io/secret-type: cluster}}, stringData: {name: astray}},
  {kind: Secret, metadata: {namespace: argocd}, stringData: {name: plain}}]}`

var repository = map[string]string{
	"shops/bakery/shop.yaml":      "size: 25000000\nzones: [a, b]\nowner: null\npath: own",
	"shops/bakery/till/shop.yaml": "- {size: 1}\n- {size: 2}",
	"shops/florist/shop.yaml":     "# nothing yet",
	"shops/.draft/shop.yaml":      "[]",
	"shop.yaml":                   "size: 0",
}

// run generates from a spec in flow style. The probe is rendered into an annotation of each Application.
func run(t testing.TB, spec, probe string) *appset.Result {
	t.Helper()
	text := fmt.Sprintf(`{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: shops, namespace: argocd}, spec: {%s,
		template: {metadata: {name: shop, annotations: {probe: %s}, finalizers: [keep]}, spec: {project: default, destination: {name: lab},
		source: {repoURL: r, helm: {valueFiles: [a], valuesObject: {lamps: 1, door: {wide: true}}}}, syncPolicy: {automated: {prune: true}}}}}}`,
		spec, source.Quote(probe))
	set, err := argo.Read(source.NewFile("set.yaml", text, source.Written).YAML().First())
	require.Nil(t, err)
	require.Empty(t, set.Problems)
	files := source.NewWorkspace(nil)
	for name, content := range repository {
		files.Write(name, content)
	}
	return appset.Generate(set, appset.Inputs{Files: files, Clusters: source.NewFile("clusters.yaml", clusters, source.Written), Memory: &appset.Memory{}})
}

// outcome joins the probes, or gives the first failure other than the name that they all share.
func outcome(result *appset.Result) string {
	for _, failure := range result.Failures {
		if failure.Kind != appset.RepeatedName {
			return "fails: " + failure.Upstream + failure.Message
		}
	}
	var probes []string
	for _, application := range result.Applications {
		probes = append(probes, application.Object.Get("metadata", "annotations", "probe").String())
	}
	return strings.Join(probes, " | ")
}

func expect(t *testing.T, want, got string) {
	t.Helper()
	if reason, fails := strings.CutPrefix(want, "fails: "); fails {
		assert.True(t, strings.HasPrefix(got, "fails: ") && strings.Contains(got, reason), "want %s, got %s", want, got)
	} else {
		assert.Equal(t, want, got)
	}
}

func git(settings string) string { return "{git: {repoURL: r, revision: main, " + settings + "}}" }

func list(elements string) string { return "{list: {elements: [" + elements + "]}}" }

func matrix(children ...string) string {
	return "{matrix: {generators: [" + strings.Join(children, ", ") + "]}}"
}

func merge(keys string, children ...string) string {
	return "{merge: {mergeKeys: [" + keys + "], generators: [" + strings.Join(children, ", ") + "]}}"
}

const live = "selector: {matchLabels: {stage: live}}"

func TestLegacyGenerators(t *testing.T) {
	for _, c := range [][3]string{
		{list("{a: x, values: {b: z}}"), "{{a}} {{ values.b }} {{c}} {{ .a }} {{{a}}} {{}}", "x z {{c}} {{ .a }} {{{a}}} {{}}"},
		{list("{a: '{{b}}', b: x}"), "{{a}}", "{{b}}"},
		{list("{a: x}"), "{{ a\n}}", "{{ a\n}}"},
		{list("{a: x}"), "{{a}} {{", "fails: Cannot find end tag"},
		{list("{a: 1}"), "", "fails: error parsing value as string"},
		{`{list: {elementsYaml: "[{a: 1, b: {c: d}, e: f}]"}}`, "{{a}} {{b.c}} {{e}}", "{{a}} {{b.c}} f"},
		{"{clusters: {}}", "{{nameNormalized}} {{project}} {{metadata.labels.stage}}", "oslo-1 retail live | lima  {{metadata.labels.stage}} | in-cluster  {{metadata.labels.stage}}"},
		{"{clusters: {" + live + ", values: {a: '{{name}}', b: '{{values.a}}'}}}", "{{values.a}} {{values.b}}", "Oslo_1 {{values.a}}"},
		{git("directories: [{path: 'shops/*'}, {path: '*/florist', exclude: true}]"), "{{path}} {{path[1]}} {{path[2]}}", "shops/bakery bakery {{path[2]}}"},
		{git("directories: [{path: '**'}, {path: ./shops/*}, {path: '['}]"), "{{path}}", "shops"},
		{git("files: [{path: shops/bakery/shop.yaml}]"), "{{size}} {{zones.1}} {{zones}} {{owner}} {{path}}", "2.5e+07 b {{zones}} <nil> shops/bakery"},
		{git("files: [{path: './shops/*.yaml'}], pathParamPrefix: p"), "{{p.path.basename}}", "bakery | till | till | florist"},
		{git("files: [{path: 'shops/**/till/*'}, {path: '**/shop.yaml', exclude: true}, {path: 'sho[!x].yaml'}]"), "{{path}} {{path.filename}}", ". shop.yaml"},
		{git("files: [{path: shops/florist}]"), "{{path}}", "shops/florist"},
		{git("files: [{path: /shop.yaml}]"), "", "fails: outside repository"},
		{git("files: []"), "", "fails: needs `directories` or `files`"},
		{matrix(list("{a: x}, {a: z}"), list("{b: '{{a}}-{{c}}', c: own}")), "{{b}}", "x-{{c}} | z-{{c}}"},
		{matrix(list("{a: x}"), "{clusters: {"+live+", values: {v: '{{a}}-{{name}}'}}}"), "{{values.v}}", "x-Oslo_1"},
		{matrix(list("{a: x}"), list("{a: z}")), "", "fails: found duplicate key a"},
		{merge("values.id", list("{values: {id: '1'}, a: x}, {values: {id: '2'}, a: x}"), list("{values.id: '2', a: z}, {values.id: '3'}")), "{{a}}", "x | z"},
		{"{list: {elements: [{a: x}, {b: z}]}, selector: {matchExpressions: [{key: a, operator: NotIn, values: [x]}]}}", "{{b}}", "z"},
		{"{list: {elements: [{a: x}]}, selector: {matchLabels: {'path[0]': x}}}", "", "fails: error parsing label selector"},
	} {
		t.Run(c[0], func(t *testing.T) { expect(t, c[2], outcome(run(t, "generators: ["+c[0]+"]", c[1]))) })
	}
}

func TestGoTemplateGenerators(t *testing.T) {
	for _, c := range [][3]string{
		{list("{a: 12345678, b: null, c: 1.10}"), "{{.a}} {{toJson .a}} {{.b}} {{.c}} {{.d.e}} {{.d | quote}}", "1.2345678e+07 12345678 <no value> 1.1 <no value> "},
		{list("{}"), "{{.a}}", "{{.a}}"},
		{list("{a: 'Ünï_code..X-'}"), "{{normalize .a}} {{slugify .a}} {{slugify 7 .a}} {{slugify 5 false .a}}", "n--code..x n-code-x n-code n-co"},
		{list("{a: '[1, {b: c}]'}"), "{{fromYamlArray .a | toYaml}} {{toYaml .z}}", "- 1\n- b: c null"},
		{list("{a: x}"), "{{if false}}{{env `HOME`}}{{end}}", `fails: function "env" not defined`},
		{"{clusters: {" + live + "}}", "{{hasKey .metadata.labels `stage`}}", "fails: wrong type for value"},
		{"{clusters: {flatList: true, values: {v: '{{.name}}'}}}", "{{range .clusters}}{{.values.v}},{{end}}", "Oslo_1,lima,in-cluster,"},
		{git("files: [{path: shops/bakery/shop.yaml}]"), "{{.path.path}} {{.path.segments}} {{index .zones 0}}", "shops/bakery [shops bakery] a"},
		{matrix(list("{m: {a: '', b: null}, l: [1]}"), list("{m: {a: x, b: x, c: x}, l: [2, 3]}")), "{{toJson .m}} {{.l}}", `{"a":"","b":null,"c":"x"} [1]`},
		{matrix(list("{a: x}"), "{clusters: {"+live+", values: {u: '{{.a}}', v: '{{.name}}', w: '{{.a}}{{.name}}'}}}"), "{{.values}}", "map[u:x v:Oslo_1 w:<no value>Oslo_1]"},
		{matrix(list("{items: [{b: 1}, {b: 2}]}"), `{list: {elementsYaml: "{{toJson .items}}"}}`), "{{.b}}", "1 | 2"},
		{matrix(list("{a: x}"), matrix(list("{b: z}"), list("{c: '{{.a}}{{.b}}'}"))), "{{.c}}", "x<no value>"},
		{merge("id", list("{id: 1, m: {a: x, b: x}}"), list("{id: 1, m: {a: false}}")), "{{.m}}", "map[a:false b:x]"},
		{merge("name", "{clusters: {"+live+", values: {a: x}}}", list("{name: Oslo_1, values: {a: z}}")), "", "fails: panic"},
		{merge("name", list("{name: Oslo_1, values: {a: z, b: z}}"), "{clusters: {"+live+", values: {a: x}}}"), "{{.values}}", "map[a:x b:z]"},
		{merge("", list("{a: x}"), list("{a: x}")), "", "fails: no merge keys"},
	} {
		t.Run(c[0], func(t *testing.T) {
			expect(t, c[2], outcome(run(t, "goTemplate: true, generators: ["+c[0]+"]", c[1])))
		})
	}
}

func TestEachUseOfARandomFunctionDrawsAgain(t *testing.T) {
	first, second, _ := strings.Cut(outcome(run(t, "goTemplate: true, generators: ["+list("{a: x}, {a: x}")+"]", "{{randAlpha 20}}")), " | ")
	assert.Len(t, first, 20)
	assert.NotEqual(t, first, second)
}

func TestPatch(t *testing.T) {
	for _, c := range [][3]string{
		{"metadata: {finalizers: [first, keep]}", "metadata.finalizers", "[first keep]"},
		{"metadata: {namespace: other}", "metadata.namespace", "argocd"},
		{"spec: {project: other}", "spec.project", "default"},
		{"spec: {source: {helm: {valueFiles: [b]}}}", "spec.source.helm.valueFiles", "[b]"},
		{"spec: {source: {helm: {valuesObject: {lamps: 2, roof: {red: null}}}}}", "spec.source.helm.valuesObject", "map[door:map[wide:true] lamps:2 roof:map[]]"},
		{"spec: {source: {helm: {valuesObject: {door: {wide: false}}}}}", "", "fails: unable to find api field"},
		{"spec: {source: {helm: {$patch: replace, releaseName: r}}}", "spec.source.helm", "map[releaseName:r]"},
		{"spec: {source: {helm: {$patch: delete}}}", "spec.source", "map[repoURL:r]"},
		{"spec: {syncPolicy: {automated: null}}", "spec.syncPolicy", "<nil>"},
		{"Spec: {SYNCPOLICY: {automated: {selfheal: true}}}", "spec.syncPolicy", "map[automated:map[prune:true selfHeal:true]]"},
		{"spec: {revisionHistoryLimit: 1, revisionHistoryLimit: 0, colour: red}", "spec.revisionHistoryLimit", "0"},
		{"# nothing", "spec.project", "default"},
		{"{spec: {}}", "", "fails: invalid character"},
		{"- spec: {}", "", "fails: cannot unmarshal"},
		{"spec:", "", "fails: Destination server missing"},
	} {
		t.Run(c[0], func(t *testing.T) {
			result := run(t, "generators: ["+list("{a: x}")+"], templatePatch: "+source.Quote(c[0]), "")
			got := outcome(result)
			if path, _ := source.ParsePath(c[1]); got == "" {
				got = fmt.Sprint(result.Applications[0].Object.Get(path...).Value)
			}
			expect(t, c[2], got)
		})
	}
}

func TestAProductPastTheLimitIsNotBuilt(t *testing.T) {
	elements := list(strings.Repeat("{a: x},", 101))
	result := run(t, "generators: ["+matrix(elements, elements)+"]", "")
	assert.Contains(t, outcome(result), "10201 or more")
	assert.Empty(t, result.Generators[0].Offered)

	elements = list(strings.Repeat("{a: x},", 100))
	assert.Len(t, run(t, "generators: ["+matrix(elements, elements)+"]", "").Generators[0].Sets, appset.MaxApplications)
}
