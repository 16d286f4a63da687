package helm

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// maxInstances bounds the uses of charts in one job, which aliases multiply at each level.
const maxInstances = 2000

// instance is a chart while a job works out its dependencies. Copies for aliases share some of their parts, exactly
// as Helm's do, because that shows in the output.
type instance struct {
	chart    *Chart
	metadata *Metadata
	defaults map[string]any
	parent   *instance
	children []*instance
	disabled []*instance
	// entry is the dependency that bound the chart, or nil.
	entry   *Dependency
	imports []valuesImport
}

// valuesImport is an entry of import-values. Both paths start at the importing chart's values.
type valuesImport struct{ from, to source.Path }

func newInstance(chart *Chart, job *Job) *instance {
	made := &instance{chart: chart, metadata: chart.Metadata.clone(), defaults: job.omitted(chart.ValuesFile, chart.Defaults)}
	var children []*instance
	for _, subchart := range chart.Subcharts {
		children = append(children, newInstance(subchart, job))
	}
	made.adopt(children)
	return made
}

func (i *instance) adopt(children []*instance) {
	i.children = children
	for _, child := range children {
		child.parent = i
	}
}

func (i *instance) child(name string) *instance {
	for _, child := range i.children {
		if child.metadata.Name == name {
			return child
		}
	}
	return nil
}

// dir is the start of the names of the chart's templates.
func (i *instance) dir() string {
	if i.parent == nil {
		return i.metadata.Name
	}
	return i.parent.dir() + "/charts/" + i.metadata.Name
}

// count gives the number of instances from this one down, or some number past the limit.
func (i *instance) count() int {
	total := 1
	for _, child := range i.children {
		if total += child.count(); total > maxInstances {
			break
		}
	}
	return total
}

// MissingDependencies finds the entries of the root chart that have no subchart. Helm asks only for the name.
func MissingDependencies(chart *Chart, version *Version) *Failure {
	var missing, shown []string
	var at source.Span
	for index, entry := range chart.Metadata.Dependencies {
		if !slices.ContainsFunc(chart.Subcharts, func(sub *Chart) bool { return sub.Metadata.Name == entry.Name }) {
			if missing = append(missing, entry.Name); at.IsZero() {
				at = entryAt(chart.DependenciesFile, "dependencies", index, "name")
			}
			if !slices.Contains(shown, code(entry.Name)) {
				shown = append(shown, code(entry.Name))
			}
		}
	}
	if missing == nil {
		return nil
	}
	upstream := pick(version,
		"An error occurred while checking for chart dependencies. You may need to run `helm dependency build` to fetch missing dependencies",
		"an error occurred while checking for chart dependencies. You may need to run 'helm dependency build' to fetch missing dependencies",
	) + ": found in Chart.yaml, but missing in charts/ directory: " + strings.Join(missing, ", ")
	for _, hidden := range chart.Ignored {
		name := strings.TrimPrefix(hidden.Name, strings.TrimSuffix(chart.ChartFile.Name, "Chart.yaml"))
		if version, isIt := strings.CutPrefix(name, "charts/"+missing[0]); name == "charts" || isIt && (version == "" || version[0] == '-') {
			return fail(StageDependency, Invalid, hidden.Rule, upstream, "this pattern hides %s from Helm, and the chart depends on %s", code(name), shown[0])
		}
	}
	return fail(StageDependency, Invalid, at, upstream,
		"the chart depends on %s, which `charts/` does not hold; run `helm dependency build`", finding.Join(shown, "and")).
		needing(finding.NeedsChart)
}

// resolver decides which subcharts take part, under which names, and what their parents import from them.
type resolver struct {
	coalescer
	bound int
}

// complete fills values in place, and returns them.
func (r *resolver) complete(values map[string]any, chart *instance, keepNulls bool, prefix source.Path) map[string]any {
	r.keepNulls = keepNulls
	r.fill(values, chart, prefix)
	return values
}

// enable binds a chart's entries to its subcharts, and takes out those that tags and conditions switch off.
// At every depth, Helm puts the chart's defaults at the top of the root's values, and looks for conditions under
// prefix. Only the part under prefix is what a person would expect, but the rest supplies tags.
func (r *resolver) enable(chart *instance, values map[string]any, prefix source.Path) {
	entries := chart.metadata.Dependencies
	if entries == nil {
		return
	}
	r.bind(chart)
	if r.bound += chart.count(); r.bound > 10*maxInstances {
		return
	}
	values = r.complete(r.copyMap(values, false), chart, false, nil)
	off := map[string]bool{}
	for _, entry := range entries {
		if entry.Enabled, _ = isEnabled(entry, values, prefix); !entry.Enabled {
			off[entry.Name] = true
		}
	}
	var kept []*instance
	chart.disabled = nil
	for _, child := range chart.children {
		if off[child.metadata.Name] {
			chart.disabled = append(chart.disabled, child)
		} else {
			kept = append(kept, child)
			r.enable(child, values, prefix.With(child.metadata.Name))
		}
	}
	chart.metadata.Dependencies = nil
	for _, entry := range entries {
		if !off[entry.Name] {
			chart.metadata.Dependencies = append(chart.metadata.Dependencies, entry)
		}
	}
	chart.adopt(kept)
}

// bind makes a copy of a subchart for each entry that accepts it. A subchart that none accepts stays as it is.
func (r *resolver) bind(chart *instance) {
	var children []*instance
	for _, child := range chart.children {
		if !slices.ContainsFunc(chart.metadata.Dependencies, func(d *Dependency) bool { return d.Accepts(child.metadata) }) {
			children = append(children, child)
		}
	}
	for _, entry := range chart.metadata.Dependencies {
		if at := slices.IndexFunc(chart.children, func(c *instance) bool { return entry.Accepts(c.metadata) }); at >= 0 {
			children = append(children, r.copyFor(entry, chart.children[at]))
		}
		entry.Name = entry.Key()
	}
	chart.adopt(children)
}

func (r *resolver) copyFor(entry *Dependency, original *instance) *instance {
	copied := new(*original)
	copied.entry, copied.metadata = entry, new(*original.metadata)
	if r.version.has(helm4) {
		copied.metadata = original.metadata.clone()
		children := make([]*instance, len(original.children))
		for i, child := range original.children {
			children[i] = new(*child)
		}
		copied.adopt(children)
	}
	copied.metadata.Name = entry.Key()
	return copied
}

// isEnabled also gives the path of the condition or tag that switches the entry on, if one does.
func isEnabled(entry *Dependency, values map[string]any, prefix source.Path) (bool, source.Path) {
	for condition := range strings.SplitSeq(strings.TrimSpace(entry.Condition), ",") {
		path := prefix.With(dotted(condition)...)
		value, _ := path.In(values)
		if decision, decides := value.(bool); decides && condition != "" {
			return decision, path
		}
	}
	tags, _ := values["tags"].(map[string]any)
	if at := slices.IndexFunc(entry.Tags, func(tag string) bool { return tags[tag] == any(true) }); at >= 0 {
		return true, source.Path{"tags", entry.Tags[at]}
	}
	return !slices.ContainsFunc(entry.Tags, func(tag string) bool { return tags[tag] == any(false) }), nil
}

// Switches lists the paths of the conditions and tags that switch on a subchart, and the charts above it.
func (r *Result) Switches(scope *Scope) (paths []source.Path) {
	for ; scope != nil && scope.Parent != nil; scope = scope.Parent {
		if scope.Dependency == nil {
			continue
		}
		if _, path := isEnabled(scope.Dependency, r.Values, scope.Parent.Prefix); path != nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// dotted reads a path as Chart.yaml writes it: every dot separates.
func dotted(text string) source.Path {
	var path source.Path
	for key := range strings.SplitSeq(text, ".") {
		path = append(path, key)
	}
	return path
}

// importValues carries out import-values, deepest chart first. Whether or not it imports anything, a chart that lists
// a dependency has its defaults replaced by the whole merged tree, which changes what nulls do later.
func (r *resolver) importValues(chart *instance, prefix source.Path) {
	for _, child := range chart.children {
		r.importValues(child, prefix.With(child.metadata.Name))
	}
	if chart.metadata.Dependencies == nil {
		return
	}
	tree, imported := r.complete(map[string]any{}, chart, true, prefix), map[string]any{}
	for _, entry := range chart.metadata.Dependencies {
		for _, link := range takeImports(entry) {
			chart.imports = append(chart.imports, link)
			value, _ := link.from.In(tree)
			if table, isMap := value.(map[string]any); isMap {
				for _, key := range slices.Backward(link.to) {
					table = map[string]any{key.(string): table}
				}
				r.fillMap(imported, table, true)
			}
		}
	}
	if chart.defaults = tree; len(imported) > 0 {
		chart.defaults = r.copyMap(tree, false)
		r.fillMap(chart.defaults, imported, true)
	}
}

// takeImports reads an entry's import-values, and leaves them in the long form, in which templates see them.
func takeImports(entry *Dependency) []valuesImport {
	var links []valuesImport
	var long []any
	for _, written := range entry.ImportValues {
		var child, parent string
		switch written := written.(type) {
		case string:
			child, parent = "exports."+written, "."
		case map[string]any:
			child, parent = fmt.Sprint(written["child"]), fmt.Sprint(written["parent"])
		default:
			continue
		}
		link := valuesImport{from: dotted(entry.Name + "." + child)}
		if parent != "." {
			link.to = dotted(parent)
		}
		links, long = append(links, link), append(long, map[string]string{"child": child, "parent": parent})
	}
	entry.ImportValues = long
	return links
}
