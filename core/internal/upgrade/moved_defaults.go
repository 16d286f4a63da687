//go:build !nokustomize

package upgrade

import (
	"slices"

	"leadline/core/internal/source"
)

// movedDefaults follows the old defaults whose keys the new version no longer reads alike, as if the person had set them.
func (s *study) movedDefaults(path source.Path) (changed []Default) {
	standard, at := valueAt(s.old.reach.Defaults, path), s.old.reach.At(path...)
	own, isOwn := path.In(s.given)
	if isOwn && entriesOf(own) == nil && len(path) > 0 || s.work.isSpent() {
		return nil
	}
	if len(path) > 0 && at.IsRead() && !s.isSameSetting(path) {
		switch {
		case !isEmpty(standard) && entriesOf(standard) == nil:
			return s.followDefault(write{path, standard})
		case isEmpty(standard) && s.mayBeFilled(path), !isEmpty(standard) && (at.IsWhole() || at.TakesAnyKey()):
			if to := s.destination(write{path, another(standard)}); to != nil {
				return s.compareDefaults(path, to)
			}
		}
	}
	for _, key := range keysOf(standard) {
		changed = append(changed, s.movedDefaults(path.With(key))...)
	}
	return changed
}

// followDefault searches for what gives a scalar or a list its old effect, if the new version lacks that.
func (s *study) followDefault(old write) (changed []Default) {
	other := s.old.sketch(with(s.values, old.path, another(old.value)))
	if failsMore(other, s.was) || contrast(s.was, other, old.value).isMet(s.is) {
		return nil
	}
	s.needPlaces()
	found := s.under(with(s.values, old.path, old.value)).follow(old)
	if found == nil {
		return nil
	}
	for _, one := range found.writes {
		if !isSet(s.now, one.path) {
			changed = append(changed, s.tryDefault(one)...)
		}
	}
	return changed
}

// mayBeFilled reports whether a likely new key has a default. Most empty ones stay empty, and are not worth a search.
func (s *study) mayBeFilled(path source.Path) bool {
	s.needPlaces()
	leads := s.leads(path)
	return slices.ContainsFunc(leads[:min(nearest, len(leads))], func(at lead) bool {
		standard, _ := at.Default()
		return at.isFresh && !isEmpty(standard) && (at.sharesField || at.likeness >= alike)
	})
}

// destination gives the key that a made-up setting would move to.
func (s *study) destination(setting write) source.Path {
	s.needPlaces()
	found, _ := s.suppose(with(s.values, setting.path, setting.value), s.now, setting)
	if found == nil || !found.isMove() {
		return nil
	}
	return found.writes[0].path
}

func (s *study) needPlaces() {
	if s.places == nil {
		s.findPlaces(s.new.reach.At(), nil)
	}
}
