package template

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// astray finds what is printed as valid YAML, and ends up elsewhere or otherwise than it was meant to.
func (e *Explainer) astray(template, output *source.File) []*finding.Finding {
	return slices.Concat(e.swallowedItems(output), e.adoptedKeys(template, output), e.quotedTexts(template, output))
}

// swallowedItems finds items that are printed deeper than the one above them, whose text they then go on.
func (e *Explainer) swallowedItems(output *source.File) (findings []*finding.Finding) {
	depth, offset := -1, 0
	for text := range strings.Lines(output.Text()) {
		start, own, content := offset, source.LeadingSpaces(text), strings.TrimSpace(text)
		offset += len(text)
		isItem := strings.HasPrefix(content, "- ")
		switch {
		case content == "":
		case isItem && depth >= 0 && own > depth:
			findings = append(findings, e.swallowedItem(output.Span(start, offset).Trimmed(), depth)...)
			depth = -1
		case isItem && !strings.Contains(content+" ", ": ") && !strings.ContainsAny(content[2:3], "|>"):
			depth = own
		default:
			depth = -1
		}
	}
	return findings
}

func (e *Explainer) swallowedItem(line source.Span, depth int) []*finding.Finding {
	isGlued := slices.ContainsFunc(line.File.YAML().Documents, func(document *source.Node) bool {
		node := document.Covering(line.Start)
		return node.Kind == source.Scalar && node.Style == source.Plain && node.Span.Contains(line) && node.Span.Line() < line.Line()
	})
	if !isGlued {
		return nil
	}
	for _, piece := range e.Pieces(line.File.Span(line.Start, line.Start+1)) {
		message := finding.Code(line.Text()) + " is printed deeper than the item above it, so YAML joins the two into one string."
		found := e.At(piece.Printer(), finding.SwallowedText, piece.Printer().Statement.Span(), message, finding.Fix{})
		if piece.IsText() {
			spare := line.File.Span(line.Start-line.Indent()+depth, line.Start)
			found.At, found.Fix = piece.Literal, finding.Restores("Line it up with that item", e.InTemplate(spare.Replace("")))
		} else if _, width := IndentCall(piece.Printer().Statement); width >= line.Indent()-depth {
			found.Fix = e.Misindented(piece.Printer(), line.Text(), width-line.Indent()+depth).Fix
		}
		if found.At.Editable() {
			return []*finding.Finding{found.Finding().Then(line, "the output")}
		}
	}
	return nil
}

// splice is an action that prints the user's items, with a key that the template writes right after them, as deep as
// an item's own keys.
type splice struct {
	action, text *tmpl.Statement
	key          source.Span
}

type splicesKey struct{}

var keyLine = source.Pattern(`^\w+:`)

func (e *Explainer) splices(template *source.File) []splice {
	return source.Memo(template, splicesKey{}, func() (all []splice) {
		var action *tmpl.Statement
		tmpl.Walk(e.Library.Parse(template).Top.Body(), func(statement *tmpl.Statement) {
			written := statement.Span().Trimmed()
			switch {
			case statement.Kind == tmpl.Print:
				action = statement
			case statement.Kind == tmpl.Text && written.Text() != "" && action != nil:
				// Under the items' own condition, the key is meant for them.
				call, width := IndentCall(action)
				if call != nil && written.Indent() == width+len("- ") && keyLine().MatchString(written.Text()) && outermost(action, statement) != action {
					all = append(all, splice{action, statement, template.Span(written.Start, written.Start+1)})
				}
				action = nil
			}
		})
		return all
	})
}

// adoptedKeys finds a key of the template's own item that comes after further items, and so goes to the last of those.
func (e *Explainer) adoptedKeys(template, output *source.File) (findings []*finding.Finding) {
	for _, one := range e.splices(template) {
		name := keyLine().FindString(template.Text()[one.key.Start:])
		for _, document := range output.YAML().Documents {
			for node := range document.All() {
				if node.Key == nil || node.Name+":" != name || node.Key.Span.Indent() != one.key.Indent() || !e.isAdopted(node, one) {
					continue
				}
				found := finding.New(finding.Indentation, template.Line(one.key.Line()).Trimmed(),
					"%s comes after the items that line %d prints, so it goes to the last of those, and not to the template's own item.",
					finding.Code(node.Name), one.action.Span().Line())
				if items, block := WholeLines(outermost(one.action, one.text)), outermost(one.text, one.action); block != one.text {
					lines := WholeLines(block)
					found.Offer(finding.Restores("Move it above them", append(lines.Replace(""), template.Insert(items.Start, lines.Text()))))
				}
				return append(findings, found.Then(node.Key.Span, "the output"))
			}
		}
	}
	return findings
}

func (e *Explainer) isAdopted(entry *source.Node, after splice) bool {
	own, first := e.Pieces(entry.Key.Span), e.Pieces(entry.Parent.Children[0].Key.Span)
	return len(own) > 0 && len(first) > 0 && own[0].Literal.Contains(after.key) && first[0].Sites[0].Statement == after.action
}

var (
	quotedBlock = source.Pattern(`(?m)^( *)(.*): +\|[-+]?\r?\n( +)(\{\{ [^{}\n]*\| *quote \}\}) *\r?$`)
	// A file of YAML or JSON may well be one string in quotes.
	dataFile = source.Pattern(`\.(?:ya?ml|json)["']?$`)
)

// quotedTexts finds a value in quotes that is all of a block of text.
func (e *Explainer) quotedTexts(template, output *source.File) (findings []*finding.Finding) {
	if !strings.Contains(template.Text(), ": |") {
		return nil
	}
	matches := source.Memo(template, quotedBlocksKey{}, func() [][]int { return quotedBlock().FindAllStringSubmatchIndex(template.Text(), -1) })
	for _, match := range matches {
		action := template.Span(match[8], match[9])
		if dataFile().MatchString(template.Text()[match[4]:match[5]]) {
			continue
		}
		for _, document := range output.YAML().Documents {
			for block := range document.All() {
				if text := strings.TrimSpace(block.Text); block.Style != source.Literal || !strings.HasPrefix(text, `"`) || strings.Contains(text, "\n") {
					continue
				}
				line := output.Line(block.Span.Line() + 1).Trimmed()
				pieces := e.Pieces(line)
				if len(pieces) == 0 || pieces[0].Printer().Statement.Span() != action {
					continue
				}
				indented := fmt.Sprintf("{{- %s nindent %d }}", strings.TrimSpace(strings.TrimSuffix(action.Text()[len("{{ "):], "quote }}")), action.Indent())
				found := finding.New(finding.QuotedText, action, "In a block of text, quotes are a part of the text, so %s keeps those that `quote` adds.", finding.Code(block.Name))
				findings = append(findings, found.Then(line, "the output").Offer(finding.Restores("Indent it instead", action.Replace(indented))))
			}
		}
	}
	return findings
}

type quotedBlocksKey struct{}
