package identify

import (
	"path"
	"slices"
	"strings"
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
		case kind == Template:
			moves[name] = path.Join(chart, "templates", name)
		case kind == Schema && chart != ".":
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
		if target.Kind == Chart && !isArchiveName(target.Name) {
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
		if file, err := i.files.File(path.Join(target.Name, "Chart.yaml")); err == nil && target.Kind == Chart {
			for _, dependency := range file.YAML().First().Get("dependencies").Items() {
				if wanted := dependency.Get("name"); wanted != nil && wanted.Text == name {
					return path.Join(target.Name, "charts", base)
				}
			}
		}
	}
	if slices.ContainsFunc(i.Targets, func(target Target) bool { return target.Kind.IsArgo() }) {
		return path.Join("charts", base)
	}
	return ""
}

func (i *Inventory) packedChart(archive string) (name, version string) {
	file, err := i.files.File(archive)
	if err != nil {
		return "", ""
	}
	for _, member := range file.Unpack().Members {
		if _, inner, _ := strings.Cut(member.Path, "/"); inner == "Chart.yaml" {
			if top := member.File.YAML().First(); top.Get("name") != nil && top.Get("version") != nil {
				return top.Get("name").Text, top.Get("version").Text
			}
		}
	}
	return "", ""
}
