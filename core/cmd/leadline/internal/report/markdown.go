package report

import (
	"fmt"
	"io"
	"strings"

	"leadline/core"
)

const (
	// openItems is how many findings, reasons or changes a reviewer sees without a click.
	openItems = 5
	// detailed is how many findings have their lines, trail and fix. The others get one line, so that more of them fit.
	detailed = 15
	// longestDetails keeps one finding from taking the room of all others.
	longestDetails = 6000
)

// Markdown writes the report as a comment for a pull request.
func Markdown(out io.Writer, report *core.Report, checkout Checkout) {
	var plain Printer
	extent := covered(report.Coverage)
	for i, gap := range report.Coverage.Rest {
		if i == 0 {
			extent = "**Only " + extent + "**"
		}
		extent += "; " + lacking(gap, "below")
	}
	if report.Branches != nil {
		extent += fmt.Sprintf(". %d of %s reached", report.Branches.Reached, count(report.Branches.Total, "branch", "branches"))
	}
	head := "### leadline check: " + strings.TrimSuffix(plain.verdict(report), ".") + "\n\n" + extent + "." + plain.fixable(report.Findings) + "\n\n"
	writeComment(out, head, checkout.findings("", report.Findings, report.Coverage.Total > 1), uncheckedSection(report.Unchecked))
}

func (c Checkout) findings(title string, findings []core.Finding, manyDeployments bool) section {
	findings = gravestFirst(findings)
	part := section{
		title: title,
		open:  min(openItems, countWhere(findings, func(f core.Finding) bool { return f.Severity != "info" })),
		rest:  func(from int) string { return tally(findings[from:]) },
	}
	for i, found := range findings {
		item := map[string]string{"error": "**Error**", "warning": "**Warning**", "info": "Info"}[found.Severity]
		if found.Cause.File != "" {
			item += " at " + c.line(found.Cause)
		}
		if found.Trigger != "" {
			item += ", under other values"
		}
		item += ": " + prose(message(found))
		if manyDeployments && reachesFurther(found) {
			item += " Affects " + some(found.Deployments, 3, code) + "."
		}
		if i < detailed {
			item += "\n\n" + c.details(found)
		} else {
			item += " (" + found.Rule + ")\n\n"
		}
		part.items = append(part.items, item)
	}
	return part
}

func (c Checkout) line(at core.Location) string {
	if at.Rendered {
		return code(place(at))
	}
	return code(fmt.Sprintf("%s:%d", c.named(at).File, at.Line))
}

func (c Checkout) details(found core.Finding) string {
	title, blocks := found.Rule, []string{excerptBlock(found.Cause)}
	if found.Trigger != "" {
		blocks = append(blocks, "With these values:\n\n"+quotation(found.Trigger))
	}
	if found.Fix != nil {
		title += ", with a fix"
		blocks = append(blocks, c.offer("Fix", *found.Fix, found.Cause.File))
	} else if len(found.Suggestions) > 0 {
		title += ", with a suggestion"
	}
	for _, suggestion := range found.Suggestions {
		blocks = append(blocks, c.offer("Suggestion", suggestion, found.Cause.File))
	}
	for i, step := range found.Trail {
		blocks = append(blocks, fmt.Sprintf("**%d.** %s: %s\n\n%s", i+1, c.line(step.Location), prose(step.Note), excerptBlock(step.Location)))
	}
	if found.Upstream != "" {
		blocks = append(blocks, "The real tool says:\n\n"+quotation(found.Upstream))
	}
	text := ""
	for _, block := range blocks {
		if len(text)+len(block) > longestDetails {
			return folded(title, text+"`-o text` shows the rest.")
		}
		text += block
	}
	if text == "" {
		text = "There is no line to show."
	}
	return folded(title, text)
}

func quotation(text string) string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		lines = append(lines, "│ "+oneLine(strings.TrimRight(line, "\r\n")))
	}
	return fenced("text", lines)
}

func excerptBlock(at core.Location) string {
	var lines []string
	for text := range strings.Lines(at.Excerpt) {
		number, chars := at.Line+len(lines), []rune(strings.TrimRight(text, "\r\n"))
		from, to := marked(at.Range, number, chars)
		before, inside, after := window(chars, from, to)
		lines = append(lines, fmt.Sprintf("%3d │ %s", number, before+inside+after))
	}
	return fenced("text", lines)
}

func (c Checkout) offer(label string, fix core.Fix, file string) string {
	var lines []string
	for _, line := range fix.Lines {
		if line.File != file {
			file = line.File
			lines = append(lines, "@@ "+oneLine(c.path(file)))
		}
		lines = append(lines, new(Printer).changedLine(line.Added, line.Text))
	}
	return "**" + label + ":** " + prose(withEffect(fix)) + "\n\n" + fenced("diff", lines)
}

func uncheckedSection(unchecked []core.Unchecked) section {
	part := section{title: "Not checked", open: openItems}
	reasons, things := byReason(unchecked)
	for _, why := range reasons {
		// A reason may end in a sample file, which is for the person who runs the command.
		first, _, _ := strings.Cut(why, "\n")
		part.items = append(part.items, "- "+some(things[why], 3, prose)+": "+prose(first)+"\n")
	}
	return part
}

// some lists the first few names, and counts the others.
func some(names []string, most int, markup func(string) string) string {
	var shown []string
	for i, name := range names {
		if more := len(names) - i; i == most && more > 1 {
			return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), more)
		}
		shown = append(shown, markup(name))
	}
	return strings.Join(shown, ", ")
}
