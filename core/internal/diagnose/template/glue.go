package template

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/yamledit"
)

// Lint finds the mistakes of a template that leave valid YAML behind in its output.
func (e *Explainer) Lint(template, output *source.File) []*finding.Finding {
	findings := slices.Concat(e.gluedLines(template, output), e.swallowedBlocks(template, output), e.escapedBlocks(template, output), e.astray(template, output))
	for _, found := range findings {
		found.Severity = finding.Warning
	}
	return findings
}

// opening is the start of a template's line that is a key or a separator, and that a dash pulls up to the line above.
type opening struct {
	text string
	site *tmpl.Statement
}

type openingsKey struct{}

// pulledOpenings lists them once for each file. They say cheaply whether an output is worth tracing.
func (e *Explainer) pulledOpenings(template *source.File) []opening {
	return source.Memo(template, openingsKey{}, func() (openings []opening) {
		tmpl.Walk(e.Library.Parse(template).Top.Body(), func(statement *tmpl.Statement) {
			if statement.Kind != tmpl.Text {
				return
			}
			before, _ := trimsAround(statement)
			words := strings.Fields(statement.Text)
			if before == nil || !strings.Contains(before.Removed.Text(), "\n") || len(words) == 0 {
				return
			}
			word := words[0]
			if word == "-" && len(words) > 1 {
				word += " " + words[1]
			}
			if word == "---" || len(word) > 1 && strings.HasSuffix(word, ":") {
				openings = append(openings, opening{word, statement})
			}
		})
		return openings
	})
}

// gluedLines finds a key or a separator that has lost its line break, where that leaves no error behind.
func (e *Explainer) gluedLines(template, output *source.File) (findings []*finding.Finding) {
	openings := e.pulledOpenings(template)
	hasDashes := strings.Contains(template.Text(), "---")
	for number := 1; number <= output.Lines() && (hasDashes || len(openings) > 0); number++ {
		line := output.Line(number)
		text := line.Text()
		rest, separates := strings.CutPrefix(text, "---")
		if separates && rest != "" && !strings.ContainsAny(rest[:1], " \t-#") {
			findings = e.addGlue(findings, line, line.Start+len("---"), finding.DocumentSeparator,
				" Helm reads that as a separator, but no other tool does, and `helm lint` fails.")
		}
		for _, pulled := range openings {
			at := strings.LastIndex(text, pulled.text)
			if at <= 0 || separates || strings.Trim(text[:at], " -") == "" {
				continue
			}
			rule, loss := finding.SwallowedText, " "+finding.Code(strings.Trim(pulled.text, "-: "))+" becomes a part of "
			switch block := blockAround(line); {
			case pulled.text == "---":
				rule, loss = finding.DocumentSeparator, " The `---` separates nothing there."
			case strings.HasPrefix(strings.TrimSpace(text), "#") || block == nil && strings.Contains(text[:at], " #"):
				loss += "that comment."
			case block != nil && block.Key != nil && pulled.site.Span().Indent() <= block.Key.Span.Indent():
				loss += "the text of " + finding.Code(block.Name) + "."
			default:
				continue
			}
			findings = e.addGlue(findings, line, line.Start+at, rule, loss)
		}
	}
	return findings
}

// addGlue adds the finding for the dash that joins a line at an offset, if one does.
func (e *Explainer) addGlue(findings []*finding.Finding, line source.Span, offset int, rule *finding.Rule, loss string) []*finding.Finding {
	if dash := e.LostBreak(line.File.Span(offset-1, offset+1)); dash != nil {
		found := finding.New(rule, dash.At, "%s%s", dash.Message, loss).Then(line.Trimmed(), "the output")
		// Helm may split the objects as it is, and then they stay the same.
		return append(findings, found.Offer(finding.RestoresOrKeeps(dash.Fix)...))
	}
	return findings
}

// blockAround returns the block string that a line of output is in, or nil.
func blockAround(line source.Span) *source.Node {
	for _, document := range line.File.YAML().Documents {
		node := document.Covering(line.Trimmed().Start)
		if (node.Style == source.Literal || node.Style == source.Folded) && node.Span.Line() < line.Line() {
			return node
		}
	}
	return nil
}

// swallowedBlocks finds entries that are printed so deep that they go on the block of text above them.
func (e *Explainer) swallowedBlocks(template, output *source.File) (findings []*finding.Finding) {
	if !strings.Contains(template.Text(), ": |") {
		return nil
	}
	// The template's own layout shows what was meant: an action level with a key is that key's sibling.
	keyDepth, textDepth := -1, -1
	for number := 1; number <= template.Lines(); number++ {
		line := template.Line(number).Trimmed()
		text, depth := line.Text(), line.Indent()
		opensBlock := strings.HasSuffix(strings.TrimRight(text, "+-"), ": |")
		switch isAction := strings.HasPrefix(text, "{{"); {
		case strings.TrimSpace(text) == "":
		case keyDepth >= 0 && textDepth < 0 && (depth > keyDepth || isAction):
			textDepth = depth
		case keyDepth >= 0 && isAction && depth == keyDepth && textDepth > depth && strings.Contains(text, "indent "),
			keyDepth >= 0 && !isAction && depth == textDepth && (opensBlock || text == "---"):
			findings = append(findings, e.swallowed(output, line, keyDepth)...)
		case !isAction && depth <= keyDepth || keyDepth < 0:
			if keyDepth, textDepth = -1, -1; opensBlock {
				keyDepth = depth + len(text) - len(strings.TrimLeft(text, "- "))
			}
		}
	}
	return findings
}

// swallowed checks in the output that a template's line ends up in a block of text which is not YAML itself.
func (e *Explainer) swallowed(output *source.File, written source.Span, keyDepth int) []*finding.Finding {
	for _, document := range output.YAML().Documents {
		for block := range document.All() {
			if block.Style != source.Literal || block.Key == nil {
				continue
			}
			for number := block.Span.Line() + 2; number <= output.LineOf(block.Span.End); number++ {
				line := output.Line(number).Trimmed()
				pieces := e.Pieces(line.File.Span(line.Start, line.Start+1))
				if len(pieces) == 0 || !written.Contains(pieces[0].Literal) && !written.Contains(pieces[0].Sites[0].Statement.Span()) {
					continue
				}
				above, _ := source.Decode(output.Line(block.Span.Line() + 1).Through(output.Line(number - 1)).Text())
				below, _ := source.Decode(output.Line(number).Through(block.Span).Text())
				if above == "---" || finding.ShapeOf(above) == finding.Map || finding.ShapeOf(below) != finding.Map {
					return nil
				}
				found := finding.New(finding.SwallowedText, written, "%s is indented as a part of the text of %s, so it is no key of its own.",
					finding.Code(line.Text()), finding.Code(block.Name)).Then(line, "the output")
				return []*finding.Finding{found.Offer(unswallow(pieces[0].Sites[0].Statement, written, keyDepth))}
			}
		}
	}
	return nil
}

func unswallow(statement *tmpl.Statement, written source.Span, keyDepth int) finding.Fix {
	if statement.Kind != tmpl.Text {
		return finding.Restores(fmt.Sprintf("Indent it by %d", keyDepth), Reindent(statement, keyDepth))
	}
	file, last := written.File, written.Line()
	for ; last < file.Lines(); last++ {
		if next := file.Line(last + 1).Text(); source.LeadingSpaces(next) < written.Indent() && strings.TrimSpace(next) != "" {
			break
		}
	}
	return finding.Restores("Take it out of the text", yamledit.Indent(file, written.Line(), last, keyDepth-written.Indent()))
}
