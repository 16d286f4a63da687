package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"leadline/core"
)

// object is a piece of SARIF. The format has some fifty types, of which each is written here once.
type object = map[string]any

// mostResults is how many results of a run code scanning keeps. It refuses a log with five times as many.
const mostResults = 5000

// SARIF writes the report as a SARIF 2.1.0 log, for code scanning. A report is not whole after a crash.
func SARIF(out io.Writer, report *core.Report, checkout Checkout, whole bool) error {
	rules, results, notifications := []object{}, []object{}, []object{}
	catalogue := core.Rules()
	for _, rule := range catalogue {
		rules = append(rules, sarifRule(rule))
	}
	findings := gravestFirst(report.Findings)
	if len(findings) > mostResults {
		text := fmt.Sprintf("Left out, as code scanning keeps only %d results: %s.", mostResults, tally(findings[mostResults:]))
		findings, notifications = findings[:mostResults], append(notifications, object{"level": "warning", "message": sarifMessage(text)})
	}
	for _, found := range findings {
		result := checkout.sarifResult(found, report.Deployments)
		result["ruleIndex"] = slices.IndexFunc(catalogue, func(rule core.Rule) bool { return rule.Name == found.Rule })
		results = append(results, result)
	}
	for _, entry := range report.Unchecked {
		notifications = append(notifications, object{"level": "note", "message": sarifMessage("Not checked: " + entry.What + ": " + reason(entry))})
	}
	return JSON(out, object{
		"$schema": "https://json.schemastore.org/sarif-2.1.0.json",
		"version": "2.1.0",
		"runs": []object{{
			"tool":        object{"driver": object{"name": "leadline", "semanticVersion": core.Version, "rules": rules}},
			"columnKind":  "unicodeCodePoints",
			"invocations": []object{{"executionSuccessful": whole, "toolExecutionNotifications": notifications}},
			"results":     results,
		}},
	})
}

func sarifRule(rule core.Rule) object {
	meaning := map[string]string{
		"error":   "As an error, it means that the real tool, the controller or the API server would refuse.",
		"warning": "As a warning, it means that the real tool would silently do something that you did not mean.",
		"info":    "As a note, it needs no action.",
	}[rule.Severity]
	help := rule.Summary + "\n\nRun `leadline check` to see the way from the cause to its effect, and `leadline fix` to apply the proved fixes."
	if rule.Severity != "error" {
		help += " If it is meant, write `# leadline:ignore " + rule.Name + "` on the line. That does not silence an error."
	}
	return object{
		"id":                   rule.Name,
		"name":                 rule.Name,
		"shortDescription":     sarifMessage(rule.Summary),
		"fullDescription":      sarifMessage(rule.Summary + " " + meaning),
		"help":                 object{"text": sarifMessage(help)["text"], "markdown": sarifMessage(help)["text"]},
		"defaultConfiguration": object{"level": sarifLevel(rule.Severity)},
		"properties":           object{"problem.severity": strings.Replace(rule.Severity, "info", "recommendation", 1)},
	}
}

func (c Checkout) sarifResult(found core.Finding, deployments []core.Deployment) object {
	// Code scanning shows neither fixes nor properties, so the message tells of them.
	text := message(found) + remarks(found)
	file, exact := c.anchor(found, deployments)
	if !exact && found.Cause.File != "" {
		text = place(c.named(found.Cause)) + ": " + text
	}
	// Code scanning refuses the whole log if one result names no file.
	cause := sarifPlace(cmp.Or(file, found.Cause.File, "."), found.Cause, exact)
	result := object{
		"ruleId":    found.Rule,
		"level":     sarifLevel(found.Severity),
		"message":   sarifMessage(text),
		"locations": []object{{"physicalLocation": cause}},
		// This is the only key that code scanning reads.
		"partialFingerprints": object{"primaryLocationLineHash": found.Fingerprint + ":1"},
	}
	if len(found.Trail) > 0 {
		result["relatedLocations"], result["codeFlows"] = c.sarifTrail(found, cause)
	}
	if found.Upstream != "" {
		result["properties"] = object{"upstream": found.Upstream}
	}
	if fixes := c.sarifFixes(found); fixes != nil {
		result["fixes"] = fixes
	}
	return result
}

// sarifTrail gives the trail twice: editors list related locations, and code scanning shows only a code flow.
// A step that is in no file, such as rendered output, stays on the place before it.
func (c Checkout) sarifTrail(found core.Finding, at object) (related, flows []object) {
	flow := []object{{"location": object{"physicalLocation": at, "message": sarifMessage(message(found))}}}
	for i, step := range found.Trail {
		file, exact := c.file(step.Location)
		if file != "" {
			at = sarifPlace(file, step.Location, exact)
		}
		if first, _, _ := strings.Cut(step.Excerpt, "\n"); !exact {
			step.Note += " (" + strings.TrimSuffix(place(c.named(step.Location))+": "+shortened(strings.TrimSpace(first)), ": ") + ")"
		}
		related = append(related, object{"id": i + 1, "physicalLocation": at, "message": sarifMessage(step.Note)})
		flow = append(flow, object{"location": object{"physicalLocation": at, "message": sarifMessage(step.Note)}})
	}
	return related, []object{{"threadFlows": []object{{"locations": flow}}}}
}

// sarifFixes marks each suggestion, since SARIF has only one list for all that a person can apply.
func (c Checkout) sarifFixes(found core.Finding) (fixes []object) {
	if changes := c.sarifChanges(found.Fix); changes != nil {
		fixes = append(fixes, object{"description": sarifMessage(withEffect(*found.Fix)), "artifactChanges": changes})
	}
	for _, suggestion := range found.Suggestions {
		if changes := c.sarifChanges(&suggestion); changes != nil {
			fixes = append(fixes, object{
				"description": sarifMessage("Suggestion: " + withEffect(suggestion)), "artifactChanges": changes, "properties": object{"suggestion": true},
			})
		}
	}
	return fixes
}

// sarifPlace always has a region, which code scanning requires: the file's start, where the lines count elsewhere.
func sarifPlace(file string, at core.Location, exact bool) object {
	if !exact {
		at = core.Location{Range: core.Range{Line: 1, Column: 1, EndLine: 1, EndColumn: 1}}
	}
	physical := object{"artifactLocation": sarifArtifact(file), "region": sarifRegion(at.Range)}
	// A context must hold all of the region, and more.
	lines := strings.Split(at.Excerpt, "\n")
	hasMore := at.Column > 1 || at.EndColumn <= utf8.RuneCountInString(lines[len(lines)-1])
	if at.Excerpt != "" && len(at.Excerpt) <= longestProse && at.Line+len(lines)-1 == at.EndLine && hasMore {
		physical["contextRegion"] = object{"startLine": at.Line, "endLine": at.EndLine, "snippet": object{"text": at.Excerpt}}
	}
	return physical
}

// sarifChanges leaves out a fix that a viewer could not apply rightly: one with masked text, a change of encoding,
// or an edit of something that is no file.
func (c Checkout) sarifChanges(fix *core.Fix) []object {
	if fix == nil || fix.Masked {
		return nil
	}
	var files []string
	replacements := map[string][]object{}
	for _, edit := range fix.Edits {
		if _, exists := c(edit.File); !exists || edit.Encoding != "" {
			return nil
		}
		if replacements[edit.File] == nil {
			files = append(files, edit.File)
		}
		replacement := object{"deletedRegion": sarifRegion(edit.Range), "insertedContent": object{"text": edit.Text}}
		replacements[edit.File] = append(replacements[edit.File], replacement)
	}
	var changes []object
	for _, file := range files {
		changes = append(changes, object{"artifactLocation": sarifArtifact(c.path(file)), "replacements": replacements[file]})
	}
	return changes
}

func sarifArtifact(file string) object {
	uri := url.URL{Path: file}
	if filepath.IsAbs(file) {
		uri = url.URL{Scheme: "file", Path: path.Join("/", file)}
	}
	return object{"uri": uri.String()}
}

func sarifRegion(at core.Range) object {
	return object{"startLine": at.Line, "startColumn": at.Column, "endLine": at.EndLine, "endColumn": at.EndColumn}
}

func sarifLevel(severity string) string { return strings.Replace(severity, "info", "note", 1) }

// sarifMessage escapes what SARIF would take for a placeholder, {0}, or for a link, [text](target).
func sarifMessage(text string) object {
	text = strings.NewReplacer("{", "{{", "}", "}}").Replace(HarmlessLines(text))
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": text}
}
