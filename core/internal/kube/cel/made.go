//go:build !nokustomize

package cel

import (
	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"
	"cel.dev/cel-go/interpreter"
)

// A rule can swell by itself, as by doubling a literal, and no call can be stopped once it has begun. So each value that a
// rule makes is counted, as one that it reads is, before anything else gets it.

// readerName is the variable that holds the reader. No rule can spell it.
const readerName = "@reader"

// perItem is the effort for each item of a list or a map that a rule makes.
const perItem = 8

// counting gives the decorator for an expression. The wrappers are of the kinds that the planner looks for.
func counting(price textPrice) interpreter.InterpretableDecoratorV2 {
	return func(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
		switch step := step.(type) {
		case interpreter.InterpretableCall:
			return countedCall{step}, nil
		case interpreter.InterpretableConst:
			if _, isText := step.Value().(types.String); isText && !price.fixed[step.ID()] {
				return countedText{step}, nil
			}
		case interpreter.InterpretableConstructor:
			// One of constants is made only once, and costs the server nothing.
			for _, item := range step.InitVals() {
				if _, isConstant := item.(interpreter.InterpretableConst); !isConstant {
					return countedCollection{step}, nil
				}
			}
		}
		return step, nil
	}
}

type (
	countedCall       struct{ interpreter.InterpretableCall }
	countedText       struct{ interpreter.InterpretableConst }
	countedCollection struct {
		interpreter.InterpretableConstructor
	}
)

func (c countedCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return counted(frame, c.InterpretableCall.Exec(frame))
}

func (c countedText) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return counted(frame, c.InterpretableConst.Exec(frame))
}

func (c countedCollection) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return counted(frame, c.InterpretableConstructor.Exec(frame))
}

func counted(frame *interpreter.ExecutionFrame, value ref.Val) ref.Val {
	switch value.(type) {
	case types.Bool, traits.MutableLister, traits.MutableMapper: // a loop adds to these what has been counted
		return value
	}
	held, _ := frame.ResolveName(readerName)
	r, isRunning := held.(*reader)
	if !isRunning {
		return value
	}
	r.isCounting = true
	r.count(value)
	if r.isCounting = false; r.isSpent() {
		panic("too much is made") // which the library turns into an error
	}
	return value
}

func (r *reader) count(value ref.Val) {
	switch value := value.(type) {
	case types.String:
		r.chargeFor(string(value))
	case *types.Optional:
		if value.HasValue() {
			r.count(value.GetValue())
		}
	case traits.Iterable:
		entries, isMap := value.(traits.Mapper)
		if sized, isSized := value.(traits.Sizer); isSized {
			size, _ := sized.Size().(types.Int)
			r.effort += perItem * float64(size)
		}
		for items := value.Iterator(); !r.isSpent() && items.HasNext() == types.True; {
			item := items.Next()
			if isMap {
				item = entries.Get(item)
			}
			r.count(item)
		}
	}
}
