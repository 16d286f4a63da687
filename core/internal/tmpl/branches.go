package tmpl

import (
	"slices"
	"sort"
	"strings"

	"leadline/core/internal/source"
)

// Guards returns each if, with and range that a traced run entered, in order.
func (r *Run) Guards() []*Guard {
	if r.tracer == nil {
		return nil
	}
	return r.tracer.guards
}

// Guards returns those that were entered while an included template printed the text.
func (t *Trace) Guards() []*Guard {
	if t == nil {
		return nil
	}
	return t.tracer.guards[t.guards[0]:t.guards[1]]
}

// Place returns the path of marked data, where the value is that itself and no function has passed it on.
func (t *Trace) Place() (source.Path, bool) {
	if t == nil || t.kind != marked {
		return nil, false
	}
	return slices.Clip(t.path), true
}

// Holder returns the value that this one was read from, with the key or the index, or nil.
func (t *Trace) Holder() (holder *Trace, step any) {
	if t == nil {
		return nil, nil
	}
	return t.holder, t.step
}

// Redo returns what the call that gave the value would give for other arguments. It reports false if that would fail,
// or if the function is not one whose result depends on its arguments alone.
func (t *Trace) Redo(args []any) (result any, possible bool) {
	expr := t.Site.Expr
	if expr == nil || expr.function == nil || expr.function.traits&(writes|volatile) != 0 || expr.function.nested != nil {
		return nil, false
	}
	fn := expr.function
	if fn.settles != nil {
		if at := slices.IndexFunc(args, fn.settles); at >= 0 {
			return args[at], true
		}
		return args[len(args)-1], true
	}
	if len(args) != len(expr.Operands()) {
		return nil, false
	}
	defer func() {
		if stopped := recover(); stopped != nil {
			if _, ours := stopped.(*Error); !ours {
				panic(stopped)
			}
		}
	}()
	r := NewRun(t.Site.Frame.set, Options{})
	r.frame, r.statement, r.node = t.Site.Frame, t.Site.Statement, expr.node
	for i, arg := range args {
		r.args = append(r.args, r.coerce(value{data: arg}, fn, i, expr))
	}
	return r.apply(expr, fn, r.args), true
}

type actionsKey struct{}

// Branch returns the text of an If's, a With's or a Range's body or else, with the actions that open and end it.
func (s *Statement) Branch(inElse bool) source.Span {
	opening := s.Span()
	actions := source.Memo(opening.File, actionsKey{}, func() []source.Span { return Actions(opening.File) })
	depth := 0
	for _, action := range actions[sort.Search(len(actions), func(i int) bool { return actions[i].Start > opening.Start }):] {
		inside := Inside(action).Text()
		switch word := inside[:len(inside)-len(strings.TrimLeft(inside, "abcdefghijklmnopqrstuvwxyz"))]; {
		case word == "if" || word == "with" || word == "range" || word == "block":
			depth++
		case word == "end" && depth > 0:
			depth--
		case word == "end" || word == "else" && depth == 0 && !inElse:
			return opening.Through(action)
		case word == "else" && depth == 0 && opening == s.Span():
			opening = action
		}
	}
	return opening
}
