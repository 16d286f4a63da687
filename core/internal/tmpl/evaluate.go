package tmpl

import (
	"reflect"
)

// value is a piece of data, with the two facts about its static type that text/template's behaviour depends on.
type value struct {
	data  any
	trace *Trace
	// boxed is set for an element of a map or list of any. A boxed nil has no fields, while a bare nil is "no value",
	// whose fields are no value either. The end of each command unboxes.
	boxed bool
	// addressable is set for a field that was reached through a pointer, and so has its pointer's methods.
	addressable bool
}

func valueOf(data reflect.Value) value {
	return value{
		data:        data.Interface(),
		boxed:       data.Kind() == reflect.Interface,
		addressable: data.CanAddr() && data.Kind() == reflect.Struct,
	}
}

func (v value) address() any {
	pointer := reflect.New(reflect.TypeOf(v.data))
	pointer.Elem().Set(reflect.ValueOf(v.data))
	return pointer.Interface()
}

func (v value) typeName() string {
	if v.boxed {
		return "interface {}"
	}
	return reflect.TypeOf(v.data).String()
}

// Mapper is a named map type. Its AsMap gives the same map, which saves reflection.
type Mapper interface{ AsMap() map[string]any }

// asMap returns the entries of a map of any, named or not.
func asMap(data any) (map[string]any, bool) {
	switch data := data.(type) {
	case map[string]any:
		return data, true
	case Mapper:
		return data.AsMap(), true
	}
	return nil, false
}

// IsTrue reports whether an if would take its first branch.
func IsTrue(data any) bool {
	switch data := data.(type) {
	case nil:
		return false
	case bool:
		return data
	case string:
		return data != ""
	case map[string]any:
		return len(data) > 0
	}
	switch reflected := reflect.ValueOf(data); reflected.Kind() {
	case reflect.Struct:
		return true
	case reflect.Map, reflect.Slice, reflect.Array:
		return reflected.Len() > 0
	case reflect.Float32, reflect.Float64:
		return reflected.Float() != 0
	default:
		return !reflected.IsZero()
	}
}

func (r *Run) evaluate(expr *Expr, dot value) value {
	r.work(1, expr)
	var input *value
	if expr.Input != nil {
		r.descend(expr)
		piped := r.evaluate(expr.Input, dot)
		r.ascend()
		piped.boxed, input = false, &piped
	}
	switch expr.Op {
	case Call:
		r.node = expr.node
		return r.call(expr, expr.function, dot, input)
	case Select:
		return r.selectFields(expr, dot, input)
	}
	takesArguments := input != nil || len(expr.Args) > 0
	if expr.Op != Group || !takesArguments {
		r.node = expr.node
	}
	var result value
	if expr.Op == Variable {
		result = *r.variable(expr.Name, expr)
	}
	if takesArguments {
		r.stop(&Error{Kind: Misuse}, expr, "can't give argument to non-function %s", expr.node)
	}
	switch expr.Op {
	case Group:
		result = r.group(expr, dot)
	case Dot:
		result = dot
	case Nil:
		r.stop(&Error{Kind: Misuse}, expr, "nil is not a command")
	case Literal:
		if expr.Value == nil {
			r.stop(&Error{Kind: Misuse}, expr, "%s overflows int", expr.node)
		}
		result = r.literal(expr, expr.Value)
	}
	return result
}

func (r *Run) literal(expr *Expr, data any) value {
	if !r.tracer.active() {
		return value{data: data}
	}
	return value{data: data, trace: r.tracer.add(Trace{Value: data, kind: written, Site: r.site(expr)})}
}

func (r *Run) group(expr *Expr, dot value) value {
	r.descend(expr)
	result := r.evaluate(expr.Base, dot)
	r.ascend()
	result.boxed = false
	for _, name := range expr.Variables {
		if expr.Assigns {
			*r.variable(name, expr) = result
		} else {
			r.variables = append(r.variables, variable{name, result})
		}
	}
	return result
}

func (r *Run) variable(name string, expr *Expr) *value {
	for i := len(r.variables) - 1; i >= r.scope; i-- {
		if r.variables[i].name == name {
			r.steps += (len(r.variables) - i) / 16
			return &r.variables[i].value
		}
	}
	r.stop(&Error{Kind: Misuse, Name: name}, expr, "undefined variable: %s", name)
	return nil
}

func (r *Run) selectFields(expr *Expr, dot value, input *value) value {
	current := dot
	if r.node = expr.node; expr.Base.Op != Dot {
		current = r.evaluate(expr.Base, dot)
	}
	for i, name := range expr.Fields {
		last := i == len(expr.Fields)-1
		hasArguments := last && (input != nil || len(expr.Args) > 0)
		entries, isPlainMap := current.data.(map[string]any)
		if !isPlainMap {
			if method := r.library.method(current, name); method != nil {
				current = r.callMethod(expr, method, current, last, dot, input)
				continue
			}
		}
		if r.reads != nil {
			r.reads.key(current.data, name)
		}
		entry, found := entries[name]
		next := value{data: entry, boxed: true}
		if !found || hasArguments {
			next = r.field(expr, current, name, hasArguments)
		}
		if r.tracer.active() {
			next.trace = r.tracer.read(current.trace, name, next.data, r.site(expr))
		}
		current = next
	}
	return current
}

func lacksField(kind reflect.Type, name string) bool {
	if kind.Kind() != reflect.Struct {
		return false
	}
	_, found := kind.FieldByName(name)
	return !found
}

// field takes one step of a Select, for all but a key that a plain map has.
func (r *Run) field(expr *Expr, from value, name string, hasArguments bool) value {
	fail := func(kind Kind, format string, args ...any) {
		r.stop(&Error{Kind: kind, Name: name, Operands: operandOf(from, expr)}, expr, format, args...)
	}
	data := reflect.ValueOf(from.data)
	switch {
	case from.data == nil && from.boxed:
		fail(NilAccess, "nil pointer evaluating interface {}.%s", name)
	case from.data == nil && r.options.MissingKey == MissingError:
		fail(MissingKey, "nil data; no entry for key %q", name)
	case from.data == nil:
		return value{}
	case data.Kind() == reflect.Pointer && data.IsNil() && !lacksField(data.Type().Elem(), name):
		fail(NilAccess, "nil pointer evaluating %s.%s", from.typeName(), name)
	case from.addressable:
		data = reflect.ValueOf(from.address())
	}
	switch data = reflect.Indirect(data); {
	case data.Kind() == reflect.Map && data.Type().Key() == reflect.TypeFor[string]():
		if hasArguments {
			fail(Misuse, "%s is not a method but has arguments", name)
		}
		if entries, isMap := asMap(from.data); isMap {
			if entry, found := entries[name]; found || r.options.MissingKey == MissingZero {
				return value{data: entry, boxed: true}
			}
		} else if entry := data.MapIndex(reflect.ValueOf(name)); entry.IsValid() {
			return valueOf(entry)
		}
		switch r.options.MissingKey {
		case MissingZero:
			return valueOf(reflect.Zero(data.Type().Elem()))
		case MissingError:
			fail(MissingKey, "map has no entry for key %q", name)
		}
		return value{}
	case data.Kind() == reflect.Struct:
		description, found := data.Type().FieldByName(name)
		if !found {
			break
		}
		field, err := data.FieldByIndexErr(description.Index)
		switch {
		case !description.IsExported():
			fail(NoField, "%s is an unexported field of struct type %s", name, from.typeName())
		case err != nil:
			fail(NilAccess, "%v", err)
		case hasArguments:
			fail(Misuse, "%s has arguments but cannot be invoked as function", name)
		}
		return valueOf(field)
	}
	fail(NoField, "can't evaluate field %s in type %s", name, from.typeName())
	return value{}
}
