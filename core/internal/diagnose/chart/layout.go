package chart

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"leadline/core/internal/diagnose/chart/retouch"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// The theories of this file are about white space: where a template's lines begin and end.

// layoutTheories proposes causes for lines of output that are out of place. Where the output is not YAML at all, any
// slip may be the cause; where it parses, only an action that shows signs of one is suspect.
func (q *inquiry) layoutTheories(lines []source.Span, broken bool) (theories []theory) {
	near := lines[:min(2, len(lines))]
	for _, line := range near {
		theories = append(theories, q.invisibleTheories(line)...)
		theories = append(theories, q.chompingTheories(line, true)...)
	}
	for _, line := range near {
		if broken {
			for _, piece := range q.Pieces(line.Trimmed()) {
				theories = slices.Concat(theories, q.encodingTheories(piece, line), q.guardTheories(piece, line))
				// Text of several lines breaks the YAML on a later line than the one with its key.
				if text, _ := piece.Value.Text(); strings.Contains(text, "\n") && len(piece.Calls) == 0 {
					theories = append(theories, q.quotingTheories(q.firstLineOf(printer(piece), line))...)
				}
			}
			if _, err := source.Decode(strings.TrimSpace(line.Text())); err != nil {
				theories = append(theories, q.quotingTheories(line)...)
			}
		}
	}
	// Of two neighbours that are out of step, moving either may do. The one to move is the one that looks wrong.
	var shifts []theory
	for _, line := range lines {
		shifts = append(shifts, q.indentationTheories(line, broken)...)
	}
	if broken {
		shifts = append(shifts, q.literalTheories(lines)...)
	}
	slices.SortStableFunc(shifts, func(a, b theory) int { return b.odds - a.odds })
	theories = append(theories, shifts...)
	for _, line := range near {
		theories = append(theories, q.chompingTheories(line, false)...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(theories, func(t theory) bool {
		key := fmt.Sprint(t.at, t.fix.Title)
		defer func() { seen[key] = true }()
		return seen[key]
	})
}

func (q *inquiry) invisibleTheories(line source.Span) (theories []theory) {
	characters := syntax.Invisibles(line)
	if len(characters) == 0 {
		return nil
	}
	first := q.inTemplate(syntax.Respace(characters[:1], 0))
	if first == nil {
		return nil
	}
	// The lines around it are likely to have the same characters.
	var all []source.Span
	for file, number := first[0].At.File, 1; number <= file.Lines(); number++ {
		all = append(all, syntax.Invisibles(file.Line(number))...)
	}
	char, _ := utf8.DecodeRuneInString(characters[0].Text())
	message := fmt.Sprintf("The line %s holds %s, which YAML does not read as a space.", finding.Code(line.Text()), syntax.CharacterName(char))
	for _, width := range syntax.TabWidths {
		fix := finding.Fix{Title: "Use plain spaces", Edits: syntax.Respace(all, width)}
		if char == '\t' {
			fix.Title = fmt.Sprintf("Use %s for each tab", finding.Count(width, "space"))
		}
		theories = append(theories, theory{rule: finding.Invisible, at: first[0].At, message: message, fix: fix, certain: true})
	}
	return theories
}

// chompingTheories proposes each dash that has joined something on a line to what stood apart from it.
func (q *inquiry) chompingTheories(line source.Span, likely bool) (theories []theory) {
	for _, joint := range q.joints(line) {
		if joint.likely == likely {
			theories = append(theories, q.theoryAt(joint.site, finding.Chomping, joint.Action, joint.message(line), joint.title(), joint.Undo()))
		}
	}
	return theories
}

// joint is a place in a line of output where a dash has removed white space.
type joint struct {
	retouch.Trim
	site tmpl.Site
	// likely is not set at the edges of a helper or before an indented block, where a dash is the custom.
	likely bool
}

func (j joint) title() string { return "Remove the dash of " + finding.Code(j.Marker()) }

func (j joint) message(line source.Span) string {
	what, side := "space", map[string]string{"{{-": "before", "-}}": "after"}[j.Marker()]
	if strings.Contains(j.Removed.Text(), "\n") {
		what = "line break"
	}
	return fmt.Sprintf("%s removes the %s %s this action, so the output has %s.", finding.Code(j.Marker()), what, side, finding.Code(line.Text()))
}

// joints returns the dashes at which one piece of a line meets the next, or which have taken its indentation.
func (q *inquiry) joints(line source.Span) (joints []joint) {
	add := func(trim *retouch.Trim, site tmpl.Site, likely bool) {
		if trim != nil && !slices.ContainsFunc(joints, func(known joint) bool { return known.Dash == trim.Dash }) {
			joints = append(joints, joint{*trim, site, likely})
		}
	}
	// Pieces gives a dash away only through the statements on either side of it.
	pieces := slices.DeleteFunc(q.Pieces(line), func(piece tmpl.Piece) bool { text, is := piece.Value.Text(); return is && text == "" })
	for i := 1; i < len(pieces); i++ {
		left, right := pieces[i-1].Sites, pieces[i].Sites
		depth := 0
		for depth < min(len(left), len(right))-1 && left[depth].Statement == right[depth].Statement && left[depth+1].Frame == right[depth+1].Frame {
			depth++
		}
		if left[depth].Statement == right[depth].Statement && left[depth].Guard == right[depth].Guard {
			continue
		}
		indents, _ := retouch.IndentCall(right[depth].Statement)
		for inner, site := range right[depth:] {
			before, _ := retouch.TrimsAround(site.Statement)
			add(before, site, inner == 0 && indents == nil)
		}
		for inner, site := range left[depth:] {
			_, after := retouch.TrimsAround(site.Statement)
			add(after, site, inner == 0 && indents == nil)
		}
	}
	return joints
}

// indentationTheories proposes other depths for each action that printed a line of a block.
func (q *inquiry) indentationTheories(line source.Span, broken bool) (theories []theory) {
	content := line.Trimmed()
	pieces := q.Pieces(content)
	if !broken {
		pieces = pieces[:min(1, len(pieces))]
	}
	for _, piece := range pieces {
		for _, site := range piece.Sites {
			call, _ := retouch.IndentCall(site.Statement)
			printsBlock := call != nil || site.Statement.Kind == tmpl.Invoke || site.Statement.Kind == tmpl.Print && q.printsLines(site, line)
			if printsBlock && site.Statement.Span().Editable() {
				theories = append(theories, q.depthTheories(site, line, broken)...)
			}
		}
	}
	return theories
}

// firstLineOf returns the first line of output, at or above a line, that one run of an action has a part in.
func (q *inquiry) firstLineOf(site tmpl.Site, line source.Span) source.Span {
	const farthest = 200
	for range farthest {
		above := line.File.Line(line.Line() - 1)
		if line.Line() == 1 || !q.hasPartIn(site, above) {
			break
		}
		line = above
	}
	return line
}

func (q *inquiry) hasPartIn(site tmpl.Site, line source.Span) bool {
	return strings.TrimSpace(line.Text()) != "" && slices.ContainsFunc(q.Pieces(line.Trimmed()), func(piece tmpl.Piece) bool {
		text, isString := piece.Value.Text()
		return (!isString || text != "") && slices.Contains(piece.Sites, site) &&
			(len(piece.Calls) == 0 || piece.Calls[0].Function != "nindent" || q.opens(site, line))
	})
}

// opens reports whether an action printed a line's first character.
func (q *inquiry) opens(site tmpl.Site, line source.Span) bool {
	start := line.Trimmed().Start
	return slices.ContainsFunc(q.Pieces(line.File.Span(start, start+1)), func(piece tmpl.Piece) bool { return slices.Contains(piece.Sites, site) })
}

// printsLines reports whether an action with no indentation of its own prints YAML or several lines.
func (q *inquiry) printsLines(site tmpl.Site, line source.Span) bool {
	encodes := false
	site.Statement.Value.Walk(func(expr *tmpl.Expr) { encodes = encodes || strings.HasPrefix(expr.Name, "toYaml") })
	return encodes || q.hasPartIn(site, line.File.Line(line.Line()-1)) || q.hasPartIn(site, line.File.Line(line.Line()+1))
}

func (q *inquiry) depthTheories(site tmpl.Site, line source.Span, broken bool) (theories []theory) {
	action := site.Statement
	span := action.Span()
	call, written := retouch.IndentCall(action)
	first := q.firstLineOf(site, line)
	// In a helper, depths count from the helper's own margin, which its callers move.
	opener, shift := keyAbove(span), 0
	if rendered := keyAbove(first.Trimmed()); !retouch.OpensLine(action) {
		opener = span.File.Line(span.Line())
	} else if !rendered.IsZero() && !opener.IsZero() && site.Frame.Caller.Frame != nil {
		shift = source.LeadingSpaces(rendered.Text()) - source.LeadingSpaces(opener.Text())
	}
	own := source.LeadingSpaces(span.File.Line(span.Line()).Text())
	var widths []int
	if !opener.IsZero() {
		if depth := len(opener.Text()) - len(strings.TrimLeft(opener.Text(), " -")); call != nil && written > depth {
			widths = []int{written, depth + 2}
		} else {
			widths = []int{depth + 2}
		}
	} else if call != nil {
		widths = []int{written}
	}
	if retouch.OpensLine(action) && own > 0 {
		widths = append(widths, own)
	}
	// With no key right above it, the block may belong to any map that is still open.
	if broken || opener.IsZero() && call != nil && first.Line() == line.Line() {
		for _, margin := range syntax.Margins(first) {
			widths = append(widths, margin-shift)
		}
	}
	if !opener.IsZero() {
		// A block never belongs outside the key that waits for it, though a list may stand level with that key.
		least := source.LeadingSpaces(opener.Text()) + 1
		if strings.HasPrefix(first.Trimmed().Text(), "-") {
			least--
		}
		widths = slices.DeleteFunc(widths, func(width int) bool { return width < least })
	}
	for i, width := range widths[:min(len(widths), 5)] {
		if edits := retouch.Reindent(action, width); width >= 0 && len(edits) > 0 && !slices.Contains(widths[:i], width) {
			title := fmt.Sprintf("Indent it with `nindent %d`", width)
			if call != nil && len(edits) == 1 && written != width {
				title = fmt.Sprintf("Change it to `%s %d`", call.Name, width)
			}
			found := q.theoryAt(site, finding.Indentation, span, depthMessage(site, line, width), title, edits)
			switch {
			case call == nil || width == written:
				found.odds = 3
			case width == own || i == 0 && !opener.IsZero() || !opener.IsZero() && width == source.LeadingSpaces(opener.Text())+2:
				found.odds = 2
			case written == own || width%2 == 1:
				found.odds = -1
			}
			theories = append(theories, found)
		}
	}
	return theories
}

// keyAbove returns the nearest line above a place, if it ends in a key that waits for its block. It passes over
// lines that hold only actions which print nothing.
func keyAbove(at source.Span) source.Span {
	for number := at.Line() - 1; number >= 1; number-- {
		line := at.File.Line(number)
		text := strings.TrimSpace(line.Text())
		word, _, _ := strings.Cut(strings.TrimLeft(text, "{- "), " ")
		silent := strings.HasPrefix(text, "{{") && (slices.Contains([]string{"if", "with", "range", "else", "/*"}, word) || strings.Contains(text, ":="))
		if strings.HasSuffix(text, ":") || strings.HasSuffix(strings.TrimRight(text, "+-"), ": |") {
			return line
		} else if !silent && !syntax.IsBlank(text) {
			break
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
	if site.Guard != nil && rebinder(site.Statement) != nil {
		if path, isData := site.Guard.Value.Path(); isData {
			names = append(names, path.String())
		}
	}
	if len(names) == 0 {
		return "its text"
	}
	return finding.Code(names[0])
}

func depthMessage(site tmpl.Site, line source.Span, width int) string {
	action := site.Statement
	call, written := retouch.IndentCall(action)
	what := subjectOf(site)
	switch {
	case call == nil:
		return fmt.Sprintf("This prints %s with no indentation of its own, so %s lands out of place. Use `nindent %d`.", what, finding.Code(line.Text()), width)
	case written == width && strings.HasPrefix(action.Span().Text(), "{{-"):
		return fmt.Sprintf("`indent` starts no new line, and `{{-` removes the one before it, so %s is joined to the line above. Use `nindent`.", what)
	case written == width:
		return fmt.Sprintf("`indent` adds to what already stands before it on the line, so the first line of %s is out of step with the rest. Use `{{-` with `nindent`.", what)
	}
	direction := map[bool]string{true: "shallow", false: "deep"}[written < width]
	return fmt.Sprintf("`%s %d` puts %s too %s, so %s lands in the wrong place. It needs %d.", call.Name, written, what, direction, finding.Code(line.Text()), width)
}

// literalTheories proposes the slips that any YAML can have, in the template's own text.
func (q *inquiry) literalTheories(lines []source.Span) (theories []theory) {
	for _, guess := range syntax.Guesses(lines) {
		if edits := q.inTemplate(guess.Fix.Edits); edits != nil {
			rule := finding.BrokenOutput
			if guess.IsIndentation {
				rule = finding.Indentation
			}
			line := edits[0].At.File.Line(edits[0].At.Line()).Trimmed()
			fix := finding.Fix{Title: guess.Fix.Title, Edits: edits}
			theories = append(theories, theory{rule: rule, at: line, message: guess.Message, fix: fix, odds: max(0, min(guess.Likelihood, 1))})
		}
	}
	return theories
}

// separatorTheories proposes a `---` before an object that runs on from the one above it.
func (q *inquiry) separatorTheories(repeated *source.Node) []theory {
	pieces := q.Pieces(repeated.Key.Span)
	if len(pieces) == 0 {
		return nil
	}
	site := pieces[0].Sites[0]
	start := site.Statement.Span()
	if site.Statement.Kind == tmpl.Text {
		start = pieces[0].Literal
	}
	line := start.File.Line(start.Line())
	at, message := line.Trimmed(), "A second object starts here with no `---` before it, so its keys replace those of the first."
	if loop := rebinder(site.Statement); loop != nil && loop.Kind == tmpl.Range {
		at = loop.Span()
		message = "This prints an object for each item of " + finding.Code(loop.Value.Base.Span().Text()) + " with no `---` between them, so they run together and only the last is left."
	}
	var theories []theory
	for _, separator := range []string{"---\n", "{{ print \"\\n---\" }}\n"} {
		edits := []source.Edit{line.File.Insert(line.Start, separator)}
		theories = append(theories, q.theoryAt(site, finding.DocumentSeparator, at, message, "Add `---`", edits))
	}
	return theories
}
