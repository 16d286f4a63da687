//go:build !nokustomize

package upgrade

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl/static"
)

// reason is what the new version does with a setting.
type reason uint8

const (
	works reason = iota
	// doubtful has an effect, but not all of the old one. It is rewritten only if that comes back exactly.
	doubtful
	dead    // neither version reads it
	inert   // it is read, but no longer has an effect
	spoilt  // it is a switch, and what it turns on is not valid
	unread  // no template can read it
	misread // it is read in another shape, or only passed on
	refused // Helm fails
)

// loss is a setting that may not work with the new version.
type loss struct {
	write
	why     reason
	failure *helm.Failure
	// effect is what it does in the old version. It is made by study.effectOf.
	effect *goal
	// guess is a rewrite that the runs do not bear out.
	guess *rewrite
	// rival is the key that it went to, where that is set already.
	rival     source.Path
	isCarried bool
	// examined counts the rewrites that had been made when it was last judged.
	examined    int
	wasSupposed bool
}

// isAside reports whether the new version is run without the setting.
func (l *loss) isAside() bool { return l.why >= unread }

// survey finds the losses in a map of the values. One run clears a whole map, if the versions read it alike.
func (s *study) survey(path source.Path) {
	value := valueAt(s.values, path)
	if s.work.isSpent() {
		return
	}
	if len(path) > 0 && len(entriesOf(value)) == 0 {
		if one := (&loss{write: write{path, value}}); s.lossAt(path) == nil {
			if one.why = s.examine(one); one.why != works {
				s.losses = append(s.losses, one)
			}
		}
		return
	}
	if !slices.ContainsFunc(pathsOf(leavesOf(path, value)), s.isSuspect) && len(path) > 0 {
		if bare := s.old.sketch(without(s.values, path)); !failsMore(bare, s.was) {
			if effect := contrast(s.was, bare, nil); !effect.isEmpty() && effect.isMet(s.is) {
				return
			}
		}
	}
	for _, key := range keysOf(value) {
		s.survey(path.With(key))
	}
}

func (s *study) lossAt(path source.Path) *loss {
	if at := slices.IndexFunc(s.losses, func(one *loss) bool { return one.path.Equal(path) }); at >= 0 {
		return s.losses[at]
	}
	return nil
}

// isSuspect reports whether the versions' templates or defaults differ about a path.
func (s *study) isSuspect(path source.Path) bool {
	was, is := s.old.reach.At(path...), s.new.reach.At(path...)
	return !is.IsRead() || s.old.knows(path) != s.new.knows(path) || s.isPassedOn(path) || s.isReadOtherwise(path) || s.isMisshapen(path) ||
		(len(was.Landings()) == 0) != (len(is.Landings()) == 0) || s.unreadInItems(path) != nil
}

func (s *study) examine(one *loss) reason {
	path := one.path
	was, is := s.old.reach.At(path...), s.new.reach.At(path...)
	if !is.IsRead() && s.new.effectOf(s.now, s.is, one.write).isEmpty() {
		switch {
		case was.IsRead() || !s.effectOf(one).isEmpty():
			return unread
		case is.IsCovered() || s.new.declares(path):
			return works
		}
		return dead
	}
	if !s.old.mayRead(path) && !s.old.declares(path) || s.new.wantsOtherwise(s.old, s.values, path) {
		return works // it is written for the new version already
	}
	effect, isPassedOn := s.effectOf(one), s.isPassedOn(path)
	switch {
	case !effect.isEmpty() && s.old.isSpoiltBy(effect):
		return works
	case s.unreadInItems(path) != nil, effect.isEmpty() && s.isMisshapen(path) && !isEmpty(one.value):
		return misread
	case effect.isMet(s.is) && !isPassedOn && !s.isMisshapen(path):
		return works
	}
	return s.compareEffects(one, s.new.effectOf(s.now, s.is, one.write), isPassedOn)
}

// compareEffects judges a setting that both versions read, by what it does in the new one.
func (s *study) compareEffects(one *loss, now *goal, isPassedOn bool) reason {
	effect := s.effectOf(one)
	switch {
	case !now.isEmpty() && s.new.isSpoiltBy(now):
		if shapeOf(one.value) == finding.Boolean && !isPassedOn {
			return spoilt
		}
		return misread
	case effect.isMet(s.is):
		if v := effect.judge(now.without, s.is); v.harm+v.drift > 0 && (s.isMisshapen(one.path) || isPassedOn && v.gained == 0) {
			return misread
		}
		return works
	case now.isEmpty() && s.isMisshapen(one.path):
		return misread
	case now.isEmpty():
		return inert
	}
	v := effect.judge(now.without, s.is)
	isGone := func(text string) bool { return effect.shows(text) && !s.is.shows(text) }
	switch {
	case isPassedOn && (v.gained == 0 || v.lost > 0), s.isMisshapen(one.path) && (v.gained == 0 || v.lost > 0),
		itemsOf(one.value) != nil && slices.ContainsFunc(textsOf(one.value), isGone), s.changesImage(one):
		return misread
	case v.lost > 0, v.gained == 0, effect.bears() && v.unmet > 0:
		return doubtful
	}
	return works
}

// isPassedOn reports whether the new version no longer has a key, or a map around it, and so at most hands it on.
func (s *study) isPassedOn(path source.Path) bool {
	for end := 1; end < len(path); end++ {
		if s.old.names(path[:end]) && !s.new.knows(path[:end]) {
			return true
		}
	}
	return s.old.knows(path) && !s.new.knows(path)
}

// changesImage reports whether a setting that was an image's whole name is now only a part of it.
func (s *study) changesImage(one *loss) bool {
	now, registries := align(s.was, s.is), textsOf(without(s.now, one.path))
	for i := range registries {
		registries[i] += "/" + textOf(one.value)
	}
	return slices.ContainsFunc(s.effectOf(one).added, func(found located) bool {
		there := now[found.part]
		return strings.HasSuffix(found.field, ".image.name") && found.value == shortName(textOf(one.value)) && there.hasField(found.field) && !there.has(found.fact) &&
			!slices.ContainsFunc(registries, func(name string) bool { return there.has(fact{found.field, shortName(name)}) })
	})
}

func (o *output) shows(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(o.parts(), func(one *part) bool {
		for found := range one.facts {
			if found.holds(text) || strings.Contains(strings.ToLower(found.field+found.value), text) {
				return true
			}
		}
		return strings.Contains(one.name, text)
	})
}

func (s *study) effectOf(one *loss) *goal {
	if one.effect == nil {
		one.effect = s.old.effectOf(s.values, s.was, one.write)
	}
	return one.effect
}

// effectOf compares a run with one that lacks a setting. If the setting is required, or only repeats the default, it
// compares with another value.
func (v *version) effectOf(values table, run *output, setting write) *goal {
	for _, changed := range []table{without(values, setting.path), with(values, setting.path, another(setting.value))} {
		if other := v.sketch(changed); !failsMore(other, run) {
			if effect := contrast(run, other, setting.value); !effect.isEmpty() {
				return effect
			}
		}
	}
	return &goal{with: run, without: run}
}

// another returns a value of the same shape.
func another(value any) any {
	const word, number = "leadline618", float64(6180)
	switch value := value.(type) {
	case bool:
		return !value
	case float64, int64:
		return number
	case table:
		return table{word: word}
	case []any:
		if len(value) > 0 {
			return []any{}
		}
		return []any{word}
	}
	return word
}

// isSpoiltBy reports whether a setting brings about what the API server would refuse.
func (v *version) isSpoiltBy(effect *goal) bool {
	return v.faults(effect.with) > v.faults(effect.without)
}

// isMisshapen reports whether a setting, or a map around it, has the shape of the old default and not of the new one.
func (s *study) isMisshapen(path source.Path) bool { return s.misshapenAt(path) != nil }

func (s *study) misshapenAt(path source.Path) source.Path {
	for end := 1; end <= len(path); end++ {
		own, was, is := shapeOf(valueAt(s.values, path[:end])), s.old.shapeAt(path[:end]), s.new.shapeAt(path[:end])
		if was == own {
			is = s.new.shapeWanted(path[:end])
		}
		if own != finding.Null && is != finding.Null && own != is && was != is && (own.IsCollection() || is.IsCollection()) &&
			!s.new.reach.At(path[:end]...).Is(static.Typed) {
			return path[:end]
		}
	}
	return nil
}

// wantsOtherwise reports whether a setting, or a map around it, has the shape of v's default and not of the other's.
func (v *version) wantsOtherwise(other *version, values table, path source.Path) bool {
	for end := 1; end <= len(path); end++ {
		own := shapeOf(valueAt(values, path[:end]))
		if theirs := other.shapeAt(path[:end]); own == v.shapeAt(path[:end]) && own != theirs && own != finding.Null && theirs != finding.Null {
			return true
		}
	}
	return false
}

// unreadInItems gives the first key in a list's items that only the old version reads.
func (s *study) unreadInItems(path source.Path) (found source.Path) {
	if items := itemsOf(valueAt(s.values, path)); len(items) > 0 {
		source.EachLeaf(items, path, func(inner source.Path, _ any) {
			if found == nil && inner.Key() != "" && s.old.reach.At(inner...).IsRead() && !s.new.mayRead(inner) {
				found = inner
			}
		})
	}
	return found
}
