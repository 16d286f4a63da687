package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/settings"
	"leadline/core/internal/diagnose/template"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// absentFunctions are those that people know from Sprig's manual or from an ApplicationSet.
var absentFunctions = map[string]string{
	"env": "A chart cannot read the environment: pass it as a value.", "expandenv": "A chart cannot read the environment: pass it as a value.",
	"normalize": "It is an ApplicationSet's: use `lower` and `replace`.", "slugify": "It is an ApplicationSet's: use `lower`, `replace` and `trunc`.",
}

// templates returns the explainer for Helm's dialect.
func (q *inquiry) templates() *template.Explainer {
	return &template.Explainer{
		Library: q.Result.Set.Library(), Absent: absentFunctions, Find: q.find, Quote: source.Quote, PassesOn: true,
		Pieces: q.Pieces, Written: q.PlaceInText,
	}
}

// find returns the path in a chart's context that a name stands for, or nil. It allows for `values.a` and `Value.a`.
func (q *inquiry) find(name string) source.Path {
	steps := strings.Split(name, ".")
	if len(steps) > 1 && !slices.Contains(contextKeys, steps[0]) {
		steps[0] = finding.Nearest(steps[0], []string{"Values", "Release"})
	}
	for _, scope := range q.Result.Scopes {
		if path := pathIn(map[string]any{"Values": scope.Values}, steps); path != nil {
			return path
		}
	}
	if !slices.Contains(contextKeys, steps[0]) || strings.ContainsAny(name, "-/[") {
		return nil
	}
	path := source.Path{}
	for _, step := range steps {
		path = append(path, step)
	}
	return path
}

// pathIn allows for keys that hold dots, as labels do.
func pathIn(data any, steps []string) source.Path {
	entries, _ := data.(map[string]any)
	for count := len(steps); count > 0; count-- {
		key := strings.Join(steps[:count], ".")
		if inner, found := entries[key]; found {
			if rest := pathIn(inner, steps[count:]); rest != nil || count == len(steps) {
				return source.Path{key}.With(rest...)
			}
		}
	}
	return nil
}

// traceParse follows a template file that does not parse.
func (q *inquiry) traceParse(s *symptom) *lead {
	err := s.output.Err
	if err.Kind == tmpl.Limit {
		return &lead{rule: finding.Limit, effect: finding.Sentence(err.Message), place: err.Span()}
	}
	found := q.templates().Syntax(err)
	return &lead{rule: found.Rule, effect: found.Message, place: found.At, trail: found.Trail, fixes: found.Finding().Fixes}
}

type bracesKey struct{}

// templateSlips finds the mistakes in the person's templates that leave valid YAML behind.
func (q *inquiry) templateSlips() (slips []settings.Slip) {
	templates := q.templates()
	add := func(findings ...*finding.Finding) {
		for _, found := range findings {
			if !slices.ContainsFunc(slips, func(slip settings.Slip) bool { return slip.Cause == found.Cause }) {
				slips = append(slips, settings.Slip{Finding: found, Covers: []source.Span{found.Cause}})
			}
		}
	}
	for _, scope := range q.Result.Scopes {
		add(templatedCRDs(scope.Chart)...)
		for _, one := range scope.Chart.Templates {
			if !one.File.Editable() {
				continue
			}
			add(q.misusedActions(one.File)...)
			if text := source.Memo(one.File, bracesKey{}, func() *finding.Candidate { return templates.BrokenBraces(one.File) }); text != nil {
				found := text.Finding()
				found.Severity = finding.Warning
				add(found)
			}
		}
	}
	for _, output := range q.Result.Outputs {
		if !output.Template.Editable() || output.Err != nil && output.Err.Site.Frame == nil {
			continue
		}
		if add(q.bareCalls(output)...); len(output.Documents) > 0 {
			add(slices.Concat(templates.Lint(output.Template, output.File), q.missingFiles(output), q.lostValues(output))...)
		}
	}
	return slices.Concat(slips, q.silentCollisions(), q.repeatedDefinitions())
}
