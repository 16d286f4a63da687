package tmpl

import (
	"math"
	"reflect"
	"slices"
	"unsafe"
)

// reads is what one template has seen of its data, as the data was when the template started. Maps that it makes itself
// are not in it. A nil *reads notes nothing.
type reads struct {
	maps map[unsafe.Pointer]*seenMap
	// called has what each name stood for, and nil for tpl.
	called map[string]*Template
	// work counts the values that were walked.
	work int
	// wrote is set once a function may have changed a map, and lost once the output depends on more than is noted.
	wrote, lost bool
	// drew is set by a function that draws on randomness or the clock.
	drew bool
	// foreign is set on meeting a value that can change in a way that is not noted, such as a map of strings.
	foreign bool
}

// Past these a template is not worth keeping. They also end the walk of a value that holds itself.
const (
	maxReadWork  = 200_000
	maxReadDepth = 100
)

// seenMap is a map of the data. Whether it is empty is always known, so a test of its truth needs no note.
type seenMap struct {
	index, size int
	entries     map[string]seen
	// sized is set if the size matters, and opened if entries has all keys.
	sized, opened bool
}

// seen is a value of the data: a *seenMap, a []seen, absent, or else the value itself.
type seen struct {
	kind  reflect.Type
	value any
}

type absent struct{}

// addressOf is identity without reflection, since each read of a key asks for one.
func addressOf(entries map[string]any) unsafe.Pointer {
	return *(*unsafe.Pointer)(unsafe.Pointer(&entries))
}

// enters reports whether a walk may go on.
func (s *reads) enters(depth int) bool {
	s.work++
	s.lost = s.lost || s.work > maxReadWork || depth > maxReadDepth
	return !s.lost
}

// note takes in a value that has come within the template's reach.
func (s *reads) note(data any, depth int) seen {
	noted := seen{reflect.TypeOf(data), data}
	if !s.enters(depth) {
		return noted
	}
	switch typed := data.(type) {
	case []any:
		if typed != nil {
			items := make([]seen, len(typed))
			for i, item := range typed {
				items[i] = s.note(item, depth+1)
			}
			noted.value = items
		}
	case [][]any, []map[string]any:
		s.lost = true
	default:
		if entries, _ := asMap(data); entries != nil {
			known := s.maps[addressOf(entries)]
			if known == nil {
				known = &seenMap{index: len(s.maps), size: len(entries), entries: map[string]seen{}}
				s.maps[addressOf(entries)] = known
			}
			noted.value = known
		}
	}
	return noted
}

// find returns nil for all but a map of the data.
func (s *reads) find(data any) (*seenMap, map[string]any) {
	if s == nil {
		return nil, nil
	}
	if entries, _ := asMap(data); entries != nil {
		return s.maps[addressOf(entries)], entries
	}
	return nil, nil
}

// key notes one entry. Only the first look counts, since a later one may find what the template wrote.
func (s *reads) key(data any, name string) {
	known, entries := s.find(data)
	if known == nil || known.opened || s.lost {
		return
	}
	if _, noted := known.entries[name]; noted {
		return
	}
	if entry, found := entries[name]; found {
		known.entries[name] = s.note(entry, 0)
	} else {
		known.entries[name] = s.note(absent{}, 0)
	}
}

// open notes all entries of a map, but not what is in them.
func (s *reads) open(data any) {
	if known, entries := s.find(data); known != nil && !known.opened {
		for name := range entries {
			s.key(data, name)
		}
		known.sized, known.opened = true, true
	}
}

// whole notes all of the data that a value holds.
func (s *reads) whole(data any, depth int) {
	if s == nil || !s.enters(depth) {
		return
	}
	switch typed := data.(type) {
	case nil, string, bool, float64, int, int64, []string:
	case []any:
		for _, item := range typed {
			s.whole(item, depth+1)
		}
	case [][]any, []map[string]any:
		s.lost = true
	default:
		entries, isMap := asMap(data)
		s.foreign = s.foreign || !isMap
		s.open(data)
		for _, entry := range entries {
			s.whole(entry, depth+1)
		}
	}
}

// adopt notes what another template has seen of data that is still as it was then. Done has a place for each of its maps.
func (s *reads) adopt(was seen, data any, done []bool) {
	switch old := was.value.(type) {
	case []seen:
		for i, item := range old {
			s.adopt(item, data.([]any)[i], done)
		}
	case *seenMap:
		if done[old.index] {
			return
		}
		done[old.index] = true
		known, entries := s.find(data)
		for name, inner := range old.entries {
			s.key(data, name)
			s.adopt(inner, entries[name], done)
		}
		if known != nil {
			known.sized, known.opened = known.sized || old.sized, known.opened || old.opened
		}
	}
}

// path notes the way that index and dig take.
func (s *reads) path(data any, steps []any) {
	for i, step := range steps {
		entries, isMap := asMap(data)
		if name, isName := step.(string); isMap && isName {
			s.key(data, name)
			data = entries[name]
			continue
		}
		if isMap || i+1 < len(steps) {
			s.whole(data, 0)
		}
		return
	}
}

// call notes what a function is about to see, other than the arguments that are weighed, and so noted whole. It
// reports whether the function may change a value that is only noted by reference.
func (s *reads) call(fn *function, args []any) (spoils bool) {
	switch fn.name {
	case "not", "default", "empty", "coalesce", "ternary", "all", "any", "required", "kindIs", "kindOf", "typeIs", "typeOf":
	case "dict", "list", "tuple", "append":
		for _, arg := range args {
			if known, _ := s.find(arg); known != nil {
				known.sized = true // for the budget
			}
		}
	case "index", "get", "hasKey":
		s.path(args[0], args[1:])
	case "dig":
		if last := len(args) - 1; last >= 2 {
			s.path(args[last], args[:last-1])
		}
	case "set":
		s.path(args[0], args[1:2])
		s.wrote = true
	case "unset":
		s.open(args[0])
		s.wrote = true
	case "sortAlpha":
		return !slices.IsSorted(as[[]string](args[0])) // it sorts those in place
	case "date", "dateInZone", "date_in_zone", "htmlDate", "htmlDateInZone", "durationRound":
		s.lost = true // they can read the clock
	default:
		s.drew = s.drew || fn.traits&volatile != 0
		if fn.traits&writes != 0 {
			return s.merge(args)
		}
		for _, arg := range args {
			s.open(arg)
		}
	}
	return false
}

// merge notes all arguments. A later source is merged into the parts of an earlier one, so those can change too.
func (s *reads) merge(args []any) (spoils bool) {
	lost := s.lost
	s.wrote, s.foreign, s.lost = true, false, false
	for _, arg := range args {
		spoils = s.foreign
		s.whole(arg, 0)
	}
	spoils, s.lost = spoils || s.lost, lost || s.lost
	return spoils
}

// comparison holds other data to what was seen. It has the address that each seen map has there.
type comparison []unsafe.Pointer

func (c comparison) same(was seen, data any) bool {
	if reflect.TypeOf(data) != was.kind {
		return false
	}
	switch old := was.value.(type) {
	case nil, string, bool, int, int64, absent:
		return old == data
	case float64:
		return math.Float64bits(old) == math.Float64bits(data.(float64))
	case []seen:
		items := data.([]any)
		return items != nil && slices.EqualFunc(old, items, c.same)
	case *seenMap:
		entries, _ := asMap(data)
		if c[old.index] != nil {
			return c[old.index] == addressOf(entries)
		}
		if entries == nil || len(entries) != old.size && (old.sized || old.size == 0 || len(entries) == 0) {
			return false
		}
		c[old.index] = addressOf(entries)
		for name, inner := range old.entries {
			entry, found := entries[name]
			if !found {
				entry = absent{}
			}
			if !c.same(inner, entry) {
				return false
			}
		}
		return true
	}
	return reflect.DeepEqual(was.value, data)
}

// isDistinct reports whether no two maps have become one, in which a write to either would show.
func (c comparison) isDistinct() bool {
	found := make(map[unsafe.Pointer]bool, len(c))
	for _, at := range c {
		found[at] = true
	}
	return len(found) == len(c)
}

// isIntact reports whether the template has left its data as it found it, with each map in its place.
func (s *reads) isIntact(root seen, data any) bool {
	now := make(comparison, len(s.maps))
	if !now.same(root, data) {
		return false
	}
	for at, known := range s.maps {
		if now[known.index] != at {
			return false
		}
	}
	return true
}
