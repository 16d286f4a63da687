package report_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
	"leadline/core/cmd/leadline/internal/report"
)

func asGiven(name string) (string, bool) { return name, true }

func comment(full *core.Report) string {
	var out strings.Builder
	report.Markdown(&out, full, asGiven)
	return out.String()
}

// In these tables ´ stands for a backtick.
func TestACommentKeepsTextAsText(t *testing.T) {
	for message, want := range map[string]string{
		"Is ´a b´'s port (´80´) over 1.5?":      "Is ´a b´'s port (´80´) over 1.5?",
		"Ask @team, see #12 or GH-12.":          "Ask ´@team´, see ´#12´ or ´GH-12´.",
		"At www.example.com, or https://a.test": "At ´www.example.com´, or ´https://a.test´",
		"![a](b) <img src=x> </details> &amp;":  "´![a](b´) ´<img´ ´src=x>´ ´</details>´ ´&amp´;",
		"*a* _b_ ~c~ $d$ | :tada: \\ 5f3a9c1":   "´*a*´ ´_b_´ ´~c~´ ´$d$´ ´|´ ´:tada´: ´\\´ ´5f3a9c1´",
		"´a´b´ @team ´":                         "´´ ´a´b´ @team ´ ´´",
		"one ´ @team":                           "one ´´ ´ ´´ ´@team´",
		"´a´´b´ ´´´":                            "´´´ ´a´´b´ ´´´ ´´´´ ´´´ ´´´´",
		"first\n/merge\r\x1b[2J\u202e":          "first ´/merge<U+000D><U+001B>[2J<U+202E>´",
	} {
		found := core.Finding{Rule: "limit", Severity: "error", Message: strings.ReplaceAll(message, "´", "`")}
		assert.Contains(t, comment(&core.Report{Findings: []core.Finding{found}}), "\n**Error**: "+strings.ReplaceAll(want, "´", "`")+"\n")
	}
}

func TestNoLineOfACommentStartsWithThePersonsText(t *testing.T) {
	const hostile = "/merge\n```\n::error::x\n</details>@team"
	place := at(hostile, 1, 1, 4, 2, hostile)
	text := comment(&core.Report{
		Findings: []core.Finding{{
			Rule: "limit", Severity: "error", Message: hostile, Cause: place, Upstream: hostile, Deployments: []string{hostile, "b"},
			Trail: []core.Step{{Location: place, Note: hostile}},
			Fix:   &core.Fix{Title: hostile, Effect: hostile, Lines: []core.ChangedLine{{File: "a\n" + hostile, Text: "```"}}},
		}},
		Coverage:  core.Coverage{Checked: 2, Total: 2},
		Unchecked: []core.Unchecked{{What: hostile, Why: hostile}},
	})
	assert.NotRegexp(t, "(?m)^\\s*(/|::|```$|</details>.)", text)
	assert.Contains(t, text, "````text\n  1 │ /merge\n  2 │ ```\n")
}

func crowded(findings int) *core.Report {
	full := &core.Report{}
	for i := range findings {
		full.Findings = append(full.Findings, core.Finding{
			Rule: "limit", Severity: "warning", Message: fmt.Sprintf("Number %d %s.", i, strings.Repeat("größe ", 20)),
			Cause: at("a.yaml", i+1, 1, i+1, 2, strings.Repeat("x", 5000)),
		})
		full.Unchecked = append(full.Unchecked, core.Unchecked{What: "Thing", Why: fmt.Sprint("reason ", i)})
	}
	full.Findings[findings-1].Severity = "error"
	return full
}

func TestALongCommentIsCutAtWholeFindings(t *testing.T) {
	text := comment(crowded(900))
	assert.Less(t, len(text), 65536/2)
	assert.Contains(t, text, "**Error** at `a.yaml:900`")
	assert.Contains(t, text, "#### Not checked\n\n- Thing: reason 0\n")
	assert.Equal(t, strings.Count(text, "<details>"), strings.Count(text, "</details>"))
	left := regexp.MustCompile(`Left out, to fit in a comment: (\d+) warnings`).FindStringSubmatch(text)
	require.NotNil(t, left)
	assert.Equal(t, strconv.Itoa(899-strings.Count(text, "**Warning**")), left[1])
}

func TestSARIFKeepsTheGravestResults(t *testing.T) {
	var out strings.Builder
	require.NoError(t, report.SARIF(&out, crowded(5002), asGiven, true))
	var log struct {
		Runs []struct{ Results []struct{ Level string } }
	}
	require.NoError(t, json.Unmarshal([]byte(out.String()), &log))
	require.Len(t, log.Runs[0].Results, 5000)
	assert.Equal(t, "error", log.Runs[0].Results[0].Level)
	assert.Contains(t, out.String(), "keeps only 5000 results: 2 warnings.")
}
