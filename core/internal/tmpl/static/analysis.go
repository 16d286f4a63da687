package static

import (
	"slices"
	"strings"

	"leadline/core/internal/tmpl"
)

// Analysis follows the templates of one set.
type Analysis struct {
	// Root is the top of the data.
	Root *Use
	// LacksTemplate is set once a template is included that nothing defines.
	LacksTemplate bool
	// Records asks for Steps, and Strings holds those of the strings that tpl may be given.
	Records bool
	Strings []*Shape

	set           *tmpl.Set
	names         []string
	work, nesting int
	// context is that of the file being followed.
	context *object
	// outputs holds what each template prints for each argument that it was followed with.
	outputs map[call]*shape
	running map[*tmpl.Template]int
	// Any string that holds a template may reach any tpl, so each is followed with each context that tpl is given.
	tplContexts []*shape
	tplSeen     map[string]bool
	literals    []string
	usesFiles   bool
}

type call struct {
	template *tmpl.Template
	argument string
}

// mostWork bounds the analysis. Past it, everything counts as read.
const mostWork = 3_000_000

// mostNesting keeps the analysis within the stack that a browser gives WebAssembly.
const mostNesting = 400

// New returns an analysis in which nothing is read yet.
func New(set *tmpl.Set) *Analysis {
	return &Analysis{
		Root: &Use{}, set: set,
		outputs: map[call]*shape{}, running: map[*tmpl.Template]int{}, tplSeen: map[string]bool{},
	}
}

// Context is what a file is rendered with.
type Context struct{ object *object }

// NewContext returns a context from a description: a *Use is all of a chart's values, a string is known text, and a
// map or a Context holds more.
func NewContext(fields map[string]any) Context {
	made := describedObject(fields)
	made.context = true
	return Context{made}
}

func describedObject(fields map[string]any) *object {
	made := &object{fields: map[string]*shape{}}
	for name, field := range fields {
		switch field := field.(type) {
		case *Use:
			field.top, made.fields[name] = true, &shape{uses: []*Use{field}}
		case string:
			made.fields[name] = text(field)
		case Context:
			made.fields[name] = field.object.shape()
		case map[string]any:
			made.fields[name] = describedObject(field).shape()
		}
	}
	return made
}

// Follow follows a file of the set, and returns what it may print.
func (a *Analysis) Follow(name string, context Context) *Shape {
	if member, found := a.set.Lookup(name); found {
		a.context = context.object
		return a.run(member.Template, context.object.shape())
	}
	return nil
}

// Finish follows the strings that tpl may be given: those of the data, and the chart's files if a template gets any.
func (a *Analysis) Finish(dataStrings []string, files func() []string) {
	if a.usesFiles && len(a.tplContexts) > 0 {
		dataStrings = slices.Concat(dataStrings, files())
	}
	// Following a string can add contexts and literals.
	for i := 0; i < len(a.tplContexts) && a.work < mostWork; i++ {
		for _, text := range slices.Concat(dataStrings, a.literals) {
			a.followString(text, a.tplContexts[i])
		}
	}
	if a.work >= mostWork {
		a.Root.how, a.Root.top = Whole, false
	}
}

func (a *Analysis) followString(text string, context *shape) {
	if !strings.Contains(text, "{{") {
		return
	}
	parsed := a.set.Library().ParseString(text)
	switch {
	case parsed.Top != nil:
		for _, template := range append(slices.Clip(parsed.Definitions), parsed.Top) {
			if output := a.run(template, context); a.Records {
				a.Strings = append(a.Strings, output)
			}
		}
	case strings.Contains(text, ".Values") && slices.Contains(a.literals, text):
		context.escape(0, false) // a piece of a template that is put together at run time
	}
}

// run follows a template, and returns what it may print.
func (a *Analysis) run(template *tmpl.Template, argument *shape) *shape {
	key := call{template, string(argument.describe(nil, 0))}
	a.work += len(key.argument) / 16
	if output, done := a.outputs[key]; done {
		return output
	}
	if a.running[template] >= 2 || len(a.running) > 64 {
		argument.escape(0, true)
		return unknown
	}
	a.outputs[key] = unknown
	a.running[template]++
	walk := walker{Analysis: a, variables: []variable{{"$", argument}}, output: []string{""}}
	walk.statements(template.Body(), argument)
	if a.running[template]--; a.running[template] == 0 {
		delete(a.running, template)
	}
	output := &shape{texts: walk.output}
	if a.Records {
		output.terms = []*Term{{Steps: walk.steps}}
	}
	// A template that writes to its argument has to be followed again for the next one like it.
	if a.outputs[key] = output; string(argument.describe(nil, 0)) != key.argument {
		delete(a.outputs, key)
	}
	return output
}

func (a *Analysis) include(name, argument *shape) *shape {
	var output *shape
	for _, pattern := range name.patterns() {
		candidates := []string{pattern}
		if strings.Contains(pattern, unknownText) {
			if a.names == nil {
				a.names = a.set.Names()
			}
			a.work += len(a.names)
			candidates = slices.DeleteFunc(slices.Clone(a.names), func(name string) bool { return !matches(pattern, name) })
		}
		for _, candidate := range candidates {
			output = union(output, a.runEach(candidate, argument))
		}
	}
	return output
}

// runEach follows every definition of a name, since which one wins depends on the subcharts that are switched on.
func (a *Analysis) runEach(name string, argument *shape) (output *shape) {
	winner, found := a.set.Lookup(name)
	if !found {
		a.LacksTemplate = true
		return nil
	}
	for i, member := range append([]tmpl.Member{winner}, a.set.Replaced(name)...) {
		if i == 0 || member.File.Text() != winner.File.Text() {
			output = union(output, a.run(member.Template, argument))
		}
	}
	return output
}

func (a *Analysis) tpl(context *shape) {
	if key := string(context.describe(nil, 0)); !a.tplSeen[key] {
		a.tplSeen[key] = true
		a.tplContexts = append(a.tplContexts, context)
	}
}
