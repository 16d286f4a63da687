//go:build !nokustomize

package upgrade

import (
	"reflect"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// Default is one that differs between the versions, where the person has set nothing.
type Default struct {
	Path source.Path
	// Before or After is nil where that version has none.
	Before, After any
	At            source.Span
	// Effect leads from the new version with the old default to the new version as it is.
	Effect *prove.Effect
}

// Defaults lists the changed defaults that alter the output, once the values are carried.
func (p *Plan) Defaults() (changed []Default, unchecked []finding.Unchecked) {
	s := p.study
	if s == nil {
		return nil, nil
	}
	*s.work = maxWork - maxWork/4 // they get a budget of their own
	var visit func(path source.Path)
	visit = func(path source.Path) {
		before, after := valueAt(s.old.reach.Defaults, path), valueAt(s.new.reach.Defaults, path)
		own, isOwn := path.In(s.now)
		switch {
		case reflect.DeepEqual(before, after), isEmpty(before) && isEmpty(after), isOwn && entriesOf(own) == nil && len(path) > 0, s.work.isSpent():
		case entriesOf(before) != nil && entriesOf(after) != nil:
			for _, key := range slices.Compact(slices.Sorted(slices.Values(append(keysOf(before), keysOf(after)...)))) {
				visit(path.With(key))
			}
		case len(path) > 0 && !isOwn && s.isSameSetting(path):
			// The old default is given as a setting, where a null takes the new one out.
			earlier := s.new.sketch(with(s.now, path, before))
			// It may only have changed along with another, as where a name is split.
			isIdle := failsMore(earlier, s.is) || losses(s.is, earlier, s.was) > 0
			if changes := earlier.changesTo(s.is); len(changes) > 0 && !isIdle {
				changed = append(changed, Default{path, before, after, s.new.placeOf(path), prove.EffectOf(changes)})
			}
		}
	}
	if visit(nil); s.work.isSpent() {
		unchecked = []finding.Unchecked{{What: "Some of the changed defaults", Why: "their comparison reached its limit"}}
	}
	return changed, unchecked
}

// isSameSetting reports whether both versions read a path alike. A default that comes with a new key has not changed.
func (s *study) isSameSetting(path source.Path) bool {
	was, is := s.old.shapeAt(path), s.new.shapeAt(path)
	return s.old.reach.At(path...).IsRead() && s.new.reach.At(path...).IsRead() && (s.new.knows(path) || !s.old.names(path)) &&
		(was == is || was == finding.Null || is == finding.Null)
}
