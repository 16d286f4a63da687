//go:build !nokustomize

package explore

import (
	"maps"
	"slices"

	"leadline/core/internal/source"
)

const mostShrinks = 120

// shrink returns the run of a smallest part of a world that still shows a sign, and no other that the whole does not.
func (r *runner) shrink(made *run, wanted sign) *run {
	whole, left := made.signs, mostShrinks
	try := func(smaller world) bool {
		if left--; left < 0 {
			return false
		}
		other := r.run(smaller)
		still := other.shows(wanted) && len(other.beyond(whole)) == 0 && !isDemand(other.stop)
		if still {
			made = other
		}
		return still
	}
	for size := (len(made.world) + 1) / 2; size > 0; size = min(size-1, (size+1)/2) {
		for end := len(made.world); end > 0; end -= size {
			smaller := slices.Delete(slices.Clone(made.world), max(0, end-size), end)
			if !made.world[max(0, end-size):end].has(needed) {
				try(smaller)
			}
		}
	}
	for i, one := range made.world {
		if one.isSample() {
			r.prune(one.path, one.value, func(smaller any) bool { return try(made.world.replacing(i, smaller)) })
		}
	}
	// A chart may keep its defaults under a key of their own, and merge them with what the user sets at the top.
	if len(r.prelude) > 0 && !slices.ContainsFunc(made.world, func(one setting) bool { return len(one.path) < 2 || one.path[:2].Key() == "" }) {
		lifted := slices.Clone(made.world)
		for i, one := range lifted {
			lifted[i].path = one.path[1:]
		}
		try(lifted)
	}
	return made
}

// prune takes from a sample each item, entry and optional key that it can do without, and returns what is left.
func (r *runner) prune(path source.Path, value any, works func(smaller any) bool) any {
	c := r.clues(r.At(path...))
	switch data := value.(type) {
	case []any:
		if len(data) > 1 && works(data[:1]) {
			data = data[:1]
		}
		if len(data) == 1 && c.TakesAnyKey() {
			data = []any{r.prune(path.With(0), data[0], func(item any) bool { return works([]any{item}) })}
		}
		return data
	case map[string]any:
		for _, key := range slices.Backward(slices.Sorted(maps.Keys(data))) {
			changed := maps.Clone(data)
			isNeeded := slices.Contains(c.keys, key) && !isOptional(c.At(key))
			if delete(changed, key); len(changed) > 0 && !isNeeded && works(changed) {
				data = changed
			} else if c.TakesAnyKey() || len(c.keys) > 0 {
				changed[key] = r.prune(path.With(key), data[key], func(inner any) bool { changed[key] = inner; return works(maps.Clone(changed)) })
				data = changed
			}
		}
		return data
	}
	return value
}
