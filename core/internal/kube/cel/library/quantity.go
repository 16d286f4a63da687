package library

import (
	"errors"
	"math/big"
	"slices"
	"strings"

	"cel.dev/cel-go/cel"
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"

	"leadline/core/internal/kube/object"
)

type quantity struct {
	*big.Rat
	// hasFraction goes by how it is written: to the server, 1000m and 1.5Gi are no integers.
	hasFraction bool
}

func (q quantity) isInteger() bool { return !q.hasFraction && q.IsInt() && q.Num().IsInt64() }

func parseQuantity(args ...ref.Val) (quantity, error) {
	written := text(args[0])
	amount := object.ExactQuantity(written)
	if amount == nil {
		return quantity{}, errors.New("quantities must be a number with a unit such as m, k or Mi")
	}
	unit := strings.TrimLeft(written, "+-0123456789.")
	_, decimals, _ := strings.Cut(strings.TrimSuffix(written, unit), ".")
	lastDigit := "1"
	if decimals != "" {
		lastDigit = "0." + strings.Repeat("0", len(decimals)-1) + "1"
	}
	return quantity{amount, !object.ExactQuantity(lastDigit + unit).IsInt()}, nil
}

func quantities() []cel.EnvOption {
	amount := newClass("Quantity", func(a, b quantity) int { return a.Cmp(b.Rat) })
	all := slices.Concat(amount.parsers("quantity", "isQuantity", parseQuantity), amount.comparisons())
	for name, operate := range map[string]func(result, a, b *big.Rat) *big.Rat{"add": (*big.Rat).Add, "sub": (*big.Rat).Sub} {
		run := func(args ...ref.Val) ref.Val {
			first := amount.content(args[0])
			second, isQuantity := args[1].Value().(quantity)
			if !isQuantity {
				second.Rat = big.NewRat(args[1].Value().(int64), 1)
			}
			return amount.new(quantity{operate(new(big.Rat), first.Rat, second.Rat), first.hasFraction || second.hasFraction})
		}
		all = append(all,
			method(name, signature{amount.Type, amount.Type, amount.Type}, run), method(name, signature{amount.Type, cel.IntType, amount.Type}, run))
	}
	return append(all,
		function("sign", signature{amount.Type, cel.IntType}, func(args ...ref.Val) ref.Val { return types.Int(amount.content(args[0]).Sign()) }),
		amount.getter("isInteger", cel.BoolType, func(q quantity) any { return q.isInteger() }),
		amount.getter("asInteger", cel.IntType, func(q quantity) any {
			if !q.isInteger() {
				return types.NewErr("cannot convert value to integer")
			}
			return q.Num().Int64()
		}),
		amount.getter("asApproximateFloat", cel.DoubleType, func(q quantity) any {
			number, _ := q.Float64()
			return number
		}))
}
