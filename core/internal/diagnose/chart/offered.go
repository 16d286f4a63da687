package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// filesUse matches a use of a chart's .Files, with the start of the name that it asks for, where that is written out.
var filesUse = source.Pattern(`^[."]Files\b(?:\.\w+ +(?:\( *printf +)?"([^"*?\[{%\\]*))?`)

// readAskedFor reads the other files in a chart's folder that a job could ask for, so that it depends on them. Helm
// loads them all, and among them are often the values files of every environment.
func readAskedFor(files *source.Workspace, job helm.Job) {
	// Helm ignores this one, and we try what it would do.
	starts := []string{"values.yml"}
	for _, file := range job.ValueFiles {
		starts = append(starts, startsOf(file)...)
	}
	for _, set := range job.Sets {
		if starts = append(starts, startsIn(set.Text.Text())...); set.Kind == helm.SetFile {
			starts = append(starts, "")
		}
	}
	var left []*source.File
	for charts := []*helm.Chart{job.Chart}; len(charts) > 0; charts = append(charts[1:], charts[0].Subcharts...) {
		starts = append(append(starts, startsOf(charts[0].ValuesFile)...), startsOf(charts[0].ChartFile)...)
		for _, template := range charts[0].Templates {
			starts = append(starts, startsOf(template.File)...)
		}
		for _, other := range charts[0].Files {
			left = append(left, other.File)
		}
	}
	// What is asked for may be given to tpl, and ask for more.
	for len(starts) > 0 {
		var further []string
		left = slices.DeleteFunc(left, func(file *source.File) bool {
			name := "/" + file.Name
			if !slices.ContainsFunc(starts, func(start string) bool { return strings.Contains(name, "/"+start) }) {
				return false
			}
			if further = append(further, startsOf(file)...); file.Role == source.Written {
				files.IsFile(file.Name)
			}
			return true
		})
		starts = further
	}
}

type startsKey struct{}

func startsOf(file *source.File) []string {
	if file == nil {
		return nil
	}
	return source.Memo(file, startsKey{}, func() []string { return startsIn(file.Text()) })
}

func startsIn(text string) (starts []string) {
	for at := 0; ; at += len("Files") {
		next := strings.Index(text[at:], "Files")
		if next < 0 {
			return starts
		}
		// The pattern alone would take long over a whole chart.
		at += next
		if match := filesUse().FindStringSubmatch(text[max(0, at-1):]); match != nil && strings.Contains(match[1], "./") {
			starts = append(starts, "") // it may be cleaned to any name
		} else if match != nil {
			starts = append(starts, match[1])
		}
	}
}
