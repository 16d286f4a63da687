//go:build !nokustomize

package explore

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/prove"
)

// Charts explores each chart among the targets of a check. Progress may be nil.
func Charts(session *deploy.Session, checked *deploy.Result, progress func(done, total int)) *prove.Explored {
	explored, seen := &prove.Explored{}, map[string]bool{}
	for _, top := range checked.Targets {
		if top.Target.Kind != "chart" || seen[top.Target.Name] {
			continue
		}
		seen[top.Target.Name] = true
		target, loaded := top.Target.Open(top.Target.Session(session)).Renderer.(*chart.Target)
		if !loaded || target.Case().Result.Run == nil {
			continue
		}
		given := target.Case().Traced()
		covered := newCoverage(given)
		for _, guard := range given.Run.Guards() {
			covered.reach(taken(guard))
		}
		explored.Branches += len(covered.reached)
		if explored.Unreached = append(explored.Unreached, covered.unreached()...); progress != nil {
			progress(explored.Branches-len(explored.Unreached), explored.Branches)
		}
	}
	return explored
}
