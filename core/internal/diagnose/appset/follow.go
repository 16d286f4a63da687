package appset

import (
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"leadline/core/internal/argo/appset"
	"leadline/core/internal/diagnose"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// spread is one finding below the Applications, with all of them that have it.
type spread struct {
	found        *finding.Finding
	applications []*appset.Application
	// action is the template's action that printed the cause, if that is a parameter.
	action source.Span
}

// followAll checks each sound Application, and makes one finding of a mistake that many of them share.
func (a *analysis) followAll(follow Follow) diagnose.Result {
	sound := slices.DeleteFunc(slices.Clone(a.Applications), func(application *appset.Application) bool {
		return application.Object == nil || application.Params.Sample || a.claimed[application] != nil
	})
	results := make([]diagnose.Result, len(sound))
	inParallel(len(sound), func(i int) { results[i] = follow(sound[i].Object) })

	var all diagnose.Result
	var outputs []string
	var spreads []*spread
	type nth struct {
		occurrence
		count int
	}
	byPlace, skipped := map[nth]*spread{}, map[string]int{}
	for i, result := range results {
		outputs = append(outputs, result.Output)
		all.Applications = append(append(all.Applications, sound[i].Object), result.Applications...)
		for _, entry := range result.Unchecked {
			if skipped[entry.Why]++; skipped[entry.Why] == 1 && len(skipped) <= mostUnchecked {
				all.Unchecked = append(all.Unchecked, entry)
			}
		}
		counts := map[occurrence]int{}
		for _, found := range result.Findings {
			if a.absorb(sound[i], found) {
				continue
			}
			place := occurrenceOf(found.Rule, found.Cause)
			counts[place]++
			id := nth{place, counts[place]}
			if byPlace[id] == nil {
				byPlace[id] = &spread{found: found, action: a.printerOf(sound[i], found.Cause)}
				spreads = append(spreads, byPlace[id])
			}
			byPlace[id].applications = append(byPlace[id].applications, sound[i])
			if found.Severity == finding.Error && byPlace[id].found.Severity != finding.Error {
				byPlace[id].found = found
			}
		}
	}
	for i, entry := range all.Unchecked {
		if others := skipped[entry.Why] - 1; others > 0 {
			all.Unchecked[i].What += ", and " + strconv.Itoa(others) + " more like it"
		}
	}
	if len(skipped) > mostUnchecked {
		all.Skip("more of the Applications of "+finding.Code(a.set.Name()), finding.Count(len(skipped)-mostUnchecked, "further reason")+" like those above")
	}
	all.Findings, all.Output = a.place(spreads, len(sound)), strings.Join(outputs, "\n---\n")
	return all
}

const mostUnchecked = 50

func inParallel(count int, work func(int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	var crash atomic.Pointer[any]
	for range min(count, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			// A panic has to reach the caller's goroutine, where a front end can report it.
			defer func() {
				if cause := recover(); cause != nil {
					crash.Store(&cause)
				}
			}()
			for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
	if cause := crash.Load(); cause != nil {
		panic(*cause)
	}
}

// absorb makes a finding a consequence of the warning that it follows from, and reports whether there is one.
func (a *analysis) absorb(application *appset.Application, found *finding.Finding) bool {
	cause := a.doubtful[application]
	if found.Severity != finding.Error || !a.isReported(cause) || cause.Rule != finding.GeneratorMatch && found.Rule != finding.MissingPath {
		cause = nil
	}
	for _, marked := range a.marks {
		onTrail := slices.ContainsFunc(found.Trail, func(step finding.Step) bool { return overlap(step.At, marked.at) })
		if marked.found.Severity != finding.Info && (onTrail || overlap(found.Cause, marked.at)) {
			cause = marked.found
		}
	}
	if cause == nil {
		return false
	}
	if found.Severity == finding.Error && cause.Severity != finding.Error {
		refuse(cause, found.Upstream)
		cause.Then(found.Cause, "%s", found.Message)
	}
	return true
}

// printerOf returns the action that put a stretch of a parameter into an Application, or no place.
func (a *analysis) printerOf(application *appset.Application, cause source.Span) source.Span {
	cause = cause.Outermost()
	for _, rendering := range a.RenderingsOf(application.Params) {
		for _, piece := range rendering.Pieces() {
			if rendering.Stage <= appset.PatchStage && !piece.Value.IsZero() && piece.Value.Outermost().Contains(cause) {
				return piece.From
			}
		}
	}
	return source.Span{}
}

// place decides between the template and a parameter by who else has the finding. What goes wrong for every value
// of a parameter is the template's doing, and a path that is wrong for only a few is the parameter's.
func (a *analysis) place(spreads []*spread, followed int) []*finding.Finding {
	const many = 3
	byAction := map[occurrence][]*spread{}
	for _, one := range spreads {
		if !one.action.IsZero() {
			id := occurrenceOf(one.found.Rule, one.action)
			byAction[id] = append(byAction[id], one)
		}
	}
	var findings []*finding.Finding
	for _, one := range spreads {
		found, affected := one.found, len(one.applications)
		switch group := byAction[occurrenceOf(found.Rule, one.action)]; {
		case one.action.IsZero():
			if affected*2 <= followed {
				a.blameOddParameter(one)
			}
		case len(group) < many && (len(group) == 1 || countApplications(group) < followed):
			found.Then(one.action, "the template puts it in here")
		case group[0] != one:
			continue
		default:
			affected = countApplications(group)
			for _, other := range group[1:] {
				also(found, other.found.Cause, "the same for %s", finding.Code(other.applications[0].Object.Name()))
			}
			if affected < followed {
				found.Then(one.action, "the template puts it in here")
			} else {
				found.Then(found.Cause, "gives it for %s", finding.Code(one.applications[0].Object.Name())).Cause = one.action
			}
		}
		if affected > 1 {
			found.Message += " This is so for " + finding.Count(affected, "Application") + "."
		}
		findings = append(findings, found)
	}
	return findings
}

func countApplications(group []*spread) int {
	count := 0
	for _, one := range group {
		count += len(one.applications)
	}
	return count
}

// blameOddParameter moves a finding about a path from the template to the one parameter in it, if all the Applications
// that have the finding have it from the same line.
func (a *analysis) blameOddParameter(one *spread) {
	var values []source.Span
	for _, application := range one.applications[:min(len(one.applications), 20)] {
		for _, rendering := range a.RenderingsOf(application.Params) {
			if rendering.Stage != appset.TemplateStage || !isExact(rendering.Field.Path) {
				continue
			}
			for _, piece := range rendering.Pieces() {
				if value := piece.Value.Outermost(); !value.IsZero() && overlap(piece.From, one.found.Cause) && !slices.Contains(values, value) {
					values = append(values, value)
				}
			}
		}
	}
	if len(values) == 1 {
		one.found.Trail = slices.Insert(one.found.Trail, 0, finding.Step{At: one.found.Cause, Note: "the template puts it in here"})
		one.found.Cause = values[0]
	}
}
