package tmpl

import (
	"errors"
	"fmt"
	"reflect"
)

// builtins returns the language's own functions, which take any value and decide for themselves what is wrong with it.
func builtins() map[string]*function {
	one, two := []reflect.Type{anyType}, []reflect.Type{anyType, anyType}
	test := func(compare func(a, b any) (bool, error), wanted bool) *function {
		return &function{params: two, builtin: func(_ *Expr, args []value) (any, error) {
			holds, err := compare(args[0].data, args[1].data)
			return holds == wanted, err
		}}
	}
	return map[string]*function{
		"and":   {params: two, variadic: true, settles: func(arg any) bool { return !IsTrue(arg) }},
		"or":    {params: two, variadic: true, settles: IsTrue},
		"not":   {params: one, builtin: func(_ *Expr, args []value) (any, error) { return !IsTrue(args[0].data), nil }},
		"len":   {params: one, builtin: length},
		"index": {params: two, variadic: true, builtin: index},
		"slice": {params: two, variadic: true, builtin: slice},
		"call":  {params: two, variadic: true, builtin: callValue},
		"eq":    {params: two, variadic: true, builtin: equalsAny},
		"ne":    test(equal, false),
		"lt":    test(less, true),
		"ge":    test(less, false),
		"le":    test(atMost, true),
		"gt":    test(atMost, false),
	}
}

func length(_ *Expr, args []value) (any, error) {
	data := reflect.ValueOf(args[0].data)
	if args[0].data == nil && args[0].boxed || data.Kind() == reflect.Pointer && data.IsNil() {
		return nil, errors.New("len of nil pointer")
	}
	switch data = reflect.Indirect(data); data.Kind() {
	case reflect.String, reflect.Slice, reflect.Array, reflect.Map:
		return data.Len(), nil
	}
	// With no value this panics, and the panic's text is the message that people know.
	return nil, fmt.Errorf("len of type %s", data.Type())
}

func index(_ *Expr, args []value) (any, error) {
	current := args[0].data
	if current == nil {
		return nil, errors.New("index of untyped nil")
	}
	for _, step := range args[1:] {
		entries, isMap := asMap(current)
		if key, isKey := step.data.(string); isMap && isKey {
			current = entries[key]
			continue
		}
		data := reflect.Indirect(reflect.ValueOf(current))
		switch data.Kind() {
		case reflect.Invalid:
			return nil, errors.New("index of nil pointer")
		case reflect.String, reflect.Slice, reflect.Array:
			at, err := position(step.data, data.Len())
			if err != nil {
				return nil, err
			}
			current = data.Index(at).Interface()
		case reflect.Map:
			key, keyType := reflect.ValueOf(step.data), data.Type().Key()
			if !key.IsValid() {
				return nil, fmt.Errorf("value is nil; should be of type %s", keyType)
			} else if !key.Type().AssignableTo(keyType) {
				return nil, fmt.Errorf("value has type %s; should be %s", key.Type(), keyType)
			}
			entry := data.MapIndex(key)
			if !entry.IsValid() {
				entry = reflect.Zero(data.Type().Elem())
			}
			current = entry.Interface()
		default:
			return nil, fmt.Errorf("can't index item of type %s", data.Type())
		}
	}
	return current, nil
}

func position(data any, most int) (int, error) {
	number := reflect.ValueOf(data)
	switch {
	case data == nil:
		return 0, errors.New("cannot index slice/array with nil")
	case !number.CanInt() && !number.CanUint():
		return 0, fmt.Errorf("cannot index slice/array with type %T", data)
	}
	at := int(number.Convert(reflect.TypeFor[int]()).Int())
	if at < 0 || at > most {
		return 0, fmt.Errorf("index out of range: %d", at)
	}
	return at, nil
}

// slice is reached only in a dialect without sprig, which has its own.
func slice(_ *Expr, args []value) (any, error) {
	data, given := reflect.ValueOf(args[0].data), args[1:]
	switch {
	case !data.IsValid():
		return nil, errors.New("slice of untyped nil")
	case len(given) > 3:
		return nil, fmt.Errorf("too many slice indexes: %d", len(given))
	case data.Kind() == reflect.String && len(given) == 3:
		return nil, errors.New("cannot 3-index slice a string")
	case data.Kind() != reflect.String && data.Kind() != reflect.Slice:
		return nil, fmt.Errorf("can't slice item of type %s", data.Type())
	}
	bounds := []int{0, data.Len(), data.Len()}
	for i, bound := range given {
		var err error
		if bounds[i], err = position(bound.data, data.Len()); err != nil {
			return nil, err
		}
	}
	for i := range 2 {
		if bounds[i] > bounds[i+1] {
			return nil, fmt.Errorf("invalid slice index: %d > %d", bounds[i], bounds[i+1])
		}
	}
	return data.Slice(bounds[0], bounds[1]).Interface(), nil
}

// callValue can only fail, since no data that a template is given holds a function.
func callValue(expr *Expr, args []value) (any, error) {
	if args[0].data == nil {
		return nil, errors.New("call of nil")
	}
	name := reflect.ValueOf(args[0].data).String()
	if len(expr.Args) > 0 {
		name = expr.Args[0].node.String()
	}
	return nil, fmt.Errorf("non-function %s of type %T", name, args[0].data)
}
