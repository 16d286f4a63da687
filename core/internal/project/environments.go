package project

import (
	"maps"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// The shares of a file's keys that a chart must have, to take the file for its values. One that lies outside its folder
// may well be for another chart, so there every level counts, and further off every setting.
const (
	fitInside = 0.5
	fitBeside = 0.75
)

// fewSettings can fit a chart by chance.
const fewSettings = 2

// Environment is a values file beside a chart.
type Environment struct {
	Values string
	// Layers are the other such files that set other keys, and so may be given with it. Rivals set much the same keys.
	Layers, Rivals []string
	// Beside names those and itself, whatever keys they set.
	Beside string
	// ByChance is set for a small file outside the chart that is like no other, and so may be another tool's.
	ByChance bool
}

// environments lists the files that set a chart's keys.
func (x *Index) environments(chart string) []Environment {
	if !isChartFolder(x.files, chart) {
		return nil
	}
	files := slices.Clone(x.looseValues()[chart])
	for _, name := range x.byOwner[chart] {
		if file, err := x.files.File(name); err == nil && x.isValuesIn(file, chart) {
			files = append(files, file)
		}
	}
	type peer struct {
		name                 string
		leaves               map[string]source.Path
		isEncrypted, isValid bool
	}
	peers, beside := make([]peer, len(files)), strings.Builder{}
	for i, file := range files {
		peers[i] = peer{file.Name, leaves(file), file.IsEncrypted(), file.YAML().Err == nil}
		if peers[i].isValid {
			beside.WriteString(file.Name + " ")
		}
	}
	var all []Environment
	for _, file := range peers {
		// Encrypted values are of no use by themselves, but say which keys they set.
		if file.isEncrypted {
			continue
		}
		one := Environment{Values: file.name, Beside: beside.String()}
		for _, other := range peers {
			switch {
			case other.name == file.name || !other.isValid:
			case !other.isEncrypted && overlap(file.leaves, other.leaves) >= 0.5:
				one.Rivals = append(one.Rivals, other.name)
			default:
				one.Layers = append(one.Layers, other.name)
			}
		}
		_, isInside := source.Relative(chart, file.name)
		one.ByChance = !isInside && len(file.leaves) <= fewSettings && !slices.ContainsFunc(one.Rivals, func(rival string) bool {
			return path.Dir(rival) == path.Dir(file.name) || path.Base(rival) == path.Base(file.name)
		})
		all = append(all, one)
	}
	return all
}

// looseValues gives each chart the files outside all charts and kustomizations that fit it best. Those that fit several
// equally stand under the empty name.
func (x *Index) looseValues() map[string][]*source.File {
	if x.loose != nil {
		return x.loose
	}
	x.loose, x.byOwner = map[string][]*source.File{}, map[string][]string{}
	for _, name := range x.names {
		if isYAML(name) && !x.taken[name] {
			owner := x.ownerOf(name)
			x.byOwner[owner] = append(x.byOwner[owner], name)
		}
	}
	charts := slices.DeleteFunc(slices.Clone(x.charts), func(chart string) bool { return !x.owners[chart] || x.taken[chart] || !x.isWholeChart(chart) })
	for _, name := range x.byOwner[""] {
		file, err := x.files.File(name)
		if err != nil || len(charts) == 0 || !couldBeValues(file) {
			continue
		}
		best, most := "", 0.0
		for _, chart := range charts {
			above, fit := path.Dir(chart), x.deepFit(file, chart)
			isBeside := path.Dir(name) == above || path.Dir(path.Dir(name)) == above
			switch {
			case fit < fitBeside || fit < 1 && !isBeside || fit < most:
			case fit == most:
				best = ""
			default:
				best, most = chart, fit
			}
		}
		if most > 0 {
			x.loose[best] = append(x.loose[best], file)
		}
	}
	return x.loose
}

// ownerOf gives the nearest chart or kustomization around a file, or nothing.
func (x *Index) ownerOf(name string) string {
	for dir := name; dir != x.top && dir != path.Dir(dir); {
		if dir = path.Dir(dir); x.owners[dir] {
			return dir
		}
	}
	return ""
}

func couldBeValues(file *source.File) bool {
	keys := topKeys(file)
	return len(keys) > 0 && (!slices.Contains(keys, "kind") || !slices.Contains(keys, "apiVersion")) && !isScaffolding(file)
}

// isValuesIn judges a file in a chart's folder. What the templates read as a file is data.
func (x *Index) isValuesIn(file *source.File, chart string) bool {
	inner, _ := source.Relative(chart, file.Name)
	first, _, _ := strings.Cut(inner, "/")
	if isChartsOwn(inner) || first == "tests" || !couldBeValues(file) {
		return false
	}
	templates := x.templatesOf(chart)
	return (!strings.Contains(templates, ".Files") || !strings.Contains(templates, `"`+first)) && x.fit(file, chart) >= fitInside
}

// hasBlanks reports whether a chart's defaults leave something empty that one of its environments fills in.
func (x *Index) hasBlanks(chart string, environments []Environment) bool {
	defaults := x.chartFile(chart, "values.yaml")
	return slices.ContainsFunc(environments, func(one Environment) bool {
		file, _ := x.files.File(one.Values) // it has been read
		return slices.ContainsFunc(slices.Collect(maps.Values(leaves(file))), func(leaf source.Path) bool {
			own := defaults.At(leaf...)
			return own == nil && len(leaf) == 1 || own != nil && own.Kind == source.Scalar && (own.Value() == nil || own.Value() == "")
		})
	})
}

var keyAtMargin = source.Pattern(`(?m)^["']?([\w.-]+)["']?:`)

// topKeys also gives those of a file that does not parse.
func topKeys(file *source.File) (keys []string) {
	if file.YAML().Err != nil {
		for _, match := range keyAtMargin().FindAllStringSubmatch(file.Text(), -1) {
			keys = append(keys, match[1])
		}
		return keys
	}
	for _, entry := range file.YAML().First().Entries() {
		keys = append(keys, entry.Name)
	}
	return keys
}

// fit is the share of a file's top-level keys that a chart has too, or has but for a slip.
func (x *Index) fit(file *source.File, chart string) float64 {
	known := x.keysOf(chart)
	keys := slices.DeleteFunc(topKeys(file), func(key string) bool { return key == "sops" })
	fitting := slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !slices.Contains(known, key) && finding.Nearest(key, known) == "" })
	return float64(len(fitting)) / float64(max(1, len(keys)))
}

// deepFit is the share of a file's settings for which a chart has a place, or has but for a slip.
func (x *Index) deepFit(file *source.File, chart string) float64 {
	known := x.keysOf(chart)
	isKnown := func(key string) bool { return slices.Contains(known, key) }
	if !slices.ContainsFunc(topKeys(file), isKnown) {
		return 0
	}
	defaults, all, fitting := x.chartFile(chart, "values.yaml"), leaves(file), 0
	for _, leaf := range all {
		nearest, rest := defaults.Nearest(leaf)
		var keys []string
		for _, entry := range nearest.Entries() {
			keys = append(keys, entry.Name)
		}
		isOpen := isKnown(leaf[0].(string)) && (nearest == defaults || len(keys) == 0 || x.isSubchart(chart, leaf[0]))
		if isOpen || len(rest) > 0 && finding.Nearest(rest[0].(string), keys) != "" {
			fitting++
		}
	}
	return float64(fitting) / float64(max(1, len(all)))
}

func (x *Index) isSubchart(chart string, key any) bool {
	return slices.ContainsFunc(x.chartFile(chart, "Chart.yaml").Get("dependencies").Items(), func(dependency *source.Node) bool {
		return dependency.Get("name").Value() == key || dependency.Get("alias").Value() == key
	})
}

var readOfValues = source.Pattern(`\.Values\.(\w+)`)

// keysOf lists the top-level keys that a chart has as defaults or as subcharts, or that its templates name.
func (x *Index) keysOf(chart string) []string {
	if keys, done := x.keys[chart]; done {
		return keys
	}
	keys := map[string]bool{}
	for _, entry := range x.chartFile(chart, "values.yaml").Entries() {
		keys[entry.Name] = true
	}
	for _, dependency := range x.chartFile(chart, "Chart.yaml").Get("dependencies").Items() {
		for _, field := range []string{"name", "alias"} {
			if name := dependency.Get(field); name != nil {
				keys[name.Text], keys["global"] = true, true
			}
		}
	}
	for _, read := range readOfValues().FindAllStringSubmatch(x.templatesOf(chart), -1) {
		keys[read[1]] = true
	}
	x.keys[chart] = slices.Sorted(maps.Keys(keys))
	return x.keys[chart]
}

// chartFile parses a file at the top of a chart's folder or archive.
func (x *Index) chartFile(chart, name string) *source.Node {
	top := chart
	if archive, err := x.files.File(chart); err == nil {
		for _, member := range archive.Unpack().Members {
			if isChartFile(member) && (top == chart || len(path.Dir(member.File.Name)) < len(top)) {
				top = path.Dir(member.File.Name)
			}
		}
	}
	return rootOf(x.files, top, name)
}

// templatesOf gives the text of all of a chart's own templates.
func (x *Index) templatesOf(chart string) string {
	if text, done := x.templates[chart]; done {
		return text
	}
	var text strings.Builder
	_ = x.files.Walk(path.Join(chart, "templates"), func(name string, _ bool) error { // a chart may have none
		if _, err := x.files.Confine(x.top, name); err == nil {
			if file, err := x.files.File(name); err == nil {
				text.WriteString(file.Text())
			}
		}
		return nil
	})
	x.templates[chart] = text.String()
	return text.String()
}

type leavesKey struct{}

// leaves lists the paths of a file's settings. A list is one setting.
func leaves(file *source.File) map[string]source.Path {
	return source.Memo(file, leavesKey{}, func() map[string]source.Path {
		all := map[string]source.Path{}
		var visit func(node *source.Node, at source.Path)
		visit = func(node *source.Node, at source.Path) {
			if node.Kind != source.Map && len(at) > 0 {
				all[at.String()] = at
			} else if node.Kind == source.Map {
				for _, child := range node.Children {
					visit(child, at.With(child.Name))
				}
			}
		}
		if root := file.YAML().First(); root != nil {
			visit(root, nil)
		}
		return all
	})
}

// overlap is the share of the smaller set that the other has too.
func overlap(a, b map[string]source.Path) float64 {
	shared := 0
	for name := range a {
		if b[name] != nil {
			shared++
		}
	}
	return float64(shared) / float64(max(1, min(len(a), len(b))))
}
