//go:build !nokustomize

package upgrade

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// invert reads a probe backwards: it fills the pattern's markers with what the setting put in their spots in the old
// version. It gives one value for each part that both reach.
func (p probe) invert(g *goal) (values []any) {
	old, bare := align(p.output, g.with), align(g.with, g.without)
	for _, one := range p.output.parts() {
		if old[one] == nil || !p.landsIn(one) {
			continue
		}
		var before any
		if bare[old[one]] != nil {
			before = bare[old[one]].data
		}
		value := filler{p, one}.fill(p.pattern, 0, one.data, added(old[one].data, before))
		if !isEmpty(value) && !slices.ContainsFunc(values, func(other any) bool { return reflect.DeepEqual(value, other) }) {
			values = append(values, value)
		}
	}
	return values
}

func (p probe) landsIn(one *part) bool {
	for _, spots := range p.spots {
		if slices.ContainsFunc(spots, func(at spot) bool { return at.part == one }) {
			return true
		}
	}
	return false
}

// added returns the entries and the items of some data that other data lacks, or nil.
func added(data, before any) any {
	if reflect.DeepEqual(data, before) {
		return nil
	}
	switch data := data.(type) {
	case text:
		return text{data.raw, added(data.data, opened(before))}
	case table:
		entries := table{}
		for key, value := range data {
			if value = added(value, entriesOf(opened(before))[key]); value != nil {
				entries[key] = value
			}
		}
		return entries
	case containerList:
		earlier, _ := before.(containerList)
		return slices.DeleteFunc(slices.Clone([]any(data)), func(item any) bool {
			return slices.ContainsFunc(earlier, func(other any) bool { return nameOf(item) == nameOf(other) })
		})
	case []any:
		return slices.DeleteFunc(slices.Clone(data), func(item any) bool {
			return slices.ContainsFunc(itemsOf(opened(before)), func(other any) bool { return reflect.DeepEqual(item, other) })
		})
	}
	return data
}

// filler fills a pattern from one part.
type filler struct {
	probe
	part *part
}

// fill is given the probe's data and the old version's at the same field, which is some steps into each spot's path.
func (f filler) fill(pattern any, depth int, probed, old any) any {
	switch pattern := pattern.(type) {
	case []any:
		var items []any
		f.each(pattern[0], depth, probed, old, func(depth int, probed, old any, _ string) {
			if item := f.fill(pattern[0], depth, probed, old); item != nil {
				items = append(items, item)
			}
		})
		return orNil(items)
	case table:
		if key := strings.Join(keysOf(pattern), ""); marker().MatchString(key) {
			return f.fillFree(pattern, key, depth, probed, old)
		}
		entries := table{}
		for key, inner := range pattern {
			if value := f.fill(inner, depth, probed, old); value != nil {
				entries[key] = value
			}
		}
		return orNil(entries)
	}
	for _, at := range f.spotsOf(pattern) {
		if len(at.path) < depth || at.isKey {
			continue
		}
		for _, found := range follow(at.path[depth:], probed, old) {
			if value := at.cut(pattern, found[1]); value != nil {
				return value
			}
		}
	}
	return nil
}

// fillFree fills a map that takes any key, which comes out as a key or within an item.
func (f filler) fillFree(pattern table, key string, depth int, probed, old any) any {
	entries := table{}
	f.each(pattern, depth, probed, old, func(depth int, probed, old any, name string) {
		if name == "" {
			name, _ = f.fill(key, depth, probed, old).(string)
		}
		if value := f.fill(pattern[key], depth, probed, old); name != "" && value != nil {
			entries[name] = value
		}
	})
	return orNil(entries)
}

func orNil(value any) any {
	if isEmpty(value) {
		return nil
	}
	return value
}

func (f filler) spotsOf(pattern any) (spots []spot) {
	for _, found := range marker().FindAllString(asYAML(pattern), -1) {
		for _, at := range f.spots[found] {
			if at.part == f.part {
				spots = append(spots, at)
			}
		}
	}
	return spots
}

// each visits the old items, or entries, of the collection that an item's markers came out in.
func (f filler) each(pattern any, depth int, probed, old any, visit func(depth int, probed, old any, key string)) {
	spots := slices.DeleteFunc(f.spotsOf(pattern), func(at spot) bool { return len(at.path) < depth })
	if len(spots) == 0 {
		return
	}
	shared := spots[0].path
	for _, at := range spots {
		for !at.path.HasPrefix(shared) {
			shared = shared.Parent()
		}
	}
	end := len(shared)
	for end > depth && !isRepeated(shared[end-1]) {
		end--
	}
	if at := slices.IndexFunc(shared, func(step any) bool { return marker().MatchString(textOf(step)) }); at >= depth {
		end = at + 1
	}
	if end <= depth {
		// The item makes up the whole of what it lands in, or is written out whole in its list's place.
		visit(depth, probed, old, "")
		return
	}
	for _, found := range follow(shared[depth:end-1], probed, old) {
		item := step(found[0], shared[end-1])
		if key, isKey := shared[end-1].(string); isKey {
			for _, name := range keysOf(opened(found[1])) {
				if cut, matches := (spot{scalar: key}).cut(marker().FindString(key), name).(string); matches {
					visit(end, item, entriesOf(opened(found[1]))[name], cut)
				}
			}
		}
		for _, one := range itemsOf(opened(found[1])) {
			visit(end, item, one, "")
		}
	}
}

func isRepeated(step any) bool {
	_, isIndex := step.(int)
	return isIndex
}

func step(data, to any) any {
	if containers, isList := data.(containerList); isList {
		data = []any(containers)
	}
	next, _ := source.Path{to}.In(opened(data))
	return next
}

// follow takes a path of the probe's data through the old data too, where it may be any item of a list that has the
// same name. It gives both ends of each way.
func follow(path source.Path, probed, old any) (ends [][2]any) {
	if old == nil {
		return nil
	}
	if len(path) == 0 {
		return [][2]any{{probed, old}}
	}
	next := step(probed, path[0])
	if !isRepeated(path[0]) {
		return follow(path[1:], next, step(old, path[0]))
	}
	for _, item := range itemsOf(opened(old)) {
		if name := nameOf(next); name == nameOf(item) || name == "" || marker().MatchString(name) {
			ends = append(ends, follow(path[1:], next, item)...)
		}
	}
	return ends
}

// cut returns what stands in a marker's place in some old data, or nil.
func (at spot) cut(pattern, old any) any {
	own := textOf(pattern)
	if at.scalar == own {
		return plain(old)
	}
	expression, count := "(?i)^", 0
	markers := marker().FindAllString(at.scalar, -1)
	for _, literal := range marker().Split(at.scalar, -1) {
		if expression += regexp.QuoteMeta(literal); count < len(markers) {
			expression += "(.+?)"
		}
		count++
	}
	whole, isString := plain(old).(string)
	compiled, err := regexp.Compile(expression + "$")
	if err != nil || !isString || !slices.Contains(markers, own) {
		return nil
	}
	if parts := compiled.FindStringSubmatch(whole); parts != nil {
		return typed(parts[1+slices.Index(markers, own)], pattern)
	}
	return nil
}
