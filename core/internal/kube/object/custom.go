package object

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"unicode/utf8"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// CheckConstraints holds a custom resource's value, and all within it, to what its definition asks.
func (v *Value) CheckConstraints() {
	limits := v.Type.Custom
	if limits == nil || v.doubtful || v.present && v.Type.IsDamaged() {
		return
	}
	if !v.present {
		// The server drops a null field, but cannot drop a null item.
		if v.parent != nil && v.parent.Type.Form == schema.List && !limits.Nullable && !limits.HasDefault && v.Type.Form != schema.Any {
			v.Check(func(v *Value) { v.Report(WrongType, "must be %s, but is null.", Wanted(v.Type)) })
		}
		return
	}
	v.object.HasRules = v.object.HasRules || limits.Rules != nil
	for _, child := range v.children {
		child.CheckConstraints()
	}
	for _, name := range limits.Required {
		v.Check(func(v *Value) {
			if !v.has(name) {
				v.Get(name).Report(Missing, Required)
			}
		})
	}
	if limits.IsResource {
		v.checkResource()
	}
	v.Check((*Value).checkUnique)
	v.Check(func(v *Value) {
		if problem := v.breach(limits); problem != "" {
			text := v.Text()
			symptom := v.Report(InvalidValue, "%s.", problem)
			if words := enumWords(limits.Enum); len(words) > 0 && v.IsText() && !slices.Contains(words, text) {
				symptom.Respell(text, finding.Nearest(text, words)).Upstream = v.Refusal("Unsupported value")
			}
		}
	})
}

func (v *Value) checkResource() {
	for _, name := range []string{"apiVersion", "kind"} {
		v.Check(func(v *Value) {
			if v.Get(name).Text() == "" {
				v.Get(name).Report(Missing, Required)
			}
		})
	}
	metadata := v.Type.Custom.Metadata()
	v.object.HasRules = v.object.HasRules || metadata.Custom.Rules != nil
	for _, field := range metadata.Fields() {
		if name := v.Get("metadata", field.Name); name.present {
			name.Type = field.Type()
			name.CheckConstraints()
		}
	}
}

// has reports whether a field is there once the server has dropped nulls and filled in defaults.
func (v *Value) has(name string) bool {
	child := v.Get(name)
	limits := child.Type.Custom
	if limits == nil {
		return child.IsPresent() || child.node != nil
	}
	return child.IsPresent() || limits.HasDefault || limits.Nullable && child.node != nil
}

// statesPerWork is for a pattern, which may be in all its states at each byte of a text.
const statesPerWork = 16

// afford counts work before it is done. Past the limit, the current check reports nothing.
func (v *Value) afford(work int) bool {
	o := v.object
	o.work += min(work, mostWork+1)
	o.doubt = o.doubt || o.IsTooLarge()
	return !o.IsTooLarge()
}

func enumWords(values []any) []string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprint(value)
	}
	return words
}

// breach returns what a value fails to be, or "". Required fields and what lies within are not its concern.
func (v *Value) breach(limits *schema.Constraints) string {
	if !v.afford(len(limits.Enum) / 4) {
		return ""
	}
	if len(limits.Enum) > 0 && v.data != nil &&
		!slices.ContainsFunc(limits.Enum, func(allowed any) bool { return reflect.DeepEqual(allowed, v.data) }) {
		return "must be " + Codes(enumWords(limits.Enum), "or") + ", not " + v.Shown()
	}
	var problem string
	switch data := v.data.(type) {
	case float64:
		problem = v.numberBreach(data, limits)
	case string:
		problem = v.textBreach(data, limits)
	case nil:
		problem = v.sizeBreach(limits)
	}
	if problem != "" {
		return problem
	}
	return v.choiceBreach(limits)
}

func (v *Value) numberBreach(number float64, limits *schema.Constraints) string {
	least, most := limits.Minimum, limits.Maximum
	bound := func(relation string, limit float64) string {
		return "must be " + relation + " " + source.FormatNumber(limit) + ", not " + v.Shown()
	}
	switch {
	case least != nil && limits.ExclusiveMinimum && number <= *least:
		return bound("more than", *least)
	case least != nil && number < *least:
		return bound("at least", *least)
	case most != nil && limits.ExclusiveMaximum && number >= *most:
		return bound("less than", *most)
	case most != nil && number > *most:
		return bound("at most", *most)
	case limits.MultipleOf != nil && math.Abs(math.Remainder(number / *limits.MultipleOf, 1)) > 1e-6:
		return bound("a multiple of", *limits.MultipleOf)
	}
	return ""
}

func (v *Value) textBreach(text string, limits *schema.Constraints) string {
	if pattern := limits.Pattern(); pattern != nil && v.afford(limits.PatternSize()*len(text)/statesPerWork) && !pattern.MatchString(text) {
		return "must match " + finding.Code(pattern.String()) + ", which " + v.Shown() + " does not"
	}
	if !HasFormat(text, limits.Format) {
		return "must have the format " + finding.Code(limits.Format) + ", which " + v.Shown() + " does not"
	}
	return countBreach(utf8.RuneCountInString(text), "character", limits)
}

func (v *Value) sizeBreach(limits *schema.Constraints) string {
	if limits.Fewest == nil && limits.Most == nil || v.Type.Form == schema.Any {
		return ""
	}
	if v.Type.Form == schema.List {
		return countBreach(len(v.Children()), "item", limits)
	}
	count := 0
	for _, field := range v.Type.Fields() {
		if v.has(field.Name) {
			count++
		}
	}
	for _, child := range v.Children() {
		if v.Type.Field(child.Key()) == nil && v.has(child.Key()) {
			count++
		}
	}
	return countBreach(count, "key", limits)
}

func countBreach(count int, unit string, limits *schema.Constraints) string {
	switch {
	case limits.Fewest != nil && float64(count) < *limits.Fewest:
		return fmt.Sprintf("must have at least %s, but has %d", finding.Count(int(*limits.Fewest), unit), count)
	case limits.Most != nil && float64(count) > *limits.Most:
		return fmt.Sprintf("may have at most %s, but has %d", finding.Count(int(*limits.Most), unit), count)
	}
	return ""
}

func (v *Value) choiceBreach(limits *schema.Constraints) string {
	met := func(options []*schema.Type) (count int) {
		for _, option := range options {
			if v.satisfies(option) {
				count++
			}
		}
		return count
	}
	switch {
	case met(limits.AllOf) < len(limits.AllOf):
		return "does not meet all that its definition lists under `allOf`"
	case len(limits.AnyOf) > 0 && met(limits.AnyOf) == 0:
		return "must " + choiceOf(limits.AnyOf, "at least one")
	case len(limits.OneOf) > 0 && met(limits.OneOf) != 1:
		return "must " + choiceOf(limits.OneOf, "exactly one")
	case limits.Not != nil && v.satisfies(limits.Not):
		return "has a form that its definition rules out with `not`"
	}
	return ""
}

func choiceOf(options []*schema.Type, howMany string) string {
	var names []string
	for _, option := range options {
		if len(option.Custom.Required) != 1 {
			return "take " + howMany + " of the forms that its definition lists"
		}
		names = append(names, option.Custom.Required[0])
	}
	return "have " + howMany + " of " + Codes(names, "or")
}

// satisfies reports whether a value meets one of the schemas under allOf, anyOf, oneOf or not.
func (v *Value) satisfies(option *schema.Type) bool {
	if option.Custom == nil {
		return true
	}
	if !v.IsPresent() || v.Type.Form == schema.Any && v.data == nil {
		// A default, or the inside of an untyped value, is not at hand to decide on.
		v.object.doubt = v.object.doubt || v.present || v.Type.Custom != nil && v.Type.Custom.HasDefault
		return true
	}
	if !Fits(v.node, option) || v.breach(option.Custom) != "" ||
		slices.ContainsFunc(option.Custom.Required, func(name string) bool { return !v.has(name) }) {
		return false
	}
	if v.Type.Form == schema.List {
		return !slices.ContainsFunc(v.Children(), func(item *Value) bool { return !item.satisfies(option.Element()) })
	}
	return !slices.ContainsFunc(option.Fields(), func(field *schema.Field) bool { return !v.Get(field.Name).satisfies(field.Type()) })
}

func (v *Value) checkUnique() {
	limits := v.Type.Custom
	if limits.ListType != "set" && limits.ListType != "map" {
		return
	}
	seen := map[string]*Value{}
	for _, item := range v.Children() {
		if item.read(); limits.ListType == "set" && item.data == nil {
			continue
		}
		identity := []any{item.data}
		for _, name := range limits.ListKeys {
			key := item.Get(name)
			if !key.IsPresent() && key.Type.Custom != nil {
				identity = append(identity, key.Type.Custom.Default())
			} else {
				identity = append(identity, key.data)
			}
		}
		written := fmt.Sprintf("%#v", identity)
		if first := seen[written]; first != nil {
			what := "repeats"
			if len(limits.ListKeys) > 0 {
				what = "has the same " + Codes(limits.ListKeys, "and") + " as"
			}
			item.Report(Conflict, "%s %s. Each must be different.", what, first.Label()).Against(first).Upstream = item.Refusal("Duplicate value")
		}
		seen[written] = item
	}
}
