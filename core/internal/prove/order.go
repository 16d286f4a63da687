package prove

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

var urgency = map[finding.Severity]int{finding.Error: 0, finding.Warning: 1, finding.Info: 2}

// identity is the same for one mistake, whichever deployment meets it.
type identity struct {
	rule    *finding.Rule
	cause   source.Span
	subject string
}

// Arrange drops repeated and silenced findings, and puts the one to fix first in front. Within a severity, the
// order of the stages stands.
func Arrange(findings []*finding.Finding, ignore []string) []*finding.Finding {
	seen := map[identity]bool{}
	kept := slices.Clone(findings)
	slices.SortStableFunc(kept, func(a, b *finding.Finding) int { return urgency[a.Severity] - urgency[b.Severity] })
	return slices.DeleteFunc(kept, func(f *finding.Finding) bool {
		id := identify(f)
		repeated := seen[id]
		seen[id] = true
		return repeated || f.Severity != finding.Error && (slices.Contains(ignore, f.Rule.Name) || silenced(f))
	})
}

const ignoreMark = "leadline:ignore"

type markKey struct{}

// silenced looks for a comment that names the rule, on the cause's line or alone on the line above it.
func silenced(f *finding.Finding) bool {
	cause := f.Cause.Outermost()
	if cause.IsZero() || !source.Memo(cause.File, markKey{}, func() bool { return strings.Contains(cause.File.Text(), ignoreMark) }) {
		return false
	}
	for _, number := range []int{cause.Line(), cause.Line() - 1} {
		before, rules, _ := strings.Cut(cause.File.Line(number).Text(), ignoreMark)
		before = strings.TrimSpace(before)
		isComment := strings.HasSuffix(before, "#") || strings.HasSuffix(before, "/*")
		isAlone := strings.Trim(before, "#{-/* ") == ""
		names := strings.FieldsFunc(rules, func(char rune) bool { return strings.ContainsRune(" \t,*", char) })
		if isComment && (isAlone || number == cause.Line()) && slices.Contains(names, f.Rule.Name) {
			return true
		}
	}
	return false
}
