package reach

import (
	"path"
	"slices"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// Mount is a place of a chart in the tree of values.
type Mount struct {
	Chart  *helm.Chart
	Prefix source.Path
	dir    string
	entry  *helm.Dependency
	parent *Mount
}

// MaxMounts bounds Mounts, since aliases of aliases multiply.
const MaxMounts = 1000

// Mounts lists a chart and all below it, parents first, whether they are switched on or not.
func Mounts(chart *helm.Chart) []*Mount {
	return mount(&Mount{Chart: chart, dir: chart.Metadata.Name}, nil)
}

func mount(parent *Mount, all []*Mount) []*Mount {
	all = append(all, parent)
	for _, subchart := range parent.Chart.Subcharts {
		entries := slices.DeleteFunc(slices.Clone(parent.Chart.Metadata.Dependencies), func(entry *helm.Dependency) bool {
			return entry == nil || entry.Name != subchart.Metadata.Name
		})
		// An entry whose range the subchart does not meet loses its alias.
		if !slices.ContainsFunc(entries, func(entry *helm.Dependency) bool { return entry.Accepts(subchart.Metadata) }) {
			entries = append(entries, &helm.Dependency{Name: subchart.Metadata.Name})
		}
		for _, entry := range entries {
			if len(all) < MaxMounts && (entry.Version == "" && entry.Alias == "" || entry.Accepts(subchart.Metadata)) {
				dir := path.Join(parent.dir, "charts", entry.Key())
				all = mount(&Mount{Chart: subchart, Prefix: parent.Prefix.With(entry.Key()), dir: dir, entry: entry, parent: parent}, all)
			}
		}
	}
	return all
}
