package helm

import (
	"sync/atomic"

	"leadline/core/internal/tmpl"
)

// release names the jobs that are likely to print much the same. A Memory is right for any job.
type release struct{ chart, name, namespace string }

type releaseMemory struct {
	isUsed atomic.Bool
	tmpl.Memory
}

// memory returns nil for a release's first job, since most have no second, and noting reads takes time.
func (e *Renderer) memory(job *Job) *tmpl.Memory {
	const cost = 4 << 20 // so that the cache holds a few
	key := release{job.Chart.ChartFile.Name, job.ReleaseName, job.Namespace}
	kept := e.memories.Get(key, cost, func() *releaseMemory { return new(releaseMemory) })
	if e.Lookup != nil || !kept.isUsed.Swap(true) {
		return nil
	}
	return &kept.Memory
}
