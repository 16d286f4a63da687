package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/diagnose/chart/settings"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl/static"
	"leadline/core/internal/yamledit"
)

// misfit returns the setting, or the one around it, that has another shape than the chart asks for, with that shape.
func (q *inquiry) misfit(s suspect) (outermost *evidence.Setting, wanted finding.Shape) {
	for setting := s.Setting; setting != nil; setting = setting.Parent() {
		value := q.ValueOf(setting)
		asked := q.askedFor(setting)
		differs := asked != "" && asked != finding.ShapeOf(value)
		// Charts take a number for a string and the like, unless the symptom is about just that.
		if asked.IsScalar() && finding.ShapeOf(value).IsScalar() {
			differs = differs && len(s.wants) > 0 && !slices.Contains(shapesOf(s.wants), finding.ShapeOf(value))
		}
		if value == nil && q.Default(setting) != nil || differs {
			outermost, wanted = setting, asked
		}
	}
	return outermost, wanted
}

func (q *inquiry) chartName(setting *evidence.Setting) string {
	if scope := q.ScopeOf(setting.Merged); scope.Parent != nil {
		return "the subchart " + finding.Code(scope.Name)
	}
	return "the chart"
}

// askedFor returns the shape that a chart asks for by its default, or else by how its templates use the value.
func (q *inquiry) askedFor(setting *evidence.Setting) finding.Shape {
	uses := q.Uses().At(setting.Merged...)
	_, isMap := q.ValueOf(setting).(map[string]any)
	_, isList := q.ValueOf(setting).([]any)
	standard := q.Default(setting)
	switch {
	case uses.Is(static.Typed) && uses.Is(static.Ranged) && (isMap || isList):
		return "" // it has a branch for each
	case standard != nil && q.ValueOf(standard) != nil:
		return finding.ShapeOf(q.ValueOf(standard))
	case uses.Is(static.Typed):
		return ""
	case slices.ContainsFunc(uses.Keys(), func(key string) bool { return !slices.Contains(contextKeys, key) }) && !isMap:
		return finding.Map
	case uses.Is(static.Ranged) && !isMap && !isList:
		return finding.Sequence
	}
	return ""
}

// shapes gives the words for JSON's types.
var shapes = map[string]finding.Shape{
	"object": finding.Map, "array": finding.Sequence, "string": finding.String, "number": finding.Number, "integer": finding.Number, "boolean": finding.Boolean,
}

func shapesOf(types []string) (words []finding.Shape) {
	for _, name := range types {
		if word := shapes[name]; word != "" && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// describeSetting returns the finding for a symptom whose cause is a setting, and whether it says what happens.
func (q *inquiry) describeSetting(s suspect, l *lead) (_ *finding.Finding, tellsEffect bool) {
	if s.describe != nil {
		if found := s.describe(); found != nil {
			return found, true
		}
	}
	setting, wanted := s.Setting, shapesOf(s.wants)
	misfit, asked := q.misfit(s)
	if misfit != nil && (misfit.At != setting.At || len(wanted) == 0 || slices.Contains(wanted, asked)) {
		setting, wanted = misfit, []finding.Shape{asked}
	}
	value := q.ValueOf(setting)
	switch {
	case value == nil && (setting.Node == nil || setting.Node.Key != nil):
		found := settings.Null(q.Case, setting)
		if l.byDesign {
			found.Message += " " + l.effect
		}
		return found, l.byDesign
	case s.lacks != "" && misfit == nil:
		found := finding.New(
			finding.ValuesMissing,
			setting.At,
			"%s has no %s, which the chart needs.",
			finding.Code(setting.Name()),
			finding.Code(s.lacks),
		)
		if standard := q.Default(setting); standard != nil {
			found.Message += " A list replaces the chart's whole list, so its items inherit nothing from the default."
			found.Then(standard.At, "the default item, which is replaced")
		}
		found.Subject = s.lacks
		return found, false
	case len(wanted) > 0 && wanted[0] != "" && !slices.Contains(wanted, finding.ShapeOf(value)):
		found := finding.New(finding.ValuesType, setting.At, "%s is %s, but %s needs %s here.",
			finding.Code(setting.Name()), finding.ShapeOf(value), q.chartName(setting), finding.Join(wanted, "or"))
		if keys := q.Uses().At(setting.Merged...).Keys(); wanted[0] == finding.Map && len(keys) > 0 {
			found.Message += " It reads " + object.Codes(keys, "and") + " from it."
		}
		found.Message += settings.FlagAdvice(setting, value, wanted[0])
		if standard := q.Default(setting); standard != nil && setting == misfit {
			found.Then(standard.At, "the chart's default is %s", asked)
		}
		return found.Offer(q.reshape(setting, wanted)...), false
	}
	return q.describeEffect(setting, s, l), true
}

// describeEffect reports a setting that has the right shape by what comes of it.
func (q *inquiry) describeEffect(setting *evidence.Setting, s suspect, l *lead) *finding.Finding {
	value := q.ValueOf(setting)
	at := setting.At
	if !s.at.IsZero() {
		at = s.at
	}
	found := finding.New(l.rule, at, "%s", l.effect)
	switch name := finding.Code(setting.Name()); {
	case slices.ContainsFunc(l.named, setting.Path.Equal):
	case s.verbatim || s.piece != nil:
		found.Message += " This comes from " + name + "."
	default:
		found.Message += " Your setting of " + name + " leads to this."
	}
	if text, isText := value.(string); isText {
		words := strings.FieldsFunc(l.said, func(char rune) bool { return strings.ContainsRune(" ,;:()[]|'\"“”`", char) })
		for i, word := range words {
			words[i] = strings.TrimRight(word, ".!")
		}
		if nearest := finding.Nearest(text, words); nearest != "" {
			found.Offer(
				finding.Respelling(text, nearest, "Change it to "+finding.Code(nearest), yamledit.SetValue(setting.Node, source.QuoteIfNeeded(nearest))),
			)
		}
	}
	if finding.ShapeOf(value).IsScalar() && s.piece != nil && (l.rule == finding.BrokenOutput || slices.Contains(s.wants, "string")) {
		found.Offer(q.quotedTwice(setting.Node))
	}
	return found
}
