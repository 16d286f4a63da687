package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/identify"
	"leadline/core/internal/source"
)

// scratchChart is the folder of the chart that is made around loose templates.
const scratchChart = "chart"

// Arrange says where the files at the top of the workspace belong, since a paste or a file picker gives no folders.
// The additions are the files that are then still wanting.
func (i *Inventory) Arrange() (moves, additions map[string]string) {
	moves, additions = map[string]string{}, map[string]string{}
	chart := i.chartFolder()
	for _, name := range i.loose {
		switch kind := i.Kinds[name]; {
		case strings.Contains(name, "/"):
		case kind == identify.Template:
			moves[name] = path.Join(chart, "templates", name)
		case kind == identify.Schema && chart != ".":
			moves[name] = path.Join(chart, "values.schema.json")
		case isArchiveName(name):
			if place := i.placeOfArchive(name); place != "" {
				moves[name] = place
			}
		}
	}
	if chart != "." && i.Kinds["Chart.yaml"] != "" {
		moves["Chart.yaml"] = path.Join(chart, "Chart.yaml")
	}
	for _, place := range moves {
		if definition := path.Join(chart, "Chart.yaml"); i.Kinds[definition] == "" && strings.HasPrefix(place, chart+"/templates/") {
			additions[definition] = "apiVersion: v2\nname: example\nversion: 0.1.0\nappVersion: \"1.0.0\"\n"
			if i.First(identify.Values) == "" && i.Kinds["values.yaml"] == "" {
				additions["values.yaml"] = ""
			}
		}
	}
	return moves, additions
}

// chartFolder gives the chart that takes loose templates.
func (i *Inventory) chartFolder() string {
	if i.Kinds[path.Join(scratchChart, "Chart.yaml")] != "" {
		return scratchChart
	}
	for _, target := range i.Targets {
		if target.Kind == identify.Chart && !isArchiveName(target.Name) {
			return target.Name
		}
	}
	return scratchChart
}

// placeOfArchive gives where a chart that depends on a packed one, or an Application, looks for it.
func (i *Inventory) placeOfArchive(archive string) string {
	name, version := i.packedChart(archive)
	if name == "" || strings.ContainsAny(name+version, `/\`) {
		return ""
	}
	base := name + "-" + version + ".tgz"
	for _, target := range i.Targets {
		if slices.ContainsFunc(i.dependencies(target), func(chart finding.ChartRef) bool { return chart.Name == name }) {
			return path.Join(target.Name, "charts", base)
		}
	}
	if slices.ContainsFunc(i.Targets, func(target Entry) bool { return target.Kind.IsArgo() || target.Kind == identify.Flux }) {
		return path.Join("charts", base)
	}
	return ""
}

func (i *Inventory) packedChart(archive string) (name, version string) {
	file, err := i.file(archive)
	if err != nil {
		return "", ""
	}
	for _, member := range file.Unpack().Members {
		if _, inner, _ := strings.Cut(member.Path, "/"); inner == "Chart.yaml" {
			return nameAndVersion(member.File)
		}
	}
	return "", ""
}

func nameAndVersion(definition *source.File) (name, version string) {
	if top := definition.YAML().First(); top.Get("name") != nil && top.Get("version") != nil {
		return top.Get("name").Text, top.Get("version").Text
	}
	return "", ""
}

// ChartOf gives the name and the version of a target that is a chart.
func (i *Inventory) ChartOf(target Entry) (name, version string) {
	if target.Kind != identify.Chart {
		return "", ""
	}
	if definition, err := i.file(path.Join(target.Name, "Chart.yaml")); err == nil {
		return nameAndVersion(definition)
	}
	return i.packedChart(target.Name)
}

// dependencies lists those of a chart in a folder.
func (i *Inventory) dependencies(target Entry) []finding.ChartRef {
	file, err := i.file(path.Join(target.Name, "Chart.yaml"))
	if err != nil || target.Kind != identify.Chart {
		return nil
	}
	var charts []finding.ChartRef
	for _, entry := range file.YAML().First().Get("dependencies").Items() {
		text := func(key string) string { return cmp.Or(entry.Get(key).Resolved(), &source.Node{}).Text }
		chart := finding.ChartRef{Repository: text("repository"), Name: text("name"), Version: text("version")}
		if !slices.Contains(charts, chart) {
			charts = append(charts, chart)
		}
	}
	return charts
}

// Missing lists the dependencies that could be fetched, and that nothing under the chart's "charts/" is named after.
func (i *Inventory) Missing(target Entry) []finding.ChartRef {
	return slices.DeleteFunc(i.dependencies(target), func(chart finding.ChartRef) bool {
		entries, _ := i.files.List(path.Join(i.root, target.Name, "charts"))
		isRemote := strings.HasPrefix(chart.Repository, "http") || strings.HasPrefix(chart.Repository, "oci://")
		return !isRemote || slices.ContainsFunc(entries, func(entry source.Entry) bool {
			version, named := strings.CutPrefix(entry.Name, chart.Name+"-")
			return entry.Name == chart.Name || named && strings.IndexAny(strings.TrimPrefix(version, "v"), "0123456789") == 0
		})
	})
}
