//go:build !nokustomize

package static

import (
	"iter"
	"maps"
	"slices"
)

// Each is the step of a path that stands for every item of a list, or every key of a map.
type Each struct{}

func (Each) String() string { return "*" }

// Below yields the uses one step down, in order: under keys, then under Each.
func (u *Use) Below() iter.Seq2[any, *Use] {
	return func(yield func(any, *Use) bool) {
		for _, key := range slices.Sorted(maps.Keys(u.keys)) {
			if !yield(key, u.keys[key]) {
				return
			}
		}
		if u.any != nil {
			yield(Each{}, u.any)
		}
	}
}

// Uses returns the uses that apply to the path, but for those of templates that can read any path at all.
func (c Cursor) Uses() []*Use {
	return slices.DeleteFunc(slices.Clone(c.uses), func(use *Use) bool { return use.blanket })
}

// IsCutShort reports whether the analysis ran into its limit.
func (a *Analysis) IsCutShort() bool { return a.work >= mostWork }

// RunsStrings reports whether a template calls tpl.
func (a *Analysis) RunsStrings() bool { return len(a.tplContexts) > 0 }

// Uses returns the data that the shape may be, or be a copy of.
func (s *shape) Uses() (uses []*Use) {
	s.reach(nil, func(s *shape) { uses = joinSets(uses, s.uses) })
	return uses
}

// Terms returns how the shape may have been made from data.
func (s *shape) Terms() (terms []*Term) {
	s.reach(nil, func(s *shape) { terms = joinSets(terms, s.terms) })
	return terms
}

// Texts returns those of the strings that the shape may be which are known in full.
func (s *shape) Texts() (texts []string) {
	if s != nil {
		for _, pattern := range s.texts {
			if _, known := text(pattern).constants(); known {
				texts = append(texts, pattern)
			}
		}
	}
	return texts
}

// Members visits what the maps and lists that a template made hold, other than a chart's context.
func (s *shape) Members(visit func(step any, member *Shape)) {
	s.reach(nil, func(s *shape) {
		for _, made := range s.objects {
			if made.context {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(made.fields)) {
				visit(name, made.fields[name])
			}
			for _, item := range append(slices.Clip(made.order), made.rest) {
				if item != nil {
					visit(Each{}, item)
				}
			}
		}
	})
}
