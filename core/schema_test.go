package core_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core"
)

// shopWith returns an engine with the chart "chart", and the files of a txtar text.
func shopWith(files string) *core.Engine {
	engine := core.New(core.Options{})
	engine.Write("chart/Chart.yaml", []byte("{apiVersion: v2, name: shop, version: 1.0.0}"))
	for _, file := range txtar.Parse([]byte(files)).Files {
		engine.Write(file.Name, file.Data)
	}
	return engine
}

func schemaOfShop(t *testing.T, engine *core.Engine) *core.ChartSchema {
	schema, err := engine.Schema(core.Request{Targets: []string{"chart"}})
	require.NoError(t, err)
	return schema
}

func rulesWithValues(t *testing.T, engine *core.Engine, target, helm, values string) (rules []string) {
	engine.Write("mine.yaml", []byte(values))
	rendering, err := engine.Render(core.Request{Targets: []string{target}, ValueFiles: []string{"mine.yaml"}, HelmVersion: helm})
	require.NoError(t, err)
	for _, found := range rendering.Findings {
		rules = append(rules, found.Rule)
	}
	return rules
}

// Each file holds a chart, and under "admits" and "refuses" one set of values to a line.
func TestSchemaAdmitsAndRefuses(t *testing.T) {
	paths, err := filepath.Glob("testdata/schema/charts/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			require.NoError(t, err)
			engine := shopWith(string(txtar.Format(archive)))
			text := schemaOfShop(t, engine).JSON
			engine.Write("chart/values.schema.json", []byte(text))
			assert.Equal(t, text, schemaOfShop(t, engine).JSON, "a second run")
			admits, _ := engine.Read("admits")
			refuses, _ := engine.Read("refuses")
			for _, helm := range []string{"3", "4"} {
				for values := range strings.Lines(string(admits)) {
					assert.Empty(t, rulesWithValues(t, engine, "chart", helm, values), "Helm %s: %s", helm, values)
				}
				for values := range strings.Lines(string(refuses)) {
					assert.True(t, refusedBySchema(t, engine, helm, values), "Helm %s: %s", helm, values)
				}
			}
		})
	}
}

func refusedBySchema(t *testing.T, engine *core.Engine, helm, values string) bool {
	engine.Write("mine.yaml", []byte(values))
	rendering, err := engine.Render(core.Request{Targets: []string{"chart"}, ValueFiles: []string{"mine.yaml"}, HelmVersion: helm})
	require.NoError(t, err)
	return slices.ContainsFunc(rendering.Findings, func(found core.Finding) bool { return strings.Contains(found.Upstream, "specifications of the schema") })
}

const shopName = `
-- chart/templates/map.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: "{{ .Values.name }}"}}
`

func TestSchemaHoldsUnderAParent(t *testing.T) {
	engine := shopWith(shopName + `
-- mall/Chart.yaml --
{apiVersion: v2, name: mall, version: 1.0.0, dependencies: [{name: shop, version: 1.0.0, condition: "shop.install, shop.enabled"}]}
-- arcade/Chart.yaml --
{apiVersion: v2, name: arcade, version: 1.0.0, dependencies: [{name: shop, alias: till, condition: till.setup.on}, {name: bar, condition: shop.open}]}
`)
	engine.Write("chart/values.schema.json", []byte(schemaOfShop(t, engine).JSON))
	for _, name := range []string{"Chart.yaml", "values.schema.json", "templates/map.yaml"} {
		data, _ := engine.Read("chart/" + name)
		engine.Write("mall/charts/shop/"+name, data)
	}
	assert.Empty(t, rulesWithValues(t, engine, "mall", "4", "{global: {team: a}, shop: {enabled: true, name: b}}"))
	assert.Empty(t, rulesWithValues(t, engine, "mall", "4", "{shop: {install: true, setup: {on: true}}}"))
	assert.NotEmpty(t, rulesWithValues(t, engine, "mall", "4", "{shop: {nmae: b}}"))
	assert.NotEmpty(t, rulesWithValues(t, engine, "mall", "4", "{shop: {open: true}}"))
}

func TestSchemaDescribesValues(t *testing.T) {
	const values = `# Default values for the shop.

# -- (int) How many pods
# to run
# @default -- one for each zone
replicas: 1
## @section Images
## @param image.tag [string] The version
## @param image.pullSecrets Secrets for the registry
image:
  tag: ""
  ## e.g:
  ## pullSecrets:
  ##   - registry
  pullSecrets: []
# Limits for the container. For example:
# limits:
#   cpu: 1
resources: {}
  # requests:
  #   cpu: 1
# The pod's class
# priorityClassName: high

# One of:
# - fast, where disks allow it
mode: fast
script: |
  # not a comment
name: shop # what objects are called
# Log in with hunter2-x9Tq at first
password: hunter2-x9Tq
`
	want := map[string]string{
		"replicas": "How many pods to run", "image.tag": "The version", "image.pullSecrets": "Secrets for the registry",
		"resources": "Limits for the container.", "priorityClassName": "The pod's class", "mode": "One of: - fast, where disks allow it",
		"name": "what objects are called", "password": "Log in with ******** at first",
	}
	type schema struct {
		Description string
		Properties  map[string]schema
	}
	for form, recode := range forms {
		engine := shopWith(shopName)
		engine.Write("chart/values.yaml", []byte(recode(values)))
		// Helm 4 loads no chart with values in UTF-16.
		derived, err := engine.Schema(core.Request{Targets: []string{"chart"}, HelmVersion: "3"})
		require.NoError(t, err)
		text := derived.JSON
		var top schema
		require.NoError(t, json.Unmarshal([]byte(text), &top), form)
		got := map[string]string{}
		var collect func(prefix string, of schema)
		collect = func(prefix string, of schema) {
			for key, inner := range of.Properties {
				if collect(prefix+key+".", inner); inner.Description != "" {
					got[prefix+key] = inner.Description
				}
			}
		}
		collect("", top)
		assert.Equal(t, want, got, form)
		assert.NotContains(t, text, "hunter2", form)
	}
}

func TestSchemaIsOpenToAMissingDependency(t *testing.T) {
	const dependency = `
-- chart/Chart.yaml --
apiVersion: v2
name: shop
version: 1.0.0
dependencies:
  - {name: store, version: 1.0.0, repository: "https://charts.example.com", import-values: [{child: ports, parent: ports}]}
-- chart/templates/port.yaml --
# {{ .Values.ports.main }}
`
	withStore := func(engine *core.Engine) *core.Engine {
		schema := schemaOfShop(t, engine)
		require.NotEmpty(t, schema.Unchecked)
		assert.Equal(t, "store", schema.Unchecked[0].Chart.Name)
		engine.Write("chart/values.schema.json", []byte(schema.JSON))
		engine.Write("chart/charts/store/Chart.yaml", []byte("{apiVersion: v2, name: store, version: 1.0.0}"))
		engine.Write("chart/charts/store/values.yaml", []byte("{size: 1, ports: {main: 1, spare: 2}}"))
		engine.Write("chart/charts/store/templates/_name.tpl", []byte(`{{ define "store.name" }}{{ .Values.storeName }}{{ end }}`))
		return engine
	}
	engine := withStore(shopWith(dependency + shopName))
	assert.Empty(t, rulesWithValues(t, engine, "chart", "4", "{store: {size: 2}}"))
	assert.True(t, refusedBySchema(t, engine, "4", "{nmae: a}"))

	engine = withStore(shopWith(dependency + "-- chart/templates/name.yaml --\n# {{ include \"store.name\" . }}\n"))
	assert.Empty(t, rulesWithValues(t, engine, "chart", "4", "{storeName: a}"), "its helpers may read any key")
}

func TestSchemaOfABrokenChart(t *testing.T) {
	for files, rule := range map[string]string{
		"-- chart/templates/a.yaml --\n{{ if .Values.a }}\n": "template-syntax",
		"-- chart/values.yaml --\na: [\n":                    "yaml-syntax",
		"-- chart/Chart.yaml --\nname: shop\n":               "bad-input",
	} {
		schema := schemaOfShop(t, shopWith(files))
		assert.Empty(t, schema.JSON, files)
		require.NotEmpty(t, schema.Findings, files)
		assert.Equal(t, rule, schema.Findings[0].Rule, files)
	}
}

func TestSchemaNeedsNoValuesAndNoOldSchema(t *testing.T) {
	schema := schemaOfShop(t, shopWith(`
-- chart/values.schema.json --
{"broken
-- chart/templates/a.yaml --
# {{ required "set a name" .Values.name }}
`))
	assert.Empty(t, schema.Findings)
	assert.Contains(t, schema.JSON, `"name": {`)
}
