//go:build !nokustomize

package cel

import (
	"slices"

	"cel.dev/cel-go/common/types"

	"leadline/core/internal/kube/cel/library"
	"leadline/core/internal/kube/schema"
)

// mostCauses is how many values a rule may read for each to count as a side of its failure.
const mostCauses = 3

// leastTrial is what a trial counts for, however cheap its rule is.
const leastTrial = 500

// causes returns the values on which a rule fails, the likeliest first. A rule often stands on a whole spec or list, so
// it is run again without each value that it read, from the outside in. A transition rule is run with the stored value put back.
func (e *examination) causes(one *rule, test *program, self *node, result outcome) []*node {
	isTransition := test.usesOldSelf && self.earlier != nil
	suspects := map[*node]bool{}
	for _, n := range result.read {
		suspects[n] = n.field != nil && !n.isDefault
	}
	var others []*node
	cause := self
	for {
		var cures []*node
		for _, child := range lastFirst(cause.children) {
			// A rule on a map's keys reads none of its values.
			isSuspect := suspects[child] || cause.as.Form == schema.Map && !child.isDefault || isTransition && !e.isUnchanged(child)
			if isSuspect && len(cures) < mostCauses && e.passesWithout(child, isTransition, func() outcome { return e.evaluate(test, one, self) }) {
				cures = append(cures, child)
			}
		}
		if len(cures) == 0 {
			break
		}
		cause, others = cures[0], append(others, cures[1:]...)
	}
	scalars := slices.DeleteFunc(slices.Clone(result.read), func(n *node) bool { return !suspects[n] || !n.isScalar() })
	within := slices.DeleteFunc(slices.Clone(scalars), func(n *node) bool { return !n.isWithin(cause) })
	if len(within) > 0 && len(within) <= mostCauses && !isTransition && !result.missesIn(cause) {
		// What is read first is mostly the condition, and what is read last is what broke it.
		cause = within[len(within)-1]
	}
	if len(others) == 0 && len(scalars) <= mostCauses {
		others = scalars
	}
	return append([]*node{cause}, slices.DeleteFunc(others, func(n *node) bool { return n == cause })...)
}

// missesIn reports whether an evaluation looked for a field that a map lacks.
func (r *reader) missesIn(holder *node) bool {
	for missed := range r.missed {
		if missed.holder == holder {
			return true
		}
	}
	return false
}

func lastFirst(nodes []*node) []*node {
	return slices.SortedStableFunc(slices.Values(nodes), func(a, b *node) int { return b.field.Node().Span.Start - a.field.Node().Span.Start })
}

// passesWithout runs a rule with a value left to its default, or as it was before.
func (e *examination) passesWithout(n *node, asBefore bool, run func() outcome) bool {
	if e.searched > library.CallLimit {
		return false
	}
	holder, standIn := n.parent, n.earlier
	if key, isKey := n.step.(string); !asBefore || standIn == nil {
		if standIn = nil; isKey {
			standIn = e.entry(holder, key, nil, false)
		}
	}
	all := holder.children
	defer func() { holder.children = all }()
	at := slices.Index(all, n)
	if holder.children = slices.Clone(all); standIn != nil {
		holder.children[at] = standIn
	} else {
		holder.children = slices.Delete(holder.children, at, at+1)
	}
	result := run()
	e.searched += max(result.cost, leastTrial)
	return result.value == types.True
}
