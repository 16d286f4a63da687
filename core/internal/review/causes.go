package review

import (
	"cmp"
	"fmt"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/objdiff"
)

// The search for causes ends after so many trials, or so many deployments rendered in them.
const (
	maxTrials   = 40
	maxRendered = 400
)

// question asks which hunk is behind some parts that are alike. The first stands for all.
type question struct {
	parts    []Part
	route    string
	suspects []*hunk
	answer   *hunk
}

// search takes hunks back from the later state and sees which changes go, or puts them into the earlier and sees which come.
type search struct {
	*Pair
	*Difference
	from             *State
	hunks            map[string][]*hunk
	trials, rendered int
	// isCut is set once a limit has been met.
	isCut bool
}

func (p *Pair) findCauses(d *Difference) {
	s := &search{Pair: p, Difference: d, hunks: map[string][]*hunk{}}
	d.causes = map[Part]Cause{}
	questions := s.questions()
	if s.answer(questions); s.isCut {
		d.Skip("Which lines cause some of the changes", "the search for them has met its limit")
	}
	// A hunk behind several changes may have a line for each.
	behind := map[*hunk][]*question{}
	for _, q := range questions {
		behind[q.answer] = append(behind[q.answer], q)
	}
	var finer []*question
	for _, q := range questions {
		if sharing := behind[q.answer]; q.answer != nil && len(sharing) > 1 && sharing[0] == q {
			if pieces := q.answer.pieces(); len(pieces) > 1 {
				for _, one := range sharing {
					finer = append(finer, &question{parts: one.parts, route: one.route, suspects: pieces})
				}
			}
		}
	}
	s.answer(finer)
	for _, q := range slices.Concat(questions, finer) {
		for _, part := range q.parts {
			if q.answer != nil {
				d.causes[part] = q.answer.cause()
			}
		}
	}
}

func (s *search) questions() (all []*question) {
	asked, suspects := map[string]*question{}, map[string][]*hunk{}
	for _, part := range s.parts() {
		route := s.Changes[part.Change].Object().From
		// All lines of a file that has moved are new, so none of them is the cause.
		if s.Changes[part.Change].Kind == objdiff.Changed && s.Before.routes[route] == nil && s.either(route) != nil && s.either(route).Resource == nil {
			continue
		}
		if _, known := suspects[route]; !known {
			suspects[route] = s.suspectsAt(route)
		}
		// Two objects may undergo the same change, each from a line of its own.
		key := fmt.Sprint(s.Changes[part.Change].Object().Title(), s.signature(part), suspects[route])
		if asked[key] == nil {
			asked[key] = &question{route: route, suspects: suspects[route]}
			all = append(all, asked[key])
		}
		asked[key].parts = append(asked[key].parts, part)
	}
	return all
}

func (s *search) answer(questions []*question) {
	for _, q := range questions {
		if len(q.suspects) == 1 {
			q.answer = q.suspects[0]
		}
	}
	// One line removes an object, where it may take several files to bring it back.
	s.from = s.After
	s.halveAll(slices.DeleteFunc(slices.Clone(questions), func(q *question) bool { return s.Changes[q.parts[0].Change].Kind == objdiff.Removed }))
	if s.from = s.Before; !s.isNew {
		s.halveAll(questions)
	}
}

// suspectsAt lists the hunks that reach a deployment, those from above first.
func (s *search) suspectsAt(route string) (suspects []*hunk) {
	var names []string
	for at := route; at != ""; at = s.above(at) {
		own := s.shiftAt(at)
		names = slices.Concat(own.files, names)
		// What it takes from other objects may be written anywhere.
		if own.given && s.Before.routes[at] != nil && s.After.routes[at] != nil {
			for _, other := range s.routes() {
				names = append(names, s.shiftAt(other).files...)
			}
		}
		// Nothing above bears on a resource that is as it was.
		if !own.resource {
			break
		}
	}
	met := map[string]bool{}
	for _, name := range slices.Concat(names, s.changed(s.Before.settings(), s.After.settings())) {
		if _, known := s.hunks[name]; !known {
			s.hunks[name] = s.hunksOf(name)
		}
		if !met[name] {
			met[name], suspects = true, append(suspects, s.hunks[name]...)
		}
	}
	return suspects
}

// try gives the questions whose changes hang on some hunks, and those whose deployments then fail.
func (s *search) try(hunks []*hunk, questions []*question) (gone, unknown map[*question]bool) {
	gone, unknown = map[*question]bool{}, map[*question]bool{}
	wanted := map[string]bool{}
	for _, q := range questions {
		for at := q.route; at != ""; at = s.above(at) {
			wanted[at] = true
		}
	}
	session := s.with(s.from, hunks)
	session.Since = session.Since.Sparing(func(route string) bool { return !wanted[route] })
	trial := &State{Session: session}
	trial.take(s.tools.Render(session))
	s.rendered += len(wanted)
	objects := map[[4]string]objdiff.Object{}
	for _, object := range s.side(trial, &finding.List{}).Objects() {
		objects[placeOf(object)] = object
	}
	turned := map[int]func(Part) bool{}
	for _, q := range questions {
		part := q.parts[0]
		if change := s.Changes[part.Change]; turned[part.Change] == nil {
			turned[part.Change] = s.turnedIn(change, objects[placeOf(change.Object())])
		}
		switch {
		case s.isWorseIn(trial, q.route):
			unknown[q] = true
		case turned[part.Change](part):
			gone[q] = true
		}
	}
	return gone, unknown
}

func placeOf(object objdiff.Object) [4]string {
	return [4]string{object.From, object.Text("kind"), object.Namespace(), object.Name()}
}

// isWorseIn reports whether a trial knows less of a deployment than the state that it was made from.
func (s *search) isWorseIn(trial *State, route string) bool {
	isUnknown := func(one *deploy.Deployment) bool { return one != nil && (one.Failed || one.Partial) }
	for at := route; at != ""; at = s.above(at) {
		if then := trial.routes[at]; then != nil && then.Failed || isUnknown(then) && !isUnknown(cmp.Or(s.from.routes[at], s.either(at))) {
			return true
		}
	}
	return false
}

// turnedIn tells the parts in which an object of a trial is no longer as in the state that the trial was made from.
func (s *search) turnedIn(change objdiff.Change, then objdiff.Object) func(Part) bool {
	start := change.After
	if s.from == s.Before {
		start = change.Before
	}
	labels := map[string]bool{}
	if then.Data != nil && len(change.Fields) > 0 {
		for _, field := range objdiff.Fields(start.Data, then.Data) {
			labels[field.Label] = true
		}
	}
	return func(part Part) bool {
		if part.Field == Whole {
			return (then.Data == nil) != (start.Data == nil)
		}
		// Where two lines go into one field, as a repository and a tag do, the first is named.
		return labels[change.Fields[part.Field].Label]
	}
}
