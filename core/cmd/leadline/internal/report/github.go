package report

import (
	"fmt"
	"io"
	"strings"

	"leadline/core"
)

// mostAnnotations is how many of each severity GitHub shows for one step.
const mostAnnotations = 10

// GitHub writes workflow commands, which GitHub Actions shows as annotations on the lines of a pull request.
func GitHub(out io.Writer, report *core.Report, checkout Checkout) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	written := map[string]int{"info": len(report.Unchecked)}
	for _, found := range report.Findings {
		written[found.Severity]++
		var properties []string
		if file, exact := checkout.anchor(found, report.Deployments); file != "" {
			properties = append(properties, "file="+property.Replace(HarmlessLines(file)))
			if exact {
				properties = append(properties, annotatedRange(found.Cause.Range))
			}
		}
		properties = append(properties, "title="+property.Replace("leadline: "+found.Rule))
		command := strings.Replace(found.Severity, "info", "notice", 1)
		fmt.Fprintf(out, "::%s %s::%s\n", command, strings.Join(properties, ","), data.Replace(HarmlessLines(annotation(found, checkout))))
	}
	for _, entry := range report.Unchecked {
		fmt.Fprintf(out, "::notice title=leadline%%3A not checked::%s\n", data.Replace(HarmlessLines(entry.What+": "+reason(entry))))
	}
	if max(written["error"], written["warning"], written["info"]) > mostAnnotations {
		fmt.Fprintf(out, "GitHub annotates only %d of each severity. This log has them all.\n", mostAnnotations)
	}
	(&Printer{Out: out}).summary(report)
}

func annotatedRange(at core.Range) string {
	// GitHub takes columns only within one line, and counts the last one in.
	if at.EndLine > at.Line {
		return fmt.Sprintf("line=%d,endLine=%d", at.Line, at.EndLine)
	}
	return fmt.Sprintf("line=%d,endLine=%d,col=%d,endColumn=%d", at.Line, at.Line, at.Column, max(at.Column, at.EndColumn-1))
}

// annotation names the cause too, because the log shows only this text.
func annotation(found core.Finding, checkout Checkout) string {
	text := message(found)
	if found.Cause.File != "" {
		text = place(checkout.named(found.Cause)) + ": " + text
	}
	for i, step := range found.Trail {
		text += fmt.Sprintf("\n%d. %s (%s)", i+1, step.Note, place(checkout.named(step.Location)))
	}
	return text + remarks(found)
}

// remarks gives the lines that follow a finding's message and trail.
func remarks(found core.Finding) (text string) {
	if len(found.Deployments) > 1 || len(found.Owners) > 0 {
		text += "\nAffects: " + affected(found)
	}
	if found.Trigger != "" {
		text += "\nWith these values:\n" + strings.TrimSpace(found.Trigger)
	}
	if found.Upstream != "" {
		text += "\nThe real tool says: " + strings.TrimSpace(found.Upstream)
	}
	if found.Fix != nil {
		text += "\nFix, with " + fixCommand([]core.Finding{found}) + ": " + withEffect(*found.Fix)
	}
	for _, suggestion := range found.Suggestions {
		text += "\nSuggestion: " + withEffect(suggestion)
	}
	return text
}

func withEffect(fix core.Fix) string { return strings.TrimSuffix(fix.Title, ".") + ". " + fix.Effect }
