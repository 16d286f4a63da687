package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/diagnose/reshape"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl/static"
	"leadline/core/internal/yamledit"
)

// reshape lists the ways to give a value one of some shapes that keep what it says.
func (q *inquiry) reshape(setting *evidence.Setting, wanted []finding.Shape) (fixes []finding.Fix) {
	node := setting.Node
	if node == nil {
		return nil
	}
	uses := q.Uses().At(setting.Merged...)
	want := reshape.Want{Shapes: wanted, Keys: uses.Keys(), TakesYAML: uses.Is(static.Spliced)}
	want.IsNamed = slices.Contains(q.KeysAt(setting.Merged.Parent()), setting.Merged.Key())
	if slices.Contains(wanted, finding.Sequence) {
		want.Keys = q.Uses().At(setting.Merged.With(0)...).Keys()
	}
	if node.Kind == source.Scalar && slices.Contains(wanted, finding.Map) {
		fixes, want.MainKey = q.imageInParts(node, uses.Keys()), q.mainKey(setting)
	}
	fixes = append(fixes, reshape.Fixes(node, want)...)
	if !slices.Contains(wanted, finding.String) {
		return fixes
	}
	if twice := q.quotedTwice(node); twice.Edits != nil {
		fixes = append(fixes, twice)
	}
	return fixes
}

// quotedTwice gives a value the quotes that a template leaves out, for when that template cannot be changed.
func (q *inquiry) quotedTwice(node *source.Node) finding.Fix {
	if node == nil || node.Kind != source.Scalar || node.Text == "" || strings.Contains(node.Text, "\n") {
		return finding.Fix{}
	}
	inner := source.Quote(node.Text)
	fix := finding.Restores("Give it quotes of its own, since the template prints none", yamledit.SetValue(node, "'"+strings.ReplaceAll(inner, "'", "''")+"'"))
	// Where another template does quote it, the inner quotes would become a part of the value. So they would where it
	// is printed within other text, as in `image: web:{{ .Values.tag }}`.
	return q.Showing(fix, func(output string) bool {
		return strings.Contains(output, " "+inner) && !strings.Contains(output, ":"+inner) &&
			!strings.Contains(output, source.Quote(inner)) && !strings.Contains(output, "'"+inner+"'")
	})
}

// mainKey returns the key of a map that a lone scalar most likely stands for, or "".
func (q *inquiry) mainKey(setting *evidence.Setting) string {
	keys := q.Uses().At(setting.Merged...).Keys()
	_, isSwitch := setting.Node.Value().(bool)
	switch {
	case isSwitch:
		for _, key := range []string{"enabled", "create"} {
			if slices.Contains(keys, key) {
				return key
			}
		}
	case setting.Node.Key == nil && slices.Contains(keys, strings.TrimSuffix(setting.Merged.Parent().Key(), "s")):
		return strings.TrimSuffix(setting.Merged.Parent().Key(), "s")
	case setting.Node.Key == nil && len(keys) == 1:
		return keys[0]
	case setting.Node.Key == nil && (len(keys) == 0 || slices.Contains(keys, "name")):
		return "name"
	}
	return ""
}
