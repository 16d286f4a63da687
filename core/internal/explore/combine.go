//go:build !nokustomize

package explore

import (
	"slices"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Some mistakes take two settings, as where two lists are printed into one at different depths. So all that worked alone
// is also switched on together.

// combinations gives a few worlds with as many of a template's sound settings as go together.
func (r *runner) combinations(sound []world) (all []world) {
	backward := slices.Clone(sound)
	slices.Reverse(backward)
	for _, order := range [][]world{sound, backward} {
		if joined := r.accepted(union(order)); len(joined) > 1 && (all == nil || !isSame(joined.values(nil), all[0].values(nil))) {
			all = append(all, joined)
		}
	}
	return all
}

func union(worlds []world) (joined world) {
	for _, one := range worlds {
		isOdd := func(set setting) bool {
			at := slices.IndexFunc(joined, func(old setting) bool { return old.path.Equal(set.path) })
			return !tmpl.IsTrue(set.value) || set.basis == awkward || set.basis == unlikely || at >= 0 && !isSame(joined[at].value, set.value)
		}
		if slices.ContainsFunc(one, isOdd) {
			continue
		}
		for _, set := range one {
			if !slices.ContainsFunc(joined, func(old setting) bool { return old.path.HasPrefix(set.path) }) {
				joined = append(joined, set)
			}
		}
	}
	return joined
}

// accepted takes out the settings that the chart refuses beside the others.
func (r *runner) accepted(in world) world {
	for range mostMends {
		stop := r.run(in).stop
		if !isDemand(stop) {
			return in
		}
		last := -1
		for guard := stop.Site.Guard; guard != nil && last < 0; guard = guard.Site.Guard {
			for _, data := range guard.Value.Sources() {
				path, _ := data.Path()
				last = max(last, in.holding(path))
			}
		}
		if last < 0 {
			break
		}
		in = in.without(in[last].path)
	}
	return nil
}

func (w world) without(path source.Path) world {
	return slices.DeleteFunc(slices.Clone(w), func(one setting) bool { return one.path.HasPrefix(path) })
}
