package settings

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// misspeltConditions finds a dependency's condition that names a key set nowhere, beside one that a chart declares.
func (f *finder) misspeltConditions() {
	for _, chart := range f.Uses().Charts {
		if !chart.Chart.DependenciesFile.Editable() {
			continue
		}
		for _, dependency := range chart.Chart.DependenciesFile.YAML().First().Get("dependencies").Items() {
			if condition := dependency.Get("condition"); condition != nil && !strings.Contains(condition.Text, ",") {
				f.misspeltCondition(chart, condition)
			}
		}
	}
}

func (f *finder) misspeltCondition(chart *reach.Mount, condition *source.Node) {
	steps, _ := source.ParsePath(condition.Text)
	path := chart.Prefix.With(steps...)
	holder, _ := path.Parent().In(f.Result.Values)
	nearest := finding.Nearest(path.Key(), tmpl.FieldsOf(holder))
	meant := path.Parent().With(nearest)
	if _, isSet := path.In(f.Result.Values); isSet || nearest == "" || len(f.Uses().Declared(meant, nil)) == 0 {
		return
	}
	found := finding.New(finding.MisspeltRead, condition.Headline(),
		"This condition reads %s, which is set nowhere, so the subchart is always on. Did you mean %s?", code(condition.Text), code(nearest))
	fix := finding.Respelling(path.Key(), nearest, "Read "+code(nearest)+" instead", condition.Span.Replace(steps.Parent().With(nearest).String()))
	var covers []source.Span
	for _, origin := range f.Result.Origins(meant) {
		covers = append(covers, origin.At)
		found.Then(origin.At, "sets %s", code(origin.Path.String()))
	}
	f.add(found.Offer(finding.RestoresOrKeeps(fix)...), covers...)
}

// misspeltBuiltIns finds a read such as .Release.namespace, which prints nothing, in templates and in templated values.
func (f *finder) misspeltBuiltIns() {
	for _, scope := range f.Result.Scopes {
		for _, template := range scope.Chart.Templates {
			if template.File.Editable() {
				f.builtInsOf(template.File)
			}
		}
	}
	for _, document := range f.documents {
		for node := range document.Root.All() {
			if node.Kind == source.Scalar && strings.Contains(node.Text, "{{") {
				f.builtInsOf(node.Inner())
			}
		}
	}
}

type builtInsKey struct{}

func (f *finder) builtInsOf(file *source.File) {
	parsed := f.Result.Set.Library().Parse(file)
	for _, edit := range source.Memo(file, builtInsKey{}, func() []source.Edit { return builtInSlips(parsed) }) {
		found := finding.New(finding.MisspeltRead, edit.At, "Helm has no %s here, so nothing comes of this. Did you mean %s?",
			code(edit.At.Text()), code(edit.Text))
		fix := finding.Respelling(edit.At.Text(), edit.Text, "Read "+code(edit.Text)+" instead", edit.At.Replace(edit.Text))
		f.add(found.Offer(finding.RestoresOrKeeps(fix)...))
	}
}

// builtInSlips returns an edit for each field of Helm's own objects that is spelt almost right.
func builtInSlips(parsed *tmpl.Parsed) (edits []source.Edit) {
	if parsed.Top == nil {
		return nil
	}
	fields := map[string][]string{
		"Release": {"Name", "Namespace", "IsInstall", "IsUpgrade", "Revision", "Service"},
		"Chart":   append(tmpl.FieldsOf(helm.Metadata{}), "IsRoot"),
	}
	visit := func(expr *tmpl.Expr) {
		if expr.Op != tmpl.Select || len(expr.Fields) < 2 || slices.Contains(fields[expr.Fields[0]], expr.Fields[1]) {
			return
		}
		if nearest := finding.Nearest(expr.Fields[1], fields[expr.Fields[0]]); nearest != "" {
			edits = append(edits, source.Edit{At: expr.FieldSpan(1), Text: nearest})
		}
	}
	for _, template := range append(slices.Clip(parsed.Definitions), parsed.Top) {
		tmpl.Walk(template.Body(), func(statement *tmpl.Statement) { statement.Value.Walk(visit) })
	}
	return edits
}
