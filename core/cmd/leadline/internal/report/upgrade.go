package report

import (
	"slices"

	"leadline/core"
)

// Upgrade writes what was carried, or would be, then what is left, the changed defaults, and a summary.
func (p *Printer) Upgrade(result *core.Upgrade, written bool) {
	isCarried := func(found core.Finding) bool { return found.Fix != nil }
	verb := map[bool]string{true: "Carried", false: "Would carry"}[written]
	carried := countWhere(result.Findings, isCarried)
	for _, found := range result.Findings {
		if isCarried(found) {
			p.sentence(p.paint(bold, place(found.Cause)+": ")+p.paint(green.bold(), "carried:")+" ", 0, "", found.Message)
		}
	}
	if carried > 0 {
		p.line()
	}
	left := slices.DeleteFunc(slices.Clone(result.Findings), isCarried)
	p.Findings(left)
	if len(result.Defaults) > 0 {
		p.line(p.paint(bold, "Changed defaults that alter the output:"))
		for _, changed := range result.Defaults {
			p.line("  ", p.paint(cyan, Harmless(changed.Path)), ": ", p.paint(red, shortened(literal(changed.Before))), " → ", p.paint(green, shortened(literal(changed.After))))
			p.sentence("    ", 4, "    ", changed.Effect)
		}
		p.line()
	}
	p.Unchecked(result.Unchecked)
	switch number := countWhere(left, func(found core.Finding) bool { return found.Severity != "info" }); {
	case number > 0 && carried == 0:
		p.Say("%s left for you.", count(number, "finding is", "findings are"))
	case number > 0:
		p.Say("%s %s. %s left for you.", verb, count(carried, "setting", "settings"), count(number, "finding is", "findings are"))
	case !result.Complete:
		p.Say("%s %s, but not all could be checked.", verb, count(carried, "setting", "settings"))
	case carried > 0 && len(result.Defaults) > 0:
		p.Say("%s %s. %s the output.", verb, count(carried, "setting", "settings"), count(len(result.Defaults), "changed default alters", "changed defaults alter"))
	case len(result.Defaults) > 0:
		p.Say("No setting needs to be carried, but %s the output.", count(len(result.Defaults), "changed default alters", "changed defaults alter"))
	case carried > 0:
		p.Say("%s %s, and nothing is left.", verb, count(carried, "setting", "settings"))
	default:
		p.Say("The values work with the new version as they are.")
	}
}
