package rules

import (
	"slices"
	"strings"

	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
)

// all applies rules, each apart from the others' doubts.
func all(rules ...rule) rule {
	return func(v *value) {
		for _, check := range rules {
			v.Check(check)
		}
	}
}

// get follows keys that are joined by dots.
func get(v *value, path string) *value {
	for key := range strings.SplitSeq(path, ".") {
		v = v.Get(key)
	}
	return v
}

// at applies rules to fields, set or not. Paths are parted by spaces.
func at(paths string, rules ...rule) rule {
	check, each := all(rules...), strings.Fields(paths)
	return func(v *value) {
		for _, path := range each {
			check(get(v, path))
		}
	}
}

// field applies rules to those of some fields that are set.
func field(paths string, rules ...rule) rule {
	return at(paths, onlyIf((*value).IsSet, rules...))
}

// need requires some fields, and applies rules to them.
func need(paths string, rules ...rule) rule {
	return at(paths, required, onlyIf((*value).IsSet, rules...))
}

// each applies rules to the items of some lists, or the values of some maps.
func each(paths string, rules ...rule) rule {
	check := all(rules...)
	return at(paths, func(list *value) {
		for _, item := range list.Children() {
			check(item)
		}
	})
}

// annotation applies rules to one annotation of an object or a template, if it has it.
func annotation(key string, rules ...rule) rule {
	check := onlyIf((*value).IsSet, rules...)
	return func(v *value) { check(v.Get("metadata", "annotations", key)) }
}

func onlyIf(holds func(*value) bool, rules ...rule) rule {
	check := all(rules...)
	return func(v *value) {
		if holds(v) {
			check(v)
		}
	}
}

// since applies rules from a minor version on.
func since(version schema.Version, rules ...rule) rule {
	return onlyIf(func(v *value) bool { return v.Object().Version >= version }, rules...)
}

// before applies rules below a minor version.
func before(version schema.Version, rules ...rule) rule {
	return onlyIf(func(v *value) bool { return v.Object().Version < version }, rules...)
}

func inKind(kinds string, rules ...rule) rule {
	names := strings.Fields(kinds)
	return onlyIf(func(v *value) bool { return slices.Contains(names, v.Object().Kind) }, rules...)
}

// condition is a state of one field, on which other fields depend.
type condition struct {
	path string
	// phrase follows the field's name in a message.
	phrase string
	test   func(*value) bool
}

func (c condition) holds(v *value) bool { return c.test(get(v, c.path)) }

func (c condition) String() string { return "`" + c.path + "` " + c.phrase }

// is holds for a string among some words. Where the server's default is one of them, "" goes last.
func is(path string, words ...string) condition {
	return condition{path, "is " + wordsPhrase(words), func(v *value) bool { return slices.Contains(words, v.Text()) }}
}

func isNot(path string, words ...string) condition {
	return condition{path, "is not " + wordsPhrase(words), func(v *value) bool { return !slices.Contains(words, v.Text()) }}
}

func wordsPhrase(words []string) string {
	if last := len(words) - 1; words[last] == "" {
		return object.Codes(words[:last], "or") + " or left out"
	}
	return object.Codes(words, "or")
}

func isTrue(path string) condition  { return condition{path, "is `true`", (*value).IsTrue} }
func isFalse(path string) condition { return condition{path, "is `false`", (*value).IsFalse} }
func isSet(path string) condition   { return condition{path, "is set", (*value).IsSet} }

func isUnset(path string) condition {
	return condition{path, "is not set", func(v *value) bool { return !v.IsSet() }}
}

func isNotTrue(path string) condition {
	return condition{path, "is not `true`", func(v *value) bool { return !v.IsTrue() }}
}

func when(c condition, rules ...rule) rule { return onlyIf(c.holds, rules...) }

// needs requires some fields while a condition holds.
func (c condition) needs(paths string) rule {
	return func(v *value) {
		v.Check(when(c, at(paths, func(needed *value) {
			if !needed.IsSet() {
				needed.Report(object.Missing, "is required when %s.", c).Against(get(v, c.path))
			}
		})))
	}
}

// forbids refuses some fields while a condition holds.
func (c condition) forbids(paths string) rule {
	return func(v *value) {
		if c.holds(v) {
			field(paths, func(extra *value) { refuse(extra, c.String(), get(v, c.path)) })(v)
		}
	}
}

func refuse(v *value, circumstance string, other *value) {
	v.Report(object.Conflict, "cannot be set when %s.", circumstance).Against(other).Upstream = v.Refusal("Forbidden")
}

// demands requires one condition while another holds.
func (c condition) demands(other condition) rule {
	return func(v *value) {
		if c.holds(v) && !other.holds(v) {
			get(v, c.path).Report(object.Conflict, "%s, which is allowed only when %s.", c.phrase, other).Against(get(v, other.path))
		}
	}
}

// excludes refuses two conditions together.
func (c condition) excludes(other condition) rule {
	return func(v *value) {
		if c.holds(v) && other.holds(v) {
			get(v, c.path).Report(object.Conflict, "%s, which is not allowed when %s.", c.phrase, other).Against(get(v, other.path))
		}
	}
}
