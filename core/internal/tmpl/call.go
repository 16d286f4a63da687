package tmpl

import (
	"errors"
	"fmt"
	"reflect"
	"text/template/parse"
)

func (r *Run) callMethod(expr *Expr, method *function, receiver value, last bool, dot value, input *value) value {
	if !last {
		bare := *expr
		bare.Args, bare.Input, input = nil, nil, nil
		expr = &bare
	}
	// The slow methods are those that walk all of their receiver.
	if method.pace > 1 {
		r.weigh(receiver.data, method.pace, expr)
	}
	r.work(methodSteps, expr)
	r.reads.whole(receiver.data, 0)
	result := r.call(expr, method, dot, input)
	if result.trace != nil && receiver.trace != nil {
		result.trace.Args = append(result.trace.Args, receiver.trace)
	}
	return result
}

func (r *Run) call(expr *Expr, fn *function, dot value, input *value) value {
	r.checkCount(expr, fn, input != nil)
	base := len(r.args)
	settled := false
	for i := 0; i < len(expr.Args) && !settled; i++ {
		arg := r.argument(expr, fn, i, dot)
		r.args = append(r.args, arg)
		settled = fn.settles != nil && fn.settles(arg.data)
	}
	if input != nil && !settled {
		r.args = append(r.args, r.coerce(*input, fn, len(expr.Args), expr.Input))
	}
	args := r.args[base:]

	var result value
	switch {
	case fn.nested != nil:
		result = fn.nested(r, expr, args)
		r.args = r.args[:base]
		return result
	case fn.settles != nil:
		result.data = args[len(args)-1].data
	default:
		result.data = r.apply(expr, fn, args)
	}
	if r.tracer.active() {
		result.trace = r.tracer.call(fn.name, args, result.data, r.site(expr))
	}
	r.args = r.args[:base]
	return result
}

func (r *Run) checkCount(expr *Expr, fn *function, piped bool) {
	given := len(expr.Args)
	if piped {
		given++
	}
	switch want := len(fn.params); {
	case fn.variadic && given < want-1:
		r.stop(
			&Error{Kind: Misuse, Name: fn.name},
			expr,
			"wrong number of args for %s: want at least %d got %d",
			fn.name,
			want-1,
			len(expr.Args),
		)
	case !fn.variadic && given != want:
		r.stop(&Error{Kind: Misuse, Name: fn.name}, expr, "wrong number of args for %s: want %d got %d", fn.name, want, given)
	case fn.unusable != "":
		r.stop(&Error{Kind: Misuse, Name: fn.name}, expr, "%s", fn.unusable)
	}
}

func (r *Run) argument(call *Expr, fn *function, index int, dot value) value {
	expr, want := call.Args[index], fn.param(index)
	switch {
	case expr.Op == Nil:
		if r.node = expr.node; !nillable(want) {
			r.stop(&Error{Kind: Misuse, Name: fn.name}, expr, "cannot assign nil to %s", want)
		}
		return r.literal(expr, reflect.Zero(want).Interface())
	case expr.Op == Literal && want != anyType:
		r.node = expr.node
		if reflect.TypeOf(expr.Value) == want {
			return r.literal(expr, expr.Value)
		}
		return r.literal(expr, r.typedLiteral(expr, fn, want))
	}
	return r.coerce(r.evaluate(expr, dot), fn, index, expr)
}

var anyType = reflect.TypeFor[any]()

func nillable(kind reflect.Type) bool {
	switch kind.Kind() {
	case reflect.Interface, reflect.Map, reflect.Slice, reflect.Pointer, reflect.Func, reflect.Chan:
		return true
	}
	return false
}

// typedLiteral gives a constant the type of its parameter, as Go does.
func (r *Run) typedLiteral(expr *Expr, fn *function, want reflect.Type) any {
	number, _ := expr.node.(*parse.NumberNode)
	if number == nil {
		number = &parse.NumberNode{}
	}
	var expected string
	var exact any
	var fits bool
	switch zero := reflect.Zero(want); {
	case zero.CanInt():
		expected, exact, fits = "integer", number.Int64, number.IsInt
	case zero.CanUint():
		expected, exact, fits = "unsigned integer", number.Uint64, number.IsUint
	case zero.CanFloat():
		expected, exact, fits = "float", number.Float64, number.IsFloat
	case want.Kind() == reflect.String || want.Kind() == reflect.Bool:
		expected, exact, fits = want.Kind().String(), expr.Value, reflect.ValueOf(expr.Value).Kind() == want.Kind()
	default:
		r.stop(&Error{Kind: Misuse, Name: fn.name}, expr, "can't handle %s for arg of type %s", expr.node, want)
	}
	if !fits {
		r.stop(&Error{Kind: Misuse, Name: fn.name}, expr, "expected %s; found %s", expected, expr.node)
	}
	return reflect.ValueOf(exact).Convert(want).Interface()
}

// coerce gives a value the exact type of its parameter, where Go would allow the assignment.
func (r *Run) coerce(v value, fn *function, index int, expr *Expr) value {
	want, have := fn.param(index), reflect.TypeOf(v.data)
	if fn.builtin != nil {
		return v
	}
	coerced := value{data: v.data, trace: v.trace}
	fail := func(format string, args ...any) {
		r.stop(&Error{Kind: WrongType, Name: fn.name, Want: want.String(), Operands: operandOf(v, expr)}, expr, format, args...)
	}
	switch {
	case want == anyType || have == want:
	case have == nil && v.boxed:
		fail("wrong type for value; expected %s; got interface {}", want)
	case have == nil && !nillable(want):
		fail("invalid value; expected %s", want)
	case have == nil:
		coerced.data = reflect.Zero(want).Interface()
	case have.AssignableTo(want):
		coerced.data = reflect.ValueOf(v.data).Convert(want).Interface()
	case have == reflect.PointerTo(want) && !reflect.ValueOf(v.data).IsNil():
		coerced.data = reflect.ValueOf(v.data).Elem().Interface()
	default:
		fail("wrong type for value; expected %s; got %s", want, have)
	}
	return coerced
}

// apply calls a function whose arguments have the right types.
func (r *Run) apply(expr *Expr, fn *function, args []value) any {
	r.plain = r.plain[:0]
	for _, arg := range args {
		r.plain = append(r.plain, arg.data)
	}
	r.admit(expr, fn, r.plain)
	if r.reads != nil {
		r.noteCall(fn, r.plain)
	}
	if fn.traits&stringifies != 0 && len(args) > 0 {
		r.noteList(args[len(args)-1].data)
	}
	if fn.traits&writes != 0 {
		r.noteWrites(expr, fn.name, args)
	}
	result, err := r.dispatchCounted(expr, fn, args)
	if err != nil {
		if errors.Is(err, errEndlessMerge) {
			r.exhaust(expr, "these maps hold each other, or have more values in common than the limit of %d", maxMerged)
		}
		failure := &Error{Kind: CallFailed, Name: fn.name, Cause: err}
		for i, operand := range expr.Operands() {
			failure.Operands = append(failure.Operands, operandOf(args[i], operand)...)
		}
		r.node = expr.command
		r.stop(failure, expr, "error calling %s: %v", fn.name, err)
	}
	r.account(expr, fn, result)
	return result
}

// dispatch turns a function's panic into its error, as text/template does.
func (r *Run) dispatch(expr *Expr, fn *function, args []value) (result any, err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case error:
			err = thrown
		default:
			err = fmt.Errorf("%v", thrown)
		}
	}()
	switch {
	case fn.builtin != nil:
		return fn.builtin(expr, args)
	case fn.traits&volatile != 0 && r.options.Replay != nil:
		return r.replay(fn, r.plain)
	case fn.traits&remembered != 0:
		return r.library.remember(fn, r.plain)
	}
	return fn.call(r.plain)
}
