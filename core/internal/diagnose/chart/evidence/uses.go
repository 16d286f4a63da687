package evidence

import (
	"fmt"
	"hash/maphash"
	"maps"
	"runtime"
	"slices"
	"sync"

	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl/static"
)

// Uses is what a chart can read of its values, with every subchart switched on.
type Uses struct {
	static.Cursor
	Charts []*reach.Mount
}

type analysed struct {
	cursor static.Cursor
	// files keeps alive the files whose addresses name this entry of the cache.
	files []*source.File
}

type usesCache struct {
	ready sync.Once
	seed  maphash.Seed
	source.Cache[uint64, func() analysed]
}

// Uses returns what the chart can read. It is worked out again only when a template changes, or a value that is one.
func (c *Case) Uses() *Uses {
	if c.uses != nil {
		return c.uses
	}
	cache := source.Kept[usesCache](c.Session.Files)
	cache.ready.Do(func() { cache.seed, cache.Capacity = maphash.MakeSeed(), 2+2*runtime.GOMAXPROCS(0) })

	mounts := reach.Mounts(c.Result.Job.Chart)
	var files []*source.File
	for _, mounted := range mounts {
		if mounted.Chart.IsAbsent() {
			continue // its files are new in each run
		}
		files = append(files, mounted.Chart.ChartFile, mounted.Chart.DependenciesFile)
		for _, file := range mounted.Chart.Templates {
			files = append(files, file.File)
		}
		for _, file := range mounted.Chart.Files {
			if file.File.HasAction() {
				files = append(files, file.File)
			}
		}
	}
	texts := reach.Templated(mounts, c.Result.Values)
	var key maphash.Hash
	key.SetSeed(cache.seed)
	for _, file := range files {
		maphash.WriteComparable(&key, file)
	}
	fmt.Fprint(&key, c.Result.Job.Version, texts)
	// The releases of a chart are checked side by side, and would each make the same pass.
	kept := cache.Get(key.Sum64(), 1, func() func() analysed {
		return sync.OnceValue(func() analysed {
			return analysed{reach.Readable(c.renderer.Library(c.Result.Job.Version), mounts, texts), files}
		})
	})()
	c.uses = &Uses{Cursor: kept.cursor, Charts: mounts}
	return c.uses
}

// Declared returns what the charts' own values.yaml files have at a path, other than one file, the deepest chart first.
func (u *Uses) Declared(at source.Path, except *source.File) (values []any) {
	for _, mounted := range slices.Backward(u.Charts) {
		var own source.Path
		if global := slices.Index(at, any("global")); at.HasPrefix(mounted.Prefix) {
			own = at[len(mounted.Prefix):]
		} else if global >= 0 && mounted.Prefix.HasPrefix(at[:global]) {
			own = at[global:]
		} else {
			continue
		}
		if value, found := own.In(mounted.Chart.Defaults); found && mounted.Chart.ValuesFile != except {
			values = append(values, value)
		}
	}
	return values
}

// KeysAt returns the keys that the chart names in a map, and those that it declares there and hands on.
func (c *Case) KeysAt(path source.Path) []string {
	cursor := c.Uses().At(path...)
	keys := cursor.Keys()
	for _, declared := range c.Uses().Declared(path, nil) {
		entries, _ := declared.(map[string]any)
		for key := range maps.Keys(entries) {
			if inner := cursor.At(key); inner.IsRead() || inner.IsCovered() {
				keys = append(keys, key)
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// NamedKeys counts the keys of a values file that the chart names where they stand.
func (c *Case) NamedKeys(file *source.File) (count int) {
	for _, document := range c.Result.Job.Version.ValuesDocuments(file) {
		for node := range document.All() {
			if node.Kind != source.Map {
				continue
			}
			named := c.KeysAt(node.Path())
			for _, entry := range node.Children {
				if slices.Contains(named, entry.Name) {
					count++
				}
			}
		}
	}
	return count
}
