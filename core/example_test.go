package core_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"leadline/core"
)

func shopEngine() (*core.Engine, core.Request) {
	files := fstest.MapFS{
		"chart/Chart.yaml":  {Data: []byte("apiVersion: v2\nname: shop\nversion: 1.0.0\n")},
		"chart/values.yaml": {Data: []byte("greeting: hello\n")},
		"chart/templates/settings.yaml": {Data: []byte(`apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
data:
  greeting: {{ .Values.greeting }}
`)},
		"prod.yaml": {Data: []byte("greeting: welcome\n")},
	}
	return core.New(core.Options{FS: files}), core.Request{Targets: []string{"chart"}, ValueFiles: []string{"prod.yaml"}}
}

func ExampleEngine_Check() {
	engine, request := shopEngine()
	engine.Write("prod.yaml", []byte("# For production.\ngreeting: \"not closed\n"))
	report, err := engine.Check(request)
	if err != nil {
		log.Fatal(err)
	}
	first := report.Findings[0]
	fmt.Printf("%s:%d: %s\n", first.Cause.File, first.Cause.Line, first.Rule)
	// Output: prod.yaml:2: yaml-syntax
}

func ExampleEngine_Render() {
	engine, request := shopEngine()
	rendering, err := engine.Render(request)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(rendering.YAML)
	// Output:
	// ---
	// # Source: shop/templates/settings.yaml
	// apiVersion: v1
	// kind: ConfigMap
	// metadata:
	//   name: shop
	// data:
	//   greeting: welcome
}

func ExampleEngine_Fix() {
	engine := core.New(core.Options{})
	engine.Write("team.yaml", []byte("apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  lables: {team: web} # ours\n"))
	repair, err := engine.Fix(core.Request{Targets: []string{"team.yaml"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", repair.Changes[0].After)
	// Output:
	// apiVersion: v1
	// kind: Namespace
	// metadata:
	//   name: shop
	//   labels: {team: web} # ours
}

func ExampleEngine_Values() {
	engine, request := shopEngine()
	values, err := engine.Values(request)
	if err != nil {
		log.Fatal(err)
	}
	for _, value := range values.Sets[0].Values {
		fmt.Println(value.Path, "is", value.Value, "from", value.Origin.File, "over", value.Overrides[0].File)
	}
	// Output: greeting is welcome from prod.yaml over chart/values.yaml
}

func ExampleEngine_Why() {
	engine, request := shopEngine()
	explanation, err := engine.Why(request, "ConfigMap/shop:data.greeting")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(explanation.Templates[0].File, explanation.Templates[0].Line)
	fmt.Println(explanation.Values[0].File, explanation.Values[0].Line)
	// Output:
	// chart/templates/settings.yaml 6
	// prod.yaml 1
}
