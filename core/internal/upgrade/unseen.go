//go:build !nokustomize

package upgrade

import (
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// carryUnseen carries the settings that leave no trace to follow: those that repeat a default, and those whose feature
// is switched off. It supposes values under which they show, and changes no object.
func (s *study) carryUnseen() {
	for _, one := range s.losses {
		if one.isCarried || !one.isAside() || !isSet(s.values, one.path) || s.work.isSpent() || !s.effectOf(one).isMet(s.is) {
			continue
		}
		for _, propose := range []func(*loss) []write{s.supposing, s.byTemplates} {
			if found := s.harmless(one, propose(one)); found != nil {
				s.accept(found)
				break
			}
		}
		// The new version does by itself what the setting did, or it only repeated an empty default.
		standard, isDeclared := one.path.In(s.old.reach.Defaults)
		isBlank := isDeclared && isEmpty(one.value) && reflect.DeepEqual(one.value, standard)
		if !one.isCarried && (len(s.effectOf(one).added) > 0 || isBlank) {
			s.accept(&rewrite{from: []source.Path{one.path}, value: one.value, before: s.is, after: s.is})
		}
	}
}

// harmless returns a rewrite if all that it changes becomes as it was in the old version.
func (s *study) harmless(one *loss, writes []write) *rewrite {
	found := &rewrite{from: []source.Path{one.path}, value: one.value, writes: writes, before: s.is}
	values, isFree := found.applyTo(s.now)
	if writes == nil || !isFree || found.keeps() {
		return nil
	}
	found.after = s.new.render(values)
	if v := (&goal{with: s.was, without: s.was}).judge(s.is, found.after); v.harm+v.drift > 0 || failsMore(found.after, s.is) {
		return nil
	}
	return found
}

// supposing searches with another value for a setting, and with its feature switched on.
func (s *study) supposing(one *loss) []write {
	if one.wasSupposed {
		return nil
	}
	one.wasSupposed = true
	ways := [][]write{nil}
	if s.effectOf(one).isEmpty() {
		ways = append(ways, s.old.switchesFor(one.path, s.values)...)
	}
	for _, switches := range ways {
		values, now := s.values, s.now
		for _, on := range switches {
			if values = with(values, on.path, on.value); s.new.knows(on.path) && s.lossAt(on.path) == nil {
				now = with(now, on.path, on.value)
			}
		}
		tried := []any{another(one.value)}
		if switches != nil {
			tried = []any{one.value, tried[0]}
		}
		for _, value := range tried {
			found, shows := s.suppose(with(values, one.path, value), now, write{one.path, value})
			if found != nil {
				return restored(found.writes, value, one.value)
			}
			if shows {
				return nil
			}
		}
	}
	return nil
}

// suppose searches under other values. It also reports whether the setting has an effect under them.
func (s *study) suppose(values, now table, setting write) (_ *rewrite, shows bool) {
	other := s.under(values)
	other.now, other.was = now, s.old.sketch(values)
	if failsMore(other.was, s.was) || contrast(other.was, s.old.sketch(without(values, setting.path)), nil).isEmpty() {
		return nil, false
	}
	if !reflect.DeepEqual(now, s.now) {
		// In a round of its own, probes that showed nothing are made again.
		if other.is, other.round = s.new.render(now), -int(*s.work); failsMore(other.is, s.is) {
			return nil, true
		}
	}
	return other.follow(setting), true
}

// under gives a study of values that are only supposed.
func (s *study) under(values table) *study {
	other := *s
	other.values, other.isSupposed, other.losses = values, true, nil
	return &other
}

// follow searches for a setting as for one that is no longer read.
func (s *study) follow(setting write) *rewrite {
	found, _ := s.search(setting, []*loss{{write: setting, why: unread}})
	return found
}

// restored puts the person's value back in the place of the one that was supposed. It returns nil if that has no place.
func restored(writes []write, supposed, own any) []write {
	if reflect.DeepEqual(supposed, own) {
		return writes
	}
	var restore func(any) (any, bool)
	restore = func(value any) (any, bool) {
		found := false
		switch value := value.(type) {
		case bool:
			return !value, shapeOf(own) == shapeOf(value)
		case string:
			if text := textOf(supposed); value != supposed && !isEmpty(own) && strings.Contains(value, text) {
				return strings.ReplaceAll(value, text, textOf(own)), true
			}
		case []any:
			if len(value) == 1 && !isEmpty(own) {
				item, holds := restore(value[0])
				return []any{item}, holds
			}
		case table:
			entries := table{}
			for key, inner := range value {
				if entries[key] = inner; shapeOf(inner) == shapeOf(own) && !isEmpty(own) {
					if restoredInner, holds := restore(inner); holds {
						entries[key], found = restoredInner, true
					}
				}
			}
			if found {
				return entries, true
			}
		}
		return own, reflect.DeepEqual(value, supposed)
	}
	writes = slices.Clone(writes)
	for i, one := range writes {
		var holds bool
		if writes[i].value, holds = restore(one.value); !holds {
			return nil
		}
	}
	return writes
}

// byTemplates moves a setting that no run shows to a new key, if that lands in the same field and has much the same
// name, or has the same name, however it is spelt, and is where it was or where its neighbours went.
func (s *study) byTemplates(one *loss) []write {
	var found []write
	for _, at := range s.leads(one.path) {
		standard, _ := at.Default()
		if !at.isFresh || at.Path.Equal(one.path) || standard != nil && one.value != nil && shapeOf(standard) != shapeOf(one.value) {
			continue
		}
		move := []write{{at.Path, one.value}}
		switch isSameKey := overlap(words(at.Path.Key()), words(one.path.Key())) == 1; {
		case isSameKey && (at.follows || at.Path.Parent().Equal(one.path.Parent())):
			return move
		case at.sharesField && at.likeness >= alike:
			found = append(found, move...)
		case isSameKey && at.likeness >= alike && one.guess == nil:
			one.guess = s.harmless(one, move)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found
}
