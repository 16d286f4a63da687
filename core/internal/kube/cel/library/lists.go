package library

import (
	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
)

func lists() []cel.EnvOption {
	item := cel.TypeParamType("T")
	search := signature{cel.ListType(item), item, cel.IntType}
	all := []cel.EnvOption{method("indexOf", search, indexOf(false)), method("lastIndexOf", search, indexOf(true))}
	for _, zero := range []ref.Val{types.IntZero, types.Uint(0), types.Double(0), types.Duration{}} {
		of := zero.Type().(*cel.Type)
		all = append(all, method("sum", signature{cel.ListType(of), of}, sum(zero)))
	}
	for _, of := range []*cel.Type{
		cel.IntType, cel.UintType, cel.DoubleType, cel.BoolType, cel.DurationType, cel.TimestampType, cel.StringType, cel.BytesType,
	} {
		all = append(all,
			method("isSorted", signature{cel.ListType(of), cel.BoolType}, isSorted),
			method("min", signature{cel.ListType(of), of}, extreme("min", types.IntNegOne)),
			method("max", signature{cel.ListType(of), of}, extreme("max", types.IntOne)))
	}
	return all
}

// Items returns the items of a list, or the keys of a map.
func Items(list ref.Val) (all []ref.Val) {
	for each := list.(traits.Iterable).Iterator(); each.HasNext() == types.True; {
		all = append(all, each.Next())
	}
	return all
}

func indexOf(last bool) binding {
	return func(args ...ref.Val) ref.Val {
		found := -1
		for i, item := range Items(args[0]) {
			if (last || found < 0) && item.Equal(args[1]) == types.True {
				found = i
			}
		}
		return types.Int(found)
	}
}

func sum(zero ref.Val) binding {
	return func(args ...ref.Val) ref.Val {
		total := zero
		for _, item := range Items(args[0]) {
			if total = total.(traits.Adder).Add(item); types.IsError(total) {
				break
			}
		}
		return total
	}
}

func order(a, b ref.Val) ref.Val {
	if ordered, isOrdered := a.(traits.Comparer); isOrdered {
		return ordered.Compare(b)
	}
	return types.MaybeNoSuchOverloadErr(a)
}

func isSorted(args ...ref.Val) ref.Val {
	items := Items(args[0])
	for i := 1; i < len(items); i++ {
		if order(items[i-1], items[i]) == types.IntOne {
			return types.False
		}
	}
	return types.True
}

func extreme(name string, wins types.Int) binding {
	return func(args ...ref.Val) ref.Val {
		best := types.NewErr("%s called on empty list", name)
		for i, item := range Items(args[0]) {
			if i == 0 || order(item, best) == wins {
				best = item
			}
		}
		return best
	}
}
