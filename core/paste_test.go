package core_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core"
)

// pasteInto writes a text's files to an engine, as the page does.
func pasteInto(t *testing.T, engine *core.Engine, text string) (*core.Paste, *core.Layout) {
	paste := core.Identify(text)
	layout, err := engine.Place("", *paste)
	require.NoError(t, err)
	for _, name := range layout.Obsolete {
		engine.Remove(name)
	}
	for _, file := range layout.Files {
		engine.Write(file.Name, []byte(file.Text))
	}
	return paste, layout
}

func firstFinding(t *testing.T, engine *core.Engine, layout *core.Layout) core.Finding {
	report, err := engine.Check(layout.Request)
	require.NoError(t, err)
	require.NotEmpty(t, report.Findings)
	return report.Findings[0]
}

func pathsOf(layout *core.Layout) []string {
	var names []string
	for _, file := range layout.Files {
		if !file.StandIn {
			names = append(names, file.Name)
		}
	}
	return names
}

// Each report is headed "name | the paths of its files | the first finding's line | whether its error is reproduced".
func TestPastedReports(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/pastes.txtar")
	require.NoError(t, err)
	for _, report := range archive.Files {
		want := append(strings.Split(report.Name, " | "), "")
		t.Run(want[0], func(t *testing.T) {
			engine := core.New(core.Options{})
			paste, layout := pasteInto(t, engine, string(report.Data))
			assert.Equal(t, strings.Fields(want[1]), pathsOf(layout))
			assert.Contains(t, firstFinding(t, engine, layout).Cause.Excerpt, want[2])
			var answers []string
			for _, passage := range paste.LeftOut {
				if passage.Role == "error" {
					found, err := engine.Reproduce(layout.Request, passage.Text)
					require.NoError(t, err)
					answers = append(answers, fmt.Sprint(found != nil))
				}
			}
			assert.Equal(t, want[3], strings.Join(answers, " "))
		})
	}
}

func TestSharedPastes(t *testing.T) {
	table, err := os.ReadFile("../../shared/pastes/expected.tsv")
	if err != nil {
		t.Skip("../shared is not here")
	}
	for _, row := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		name, want, _ := strings.Cut(row, "\t")
		text, err := os.ReadFile("../../shared/pastes/" + name)
		require.NoError(t, err)
		engine := core.New(core.Options{})
		_, layout := pasteInto(t, engine, string(text))
		first := firstFinding(t, engine, layout)
		assert.Regexp(t, want, fmt.Sprint(first.Message, first.Cause.Excerpt, first.Fix), name)
	}
}

func TestAFileWithAMistakeStaysWhole(t *testing.T) {
	for _, text := range []string{
		"Hello {{ .Values.name }}\n",
		"# How many pods there are, which is\nthe number that the autoscaler starts from\nreplicas: 2\nimage: web\n",
		"image: web\nreplicas 2\n",
		"image:web\nreplicas: 2\n",
		"Replicas: 2\n\nImage:\n  Tag: a\n",
		"motd: welcome to our shop\nerror: the page that you want is gone\nreplicas: 2\n",
		"script: |\n  echo one\n  ...\n\n  Error: this is only text\n  $ helm template a .\n",
		"config.yaml:\n  level: info\n",
		pastedService + "s  pec:\n  ports: []\n",
		pastedService + "\n" + pastedService,
		"{{/*\nThis is what you get.\n\n# values.yaml\nfor example: {{ include \"a\" . }}\n*/}}\n{{- define \"a\" }}\nWARNING: this is not what you want!\n\nSee the docs:\n{{- end }}\n",
	} {
		paste := core.Identify(text)
		require.Len(t, paste.Pieces, 1, text)
		assert.Equal(t, text, paste.Pieces[0].Text)
		assert.Nil(t, paste.Request, text)
	}
}

func TestProseAndErrorsAreNeverValues(t *testing.T) {
	for _, text := range []string{
		"Error: INSTALLATION FAILED: cannot re-use a name that is still in use",
		"error: unable to recognize \"a.yaml\": no matches for kind \"Ingress\"",
		"Expected: it installs\nActual: it does not",
		"Steps:\n\n1. Install it\n\nEnvironment:\n- OS: Linux\n- Cloud: none\n\ncc: @ana",
		"ana: is it the tag?\nbo: no\nana: are you sure?\nbo: I am",
		"```\nClient Version: v1.34.1\nServer Version: v1.33.4\n```",
		"Status:\n```\nNAME: web\nREVISION: 2\n```",
		"```\nargocd: v3.1.0\n  BuildDate: today\n```",
		"<!--\nFor example:\n```\nreplicas: 2\n```\n-->",
		"Error: values don't meet the specifications of the schema(s) in the following chart(s):\nweb:\n- port: Invalid type",
	} {
		assert.Empty(t, core.Identify(text).Pieces, text)
	}
}

func TestIdentifyReadsSettings(t *testing.T) {
	for text, want := range map[string]*core.Request{
		"$ helm upgrade --install api ./api --timeout 5m \\\n  -n prod --set a=1\nError: UPGRADE FAILED: it did not go well": {
			ReleaseName: "api", Namespace: "prod", Set: []string{"a=1"}, IsUpgrade: true,
		},
		"I ran `helm install <release> . -n $NS --set a=1` twice":                                       {Set: []string{"a=1"}},
		"version.BuildInfo{Version:\"v3.19.0\", GitTreeState:\"clean\"}\nServer Version: v1.31.2-eks-1": {HelmVersion: "3.19.0", KubeVersion: "1.31"},
		"Helm version: 2.16.1":          nil,
		"helm install fails every time": nil,
	} {
		assert.Equal(t, want, core.Identify(text).Request, text)
	}
}

const callsHelpers = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: {{ include \"web.serviceAccountName\" . }}\n" +
	"  labels: {{- include \"web.labels\" . | nindent 4 }}\n"

func TestStandInsGiveWayToThePersonsHelpers(t *testing.T) {
	engine := core.New(core.Options{})
	rendered := func(layout *core.Layout) string {
		rendering, err := engine.Render(layout.Request)
		require.NoError(t, err)
		return rendering.YAML
	}
	_, layout := pasteInto(t, engine, callsHelpers+"\nMy values:\n\nserviceAccount:\n  create: true\n")
	assert.Subset(t, layout.Files[len(layout.Files)-1].Helpers, []string{"web.serviceAccountName", "web.labels"})
	assert.Contains(t, rendered(layout), "name: release-name-example\n  labels:\n    helm.sh/chart: example-0.1.0\n")

	_, layout = pasteInto(t, engine, `{{ define "web.labels" }}own: label{{ end }}{{ define "web.serviceAccountName" }}own{{ end }}`)
	assert.Equal(t, []string{"chart/templates/_stand-ins.tpl"}, layout.Obsolete)
	assert.Contains(t, rendered(layout), "own: label")
}

func TestNoStandInHidesTheMistake(t *testing.T) {
	for _, rest := range []string{
		"\nError: template: no template \"web.labels\" associated with template \"gotpl\"\n",
		"\nMy helpers:\n\n{{ define \"site.labels\" }}a: b{{ end }}\n",
	} {
		engine := core.New(core.Options{})
		_, layout := pasteInto(t, engine, callsHelpers+rest)
		assert.Contains(t, firstFinding(t, engine, layout).Message, "`web.labels`", rest)
	}
}

func TestASecondPasteLosesNothing(t *testing.T) {
	for _, pair := range []struct {
		first, second string
		want          []string
	}{
		{pastedApplication, strings.Replace(pastedApplication, "web", "api", 1), []string{"application-2.yaml"}},
		{pastedApplication, pastedApplication + "  project: a\n", []string{"application.yaml", "versions/application.yaml.1"}},
		{pastedTemplate, pastedTemplate + "spec: {}\n", []string{"chart/templates/service.yaml", "versions/service.yaml.1"}},
		{"replicas: 2\n", "replicas: 3\n", []string{"values.yaml", "versions/values.yaml.1"}},
		{"replicas: 2\n", "image: web\n", []string{"values-2.yaml"}},
		{"replicas: 2\n", "Error: it went all wrong\n", nil},
		{"resources: [../base]\n", "resources: [a.yaml]\n", []string{"base/kustomization.yaml"}},
	} {
		engine := core.New(core.Options{})
		_, before := pasteInto(t, engine, pair.first)
		_, after := pasteInto(t, engine, pair.second)
		assert.Equal(t, pair.want, pathsOf(after))
		assert.True(t, slices.ContainsFunc(slices.Concat(before.Files, after.Files), func(file core.PlacedFile) bool {
			text, _ := engine.Read(file.Name)
			return string(text) == pair.first
		}), pair.first)
	}
}

func TestPlaceTakesCorrections(t *testing.T) {
	engine := core.New(core.Options{})
	layout, err := engine.Place("", core.Paste{Pieces: []core.Piece{{Kind: "template", Text: "a: 1\n"}, {Kind: "values", Text: "resources: [pods]\n"}}})
	require.NoError(t, err)
	assert.Equal(t, []string{"chart/templates/template.yaml", "values.yaml"}, pathsOf(layout))
	assert.Equal(t, []string{"values.yaml"}, layout.Request.ValueFiles)
	_, err = engine.Place("", core.Paste{Pieces: []core.Piece{{Kind: "values", Name: "../a.yaml"}}})
	assert.ErrorContains(t, err, "cannot name a file")
}

func TestASelectionInBackticksKeepsItsFirstLine(t *testing.T) {
	paste := core.Identify("It fails:\n`{\n  \"apiVersion\": \"v1\",\n  \"kind\": \"ConfigMap\"\n}`\n")
	require.Len(t, paste.Pieces, 1)
	assert.JSONEq(t, `{"apiVersion": "v1", "kind": "ConfigMap"}`, paste.Pieces[0].Text)
}

// Whatever the text, each of its words is in a file or in what was left out, and each file has a path of its own.
func FuzzPaste(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/pastes.txtar")
	require.NoError(f, err)
	for _, report := range archive.Files {
		f.Add(string(report.Data))
	}
	for _, paste := range pastes {
		f.Add(paste.text + "\xff```{{ `helm template '")
	}
	words := regexp.MustCompile(`[a-z]{3,}`)
	// What a reader of Markdown does not see either, and the lines that only part two files. One backtick may open a fence too.
	markup := regexp.MustCompile("(?s:<!--.*-->)|(?m:^\\s*`\\w+\\s*$)|(?:```|~~~|---|//|#).*")
	f.Fuzz(func(t *testing.T, text string) {
		paste := core.Identify(text)
		kept := fmt.Sprint(paste.Pieces, paste.LeftOut)
		for _, word := range words.FindAllString(markup.ReplaceAllString(text, ""), -1) {
			require.Contains(t, kept, word)
		}
		layout, err := core.New(core.Options{}).Place("", *paste)
		require.NoError(t, err)
		require.Len(t, pathsOf(layout), len(paste.Pieces))
		seen := map[string]bool{}
		for _, file := range layout.Files {
			require.True(t, fs.ValidPath(file.Name) && !seen[file.Name], file.Name)
			seen[file.Name] = true
		}
	})
}
