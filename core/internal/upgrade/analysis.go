//go:build !nokustomize

package upgrade

import (
	"fmt"
	"hash/maphash"
	"slices"
	"sync"

	"leadline/core/internal/deploy"
	"leadline/core/internal/helm"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

// analyses keeps the last few, since the releases of one chart and the proofs of their fixes all need the same.
type analyses struct {
	ready sync.Once
	seed  maphash.Seed
	source.Cache[uint64, analysis]
}

type analysis struct {
	*reach.Analysis
	// chart keeps alive the files whose addresses name this entry of the cache.
	chart *helm.Chart
}

func analyse(session *deploy.Session, job helm.Job) *reach.Analysis {
	cache := source.Kept[analyses](session.Files)
	cache.ready.Do(func() { cache.seed, cache.Capacity = maphash.MakeSeed(), 4 })
	var key maphash.Hash
	key.SetSeed(cache.seed)
	for _, file := range filesOf(job.Chart) {
		maphash.WriteComparable(&key, file)
	}
	fmt.Fprint(&key, job.Version, keysOf(job.Chart.Defaults), reach.Templated(reach.Mounts(job.Chart), job.Values))
	return cache.Get(key.Sum64(), 1, func() analysis {
		return analysis{reach.Analyse(new(helm.Renderer).Library(job.Version), job.Version, job.Chart, job.Values), job.Chart}
	}).Analysis
}

// filesOf lists all that a chart and its subcharts are made of.
func filesOf(chart *helm.Chart) []*source.File {
	files := []*source.File{chart.ChartFile, chart.DependenciesFile, chart.ValuesFile, chart.SchemaFile}
	for _, file := range slices.Concat(chart.Templates, chart.Files) {
		files = append(files, file.File)
	}
	for _, subchart := range chart.Subcharts {
		files = append(files, filesOf(subchart)...)
	}
	return slices.DeleteFunc(files, func(file *source.File) bool { return file == nil })
}
