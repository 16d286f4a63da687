//go:build !nokustomize

package upgrade

import (
	"slices"
	"strconv"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl/static"
)

// probe is a run of the new version with a pattern at one place: a value with a marker for each scalar and free key.
type probe struct {
	pattern  any
	switches []write
	output   *output
	spots    map[string][]spot
}

// spot is where a marker came out: in a scalar, or as the last key of the path.
type spot struct {
	part *part
	path source.Path
	// scalar is all of the text around it.
	scalar string
	isKey  bool
}

// A marker is a number that a template prints with no exponent, or the same in a word.
const firstMarker = 617_001

var marker = source.Pattern(`(?:leadline)?617\d{3}`)

// patterns makes up values in the shapes that a place may take.
type patterns struct{ markers int }

func (p *patterns) marker(standard any) any {
	number := firstMarker + p.markers%900
	if p.markers++; finding.ShapeOf(standard) == finding.Number {
		return float64(number)
	}
	return "leadline" + strconv.Itoa(number)
}

func (p *patterns) of(at *reach.Value) []any {
	standard, _ := at.Default()
	list := func() any { return []any{p.item(at.At(reach.Each), 0)} }
	free := func() any { return table{textOf(p.marker(nil)): p.item(at.At(reach.Each), 0)} }
	switch standard := standard.(type) {
	case bool:
		return []any{!standard}
	case []any:
		return []any{list()}
	case table:
		if at.IsWhole() || at.TakesAnyKey() {
			return []any{free()}
		}
		if len(standard) == 0 {
			return []any{p.item(at, 0)}
		}
		// Several keys may make up one string, as those of an image do.
		together := table{}
		for _, key := range keysOf(standard) {
			if shapeOf(standard[key]) == finding.String {
				together[key] = p.marker(standard[key])
			}
		}
		if len(together) < 2 {
			return nil
		}
		return []any{together}
	case nil:
		switch {
		case at.TakesAnyKey():
			return []any{list(), free()}
		case len(at.Keys()) > 0 && !at.IsWhole():
			return []any{p.item(at, 0)}
		case at.Is(static.Tested) && !at.IsWhole() && !at.Is(static.Printed):
			return []any{true}
		}
	}
	return []any{p.marker(standard)}
}

// item has every key that templates name in an item.
func (p *patterns) item(at *reach.Value, depth int) any {
	const deepest = 4
	switch keys := at.Keys(); {
	case depth < deepest && len(keys) > 0 && !at.IsWhole():
		entries := table{}
		for _, key := range keys {
			entries[key] = p.item(at.At(key), depth+1)
		}
		return entries
	case depth < deepest && at.Is(static.Ranged) && !at.Is(static.Typed):
		return []any{p.item(at.At(reach.Each), depth+1)}
	}
	return p.marker(nil)
}

// probes shows where a place lands. With turnsOn, it switches on the branches that it needs.
func (s *study) probes(at *place, turnsOn bool) []probe {
	// What showed nothing may do so once a switch has been carried.
	if at.round == 0 || len(at.probes) == 0 && at.round != s.round {
		at.round, at.probes = s.round, s.probe(at, nil)
	}
	if len(at.probes) > 0 || !turnsOn {
		return at.probes
	}
	for _, switches := range s.new.switchesFor(at.Path, s.now) {
		if probes := s.probe(at, switches); len(probes) > 0 {
			return probes
		}
	}
	return nil
}

func (s *study) probe(at *place, switches []write) (probes []probe) {
	for _, pattern := range new(patterns).of(at.Value) {
		values := with(s.now, at.Path, pattern)
		for _, one := range switches {
			values = with(values, one.path, one.value)
		}
		if made, shows := s.runProbe(values, pattern); shows {
			made.switches = switches
			probes = append(probes, made)
		}
	}
	return probes
}

// runProbe runs values that hold a pattern, and reports whether that shows.
func (s *study) runProbe(values table, pattern any) (probe, bool) {
	made := probe{pattern: pattern, output: s.new.sketch(values), spots: map[string][]spot{}}
	isChanged := len(made.output.objects) != len(s.is.objects)
	for _, object := range made.output.objects {
		if !slices.Contains(s.is.objects, object) {
			isChanged = true
			for _, one := range object.parts {
				made.find(one, nil, one.data)
			}
		}
	}
	_, isSwitch := pattern.(bool)
	return made, len(made.spots) > 0 || isSwitch && isChanged
}

func (p *probe) find(in *part, path source.Path, data any) {
	switch data := data.(type) {
	case containerList:
		for i, container := range data {
			if marker().MatchString(nameOf(container)) {
				p.find(in, path.With(i), container)
			}
		}
	case text:
		if whole := strings.TrimSpace(data.raw); marker().FindString(whole) == whole {
			p.find(in, path, whole)
		} else if marker().MatchString(data.raw) {
			p.find(in, path, data.data)
		}
	case table:
		for _, key := range keysOf(data) {
			for _, found := range marker().FindAllString(key, -1) {
				p.spots[found] = append(p.spots[found], spot{in, path.With(key), key, true})
			}
			p.find(in, path.With(key), data[key])
		}
	case []any:
		for i, item := range data {
			p.find(in, path.With(i), item)
		}
	default:
		scalar := textOf(data)
		for _, found := range marker().FindAllString(scalar, -1) {
			p.spots[found] = append(p.spots[found], spot{in, path, scalar, false})
		}
	}
}
