//go:build !nokustomize

package reach

import (
	"slices"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// Guard is a branch of an if, a with or a range, within the branches that lead to it, also through include.
type Guard struct {
	Statement *tmpl.Statement
	InElse    bool
	Outer     *Guard

	step     *static.Step
	analysis *Analysis
}

// Condition is an expression with paths of the values in the place of dots and variables.
type Condition struct {
	// Func and Args are set for a call. Where a variable holds one of several results, Func is "or".
	Func string
	Args []Condition
	// Paths are the values that the expression may be, and Constants the known strings, numbers and booleans.
	Paths     []source.Path
	Constants []any
}

// Condition returns what the statement tests or ranges over.
func (g *Guard) Condition() Condition { return g.condition(g.Statement.Value, g.step.Value) }

func (g *Guard) condition(expr *tmpl.Expr, shape *static.Shape) Condition {
	for expr.Op == tmpl.Group {
		expr = expr.Base
	}
	at := slices.IndexFunc(g.step.Calls, func(call *static.Term) bool { return call.Expr == expr })
	if at < 0 {
		return g.analysis.operand(expr, shape, 0)
	}
	made := Condition{Func: expr.Name, Paths: g.analysis.pathsOf(shape), Constants: constants(expr, shape)}
	for i, operand := range expr.Operands() {
		made.Args = append(made.Args, g.condition(operand, g.step.Calls[at].Args[i]))
	}
	return made
}

// operand describes what is worked out in another statement.
func (a *Analysis) operand(expr *tmpl.Expr, shape *static.Shape, depth int) Condition {
	const deepest = 3
	made := Condition{Paths: a.pathsOf(shape), Constants: constants(expr, shape)}
	for _, term := range shape.Terms() {
		if term.Expr == nil || depth >= deepest {
			continue
		}
		call := Condition{Func: term.Expr.Name}
		for i, operand := range term.Expr.Operands() {
			call.Args = append(call.Args, a.operand(operand, term.Args[i], depth+1))
		}
		made.Func, made.Args = "or", append(made.Args, call)
	}
	if len(made.Args) == 1 && len(made.Paths) == 0 {
		return made.Args[0]
	}
	return made
}

func (a *Analysis) pathsOf(shape *static.Shape) (paths []source.Path) {
	for _, use := range shape.Uses() {
		paths = append(paths, a.paths[use])
	}
	return paths
}
