// Package static works out which data templates could read on any branch, without running them. That is what tells
// a misspelt key from one whose feature is switched off. Where it cannot follow, it counts the data as read.
package static

import (
	"maps"
	"slices"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Use is what templates may do with the data at one path. It exists only if they can reach that path.
type Use struct {
	keys map[string]*Use
	// any stands for each item of a range, and for a key that is computed.
	any *Use
	// mirrors are where a template copies this data to, so what is read there is read here.
	mirrors []*Use
	reads   []Read
	how     How
	// top is set for a chart's whole values, and blanket below a computed key of those.
	top, blanket bool
	depth        int
	// parent holds this use under name, or as its any.
	parent *Use
	name   string
}

// How is a set of ways in which data is used.
type How uint8

// The ways.
const (
	Whole   How = 1 << iota // handed on with all that it holds
	Ranged                  // given to range
	Printed                 // printed as it is, or given to a function of strings
	Encoded                 // written as YAML or JSON
	Tested                  // decides a branch
	Spliced                 // run or indented, as text of several lines is
	Typed                   // asked for its type, so several are expected
)

// Read is a place where a template names a key.
type Read struct {
	Expr *tmpl.Expr
	// Field is the key's index in a Select, or -1 where Expr is the key as a string.
	Field int
}

// Span returns the key's name in the template.
func (r Read) Span() source.Span {
	if r.Field < 0 {
		return r.Expr.Span()
	}
	return r.Expr.FieldSpan(r.Field)
}

// deepest ends the paths that a loop would otherwise lengthen for ever.
const deepest = 24

// At returns the use of a path below this one, and counts that path as read.
func (u *Use) At(path source.Path) *Use {
	for _, step := range path {
		if key, isKey := step.(string); isKey {
			u = u.key(key)
		} else {
			u = u.anyKey()
		}
	}
	return u
}

func (u *Use) key(name string) *Use {
	if u.keys[name] == nil {
		if u.depth >= deepest {
			u.how |= Whole
			return u
		}
		if u.keys == nil {
			u.keys = map[string]*Use{}
		}
		u.keys[name] = &Use{blanket: u.blanket, depth: u.depth + 1, parent: u, name: name}
	}
	return u.keys[name]
}

func (u *Use) anyKey() *Use {
	if u.depth >= deepest {
		u.how |= Whole
		return u
	}
	if u.any == nil {
		u.any = &Use{blanket: u.blanket || u.top, depth: u.depth + 1, parent: u}
	}
	return u.any
}

// Note records a use that no template makes.
func (u *Use) Note(how How) { u.how |= how }

// FlowsTo records that this data is also found at another path.
func (u *Use) FlowsTo(other *Use) {
	if u != other && !slices.Contains(u.mirrors, other) {
		u.mirrors = append(u.mirrors, other)
	}
}

// Cursor is all the uses that apply to one path. It only reads them, so it is safe for concurrent use.
type Cursor struct {
	uses []*Use
	// whole is set at and below data that is handed on whole, and blanket if that data is a chart's whole values.
	whole, blanket bool
}

// Everything returns the cursor for templates that cannot be followed.
func Everything() Cursor { return Cursor{whole: true} }

// Cursor returns a cursor at this use.
func (u *Use) Cursor() Cursor { return Cursor{}.with([]*Use{u}) }

func (c Cursor) with(uses []*Use) Cursor {
	c.uses = nil
	for i := 0; i < len(uses); i++ {
		use := uses[i]
		if use == nil || slices.Contains(c.uses, use) {
			continue
		}
		c.uses = append(c.uses, use)
		c.enter(use)
		for _, mirror := range use.mirrors {
			uses = append(uses, c.arrive(mirror)...)
		}
	}
	return c
}

func (c *Cursor) enter(use *Use) {
	if vague := use.top || use.blanket; use.how&Whole != 0 {
		c.whole, c.blanket = c.whole || !vague, c.blanket || vague
	}
}

// arrive returns the uses that apply where data was copied to: a map there may be ranged over, or handed on whole.
func (c *Cursor) arrive(target *Use) (uses []*Use) {
	if target.parent == nil {
		return []*Use{target}
	}
	for _, holder := range c.arrive(target.parent) {
		if holder != nil {
			c.enter(holder)
			uses = append(uses, holder.any, holder.keys[target.name])
		}
	}
	return uses
}

// At moves down a path.
func (c Cursor) At(path ...any) Cursor {
	for _, step := range path {
		var next []*Use
		key, isKey := step.(string)
		for _, use := range c.uses {
			if next = append(next, use.any); isKey {
				next = append(next, use.keys[key])
			}
		}
		c = c.with(next)
	}
	return c
}

// IsRead reports whether a template can read the path, leaving aside those that can read any path at all.
func (c Cursor) IsRead() bool {
	return c.whole || slices.ContainsFunc(c.uses, func(use *Use) bool { return !use.blanket })
}

// IsCovered reports whether a template that can read any path at all may read this one.
func (c Cursor) IsCovered() bool {
	return c.blanket || slices.ContainsFunc(c.uses, func(use *Use) bool { return use.blanket })
}

// IsWhole reports whether the path lies in data that is handed on with all that it holds.
func (c Cursor) IsWhole() bool { return c.whole }

// Is reports whether the data at this very path is used in one of some ways.
func (c Cursor) Is(how How) bool {
	return slices.ContainsFunc(c.uses, func(use *Use) bool { return !use.blanket && use.how&how != 0 })
}

// TakesAnyKey reports whether templates go through the items or keys here, whatever they are called.
func (c Cursor) TakesAnyKey() bool {
	return slices.ContainsFunc(c.uses, func(use *Use) bool { return use.any != nil && !use.any.blanket })
}

// Keys returns the keys that templates name here, in order.
func (c Cursor) Keys() []string {
	var keys []string
	for _, use := range c.uses {
		if !use.blanket {
			keys = slices.AppendSeq(keys, maps.Keys(use.keys))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Names reports whether Keys has a key.
func (c Cursor) Names(key string) bool {
	return slices.ContainsFunc(c.uses, func(use *Use) bool { return !use.blanket && use.keys[key] != nil })
}

// Reads returns some of the places that name the path's last key.
func (c Cursor) Reads() []Read {
	var reads []Read
	for _, use := range c.uses {
		if !use.blanket {
			reads = append(reads, use.reads...)
		}
	}
	return reads
}
