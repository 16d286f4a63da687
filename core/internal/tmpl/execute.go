package tmpl

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// flow is how a list of statements ended.
type flow uint8

const (
	onward flow = iota
	leaveLoop
	nextItem
)

func (r *Run) execute(statements []*Statement, dot value) flow {
	for _, statement := range statements {
		r.statement, r.node = statement, statement.node
		r.work(1, nil)
		switch statement.Kind {
		case Text:
			r.write(statement.Text, nil)
		case Print:
			result := r.evaluate(statement.Value, dot)
			r.node = statement.node
			r.write(r.format(result), result.trace)
		case Declare:
			r.evaluate(statement.Value, dot)
		case Invoke:
			r.invoke(statement, dot)
		case Break:
			return leaveLoop
		case Continue:
			return nextItem
		case If, With, Range:
			if ended := r.branch(statement, dot); ended != onward {
				return ended
			}
		}
	}
	return onward
}

func (r *Run) write(text string, trace *Trace) {
	if r.printed+len(r.output)+len(text) > maxOutput {
		r.exhaust(nil, "the output is larger than the limit of %d MiB", maxOutput>>20)
	}
	if r.tracer.active() {
		start := len(r.output) - r.margin
		r.tracer.size++
		r.segments = append(r.segments, segment{start: start, end: start + len(text), site: r.site(nil), value: trace})
	}
	r.output = append(r.output, text...)
}

func (r *Run) format(v value) string {
	switch data := v.data.(type) {
	case string:
		return data
	case nil:
		return noValue
	case bool, int, int64, float64:
		return fmt.Sprint(data)
	}
	r.weigh(v.data, priceOf("print").pace, r.statement.Value)
	r.noteList(v.data)
	if pointer := reflect.ValueOf(v.data); pointer.Kind() == reflect.Pointer && !pointer.IsNil() {
		v = value{data: pointer.Elem().Interface(), addressable: true}
	}
	if v.addressable {
		if stringer, is := v.address().(fmt.Stringer); is {
			return stringer.String()
		}
	}
	return fmt.Sprint(v.data)
}

// noteList records a list that is printed in Go's notation, which looks too much like YAML to be found afterwards.
func (r *Run) noteList(data any) {
	const most = 16
	if items, _ := data.([]any); len(items) > 1 && len(r.lists[r.rendered]) < most {
		r.lists[r.rendered] = append(r.lists[r.rendered], fmt.Sprint(items))
	}
}

// PrintedLists returns the text of the first few lists of several items that a rendered file printed as they are.
func (r *Run) PrintedLists(file string) []string { return r.lists[file] }

func (r *Run) invoke(statement *Statement, dot value) {
	member, found := r.frame.set.Lookup(statement.Text)
	if !found {
		r.stop(&Error{Kind: NoTemplate, Name: statement.Text}, nil, "template %q not defined", statement.Text)
	}
	var given value
	if statement.Value != nil {
		given = r.evaluate(statement.Value, dot)
	}
	text := r.enter(&Frame{Member: member, Name: statement.Text, Caller: r.site(nil), set: r.frame.set}, given, false)
	r.write(text.data.(string), text.trace)
}

func (r *Run) branch(statement *Statement, dot value) (ended flow) {
	declared, guard := len(r.variables), r.guard
	r.descend(nil)
	tested := r.evaluate(statement.Value, dot)
	if r.tracer.active() {
		r.guard = &Guard{Site: r.site(nil), Value: tested.trace, InElse: !IsTrue(tested.data)}
		r.tracer.guards = append(r.tracer.guards, r.guard)
	}
	switch {
	case statement.Kind == Range:
		// A break in the else branch of a range ends that range, not the one around it.
		if !r.loop(statement, tested) && r.execute(statement.Else, dot) == nextItem {
			ended = nextItem
		}
	case !IsTrue(tested.data):
		ended = r.execute(statement.Else, dot)
	case statement.Kind == With:
		ended = r.execute(statement.Body, tested)
	default:
		ended = r.execute(statement.Body, dot)
	}
	r.variables, r.guard = r.variables[:declared], guard
	r.ascend()
	return ended
}

// loop runs a range's body for each item, and reports whether there was one.
func (r *Run) loop(statement *Statement, items value) bool {
	if mapper, is := items.data.(Mapper); is {
		items.data = mapper.AsMap()
	}
	switch data := items.data.(type) {
	case nil:
		return false
	case []any:
		for i, item := range data {
			if !r.iterate(statement, items, i, value{data: item, boxed: true}) {
				break
			}
		}
		return len(data) > 0
	case int:
		if len(statement.Value.Variables) > 1 {
			break
		}
		for i := 0; i < data && r.iterate(statement, items, i, value{data: i}); i++ {
		}
		return data > 0
	case []int:
		for i := 0; i < len(data) && r.iterate(statement, items, i, value{data: data[i]}); i++ {
		}
		return len(data) > 0
	case map[string]any:
		r.work(4*len(data), statement.Value)
		r.reads.open(data)
		// The body may change the map, and must not see that.
		entries := maps.Clone(data)
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if !r.iterate(statement, items, key, value{data: entries[key], boxed: true}) {
				break
			}
		}
		return len(entries) > 0
	}
	return r.loopByReflection(statement, items)
}

func (r *Run) loopByReflection(statement *Statement, items value) bool {
	data := reflect.Indirect(reflect.ValueOf(items.data))
	switch {
	case data.Kind() == reflect.Slice || data.Kind() == reflect.Array:
		for i := 0; i < data.Len() && r.iterate(statement, items, i, valueOf(data.Index(i))); i++ {
		}
		return data.Len() > 0
	case data.Kind() == reflect.Map:
		r.work(64*data.Len(), statement.Value)
		keys := data.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		for i := 0; i < len(keys) && r.iterate(statement, items, keys[i].Interface(), valueOf(data.MapIndex(keys[i]))); i++ {
		}
		return len(keys) > 0
	case data.CanInt() || data.CanUint():
		if len(statement.Value.Variables) > 1 {
			r.stop(&Error{Kind: NotIterable, Operands: operandOf(items, statement.Value)}, statement.Value,
				"can't use %v to iterate over more than one variable", data)
		}
		count := data.Convert(reflect.TypeFor[int]()).Interface().(int)
		for i := 0; i < count && r.iterate(statement, items, i, valueOf(reflect.ValueOf(i).Convert(data.Type()))); i++ {
			r.steps += 2
		}
		return count > 0
	}
	r.stop(&Error{Kind: NotIterable, Operands: operandOf(items, statement.Value)}, statement.Value, "range can't iterate over %v", items.data)
	return false
}

// iterate runs a range's body once, and reports whether the loop goes on.
func (r *Run) iterate(statement *Statement, items value, step any, item value) bool {
	r.statement = statement
	r.work(2, nil)
	key, guard := value{data: step}, r.guard
	if r.tracer.active() && guard != nil {
		item.trace = items.trace.child(step, item.data)
		key.trace = r.tracer.key(step, item.trace)
		r.guard = &Guard{Site: guard.Site, Value: guard.Value, Item: item.trace}
	}
	// A declared variable is found by its place, since both may have one name.
	switch names, top := statement.Value.Variables, len(r.variables)-1; {
	case len(names) == 0:
	case !statement.Value.Assigns:
		r.variables[top].value = item
		if len(names) > 1 {
			r.variables[top-1].value = key
		}
	case len(names) > 1:
		*r.variable(names[0], statement.Value) = key
		fallthrough
	default:
		*r.variable(names[len(names)-1], statement.Value) = item
	}
	declared := len(r.variables)
	ended := r.execute(statement.Body, item)
	r.variables, r.guard = r.variables[:declared], guard
	return ended != leaveLoop
}
