package review

import (
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
)

// inputs is all that one deployment is made from. The names are those of nameOf, in order.
type inputs struct {
	files []string
	// suspected are the files that a program which we do not run may read.
	suspected []string
	// given are the texts that it takes from other objects, and the charts that it fetches.
	given []*source.File
}

func (s *State) inputsOf(one *deploy.Deployment) (in inputs) {
	if one == nil || one.Read == nil {
		return in
	}
	reading := one.Read.Reading()
	names := slices.Clone(one.Inputs)
	for _, file := range reading.Files {
		names = append(names, file.Name)
	}
	if one.Resource == nil {
		names = append(names, one.Target.Name)
		// These are read only as the chart is rendered.
		names = append(names, one.Target.Layers...)
		for assignment := range strings.SplitSeq(strings.Join(one.Target.Session(s.Session).Request.SetFile, ","), ",") {
			_, name, _ := strings.Cut(assignment, "=")
			names = append(names, name)
		}
	}
	for _, name := range names {
		if s.Session.Files.IsFile(name) && !strings.Contains("/"+name+"/", "/.git/") {
			in.files = append(in.files, s.nameOf(name))
		}
	}
	for _, folder := range reading.Suspected {
		in.suspected = append(in.suspected, s.below(folder)...)
	}
	in.files, in.given = union(in.files), reading.Noted
	return in
}

func union(lists ...[]string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
}

// shift is how the inputs of a deployment differ between the two states.
type shift struct {
	// files are those that are changed, added or removed, and suspected the same of inputs.suspected.
	files, suspected []string
	// swapped are those that are the same, but that only one side takes in.
	swapped []string
	// given is set if inputs.given differs, resource if the resource does, and spec if it does in what it deploys.
	given, resource, spec bool
}

func (s shift) isNone() bool {
	return len(s.files)+len(s.suspected)+len(s.swapped) == 0 && !s.given && !s.resource
}

// shiftAt compares the deployments at a route, of which one may be missing.
func (p *Pair) shiftAt(route string) shift {
	if known, is := p.shifts[route]; is {
		return known
	}
	before, after := p.Before.routes[route], p.After.routes[route]
	old, now := p.Before.inputsOf(before), p.After.inputsOf(after)
	s := shift{
		files: p.changed(old.files, now.files), suspected: p.changed(old.suspected, now.suspected),
		given: !slices.EqualFunc(old.given, now.given, isSame),
	}
	s.swapped = slices.DeleteFunc(union(old.files, now.files), func(name string) bool {
		return has(s.files, name) || has(old.files, name) && has(now.files, name)
	})
	switch {
	case before == nil || after == nil || (before.Resource == nil) != (after.Resource == nil):
		s.resource, s.spec = true, true
	case before.Resource == nil:
		s.resource = before.Target.Standing != after.Target.Standing
	default:
		was, is := before.Resource.Root(), after.Resource.Root()
		s.resource = before.Document().Text() != after.Document().Text() || !reflect.DeepEqual(was.Value, is.Value)
		s.spec = !reflect.DeepEqual(was.Get("spec").Value, is.Get("spec").Value)
	}
	p.shifts[route] = s
	return s
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}

// changed gives those of some files that differ between the states.
func (p *Pair) changed(lists ...[]string) []string {
	return slices.DeleteFunc(union(lists...), func(name string) bool { return isSame(p.Before.file(name), p.After.file(name)) })
}

func isSame(a, b *source.File) bool { return a == b || a != nil && b != nil && a.Raw() == b.Raw() }
