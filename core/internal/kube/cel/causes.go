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

// search finds the values on which a rule fails. A rule often stands on a whole spec or list, so it is run again without
// each value that it read. A transition rule is run with the stored value put back.
type search struct {
	*examination
	run          func() outcome
	isTransition bool
	// suspects holds what the rule read of the manifest's own text.
	suspects map[*node]bool
}

// causes returns the values on which a rule fails, the likeliest first.
func (e *examination) causes(one *rule, test *program, self *node, result outcome) []*node {
	s := search{e, func() outcome { return e.evaluate(test, one, self) }, test.usesOldSelf && self.earlier != nil, map[*node]bool{}}
	for _, n := range result.read {
		s.suspects[n] = n.field != nil && !n.isDefault
	}
	cause, others := self, s.cures(self)
	if len(others) > 0 {
		cause = others[0]
	}
	scalars := slices.DeleteFunc(slices.Clone(result.read), func(n *node) bool { return !s.suspects[n] || !n.isScalar() })
	within := slices.DeleteFunc(slices.Clone(scalars), func(n *node) bool { return !n.isWithin(cause) })
	// Of a few fields, the one that is read first is mostly the condition, and the last is what broke it. Items are all alike.
	isFew := len(within) == 1 || len(within) <= mostCauses && !slices.ContainsFunc(within, func(n *node) bool { return n.isItemWithin(cause) })
	if len(within) > 0 && isFew && !s.isTransition && !result.missesIn(cause) {
		cause = within[len(within)-1]
	}
	if len(others) > 1 || len(scalars) > mostCauses {
		scalars = others[min(1, len(others)):]
	}
	return append([]*node{cause}, slices.DeleteFunc(scalars, func(n *node) bool { return n == cause })...)
}

// cures returns the innermost value within a node without which the rule holds, and then some others that would do.
func (s search) cures(holder *node) (cures []*node) {
	suspects := slices.DeleteFunc(lastFirst(holder.children), func(child *node) bool {
		// A rule on a map's keys reads none of its values.
		return !s.suspects[child] && (holder.as.Form != schema.Map || child.isDefault) && (!s.isTransition || s.isUnchanged(child))
	})
	for _, child := range suspects {
		if len(cures) < mostCauses && s.passesWithout(child) {
			cures = append(cures, child)
		}
	}
	if len(cures) > 0 {
		if inner := s.cures(cures[0]); inner != nil {
			return append(inner, cures[1:]...)
		}
		return cures
	}
	// A rule fails without a field that it takes for granted, whatever is wrong within that.
	for _, child := range suspects {
		if cures = s.cures(child); cures != nil {
			break
		}
	}
	return cures
}

// isItemWithin reports whether a list or a map lies between a node and one above it.
func (n *node) isItemWithin(top *node) bool {
	return n != top && (n.parent.as.Form != schema.Object || n.parent.isItemWithin(top))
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
func (s search) passesWithout(n *node) bool {
	if s.searched > library.CallLimit {
		return false
	}
	holder, standIn := n.parent, n.earlier
	if key, isKey := n.step.(string); !s.isTransition || standIn == nil {
		if standIn = nil; isKey {
			standIn = s.entry(holder, key, nil, false)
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
	result := s.run()
	s.searched += max(result.cost, leastTrial)
	return result.value == types.True
}
