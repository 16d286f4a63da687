// Package library is the CEL environment in which an API server runs a definition's rules: the language's options, and
// Kubernetes' functions with their costs.
package library

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/cost"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/ext"
	"cel.dev/cel-go/interpreter"
)

// The server's limits on cost: for one expression, and for all of one object.
const (
	CallLimit   = 1_000_000
	ObjectLimit = 10_000_000
)

// NewEnv returns the environment of the newest server. An older one refuses a definition that needs more than it has.
func NewEnv() (*cel.Env, error) {
	return cel.NewEnv(slices.Concat([]cel.EnvOption{
		cel.EagerlyValidateDeclarations(true), cel.DefaultUTCTimeZone(true), cel.CrossTypeNumericComparisons(true),
		cel.StrictTimestampParsing(false), cel.CostModelVersion(0), cel.OptionalTypes(),
		ext.Strings(ext.StringsVersion(2)), ext.Lists(ext.ListsVersion(3)), ext.Sets(), ext.TwoVarComprehensions(), ext.Network(),
	}, lists(), patterns(), urls(), quantities(), versions(), formats())...)
}

// Program prepares an expression to run within CallLimit.
func Program(env *cel.Env, checked *cel.Ast, decorator interpreter.InterpretableDecoratorV2) (cel.Program, error) {
	return env.Program(checked, cel.EvalOptions(cel.OptOptimize), cel.CostTracking(prices{}), cel.CostLimit(CallLimit),
		cel.CostTrackerOptions(cost.TrackerPresenceTestHasCost(false)), cel.CustomDecoratorV2(decorator))
}

// signature is the types of a function's arguments, and last that of its result.
type signature []*cel.Type

type binding = func(args ...ref.Val) ref.Val

func function(name string, of signature, run binding) cel.EnvOption {
	return cel.Function(name, cel.Overload(of.id(name), of[:len(of)-1], of[len(of)-1], cel.FunctionBinding(run)))
}

// method is a function that is called on its first argument.
func method(name string, of signature, run binding) cel.EnvOption {
	return cel.Function(name, cel.MemberOverload(of.id(name), of[:len(of)-1], of[len(of)-1], cel.FunctionBinding(run)))
}

func (s signature) id(name string) string { return fmt.Sprint(name, []*cel.Type(s)) }

func text(value ref.Val) string { return string(value.(types.String)) }

func texts(all []string) ref.Val { return types.NewStringList(types.DefaultTypeAdapter, all) }

// class is a type that Kubernetes adds to the language.
type class[T any] struct {
	*cel.Type
	compare func(a, b T) int
}

func newClass[T any](name string, compare func(a, b T) int) *class[T] {
	return &class[T]{cel.OpaqueType("kubernetes." + name), compare}
}

func (c *class[T]) new(content T) ref.Val { return instance[T]{c, content} }

func (c *class[T]) content(value ref.Val) T { return value.Value().(T) }

// parsers declares a function that reads a string, and its twin that says whether it can.
func (c *class[T]) parsers(name, test string, parse func(args ...ref.Val) (T, error), more ...*cel.Type) []cel.EnvOption {
	takes := append(signature{cel.StringType}, more...)
	return []cel.EnvOption{
		function(name, append(slices.Clip(takes), c.Type), func(args ...ref.Val) ref.Val {
			content, err := parse(args...)
			if err != nil {
				return types.WrapErr(err)
			}
			return c.new(content)
		}),
		function(test, append(slices.Clip(takes), cel.BoolType), func(args ...ref.Val) ref.Val {
			_, err := parse(args...)
			return types.Bool(err == nil)
		}),
	}
}

// getter declares a method without arguments.
func (c *class[T]) getter(name string, gives *cel.Type, get func(T) any) cel.EnvOption {
	return method(name, signature{c.Type, gives}, func(args ...ref.Val) ref.Val {
		return types.DefaultTypeAdapter.NativeToValue(get(c.content(args[0])))
	})
}

func (c *class[T]) comparisons() []cel.EnvOption {
	order := func(args []ref.Val) int { return c.compare(c.content(args[0]), c.content(args[1])) }
	test := signature{c.Type, c.Type, cel.BoolType}
	return []cel.EnvOption{
		method("isLessThan", test, func(args ...ref.Val) ref.Val { return types.Bool(order(args) < 0) }),
		method("isGreaterThan", test, func(args ...ref.Val) ref.Val { return types.Bool(order(args) > 0) }),
		method("compareTo", signature{c.Type, c.Type, cel.IntType}, func(args ...ref.Val) ref.Val { return types.Int(order(args)) }),
	}
}

type instance[T any] struct {
	class   *class[T]
	content T
}

func (i instance[T]) Type() ref.Type { return i.class.Type }

func (i instance[T]) Value() any { return i.content }

func (i instance[T]) Equal(other ref.Val) ref.Val {
	same, isSame := other.(instance[T])
	return types.Bool(isSame && i.class.compare(i.content, same.content) == 0)
}

func (i instance[T]) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return i.class.Type
	}
	return types.NewErr("type conversion error from '%s' to '%s'", i.class.Type, to.TypeName())
}

func (i instance[T]) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("type conversion error from '%s' to '%s'", i.class.Type, to)
}

func byText[T fmt.Stringer](a, b T) int { return strings.Compare(a.String(), b.String()) }
