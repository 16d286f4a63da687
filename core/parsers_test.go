package core_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"path"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"leadline/core"
	"leadline/core/internal/kube/catalogue"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// The fuzz targets of the small parsers are in one package, so that one instrumented build serves all.

func seed(f *testing.F, texts ...string) {
	for _, text := range texts {
		f.Add(text)
	}
}

func FuzzPath(f *testing.F) {
	seed(f, "spec.ports[0].name", `a["b.c"][-1]`, `a\.b[c.d]`, `a\`, "[", `[""]..x`)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, _ := source.ParsePath(text)
		for _, written := range []source.Path{parsed, {text, text, 1}} {
			again, err := source.ParsePath(written.String())
			require.NoError(t, err)
			require.Equal(t, written, again)
		}
	})
}

func FuzzJSONEscapes(f *testing.F) {
	seed(f, `{"a": "x\/y"}`, `{"\ud83d\ude00": "\\/ \\\/"}`, `{"a": "\ud83d"}`, `{"a": "\/"`)
	f.Fuzz(func(t *testing.T, text string) {
		file := source.NewFile("a.json", text, source.Written)
		var before, after any
		if json.Unmarshal([]byte(file.Text()), &before) != nil {
			return
		}
		require.NoError(t, json.Unmarshal([]byte(file.AsYAML().Text()), &after))
		require.Equal(t, before, after)
	})
}

func FuzzScalars(f *testing.F) {
	seed(f, "500m", "-1.5Gi", "1e999999999", ".", "1 day 2h", "1h30m", "010.0.0.1/8", "::ffff:1.2.3.4")
	f.Fuzz(func(t *testing.T, text string) {
		if amount := object.ExactQuantity(text); amount != nil && !strings.ContainsAny(text[:1], "+-") {
			require.Zero(t, new(big.Rat).Add(amount, object.ExactQuantity("-"+text)).Sign())
		}
		duration, err := object.ParseDuration(text)
		if goes, refused := time.ParseDuration(text); refused == nil {
			require.NoError(t, err)
			require.Equal(t, goes, duration)
		}
		if address := object.ParseIP(text); address.IsValid() {
			require.Equal(t, address, object.ParseIP(address.String()))
		}
		if network := object.ParseCIDR(text); network.IsValid() {
			require.Equal(t, network, object.ParseCIDR(network.String()))
		}
	})
}

func FuzzSchemaLocation(f *testing.F) {
	f.Add("schemas/{{.Group}}/{{ .ResourceKind }}_{{.ResourceAPIVersion}}.json", "a.io/v1", "Widget")
	f.Add("schemas", "../v1", "a/../..")
	f.Add("{{.Other}}/{{{{.Group}}.json", "a.io/v1", "A")
	f.Fuzz(func(t *testing.T, location, apiVersion, kind string) {
		if catalogue.Validate(location) != nil {
			return
		}
		usual := catalogue.Names(location, "a.io/v1", "Widget", "1.34.0")
		for _, name := range catalogue.Names(location, apiVersion, kind, "1.34.0") {
			require.NotContains(t, name, "{{")
			require.Equal(t, strings.Count(path.Clean(usual[0]), "/"), strings.Count(path.Clean(name), "/"), "a manifest chose the folder")
		}
	})
}

func FuzzPastedCommand(f *testing.F) {
	seed(f, "a=b c", `a="b" | c`, "--set", "a=$(b),c=#d")
	f.Fuzz(func(t *testing.T, value string) {
		if value == "" || !utf8.ValidString(value) || strings.ContainsAny(value, "'`\\") || strings.Contains(value, "<!--") ||
			strings.ContainsFunc(value, func(char rune) bool { return !unicode.IsPrint(char) }) {
			return
		}
		request := core.Identify("```console\n$ helm template shop ./shop --set '" + value + "' -n shop\n```\n").Request
		require.NotNil(t, request)
		require.Equal(t, []string{value}, request.Set)
	})
}

const plainChart = "apiVersion: v2\nname: c\nversion: 1.0.0\n"

func FuzzValuesComments(f *testing.F) {
	seed(f, "# -- (int) The port\nport: 80 # inline\n", "## @param a.b The b\na:\n  b: 1\n  # c:\n  #   - d\n", "a: {}\n  # b: [\n#\r\n", "# @schema\n# type: x\n# @schema\nport:")
	f.Fuzz(func(t *testing.T, values string) {
		engine := core.New(core.Options{})
		engine.Write("c/Chart.yaml", []byte(plainChart))
		engine.Write("c/values.yaml", []byte(values))
		engine.Write("c/templates/a.yaml", []byte("a: {{ .Values.port }}\nb: {{ toJson .Values.a }}\n"))
		derived, err := engine.Schema(core.Request{Targets: []string{"c"}})
		require.NoError(t, err)
		require.NotContains(t, fmt.Sprint(derived.Unchecked), "bug in leadline")
		require.True(t, derived.JSON == "" && len(derived.Findings)+len(derived.Unchecked) > 0 || json.Valid([]byte(derived.JSON)))
	})
}

// slots are files with a place for the text of one parser: TEXT as it is, or QUOTED as a string.
var slots = []struct{ name, around, seed string }{
	{".leadline.yaml", "TEXT", "version: 1\nexclude: ['a/{b,c}']\nrules: {unknown-key: off}\ntargets:\n- {path: c, set: [a=1], setFile: [b=x], repos: {u: c}}\n"},
	{"baseline.json", "TEXT", `{"version": 1, "findings": [{"fingerprint": "a", "severity": "error", "deployments": ["c"]}, {}]}`},
	{"c/.helmignore", "TEXT", "# note\n*.tmp\n!/a/\n[a\n"},
	{"c/values.schema.json", "TEXT", `{"anyOf": [{"properties": {"a": {"$ref": "#"}}}, {"if": {"required": ["a"]}, "then": {"pattern": "a+"}}]}`},
	{"schemas/widget.json", "TEXT", `{"properties": {"spec": {"type": ["object", "null"], "oneOf": [{"required": ["a"]}], "properties": {"a": {"const": 2}}}}}`},
	{"a.yaml", "apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: a}\nspec:\n  schedule: QUOTED\n", "*/5 1-3,7 ? JAN mon"},
	{"a.yaml", "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a}\nspec:\n  hard:\n    memory: QUOTED\n", "512 MB"},
	{"a.yaml", "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec:\n  selector: TEXT\n", "{matchExpressions: [{key: a/b, operator: In, values: []}]}"},
	{"a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels:\n    QUOTED: QUOTED\n", "a.b/c d"},
	{"k/kustomization.yaml", "resources: [../widget.yaml]\npatches:\n- target:\n    labelSelector: QUOTED\n  patch: '[{op: remove, path: /spec}]'\n", "a in (b, c),!d"},
	{"k/kustomization.yaml", "resources:\n- QUOTED\n", "git@git.example:a/b.git//c?ref=v1"},
}

// Whatever stands in a slot, there is a report, and each place in it lies within its file.
func FuzzSlots(f *testing.F) {
	for i, slot := range slots {
		f.Add(uint8(i), slot.seed)
	}
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		slot := slots[int(which)%len(slots)]
		quoted, err := json.Marshal(text)
		require.NoError(t, err)
		files := map[string]string{
			"c/Chart.yaml": plainChart, "c/values.yaml": "a: {a: [1, b]}\n", "baseline.json": `{"version": 1, "findings": []}`,
			"widget.yaml": "apiVersion: a.io/v1\nkind: Widget\nmetadata: {name: a}\nspec: {a: 1, b: [c]}\n", "schemas/widget.json": "{}",
		}
		files[slot.name] = strings.NewReplacer("TEXT", text, "QUOTED", string(quoted)).Replace(slot.around)
		engine := core.New(core.Options{})
		for name, content := range files {
			engine.Write(name, []byte(content))
		}
		report, err := engine.Check(core.Request{Baseline: "baseline.json", SchemaLocations: []string{"schemas/{{.ResourceKind}}.json"}})
		require.NoError(t, err)
		require.NotContains(t, describe(report), "bug in leadline")
		for _, found := range report.Findings {
			require.NotEmpty(t, found.Cause.File)
			if content, isWritten := files[found.Cause.File]; isWritten {
				require.LessOrEqual(t, found.Cause.Line, found.Cause.EndLine)
				require.LessOrEqual(t, found.Cause.EndLine, 1+strings.Count(content, "\n")+strings.Count(content, "\r"))
			}
		}
	})
}
