package tmpl

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// identical reports whether two values are the same scalar, or the same map or list in memory.
func identical(a, b any) bool {
	left, right := reflect.ValueOf(a), reflect.ValueOf(b)
	switch {
	case left.Kind() != right.Kind():
		return false
	case left.Kind() == reflect.Map:
		return left.UnsafePointer() == right.UnsafePointer()
	case left.Kind() == reflect.Slice:
		return left.Len() == right.Len() && left.UnsafePointer() == right.UnsafePointer()
	}
	return a == nil || left.Comparable() && a == b
}

func alike(a, b any) bool { return identical(a, b) || reflect.DeepEqual(a, b) }

func partOf(data, step any) any {
	part, _ := lookUp(data, step)
	return part
}

func lookUp(data, step any) (part any, found bool) {
	reflected := reflect.ValueOf(data)
	switch step := step.(type) {
	case int:
		if reflected.Kind() == reflect.Slice && step >= 0 && step < reflected.Len() {
			return reflected.Index(step).Interface(), true
		}
	case string:
		if entries, isMap := asMap(data); isMap {
			part, found = entries[step]
		} else if entries, isMap := data.(map[string]string); isMap {
			part, found = entries[step]
		}
	}
	return part, found
}

// passed returns the argument that a call gave back as it was, or nil.
func (t *Trace) passed() *Trace {
	if t == nil || t.kind != computed {
		return nil
	}
	switch t.Function {
	case "coalesce", "pluck":
		if at := slices.IndexFunc(t.Args, func(arg *Trace) bool { return identical(arg.Data(), t.Value) }); at >= 0 {
			return t.Args[at]
		}
	case "ternary":
		if IsTrue(t.Args[2].Data()) {
			return t.Args[0]
		}
		return t.Args[1]
	case "deepCopy", "mustDeepCopy", "AsMap":
		return t.Args[0]
	case "first", "mustFirst":
		return t.Args[0].child(0, t.Value)
	case "last", "mustLast":
		return t.Args[0].child(itemsIn(t.Args[0].Data())-1, t.Value)
	case "default", "required", "and", "or", "dig", "toString", "set", "unset", "merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite":
		for _, arg := range slices.Backward(t.Args) {
			if arg != nil && identical(arg.Value, t.Value) {
				return arg
			}
		}
	}
	return nil
}

// Origin follows a value back through the functions that only pass it on, such as default and required.
func (t *Trace) Origin() *Trace {
	for next := t.passed(); next != nil; next = t.passed() {
		t = next
	}
	return t
}

// Child returns the trace of a key or an item of the value.
func (t *Trace) Child(step any) *Trace { return t.child(step, partOf(t.Data(), step)) }

func (t *Trace) child(step, data any) *Trace {
	if t == nil {
		return nil
	}
	if path, isMarked := t.tracer.marks[identity(data)]; isMarked && identity(data) != nil {
		return t.tracer.add(Trace{Value: data, kind: marked, path: path, parent: t, step: step})
	}
	// A copy has writes of its own, so each value on the way back is asked.
	origin := t
	for next := t; next != nil; next = next.passed() {
		origin = next
		key, _ := step.(string)
		if written := t.tracer.writes[identity(next.Value)][key]; written != nil && alike(written.Value, data) {
			return written.holding(data)
		}
	}
	if found := origin.locate(step, data); found != nil {
		return found.holding(data)
	}
	part := Trace{Value: data, parent: origin, step: step, holder: t}
	if origin.kind == marked {
		_, found := lookUp(t.Value, step)
		part.kind, part.path, part.missing = marked, origin.path.With(step), !found
	}
	return t.tracer.add(part)
}

// holding returns the trace for an equal value, which may be a copy that is changed later.
func (t *Trace) holding(data any) *Trace {
	if identical(t.Value, data) {
		return t
	}
	return t.tracer.add(Trace{Value: data, kind: computed, Function: "deepCopy", Args: []*Trace{t}})
}

// locate finds a part of a computed or decoded value among what it was made from.
func (t *Trace) locate(step, data any) *Trace {
	if text, node := t.decodedFrom(); node != nil {
		if part := node.At(step); part != nil {
			return t.tracer.add(Trace{Value: data, kind: decoded, parent: text, node: part})
		}
		return nil
	}
	if t.kind != computed {
		return nil
	}
	index, isIndex := step.(int)
	switch {
	case t.Function == "dict":
		for at := len(t.Args) - len(t.Args)%2 - 2; at >= 0; at -= 2 {
			if fmt.Sprint(t.Args[at].Data()) == step {
				return t.Args[at+1]
			}
		}
	case t.Function == "keys" && len(t.Args) == 1:
		return t.tracer.key(data, t.Args[0].Child(data))
	case t.Function == "pluck":
		return t.search(t.Args[1:], t.Args[0].Data(), data)
	case (t.Function == "list" || t.Function == "tuple") && isIndex && index < len(t.Args):
		return t.Args[index]
	case isIndex:
		return t.searchItems(index, data)
	default:
		return t.search(t.Args, step, data)
	}
	return nil
}

func (t *Trace) search(sources []*Trace, step, data any) *Trace {
	for _, from := range sources {
		if part, found := lookUp(from.Data(), step); found && alike(part, data) {
			return from.child(step, part)
		}
	}
	return nil
}

// searchItems finds an item of a list that was joined, filtered or sorted.
func (t *Trace) searchItems(index int, data any) *Trace {
	const longest = 1000
	if found := t.search(t.Args, index, data); found != nil {
		return found
	}
	for _, from := range t.Args {
		if from != nil && alike(from.Value, data) {
			return from
		}
		for i := range min(itemsIn(from.Data()), longest) {
			if found := t.search([]*Trace{from}, i, data); found != nil {
				return found
			}
		}
	}
	return nil
}

// decodedFrom returns the text and the node that a value was decoded from, if it was.
func (t *Trace) decodedFrom() (*Trace, *source.Node) {
	if t.kind == decoded {
		return t.parent, t.node
	}
	name := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(t.Function), "must"), "array")
	if name != "fromyaml" && name != "fromjson" || t.Args[0] == nil {
		return nil, nil
	}
	return t.Args[0], t.Args[0].parsed()
}

// parsed returns the YAML that a string holds.
func (t *Trace) parsed() *source.Node {
	if t.encoded == nil {
		t.encoded = source.NewFile("", as[string](t.Value), source.Rendered)
	}
	return t.encoded.YAML().First()
}

// Sources returns the marked data that the value was made from, each path once, in the order of use.
func (t *Trace) Sources() []*Trace {
	var sources []*Trace
	seen, paths := map[*Trace]bool{nil: true}, map[string]bool{}
	for pending := []*Trace{t}; len(pending) > 0 && len(seen) < maxPieces; {
		current := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; seen[current] {
			continue
		}
		seen[current] = true
		if current.kind == marked && !paths[current.path.String()] {
			paths[current.path.String()] = true
			sources = append(sources, current)
		}
		inputs := current.inputs()
		slices.Reverse(inputs)
		pending = append(pending, inputs...)
	}
	return sources
}

func (t *Trace) inputs() []*Trace {
	var inputs []*Trace
	switch t.kind {
	case marked, written:
	case computed:
		inputs = slices.Clone(t.Args)
	case printed:
		for _, segment := range t.segments {
			inputs = append(inputs, segment.value, segment.site.Frame.Source)
		}
	case decoded:
		for _, piece := range t.Pieces(0, 0) {
			inputs = append(inputs, piece.Value)
		}
	default:
		inputs = []*Trace{t.parent}
	}
	return inputs
}

// FieldsOf returns the keys of a map, or the fields of a struct.
func FieldsOf(data any) (names []string) {
	switch reflected := reflect.Indirect(reflect.ValueOf(data)); reflected.Kind() {
	case reflect.Map:
		for _, key := range reflected.MapKeys() {
			names = append(names, fmt.Sprint(key))
		}
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(reflected.Type()) {
			names = append(names, field.Name)
		}
	}
	slices.Sort(names)
	return names
}
