package static

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// shape is all that an expression may be. The nil shape is something that holds no data and is no known string.
type shape struct {
	uses    []*Use
	objects []*object
	// texts are strings, in which unknownText stands for any stretch.
	texts []string
	// terms say how the texts were made, in an analysis that records.
	terms []*Term
}

// object is a map or a list that a template made. Templates change them, so they have identity.
type object struct {
	fields map[string]*shape
	// order holds the items of a list whose length is known.
	order  []*shape
	isList bool
	// rest is what any other key or item may be.
	rest *shape
	// base is what the object is a copy of, or was merged with.
	base *shape
	// context is set for a chart's root context, and changes counts the writes to it.
	context bool
	changes int
}

const (
	unknownText = "\x00"
	mostTexts   = 32
	mostObjects = 24
)

func text(value string) *shape { return &shape{texts: []string{value}} }

func (o *object) shape() *shape { return &shape{objects: []*object{o}} }

func joinSets[T comparable](a, b []T) []T {
	for _, item := range b {
		if !slices.Contains(a, item) {
			a = append(slices.Clip(a), item)
		}
	}
	return a
}

var unknown = text(unknownText)

func union(a, b *shape) *shape {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	}
	joined := &shape{uses: joinSets(a.uses, b.uses), objects: joinSets(a.objects, b.objects), texts: joinSets(a.texts, b.texts)}
	if joined.terms = joinSets(a.terms, b.terms); len(joined.terms) > mostObjects {
		joined.terms = []*Term{{Args: []*shape{{terms: joined.terms}}}}
	}
	if len(joined.texts) > mostTexts {
		joined.texts = unknown.texts
	}
	if len(joined.objects) > mostObjects {
		joined.objects = []*object{{base: &shape{objects: joined.objects}}}
	}
	return joined
}

// reach calls visit for the shape and for each that it is a copy of.
func (s *shape) reach(seen map[*object]bool, visit func(*shape)) {
	if s == nil {
		return
	}
	visit(s)
	for _, made := range s.objects {
		if made.base != nil && !seen[made] {
			if seen == nil {
				seen = map[*object]bool{}
			}
			seen[made] = true
			made.base.reach(seen, visit)
		}
	}
}

// field returns what a key of the shape may be.
func (s *shape) field(name string, read Read) (found *shape) {
	const mostReads = 8
	s.reach(nil, func(s *shape) {
		for _, use := range s.uses {
			child := use.key(name)
			if read.Expr != nil && len(child.reads) < mostReads && !slices.Contains(child.reads, read) {
				child.reads = append(child.reads, read)
			}
			found = union(found, &shape{uses: []*Use{child}})
		}
		for _, made := range s.objects {
			found = union(union(found, made.fields[name]), made.rest)
		}
	})
	return found
}

// anyField returns what any key or item of the shape may be.
func (s *shape) anyField() (found *shape) {
	s.reach(nil, func(s *shape) {
		for _, use := range s.uses {
			found = union(found, &shape{uses: []*Use{use.anyKey()}})
		}
		for _, made := range s.objects {
			for _, part := range made.parts() {
				found = union(found, part)
			}
		}
		if len(s.texts) > 0 {
			found = union(found, unknown)
		}
	})
	return found
}

func (o *object) parts() []*shape {
	parts := append(slices.Clone(o.order), o.rest)
	for _, name := range slices.Sorted(maps.Keys(o.fields)) {
		parts = append(parts, o.fields[name])
	}
	return parts
}

// constants returns the strings that the shape may be, if they are all known.
func (s *shape) constants() ([]string, bool) {
	if s == nil || len(s.uses) > 0 || len(s.objects) > 0 {
		return nil, false
	}
	return s.texts, len(s.texts) > 0 && !slices.ContainsFunc(s.texts, func(text string) bool { return strings.Contains(text, unknownText) })
}

// patterns returns the strings that the shape may print as.
func (s *shape) patterns() []string {
	if s == nil || len(s.texts) == 0 {
		return unknown.texts
	} else if len(s.uses) > 0 || len(s.objects) > 0 {
		return joinSets(s.texts, unknown.texts)
	}
	return s.texts
}

// lists returns the lists that the shape may be, if their lengths are all known.
func (s *shape) lists() ([][]*shape, bool) {
	if s == nil || len(s.uses) > 0 || len(s.texts) > 0 {
		return nil, false
	}
	var lists [][]*shape
	for _, made := range s.objects {
		if !made.isList || made.rest != nil || made.base != nil {
			return nil, false
		}
		lists = append(lists, made.order)
	}
	return lists, len(lists) > 0
}

func (s *shape) mark(how How) {
	s.reach(nil, func(s *shape) {
		for _, use := range s.uses {
			use.how |= how
		}
	})
}

// escape counts all data in the shape as read.
func (s *shape) escape(how How, keepContexts bool) {
	seen := map[*object]bool{}
	var walk func(*shape)
	walk = func(s *shape) {
		if s == nil {
			return
		}
		for _, use := range s.uses {
			use.how |= Whole | how
		}
		for _, made := range s.objects {
			if !seen[made] && (!made.context || !keepContexts) {
				seen[made] = true
				for _, part := range append(made.parts(), made.base) {
					walk(part)
				}
			}
		}
	}
	walk(s)
}

// flowTo records that a template has put the shape at a path of the data.
func (s *shape) flowTo(target *Use, depth int) {
	if depth > 4 {
		s.escape(0, false)
		return
	}
	s.reach(nil, func(s *shape) {
		for _, use := range s.uses {
			use.FlowsTo(target)
		}
		for _, made := range s.objects {
			for name, field := range made.fields {
				field.flowTo(target.key(name), depth+1)
			}
			for _, item := range append(slices.Clone(made.order), made.rest) {
				if item != nil {
					item.flowTo(target.anyKey(), depth+1)
				}
			}
		}
	})
}

// describe appends a text that is the same for shapes that templates cannot tell apart.
func (s *shape) describe(key []byte, depth int) []byte {
	if s == nil {
		return key
	}
	for _, use := range s.uses {
		key = fmt.Appendf(key, "%p", use)
	}
	for _, term := range s.terms {
		key = fmt.Appendf(key, "%p", term)
	}
	for _, text := range s.texts {
		key = append(append(key, text...), 1)
	}
	for _, made := range s.objects {
		if made.context || depth > 3 {
			key = fmt.Appendf(key, "%p.%d", made, made.changes)
			continue
		}
		key = append(key, '{')
		for _, name := range slices.Sorted(maps.Keys(made.fields)) {
			key = append(append(key, name...), 1)
		}
		for _, part := range append(made.parts(), made.base) {
			key = append(part.describe(key, depth+1), 2)
		}
		key = append(key, '}')
	}
	return key
}

// concatenate returns each of some texts followed by each of some others.
func concatenate(heads, tails []string) []string {
	const longest = 200 // longer texts are no names
	var joined []string
	for _, head := range heads {
		for _, tail := range tails {
			if len(head)+len(tail) > longest || len(joined) > mostTexts {
				return unknown.texts
			}
			if strings.HasSuffix(head, unknownText) {
				tail = strings.TrimPrefix(tail, unknownText)
			}
			joined = joinSets(joined, []string{head + tail})
		}
	}
	return joined
}

// matches reports whether a name fits a text with unknown stretches.
func matches(pattern, name string) bool {
	parts := strings.Split(pattern, unknownText)
	rest, fits := strings.CutPrefix(name, parts[0])
	for _, part := range parts[1:max(1, len(parts)-1)] {
		if fits {
			_, rest, fits = strings.Cut(rest, part)
		}
	}
	return fits && (len(parts) == 1 && rest == "" || len(parts) > 1 && strings.HasSuffix(rest, parts[len(parts)-1]))
}
