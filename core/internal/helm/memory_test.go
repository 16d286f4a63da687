package helm_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core/internal/helm"
)

// In these, M stands for any map, K for any key, and V for any value.
var (
	someMaps = []string{
		"$.Values.a", "$.Values.b", "$.Values.a.m", "$.Values.b.m", "$.Values.sub", "$.Values.global", "$.Values.sub.global", "$.Values",
		"$own", `(dict "m" $.Values.a.m)`, "(first $.Values.list)", `(index $.Values "list" 0 "m")`, `(get $.Values "a")`, "$.Values.AsMap",
		"(deepCopy $.Values.a)", `(pick $.Values.b "m")`, "$.Subcharts.sub.Values", `($.Values.Table "b")`, "(first (first (chunk 1 $.Values.list)))",
	}
	someReads = []string{
		"{{ (M).K }}", "{{ M }}", "{{ toJson M }}", "{{ len M }}", "{{ if M }}full{{ end }}", "{{ empty (M).K }}", `{{ hasKey M "K" }}`,
		`{{ index M "K" }}`, `{{ dig "m" "K" "none" (merge (dict) M) }}`, "{{ keys M }}", `{{ pluck "K" M M }}`, `{{ omit M "K" | len }}`,
		"{{ range $k, $v := M }}{{ $k }}{{ kindOf $v }}{{ end }}", `{{ include "show" M }}`, `{{ template "show" M }}`, "{{ (M).K | typeOf }}",
		`{{ tpl $.Values.text M }}`, "{{ $.Values.list }}", `{{ $.Files.Get "data" }}`, "{{ $.Chart.Keywords }}", "{{ $.Chart.Annotations }}",
		"{{ $.Capabilities.KubeVersion }}", "{{ $.Release.IsUpgrade }}", "{{ $.shared }}", `{{ required "no" (M).K }}`, "{{ dict M 1 }}",
		`{{ dig "m" "K" "none" $.Values.a }}`, "{{ values M | len }}", "{{ compact (list M) | len }}",
		`{{ include "c/templates/_a.tpl" $ }}`, `{{ include "c/templates/_b.tpl" $ }}`, `{{ include "c/templates/_a.tpl" $ }}`,
		`{{ include "c/templates/_b.tpl" $ }}`, "{{ randAlpha 3 | len }}",
	}
	someWrites = []string{
		`{{ $_ := set M "K" V }}`, `{{ $_ := unset M "K" }}`, "{{ $_ := merge M M }}", "{{ $_ := mergeOverwrite M M }}", `{{ $_ := set $ "shared" M }}`,
		"{{ $_ := mergeOverwrite (dict) M M }}", `{{ $_ := set M "m" M }}`, `{{ $_ := set $own "m" M }}`, "{{ $_ := sortAlpha $.Chart.Keywords }}",
		`{{ $_ := set $.Values.a "t" 1 }}{{ M }}{{ $_ := unset $.Values.a "t" }}`,
		`{{ $_ := merge (dict "n" $.Chart.Annotations) (dict "n" (split "," "p,q")) }}`,
	}
	someValues = []string{"1", "2", `"s"`, "true", `""`}
	someFlags  = []string{
		"--set a.K=V", "--set b.K=V", "--set a.m.K=V", "--set b.m.K=V", "--set global.K=V", "--set sub.K=V", "--set list[0].m.K=V", "--set K=V",
		"--set a.K=null", "--set b.m.K=null", "--is-upgrade", "--kube-version 1.30.0", "--set-json a.m.x=-0.0", "--set-json a.m.x=0",
		"--set-json list=[{},{}]", "--set-literal 'text={{ .y }}'", `--set-literal 'text={{ define "show" }}own{{ end }}{{ include "show" . }}'`,
	}
)

func fillIn(random *rand.Rand, choices []string) string {
	text := choices[random.IntN(len(choices))]
	for _, blank := range []struct {
		forms   []string
		choices []string
	}{{[]string{" M", "(M"}, someMaps}, {[]string{".K", `"K`, " K"}, []string{"x", "y", "z"}}, {[]string{" V", "=V"}, someValues}} {
		for _, form := range blank.forms {
			parts := strings.Split(text, form)
			for text, parts = parts[0], parts[1:]; len(parts) > 0; parts = parts[1:] {
				if rest := parts[0]; rest != "" && rest[0] >= 'a' && rest[0] <= 'z' {
					text += form + rest // a longer name
				} else {
					text += form[:1] + blank.choices[random.IntN(len(blank.choices))] + rest
				}
			}
		}
	}
	return text
}

func randomTemplate(random *rand.Rand) string {
	parts := []string{"{{ $own := dict }}# "}
	for range 1 + random.IntN(3) {
		if random.IntN(4) == 0 {
			parts = append(parts, fillIn(random, someWrites))
		}
		parts = append(parts, fillIn(random, someReads))
	}
	return strings.Join(parts, "")
}

func outcomeOf(result *helm.Result) (lines []string) {
	for _, output := range result.Outputs {
		lines = append(lines, fmt.Sprint(output.Name, output.File.Text(), output.Err, result.Run.PrintedLists(output.Name)))
	}
	steps, allocated := result.Run.Usage()
	for _, failure := range result.Failures {
		// A walk of a map that holds itself ends in no fixed order.
		if failure.Reason == helm.OverLimit {
			return lines
		}
	}
	return append(lines, fmt.Sprint(steps, allocated, result.Run.Callers("show"), result.Run.Callers("gotpl"), result.ChangedValues()))
}

func TestAWarmRendererPrintsWhatAFreshOneDoes(t *testing.T) {
	const charts, edits = 150, 12
	spared, all := 0, 0
	for seed := range uint64(charts) {
		random := rand.New(rand.NewPCG(seed, 0))
		files := map[string]string{
			"c/Chart.yaml":            "{apiVersion: v2, name: c, version: 1.0.0, keywords: [b, a], annotations: {k: v}}",
			"c/values.yaml":           "{a: {x: 1, m: {x: 1}}, b: {y: 2, m: {y: 1}}, list: [{m: {}}, 2], global: {m: {z: 1}}, text: '{{ .x }}'}",
			"c/charts/sub/Chart.yaml": "{apiVersion: v2, name: sub, version: 1.0.0}",
			"c/templates/_show.tpl":   `{{ define "show" }}{{ .x }}{{ end }}`,
		}
		for i := range 6 {
			files[fmt.Sprintf("c/templates/%d.yaml", i)] = randomTemplate(random)
		}
		files["c/templates/_a.tpl"] = strings.ReplaceAll(randomTemplate(random), "c/templates/_a.tpl", "show")
		files["c/templates/_b.tpl"] = strings.NewReplacer("c/templates/_a.tpl", "show", "c/templates/_b.tpl", "show").Replace(randomTemplate(random))
		workspace, warm, release := workspaceOf(files), new(helm.Renderer), []string{"3", "4"}[seed%2]
		// A text that was not printed again is the very same string.
		printed := map[*byte]bool{}
		for range edits {
			switch random.IntN(10) {
			case 0:
				workspace.Write("c/templates/_show.tpl", `{{ define "show" }}`+fillIn(random, []string{"{{ .K }}"})+"{{ end }}")
			case 1:
				workspace.Write("c/templates/3.yaml", randomTemplate(random))
			case 2:
				workspace.Write("c/data", fmt.Sprint(random.Int()))
			}
			line := "c " + fillIn(random, someFlags) + " " + fillIn(random, someFlags)
			job, failure := jobFor(t, workspace, release, line)
			require.Nil(t, failure)
			got := warm.Render(job, helm.Mode{})
			require.Equal(t, outcomeOf(new(helm.Renderer).Render(job, helm.Mode{})), outcomeOf(got), "seed %d: %s\n%q", seed, line, files)
			for _, output := range got.Outputs {
				text := unsafe.StringData(output.File.Text())
				if all++; printed[text] {
					spared++
				}
				printed[text] = true
			}
		}
	}
	assert.Greater(t, spared, all/5, "of %d", all)
}
