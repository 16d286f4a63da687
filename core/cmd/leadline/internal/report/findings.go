package report

import (
	"fmt"
	"strings"

	"leadline/core"
)

const (
	// fullNotes is how many findings of severity info get more than one line. Popular charts have dozens.
	fullNotes = 5
	// longestUpstream is how many lines of the real tool's message are shown.
	longestUpstream = 12
)

func severityStyle(severity string) style {
	switch severity {
	case "error":
		return red
	case "warning":
		return yellow
	}
	return blue
}

// Report writes the findings, what was not checked, and a summary.
func (p *Printer) Report(report *core.Report) {
	p.manyDeployments = report.Coverage.Total > 1
	p.Findings(report.Findings)
	p.Unchecked(report.Unchecked)
	p.branches(report.Branches)
	p.summary(report)
}

// Findings writes each finding with its excerpt, its trail, the real tool's words and its fix.
func (p *Printer) Findings(findings []core.Finding) {
	notes := 0
	for _, found := range findings {
		if found.Severity == "info" {
			notes++
		}
		p.headline(found)
		if found.Severity != "info" || notes <= fullNotes {
			p.details(found)
			p.line()
		}
	}
	if notes > fullNotes {
		p.line()
	}
}

func (p *Printer) headline(found core.Finding) {
	where, kind := "", fmt.Sprintf("%s[%s]:", found.Severity, found.Rule)
	if found.Cause.File != "" {
		where = place(found.Cause) + ": "
	}
	lead := p.paint(bold, where) + p.paint(severityStyle(found.Severity).bold(), kind) + " "
	if p.Width > 0 {
		p.line(lead)
		p.sentence("  ", 2, "  ", message(found))
	} else {
		p.sentence(lead, 0, "", message(found))
	}
}

func (p *Printer) details(found core.Finding) {
	if found.Cause.Excerpt != "" {
		p.line()
		p.excerpt(found.Cause, severityStyle(found.Severity))
	}
	p.trigger(found.Trigger)
	if len(found.Trail) > 0 {
		p.line()
		p.steps(found.Trail)
	}
	if p.manyDeployments && reachesFurther(found) {
		p.line()
		p.sentence("  "+p.paint(bold, "Affects:")+" ", len("  Affects: "), "       ", affected(found))
	}
	if found.Upstream != "" {
		p.line()
		p.line("  ", p.paint(bold, "The real tool says:"))
		lines := strings.Split(strings.TrimSpace(found.Upstream), "\n")
		for _, text := range lines[:min(len(lines), longestUpstream)] {
			for _, row := range p.wrap(Harmless(strings.TrimSuffix(text, "\r")), gutterWidth, gutterWidth) {
				p.gutter("", row)
			}
		}
		if len(lines) > longestUpstream {
			p.gutter("…", "")
		}
	}
	if found.Fix != nil {
		p.offer(green, "Fix:", *found.Fix, found.Cause.File)
	}
	for _, suggestion := range found.Suggestions {
		p.offer(yellow, "Suggestion:", suggestion, found.Cause.File)
	}
}

func (p *Printer) offer(colour style, label string, fix core.Fix, file string) {
	p.line()
	p.sentence("  "+p.paint(colour.bold(), label)+" ", len(label)+3, "       ", fix.Title)
	p.smallDiff(fix.Lines, file)
	p.sentence("  "+p.paint(bold, "Effect:")+" ", len("  Effect: "), "       ", fix.Effect)
}

func (p *Printer) steps(steps []core.Step) {
	for i, step := range steps {
		number := fmt.Sprintf("%3d.", i+1)
		p.sentence(p.paint(blue.bold(), number)+" ", len(number)+1, "     ", step.Note)
		p.line("     ", p.paint(faint, place(step.Location)))
		p.excerpt(step.Location, blue)
	}
}

// Fixed lists the fixes that were applied, or that would be.
func (p *Printer) Fixed(repair *core.Repair, applied bool) {
	if len(repair.Fixed) == 0 {
		p.line("Nothing to fix.")
		return
	}
	verb, total := "fixed", "Applied"
	if !applied {
		verb, total = "would fix", "Would apply"
	}
	for _, found := range repair.Fixed {
		where, kind := place(found.Cause)+": ", fmt.Sprintf("%s[%s]:", verb, found.Rule)
		p.sentence(p.paint(bold, where)+p.paint(green.bold(), kind)+" ", columns(where+kind)+1, "  ", found.Fix.Title)
		p.sentence("  ", 2, "  ", found.Fix.Effect)
	}
	p.line(total, " ", count(len(repair.Fixed), "fix", "fixes"), " in ", count(len(repair.Changes), "file", "files"), ".")
}
