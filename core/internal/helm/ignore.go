package helm

import (
	"path"
	"strings"

	"leadline/core/internal/source"
)

// ignoreRule is a line of .helmignore.
type ignoreRule struct {
	at                              source.Span
	pattern                         string
	negated, foldersOnly, wholePath bool
}

type ignoreRules []ignoreRule

// parseIgnore reads .helmignore, which may be nil.
func parseIgnore(file *source.File) (ignoreRules, *Failure) {
	var rules ignoreRules
	for number := 1; file != nil && !file.Encoding().IsUTF16() && number <= file.Lines(); number++ {
		rule := ignoreRule{at: file.Line(number).Trimmed()}
		text := strings.TrimSpace(rule.at.Text())
		if text == "" || text[0] == '#' {
			continue
		}
		if strings.Contains(text, "**") {
			return nil, fail(StageLoad, Invalid, rule.at, "double-star (**) syntax is not supported",
				"`.helmignore` does not know `**`; a pattern with no `/` already matches in every folder")
		}
		if _, err := path.Match(strings.ReplaceAll(text, "/", "_"), ""); err != nil {
			return nil, fail(StageLoad, Invalid, rule.at, err.Error(), "%s is not a valid pattern of file names", code(text))
		}
		text, rule.negated = strings.CutPrefix(text, "!")
		text, rule.foldersOnly = strings.CutSuffix(text, "/")
		rule.pattern, rule.wholePath = strings.TrimPrefix(text, "/"), strings.Contains(text, "/")
		rules = append(rules, rule)
	}
	return append(rules, ignoreRule{pattern: "templates/.?*", wholePath: true}), nil
}

// dropping returns the rule that leaves a path out, or nil. A negated rule leaves out all that it does not match.
func (rules ignoreRules) dropping(name string, isDir bool) *ignoreRule {
	for i, rule := range rules {
		subject := name
		if !rule.wholePath {
			subject = path.Base(name)
		}
		matches := isDir || !rule.foldersOnly
		if matches {
			matches, _ = path.Match(rule.pattern, subject)
		}
		if matches != rule.negated {
			return &rules[i]
		}
	}
	return nil
}

func (r *ignoreRule) hidesChart() *Failure {
	advice := "make the pattern narrower"
	if r.negated {
		advice = "in `.helmignore`, a pattern with `!` leaves out everything that it does not match"
	}
	return fail(StageLoad, Invalid, r.at, "Chart.yaml file is missing",
		"%s hides `Chart.yaml` from Helm: %s", code(r.at.Text()), advice)
}
