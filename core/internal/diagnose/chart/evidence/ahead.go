package evidence

import (
	"runtime"
	"sync/atomic"

	"leadline/core/internal/deploy"
	"leadline/core/internal/helm"
	"leadline/core/internal/parallel"
	"leadline/core/internal/source"
)

type aheadKey struct{}

// WithUses does work that will ask what a job's chart can read. The first time, another core finds that out meanwhile.
func WithUses(session *deploy.Session, job helm.Job, work func()) {
	isKnown := source.Memo(job.Chart.ChartFile, aheadKey{}, func() *atomic.Bool { return new(atomic.Bool) })
	if runtime.GOMAXPROCS(0) == 1 || session.Rerun != nil || isKnown.Swap(true) {
		work()
		return
	}
	parallel.Meanwhile(work, func(func() bool) {
		if merged := helm.Merge(job); len(merged.Scopes) > 0 {
			(&Case{Session: session, Result: merged, renderer: rendererOf(session)}).Uses()
		}
	})
}
