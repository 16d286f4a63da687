package core

import "leadline/core/internal/finding"

// Rule is a kind of mistake.
type Rule struct {
	Name string `json:"name"`
	// Severity is the usual one. A finding is an error whenever a real tool refuses because of it.
	Severity string `json:"severity"`
	Summary  string `json:"summary"`
}

// Rules returns the catalogue of rules, in order of name.
func Rules() []Rule {
	return each(finding.Rules(), func(rule *finding.Rule) Rule {
		return Rule{Name: rule.Name, Severity: string(rule.Severity), Summary: rule.Summary}
	})
}
