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

// indentation proposes other depths for each action that printed a line of a block.
func (e *Explainer) indentation(line source.Span, broken bool) (candidates []ranked) {
	content := line.Trimmed()
	pieces := e.Pieces(content)
	if !broken {
		pieces = pieces[:min(1, len(pieces))]
	}
	for _, piece := range pieces {
		for _, site := range piece.Sites {
			call, _ := IndentCall(site.Statement)
			printsBlock := call != nil || site.Statement.Kind == tmpl.Invoke || site.Statement.Kind == tmpl.Print && e.printsLines(site, line)
			if printsBlock && site.Statement.Span().Editable() {
				candidates = append(candidates, e.depths(site, line, broken)...)
			}
		}
	}
	return candidates
}

// firstLineOf returns the first line of output, at or above a line, that one run of an action has a part in.
func (e *Explainer) firstLineOf(site tmpl.Site, line source.Span) source.Span {
	const farthest = 200
	for range farthest {
		above := line.File.Line(line.Line() - 1)
		if line.Line() == 1 || !e.hasPartIn(site, above) {
			break
		}
		line = above
	}
	return line
}

func (e *Explainer) hasPartIn(site tmpl.Site, line source.Span) bool {
	return strings.TrimSpace(line.Text()) != "" && slices.ContainsFunc(e.Pieces(line.Trimmed()), func(piece tmpl.Piece) bool {
		text, isString := piece.Value.Text()
		return (!isString || text != "") && slices.Contains(piece.Sites, site) &&
			(len(piece.Calls) == 0 || piece.Calls[0].Function != "nindent" || e.Opens(site, line))
	})
}

// Opens reports whether an action printed a line's first character.
func (e *Explainer) Opens(site tmpl.Site, line source.Span) bool {
	start := line.Trimmed().Start
	return slices.ContainsFunc(e.Pieces(line.File.Span(start, start+1)), func(piece tmpl.Piece) bool { return slices.Contains(piece.Sites, site) })
}

// printsLines reports whether an action with no indentation of its own prints YAML or several lines.
func (e *Explainer) printsLines(site tmpl.Site, line source.Span) bool {
	encodes := false
	site.Statement.Value.Walk(func(expr *tmpl.Expr) { encodes = encodes || strings.HasPrefix(expr.Name, "toYaml") })
	return encodes || e.hasPartIn(site, line.File.Line(line.Line()-1)) || e.hasPartIn(site, line.File.Line(line.Line()+1))
}

// likelyWidths returns the depths at which an action may be meant to print, and the line of the key that waits for it.
// Sure holds those that the template's layout asks for, or the one that is nearest.
func (e *Explainer) likelyWidths(site tmpl.Site, line source.Span, broken bool) (widths, sure []int, opener source.Span) {
	span := site.Statement.Span()
	call, written := IndentCall(site.Statement)
	first := e.firstLineOf(site, line)
	// In a helper, depths count from the helper's own margin, which its callers move.
	opener, shift := keyAbove(span), 0
	if rendered := keyAbove(first.Trimmed()); !opensLine(site.Statement) {
		opener = span.File.Line(span.Line())
	} else if !rendered.IsZero() && !opener.IsZero() && site.Frame.Caller.Frame != nil {
		shift = source.LeadingSpaces(rendered.Text()) - source.LeadingSpaces(opener.Text())
	}
	keyDepth := len(opener.Text()) - len(strings.TrimLeft(opener.Text(), " -"))
	if call != nil && (opener.IsZero() || written > keyDepth) {
		widths = append(widths, written)
	}
	if !opener.IsZero() {
		widths = append(widths, keyDepth+2)
	}
	if opensLine(site.Statement) && span.Indent() > 0 {
		widths = append(widths, span.Indent())
	}
	// With no key right above it, the block may belong to any map that is still open.
	if sure = slices.Clone(widths); broken || opener.IsZero() && call != nil && first.Line() == line.Line() {
		margins, own := syntax.Margins(first), source.LeadingSpaces(first.Text())
		for i, margin := range margins {
			if widths = append(widths, margin-shift); i == 0 && !slices.Contains(margins, 2*own-margin) {
				sure = append(sure, margin-shift)
			}
		}
	}
	// A block never belongs outside the key that waits for it, though a list may stand level with that key.
	least := source.LeadingSpaces(opener.Text())
	if !opener.IsZero() && !strings.HasPrefix(first.Trimmed().Text(), "-") {
		least++
	}
	return slices.DeleteFunc(widths, func(width int) bool { return width < least }), sure, opener
}

func (e *Explainer) depths(site tmpl.Site, line source.Span, broken bool) (candidates []ranked) {
	const most = 5
	action := site.Statement
	call, written := IndentCall(action)
	own := source.LeadingSpaces(action.Span().File.Line(action.Span().Line()).Text())
	widths, sure, opener := e.likelyWidths(site, line, broken)
	for i, width := range widths[:min(len(widths), most)] {
		found := ranked{Candidate: e.Misindented(site, line.Text(), width)}
		if len(found.Fix.Edits) == 0 || slices.Contains(widths[:i], width) {
			continue
		}
		if !slices.Contains(sure, width) {
			found.Fix.Intent = finding.Guessing
		}
		switch {
		case call == nil || width == written:
			found.odds = 3
		case width == own || !opener.IsZero() && (i == 0 || width == source.LeadingSpaces(opener.Text())+2):
			found.odds = 2
		case isItemLevel(line, width):
			found.odds = 1
		case written == own || width%2 == 1:
			found.odds = -1
		}
		candidates = append(candidates, found)
	}
	return candidates
}

// escapedBlocks finds a block that is written under a key and printed level with it, where that leaves no error behind.
func (e *Explainer) escapedBlocks(template, output *source.File) (findings []*finding.Finding) {
	tmpl.Walk(e.Library.Parse(template).Top.Body(), func(action *tmpl.Statement) {
		call, width := IndentCall(action)
		if call == nil || !opensLine(action) {
			return
		}
		opener := keyAbove(action.Span())
		depth := len(opener.Text()) - len(strings.TrimLeft(opener.Text(), " -"))
		if opener.IsZero() || width > depth || action.Span().Indent() <= depth && strings.HasSuffix(opener.Trimmed().Text(), ":") {
			return
		}
		_, after, printed := strings.Cut(output.Text(), "\n"+opener.Text()+"\n")
		start := len(output.Text()) - len(strings.TrimLeft(after, " \n"))
		if !printed || strings.HasPrefix(output.Text()[start:], "-") {
			return
		}
		line := output.Line(output.LineOf(start))
		for _, piece := range e.Pieces(output.Span(start, start+1)) {
			if site := piece.Sites[0]; site.Statement == action {
				findings = append(findings, e.Misindented(site, line.Text(), depth+2).Finding().Then(line.Trimmed(), "the output"))
				return
			}
		}
	})
	return findings
}

// keyAbove returns the nearest line above a place, if it ends in a key that waits for its block. It passes over
// lines that hold only actions which print nothing.
func keyAbove(at source.Span) source.Span {
	for number := at.Line() - 1; number >= 1; number-- {
		line := at.File.Line(number)
		text := strings.TrimSpace(line.Text())
		word, _, _ := strings.Cut(strings.TrimLeft(text, "{- "), " ")
		silent := strings.HasPrefix(text, "{{") &&
			(slices.Contains([]string{"if", "with", "range", "else", "/*"}, word) || strings.Contains(text, ":="))
		switch {
		case syntax.IsBlank(text):
		case strings.HasSuffix(text, ":") || strings.HasSuffix(strings.TrimRight(text, "+-"), ": |"):
			return line
		case !silent:
			return source.Span{}
		}
	}
	return source.Span{}
}

// subjectOf names what an action prints: its first value, or else its helper, or else what the dot stands for.
func subjectOf(site tmpl.Site) string {
	var names []string
	site.Statement.Value.Walk(func(expr *tmpl.Expr) {
		if expr.Op == tmpl.Select {
			names = slices.Insert(names, 0, expr.Span().Text())
		} else if expr.Name == "include" && len(expr.Args) > 0 {
			names = append(names, strings.Trim(expr.Args[0].Span().Text(), `"`))
		}
	})
	if site.Statement.Kind == tmpl.Invoke {
		names = append(names, site.Statement.Text)
	}
	if site.Guard != nil && site.Statement.Rebinder() != nil {
		if path, isData := site.Guard.Value.Path(); isData {
			names = append(names, path.String())
		}
	}
	if len(names) == 0 {
		return "its text"
	}
	return finding.Code(names[0])
}

// Misindented blames an action that should print its lines, of which one is given, at some depth.
func (e *Explainer) Misindented(site tmpl.Site, line string, width int) finding.Candidate {
	action, what := site.Statement, subjectOf(site)
	call, written := IndentCall(action)
	fix := finding.Restores(fmt.Sprintf("Indent it with `nindent %d`", width), Reindent(action, width))
	var message string
	switch {
	case call == nil:
		message = fmt.Sprintf("This prints %s with no indentation of its own, so %s lands out of place. Use `nindent %d`.", what, finding.Code(line), width)
	case written == width && trimsBefore(action.Span()):
		message = "`indent` starts no new line, and `{{-` removes the one before it, so " + what + " is joined to the line above. Use `nindent`."
	case written == width:
		message = "`indent` adds to what already stands before it on the line, so the first line of " + what +
			" is out of step with the rest. Use `{{-` with `nindent`."
	default:
		direction := map[bool]string{true: "shallow", false: "deep"}[written < width]
		message = fmt.Sprintf("`%s %d` puts %s too %s, so %s lands in the wrong place. It needs %d.", call.Name, written, what, direction, finding.Code(line), width)
		if len(fix.Edits) == 1 {
			fix.Title = fmt.Sprintf("Change it to `%s %d`", call.Name, width)
		}
	}
	return e.At(site, finding.Indentation, action.Span(), message, fix)
}

// textKey returns the line of the key under whose `|` or `>` a line of a template stands, or zero.
func textKey(line source.Span) source.Span {
	margin := source.LeadingSpaces(line.File.Line(line.Line()).Text())
	for number := line.Line() - 1; number >= 1 && margin > 0; number-- {
		above := line.File.Line(number)
		text, own := above.Trimmed().Text(), source.LeadingSpaces(above.Text())
		if own >= margin || syntax.IsBlank(text) || strings.HasPrefix(text, "{{") && strings.HasSuffix(text, "}}") {
			continue
		}
		if margin = own; opensText().MatchString(text) {
			return above
		}
	}
	return source.Span{}
}

var opensText = source.Pattern(`[:-] +[|>][-+\d]*(?: +#.*)?$`)

// isItemLevel reports whether a line starts an item, and the nearest item above it has a margin.
func isItemLevel(line source.Span, margin int) bool {
	for number := line.Line() - 1; number >= 1 && strings.HasPrefix(line.Trimmed().Text(), "- "); number-- {
		if above := line.File.Line(number); strings.HasPrefix(above.Trimmed().Text(), "- ") {
			return source.LeadingSpaces(above.Text()) == margin
		}
	}
	return false
}
