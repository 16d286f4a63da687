//go:build !nokustomize

package upgrade

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// counterparts gives for the parts of one output those of another that stand for them, also under another name.
type counterparts map[*part]*part

func align(from, to *output) counterparts {
	found := counterparts{}
	objects := pair(from.objects, to.objects, func(one *object) string { return one.id }, func(one *object) string { return one.family },
		func(a, b *object) float64 { return resemblance(a.parts[0], b.parts[0]) })
	for a, b := range objects {
		if len(a.parts) == 1 && len(b.parts) == 1 {
			found[a.parts[0]] = b.parts[0]
			continue
		}
		list := func(one *part) string { list, _, _ := strings.Cut(one.name, "/"); return list }
		maps.Copy(found, pair(a.parts, b.parts, func(one *part) string { return one.name }, list, resemblance))
	}
	return found
}

// family is the same for kinds that a chart may swap for one another.
func family(kind string) string {
	if kind != "StatefulSet" && kind != "DaemonSet" {
		return kind
	}
	return "Deployment"
}

// pair matches by name, and then within a group by resemblance, or because each side has only one.
func pair[T comparable](from, to []T, name, group func(T) string, resemblance func(a, b T) float64) map[T]T {
	const enough, mostPairs = 0.5, 10_000
	pairs, taken, named := map[T]T{}, map[T]bool{}, map[string][]T{}
	for _, one := range to {
		named[name(one)] = append(named[name(one)], one)
	}
	var left []T
	for _, one := range from {
		if same := named[name(one)]; len(same) > 0 {
			pairs[one], taken[same[0]], named[name(one)] = same[0], true, same[1:]
		} else {
			left = append(left, one)
		}
	}
	type match struct {
		a, b  T
		score float64
	}
	if len(left) == 0 {
		return pairs
	}
	sizes, free := map[string]int{}, map[string][]T{}
	for _, one := range from {
		sizes[group(one)]++
	}
	for _, one := range to {
		if sizes[group(one)]++; !taken[one] {
			free[group(one)] = append(free[group(one)], one)
		}
	}
	var matches []match
	for _, a := range left[:min(len(left), mostPairs/max(1, len(to)-len(pairs)))] {
		for _, b := range free[group(a)] {
			if score := resemblance(a, b); score >= enough || sizes[group(a)] == 2 {
				matches = append(matches, match{a, b, score})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	for _, one := range matches {
		if _, done := pairs[one.a]; !done && !taken[one.b] {
			pairs[one.a], taken[one.b] = one.b, true
		}
	}
	return pairs
}

// resemblance goes from 0 to 1.
func resemblance(a, b *part) float64 {
	share, known := a.resembles[b]
	if !known {
		share = 0.8*sharedFacts(a, b) + 0.2*overlap(a.words(), b.words())
		a.resembles[b], b.resembles[a] = share, share
	}
	return share
}

func (p *part) words() []string { return words(cmp.Or(p.name, p.object.Text("metadata", "name"))) }

// sharedFacts leaves out the metadata, since all objects of a chart have much the same labels.
func sharedFacts(a, b *part) float64 {
	shared, all := 0, 1
	for _, sides := range [][2]*part{{a, b}, {b, a}} {
		for one := range sides[0].facts {
			if one == exists || one.field == ".apiVersion" || one.field == ".kind" || strings.HasPrefix(one.field, ".metadata.") {
				continue
			}
			if all += 2; sides[1].has(one) {
				shared += 2
			} else if sides[1].hasField(one.field) {
				shared++
			}
		}
	}
	return float64(shared) / float64(all)
}
