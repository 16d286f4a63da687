//go:build !nokustomize

package upgrade

import (
	"cmp"
	"slices"
	"strings"
)

// counterparts gives for the parts of one output those of another that stand for them, also under another name.
type counterparts map[*part]*part

func align(from, to *output) counterparts {
	found := counterparts{}
	objects := pair(from.objects, to.objects, func(one *object) string { return one.Title() + " " + one.Text("metadata", "namespace") },
		family, func(a, b *object) float64 { return resemblance(a.parts[0], b.parts[0]) })
	for a, b := range objects {
		for inA, inB := range pair(a.parts, b.parts, func(one *part) string { return one.name },
			func(one *part) string { list, _, _ := strings.Cut(one.name, "/"); return list }, resemblance) {
			found[inA] = inB
		}
	}
	return found
}

// family is the same for kinds that a chart may swap for one another.
func family(one *object) string {
	if kind := one.Text("kind"); kind != "StatefulSet" && kind != "DaemonSet" {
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
	isAlone := func(all []T, one T) bool {
		return !slices.ContainsFunc(all, func(other T) bool { return other != one && group(other) == group(one) })
	}
	var matches []match
	for _, a := range left[:min(len(left), mostPairs/max(1, len(to)-len(pairs)))] {
		for _, b := range to {
			if taken[b] || group(a) != group(b) {
				continue
			}
			if score := resemblance(a, b); score >= enough || isAlone(from, a) && isAlone(to, b) {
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

// resemblance is the share of facts that two parts have in common. All objects of a chart have much the same labels.
func resemblance(a, b *part) float64 {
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
	nameOf := func(one *part) []string { return words(cmp.Or(one.name, one.object.Text("metadata", "name"))) }
	return 0.8*float64(shared)/float64(all) + 0.2*overlap(nameOf(a), nameOf(b))
}
