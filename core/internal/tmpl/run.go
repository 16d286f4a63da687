package tmpl

import (
	"fmt"
	"strings"
	"text/template/parse"

	"leadline/core/internal/source"
)

// MissingKeyMode is text/template's missingkey option.
type MissingKeyMode uint8

// What a key that a map lacks gives.
const (
	MissingDefault MissingKeyMode = iota // no value, through which further fields give no value too
	MissingZero                          // the zero of the map's elements
	MissingError
)

// Options are the same for all templates of a run.
type Options struct {
	MissingKey MissingKeyMode
	// DropNoValue deletes the text "<no value>" from each output, as Helm does.
	DropNoValue bool
	// Trace keeps the origin of each value and of each stretch of output.
	Trace bool
	// Replay, if set, gives random functions and the clock the results that they had in earlier runs.
	Replay *Replay
	// Keys says how keys, certificates and password hashes are made.
	Keys KeyMode
	// MaxSteps, if set, lowers the limit on steps.
	MaxSteps int
	// Memory, if set, spares a run that is not traced the templates whose reads are as before. Each may run only once.
	Memory *Memory
}

// Run executes templates that share one budget. It is not safe for concurrent use.
type Run struct {
	set     *Set
	library *Library
	options Options
	budget
	keys keyring
	// tracer is nil unless the run is traced.
	tracer *tracer
	// reads is nil unless the template that is running is for the Memory.
	reads *reads

	// Where the run is. The node is the one that text/template would name in an error.
	frame     *Frame
	statement *Statement
	guard     *Guard
	node      parse.Node
	depth     int

	// Stacks that all frames share. A frame's own variables start at scope, and its own output at margin.
	variables []variable
	scope     int
	args      []value
	plain     []any
	output    []byte
	margin    int
	segments  []segment
	// kept is how much of the output belongs to the outermost template, while an inner one runs.
	kept struct {
		size     int
		segments []segment
	}

	includes map[string]int
	callers  map[string][]string
	lists    map[string][]string
	draws    map[string]int
	rendered string
}

type variable struct {
	name string
	value
}

// NewRun returns a run with a full budget.
func NewRun(set *Set, options Options) *Run {
	run := &Run{set: set, library: set.library, options: options}
	run.includes, run.callers, run.draws = map[string]int{}, map[string][]string{}, map[string]int{}
	run.lists = map[string][]string{}
	if options.Trace {
		run.tracer = newTracer()
	}
	return run
}

// Output is what a template printed.
type Output struct {
	// Text ends where the template stopped, if it did.
	Text string
	// Trace is nil unless the run is traced.
	Trace *Trace
	Err   *Error
}

// Execute runs a template. Once the budget is spent, every call gives the error that it was spent with.
func (r *Run) Execute(name string, data any) Output {
	member, found := r.set.Lookup(name)
	switch {
	case r.spent != nil:
		return Output{Err: r.spent}
	case !found:
		message := fmt.Sprintf("template: no template %q associated with template %q", name, tplName)
		return Output{Err: &Error{Kind: NoTemplate, Name: name, Message: message, text: message}}
	case r.options.Memory != nil && !r.options.Trace:
		return r.executeOrRecall(name, member, data)
	}
	return r.executeFile(name, member, data)
}

func (r *Run) executeFile(name string, member Member, data any) (output Output) {
	r.frame = &Frame{Member: member, Name: name, set: r.set, Data: r.tracer.context(data)}
	dot := value{data: data, trace: r.frame.Data}
	r.statement, r.guard, r.depth, r.scope, r.margin, r.rendered = nil, nil, 0, 0, 0, name
	r.variables, r.args, r.output, r.segments = append(r.variables[:0], variable{"$", dot}), r.args[:0], r.output[:0], nil
	r.open, r.emptied = 0, 0
	clear(r.includes)

	defer func() {
		if stopped := recover(); stopped != nil {
			var ours bool
			if output.Err, ours = stopped.(*Error); !ours {
				panic(stopped)
			}
			if r.depth > 0 {
				r.output, r.segments = r.output[:r.kept.size], r.kept.segments
			}
		}
		r.printed += len(r.output)
		text := r.captured(r.options.DropNoValue, 0)
		output.Text, output.Trace = text.data.(string), text.trace
	}()
	r.execute(member.Body(), dot)
	return output
}

// Callers returns the rendered files for which a template has run.
func (r *Run) Callers(name string) []string { return r.callers[name] }

func (r *Run) noteCaller(name string) {
	if callers := r.callers[name]; len(callers) == 0 || callers[len(callers)-1] != r.rendered {
		r.callers[name] = append(callers, r.rendered)
	}
}

const noValue = "<no value>"

// captured takes the output from an offset on, as a string.
func (r *Run) captured(dropNoValue bool, start int) value {
	text := string(r.output[start:])
	r.output = r.output[:start]
	trace := r.tracer.text(text, r.segments)
	if dropNoValue && strings.Contains(text, noValue) {
		text = strings.ReplaceAll(text, noValue, "")
		trace = r.tracer.withoutNoValue(text, trace)
	}
	return value{data: text, trace: trace}
}

// enter runs a template from within another one, and returns what it printed.
func (r *Run) enter(frame *Frame, dot value, dropNoValue bool) value {
	if r.depth >= maxCallDepth {
		r.exhaust(frame.Caller.Expr, "templates call each other deeper than the limit of %d levels", maxCallDepth)
	}
	if r.noteCaller(frame.Name); r.reads != nil {
		r.noteFrame(frame)
	}
	if r.depth == 0 {
		r.kept.size, r.kept.segments = len(r.output), r.segments
	}
	r.depth++
	r.descend(frame.Caller.Expr)
	r.work(8, frame.Caller.Expr)
	node, scope, margin, segments := r.node, r.scope, r.margin, r.segments
	frame.Data = dot.trace
	r.frame, r.scope, r.margin, r.segments = frame, len(r.variables), len(r.output), nil
	r.variables = append(r.variables, variable{"$", dot})

	entered := len(r.Guards())
	r.execute(frame.Body(), dot)
	r.allocate(len(r.output)-r.margin, nil)
	text := r.captured(dropNoValue, r.margin)
	if text.trace != nil {
		text.trace.guards = [2]int32{int32(entered), int32(len(r.Guards()))}
	}

	r.variables = r.variables[:r.scope]
	r.frame, r.statement, r.node = frame.Caller.Frame, frame.Caller.Statement, node
	r.scope, r.margin, r.segments = scope, margin, segments
	r.depth--
	r.ascend()
	return text
}

// tplName is what Helm calls its set, and so each string that is given to tpl.
const tplName = "gotpl"

func (r *Run) include(call *Expr, args []value) value {
	name := args[0].data.(string)
	member, found := r.frame.set.Lookup(name)
	switch {
	case r.includes[name] > maxIncludes:
		r.node = call.command
		r.stop(&Error{Kind: Limit, Name: name}, call,
			"error calling include: rendering template has a nested reference name: %s: unable to execute template", name)
	case !found:
		r.node = call.command
		r.stop(&Error{Kind: NoTemplate, Name: name, Operands: operandOf(args[0], call.Operands()[0])}, call,
			"error calling include: template: no template %q associated with template %q", name, tplName)
	}
	r.includes[name]++
	var text value
	if frame := (&Frame{Member: member, Name: name, Caller: r.site(call), set: r.frame.set}); r.canRecall(args[1].data) {
		text = r.enterOrRecall(frame, args[1])
	} else {
		text = r.enter(frame, args[1], false)
	}
	r.includes[name]--
	return text
}

func (r *Run) tpl(call *Expr, args []value) value {
	text := args[0].data.(string)
	for frame, left := r.frame, r.library.dialect.TplLevels; frame != nil && left > 0; frame = frame.Caller.Frame {
		if !frame.IsTpl() {
			continue
		}
		if left--; left == 0 {
			r.node = call.command
			r.stop(&Error{Kind: CallFailed, Name: "tpl"}, call,
				"error calling tpl: maximum recursion depth %d exceeded in tpl function", r.library.dialect.TplLevels)
		}
	}
	if !strings.Contains(text, "{{") && !strings.Contains(text, noValue) {
		return args[0]
	}
	r.work(r.surcharged(slowCall+10*strings.Count(text, "{{"))+len(text)/8, call)
	parsed := r.library.ParseString(text)
	frame := &Frame{Member: Member{parsed.Top, tplName}, Name: tplName, Caller: r.site(call), Source: args[0].trace, set: r.frame.set}
	if err := parsed.Err(tplName); err != nil {
		err.Site, err.Operands = frame.Caller, operandOf(args[0], call.Operands()[0])
		err.text = fmt.Sprintf("%serror calling tpl: cannot parse template %q: %s", r.frame.blame(call.command), text, err.text)
		panic(err)
	}
	if len(parsed.Definitions) > 0 {
		frame.set = NewSet(r.library)
		frame.set.outer = r.frame.set
		_ = frame.set.Add(tplName, parsed) // it parsed
	}
	return r.enter(frame, args[1], true)
}

// ParseString parses a string that a template is given, and keeps the result for the same text.
func (l *Library) ParseString(text string) *Parsed {
	const treeBytesPerByte = 8
	return l.strings.Get(text, treeBytesPerByte*len(text)+2048, func() *Parsed {
		return l.Parse(source.NewFile(tplName, text, source.Argument))
	})
}
