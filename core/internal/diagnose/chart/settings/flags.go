package settings

import (
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// commaHint explains an unread key of a flag by the comma before it. It reports whether it could.
func (f *finder) commaHint(found *finding.Finding, setting *evidence.Setting) bool {
	var before *evidence.Setting
	for _, flag := range f.Flags() {
		if setting.Node == nil && flag.File == setting.File && flag.At.End+len(",") == setting.At.Start {
			before = flag
		}
	}
	switch key, _ := setting.Path[0].(string); {
	case before == nil:
		return false
	case strings.HasPrefix(key, " "):
		found.Message += " The space after the comma is a part of the key: remove it."
	case finding.ShapeOf(f.ValueOf(before)) == finding.String && len(setting.Path) == 1:
		found.Message += " The comma before it ends the value of " + code(before.Name()) + ". If that goes on, write `\\,`."
		found.Then(before.At, "this is all that it gets")
	default:
		return false
	}
	return true
}

// FlagAdvice says how a flag's syntax has given a setting another shape than is wanted, or is "".
func FlagAdvice(setting *evidence.Setting, value any, wanted finding.Shape) string {
	text, _ := value.(string)
	switch {
	case setting.Node != nil || setting.File.Role != source.Argument:
	case finding.ShapeOf(value) == finding.Map && wanted.IsScalar():
		return " Each dot starts a level: write `\\.` for one within a key."
	case strings.HasPrefix(text, "[") && wanted == finding.Sequence:
		return " Here a list is written `{a,b}`."
	}
	return ""
}
