//go:build !nokustomize

package reach

import (
	"slices"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// Read is a place where a template does something with a value itself.
type Read struct {
	// By is the name of a function, or of an action: If, With, Range or Print.
	By string
	// Call is nil for an action, and Operand is the value's place among its operands.
	Call    *tmpl.Expr
	Operand int
	// Constants are the call's other operands, as far as they are known: what eq compares with, or default gives.
	// The items of a list count each.
	Constants []any
	Statement *tmpl.Statement
	// Guard is the innermost branch on one way to the statement, or nil.
	Guard *Guard
}

// The actions that read a value. No function has such a name.
const (
	If    = "{{if}}"
	With  = "{{with}}"
	Range = "{{range}}"
	Print = "{{}}"
)

var actions = map[tmpl.StatementKind]string{tmpl.If: If, tmpl.With: With, tmpl.Range: Range, tmpl.Print: Print}

// Span returns the call, or else the action.
func (r Read) Span() source.Span {
	if r.Call != nil {
		return r.Call.Span()
	}
	return r.Statement.Span()
}

// Readings lists what templates do with the value.
func (v *Value) Readings() (reads []Read) {
	for _, use := range v.Uses() {
		reads = append(reads, v.analysis.reads[use]...)
	}
	return reads
}

// IsGivenTo reports whether one of some functions or actions reads the value.
func (v *Value) IsGivenTo(names ...string) bool {
	return slices.ContainsFunc(v.Readings(), func(read Read) bool { return slices.Contains(names, read.By) })
}

// IsDotOfTpl reports whether tpl runs strings with the value as their dot, or in it, so that they can read any of its keys.
func (v *Value) IsDotOfTpl() bool {
	return slices.ContainsFunc(v.Readings(), func(read Read) bool { return read.By == "tpl" && read.Operand == 1 })
}

// IsKeyed reports whether a template names the value's keys as it ranges over it, or looks them up, as it would in a map.
func (v *Value) IsKeyed() bool {
	return slices.ContainsFunc(v.Readings(), func(read Read) bool {
		if read.By != Range {
			return false
		}
		names := read.Statement.Value.Variables
		return len(names) == 2 && !slices.Contains([]string{"$_", "$i", "$idx", "$index"}, names[0])
	}) || v.IsGivenTo("keys", "get", "hasKey")
}

// Compared lists the constants that templates compare the value with, also after toString, lower and the like.
func (v *Value) Compared() (constants []any) {
	for _, read := range v.Readings() {
		if slices.Contains(comparisons, read.By) {
			for _, constant := range read.Constants {
				if !slices.Contains(constants, constant) {
					constants = append(constants, constant)
				}
			}
		}
	}
	return constants
}

var (
	comparisons = []string{"eq", "ne", "lt", "le", "gt", "ge", "has", "mustHas", "deepEqual"}
	conversions = []string{"toString", "lower", "upper", "trim", "int", "int64", "float64", "atoi"}
)

// reader goes through the steps of each template once.
type reader struct {
	*Analysis
	seen map[*static.Term]bool
	// noted holds the constants with which each read was noted.
	noted map[site][][]any
}

type site struct {
	use       *static.Use
	statement *tmpl.Statement
	call      *tmpl.Expr
	operand   int
}

func (r reader) templates(output *static.Shape, guard *Guard) {
	for _, term := range output.Terms() {
		if r.seen[term] || term.Expr != nil {
			continue
		}
		r.seen[term] = true
		r.steps(term.Steps, guard)
		for _, alternative := range term.Args {
			r.templates(alternative, guard)
		}
	}
}

func (r reader) steps(steps []*static.Step, guard *Guard) {
	for _, step := range steps {
		r.guards[step] = guard
		for _, call := range step.Calls {
			r.call(call, Read{By: call.Expr.Name, Call: call.Expr, Statement: step.Statement, Guard: guard})
		}
		kind := step.Statement.Kind
		if action := actions[kind]; action != "" {
			r.add(step.Value.Uses(), Read{By: action, Statement: step.Statement, Guard: guard})
		}
		switch kind {
		case tmpl.Invoke:
			r.templates(step.Value, guard)
		case tmpl.If, tmpl.With, tmpl.Range:
			body := &Guard{Statement: step.Statement, Outer: guard, step: step, analysis: r.Analysis}
			otherwise := *body
			otherwise.InElse = true
			r.steps(step.Body, body)
			r.steps(step.Else, &otherwise)
		}
	}
}

func (r reader) call(call *static.Term, read Read) {
	if read.By == "include" {
		r.templates(call.Result, read.Guard)
	}
	for i, arg := range call.Args {
		uses := arg.Uses()
		if slices.Contains(comparisons, read.By) {
			uses = append(uses, converted(arg, 0)...)
		}
		if read.By == "tpl" && i == 1 {
			arg.Members(func(key any, member *static.Shape) {
				if key != "Values" {
					uses = append(uses, member.Uses()...)
				}
			})
		}
		if len(uses) == 0 {
			continue
		}
		read.Operand, read.Constants = i, nil
		for other, operand := range call.Expr.Operands() {
			if other != i {
				read.Constants = append(read.Constants, constants(operand, call.Args[other])...)
			}
		}
		r.add(uses, read)
	}
}

// converted returns the data that a shape is another spelling of.
func converted(shape *static.Shape, depth int) (uses []*static.Use) {
	for _, term := range shape.Terms() {
		if term.Expr != nil && slices.Contains(conversions, term.Expr.Name) && depth < 3 {
			uses = slices.Concat(uses, term.Args[0].Uses(), converted(term.Args[0], depth+1))
		}
	}
	return uses
}

func constants(operand *tmpl.Expr, shape *static.Shape) (found []any) {
	if operand = operand.Bare(); operand.Op == tmpl.Literal {
		return []any{operand.Value}
	}
	add := func(_ any, shape *static.Shape) {
		for _, text := range shape.Texts() {
			found = append(found, text)
		}
	}
	add(nil, shape)
	shape.Members(add)
	return found
}

func (r reader) add(uses []*static.Use, read Read) {
	for _, use := range uses {
		at := site{use, read.Statement, read.Call, read.Operand}
		if !slices.ContainsFunc(r.noted[at], func(known []any) bool { return slices.Equal(known, read.Constants) }) {
			r.reads[use], r.noted[at] = append(r.reads[use], read), append(r.noted[at], read.Constants)
		}
	}
}
