package deploy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"leadline/core/internal/finding"
	"leadline/core/internal/parallel"
)

// Limits on resources that make ever new ones, as an app of apps can.
const (
	maxDepth     = 16
	maxResources = 10_000
)

// Finding a cause costs far more than a clean check does, and past so many the rest would only repeat them.
const (
	maxBroken = 256
	batchSize = 64
)

// descent is the walk down from one target.
type descent struct {
	*Walk
	session *Session

	mutex   sync.Mutex
	seen    map[identity]bool
	stopped bool
}

// identity tells one resource from all others, and not from itself when a cycle comes round to it again.
type identity [sha256.Size]byte

func identify(resource Resource) identity {
	data, _ := json.Marshal(resource.Root().Value) // decoded data always encodes
	if place := documentOf(resource); !place.IsZero() {
		data = fmt.Appendf(data, "%s %d", place.File.Name, place.Start)
	}
	return sha256.Sum256(data)
}

// enter reports whether a resource is to be followed. One that manages itself is met twice, and is no mistake.
func (d *descent) enter(one *Deployment) bool {
	resource, depth, list := one.Resource, one.depth, &one.All
	id := identify(resource)
	one.identity = id
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.seen[id] || d.stopped {
		return false
	}
	d.seen[id] = true
	switch kind, at := resource.Root().Get("kind").String(), resource.Root().Get("metadata", "name"); {
	case depth > maxDepth+1:
		list.Add(finding.New(finding.Limit, at.At(),
			"%[1]ss make further %[1]ss past the limit of %d levels. Does this one make itself under a new name?", kind, maxDepth))
	case depth > 2 && len(d.seen) > maxResources:
		list.Add(finding.New(finding.Limit, at.At(), "There are more %ss here than the limit of %d.", kind, maxResources))
	default:
		return true
	}
	d.stopped = true
	return false
}

// follow visits the resources that a deployment's step gave, and sums up the findings.
func (d *descent) follow(parent *Deployment) {
	children, broken := parent.children(), 0
	names := routes(parent.Route, children)
	var lists []finding.List
	for batch := range slices.Chunk(children, batchSize) {
		if broken >= maxBroken && d.Validate != nil {
			break
		}
		// In order, so that the same one of two equal resources is followed in each run.
		entered := make([]*Deployment, len(batch))
		for i, resource := range batch {
			at := len(lists) + i
			entered[i] = &Deployment{Target: parent.Target, Route: names[at], Resource: resource, Listed: at < len(parent.listed), depth: parent.depth + 1}
			if d.session.Request.LeadsTo(names[at]) && d.enter(entered[i]) {
				entered[i].Step = &Step{Aside: parent.Aside && !parent.Spared && d.session.Request.Deployment == ""}
			}
		}
		for _, child := range parallel.Map(entered, d.visit) {
			if lists = append(lists, child.All); child.All.HasErrors() {
				broken++
			}
			if child.Step != nil {
				parent.Below = append(parent.Below, child)
			}
		}
	}
	var below finding.List
	if parent.review != nil {
		below, parent.review = parent.review(lists), nil
	} else {
		for _, list := range lists {
			below.Merge(list)
		}
	}
	if left := children[len(lists):]; len(left) > 0 {
		parent.unvisited = len(left)
		below.Skip(finding.Count(len(left), left[0].Root().Get("kind").String())+" of "+finding.Code(parent.Owner().Name),
			fmt.Sprintf("%d others have errors, which is the limit; fix those first", maxBroken))
	}
	if !parent.Spared {
		parent.All = parent.List.Clone()
	}
	parent.All.Merge(below)
}

func (d *descent) visit(one *Deployment) *Deployment {
	if one.Step != nil {
		one.guarded(func() {
			// What a chart prints is no surer than the chart.
			if one.Step = d.stepOf(one); one.depth == 1 && one.Target.Standing == Unsure && one.Target.Kind == "chart" {
				one.Step = new(*one.Step)
				one.List = one.Target.judge(one.List)
			}
			d.follow(one)
		})
	}
	return one
}

// stepOf takes a written resource's step once, however many ways lead to it.
func (d *descent) stepOf(one *Deployment) *Step {
	isAskedAbout, session := d.session.Request.asksAbout(one.Route), d.session
	work := func(session *Session) *Step {
		step := d.stepAt(session, one, one.Resource.Plan(session), one.Aside)
		step.of = one.Resource
		step.intern()
		return step
	}
	steps := d.memoFor(session, one)
	if one.isWritten() && one.Target.Adjust == nil {
		return steps.get(session, fmt.Sprint(documentOf(one.Resource).File.Name, one.Owner(), one.Aside, isAskedAbout), one.Resource, work)
	}
	// A generator's review changes the findings from below.
	if one.Listed && steps == &d.steps {
		own := *session
		own.Files = session.Files.Watched()
		return work(&own)
	}
	// An edit of a chart prints all its resources anew, and most of them as they were.
	name := fmt.Sprint(one.Target.key(), one.Route, one.Aside)
	if step := steps.get(session, name, one.identity, work); step.of == one.Resource || step.standsAlone(session) {
		return step
	}
	return steps.get(session, name, one.Resource, work)
}
