//go:build !nokustomize

package upgrade

import (
	"slices"
	"strings"
)

// goal is the effect of a setting: how a run with it differs from one without it, or with another value.
type goal struct {
	with, without  *output
	added, removed []located
	// created holds the parts that only the run with the setting has.
	created map[*part]bool
	// texts are those of the setting's value, and others those of the person's other settings, where they matter.
	texts, others []string
}

// located is a fact with its part. It bears the setting if some of the setting's value is in it.
type located struct {
	part *part
	fact
	bears bool
}

// contrast returns the goal of a setting with some value.
func contrast(with, without *output, value any) *goal {
	g := &goal{with: with, without: without, created: map[*part]bool{}, texts: textsOf(value)}
	_, isSwitch := value.(bool)
	forth, back := align(with, without), align(without, with)
	for _, one := range with.parts() {
		other := forth[one]
		if g.created[one] = other == nil; other == one {
			continue
		}
		for found := range one.facts {
			if !other.has(found) {
				bears := slices.ContainsFunc(g.texts, found.holds) || isSwitch && other != nil && found.value == textOf(value)
				g.added = append(g.added, located{one, found, bears})
			}
		}
	}
	for _, one := range without.parts() {
		switch other := back[one]; other {
		case one:
		case nil:
			g.removed = append(g.removed, located{part: one, fact: exists})
		default:
			for found := range one.facts {
				if !other.has(found) {
					g.removed = append(g.removed, located{part: one, fact: found})
				}
			}
		}
	}
	return g
}

// holds reports whether a text is in a fact's value, or the value is a piece of the text, as of a file or a flag.
func (f fact) holds(text string) bool {
	return f.value != "" && (strings.Contains(f.value, text) || strings.ContainsAny(text, "\n=:/") && strings.Contains(text, f.value))
}

func (g *goal) isEmpty() bool { return len(g.added)+len(g.removed) == 0 }

func (g *goal) bears() bool {
	return slices.ContainsFunc(g.added, func(one located) bool { return one.bears })
}

// isOfProgram reports whether the setting gave a container's arguments or variables, which most charts take a free list of.
func (g *goal) isOfProgram() bool {
	return slices.ContainsFunc(g.added, func(one located) bool {
		list, _, _ := strings.Cut(one.field, "[")
		return list == ".args" || list == ".command" || list == ".env"
	})
}

// shows reports whether a text is among what the setting adds.
func (g *goal) shows(text string) bool {
	return slices.ContainsFunc(g.added, func(one located) bool { return one.holds(text) || strings.Contains(one.field, text) })
}

// isMet reports whether an output has all of the effect.
func (g *goal) isMet(by *output) bool {
	added, removed := align(g.with, by), align(g.without, by)
	return !slices.ContainsFunc(g.added, func(one located) bool { return !added[one.part].has(one.fact) }) &&
		!slices.ContainsFunc(g.removed, func(one located) bool { return removed[one.part].has(one.fact) })
}
