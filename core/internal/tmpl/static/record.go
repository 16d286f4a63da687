package static

import (
	"slices"

	"leadline/core/internal/tmpl"
)

// Shape is all that an expression may be.
type Shape = shape

// Step is a statement as it was followed with one argument.
type Step struct {
	Statement *tmpl.Statement
	// Value is what the statement prints, tests or ranges over.
	Value *Shape
	// Calls are those of the statement's pipeline, the innermost first.
	Calls []*Term
	// Body holds a loop's steps once for each pass.
	Body, Else []*Step
}

// Term is a call of a function, or else what a template prints by its Steps, or else any of its Args.
type Term struct {
	Expr   *tmpl.Expr
	Args   []*Shape
	Result *Shape
	Steps  []*Step
}

func (w *walker) begin(statement *tmpl.Statement) *Step {
	step := &Step{Statement: statement}
	if w.Records {
		w.steps = append(w.steps, step)
	}
	return step
}

func (w *walker) block(steps *[]*Step, statements []*tmpl.Statement, dot *shape) {
	outer := w.steps
	w.steps = *steps
	if w.nesting++; w.nesting > mostNesting {
		w.work = mostWork
	}
	w.statements(statements, dot)
	w.nesting--
	*steps, w.steps = w.steps, outer
}

// record notes a call, and returns its result. Text that is made from data keeps the call that made it.
func (w *walker) record(call *tmpl.Expr, args []*shape, result *shape) *shape {
	if !w.Records {
		return result
	}
	term, step := &Term{Expr: call, Args: args, Result: result}, w.steps[len(w.steps)-1]
	step.Calls = append(step.Calls, term)
	if result == nil || result.holdsData() || !slices.ContainsFunc(args, (*shape).holdsData) {
		return result
	}
	return &shape{texts: result.texts, terms: []*Term{term}}
}

func (s *shape) holdsData() bool { return s != nil && len(s.uses)+len(s.objects)+len(s.terms) > 0 }
