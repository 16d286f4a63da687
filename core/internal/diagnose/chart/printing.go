package chart

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/retouch"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// The theories of this file are about how an action prints one value.

func valueName(piece tmpl.Piece) string {
	if path, isData := piece.Value.Path(); isData && len(path) > 0 {
		return finding.Code(path.String())
	}
	return finding.Code(printer(piece).Statement.Value.Span().Text())
}

// encodingTheories proposes toYaml for a map or a list that is printed as it is.
func (q *inquiry) encodingTheories(piece tmpl.Piece, line source.Span) []theory {
	if piece.Value == nil || piece.IsKey || isText(piece) {
		return nil
	}
	shape, site := finding.Shape(piece.Value.Value), printer(piece)
	encoded := slices.ContainsFunc(piece.Calls, func(call *tmpl.Trace) bool {
		return strings.HasPrefix(call.Function, "to") && call.Function != "toString"
	})
	if shape != "a map" && shape != "a list" || encoded {
		return nil
	}
	action := site.Statement.Span()
	before := action.File.Line(action.Line()).Through(action.File.Span(action.Start, action.Start)).Text()
	// An item of a list that the template prints behind a key of its own was meant to be a scalar.
	if _, isItem := piece.Value.Step().(int); isItem && strings.Contains(before, ":") {
		return nil
	}
	width := len(before) - len(strings.TrimLeft(before, " -"))
	if strings.Contains(before, ":") {
		width += 2
	}
	message := fmt.Sprintf("%s is %s, and this prints it in Go's notation: %s. Print it with `toYaml`.", valueName(piece), shape, finding.Code(line.Text()))
	theories := []theory{q.theoryAt(site, finding.RawOutput, action, message, "Print it with `toYaml`", retouch.Encode(site.Statement, width))}
	if last := site.Statement.Value.Base; last.Op == tmpl.Call && len(last.Operands()) > 0 {
		converter := map[bool]string{true: "toJson", false: "toYaml"}[strings.HasSuffix(last.Name, "quote")]
		edits := retouch.Apply(converter, last, last.Operands()[len(last.Operands())-1])
		theories = append(theories, q.theoryAt(site, finding.RawOutput, action, message, "Print it with "+finding.Code(converter), edits))
	}
	return theories
}

// typeTheories proposes quotes for a scalar whose field needs a string, and none where it needs a number or a boolean.
func (q *inquiry) typeTheories(piece tmpl.Piece, refusal *kube.Symptom) (theories []theory) {
	node := refusal.Node
	if slices.Contains(refusal.Want, "string") && node.Style == source.Plain && !isText(piece) && !piece.IsKey {
		return q.quotingTheories(node.Span.File.Line(node.Span.Line()))
	}
	for _, call := range piece.Calls {
		if expr := call.Site.Expr; call.Function == "quote" && expr.Input != nil {
			gap := expr.Span().File.Span(expr.Input.Span().End, expr.Span().End)
			theories = append(theories, q.theoryAt(call.Site, refusal.Rule, call.Site.Statement.Span(),
				refusal.Message+" This action puts it in quotes.", "Remove `quote`", []source.Edit{{At: gap}}))
		}
	}
	return theories
}

// quotingTheories proposes quotes around what actions print as a line's value.
func (q *inquiry) quotingTheories(line source.Span) []theory {
	value := syntax.ValueOf(line)
	pieces := q.Pieces(value)
	if len(pieces) == 0 || value.Start == line.Trimmed().Start {
		return nil
	}
	// The action to change is the innermost that shares its line with the key, since a helper may serve other places.
	key := q.Pieces(value.File.Span(line.Trimmed().Start, line.Trimmed().Start+1))
	action := slices.IndexFunc(pieces, func(piece tmpl.Piece) bool {
		return !isText(piece) || len(key) > 0 && len(piece.Sites) > len(key[0].Sites)
	})
	if len(key) == 0 || action < 0 || key[0].Value != nil && !key[0].IsKey || len(key[0].Sites) > len(pieces[action].Sites) {
		return nil
	}
	piece := pieces[action]
	site := piece.Sites[len(key[0].Sites)-1]
	if indents, _ := retouch.IndentCall(site.Statement); site.Statement.Kind != tmpl.Print || site.Statement == printer(key[0]).Statement || indents != nil {
		return nil
	}
	if shape := finding.Shape(piece.Value.Data()); shape == "a map" || shape == "a list" {
		return nil
	}
	span := site.Statement.Span()
	written := valueAround(span)
	message := fmt.Sprintf("This prints %s without quotes, so YAML does not read it as the text that it is.", finding.Code(value.Text()))
	edits, title := retouch.Pipe(site.Statement, "quote"), "Print it with `quote`"
	switch whole := written.Text(); {
	case written == span || !written.Contains(span):
	case whole == `"`+span.Text()+`"` || whole == `'`+span.Text()+`'`:
		message = fmt.Sprintf("This prints %s, whose own quotes or backslashes are not escaped.", finding.Code(value.Text()))
		edits = append(edits, source.Edit{At: span.File.Span(written.Start, span.Start)}, source.Edit{At: span.File.Span(span.End, written.End)})
	default:
		edits, title = []source.Edit{span.File.Insert(written.Start, `"`), span.File.Insert(written.End, `"`)}, "Put the value in quotes"
	}
	return []theory{q.theoryAt(site, finding.UnquotedOutput, span, message, title, edits)}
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

// emptinessTheories explains a value that came out empty: its key is misspelt, or is looked up under the wrong dot.
func (q *inquiry) emptinessTheories(pieces []tmpl.Piece) (theories []theory) {
	for _, piece := range pieces {
		if value := piece.Value.Origin(); value != nil && value.Value == nil && value.Site.Frame != nil {
			theories = append(theories, q.spellingTheories(value.Site, value, "")...)
			theories = append(theories, q.dotTheories(value.Site)...)
		}
	}
	return theories
}
