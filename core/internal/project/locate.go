package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/identify"
	"leadline/core/internal/source"
)

// Names lists the folders and files that the resources of a target name; see deploy.Walk.Names.
type Names func(target Target, interest string, leadsOn func(name string) bool) []string

// Locator says how one file is put to use. It is not safe for concurrent use.
type Locator struct {
	*Index
	file *source.File
	kind identify.Kind
	// takers gives the charts, kustomizations and files of resources that name a file or a folder.
	takers map[string][]string
	// variants gives the chart, with that environment, for each values file beside one that no resource names.
	variants map[string]Target
	// environments holds the answers of environmentsOf, and tops what nothing needs to take in.
	environments map[string][]Target
	tops         func() []string
}

// Locate reads all YAML in the query's Home.
func (q Query) Locate(file *source.File, names Names) *Locator {
	return q.locate(file.Name, names).For(file)
}

// LocateAll takes a little longer, and then serves For any file.
func (q Query) LocateAll(names Names) *Locator { return q.locate("", names) }

// For gives the same for another file.
func (l *Locator) For(file *source.File) *Locator {
	other := *l
	other.file, other.kind = file, identify.Of(file.Name, file.Text())
	return &other
}

func (q Query) locate(interest string, names Names) *Locator {
	l := &Locator{Index: q.Build(q.Home, MaxEntries), takers: map[string][]string{}, variants: map[string]Target{}, environments: map[string][]Target{}}
	l.tops = sync.OnceValue(func() []string {
		return slices.Concat(l.wholeCharts(), slices.DeleteFunc(slices.Clone(l.kustomizations), func(dir string) bool { return !l.isWholeKustomization(dir) }))
	})
	known := map[[2]string]bool{}
	add := func(taker string, names []string) {
		for _, name := range names {
			if name != taker && !known[[2]string{taker, name}] {
				l.takers[name], known[[2]string{taker, name}] = append(l.takers[name], taker), true
			}
		}
	}
	for _, taker := range slices.Sorted(maps.Keys(l.takes)) {
		add(taker, l.takes[taker])
	}
	printsResources := func(name string) bool { return slices.Contains(l.charts, name) && l.givesResources(name) }
	// Those that name the file themselves come first.
	var further []string
	for _, name := range l.documents {
		if document, err := l.files.File(name); err == nil && l.resources.Holds(document) {
			named := names(l.target(name), interest, func(string) bool { return false })
			if add(name, named); slices.ContainsFunc(named, printsResources) {
				further = append(further, name)
			}
		}
	}
	for _, chart := range l.charts {
		if len(l.takers[chart]) == 0 && printsResources(chart) {
			further = append(further, l.usesOf(chart)...)
		}
	}
	for _, name := range further {
		add(name, names(l.target(name), interest, printsResources))
	}
	return l
}

// usesOf names the environments of a chart by their values files, or else the chart.
func (l *Locator) usesOf(chart string) (names []string) {
	for _, use := range l.uses(l.target(chart)) {
		if use.Values != "" {
			l.variants[use.Values], names = use, append(names, use.Values)
		}
	}
	if names == nil {
		return []string{chart}
	}
	return names
}

// environmentsOf gives a chart that nothing takes in with each of its environments.
func (l *Locator) environmentsOf(chart string) []Target {
	uses, isKnown := l.environments[chart]
	if !isKnown && len(l.takers[chart]) == 0 {
		for _, name := range l.usesOf(chart) {
			if name != chart {
				uses = append(uses, l.target(name))
			}
		}
		l.environments[chart] = uses
	}
	return slices.Clone(uses)
}

func (l *Locator) target(name string) Target {
	if variant, isKnown := l.variants[name]; isKnown {
		return variant
	}
	target := Query{Files: l.files}.Named(name)
	target.Found = true
	return target
}

// Users returns the targets that take the file in. It reports false if the folder was too large to find them all.
func (l *Locator) Users() ([]Target, bool) {
	chart := chartAround(l.files, l.file.Name)
	uses := l.above(l.file.Name, l.target(l.file.Name).Name, chart)
	if inner, _ := source.Relative(chart, l.file.Name); chart != "" && isChartsOwn(inner) {
		uses = append(uses, l.environmentsOf(chart)...)
	}
	for _, other := range l.charts {
		uses = append(uses, slices.DeleteFunc(l.environmentsOf(other), func(one Target) bool {
			return one.Values != l.file.Name && !slices.Contains(one.Layers, l.file.Name)
		})...)
	}
	return uses, !l.cut
}

// Uses returns the targets whose checks find the file's mistakes, and those that are worth rendering beside it.
func (l *Locator) Uses() (checks, previews []Target) {
	name, chart := l.file.Name, chartAround(l.files, l.file.Name)
	itself := []Target{l.target(name)}
	inner, _ := source.Relative(chart, name)
	isPart := chart != "" && isChartsOwn(inner)
	switch {
	case identify.IsKustomization(path.Base(name)) && !isPart:
		own := []Target{l.target(path.Dir(name))}
		if l.file.YAML().First().Get("kind").Value() == "Component" {
			own = nil
		}
		above := l.above(path.Dir(name))
		return firstOf(above, own), slices.Concat(own, above)
	case l.kind.IsArgo() && !isPart:
		// A patch is nothing by itself, while a whole Application need not wait for all those that are listed with it.
		if above := l.above(name); len(above) > 0 && l.resources.Completeness(l.file.Text()) < 1 {
			return above, above
		}
		return itself, itself
	case !isPart && len(l.takers[name]) > 0:
		checks = l.above(name)
		return checks, checks
	case chart != "" && !isPart && l.couldBeValues() && l.looksLikeValuesOf(chart):
		checks = []Target{{Name: chart, Kind: Chart, Environment: Environment{Values: name}}}
		return checks, checks
	case chart != "" && (isPart || !strings.Contains("/"+inner, "/.")):
		own := []Target{l.target(chart)}
		if rootOf(l.files, chart, "Chart.yaml").Get("type").Value() == "library" {
			own = nil
		}
		above := l.above(chart, name)
		if own != nil {
			// A request cannot say which layers go together.
			above = append(above, slices.DeleteFunc(l.environmentsOf(chart), func(one Target) bool { return len(one.Layers) > 0 })...)
		}
		return firstOf(above, own), slices.Concat(above, own)
	case isYAML(name) && l.holdsObjects(l.file) && kustomizationIn(l.files, path.Dir(name)) == nil:
		return itself, itself
	}
	return nil, nil
}

func firstOf(preferred, fallback []Target) []Target {
	if len(preferred) > 0 {
		return preferred
	}
	return fallback
}

func isChartsOwn(inner string) bool {
	top, _, _ := strings.Cut(inner, "/")
	return slices.Contains([]string{
		"Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock", "values.yaml", "values.schema.json",
		".helmignore", "templates", "charts", "crds",
	}, top)
}

// above climbs from some names through all that takes them in. It stops at files of resources, since above those
// lies the whole repository.
func (l *Locator) above(names ...string) []Target {
	var tops []Target
	seen := map[string]bool{}
	for queue := slices.Clone(names); len(queue) > 0; queue = queue[1:] {
		for _, taker := range l.takers[queue[0]] {
			switch {
			case seen[taker]:
			case l.files.IsFile(taker) || len(l.takers[taker]) == 0 && slices.Contains(l.tops(), taker):
				tops = append(tops, l.target(taker))
			default:
				queue = append(queue, taker)
			}
			seen[taker] = true
		}
	}
	return tops
}

func (l *Locator) couldBeValues() bool {
	if chart := chartAround(l.files, l.file.Name); chart != "" {
		if inner, _ := source.Relative(chart, l.file.Name); isChartsOwn(inner) {
			return false
		}
	}
	return l.kind == identify.Values && isYAML(l.file.Name)
}

// looksLikeValuesOf tells values from the other YAML of a repository, and from the data that templates read.
func (l *Locator) looksLikeValuesOf(chart string) bool {
	name := l.file.Name
	if inner, inside := source.Relative(chart, name); inside {
		name = inner
	}
	return !strings.Contains("/"+name, "/.") && (strings.Contains(strings.ToLower(name), "values") || l.fit(l.file, chart) >= fitInside)
}

func (l *Locator) wholeCharts() []string {
	return slices.DeleteFunc(slices.Clone(l.charts), func(name string) bool { return !l.isWholeChart(name) })
}

// Charts returns those that the file could be given to as values, the likeliest first, and whether it looks like
// values of the first.
func (l *Locator) Charts() (charts []string, looksLikeValues bool) {
	if !l.couldBeValues() {
		return nil, false
	}
	charts, fits := l.wholeCharts(), map[string]float64{}
	for _, chart := range charts {
		fits[chart] = l.fit(l.file, chart)
	}
	slices.SortStableFunc(charts, func(a, b string) int { return cmp.Compare(fits[b], fits[a]) })
	return charts, len(charts) > 0 && l.looksLikeValuesOf(charts[0])
}
