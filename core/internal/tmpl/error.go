package tmpl

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"leadline/core/internal/source"
)

// Kind tells errors apart.
type Kind uint8

// The kinds of error.
const (
	UnknownFunction Kind = iota + 1 // there is no function Name
	UnknownVariable                 // the variable Name is not declared
	MissingEnd                      // the text ends, or a definition starts, inside a block
	StrayEnd                        // an end has no block
	StrayElse                       // an else has no block, or follows the last one
	MixedElse                       // `else if` in a with, or `else with` in an if
	Syntax                          // the text does not parse, for any other reason

	NoTemplate  // Name is not defined
	NilAccess   // the field Name was asked of nil
	NoField     // the field Name was asked of something that has no such field
	MissingKey  // the key Name is absent, under missingkey=error
	WrongType   // the function Name was given something other than Want
	NotIterable // range was given a scalar
	CallFailed  // the function Name returned an error, or panicked
	Misuse      // the action is wrong whatever the data
	Limit
)

// IsSyntax reports whether the kind is one of text that does not parse.
func (k Kind) IsSyntax() bool { return k <= Syntax }

// Error is why a template stopped.
type Error struct {
	Kind Kind
	// Message is the innermost complaint, in text/template's words.
	Message string
	// Site is where it happened. It is zero if a file does not parse; for a tpl string it is the call.
	Site Site
	Name string
	// Want is the Go type that the function takes.
	Want string
	// Operands are the values at fault: the one that lacks the field or has the wrong type, or a call's arguments.
	Operands []Operand
	// Cause is what the function returned.
	Cause error

	text string
	span source.Span
}

// Operand is a value with the expression that gave it. Trace is nil unless the run is traced.
type Operand struct {
	Value any
	Trace *Trace
	Expr  *Expr
}

// Span returns the innermost place: for text that does not parse, the action at which the parser gave up.
// In a tpl string, that is in the string's own file; see Frame.Source.
func (e *Error) Span() source.Span {
	if !e.span.IsZero() {
		return e.span
	}
	return e.Site.Span()
}

// Error returns what text/template says, with Helm's words around each include and tpl.
func (e *Error) Error() string {
	parts := []string{e.text}
	for frame := e.Site.Frame; frame != nil && frame.Caller.Frame != nil; frame = frame.Caller.Frame {
		call := frame.Caller.Expr
		if frame.Caller.Statement.Kind == Invoke && call == nil {
			continue
		}
		if frame.IsTpl() {
			parts = append(parts, fmt.Sprintf("error during tpl function execution for %q: ", frame.File.Text()))
		}
		parts = append(parts, frame.Caller.Frame.blame(call.command)+"error calling "+call.Name+": ")
	}
	slices.Reverse(parts)
	return strings.Join(parts, "")
}

func (e *Error) Unwrap() error { return e.Cause }

// Frame is one run of one template.
type Frame struct {
	Member
	// Name is the name that it was called by.
	Name string
	// Caller is the include, tpl or template action that started it. It is zero for the file that is rendered.
	Caller Site
	// Data is what it was given, and Source the string that tpl was given. Both are nil unless the run is traced.
	Data, Source *Trace

	set *Set
}

// IsTpl reports whether the frame runs a string that was given to tpl.
func (f *Frame) IsTpl() bool { return f != nil && f.Caller.Expr != nil && f.Caller.Expr.Name == "tpl" }

// Set returns the templates that the frame can call.
func (f *Frame) Set() *Set { return f.set }

func (f *Frame) blame(node parse.Node) string {
	before := f.File.Text()[:node.Position()]
	line, column := 1+strings.Count(before, "\n"), len(before)-strings.LastIndexByte(before, '\n')-1
	return fmt.Sprintf("template: %s:%d:%d: executing %q at <%s>: ", f.FileName, line, column, f.Name, node)
}

// Site is a place in a run.
type Site struct {
	Frame     *Frame
	Statement *Statement
	// Expr may be nil, where the whole statement is meant.
	Expr *Expr
	// Guard is the innermost branch that led here, in this frame or a caller's. It is nil unless the run is traced.
	Guard *Guard
}

// Guard is an if, with or range that was entered, by either branch.
type Guard struct {
	Site Site
	// Value is what was tested, and Item what a range was at.
	Value, Item *Trace
	// InElse is set where the body did not run.
	InElse bool
}

// Span returns the expression, or else the statement.
func (s Site) Span() source.Span {
	switch {
	case s.Expr != nil:
		return s.Expr.Span()
	case s.Statement != nil:
		return s.Statement.Span()
	}
	return source.Span{}
}

// Stack returns the calls that led to the site, from the file that is rendered, and the site last.
func (s Site) Stack() []Site {
	var stack []Site
	for ; s.Frame != nil; s = s.Frame.Caller {
		stack = append(stack, s)
	}
	slices.Reverse(stack)
	return stack
}

// stop ends the template, with the error placed at the node that text/template would name.
func (r *Run) stop(err *Error, expr *Expr, format string, args ...any) {
	err.Message = r.library.rename(fmt.Sprintf(format, args...))
	err.Site, err.text = r.site(expr), r.frame.blame(r.node)+err.Message
	panic(err)
}

func (r *Run) site(expr *Expr) Site {
	return Site{Frame: r.frame, Statement: r.statement, Expr: expr, Guard: r.guard}
}

func operandOf(v value, expr *Expr) []Operand { return []Operand{{v.data, v.trace, expr}} }
