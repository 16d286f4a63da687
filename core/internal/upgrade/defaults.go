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
	s.work.renew()
	changed = s.compareDefaults(nil, nil)
	if len(s.was.failures) == 0 {
		changed = append(changed, s.movedDefaults(nil)...)
	}
	if s.work.isSpent() {
		unchecked = []finding.Unchecked{{What: "Some of the changed defaults", Why: "their comparison reached its limit"}}
	}
	return changed, unchecked
}

// compareDefaults compares the old version's default at one path with the new version's at another, or at the same.
func (s *study) compareDefaults(from, to source.Path) (changed []Default) {
	before, after := valueAt(s.old.reach.Defaults, from), valueAt(s.new.reach.Defaults, to)
	own, isOwn := to.In(s.now)
	switch {
	case reflect.DeepEqual(before, after), isEmpty(before) && isEmpty(after), isOwn && entriesOf(own) == nil && len(to) > 0, s.work.isSpent():
	case entriesOf(before) != nil && entriesOf(after) != nil:
		for _, key := range slices.Compact(slices.Sorted(slices.Values(append(keysOf(before), keysOf(after)...)))) {
			changed = append(changed, s.compareDefaults(from.With(key), to.With(key))...)
		}
	case len(to) > 0 && !isOwn && (!from.Equal(to) || s.isSameSetting(to)):
		return s.tryDefault(write{to, before})
	}
	return changed
}

// tryDefault gives an old default as a setting, where a null takes the new one out.
func (s *study) tryDefault(old write) []Default {
	earlier := s.new.sketch(with(s.now, old.path, old.value))
	// It may only have changed along with another, as where a name is split.
	isIdle := failsMore(earlier, s.is) || losses(s.is, earlier, s.was) > 0
	if changes := earlier.changesTo(s.is); len(changes) > 0 && !isIdle {
		return []Default{{old.path, old.value, valueAt(s.new.reach.Defaults, old.path), s.new.placeOf(old.path), prove.EffectOf(changes)}}
	}
	return nil
}

// isSameSetting reports whether both versions read a path alike. A default that comes with a new key has not changed.
func (s *study) isSameSetting(path source.Path) bool {
	was, is := s.old.shapeAt(path), s.new.shapeAt(path)
	return s.old.reach.At(path...).IsRead() && s.new.reach.At(path...).IsRead() && (s.new.knows(path) || !s.old.names(path)) &&
		(was == is || was == finding.Null || is == finding.Null)
}
