//go:build !nokustomize

package reach

import (
	"slices"

	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Landing is a field of an object that a value may end up in. It is read off the layout of the templates, so it is
// evidence and no proof, and what goes through fromYaml and is taken apart again has none.
type Landing struct {
	// Kind is empty where the template does not spell it out.
	Kind string
	// Field has Each for an item, and for a key that is computed.
	Field source.Path
	// Type is nil outside the built-in kinds.
	Type *schema.Type
	Form Form
	// Label tells fields of one path apart: the name of the list's item, the keys within a block of text, and the text
	// before the value on its line, as in "LOG_LEVEL" or "--port=".
	Label string
	// Quoted, Encoded and Templated say that it goes through quotes, toYaml or toJson, and tpl.
	Quoted, Encoded, Templated bool
	// Statement is the innermost that prints the value, and Guard the innermost branch on one way there, or nil.
	Statement *tmpl.Statement
	Guard     *Guard
}

// Form is what a value is to the field where it lands.
type Form uint8

// The forms.
const (
	Whole Form = iota // the field's value, or some of its entries or items
	Part              // it goes into a longer or another string
	Key               // it goes into one of the field's keys
)

// Landings lists the fields that the value may reach, by itself or within a map or a list that is written out whole.
func (v *Value) Landings() (landings []Landing) {
	for _, use := range v.Uses() {
		landings = append(landings, v.analysis.landings[use]...)
	}
	if v.parent == nil || !v.parent.IsWhole() {
		return landings
	}
	step := v.Path[len(v.Path)-1]
	if _, isIndex := step.(int); isIndex {
		step = Each
	}
	for _, landing := range v.parent.Landings() {
		if landing.Form == Whole {
			landing.Field, landing.Type = landing.Field.With(step), typeAt(landing.Type, step)
		}
		if landing.Encoded {
			landings = append(landings, landing)
		}
	}
	return landings
}

// mostLandings bounds those of one value. Names and labels come near it.
const mostLandings = 500

func (a *Analysis) land(flows []flow) {
	for _, f := range flows {
		kinds := f.kinds
		if len(kinds) == 0 {
			kinds = []string{""}
		}
		for _, kind := range kinds {
			landing := Landing{
				Kind: kind, Field: f.field.path(), Form: f.form, Label: f.label, Quoted: f.quoted, Encoded: f.encoded, Templated: f.templated,
				Statement: f.step.Statement, Guard: a.guards[f.step],
			}
			if len(a.landings[f.use]) < mostLandings && !slices.ContainsFunc(a.landings[f.use], landing.isLike) {
				landing.Type = typeOf(kind, landing.Field)
				a.landings[f.use] = append(a.landings[f.use], landing)
			}
		}
	}
}

func (l Landing) isLike(other Landing) bool {
	return l.Statement == other.Statement && l.Kind == other.Kind && l.Form == other.Form && l.Label == other.Label &&
		l.Encoded == other.Encoded && l.Field.Equal(other.Field)
}

// typeOf gives a field's type in the newest API version that has it. All kinds have the same metadata.
func typeOf(kind string, field source.Path) *schema.Type {
	_, newest := schema.Known()
	if field.HasPrefix(source.Path{"metadata"}) {
		kind = "ConfigMap"
	}
	kinds := slices.Clone(schema.KindsNamed(kind))
	slices.SortStableFunc(kinds, func(a, b *schema.Kind) int { return int(a.Until - b.Until) })
	for _, known := range kinds {
		if found := typeAt(known.Type(newest), field...); found != nil {
			return found
		}
	}
	return nil
}

func typeAt(at *schema.Type, path ...any) *schema.Type {
	for _, step := range path {
		switch {
		case at == nil || at.Form == schema.Any:
			return nil
		case step == Each && at.Form == schema.Map:
			at = at.Element()
		default:
			at = at.Step(step)
		}
	}
	return at
}
