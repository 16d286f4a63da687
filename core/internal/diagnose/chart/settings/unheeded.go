package settings

import (
	"regexp"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// The slips of this file are values that the chart reads, and does not take as they are meant.

var actionAboutRelease = source.Pattern(
	`\{\{-? *(?:\$?\.(?:Release|Chart)\.[A-Z]\w+|\$?\.Values((?:\.\w+)+)|include "([^"]+)")[^{}\n]*\}\}`,
)

// unrendered finds an action about the release that is in a value, and reaches one of Kubernetes' own objects as text.
func (f *finder) unrendered(setting *evidence.Setting) {
	// In an Application's own values, braces have often been escaped on purpose, to be seen in the output.
	if !setting.User || setting.File.Role != source.Written {
		return
	}
	action := actionAboutRelease().FindStringSubmatch(setting.Node.Text)
	if action == nil || f.equalsDefault(setting) {
		return
	}
	// Other programs have a .Values too.
	path, _ := source.ParsePath(strings.TrimPrefix(action[1], "."))
	_, isSet := path.In(f.Result.Values)
	if _, isDefined := f.Result.Set.Lookup(action[2]); !isSet && action[1] != "" || !isDefined && action[2] != "" {
		return
	}
	// Quoting changes what follows a quote.
	start, _, _ := strings.Cut(action[0], `"`)
	for _, seen := range f.appearances(setting, start) {
		if !seen.isInBuiltInField() {
			continue
		}
		found := finding.New(finding.UnrenderedValue, setting.At,
			"%s reaches the output as it is written. Helm runs a value as a template only where the chart gives it to `tpl`, "+
				"and the chart does not do so with %s.", code(action[0]), code(setting.Name()))
		found.Trail = append(f.Steps(evidence.Way(seen.piece), source.Span{}, "prints it"), finding.Step{At: seen.at, Note: "the output"})
		f.add(found)
		return
	}
}

// isInBuiltInField leaves out custom resources and embedded files, which may hold another chart's values.
func (a appearance) isInBuiltInField() bool {
	return slices.ContainsFunc(a.at.File.YAML().Documents, func(document *source.Node) bool {
		kind, node := document.Get("kind"), document.Covering(a.at.Start)
		return kind != nil && len(schema.KindsNamed(kind.Text)) > 0 && node.Span.Contains(a.at) && !strings.Contains(node.Text, "\n")
	})
}

// curlyQuotes finds a value in the quotes that a word processor puts for straight ones.
func (f *finder) curlyQuotes(setting *evidence.Setting) {
	inner := regexp.MustCompile(`^(?:[“”]([^“”]*)[“”]|[‘’]([^‘’]*)[‘’])$`).FindStringSubmatch(setting.Node.Text)
	if inner == nil {
		return
	}
	found := finding.New(finding.ChangedScalar, setting.At, "YAML does not take curly quotes for quotes, so they become a part of %s.",
		code(setting.Name()))
	f.add(found.Offer(finding.Restores("Use straight quotes", yamledit.SetValue(setting.Node, source.Quote(inner[1]+inner[2])))))
}
