package argo

import (
	_ "embed"
	"math"
	"strings"
	"sync"

	"leadline/core/internal/source"
)

//go:embed fields.txt
var fieldsText string

// Shape is the JSON type of a field.
type Shape uint8

// The shapes of fields. A Struct has fixed keys, and a Map has the person's own.
const (
	Any Shape = iota
	String
	Bool
	Int
	IntOrString
	List
	Map
	Struct
)

// String names the shape as a person would.
func (s Shape) String() string {
	return [...]string{"any value", "a string", "a boolean", "a whole number", "a number or a string", "a list", "a map", "a map"}[s]
}

// Type describes a field of one of the two CRDs.
type Type struct {
	Shape Shape
	// Item is the type of a list's items or of a map's values.
	Item *Type
	// Members are a struct's fields, and Names their keys in order.
	Members map[string]Member
	Names   []string
	// Choices are the strings allowed, if not all are.
	Choices []string
	// Opaque is set where the CRD's schema stops, so that the API server requires no field inside.
	Opaque bool
}

// Member is a field of a struct.
type Member struct {
	Type     *Type
	Required bool
	// KeepsEmpty is set if Argo CD tells an empty, zero or false value from none.
	KeepsEmpty bool
}

// TypeOf returns the description of a kind: KindApplication or KindApplicationSet.
func TypeOf(kind string) *Type { return namedTypes()[kind] }

var namedTypes = sync.OnceValue(func() map[string]*Type { return ParseTypes(fieldsText) })

// ParseTypes reads types written as in fields.txt, and returns them by name.
func ParseTypes(text string) map[string]*Type {
	table := typeTable{
		"any": {Shape: Any}, "string": {Shape: String}, "bool": {Shape: Bool}, "int": {Shape: Int}, "intOrString": {Shape: IntOrString},
	}
	var current *Type
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		for word := range strings.FieldsSeq(line) {
			if name, startsType := strings.CutSuffix(word, ":"); startsType {
				current = table.resolve(name)
				continue
			}
			marked, typeName, _ := strings.Cut(word, ":")
			name := strings.TrimRight(marked, "!*")
			current.Names = append(current.Names, name)
			current.Members[name] = Member{table.resolve(typeName), strings.HasSuffix(marked, "!"), name != marked}
		}
	}
	return table
}

type typeTable map[string]*Type

func (table typeTable) resolve(name string) *Type {
	switch {
	case name == "":
		return table["string"]
	case strings.HasPrefix(name, "[]"):
		return &Type{Shape: List, Item: table.resolve(name[2:])}
	case strings.HasPrefix(name, "{}"):
		return &Type{Shape: Map, Item: table.resolve(name[2:])}
	case strings.Contains(name, "|"):
		return &Type{Shape: String, Choices: strings.Split(name, "|")}
	case table[name] == nil:
		table[name] = &Type{Shape: Struct, Members: map[string]Member{}, Opaque: strings.HasSuffix(name, "~")}
	}
	return table[name]
}

// At returns the type at a path, or nil if there is no such field.
func (t *Type) At(path ...any) *Type {
	for _, step := range path {
		key, isKey := step.(string)
		switch {
		case t == nil || t.Shape == Any:
			return t
		case t.Shape == Struct && isKey:
			t = t.Members[key].Type
		case t.Shape == Map && isKey, t.Shape == List && !isKey:
			t = t.Item
		default:
			return nil
		}
	}
	return t
}

// Admits reports whether a value has the type's shape. It does not look inside lists and maps.
func (t *Type) Admits(value any) bool {
	switch value := value.(type) {
	case string:
		return t.Shape == Any || t.Shape == String || t.Shape == IntOrString
	case bool:
		return t.Shape == Any || t.Shape == Bool
	case float64:
		return t.Shape == Any || (t.Shape == Int || t.Shape == IntOrString) && value == math.Trunc(value)
	case []any:
		return t.Shape == Any || t.Shape == List
	case map[string]any:
		return t.Shape == Any || t.Shape == Map || t.Shape == Struct
	}
	return t.Shape == Any
}

// Conform returns data as Argo CD holds it: without unknown fields, nulls and the empty values that it does not keep,
// and with its required fields. A wrongly typed field is left out. Free-form parts are shared with data.
func (t *Type) Conform(data any) any {
	if !t.Admits(data) {
		data = t.zero()
	}
	switch {
	case t.Shape == Struct:
		return t.conformStruct(data.(map[string]any))
	case t.Shape == List:
		items := make([]any, len(data.([]any)))
		for i, item := range data.([]any) {
			items[i] = t.Item.Conform(item)
		}
		return items
	case t.Shape == Map && t.Item.Shape != Any:
		entries := make(map[string]any, len(data.(map[string]any)))
		for key, value := range data.(map[string]any) {
			if t.Item.Admits(value) {
				entries[key] = value
			}
		}
		return entries
	}
	return data
}

func (t *Type) conformStruct(written map[string]any) map[string]any {
	kept := make(map[string]any, len(written))
	for name, member := range t.Members {
		value := written[name]
		if !member.Required && (value == nil || !member.Type.Admits(value)) {
			continue
		}
		if value = member.Type.Conform(value); member.KeepsEmpty || !IsEmpty(value) {
			kept[name] = value
		}
	}
	return kept
}

func (t *Type) zero() any {
	switch t.Shape {
	case String:
		return ""
	case Bool:
		return false
	case List:
		return []any{}
	case Map, Struct:
		return map[string]any{}
	}
	return 0.0
}

// IsEmpty reports whether decoded data is null, "", false, 0, or a list or map with nothing in it.
func IsEmpty(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0
	}
	return value == nil || value == "" || value == false || value == 0.0
}

// valueAt is Path.In without its second result.
func valueAt(data any, path source.Path) any {
	value, _ := path.In(data)
	return value
}
