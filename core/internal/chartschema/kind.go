//go:build !nokustomize

package chartschema

import (
	"math"
	"slices"
	"strings"

	"leadline/core/internal/kube/schema"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl/static"
)

// kind is the values that a path takes. Each takes null too, which removes a default. All but structure
// are the name of a definition, and also take all that is empty, with which people switch a value off.
type kind string

const (
	anything kind = ""
	// structure is a map from which templates take keys without asking whether it is there.
	structure kind = "structure"
	scalar    kind = "scalar"
	integer   kind = "integer"
	toggle    kind = "switch"
)

func (k kind) isCollection() bool { return k != anything && k != scalar && k != integer && k != toggle }

// collection is a kind that takes maps, lists or both. With text, it also takes them written as a string.
type collection struct{ maps, lists, text bool }

func (c collection) kind() kind {
	name := map[[2]bool]kind{{true, false}: "map", {false, true}: "list", {true, true}: "mapOrList"}[[2]bool{c.maps, c.lists}]
	if c.text && name != anything {
		return name + "OrText"
	}
	return name
}

// evidence is what bears on a value's kind.
type evidence struct {
	*reach.Value
	// shown is what the samples are, and filled what those are that are not empty.
	shown, filled collection
	scalars       []any
	// wanted is what the fields take that the value is the whole of, and fields holds their types, or nil for one that is unknown.
	wanted   collection
	fields   []*schema.Type
	landings []reach.Landing
}

func kindOf(value *reach.Value, around setting) kind {
	e := evidence{Value: value, landings: value.Landings()}
	for _, sample := range around.samples {
		switch sample := sample.(type) {
		case map[string]any:
			e.shown.maps, e.filled.maps = true, e.filled.maps || len(sample) > 0
		case []any:
			e.shown.lists, e.filled.lists = true, e.filled.lists || len(sample) > 0
		case nil:
		default:
			e.scalars = append(e.scalars, sample)
		}
	}
	for _, landing := range e.landings {
		if landing.Form == reach.Whole {
			e.fields = append(e.fields, landing.Type)
			e.wanted.maps = e.wanted.maps || takes(landing.Type, "object")
			e.wanted.lists = e.wanted.lists || takes(landing.Type, "array")
		}
	}
	isTakenApart := len(e.Keys()) > 0 || e.TakesAnyKey()
	switch {
	case !e.IsRead():
		return anything
	case around.handedOn && !isTakenApart && (len(e.fields) == 0 || slices.Contains(e.fields, nil)) && !e.IsGivenTo(encoders...):
		return anything // only the program that gets it knows
	case isTakenApart || e.shown != collection{} || e.wanted != collection{}:
		return e.collection(isTakenApart)
	}
	return e.scalar(around.handedOn)
}

var encoders = []string{"toYaml", "mustToYaml", "toYamlPretty", "toJson", "mustToJson", "toRawJson", "toPrettyJson", "toToml"}

func takes(field *schema.Type, jsonType string) bool {
	return field != nil && slices.Contains(field.Form.JSONTypes(), jsonType)
}

func isScalar(field *schema.Type) bool {
	return field != nil && field.Form != schema.Any && !takes(field, "object") && !takes(field, "array")
}

func (e evidence) collection(isTakenApart bool) kind {
	isEncoded := e.Is(static.Encoded) || slices.ContainsFunc(e.landings, func(landing reach.Landing) bool { return landing.Encoded })
	isWanted, isFilled := e.wanted != collection{}, e.filled != collection{}
	taken := collection{maps: e.shown.maps || e.wanted.maps || len(e.Keys()) > 0, lists: e.shown.lists || e.wanted.lists}
	switch {
	case !isTakenApart && !isEncoded && !isWanted, slices.ContainsFunc(e.fields, isScalar) && !isFilled, len(e.Compared()) > 0:
		return anything
	case e.Is(static.Typed) || e.Is(static.Printed) && (!isTakenApart || !isFilled || e.IsGivenTo(reach.Print, "toString", "printf", "tpl")):
		if taken.text = true; !e.isSpliced() {
			return anything
		}
	case !isTakenApart && len(e.fields) == 0 && e.shown.lists:
		return anything // a program's settings often take one word for a list of one
	case !isTakenApart:
		// In a file of settings, or a field that we do not know, a string of YAML may do as well.
		taken.text = !isWanted
	}
	// range takes either, and an empty default is often of the wrong sort.
	if e.Is(static.Ranged) || e.TakesAnyKey() && taken.kind() == anything || !isTakenApart && !isWanted && !isFilled {
		taken.maps, taken.lists = true, true
	}
	for _, sample := range e.scalars {
		if text, _ := sample.(string); markup().MatchString(text) {
			taken.text = true
		} else if sample != "" || isTakenApart && !isWanted {
			return anything
		}
	}
	if taken == (collection{maps: true}) && len(e.Keys()) > 0 && len(e.scalars) == 0 && !e.Is(static.Tested) && !e.IsGivenTo("default", "coalesce", "or", "and") {
		return structure
	}
	return taken.kind()
}

// markupPattern matches a string that is more than one word, and so may be YAML or a template.
const markupPattern = `[^\w.-]`

var markup = source.Pattern(markupPattern)

// isSpliced reports whether a string in the value's place is printed where a map or a list is needed.
func (e evidence) isSpliced() bool {
	return !slices.ContainsFunc(e.fields, isScalar) && slices.ContainsFunc(e.landings, func(plain reach.Landing) bool {
		return !plain.Encoded && !plain.Quoted && plain.Form == reach.Whole && (takes(plain.Type, "object") || takes(plain.Type, "array") ||
			e.shown != collection{} && slices.ContainsFunc(e.landings, func(other reach.Landing) bool { return other.Encoded && other.Field.Equal(plain.Field) }))
	})
}

// passers hand a value on, or only ask whether it is empty. textFunctions take no map and no list, or print it in Go's notation.
const (
	passers       = reach.If + " " + reach.With + " not and or empty default coalesce ternary required dict list include"
	textFunctions = reach.Print + " quote squote print printf toString tpl eq ne lt le gt ge int int64 float64 atoi trunc trim trimSuffix trimPrefix " +
		"trimAll lower upper title replace contains hasPrefix hasSuffix b64enc b64dec indent nindent semverCompare regexMatch splitList add sub mul div max min"
)

func (e evidence) scalar(handedOn bool) kind {
	isText := handedOn || e.Is(static.Encoded)
	if e.Is(static.Typed) || isText && (len(e.fields) == 0 || len(e.scalars) == 0 || !every(e.fields, isScalar)) {
		return anything
	}
	for _, read := range e.Readings() {
		switch {
		case isAmong(textFunctions, read.By):
			isText = true
		case !isAmong(passers, read.By) && !slices.Contains(encoders, read.By):
			return anything
		}
	}
	isBoolean := len(e.scalars) > 0 && every(e.scalars, func(sample any) bool { _, is := sample.(bool); return is })
	switch {
	case !isText && isBoolean && !e.IsWhole():
		return toggle
	case !isText:
		return anything
	case len(e.scalars) == 0 && slices.Contains(e.fields, nil):
		return anything // a list of words prints as YAML
	case len(e.landings) > 0 && every(e.landings, needsInteger) && every(e.scalars, isInteger) && len(e.Compared()) == 0:
		return integer
	}
	return scalar
}

func needsInteger(landing reach.Landing) bool {
	return landing.Form == reach.Whole && !landing.Templated && takes(landing.Type, "integer") && !takes(landing.Type, "string")
}

func isInteger(sample any) bool {
	number, isNumber := sample.(float64)
	return isNumber && number == math.Trunc(number) || sample == ""
}

func isAmong(words, word string) bool { return strings.Contains(" "+words+" ", " "+word+" ") }

func every[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}
