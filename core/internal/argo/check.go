package argo

import (
	"maps"
	"slices"

	"leadline/core/internal/source"
)

// ProblemKind is a way in which data does not fit its type.
type ProblemKind uint8

// The kinds of problem.
const (
	Unknown ProblemKind = iota // a field that is dropped
	WrongType
	Missing
	NotAChoice
	OtherKind // the object calls itself something else than it is
)

// Problem is one place where data does not fit its type.
type Problem struct {
	Kind  ProblemKind
	Path  source.Path
	Value any
	// Want is the field's type. It is nil for an unknown field.
	Want *Type
	// Meant is the field that the person most likely meant: another key in the same place, or another level.
	Meant source.Path
	// Refused is set if the API server rejects the object for it. An unknown field is, when it was meant as a required one.
	Refused bool
}

// Check lists what does not fit, in order of path. A required field that was only misspelt or misplaced is one problem.
func (t *Type) Check(data any) []Problem {
	walk := checker{}
	walk.check(t, data, nil, false)
	problems, supplied := walk.problems, map[string]bool{}
	for i, problem := range problems {
		if problem.Kind == Unknown || problem.Kind == WrongType {
			problems[i].Meant = t.meant(data, problem)
		}
	}
	for _, missing := range problems {
		for i, problem := range problems {
			if missing.Kind == Missing && problem.Meant.HasPrefix(missing.Path) {
				problems[i].Refused, supplied[missing.Path.String()] = true, true
			}
		}
	}
	return slices.DeleteFunc(problems, func(p Problem) bool { return p.Kind == Missing && supplied[p.Path.String()] })
}

// mostProblems bounds the work on an object that is wrong throughout.
const mostProblems = 200

type checker struct{ problems []Problem }

func (c *checker) add(kind ProblemKind, path source.Path, value any, want *Type) {
	if len(c.problems) < mostProblems {
		c.problems = append(c.problems, Problem{Kind: kind, Path: slices.Clone(path), Value: value, Want: want, Refused: kind != Unknown})
	}
}

func (c *checker) check(t *Type, data any, path source.Path, opaque bool) {
	if !t.Admits(data) {
		c.add(WrongType, path, data, t)
		return
	}
	switch t.Shape {
	case String:
		if t.Choices != nil && !slices.Contains(t.Choices, data.(string)) {
			c.add(NotAChoice, path, data, t)
		}
	case List:
		for i, item := range data.([]any) {
			c.check(t.Item, item, append(path, i), opaque)
		}
	case Map, Struct:
		c.checkEntries(t, data.(map[string]any), path, opaque || t.Opaque)
	default:
	}
}

func (c *checker) checkEntries(t *Type, entries map[string]any, path source.Path, opaque bool) {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if field := t.At(key); field == nil {
			c.add(Unknown, append(path, key), entries[key], nil)
		} else if entries[key] != nil { // the API server drops nulls before it validates
			c.check(field, entries[key], append(path, key), opaque)
		}
	}
	for _, name := range t.Names {
		if member := t.Members[name]; member.Required && !opaque && entries[name] == nil {
			c.add(Missing, append(path, name), nil, member.Type)
		}
	}
}

// fits reports whether a value could stand in a field of this type: it has the shape, and most of its keys are known.
func (t *Type) fits(value any) bool {
	if value == nil {
		return true
	}
	if !t.Admits(value) {
		return false
	}
	switch t.Shape {
	case List:
		items := value.([]any)
		return len(items) == 0 || t.Item.fits(items[0])
	case Struct:
		known := 0
		for key := range value.(map[string]any) {
			if t.At(key) != nil {
				known++
			}
		}
		return 2*known >= len(value.(map[string]any))
	default:
		return true
	}
}
