package core

import (
	"slices"
	"sync/atomic"

	"leadline/core/internal/diagnose"
	"leadline/core/internal/diagnose/application"
	"leadline/core/internal/diagnose/appset"
)

// Check follows each target down to its manifests, and reports the mistakes on the way.
func (e *Engine) Check(request Request) (*Report, error) {
	session, err := e.session(request)
	if err != nil {
		return nil, err
	}
	result := diagnose.Check(session, checkAll)
	return newPresenter(session).seeing(result.Output).report(result.List), nil
}

func checkAll(session *diagnose.Session) diagnose.Result {
	var all diagnose.Result
	check := func(_ *application.Survey, _ candidate, target diagnose.Target) diagnose.Result {
		return target.Check()
	}
	all.Join(inWaves(session, check)...)
	all.Add(appset.Clashes(all.Applications)...)
	all.Findings = diagnose.Arrange(all.Findings, session.Request.Ignore)
	return all
}

// inWaves works on each target of a session, on all cores, but for those that an earlier one turns out to take in.
func inWaves[T any](session *diagnose.Session, work func(*application.Survey, candidate, diagnose.Target) T) []T {
	var results []T
	var done atomic.Int64
	all, survey := candidates(session), application.NewSurvey(session)
	advance := func(steps int) {
		if count := done.Add(int64(steps)); session.Progress != nil && int(count) < len(all) {
			session.Progress(int(count), len(all))
		}
	}
	for current := range waves {
		due := slices.DeleteFunc(slices.Clone(all), func(one candidate) bool { return one.wave != current })
		left := slices.DeleteFunc(slices.Clone(due), func(one candidate) bool { return one.found && survey.Used(one.name) })
		if len(due) > 0 {
			advance(len(due) - len(left))
		}
		results = append(results, diagnose.InParallel(left, func(one candidate) T {
			defer advance(1)
			return work(survey, one, open(session, survey, one))
		})...)
	}
	return results
}

// Fix applies the proved fixes of errors and warnings until none is left. It changes neither the workspace nor
// Options.FS: the caller writes the changes.
func (e *Engine) Fix(request Request) (*Repair, error) {
	session, err := e.session(request)
	if err != nil {
		return nil, err
	}
	repaired, mended := diagnose.Repair(session, checkAll)
	left := diagnose.Check(repaired, checkAll)
	present := newPresenter(session).seeing(left.Output)
	repair := &Repair{Fixed: present.findings(mended), Changes: []Change{}}
	repair.Report = *present.report(left.List)

	var names []string
	for _, found := range mended {
		for _, edit := range found.Fix.Edits {
			names = append(names, edit.At.File.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		before, err := session.Files.File(name)
		if err != nil {
			return nil, err
		}
		after, err := repaired.Files.File(name)
		if err != nil {
			return nil, err
		}
		repair.Changes = append(repair.Changes, present.change(before, after))
	}
	return repair, nil
}
