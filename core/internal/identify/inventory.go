package identify

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// Inventory is what a workspace holds.
type Inventory struct {
	// Kinds leaves out the files that play no part.
	Kinds map[string]Kind
	// Targets has the likeliest first.
	Targets []Target

	files *source.Workspace
	root  string
	// loose holds the files that are in no chart and no kustomization, in order of name.
	loose []string
	// variants holds the values files inside each chart's folder, but for its own values.yaml.
	variants map[string][]string
}

// Target is a chart, a kustomization's folder, or a file of Applications or manifests.
type Target struct {
	Name string
	Kind Kind
}

// Take lists a folder of a workspace. All names count from it.
func Take(files *source.Workspace, root string) *Inventory {
	root = path.Clean(root)
	inventory := &Inventory{Kinds: map[string]Kind{}, files: files, root: root, variants: map[string][]string{}}
	var names []string
	// A folder that cannot be read only ends the list early. Checking it is what reports the reason.
	_ = files.Walk(root, func(name string, isDir bool) error {
		if isDir && strings.HasPrefix(path.Base(name), ".") {
			return fs.SkipDir
		}
		if !isDir {
			names = append(names, strings.TrimPrefix(name, root+"/"))
		}
		return nil
	})
	var charts, kustomizations []string
	for _, name := range names {
		if base := path.Base(name); base == "Chart.yaml" {
			charts = append(charts, path.Dir(name))
		} else if isKustomizationFile(base) {
			kustomizations = append(kustomizations, path.Dir(name))
		}
	}
	for _, name := range names {
		if chart := outermost(charts, name); chart != "" {
			inventory.addChartFile(chart, name)
		} else {
			inventory.addFile(name, outermost(kustomizations, name) != "")
		}
	}
	inventory.sortTargets()
	return inventory
}

// outermost gives the shortest of the folders that holds a file, or nothing.
func outermost(folders []string, name string) string {
	found := ""
	for _, folder := range folders {
		if (folder == "." || strings.HasPrefix(name, folder+"/")) && (found == "" || folder == "." || len(folder) < len(found)) {
			found = folder
		}
	}
	return found
}

func (i *Inventory) file(name string) (*source.File, error) {
	return i.files.File(path.Join(i.root, name))
}

type kindKey struct{}

// kindOfFile is empty for a file that plays no part.
func (i *Inventory) kindOfFile(name string) Kind {
	if isArchiveName(name) {
		return Chart
	}
	if base := path.Base(name); base[0] == '.' || !isConfig(base) && !isKustomizationFile(base) && base != "NOTES.txt" {
		return ""
	}
	file, err := i.file(name)
	if err != nil {
		return ""
	}
	return source.Memo(file, kindKey{}, func() Kind { return Of(name, file.Text()) })
}

func isArchiveName(name string) bool {
	return strings.HasSuffix(name, ".tgz") || strings.HasSuffix(name, ".tar.gz")
}

func (i *Inventory) addChartFile(chart, name string) {
	if strings.Contains("/"+strings.TrimPrefix(name, chart+"/"), "/templates/") {
		i.Kinds[name] = Template
		return
	}
	kind, inner := i.kindOfFile(name), strings.TrimPrefix(name, chart+"/")
	if kind == "" {
		return
	}
	if path.Base(name) == "values.yaml" {
		kind = Values
	}
	i.Kinds[name] = kind
	switch {
	case inner == "Chart.yaml":
		i.Targets = append(i.Targets, Target{chart, Chart})
	case strings.HasPrefix(inner, "charts/") || inner == "values.yaml" || inner == "requirements.yaml":
	case kind.IsArgo():
		i.Targets = append(i.Targets, Target{name, kind})
	case kind == Values && path.Ext(name) != ".json":
		i.variants[chart] = append(i.variants[chart], name)
	case chart == ".":
		i.loose = append(i.loose, name)
	}
}

func (i *Inventory) addFile(name string, inKustomization bool) {
	kind := i.kindOfFile(name)
	if kind == "" {
		return
	}
	i.Kinds[name] = kind
	if !inKustomization || path.Dir(name) == "." && kind != CRDs {
		i.loose = append(i.loose, name)
	}
	switch {
	case isKustomizationFile(path.Base(name)):
		i.Targets = append(i.Targets, Target{path.Dir(name), Kustomization})
	case kind.IsArgo() || isArchiveName(name) || kind == Manifests && !inKustomization:
		i.Targets = append(i.Targets, Target{name, kind})
	}
}

func (i *Inventory) sortTargets() {
	if len(i.Targets) == 0 {
		for _, name := range i.loose {
			if kind := i.Kinds[name]; kind == CRDs || kind == Clusters || kind == ArgoCDConfig {
				i.Targets = append(i.Targets, Target{name, Manifests})
			}
		}
	}
	rank := func(target Target) int {
		rank := 2 * slices.Index([]Kind{ApplicationSet, Application, Kustomization, Chart, Manifests}, target.Kind)
		// An overlay covers its base, and a chart under charts/ is there for something else.
		isBase := target.Kind == Kustomization && !i.buildsOnAnother(target.Name)
		if isBase || target.Kind == Chart && strings.HasPrefix(target.Name, "charts/") {
			rank++
		}
		return rank
	}
	slices.SortStableFunc(i.Targets, func(a, b Target) int { return cmp.Compare(rank(a), rank(b)) })
}

func (i *Inventory) buildsOnAnother(folder string) bool {
	file, err := i.file(path.Join(folder, "kustomization.yaml"))
	if err != nil {
		return false
	}
	top := file.YAML().First()
	return slices.ContainsFunc(slices.Concat(top.Get("resources").Items(), top.Get("bases").Items()), func(item *source.Node) bool {
		return item.Text != "" && !isConfig(item.Text)
	})
}

// Loose lists the files of a kind that are in no chart and no kustomization.
func (i *Inventory) Loose(kind Kind) []string {
	return slices.DeleteFunc(slices.Clone(i.loose), func(name string) bool { return i.Kinds[name] != kind })
}

// First gives the first of Loose, or nothing.
func (i *Inventory) First(kind Kind) string { return append(i.Loose(kind), "")[0] }

// ValueFiles lists those that a target could be given, and those that it most likely is: the ones that lie beside it
// or at the top, and else the only one that there is.
func (i *Inventory) ValueFiles(target Target) (possible, suggested []string) {
	possible, suggested = []string{}, []string{}
	if target.Kind != Chart {
		return possible, suggested
	}
	outside := i.Loose(Values)
	slices.SortStableFunc(outside, func(a, b string) int { return cmp.Compare(specificity(a), specificity(b)) })
	for _, name := range outside {
		if folder := path.Dir(name); folder == "." || folder == path.Dir(target.Name) || len(outside) == 1 {
			suggested = append(suggested, name)
		}
	}
	return append(append(possible, i.variants[target.Name]...), outside...), suggested
}

// specificity puts first the values files whose names say that others override them.
func specificity(name string) int {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	switch strings.Trim(strings.ReplaceAll(stem, "values", ""), "-_.") {
	case "":
		return 0
	case "base", "common", "default", "defaults", "shared":
		return 1
	}
	return 2
}
