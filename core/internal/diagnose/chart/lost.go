package chart

import (
	"slices"

	"leadline/core/internal/diagnose/template"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// lostValues finds a setting that a template was meant to print, and does not, as its condition is about another.
func (q *inquiry) lostValues(output *helm.Output) (findings []*finding.Finding) {
	valueOf := func(read *tmpl.Expr) any {
		value, _ := template.ValuesPath(read).In(output.Scope.Values)
		return value
	}
	isSet := func(read *tmpl.Expr) bool { return tmpl.IsTrue(valueOf(read)) && valueOf(read) != true }
	name := func(read *tmpl.Expr) string { return finding.Code(template.ValuesPath(read).String()) }
	for _, one := range q.templates().Mismatches(output.Template) {
		var found *finding.Finding
		printed, lost := one.Printed.Head(), one.Printed
		switch isAlone := len(one.Tested) == 1 && one.Unprinted != nil; {
		case isAlone && isSet(one.Unprinted) && !tmpl.IsTrue(valueOf(one.Printed)) && q.hasRun(output, one.If):
			lost = one.Unprinted
			found = finding.New(finding.LostValue, printed, "The condition tests %s, and this prints %s, which is not set.", name(lost), name(one.Printed))
			found.Offer(finding.Restores("Print "+name(lost), printed.Replace(lost.Head().Text())))
		case !isAlone && isSet(lost) && !slices.ContainsFunc(one.Tested, func(read *tmpl.Expr) bool { return tmpl.IsTrue(valueOf(read)) }) && q.hasRun(output, one.If):
			found = finding.New(finding.LostValue, one.If.Span(), "%s is printed only under this condition, which does not test it. So by itself it has no effect.", name(lost))
			found.Then(printed, "would print it").Offer(testing(one, name(lost)))
		default:
			continue
		}
		if setting := q.Setting(output.Scope.Prefix.With(template.ValuesPath(lost)...)); setting != nil {
			found.Subject = template.ValuesPath(lost).String()
			findings = append(findings, found.Then(setting.At, "sets %s", name(lost)))
		}
	}
	return findings
}

func (q *inquiry) hasRun(output *helm.Output, branch *tmpl.Statement) bool {
	return slices.ContainsFunc(q.Traced().Run.Guards(), func(guard *tmpl.Guard) bool {
		return guard.Site.Statement == branch && guard.Site.Frame.Name == output.Name
	})
}

// testing has a condition test the value that its body prints, in place of one that it does not, or beside the others.
func testing(one template.Mismatch, name string) finding.Fix {
	read, last := one.Printed.Head().Text(), one.Tested[len(one.Tested)-1].Span()
	edits := []source.Edit{last.File.Insert(last.End, " "+read)}
	switch {
	case one.Unprinted != nil:
		edits = one.Unprinted.Head().Replace(read)
	case len(one.Tested) == 1:
		edits = last.Replace("or " + last.Text() + " " + read)
	}
	return finding.Restores("Test "+name, edits).GuessIf(one.If.Else != nil)
}
