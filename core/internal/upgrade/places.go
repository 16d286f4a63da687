//go:build !nokustomize

package upgrade

import (
	"cmp"
	"fmt"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl/static"
)

// place is a path that the new version reads.
type place struct {
	*reach.Value
	name name
	// isFresh is set if the old version did not read it, or not in this way.
	isFresh bool
	fields  map[string]bool
	// probes are the runs that show where it lands, and round says when they were made.
	probes []probe
	round  int
}

const mostPlaces, deepestPlace, perLead = 20_000, 10, 20

// findPlaces lists what a template names, a values file declares, or the person has set in a map that takes any key.
// An entry of their own there may have the keys that the chart's entries have, which are the models.
func (s *study) findPlaces(above *reach.Value, models []any) {
	below := slices.DeleteFunc(above.Below(), func(one *reach.Value) bool { return one.Path.Key() == "" })
	var keys []string
	for _, model := range models {
		keys = append(keys, keysOf(model)...)
	}
	for _, key := range keysOf(valueAt(s.values, above.Path)) {
		if above.TakesAnyKey() && entriesOf(valueAt(s.values, above.Path.With(key))) != nil {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		if !slices.ContainsFunc(below, func(one *reach.Value) bool { return one.Path.Key() == key }) {
			below = append(below, above.At(key))
		}
	}
	declared := entriesOf(valueAt(s.new.reach.Defaults, above.Path))
	for _, one := range below {
		if (one.IsRead() || one.IsCovered() || isSet(s.new.reach.Defaults, one.Path)) && len(s.places) < mostPlaces && len(one.Path) <= deepestPlace {
			s.places = append(s.places, &place{Value: one, name: nameOfPath(one.Path), isFresh: s.isFresh(one.Path)})
			if s.new.shapeWanted(one.Path) != finding.Sequence {
				s.findPlaces(one, modelsFor(one.Path.Key(), models, declared, above.TakesAnyKey()))
			}
		}
	}
}

func modelsFor(key string, models []any, declared table, takesAnyKey bool) (inner []any) {
	for _, model := range models {
		inner = append(inner, entriesOf(model)[key])
	}
	if _, isDeclared := declared[key]; takesAnyKey && !isDeclared {
		for _, other := range keysOf(declared) {
			inner = append(inner, declared[other])
		}
	}
	return inner
}

func (s *study) isFresh(path source.Path) bool {
	was, is := s.old.reach.At(path...), s.new.reach.At(path...)
	isOpened := (is.IsWhole() || is.TakesAnyKey()) && !was.IsWhole() && !was.TakesAnyKey()
	isReshaped := s.old.shapeAt(path) != s.new.shapeAt(path) && s.old.shapeAt(path) != finding.Null
	return s.new.knows(path) && !s.old.knows(path) || is.IsRead() && !was.IsRead() || isOpened || isReshaped
}

// isReadOtherwise reports whether the two versions differ in the shape of a path's default, or in what they do with it.
func (s *study) isReadOtherwise(path source.Path) bool {
	was, is := s.old.reach.At(path...), s.new.reach.At(path...)
	return s.old.shapeAt(path) != s.new.shapeAt(path) || was.IsRead() != is.IsRead() || was.IsWhole() != is.IsWhole() ||
		was.Is(static.Ranged) != is.Is(static.Ranged) || was.TakesAnyKey() != is.TakesAnyKey()
}

// fieldsOf names the fields that the templates may put a value in.
func fieldsOf(value *reach.Value) map[string]bool {
	fields := map[string]bool{}
	for _, landing := range value.Landings() {
		fields[fmt.Sprint(landing.Kind, landing.Field, landing.Label)] = true
	}
	return fields
}

// lead is a place where a setting may have gone.
type lead struct {
	*place
	likeness, rank float64
	// sharesField is set if it lands where the setting did, and follows if it is where the setting's neighbours went.
	sharesField, follows bool
}

// leads orders the places for a setting, the likeliest first.
func (s *study) leads(path source.Path) []lead {
	own, fields, expected := nameOfPath(path), fieldsOf(s.old.reach.At(path...)), s.afterNeighbours(path)
	leads := make([]lead, len(s.places))
	*s.work += budget(perLead * len(leads))
	for i, at := range s.places {
		if at.fields == nil {
			at.fields = fieldsOf(at.Value)
		}
		one := lead{place: at, likeness: own.likeness(at.name), follows: slices.ContainsFunc(expected, at.Path.Equal)}
		for field := range fields {
			one.sharesField = one.sharesField || at.fields[field]
		}
		one.rank = one.likeness
		for _, speaks := range []bool{one.sharesField, one.follows, at.isFresh || at.Path.Equal(path)} {
			if speaks {
				one.rank += 0.5
			}
		}
		leads[i] = one
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.rank, a.rank) })
	return leads
}

// afterNeighbours gives the paths that a setting would have if it moved as others from its maps have.
func (s *study) afterNeighbours(path source.Path) (paths []source.Path) {
	for _, done := range s.rewrites {
		if !done.isMove() {
			continue
		}
		for from, to := done.from[0], done.writes[0].path; len(from) > 0 && len(to) > 0; {
			if from, to = from.Parent(), to.Parent(); path.HasPrefix(from) {
				paths = append(paths, to.With(path[len(from):]...))
			}
		}
	}
	return paths
}

// fits reports whether the new version can read all of a value at a place.
func fits(at *reach.Value, value any) bool {
	standard, isDeclared := at.Default()
	if entries := entriesOf(value); len(entries) > 0 {
		return (standard == nil || entriesOf(standard) != nil) &&
			!slices.ContainsFunc(keysOf(value), func(key string) bool { return !fits(at.At(key), entries[key]) })
	}
	return at.IsRead() || at.IsCovered() || isDeclared
}
