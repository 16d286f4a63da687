package tmpl

import (
	"fmt"
	"reflect"
	"slices"
)

// function is something that a template can call. One of call, builtin, nested and settles is set.
type function struct {
	name string
	// The last parameter of a variadic function is the type of each further argument.
	params   []reflect.Type
	variadic bool
	// unusable says why a method cannot be called from a template.
	unusable string
	traits   trait
	price

	call    func(args []any) (any, error)
	builtin func(expr *Expr, args []value) (any, error)
	nested  func(r *Run, expr *Expr, args []value) value
	// settles tells "and" and "or" that no further argument is needed.
	settles func(arg any) bool
}

func (f *function) param(index int) reflect.Type { return f.params[min(index, len(f.params)-1)] }

func wrap(name string, implementation any) *function {
	signature := reflect.TypeOf(implementation)
	fn := &function{name: name, variadic: signature.IsVariadic(), params: slices.Collect(signature.Ins()), traits: traitsOf(name)}
	fn.price = priceOf(name)
	if last := len(fn.params) - 1; fn.variadic {
		fn.params[last] = fn.params[last].Elem()
	}
	switch results := signature.NumOut(); {
	case results == 2 && signature.Out(1) != reflect.TypeFor[error]():
		fn.unusable = fmt.Sprintf("invalid function signature for %s: second return value should be error; is %s", name, signature.Out(1))
	case results != 1 && results != 2:
		fn.unusable = fmt.Sprintf("function %s has %d return values; should be 1 or 2", name, results)
	}
	if fn.call = direct(implementation); fn.call == nil {
		fn.call = func(args []any) (any, error) { return callByReflection(reflect.ValueOf(implementation), fn, args) }
	}
	return fn
}

func callByReflection(implementation reflect.Value, fn *function, args []any) (any, error) {
	reflected := make([]reflect.Value, len(args))
	for i, arg := range args {
		if reflected[i] = reflect.ValueOf(arg); arg == nil {
			reflected[i] = reflect.Zero(fn.param(i))
		}
	}
	results := implementation.Call(reflected)
	if len(results) == 2 && !results[1].IsNil() {
		return nil, results[1].Interface().(error)
	}
	return results[0].Interface(), nil
}

// direct returns a call with no reflection, for the signatures that charts use most, and otherwise nil.
func direct(implementation any) func([]any) (any, error) {
	type dict = map[string]any
	switch f := implementation.(type) {
	case func(string) string:
		return unary(f)
	case func(string) bool:
		return unary(f)
	case func(string) dict:
		return unary(f)
	case func(any) string:
		return unary(f)
	case func(any) bool:
		return unary(f)
	case func(any) int:
		return unary(f)
	case func(any) int64:
		return unary(f)
	case func(any, any) int64:
		return binary(f)
	case func(...any) int64:
		return func(args []any) (any, error) { return f(args...), nil }
	case func(any) any:
		return unary(f)
	case func(int, string) string:
		return binary(f)
	case func(string, string) string:
		return binary(f)
	case func(string, string) bool:
		return binary(f)
	case func(string, any) string:
		return binary(f)
	case func(string, any) bool:
		return binary(f)
	case func(any, any) []any:
		return binary(f)
	case func(dict, string) bool:
		return binary(f)
	case func(dict, string) any:
		return binary(f)
	case func(string, string, string) string:
		return ternary(f)
	case func(dict, string, any) dict:
		return ternary(f)
	case func(any, any, bool) any:
		return ternary(f)
	case func(...any) string:
		return func(args []any) (any, error) { return f(args...), nil }
	case func(...any) any:
		return func(args []any) (any, error) { return f(args...), nil }
	case func(...any) dict:
		return func(args []any) (any, error) { return f(args...), nil }
	case func(...any) []any:
		// The result is the argument list itself, which the run reuses.
		return func(args []any) (any, error) { return f(append(make([]any, 0, len(args)), args...)...), nil }
	case func(any, ...any) any:
		return func(args []any) (any, error) { return f(args[0], args[1:]...), nil }
	case func(string, ...any) string:
		return func(args []any) (any, error) { return f(as[string](args[0]), args[1:]...), nil }
	}
	return nil
}

// as is a type assertion that lets nil through.
func as[T any](arg any) T {
	typed, _ := arg.(T)
	return typed
}

func unary[A, R any](f func(A) R) func([]any) (any, error) {
	return func(args []any) (any, error) { return f(as[A](args[0])), nil }
}

func binary[A, B, R any](f func(A, B) R) func([]any) (any, error) {
	return func(args []any) (any, error) { return f(as[A](args[0]), as[B](args[1])), nil }
}

func ternary[A, B, C, R any](f func(A, B, C) R) func([]any) (any, error) {
	return func(args []any) (any, error) { return f(as[A](args[0]), as[B](args[1]), as[C](args[2])), nil }
}
