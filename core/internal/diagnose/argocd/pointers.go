package argocd

import (
	"slices"
	"strconv"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

var bracketedIndex = source.Pattern(`\[(\d+|\*|)\]`)

// badPointer finds a JSON pointer that no object of a type can have. A field that an object merely lacks may be one
// that the cluster adds, which is what most entries are for.
func badPointer(pointer source.Field, fields *schema.Type) *finding.Finding {
	written := pointer.String()
	if written == "" || strings.ContainsAny(written, "{$") {
		return nil
	}
	meant := bracketedIndex().ReplaceAllString(written, "/$1")
	if !strings.Contains(written, "/") {
		meant = strings.ReplaceAll(strings.TrimPrefix(meant, "."), ".", "/")
	}
	meant = "/" + strings.Trim(meant, "/")
	for _, flat := range []string{"/metadata/annotations/", "/metadata/labels/"} {
		if before, key, found := strings.Cut(meant, flat); found {
			meant = before + flat + strings.ReplaceAll(key, "/", "~1")
		}
	}
	nowhere := func(format string, args ...any) *finding.Finding {
		return finding.New(finding.IgnoredSetting, pointer.At(), "This points at nothing. "+format, args...)
	}
	change := func(to string) finding.Fix {
		return finding.Restores("Change it to "+code(to), yamledit.SetString(pointer, to))
	}
	steps := strings.Split(meant, "/")
	for i := 1; i < len(steps); i++ {
		step, above := steps[i], code(strings.Join(steps[:i], "/")+"/")
		_, notIndex := strconv.Atoi(step)
		switch {
		case step == "*" || step == "" || fields.Form == schema.List && notIndex != nil:
			return nowhere("A JSON pointer has no wildcards, and takes an item of a list only by its number. Use `jqPathExpressions` for that.")
		case fields.Form == schema.Map && fields.Element().Form == schema.String:
			steps = append(steps[:i], strings.Join(steps[i:], "~1"))
		case fields.Form != schema.Object:
			fields = fields.Element()
		case fields.Field(step) != nil:
			fields = fields.Field(step).Type()
		case fields.IsOpen() || fields.InOtherVersion(step) != nil || step == "status":
			fields = schema.Anything()
		default:
			steps[i] = finding.Nearest(step, fields.Names())
			found := nowhere("The kind has no field %s under %s.%s", code(step), above, finding.Suggest(steps[i]))
			if steps[i] != "" {
				found.Offer(change(strings.Join(steps, "/")).GuessIf(!finding.IsTypo(step, steps[i])))
			}
			return found
		}
	}
	if meant = strings.Join(steps, "/"); meant == written {
		return nil
	}
	return nowhere("A JSON pointer has a slash before each step, and `~1` for a slash within a key: %s.", code(meant)).Offer(change(meant))
}

// badExpression finds a JSON pointer, or a path without its first dot, where jq is due.
func badExpression(expression source.Field) *finding.Finding {
	written := expression.String()
	first, _, _ := strings.Cut(written, ".")
	meant := "." + written
	if strings.HasPrefix(written, "/") {
		meant = strings.ReplaceAll(written, "/", ".")
	} else if !slices.Contains([]string{"metadata", "spec", "status", "data"}, first) {
		return nil
	}
	found := finding.New(finding.InvalidArgoField, expression.At(),
		"This is no path of jq, which has a dot before each key, so Argo CD cannot compare the Application with the cluster.")
	if found.Severity = finding.Warning; !strings.ContainsAny(meant, "0123456789~-") {
		found.Offer(finding.Restores("Change it to "+code(meant), yamledit.SetString(expression, meant)))
	}
	return found
}
