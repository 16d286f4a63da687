package core_test

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

const rulesPage = "../docs/rules.md"

const rulesIntroduction = `# Rules

<!-- Generated from the catalogue and the scenarios by "make docs". -->

An **error** is something that Helm, Argo CD, Kustomize or the API server would refuse. A **warning** is something that
they would silently do, and that you did not mean. The rest is **info**. The table gives each rule's usual severity: a
mistake is an error whenever it leads to a refusal, and info where it lies in a packed chart and does no harm.

To silence a warning, put ` + "`# leadline:ignore RULE`" + ` on its line or on the line above (in a template,
` + "`{{/* leadline:ignore RULE */}}`" + `), or pass ` + "`--ignore RULE`" + `. Errors cannot be silenced.

| Rule | Severity | Meaning |
|---|---|---|
`

// TestRulesPage holds docs/rules.md to the catalogue, and each of its examples to what the engine says today.
func TestRulesPage(t *testing.T) {
	examples := map[string]*scenario{}
	for _, s := range scenarios(t) {
		if examples[s.example] == nil || strings.Contains(s.path, "helm") {
			examples[s.example] = s
		}
	}
	var table, sections strings.Builder
	for _, rule := range core.Rules() {
		fmt.Fprintf(&table, "| [%s](#%[1]s) | %s | %s |\n", rule.Name, rule.Severity, rule.Summary)
		if assert.NotNil(t, examples[rule.Name], "no scenario is marked as the example of %s", rule.Name) {
			fmt.Fprintf(&sections, "\n## %s\n\n%s\n\n%s", rule.Name, rule.Summary, example(t, examples[rule.Name]))
		}
	}
	page := rulesIntroduction + table.String() + sections.String()
	if updating {
		require.NoError(t, os.WriteFile(rulesPage, []byte(page), 0o644))
		return
	}
	written, err := os.ReadFile(rulesPage)
	require.NoError(t, err)
	assert.Equal(t, page, string(written), "make docs rewrites the page")
}

// example shows the lines around the cause of a scenario's finding, and what is said of them.
func example(t *testing.T, s *scenario) string {
	const reach = 5
	engine := s.checker(t)
	report, err := engine.Check(s.request)
	require.NoError(t, err)
	if s.example == "migration" {
		migration, err := engine.Migrate(s.request)
		require.NoError(t, err)
		report.Findings = migration.Findings
	}
	at := slices.IndexFunc(report.Findings, func(found core.Finding) bool { return found.Rule == s.example })
	require.GreaterOrEqual(t, at, 0, "%s has no finding of its rule", s.path)
	found := report.Findings[at]

	var text strings.Builder
	if content, err := engine.Read(found.Cause.File); err == nil && found.Cause.Excerpt != "" && utf8.Valid(content) {
		lines := strings.Split(strings.TrimRight(string(content), "\n"), "\n")
		fmt.Fprintf(&text, "```text\n%s\n", path.Clean(found.Cause.File))
		for number := max(1, found.Cause.Line-reach); number <= min(len(lines), found.Cause.Line+reach/2); number++ {
			mark := map[bool]string{true: ">", false: " "}[number == found.Cause.Line]
			text.WriteString(strings.TrimRight(fmt.Sprintf("%s %2d | %s", mark, number, lines[number-1]), " \r") + "\n")
		}
		text.WriteString("```\n\n")
	}
	fmt.Fprintf(&text, "> %s\n", strings.ReplaceAll(found.Message, "\n", "\n> "))
	if found.Fix != nil {
		fmt.Fprintf(&text, ">\n> Fix: %s\n", found.Fix.Title)
	}
	return text.String()
}
