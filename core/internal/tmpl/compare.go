package tmpl

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
)

// family groups the types that compare with each other.
type family uint8

const (
	composite family = iota // nil too
	boolean
	complexNumber
	integer
	floating
	textual
)

func familyOf(data reflect.Value) family {
	switch {
	case data.CanInt() || data.CanUint():
		return integer
	case data.CanFloat():
		return floating
	case data.CanComplex():
		return complexNumber
	case data.Kind() == reflect.String:
		return textual
	case data.Kind() == reflect.Bool:
		return boolean
	}
	return composite
}

func compareIntegers(a, b reflect.Value) int {
	switch {
	case a.CanInt() && b.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanInt() && a.Int() < 0:
		return -1
	case b.CanInt() && b.Int() < 0:
		return 1
	}
	unsigned := reflect.TypeFor[uint64]()
	return cmp.Compare(a.Convert(unsigned).Uint(), b.Convert(unsigned).Uint())
}

func incompatible(a, b any) error {
	return fmt.Errorf("incompatible types for comparison: %T and %T", a, b)
}

func equalsAny(_ *Expr, args []value) (any, error) {
	if len(args) < 2 {
		return nil, errors.New("missing argument for comparison")
	}
	for _, other := range args[1:] {
		if same, err := equal(args[0].data, other.data); same || err != nil {
			return same, err
		}
	}
	return false, nil
}

func equal(left, right any) (bool, error) {
	a, b := reflect.ValueOf(left), reflect.ValueOf(right)
	switch kind := familyOf(a); {
	case left == nil || right == nil:
		return isNil(a) && isNil(b), nil
	case kind != familyOf(b):
		return false, incompatible(left, right)
	case kind == integer:
		return compareIntegers(a, b) == 0, nil
	case kind == floating:
		return a.Float() == b.Float(), nil
	case kind == textual:
		return a.String() == b.String(), nil
	case a.Kind() != b.Kind():
		return false, fmt.Errorf("non-comparable types %s: %T, %T: %v", shown(left), left, right, shown(right))
	case isNil(a) || isNil(b):
		return isNil(a) == isNil(b), nil
	case !b.Type().Comparable():
		return false, fmt.Errorf("non-comparable type %s: %T", shown(right), right)
	}
	return left == right, nil
}

// shown keeps data that holds itself out of a message, where printing it would never end.
func shown(data any) any {
	if _, bounded := measure(data); !bounded {
		return "..."
	}
	return data
}

func isNil(data reflect.Value) bool { return !data.IsValid() || nillable(data.Type()) && data.IsNil() }

func less(left, right any) (bool, error) {
	a, b := reflect.ValueOf(left), reflect.ValueOf(right)
	switch kind := familyOf(a); {
	case kind == composite || familyOf(b) == composite:
	case kind != familyOf(b):
		return false, incompatible(left, right)
	case kind == integer:
		return compareIntegers(a, b) < 0, nil
	case kind == floating:
		return a.Float() < b.Float(), nil
	case kind == textual:
		return a.String() < b.String(), nil
	}
	return false, errors.New("invalid type for comparison")
}

func atMost(left, right any) (bool, error) {
	if below, err := less(left, right); below || err != nil {
		return below, err
	}
	return equal(left, right)
}
