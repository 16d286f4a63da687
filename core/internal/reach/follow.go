// Package reach says which value of a chart reaches which field, on any branch and without running a template.
// Readable is the part that every check needs. Analyse adds how and where, and is only in the second wasm.
package reach

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// Templated lists the strings that hold a template, in some values and in the charts' defaults.
func Templated(mounts []*Mount, values map[string]any) []string {
	found := map[string]bool{}
	collectTemplated(values, found)
	for _, mounted := range mounts {
		collectTemplated(mounted.Chart.Defaults, found)
	}
	return slices.Sorted(maps.Keys(found))
}

func collectTemplated(data any, found map[string]bool) {
	switch data := data.(type) {
	case string:
		if strings.Contains(data, "{{") {
			found[data] = true
		}
	case []any:
		for _, item := range data {
			collectTemplated(item, found)
		}
	case map[string]any:
		for key, value := range data {
			collectTemplated(key, found)
			collectTemplated(value, found)
		}
	}
}

// Readable returns what the charts can read of their values. Any of the templated strings may reach a tpl.
func Readable(library *tmpl.Library, mounts []*Mount, templated []string) static.Cursor {
	_, cursor := follow(library, mounts, templated, nil)
	return cursor
}

// follow runs the static pass. Given a function for what each file prints, it records the steps.
func follow(library *tmpl.Library, mounts []*Mount, templated []string, printed func(helm.File, *static.Shape)) (*static.Analysis, static.Cursor) {
	set, unparsed := tmpl.NewSet(library), false
	for _, mounted := range slices.Backward(mounts) {
		for _, file := range slices.Backward(mounted.Chart.Templates) {
			unparsed = set.Add(path.Join(mounted.dir, file.Path), library.Parse(file.File)) != nil || unparsed
		}
	}
	analysis := static.New(set)
	if analysis.Records = printed != nil; unparsed {
		return analysis, static.Everything()
	}
	subcharts, isPartial := map[*Mount]map[string]any{}, false
	for _, mounted := range slices.Backward(mounts) {
		values := analysis.Root.At(mounted.Prefix)
		context := static.NewContext(map[string]any{
			"Values": values, "Subcharts": subcharts[mounted], "Chart": map[string]any{"Name": path.Base(mounted.dir)},
			"Template": map[string]any{"BasePath": path.Join(mounted.dir, "templates")},
		})
		if parent := mounted.parent; parent != nil {
			if subcharts[parent] == nil {
				subcharts[parent] = map[string]any{}
			}
			subcharts[parent][mounted.entry.Key()] = context
			linkDependency(analysis.Root, mounted)
		}
		if mounted.Chart.IsAbsent() {
			values.Note(static.Whole)
			isPartial = true
		}
		for _, file := range slices.Backward(mounted.Chart.Templates) {
			if file.IsPartial() || mounted.Chart.IsLibrary() {
				continue
			}
			if output := analysis.Follow(path.Join(mounted.dir, file.Path), context); printed != nil {
				printed(file, output)
			}
		}
	}
	// A helper of a chart that is not at hand may read anything.
	if isPartial && analysis.LacksTemplate {
		return analysis, static.Everything()
	}
	analysis.Finish(templated, func() []string { return templatedFiles(mounts) })
	return analysis, analysis.Root.Cursor()
}

// templatedFiles gives the texts that a chart may hand to tpl.
func templatedFiles(mounts []*Mount) (texts []string) {
	for _, mounted := range mounts {
		for _, file := range mounted.Chart.Files {
			if text := file.File.Raw(); strings.Contains(text, "{{") && (strings.Contains(text, "Values") || strings.Contains(text, "include")) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// linkDependency records what Helm itself reads for a subchart: globals, conditions, tags and imports.
func linkDependency(root *static.Use, child *Mount) {
	above, own := root.At(child.parent.Prefix), root.At(child.Prefix)
	global := source.Path{"global"}
	above.At(global).FlowsTo(own.At(global))
	for condition := range strings.SplitSeq(child.entry.Condition, ",") {
		above.At(dotted(condition)).Note(static.Tested)
	}
	for _, tag := range child.entry.Tags {
		root.At(source.Path{"tags", tag}).Note(static.Tested)
	}
	for _, imported := range child.entry.ImportValues {
		if name, isExport := imported.(string); isExport {
			own.At(source.Path{"exports", name}).Note(static.Whole)
		} else if link, isLink := imported.(map[string]any); isLink {
			own.At(dotted(fmt.Sprint(link["child"]))).FlowsTo(above.At(dotted(fmt.Sprint(link["parent"]))))
		}
	}
}

func dotted(text string) (steps source.Path) {
	for key := range strings.FieldsFuncSeq(text, func(char rune) bool { return char == '.' || char == ' ' }) {
		steps = append(steps, key)
	}
	return steps
}
