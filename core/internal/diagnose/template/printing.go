package template

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// The causes in this file are about how an action prints one value.

// Encoding proposes a format for a map or a list that is printed as it is.
func (e *Explainer) Encoding(piece tmpl.Piece, line source.Span) (candidates []finding.Candidate) {
	if piece.Value == nil || piece.IsKey || piece.IsText() {
		return nil
	}
	shape, site := finding.ShapeOf(piece.Value.Value), piece.Printer()
	encoded := slices.ContainsFunc(piece.Calls, func(call *tmpl.Trace) bool {
		return strings.HasPrefix(call.Function, "to") && call.Function != "toString"
	})
	if shape != finding.Map && shape != finding.Sequence || encoded {
		return nil
	}
	action := site.Statement.Span()
	before := action.File.Span(action.Start-action.Indent(), action.Start).Text()
	// An item of a list that the template prints behind a key of its own was meant to be a scalar.
	if _, isItem := piece.Value.Step().(int); isItem && strings.Contains(before, ":") {
		return nil
	}
	name := NameOf(tmpl.Operand{Trace: piece.Value, Expr: site.Statement.Value})
	message := fmt.Sprintf("%s is %s, and this prints it in Go's notation: %s.", name, shape, finding.Code(line.Text()))
	// `hosts: {{ .hosts }}` is YAML, but `hosts={{ .hosts }}` and `"{{ .hosts }}"` are text in a format that we do not know.
	if valueAround(action) == action && !strings.HasSuffix(site.Statement.Value.Base.Name, "quote") {
		width := len(before) - len(strings.TrimLeft(before, " -"))
		if strings.Contains(before, ":") {
			width += 2
		}
		key := textKey(action)
		fix := finding.Restores("Print it with `toYaml`", encode(site.Statement, width)).GuessIf(!key.IsZero() && !yamlName().MatchString(key.Text()))
		candidates = append(candidates, e.At(site, finding.RawOutput, action, message+" Print it as YAML or JSON.", fix))
	}
	converters := []string{"toJson"}
	if items, _ := piece.Value.Value.([]any); len(items) > 0 && finding.ShapeOf(items[0]).IsScalar() {
		converters = []string{"join " + e.Quote(","), "toJson"}
	}
	for _, converter := range converters {
		edits, last := Pipe(site.Statement, converter), site.Statement.Value.Base
		if last.Op == tmpl.Call && len(last.Operands()) > 0 && last.Name != "index" && last.Name != "default" {
			edits = Apply(converter, last, last.Operands()[len(last.Operands())-1])
		}
		fix := finding.Guess("Print it with "+finding.Code(converter), edits)
		candidates = append(candidates, e.At(site, finding.RawOutput, action, message+" Make text of it with "+finding.Join(finding.Codes(converters), "or")+".", fix))
	}
	return candidates
}

var yamlName = source.Pattern(`\.ya?ml["']?:`)

// guard proposes to leave out an empty map or list, whose `{}`, `[]` or `null` cannot follow other entries.
func (e *Explainer) guard(piece tmpl.Piece, line source.Span, sure bool) []finding.Candidate {
	if piece.Encoded == nil || tmpl.IsTrue(piece.Encoded.Value) || !opensLine(piece.Printer().Statement) {
		return nil
	}
	site := piece.Printer()
	var value *tmpl.Expr
	site.Statement.Value.Walk(func(expr *tmpl.Expr) {
		if expr.Name == "toYaml" && len(expr.Operands()) == 1 && expr.Operands()[0].Op != tmpl.Call {
			value = expr.Operands()[0]
		}
	})
	if value == nil {
		return nil
	}
	action := site.Statement.Span()
	margin := strings.Repeat(" ", action.Indent())
	edits := []source.Edit{
		action.File.Insert(action.Start, "{{- if "+value.Span().Text()+" }}\n"+margin),
		action.File.Insert(action.End, "\n"+margin+"{{- end }}"),
	}
	message := fmt.Sprintf("%s is empty, so this prints %s, which cannot stand among other entries. Print it only when it holds something.",
		finding.Code(value.Span().Text()), finding.Code(line.Text()))
	return []finding.Candidate{e.At(site, finding.BrokenOutput, action, message, finding.Restores("Put it under an `if`", edits).GuessIf(!sure))}
}

// Format proposes %v, which prints any scalar, for the verbs that take only strings or whole numbers.
func (e *Explainer) Format(pieces []tmpl.Piece, effect string) (candidates []finding.Candidate) {
	for _, piece := range pieces {
		for _, call := range piece.Calls {
			if expr := call.Site.Expr; call.Function == "printf" && len(expr.Args) > 0 && expr.Args[0].Op == tmpl.Literal && len(candidates) == 0 {
				format := expr.Args[0].Span()
				edits := format.Replace(strings.NewReplacer("%%", "%%", "%s", "%v", "%d", "%v").Replace(format.Text()))
				rounds := slices.ContainsFunc(call.Args, func(arg *tmpl.Trace) bool { return isRounded(arg.Data()) })
				candidates = append(candidates, e.At(call.Site, finding.RawOutput, format, effect, finding.Restores("Use `%v`", edits).GuessIf(rounds)))
			}
		}
	}
	return candidates
}

// Quoting proposes quotes around what actions print as a line's value.
func (e *Explainer) Quoting(line source.Span) []finding.Candidate {
	value := syntax.ValueOf(line)
	pieces := e.Pieces(value)
	if len(pieces) == 0 || value.Start == line.Trimmed().Start {
		return nil
	}
	// The action to change is the innermost that shares its line with the key, since a helper may serve other places.
	key := e.Pieces(value.File.Span(line.Trimmed().Start, line.Trimmed().Start+1))
	action := slices.IndexFunc(pieces, func(piece tmpl.Piece) bool {
		return !piece.IsText() || len(key) > 0 && len(piece.Sites) > len(key[0].Sites)
	})
	if len(key) == 0 || action < 0 || key[0].Value != nil && !key[0].IsKey && !hasOwnColon(key[0].Printer().Statement) || len(key[0].Sites) > len(pieces[action].Sites) {
		return nil
	}
	piece := pieces[action]
	site := piece.Sites[len(key[0].Sites)-1]
	indents, _ := IndentCall(site.Statement)
	if site.Statement.Kind != tmpl.Print || site.Statement == key[0].Printer().Statement || indents != nil {
		return nil
	}
	if shape := finding.ShapeOf(piece.Value.Data()); shape == finding.Map || shape == finding.Sequence {
		return nil
	}
	span := site.Statement.Span()
	written := valueAround(span)
	message := fmt.Sprintf("This prints %s without quotes, so YAML does not read it as the text that it is.", finding.Code(value.Text()))
	edits, title := Pipe(site.Statement, "quote"), "Print it with `quote`"
	switch whole := written.Text(); {
	case written == span || !written.Contains(span):
	case whole == `"`+span.Text()+`"` || whole == `'`+span.Text()+`'`:
		message = fmt.Sprintf("This prints %s, whose own quotes or backslashes are not escaped.", finding.Code(value.Text()))
		edits = append(edits, source.Edit{At: span.File.Span(written.Start, span.Start)}, source.Edit{At: span.File.Span(span.End, written.End)})
	default:
		edits, title = []source.Edit{span.File.Insert(written.Start, `"`), span.File.Insert(written.End, `"`)}, "Put the value in quotes"
	}
	return []finding.Candidate{e.At(site, finding.UnquotedOutput, span, message, finding.Restores(title, edits))}
}

// hasOwnColon reports whether an action prints only a key, as in `{{ .label }}: …`.
func hasOwnColon(action *tmpl.Statement) bool {
	span := action.Span()
	return strings.HasPrefix(span.File.Text()[span.End:], ": ")
}

// valueAround returns the part of a template's line, after its key or its dash, that an action is in.
func valueAround(action source.Span) source.Span {
	line := action.File.Line(action.Line())
	before := action.File.Span(line.Start, action.Start).Text()
	start := len(before) - len(strings.TrimLeft(before, " -"))
	if colon := strings.Index(before, ": "); colon >= 0 {
		start = colon + len(": ")
	}
	rest, _, _ := strings.Cut(action.File.Span(action.End, line.End).Text(), " #")
	return action.File.Span(line.Start+start, action.End+len(rest)).Trimmed()
}

// Emptiness explains a value that came out empty: its key is misspelt, or is looked up under the wrong dot.
func (e *Explainer) Emptiness(pieces []tmpl.Piece) (candidates []finding.Candidate) {
	for _, piece := range pieces {
		if value := piece.Value.Origin(); value != nil && value.Value == nil && value.Site.Frame != nil {
			candidates = append(candidates, e.Misspelt(value.Site, value, "")...)
			candidates = append(candidates, e.Rebound(value.Site, value.Site.Statement.Span())...)
		}
	}
	return candidates
}
