//go:build !nokustomize

package reach

import (
	"maps"
	"slices"
	"strings"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// Each is the step of a path that stands for every item of a list, or every key of a map. It prints as [*].
var Each any = static.Each{}

// Analysis is what the templates of a chart and all its subcharts may do with their values. Paths start at the top
// chart's values. It does not change, so it is safe for concurrent use.
type Analysis struct {
	Mounts []*Mount
	// Defaults are the merged defaults, with every subchart switched on.
	Defaults map[string]any
	// Opaque is set if the templates cannot be followed, so that any value may be read in any way: one does not
	// parse, a helper is in a chart that is not at hand, or the work ran into its limit.
	Opaque bool
	// RunsStrings is set if the chart calls tpl, so that a string of the values can read any other value.
	RunsStrings bool
	// Examples are all that the values files have commented out, in the order written.
	Examples []Example

	cursor   static.Cursor
	paths    map[*static.Use]source.Path
	reads    map[*static.Use][]Read
	landings map[*static.Use][]Landing
	guards   map[*static.Step]*Guard
	notes    *notes
}

// Analyse follows a chart. The strings of some values, which may be nil, count among those that tpl may be given.
func Analyse(library *tmpl.Library, version *helm.Version, chart *helm.Chart, values map[string]any) *Analysis {
	a := &Analysis{
		Mounts: Mounts(chart), Defaults: helm.Merge(helm.Job{Chart: switchedOn(chart), Version: version}).Values,
		paths: map[*static.Use]source.Path{}, reads: map[*static.Use][]Read{}, landings: map[*static.Use][]Landing{},
		guards: map[*static.Step]*Guard{}, notes: &notes{},
	}
	var outputs, manifests []*static.Shape
	followed, cursor := follow(library, a.Mounts, Templated(a.Mounts, values), func(file helm.File, output *static.Shape) {
		if outputs = append(outputs, output); !strings.HasSuffix(file.Path, "NOTES.txt") {
			manifests = append(manifests, output)
		}
	})
	a.cursor, a.Opaque, a.RunsStrings = cursor, len(cursor.Uses()) == 0 || followed.IsCutShort(), followed.RunsStrings()
	if !a.Opaque {
		importUnknown(followed.Root, a.Mounts)
		a.cursor = followed.Root.Cursor()
	}
	a.name(followed.Root, nil)
	reader := reader{Analysis: a, seen: map[*static.Term]bool{}, noted: map[site][][]any{}}
	for _, output := range slices.Concat(outputs, followed.Strings) {
		reader.templates(output, nil)
	}
	tracer := newTracer(a)
	for _, output := range manifests {
		a.land(tracer.flows(output))
	}
	// A subchart's comments come first, so that its parent's replace them.
	for _, mounted := range slices.Backward(a.Mounts) {
		a.readComments(mounted)
	}
	return a
}

// importUnknown counts all as read where values are imported from a chart that is not at hand, since any key may come.
func importUnknown(root *static.Use, mounts []*Mount) {
	for _, mounted := range mounts {
		if !mounted.Chart.IsAbsent() || mounted.parent == nil {
			continue
		}
		for _, imported := range mounted.entry.ImportValues {
			link, _ := imported.(map[string]any)
			target, _ := link["parent"].(string)
			root.At(mounted.parent.Prefix.With(dotted(target)...)).Note(static.Whole)
		}
	}
}

// switchedOn returns a chart whose dependencies have no conditions.
func switchedOn(original *helm.Chart) *helm.Chart {
	chart := *original
	chart.Metadata, chart.Subcharts = new(*original.Metadata), nil
	chart.Metadata.Dependencies = nil
	for _, entry := range original.Metadata.Dependencies {
		if entry != nil {
			entry = new(*entry)
			entry.Condition, entry.Tags = "", nil
			chart.Metadata.Dependencies = append(chart.Metadata.Dependencies, entry)
		}
	}
	for _, subchart := range original.Subcharts {
		chart.Subcharts = append(chart.Subcharts, switchedOn(subchart))
	}
	return &chart
}

func (a *Analysis) name(use *static.Use, path source.Path) {
	a.paths[use] = path
	for step, inner := range use.Below() {
		a.name(inner, path.With(step))
	}
}

// Value is what is known of one path. Its Cursor says whether and how it is read, and which keys templates name in it.
type Value struct {
	static.Cursor
	Path source.Path

	analysis *Analysis
	parent   *Value
	notes    *notes
}

// At returns the value at a path, whose steps are keys, indexes or Each. Nothing need read it.
func (a *Analysis) At(path ...any) *Value {
	return (&Value{Cursor: a.cursor, analysis: a, notes: a.notes}).At(path...)
}

// At moves down a path.
func (v *Value) At(path ...any) *Value {
	for _, step := range path {
		v = &Value{Cursor: v.Cursor.At(step), Path: v.Path.With(step), analysis: v.analysis, parent: v, notes: v.notes.at(step)}
	}
	return v
}

// Below lists the values one step down that a template names or a values file declares, then Each if they are ranged over.
func (v *Value) Below() (below []*Value) {
	if v.Repeats() {
		return nil
	}
	keys := v.Keys()
	standard, _ := v.Default()
	entries, _ := standard.(map[string]any)
	keys = slices.AppendSeq(keys, maps.Keys(entries))
	if v.notes != nil {
		keys = slices.AppendSeq(keys, maps.Keys(v.notes.keys))
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		below = append(below, v.At(key))
	}
	if v.TakesAnyKey() {
		below = append(below, v.At(Each))
	}
	return below
}

// Repeats reports whether the value is read as one that holds it is, since a template copies a map into itself. Below
// ends there, unless a values file declares the value.
func (v *Value) Repeats() bool {
	uses := v.Uses()
	for outer := v.parent; outer != nil && v.notes == nil; outer = outer.parent {
		if slices.ContainsFunc(outer.Uses(), func(use *static.Use) bool { return slices.Contains(uses, use) }) {
			return true
		}
	}
	return false
}

// mostValues bounds All.
const mostValues = 100_000

// All lists the values that Below leads to, parents first.
func (a *Analysis) All() (all []*Value) {
	var add func(*Value)
	add = func(parent *Value) {
		for _, value := range parent.Below() {
			if len(all) < mostValues {
				all = append(all, value)
				add(value)
			}
		}
	}
	add(a.At())
	return all
}

// Default returns what the value is if nobody sets it.
func (v *Value) Default() (value any, found bool) {
	if slices.Contains(v.Path, Each) {
		return nil, false
	}
	return v.Path.In(v.analysis.Defaults)
}
