package deploy

import (
	"cmp"
	"slices"
	"sync/atomic"

	"leadline/core/internal/finding"
	"leadline/core/internal/parallel"
)

// Walk follows targets down to their objects, on all cores, as often as the files are edited. It does the work on a
// target or a written resource again only if that read one of the changed files. It is for one request.
type Walk struct {
	Controllers Controllers
	// Validate is handed to each renderer's Diagnose. Without it, the walk only renders.
	Validate Observe

	targets memo[*Deployment]
	steps   memo[*Step]
}

// Result is all that a walk met.
type Result struct {
	finding.List
	Targets []*Deployment
	// Crash is set if a bug in leadline ended the work on a target.
	Crash error
}

// Run walks all targets.
func (w *Walk) Run(session *Session, targets []Target) *Result {
	walking := *session
	walking.Walking, session = true, &walking
	result, used, printers := &Result{}, &usage{inputs: map[string]bool{}, siblings: map[string]int{}}, map[string]bool{}
	for _, target := range targets {
		printers[target.Name] = target.MayDeploy
	}
	var done atomic.Int64
	advance := func(steps int) {
		if count := int(done.Add(int64(steps))); session.Progress != nil && count < len(targets) {
			session.Progress(count, len(targets))
		}
	}
	for left := slices.Clone(targets); len(left) > 0; {
		phase := slices.MinFunc(left, func(a, b Target) int { return a.Phase - b.Phase }).Phase
		all := slices.DeleteFunc(slices.Clone(left), func(one Target) bool { return one.Phase != phase })
		left = slices.DeleteFunc(left, func(one Target) bool { return one.Phase == phase })
		due := used.remaining(all)
		advance(len(all) - len(due))
		tops := w.startAll(session, due, func() { advance(1) })
		// One printer may deploy another, with the values that that one is meant to get.
		if inner := nested(tops); len(inner) > 0 {
			for _, top := range tops {
				if !inner[top.Target.Name] {
					used.add(top, printers)
				}
			}
			outer := slices.DeleteFunc(slices.Clone(due), func(one Target) bool { return inner[one.Name] })
			tops = w.startAll(session, append(outer, used.remaining(slices.DeleteFunc(due, func(one Target) bool { return !inner[one.Name] }))...), func() {})
		}
		for _, top := range tops {
			result.Merge(top.All)
			result.Targets = append(result.Targets, top)
			used.add(top, printers)
		}
	}
	w.review(session, result)
	return result
}

func (w *Walk) startAll(session *Session, targets []Target, done func()) []*Deployment {
	targets = slices.DeleteFunc(slices.Clone(targets), func(one Target) bool { return !session.Request.LeadsTo(one.Label()) })
	return parallel.Map(targets, func(one Target) *Deployment {
		defer done()
		return w.targets.get(session, one.key(), one.use(), func(own *Session) *Deployment { return w.start(own, one) })
	})
}

// nested gives the names of the charts and kustomizations that were found, and that another of the targets deploys.
func nested(tops []*Deployment) map[string]bool {
	found, inner := map[string]bool{}, map[string]bool{}
	for _, top := range tops {
		found[top.Target.Name] = top.Target.Found && !top.Target.Stays && top.Target.Kind != "file"
	}
	for _, top := range tops {
		for one := range top.Each() {
			for _, name := range one.Inputs {
				if one != top && found[name] && name != top.Target.Name {
					inner[name] = true
				}
			}
		}
	}
	return inner
}

// review looks at the resources together. Those of two environments of a chart never meet.
func (w *Walk) review(session *Session, result *Result) {
	groups := [][]*Deployment{nil}
	for _, top := range result.Targets {
		at := 0
		if top.Target.Variant != "" {
			at, groups = len(groups), append(groups, nil)
		}
		for one := range top.Each() {
			result.Crash, groups[at] = cmp.Or(result.Crash, one.crash), append(groups[at], one)
		}
	}
	if w.Validate == nil {
		return
	}
	for _, controller := range w.Controllers {
		result.Add(controller.Review(session, groups)...)
	}
	result.Findings = oneForEachKey(withoutSharedSettings(result))
	excuseHabits(result.Findings)
	foldCopies(result.Findings)
}

func (w *Walk) start(session *Session, target Target) *Deployment {
	top := &Deployment{Target: target, Route: target.Label(), Step: &Step{}}
	top.guarded(func() {
		session = target.Session(session)
		top.Step = w.memoFor(session, top).get(session, target.key(), target.use(), func(own *Session) *Step {
			step := w.stepAt(own, top, target.Open(own), target.Aside)
			if step.List = target.judge(step.List); !target.IsDeployed() {
				step.printed = nil
			}
			return step
		})
		(&descent{Walk: w, session: session, seen: map[identity]bool{}}).follow(top)
	})
	return top
}

// memoFor gives the steps that a deployment may take over. Those that are spared are the same in every walk.
func (w *Walk) memoFor(session *Session, one *Deployment) *memo[*Step] {
	if session.Since.spares(one.Route) {
		return session.Since.spared
	}
	return &w.steps
}

// stepAt takes the step of a deployment, or as much of it as the comparison with another state needs.
func (w *Walk) stepAt(session *Session, one *Deployment, plan Plan, isAside bool) *Step {
	if comparesStates && session.Since != nil {
		return session.Since.take(w, session, one, plan, isAside)
	}
	return w.step(session, plan, isAside, session.Request.asksAbout(one.Route))
}

// step keeps little of an outcome, since a walk can hold thousands. What is aside, or only lies on the way to the
// deployment that is asked about, is rendered for the resources that it gives. A failure on that way counts.
func (w *Walk) step(session *Session, plan Plan, isAside, isAskedAbout bool) *Step {
	// A controller may take its values from among the files that a chart only offers.
	for _, name := range plan.Inputs {
		if session.Files.AtHand(name) != nil {
			session.Files.IsFile(name)
		}
	}
	var outcome Outcome
	isAside = !isAskedAbout || isAside && !slices.ContainsFunc(plan.Inputs, session.Covers)
	if w.Validate != nil && !isAside {
		outcome = plan.Diagnose(w.Validate)
	} else if outcome = plan.Render().Outcome; isAside && (isAskedAbout || !outcome.Failed) {
		outcome.List = finding.List{}
	}
	session.settle(outcome.Findings)
	for _, found := range outcome.Findings {
		if plan.Pinned && w.Validate != nil && found.Rule == finding.MissingPath && found.Candidates == nil {
			found.Excuse(finding.Warning, "It is deployed from another revision, which may have it.")
		}
	}
	step := &Step{
		List: outcome.List, Inputs: plan.Inputs, Failed: outcome.Failed, Partial: outcome.Partial, Pinned: plan.Pinned,
		Generates: plan.Generates, listed: slices.Concat(plan.Written, outcome.Children),
		printed: w.Controllers.printedIn(session, outcome), review: outcome.Review, settings: outcome.Settings, templates: outcome.Templates,
		Aside: isAside, Read: session.Files,
	}
	for _, output := range outcome.Outputs {
		if output.Broken {
			step.Documents = append(step.Documents, output.File.Text())
			continue
		}
		for _, document := range output.Documents {
			step.Documents = append(step.Documents, document.Text())
		}
	}
	// A resource is checked by its controller, and needs no definition.
	step.Unchecked = slices.DeleteFunc(slices.Clone(step.Unchecked), func(entry finding.Unchecked) bool {
		return slices.ContainsFunc(step.printed, func(one Resource) bool {
			return entry.Undefined == finding.Type{APIVersion: one.Root().Get("apiVersion").String(), Kind: one.Root().Get("kind").String()}
		})
	})
	return step
}

// Names lists what the resources of a plan take in, and so on down. It renders only those that take in a folder or a
// file for which leadsOn holds. With no file of interest, all are.
func (w *Walk) Names(session *Session, plan Plan, interest string, leadsOn func(name string) bool) []string {
	var names []string
	d := &descent{seen: map[identity]bool{}}
	var visit func(resources []Resource, depth int)
	visit = func(resources []Resource, depth int) {
		for _, resource := range resources {
			if !d.enter(&Deployment{Resource: resource, depth: depth}) {
				continue
			}
			// What a resource only reads counts too, such as a generator's parameters.
			watched := *session
			watched.Files = session.Files.Watched()
			own, children := resource.Names(&watched, interest)
			reading := watched.Files.Reading()
			for _, file := range slices.Concat(reading.Files, reading.Offered) {
				if interest == "" || file.Name == interest {
					names = append(names, file.Name)
				}
			}
			if names = append(names, own...); slices.ContainsFunc(own, leadsOn) {
				children = w.step(session, resource.Plan(session), false, true).children()
			}
			visit(children, depth+1)
		}
	}
	visit(w.step(session, plan, false, true).children(), 1)
	return names
}
