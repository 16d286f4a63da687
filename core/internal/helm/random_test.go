package helm_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// chartMaker makes small trees of charts whose few keys meet often, as nulls, scalars, maps, globals and subcharts.
type chartMaker struct {
	*rand.Rand
	files map[string]string
}

func (m chartMaker) one(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m chartMaker) values(tag string, depth int, subcharts []string) map[string]any {
	values := map[string]any{}
	for range m.IntN(4) {
		switch key, shape := m.one("a", "b", "on"), m.IntN(6); {
		case shape == 0:
			values[key] = nil
		case shape < 3 || depth == 0:
			values[key] = tag
			if key == "on" {
				values[key] = shape == 1
			}
		default:
			values[key] = m.values(tag, depth-1, nil)
		}
	}
	for i, name := range subcharts {
		if m.IntN(2) == 0 && name == "global" {
			values[name] = m.values(tag, 1, nil)
		} else if m.IntN(3) == 0 && name != "global" {
			values[name] = m.values(tag, depth, append([]string{"global"}, subcharts[i+1:]...))
		}
	}
	return values
}

// chart writes a chart, and gives the keys of all the subcharts below it.
func (m chartMaker) chart(folder, name string, depth int) []string {
	var keys []string
	var dependencies []any
	for i := range m.IntN(3) * min(depth, 1) {
		sub := fmt.Sprint(name, i)
		below := m.chart(folder+"/charts/"+sub, sub, depth-1)
		// Helm takes unlisted subcharts in a random order, so there is at most one.
		uses := max(i, m.IntN(3))
		for use := range uses {
			entry := map[string]any{"name": sub, "version": "1.0.0"}
			key := sub
			if use > 0 || m.IntN(3) == 0 {
				key = fmt.Sprint(sub, "-", use)
				entry["alias"] = key
			}
			entry["condition"] = m.one("", "", key+".on", "global.on,"+key+".on")
			// Imports that overlap write into each other's tables, where origins do not follow.
			if i+use == 0 && m.IntN(2) == 0 {
				entry["import-values"] = []any{map[string]any{"child": m.one("a", "b", "a.b"), "parent": m.one(".", "a", "b.a")}}
			}
			dependencies, keys = append(dependencies, entry), append(keys, key)
		}
		if uses == 0 {
			keys = append(keys, sub)
		}
		keys = append(keys, below...)
	}
	m.write(folder+"/Chart.yaml", map[string]any{"apiVersion": "v2", "name": name, "version": "1.0.0", "dependencies": dependencies})
	m.write(folder+"/values.yaml", m.values(name, 2, append([]string{"global"}, keys...)))
	m.files[folder+"/templates/a.yaml"] = "# {{ toJson .Values }}\n"
	return keys
}

func (m chartMaker) write(name string, data any) {
	text, _ := json.MarshalIndent(data, "", " ")
	m.files[name] = string(text)
}

func randomCharts(seed int) map[string]string {
	maker := chartMaker{rand.New(rand.NewPCG(uint64(seed), 0)), map[string]string{}}
	keys := maker.chart("c", "c", 2)
	maker.write("user.yaml", maker.values("user", 2, append([]string{"global"}, keys...)))
	return maker.files
}

func TestRandomChartsAgainstRealPrograms(t *testing.T) {
	programs := realPrograms(t)
	count, _ := strconv.Atoi(os.Getenv("CHARTS"))
	if len(programs) == 0 || count == 0 {
		t.Skip("needs HELM, and the number of charts in CHARTS")
	}
	for seed := range count {
		files := randomCharts(seed)
		folder := writeFolder(t, files)
		for release, program := range programs {
			got := render(t, new(helm.Renderer), workspaceOf(files), release, "c -f user.yaml")
			assert.Equal(t, runHelm(program, folder, "c -f user.yaml"), got, "Helm %s, seed %d", release, seed)
		}
	}
}

// Every string in the random charts is the name of the file's owner, so a value shows where it came from.
func TestOriginsStartWithTheWinner(t *testing.T) {
	checked := 0
	for seed := range 300 {
		job, failure := jobFor(t, workspaceOf(randomCharts(seed)), releases[seed%len(releases)], "c -f user.yaml")
		require.Nil(t, failure)
		result := helm.Merge(job)
		var visit func(path source.Path, value any)
		visit = func(path source.Path, value any) {
			entries, _ := value.(map[string]any)
			for key, entry := range entries {
				visit(path.With(key), entry)
			}
			if tag, isText := value.(string); isText {
				checked++
				origins := result.Origins(path)
				if assert.NotEmpty(t, origins, "seed %d: %s", seed, path) {
					assert.Equal(t, tag, origins[0].Node.Value(), "seed %d: %s", seed, path)
					assert.Equal(t, strings.HasPrefix(origins[0].File.Name, "user"), origins[0].User)
				}
			}
		}
		visit(nil, result.Values)
	}
	assert.Greater(t, checked, 1000)
}
