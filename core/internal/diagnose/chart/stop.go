package chart

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/template"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// traceStop follows a template that stopped with an error.
func (q *inquiry) traceStop(s *symptom) *lead {
	err := s.output.Err
	if traced := q.Traced().Output(s.output.Name); traced != nil && traced.Err != nil {
		err = traced.Err
	}
	l := &lead{rule: finding.TemplateError, way: err.Site.Stack(), place: s.failure.At}
	templates := q.templates()
	effect, fix := templates.Stop(err)
	l.effect = effect
	if place := q.Place(err.Site.Frame, err.Site.Span()); !place.IsZero() {
		l.place = place
	}
	switch {
	case err.Kind.IsSyntax():
		q.traceUnparsedString(l, err)
	case err.Kind == tmpl.NilAccess || err.Kind == tmpl.NoField:
		q.traceField(l, err)
	case err.Kind == tmpl.NoTemplate:
		for _, name := range err.Operands {
			q.suspectSources(l, name.Trace, suspect{})
		}
	case err.Kind == tmpl.CallFailed && (err.Name == "required" || err.Name == "fail"):
		q.traceDemand(l, err)
	case len(err.Operands) > 0:
		q.traceOperands(l, err)
	}
	noteLookup(l, err)
	if own, slips := l.theories, templates.Misuse(err); len(slips) > 0 {
		l.theories = func() []finding.Candidate {
			if own == nil {
				return slices.Clone(slips)
			}
			return slices.Concat(slips, own())
		}
	}
	l.trail = append(l.trail, q.Steps(l.way, source.Span{}, stopsHere)...)
	note, hidden := template.InComment(l.way[0].Statement.Span())
	l.effect += note
	l.fixes = func() []finding.Fix { return []finding.Fix{hidden, fix} }
	// A string of the person's that fails by itself is their line, wherever tpl runs it.
	if len(l.suspects) == 0 && err.Site.Frame.IsTpl() {
		q.suspectSources(l, err.Site.Frame.Source, suspect{at: l.place, verbatim: true})
	}
	return l
}

// suspectSources adds the person's settings that a value was made from.
func (q *inquiry) suspectSources(l *lead, value *tmpl.Trace, like suspect) {
	direct, isData := value.Path()
	for _, origin := range value.Sources() {
		path, _ := origin.Path()
		found := like
		if found.Setting = q.Behind(path); found.Setting == nil {
			continue
		}
		if !isData || !direct.Equal(found.Merged) {
			found.wants, found.verbatim = nil, false
		}
		if _, isMap := q.ValueOf(found.Setting).(map[string]any); isMap && len(path) > len(found.Merged) {
			found.lacks = path[len(found.Merged):].String()
		}
		if !slices.ContainsFunc(l.suspects, func(known suspect) bool { return known.At == found.At }) {
			l.suspects = append(l.suspects, found)
		}
	}
}

func (q *inquiry) traceUnparsedString(l *lead, err *tmpl.Error) {
	named, text := err.Operands[0], err.Operands[0].Trace
	if sources := text.Sources(); len(sources) == 1 {
		named.Trace = sources[0]
	}
	fault := q.templates().Syntax(err)
	written := q.templates().InString(text, fault)
	written.Message, written.Trail = "The chart runs "+template.NameOf(named)+" as a template. "+fault.Message, nil
	if l.rule, l.effect = written.Rule, written.Message; !written.At.IsZero() {
		l.place = written.At
		for _, piece := range text.Pieces(fault.At.Start, fault.At.End) {
			q.suspectSources(l, piece.Value, suspect{verbatim: true, describe: written.Finding})
		}
	}
}

func (q *inquiry) traceField(l *lead, err *tmpl.Error) {
	holder := err.Operands[0]
	if err.Kind == tmpl.NilAccess {
		l.rule = finding.NilAccess
		l.effect += unsaidDemand(err)
	}
	l.theories = func() []finding.Candidate {
		return slices.Concat(q.scopeTheories(err), q.templates().Misspelt(err.Site, holder.Trace, err.Name), q.fieldOfScalar(err, l.effect))
	}
	if !lostContext(err) {
		q.suspectSources(l, holder.Trace, suspect{wants: []string{"object"}, verbatim: holder.Value != nil})
	}
}

// fieldOfScalar blames a read of a field where the chart's default is a scalar, and the chart also prints it as one.
func (q *inquiry) fieldOfScalar(err *tmpl.Error, effect string) []finding.Candidate {
	holder, read := err.Operands[0], err.Site.Expr
	setting := q.SettingOf(holder.Trace)
	if setting == nil || err.Kind != tmpl.NoField || lostContext(err) || !finding.ShapeOf(holder.Value).IsScalar() || read.Fields[len(read.Fields)-1] != err.Name {
		return nil
	}
	standard, uses := q.Default(setting), q.Uses().At(setting.Merged...)
	if q.IsOwnDefault(setting) {
		standard = setting
	}
	if standard == nil || !finding.ShapeOf(q.ValueOf(standard)).IsScalar() || !uses.Is(static.Printed) && !uses.IsWhole() || len(uses.Keys()) > 1 {
		return nil
	}
	field := read.FieldSpan(len(read.Fields) - 1)
	if len(read.Fields) > 1 || read.Base.Op != tmpl.Dot {
		field.Start -= len(".")
	}
	// In an object, the field may stand for a part of the value, as a tag does of an image.
	fix := finding.Restores("Read the value itself", field.Replace("")).GuessIf(!strings.HasSuffix(field.File.Name, "NOTES.txt"))
	effect += " So is the chart's default, and the chart uses it as that elsewhere."
	return []finding.Candidate{q.templates().At(err.Site, finding.TemplateError, read.Span(), effect, fix)}
}

// noteLookup says so where what a template stops on comes from `lookup`.
func noteLookup(l *lead, err *tmpl.Error) {
	var pending []*tmpl.Trace
	for _, operand := range err.Operands {
		if operand.Value == nil {
			pending = append(pending, operand.Trace)
		}
	}
	if guard := err.Site.Guard; err.Name == "fail" && guard != nil {
		pending = append(pending, guard.Value)
	}
	const most = 50
	for i := 0; i < len(pending) && i < most; i++ {
		switch value := pending[i]; {
		case value == nil:
		case value.Function == "lookup":
			l.effect += " `lookup` finds nothing without a cluster, as under `helm template`, a client's dry run and Argo CD. Allow for an empty result."
			l.trail = []finding.Step{{At: value.Site.Statement.Span(), Note: "`lookup` gives an empty map"}}
			return
		default:
			pending = append(append(pending, value.Parent()), value.Args...)
		}
	}
}

var jsonTypes = map[string]string{
	"string": "string", "bool": "boolean", "int": "integer", "float64": "number", "map[string]interface {}": "object", "[]interface {}": "array",
}

// traceOperands follows a function, or a range, that cannot take what it is given.
func (q *inquiry) traceOperands(l *lead, err *tmpl.Error) {
	var like suspect
	switch constant := slices.IndexFunc(err.Operands, func(o tmpl.Operand) bool { return o.Expr.Op == tmpl.Literal }); {
	case err.Kind == tmpl.NotIterable:
		like = suspect{verbatim: true, wants: []string{"array"}}
	case err.Kind == tmpl.WrongType:
		like = suspect{verbatim: true, wants: []string{jsonTypes[err.Want]}}
	case constant >= 0 && template.IsComparison(err):
		like.wants = []string{jsonTypes[fmt.Sprintf("%T", err.Operands[constant].Value)]}
	}
	for _, operand := range slices.Backward(err.Operands) {
		q.suspectSources(l, operand.Trace, like)
	}
	l.theories = func() (theories []finding.Candidate) {
		for _, operand := range err.Operands {
			// A template is at fault only where no value that the chart suggests would do as it is.
			setting := q.SettingOf(operand.Trace)
			meant := setting == nil || q.IsOwnDefault(setting) || q.Default(setting) != nil && q.askedFor(setting) == finding.ShapeOf(operand.Value)
			theories = slices.Concat(theories, q.templates().Misspelt(err.Site, operand.Trace, ""), q.templates().Conversion(err, operand, meant))
		}
		return append(theories, q.scopeTheories(err)...)
	}
}
