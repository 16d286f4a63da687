package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/diagnose/template"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/yamledit"
)

// These causes need to know what the API server wants. The rest are in the package template.

// blockTheories proposes what a template has left out before a block that it prints: the dash of an item, or the bar
// that makes it text.
func (q *inquiry) blockTheories(refusal *kube.Symptom, pieces []tmpl.Piece) (theories []finding.Candidate) {
	printed := slices.IndexFunc(pieces, func(piece tmpl.Piece) bool { return !piece.IsText() })
	if printed < 0 {
		return nil
	}
	site := pieces[printed].Printer()
	action, loop := site.Statement.Span(), site.Statement.Rebinder()
	call, width := template.IndentCall(site.Statement)
	if call != nil && loop != nil && loop.Kind == tmpl.Range && slices.Contains(refusal.Want, "array") {
		edits := append(template.Reindent(site.Statement, width+2), source.Edit{
			At: action.File.Span(action.Start-action.Indent(), action.Start), Text: strings.Repeat(" ", width) + "- ",
		})
		message := refusal.Message + " This prints each item without a dash."
		theories = append(theories, q.templates().At(site, refusal.Rule, action, message, finding.Restores("Start each item with a dash", edits)))
	}
	edits := q.templates().InTemplate(yamledit.ToBlockString(refusal.Node))
	if edits != nil && slices.Contains(refusal.Want, "string") && refusal.Path[0] != "metadata" && len(refusal.Path) == 2 {
		key := edits[0].At.File.Line(edits[0].At.Line()).Trimmed()
		fix := finding.Restores("Make it text with `|`", edits)
		message := refusal.Message + " Its key lacks the `|` that makes a block text."
		theories = append(theories, finding.Candidate{Rule: refusal.Rule, At: key, Message: message, Fix: fix})
	}
	return theories
}

// base64Theories proposes the encoding that a Secret's data needs.
func (q *inquiry) base64Theories(piece tmpl.Piece, refusal *kube.Symptom) []finding.Candidate {
	if piece.IsText() || len(refusal.Path) != 2 || refusal.Path[0] != "data" || !strings.HasPrefix(refusal.Object, "Secret/") {
		return nil
	}
	site := piece.Printer()
	edits := template.Pipe(site.Statement, "b64enc")
	if last := site.Statement.Value.Base; last.Name == "quote" {
		edits = template.Apply("b64enc", last, last.Operands()[0])
	}
	message, fix := refusal.Message+" This action prints it as it is.", finding.Restores("Print it with `b64enc`", edits)
	return []finding.Candidate{q.templates().At(site, refusal.Rule, site.Statement.Span(), message, fix)}
}

// typeTheories proposes quotes for a scalar whose field needs a string, and none where it needs a number or a boolean.
func (q *inquiry) typeTheories(piece tmpl.Piece, refusal *kube.Symptom) (theories []finding.Candidate) {
	node := refusal.Node
	if slices.Contains(refusal.Want, "string") && node.Style == source.Plain && !piece.IsText() && !piece.IsKey {
		return q.templates().Quoting(node.Span.File.Line(node.Span.Line()))
	}
	for _, call := range piece.Calls {
		if action := call.Site.Statement; call.Function == "quote" {
			fix := finding.Restores("Remove `quote`", template.Unquote(action))
			theories = append(theories, q.templates().At(call.Site, refusal.Rule, action.Span(), refusal.Message+" The quotes come from this action.", fix))
		}
	}
	return theories
}

// separatorTheories proposes a `---` before an object that runs on from the one above it.
func (q *inquiry) separatorTheories(repeated *source.Node) []finding.Candidate {
	pieces := q.Pieces(repeated.Key.Span)
	kinds := slices.DeleteFunc(slices.Clone(repeated.Parent.Children), func(entry *source.Node) bool { return entry.Name != "kind" })
	if len(pieces) == 0 || len(kinds) < 2 {
		return nil
	}
	site := pieces[0].Sites[0]
	start := site.Statement.Span()
	if site.Statement.Kind == tmpl.Text {
		start = pieces[0].Literal
	}
	line := start.File.Line(start.Line())
	at, message := line.Trimmed(), "A second object starts here with no `---` before it, so its keys replace those of the first."
	if loop := site.Statement.Rebinder(); loop != nil && loop.Kind == tmpl.Range {
		at = loop.Span()
		message = "This prints an object for each item of " + finding.Code(loop.Value.Base.Span().Text()) +
			" with no `---` between them, so they run together and only the last is left."
	}
	var theories []finding.Candidate
	for _, separator := range []string{"---\n", "{{ print \"\\n---\" }}\n"} {
		edits := []source.Edit{line.File.Insert(line.Start, separator)}
		theories = append(theories, q.templates().At(site, finding.DocumentSeparator, at, message, finding.Restores("Add `---`", edits)))
	}
	return theories
}

// literalFixes moves the fixes of a manifest to the template, where all that they change is the template's own text.
func (q *inquiry) literalFixes(refusal *kube.Symptom) (fixes []finding.Fix) {
	for _, fix := range manifest.Blame(refusal).Fixes() {
		if fix.Edits = q.templates().InTemplate(fix.Edits); fix.Edits != nil {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}
