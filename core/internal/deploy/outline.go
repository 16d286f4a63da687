package deploy

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// RouteSeparator stands between the names on the way from a target down to a deployment.
const RouteSeparator = " > "

// routes names the resources below one deployment, in order. Those of one name are numbered.
func routes(parent string, resources []Resource) []string {
	all, met := make([]string, len(resources)), map[string]int{}
	for i, resource := range resources {
		name := resource.Root().Get("metadata", "name").String()
		if met[name]++; met[name] > 1 {
			name = fmt.Sprintf("%s #%d", name, met[name])
		}
		all[i] = parent + RouteSeparator + name
	}
	return all
}

// LeadsTo reports whether a route is the request's Deployment, or lies above or below it. Without one, all do.
func (r Request) LeadsTo(route string) bool {
	wanted, route := r.Deployment+RouteSeparator, route+RouteSeparator
	return r.Deployment == "" || strings.HasPrefix(wanted, route) || strings.HasPrefix(route, wanted)
}

// asksAbout reports whether a route is the request's Deployment, or lies below it.
func (r Request) asksAbout(route string) bool {
	return r.Deployment == "" || strings.HasPrefix(route+RouteSeparator, r.Deployment+RouteSeparator)
}

// Find returns the deployment with a route.
func (r *Result) Find(route string) (*Deployment, error) {
	for one := range r.Each() {
		if one.Route == route {
			return one, nil
		}
	}
	return nil, fmt.Errorf("there is no deployment `%s`", route)
}

// Lacks refuses the route of a deployment that the walk did not meet, unless an error may have hidden it.
func (r *Result) Lacks(route string) error {
	if route == "" || r.HasErrors() {
		return nil
	}
	_, err := r.Find(route)
	return err
}

// Open returns what to ask for the deployment's output or values.
func (d *Deployment) Open(session *Session) Renderer {
	if session = d.Target.Session(session); d.Resource != nil {
		return d.Resource.Plan(session).Renderer
	}
	return d.Target.Open(session).OneStep(session)
}

// Branch is a deployment in the outline of a result.
type Branch struct {
	*Deployment
	// Parent is the route of the branch above, if there is one.
	Parent string
	// Count is how many deployments it stands for: none if it only holds others.
	Count int
	// Gravest is the severity of the gravest of its findings that are reported.
	Gravest finding.Severity
}

// isUnchecked also holds where an error that is set aside, or excused, keeps the rest from being seen.
func (b Branch) isUnchecked() bool { return b.Partial || b.Failed && b.Gravest != finding.Error }

// Needs gives the input that would let the deployment be checked, if there is one.
func (b Branch) Needs() finding.Need {
	for _, entry := range b.Unchecked {
		if b.Partial && entry.Needs != finding.NeedsCRDs && entry.Needs != "" {
			return entry.Needs
		}
	}
	if b.isUnchecked() && slices.ContainsFunc(b.Findings, func(found *finding.Finding) bool { return found.Needs == finding.NeedsKubeVersion }) {
		return finding.NeedsKubeVersion
	}
	return ""
}

// Verdict is the severity of the deployment's gravest problem, if it has one, and else whether all of it was checked.
func (b Branch) Verdict() string {
	switch {
	case b.Gravest == finding.Error || b.Gravest == finding.Warning:
		return string(b.Gravest)
	case b.isUnchecked():
		return "unchecked"
	}
	return "ok"
}

// Files lists the file that the resource is written in, and the folders and files that it takes in.
func (b Branch) Files(session *Session) []string {
	names := []string{b.Target.Name}
	if b.Resource != nil {
		names = nil
		if at := b.Resource.Root().Get("kind").At().Outermost(); !at.IsZero() && at.File.Role == source.Written {
			names = append(names, at.File.Name)
		}
	}
	for _, name := range b.Inputs {
		// A remote address is no file, and may hold a password.
		if !slices.Contains(names, name) && (session.Files.IsFile(name) || session.Files.IsDir(name)) {
			names = append(names, name)
		}
	}
	return names
}

// Outline lists what is deployed and was asked about, parents first. A resource that several ways lead to stands once,
// on the longest of them.
func (r *Result) Outline() []Branch {
	isRepeat := r.repeats()
	var outline func(one *Deployment, parent string) []Branch
	outline = func(one *Deployment, parent string) []Branch {
		if isRepeat(one) {
			return nil
		}
		var below []Branch
		for _, child := range one.Below {
			below = append(below, outline(child, one.Route)...)
		}
		own := Branch{Deployment: one, Parent: parent, Count: one.count()}
		if own.Count == 0 && len(below) == 0 && (one.Aside || len(one.Below) > 0) {
			return nil
		}
		return append([]Branch{own}, below...)
	}
	var all []Branch
	for _, top := range slices.SortedStableFunc(slices.Values(r.Targets), func(a, b *Deployment) int { return strings.Compare(a.Route, b.Route) }) {
		if top.Target.IsDeployed() {
			all = append(all, outline(top, "")...)
		}
	}
	return all
}

// repeats tells the written resources that a longer way leads to as well.
func (r *Result) repeats() func(*Deployment) bool {
	longest := map[identity]*Deployment{}
	counts := func(one *Deployment) bool { return one.isWritten() && one.Target.Variant == "" }
	for one := range r.Each() {
		if other := longest[one.identity]; counts(one) && (other == nil || one.depth > other.depth) {
			longest[one.identity] = one
		}
	}
	return func(one *Deployment) bool { return counts(one) && longest[one.identity] != one }
}

// IsWrittenAround reports whether a place lies in the document that the person wrote for the resource.
func (d *Deployment) IsWrittenAround(at source.Span) bool {
	kind := d.Resource.Root().Get("kind").At().Outermost()
	return kind.File == at.File && slices.ContainsFunc(at.File.Documents(), func(document source.Span) bool {
		return document.Contains(kind) && document.Contains(at)
	})
}

// IsInTarget reports whether the resource is written in the target's file.
func (d *Deployment) IsInTarget() bool { return d.Listed && d.depth == 1 }

func (d *Deployment) isWritten() bool {
	if d.Resource == nil {
		return false
	}
	place := documentOf(d.Resource)
	return !place.IsZero() && place.File.Role == source.Written
}

// count takes the resources that a generator could not work out for one deployment.
func (d *Deployment) count() int {
	if d.Aside {
		return 0
	}
	return d.size()
}

func (d *Deployment) size() int {
	holdsOnlyOthers := d.Generates || d.Resource == nil && len(d.listed) > 0 && !slices.ContainsFunc(d.Documents, hasContent)
	if d.Target.Kind == "" || holdsOnlyOthers && !d.Partial {
		return 0
	}
	return 1
}

func hasContent(document string) bool {
	data, err := source.Decode(document)
	return data != nil || err != nil
}

// Gap is the deployments that one input would let be checked.
type Gap struct {
	Needs finding.Need
	Count int
}

// Coverage counts the deployments of an outline, and groups those that are not checked, the largest group first.
func Coverage(outline []Branch) (checked, total int, gaps []Gap) {
	add := func(needs finding.Need, count int) {
		at := slices.IndexFunc(gaps, func(gap Gap) bool { return gap.Needs == needs })
		if at < 0 {
			at, gaps = len(gaps), append(gaps, Gap{Needs: needs})
		}
		gaps[at].Count += count
	}
	for _, branch := range outline {
		if total += branch.Count + branch.unvisited; branch.isUnchecked() && branch.Count > 0 {
			add(branch.Needs(), branch.Count)
		} else {
			checked += branch.Count
		}
		if branch.unvisited > 0 {
			add("", branch.unvisited)
		}
	}
	slices.SortStableFunc(gaps, func(a, b Gap) int { return b.Count - a.Count })
	return checked, total, gaps
}
