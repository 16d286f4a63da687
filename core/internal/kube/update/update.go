// Package update holds what the API server refuses as a change of a stored object.
//
// It compares two manifests as an apply would leave them: a field that neither has keeps what the server gave it. What
// rests on state that no file shows is a warning, or passes if it usually works.
package update

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// update is two states of one object, each as the server holds it.
type update struct {
	Sending
	version       schema.Version
	before, after map[string]any
	refusals      []refusal
}

// Sending is a manifest, with how it gets to the server.
type Sending struct {
	Manifest map[string]any
	// Passes knows the fields whose changes never meet a refusal.
	Passes func(source.Path) bool
	// Remedy says how to have an object replaced. It may be "".
	Remedy     string
	ServerSide bool
}

// reason says why a change is refused.
type reason struct {
	// field and verdict start the server's message.
	field, verdict string
	// clause follows "but", and advice is a sentence. Each has a default.
	clause, advice string
	// unless names the state of a cluster that would take the change.
	unless string
}

type refusal struct {
	change
	reason
}

// Governs reports whether an object's kind has fields that cannot change.
func Governs(o *object.Object) bool { return ruleOf(o) != nil }

// Check reports, as one symptom, what the server refuses in the change from o.Stored to a manifest, which is o's.
func Check(o *object.Object, sent Sending) {
	u := &update{Sending: sent, version: o.Version}
	u.before, u.after = u.hold(o.Stored, o.Root.Type), u.hold(sent.Manifest, o.Root.Type)
	ruleOf(o)(u)
	refusals := slices.DeleteFunc(u.refusals, func(r refusal) bool { return valueAt(o.Root, r.path) == nil || sent.Passes(r.path) })
	if certain := slices.DeleteFunc(slices.Clone(refusals), func(r refusal) bool { return r.unless != "" }); len(certain) > 0 {
		refusals = certain
	}
	if len(refusals) > 0 {
		report(o, refusals[0], refusals[1:])
	}
}

// valueAt returns nil for a field that has a mistake of its own, or that the server's version drops.
func valueAt(v *object.Value, path source.Path) *object.Value {
	for _, step := range path {
		if key, isKey := step.(string); isKey {
			v = v.Get(key)
		} else if index, items := step.(int), v.Children(); index < len(items) {
			v = items[index]
		}
		if v.IsDoubtful() {
			return nil
		}
	}
	return v
}

func report(o *object.Object, first refusal, others []refusal) {
	if first.clause == "" {
		first.clause = finding.Code(first.field) + " cannot be changed"
		if first.path.String() == first.field {
			first.clause = "it cannot be changed"
		}
	}
	if first.advice == "" {
		first.advice = fmt.Sprintf("Undo the change, or delete the %s so that it is created anew.", o.Kind)
	}
	message := first.told() + ", but " + first.clause + "."
	if first.unless != "" {
		message += " The update fails unless " + first.unless + "."
	}
	symptom := valueAt(o.Root, first.path).Note(object.Immutable, "%s%s %s", message, alsoRefused(o, others), first.advice)
	symptom.Upstream = fmt.Sprintf("%s %q is invalid: %s: %s", strings.TrimSuffix(o.Kind+"."+o.Group(), "."), o.Name, first.field, first.verdict)
	if first.unless != "" {
		symptom.Severity, symptom.Upstream = finding.Warning, ""
	}
}

func alsoRefused(o *object.Object, others []refusal) string {
	const most = 2
	var names []string
	for _, other := range others[:min(len(others), most)] {
		names = append(names, valueAt(o.Root, other.path).Label())
	}
	if len(others) > most {
		names = append(names, finding.Count(len(others)-most, "more field"))
	}
	if len(names) == 0 {
		return ""
	}
	return " The same goes for " + finding.Join(slices.Compact(names), "and") + "."
}

func pathOf(field string) source.Path {
	path, _ := source.ParsePath(field) // the rules' own
	return path
}

// both returns a field's two values, written or filled in.
func (u *update) both(field string) (before, after any) {
	before, _ = pathOf(field).In(u.before)
	after, _ = pathOf(field).In(u.after)
	return before, after
}

// changes lists what differs within a field, but for the fields within it that are free. In those, `*` is any item.
func (u *update) changes(field string, free ...string) []change {
	before, after := u.both(field)
	top := pathOf(field)
	return slices.DeleteFunc(compare(top, before, after), func(c change) bool {
		return slices.ContainsFunc(free, func(pattern string) bool { return c.isWithin(len(top), strings.Split(pattern, ".")) })
	})
}

func (u *update) refuse(why reason, changes ...change) {
	for _, c := range changes {
		u.refusals = append(u.refusals, refusal{c, why})
	}
}

// The server's verdicts.
const (
	invalid   = "Invalid value"
	forbidden = "Forbidden"
)

// fix refuses any change of some fields.
func (u *update) fix(verdict string, fields ...string) {
	for _, field := range fields {
		u.refuse(reason{field: field, verdict: verdict}, u.changes(field)...)
	}
}
