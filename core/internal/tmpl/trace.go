package tmpl

import (
	"reflect"
	"slices"
	"unsafe"

	"leadline/core/internal/source"
)

// Trace is a value with how it came to be. A run only records; what a function did with its arguments is worked out
// when somebody asks. The methods accept a nil Trace, whose origin is unknown.
type Trace struct {
	Value any
	// Site is where the value was read, written or computed. It is zero for what no expression named.
	Site Site
	// Function and Args are set for the result of a call.
	Function string
	Args     []*Trace

	kind   traceKind
	tracer *tracer
	// parent is what the value is a part of, and step the key or index.
	parent *Trace
	step   any
	// holder is what the part was read from, before that is followed back to its origin.
	holder *Trace
	// path is set for marked data, and missing if there is nothing at it.
	path    source.Path
	missing bool
	// segments make up printed text.
	segments []segment
	// guards is the stretch of the tracer's that an included template entered.
	guards [2]int32
	// node is the place in parent's text that a decoded value was read from.
	node *source.Node
	// encoded is the YAML that a call gave, parsed on demand.
	encoded *source.File
}

type traceKind uint8

const (
	unknown traceKind = iota // the context, and parts of what cannot be followed
	marked                   // data, with a path
	written                  // a constant of the template
	computed
	printed
	trimmed // parent's text without "<no value>"
	decoded
	keyOf // the key that parent stands under
)

// segment is a stretch of printed text. Its value is nil for a Text statement.
type segment struct {
	start, end int
	site       Site
	value      *Trace
}

// maxTraces bounds the memory of a traced run. Past it, origins are unknown.
const maxTraces = 1_500_000

// tracer holds what the traces of a run share. Its methods accept nil, for a run that is not traced.
type tracer struct {
	size int
	// marks and writes go by the identity of a map.
	marks  map[unsafe.Pointer]source.Path
	writes map[unsafe.Pointer]map[string]*Trace
	reads  []*Trace
	guards []*Guard
}

func newTracer() *tracer {
	return &tracer{marks: map[unsafe.Pointer]source.Path{}, writes: map[unsafe.Pointer]map[string]*Trace{}}
}

func (t *tracer) active() bool { return t != nil && t.size < maxTraces }

func (t *tracer) add(trace Trace) *Trace {
	t.size++
	trace.tracer = t
	return &trace
}

// identity is nil for anything but a map that exists.
func identity(data any) unsafe.Pointer {
	if reflected := reflect.ValueOf(data); reflected.Kind() == reflect.Map {
		return reflected.UnsafePointer()
	}
	return nil
}

// Mark tells a traced run that a map is the data at a path. Whatever is read from it then has a path too.
func (r *Run) Mark(data any, path source.Path) {
	if id := identity(data); r.tracer != nil && id != nil {
		r.tracer.marks[id] = append(source.Path{}, path...)
	}
}

// Reads returns each step that a traced run took into marked data, in order, also where it found nothing.
func (r *Run) Reads() []*Trace {
	if r.tracer == nil {
		return nil
	}
	return r.tracer.reads
}

func (t *tracer) context(data any) *Trace {
	if !t.active() {
		return nil
	}
	if path, isMarked := t.marks[identity(data)]; isMarked {
		return t.add(Trace{Value: data, kind: marked, path: path})
	}
	return t.add(Trace{Value: data})
}

func (t *tracer) text(text string, segments []segment) *Trace {
	if t == nil {
		return nil
	}
	return t.add(Trace{Value: text, kind: printed, segments: segments})
}

func (t *tracer) withoutNoValue(text string, whole *Trace) *Trace {
	if t == nil {
		return nil
	}
	return t.add(Trace{Value: text, kind: trimmed, parent: whole})
}

func (t *tracer) key(step any, item *Trace) *Trace {
	return t.add(Trace{Value: step, kind: keyOf, parent: item})
}

func (t *tracer) read(from *Trace, step, data any, site Site) *Trace {
	part := from.child(step, data)
	if part == nil || part.kind != marked && part.kind != unknown {
		return part
	}
	// The part may be shared with another read, through a dict.
	read := t.add(*part)
	if read.Site = site; read.kind == marked {
		t.reads = append(t.reads, read)
	}
	return read
}

func (t *tracer) call(name string, args []value, result any, site Site) *Trace {
	traces := make([]*Trace, len(args))
	for i, arg := range args {
		traces[i] = arg.trace
	}
	if from, steps := lookupOf(name, traces); from != nil {
		for _, step := range steps {
			from = t.read(from, step, partOf(from.Data(), step), site)
		}
		// Where a key is missing, get gives "" and dig its default: both still stand for the key.
		if from != nil && (name != "dig" || identical(from.Value, result)) {
			found := t.add(*from)
			found.Value = result
			return found
		}
		traces = []*Trace{traces[len(traces)-2], from}
	}
	return t.add(Trace{Value: result, kind: computed, Function: name, Args: traces, Site: site})
}

// lookupOf recognises the functions that are another way to write a field.
func lookupOf(name string, args []*Trace) (from *Trace, steps []any) {
	var keys []*Trace
	switch name {
	case "index", "get":
		from, keys = args[0], args[1:]
	case "dig":
		from, keys = args[len(args)-1], args[:len(args)-2]
	}
	for _, key := range keys {
		switch step := key.Data().(type) {
		case string, int:
			steps = append(steps, step)
		case int64:
			steps = append(steps, int(step))
		default:
			return nil, nil
		}
	}
	return from, steps
}

// noteWrites records where the keys come from that set or a merge is about to put into a map. It runs when the run is
// not traced too, since it also stops a merge of maps that hold themselves.
func (r *Run) noteWrites(expr *Expr, name string, args []value) {
	target := as[map[string]any](args[0].data)
	if name == "set" {
		r.allocate(bytesPerItem, expr)
		r.tracer.write(target, as[string](args[1].data), args[2].trace)
		return
	}
	overwrites := name == "mergeOverwrite" || name == "mustMergeOverwrite"
	for _, from := range args[1:] {
		r.noteMerge(expr, target, from, overwrites, 0)
	}
}

func (r *Run) noteMerge(expr *Expr, target map[string]any, from value, overwrites bool, depth int) {
	if depth > maxNesting {
		r.exhaust(expr, "this value holds itself, or nests deeper than the limit of %d levels", maxNesting)
	}
	entries, _ := asMap(from.data)
	r.work(8+8*len(entries), expr)
	for key, entry := range entries {
		part := value{data: entry}
		if r.tracer.active() {
			part.trace = from.trace.child(key, entry)
		}
		inner, bothMaps := asMap(target[key])
		if _, isMap := asMap(entry); bothMaps && isMap && len(inner) > 0 {
			r.noteMerge(expr, inner, part, overwrites, depth+1)
		} else if r.tracer.active() && (overwrites || !IsTrue(target[key]) && !r.tracer.wrote(target, key)) {
			r.tracer.write(target, key, part.trace)
		}
	}
}

func (t *tracer) write(target map[string]any, key string, trace *Trace) {
	if !t.active() {
		return
	}
	id := identity(target)
	if t.writes[id] == nil {
		t.writes[id] = map[string]*Trace{}
	}
	t.writes[id][key] = trace
}

// wrote reports whether an earlier source of the same merge has already filled a key.
func (t *tracer) wrote(target map[string]any, key string) bool {
	return IsTrue(t.writes[identity(target)][key].Data())
}

// Data returns the value, or nil for a nil Trace.
func (t *Trace) Data() any {
	if t == nil {
		return nil
	}
	return t.Value
}

// Path returns where in the marked data the value is, if it is such data, unchanged.
func (t *Trace) Path() (source.Path, bool) {
	if t = t.Origin(); t == nil || t.kind != marked {
		return nil, false
	}
	return slices.Clip(t.path), true
}

// Missing reports whether the value stands for a key that the data does not have.
func (t *Trace) Missing() bool { return t.Origin() != nil && t.Origin().missing }

// Parent returns the map or list that the value was read from, or nil.
func (t *Trace) Parent() *Trace {
	if t = t.Origin(); t == nil || t.step == nil {
		return nil
	}
	return t.parent
}

// Step returns the key or index that the value was read by, or nil.
func (t *Trace) Step() any {
	if t = t.Origin(); t == nil {
		return nil
	}
	return t.step
}

// Text returns the value if it is a string.
func (t *Trace) Text() (string, bool) {
	text, isText := t.Data().(string)
	return text, isText
}
