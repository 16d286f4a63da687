package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"leadline/core"
)

// severities are in order of gravity, each with its words for one finding and for several.
var severities = [][3]string{{"error", "error", "errors"}, {"warning", "warning", "warnings"}, {"info", "info finding", "info findings"}}

func gravestFirst(findings []core.Finding) (sorted []core.Finding) {
	for _, kind := range severities {
		sorted = append(sorted, slices.DeleteFunc(slices.Clone(findings), func(f core.Finding) bool { return f.Severity != kind[0] })...)
	}
	return sorted
}

func (p *Printer) tally(findings []core.Finding) (parts []string) {
	for _, kind := range severities {
		if number := countWhere(findings, func(f core.Finding) bool { return f.Severity == kind[0] }); number > 0 {
			parts = append(parts, p.paint(severityStyle(kind[0]).bold(), count(number, kind[1], kind[2])))
		}
	}
	return parts
}

func tally(findings []core.Finding) string { return strings.Join(new(Printer).tally(findings), ", ") }

func (p *Printer) summary(report *core.Report) {
	p.coverage(report.Coverage)
	p.line(p.verdict(report), p.fixable(report.Findings))
}

func (p *Printer) verdict(report *core.Report) string {
	parts := p.tally(report.Findings)
	if !slices.ContainsFunc(report.Findings, func(f core.Finding) bool { return f.Severity != "info" }) {
		parts = slices.Insert(parts, 0, p.paint(green.bold(), map[bool]string{false: "No problems found", true: "No new problems found"}[report.Base != nil]))
	}
	if base := report.Base; base != nil && base.Old > 0 {
		parts = append(parts, count(base.Old, "older finding", "older findings")+" left out")
	}
	if base := report.Base; base != nil && base.Unchanged > 0 {
		parts = append(parts, count(base.Unchanged, "deployment", "deployments")+" unchanged")
	}
	if number := len(report.Unchecked); number > 0 {
		parts = append(parts, count(number, "thing", "things")+" not checked")
	}
	if report.Known > 0 {
		parts = append(parts, count(report.Known, "finding", "findings")+" of the baseline left out")
	}
	if report.Excluded > 0 {
		parts = append(parts, count(report.Excluded, "finding", "findings")+" in excluded files left out")
	}
	return strings.Join(parts, ", ") + "."
}

func (p *Printer) fixable(findings []core.Finding) string {
	if number := countWhere(findings, func(f core.Finding) bool { return f.Fix != nil && f.Severity != "info" }); number > 0 {
		return " " + p.paint(cyan, fixCommand(findings)) + " can fix " + strconv.Itoa(number) + "."
	}
	return ""
}

func countWhere(findings []core.Finding, matches func(core.Finding) bool) (number int) {
	for _, found := range findings {
		if matches(found) {
			number++
		}
	}
	return number
}

// unlocks says what a deployment lacks, by the input that it needs.
var unlocks = map[string]string{
	"argocdCm":      "the argocd-cm ConfigMap (`--argocd-cm`)",
	"chart":         "a chart that is not at hand (`--fetch`)",
	"clusters":      "the list of clusters (`--clusters`)",
	"generatorData": "a generator's data (`--generator-data`)",
	"kubeVersion":   "your cluster's version (`--kube-version`)",
	"repository":    "another repository (`--fetch`)",
}

func covered(coverage core.Coverage) string {
	return fmt.Sprintf("%d of %s checked", coverage.Checked, count(coverage.Total, "deployment", "deployments"))
}

func (p *Printer) coverage(coverage core.Coverage) {
	if len(coverage.Rest) == 0 {
		p.line(covered(coverage), ".")
		return
	}
	p.line(p.paint(yellow.bold(), covered(coverage)), ". Of the rest:")
	for _, gap := range coverage.Rest {
		p.sentence("  - ", 4, "    ", lacking(gap, "above"))
	}
}

func lacking(gap core.Gap, where string) string {
	if unlocks[gap.Needs] == "" {
		return count(gap.Count, "is", "are") + " left out for a reason given " + where + ", or by an error that is set aside"
	}
	return count(gap.Count, "needs ", "need ") + unlocks[gap.Needs]
}

// reachesFurther reports whether a finding affects any deployment but the file that it stands in.
func reachesFurther(found core.Finding) bool {
	return len(found.Deployments) > 0 && !slices.Equal(found.Deployments, []string{found.Cause.File})
}

// affected lists the first few deployments of a finding.
func affected(found core.Finding) string {
	const most = 3
	ids := found.Deployments
	if len(ids) <= most+1 {
		return strings.Join(ids, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(ids[:most], "; "), len(ids)-most)
}

// Saved says what a new baseline holds.
func (p *Printer) Saved(name string, findings int, coverage core.Coverage) {
	p.Say("Saved %s in `%s`, with %s.", count(findings, "finding", "findings"), name, covered(coverage))
}
