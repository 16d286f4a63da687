//go:build !nokustomize

package reach

import (
	"slices"
	"strings"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// flow is data within what an expression gives or a template prints.
type flow struct {
	course
	// kinds are those of the document, if the text holds its kind.
	kinds []string
}

// course is what tells flows apart.
type course struct {
	use *static.Use
	// step printed the data first.
	step *static.Step
	// field is where the data stands if the text is read as YAML.
	field                      field
	form                       Form
	label                      string
	quoted, encoded, templated bool
	// column is where the outermost step of field starts, and onNewLine whether a line break comes before that.
	column    int
	onNewLine bool
}

// field is a path that can be compared: each step ends in a line break.
type field string

const (
	itemStep   field = "-\n"
	anyKeyStep field = "*\n"
	// widestIndent also stands for one that is computed, which puts the text under the last key.
	widestIndent = 200
)

func keyStep(key string) field { return field("." + strings.ReplaceAll(key, "\n", " ") + "\n") }

func (f field) path() (path source.Path) {
	for step := range strings.Lines(string(f)) {
		if key, isKey := strings.CutPrefix(step[:len(step)-1], "."); isKey {
			path = append(path, key)
		} else {
			path = append(path, Each)
		}
	}
	return path
}

// tracer works out flows. Past its limits, some are left out.
type tracer struct {
	*Analysis
	terms  map[*static.Term][]flow
	shapes map[*static.Shape][]flow
	work   int
}

const (
	mostFlows   = 4000
	mostTracing = 1_000_000
)

func newTracer(a *Analysis) *tracer {
	return &tracer{Analysis: a, terms: map[*static.Term][]flow{}, shapes: map[*static.Shape][]flow{}}
}

func (t *tracer) flows(shape *static.Shape) (flows []flow) {
	if known, done := t.shapes[shape]; done || t.work > mostTracing {
		return known
	}
	t.shapes[shape] = nil // a map may hold itself
	for _, use := range shape.Uses() {
		flows = append(flows, flow{course: course{use: use}})
	}
	for _, term := range shape.Terms() {
		flows = append(flows, t.term(term)...)
	}
	shape.Members(func(step any, member *static.Shape) {
		outer := itemStep
		if key, isKey := step.(string); isKey {
			outer = keyStep(key)
		}
		for _, f := range t.flows(member) {
			f.field, f.column, f.onNewLine, f.kinds = outer+f.field, 0, false, nil
			flows = append(flows, f)
		}
	})
	t.shapes[shape] = t.distinct(flows)
	return t.shapes[shape]
}

func (t *tracer) distinct(flows []flow) []flow {
	if t.work += len(flows); len(flows) < 2 {
		return flows
	}
	type key struct {
		course
		kinds string
	}
	seen := map[key]bool{}
	return slices.Clip(slices.DeleteFunc(flows, func(f flow) bool {
		own := key{f.course, strings.Join(f.kinds, " ")}
		known := seen[own] || len(seen) >= mostFlows
		seen[own] = true
		return known
	}))
}

func (t *tracer) term(term *static.Term) (flows []flow) {
	if known, done := t.terms[term]; done {
		return known
	}
	t.terms[term] = nil
	switch {
	case term.Expr != nil:
		flows = t.call(term)
	case len(term.Args) > 0:
		flows = t.flows(term.Args[0])
	default:
		flows = t.distinct(layOut(t, term.Steps))
	}
	t.terms[term] = flows
	return flows
}

// verdicts are the functions whose result says something about their operands, and holds nothing of them.
var verdicts = []string{
	"not", "empty", "len", "all", "any", "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf", "hasKey", "has", "eq", "ne", "lt", "le", "gt", "ge",
	"deepEqual", "contains", "hasPrefix", "hasSuffix", "regexMatch", "semverCompare", "fail", "lookup", "include", "ternary", "required",
	"sha1sum", "sha256sum", "sha512sum", "adler32sum", "index", "get", "dig", "first", "last",
}

func (t *tracer) call(term *static.Term) (flows []flow) {
	name, args := term.Expr.Name, term.Args
	if plain, must := strings.CutPrefix(name, "must"); must {
		name = strings.ToLower(plain[:1]) + plain[1:]
	}
	change := func(*flow) {}
	switch name {
	case "tpl":
		args, change = args[:1], func(f *flow) { f.templated = true }
	case "toYaml", "toYamlPretty", "toJson", "toRawJson", "toPrettyJson":
		change = func(f *flow) { f.encoded = true }
	case "fromYaml", "fromYamlArray", "fromJson", "fromJsonArray", "trim":
		change = func(f *flow) { f.column, f.onNewLine = 0, false }
	case "indent", "nindent":
		width, _ := indentation(term.Expr)
		if term.Expr.Operands()[0].Bare().Op != tmpl.Literal {
			width = widestIndent
		}
		args, change = args[len(args)-1:], func(f *flow) { f.column, f.onNewLine = f.column+width, f.onNewLine || name == "nindent" }
	case "quote", "squote":
		change = func(f *flow) {
			if f.quoted = true; f.field != "" || f.encoded {
				f.flatten()
			}
		}
	case "toString", "int", "int64", "float64", "trimSuffix", "trimPrefix", "trunc":
		args = args[len(args)-1:]
	default:
		if slices.Contains(verdicts, name) {
			return nil
		}
		if !printsAsIs(term) {
			change = (*flow).flatten
		}
	}
	for _, arg := range args {
		for _, f := range t.flows(arg) {
			change(&f)
			flows = append(flows, f)
		}
	}
	return t.distinct(flows)
}

func printsAsIs(call *static.Term) bool {
	format := call.Args[0].Texts()
	return call.Expr.Name == "print" && len(call.Args) == 1 ||
		call.Expr.Name == "printf" && (slices.Equal(format, []string{"%s"}) || slices.Equal(format, []string{"%v"}))
}

// flatten makes the data a part of one string.
func (f *flow) flatten() {
	if f.field != "" {
		f.label = strings.TrimSpace(f.field.path().String() + " " + f.label)
	}
	f.field, f.form, f.column, f.onNewLine, f.kinds = "", Part, 0, false, nil
}
