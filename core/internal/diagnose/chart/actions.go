package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// doubtfulAction is an action that runs, but hardly as it is meant.
type doubtfulAction struct {
	finding.Candidate
	// test is an edit that changes the output only if the mistake shows. Without one, it is a mistake in any run.
	test []source.Edit
	// helper is set where it is a mistake only if that template can print `false`.
	helper string
}

type actionsKey struct{}

// misusedActions finds those in one template file.
func (q *inquiry) misusedActions(file *source.File) (findings []*finding.Finding) {
	for _, action := range source.Memo(file, actionsKey{}, func() []doubtfulAction { return doubtfulActions(q.Result.Set.Library().Parse(file)) }) {
		if helper, exists := q.Result.Set.Lookup(action.helper); action.helper != "" && (!exists || !mayPrintFalse(helper.Body())) {
			continue
		}
		if action.test != nil {
			if after := q.Edited(action.test); after == nil || after.Failed() && !q.Result.Failed() || evidence.SameOutput(after, q.Result) {
				continue
			}
		}
		found := action.Finding()
		found.Severity, findings = finding.Warning, append(findings, found)
	}
	return findings
}

func doubtfulActions(parsed *tmpl.Parsed) (all []doubtfulAction) {
	if parsed.Top == nil {
		return nil
	}
	for _, template := range append(slices.Clip(parsed.Definitions), parsed.Top) {
		declared := map[string][]*tmpl.Statement{}
		tmpl.Walk(template.Body(), func(action *tmpl.Statement) {
			at := action.Span()
			if action.Kind == tmpl.Invoke && pipesContext(action.Value) {
				word := at.Start + strings.Index(at.Text(), "template")
				all = append(all, doubtfulAction{Candidate: finding.Candidate{
					Rule: finding.TemplateError, At: at, Fix: finding.Restores("Use `include`", at.File.Span(word, word+len("template")).Replace("include")),
					Message: "`template` prints at once, so the pipe works on its argument, not on what it prints. Use `include`.",
				}})
			}
			if action.Kind == tmpl.If {
				all = append(all, testOfText(action.Value.Bare())...)
			}
			if action.Kind != tmpl.Declare || action.Value.Assigns || len(action.Value.Variables) != 1 || action.Value.Variables[0] == "$_" {
				return
			}
			name := action.Value.Variables[0]
			if outer := slices.IndexFunc(declared[name], func(outer *tmpl.Statement) bool { return isIdleCopy(action, outer) }); outer >= 0 {
				colon := at.Start + strings.Index(at.Text(), ":=")
				edits := at.File.Span(colon, colon+len(":")).Replace("")
				all = append(all, doubtfulAction{test: edits, Candidate: finding.Candidate{
					Rule: finding.TemplateScope, At: at, Fix: finding.Restores("Assign with `=`", edits),
					Message: "`:=` makes a new " + finding.Code(name) + ", which ends with this block, so the outer one keeps its value. Assign with `=`.",
					Trail:   []finding.Step{{At: declared[name][outer].Span(), Note: "the outer one"}},
				}})
			}
			declared[name] = append(declared[name], action)
		})
	}
	return all
}

// testOfText doubts `if include`, which takes the text `false` for true.
func testOfText(call *tmpl.Expr) []doubtfulAction {
	if call.Name != "include" || len(call.Args) != 2 || call.Input != nil {
		return nil
	}
	at, trimmed := call.Span(), "(trim ("+call.Span().Text()+"))"
	helper, _ := call.Args[0].Value.(string)
	return []doubtfulAction{{helper: helper, test: at.Replace("and (" + at.Text() + ") (ne " + trimmed + ` "false")`), Candidate: finding.Candidate{
		Rule: finding.IgnoredValue, At: at, Fix: finding.Guess("Compare it with `\"true\"`", at.Replace("eq "+trimmed+` "true"`)),
		Message: "`include` gives text, and `if` takes the text `false` for true. Compare it with `\"true\"`.",
	}}}
}

// mayPrintFalse reports whether a template holds that word, or is no more than one action. It spares most trials.
func mayPrintFalse(body []*tmpl.Statement) (may bool) {
	actions := 0
	tmpl.Walk(body, func(statement *tmpl.Statement) {
		if statement.Kind != tmpl.Text {
			actions++
		}
		may = may || statement.Kind <= tmpl.Print && strings.Trim(statement.Span().Text(), "{}-\" \r\n") == "false"
	})
	return may || actions == 1
}

// pipesContext reports whether the dot or `$` goes into a function of text.
func pipesContext(value *tmpl.Expr) bool {
	if value == nil {
		return false
	}
	for call := value.Bare(); call.Input != nil; call = call.Input {
		if text := call.Input.Span().Text(); text == "." || text == "$" {
			return slices.Contains([]string{"indent", "nindent", "quote", "trim", "trunc", "upper", "lower", "replace", "b64enc", "sha256sum"}, call.Name)
		}
	}
	return false
}

// isIdleCopy reports whether a variable is declared again in a block that does nothing with it.
func isIdleCopy(inner, outer *tmpl.Statement) bool {
	block := inner.Parent
	for block != nil && block.Parent != outer.Parent {
		block = block.Parent
	}
	if block == nil || block.InElse != outer.InElse {
		return false
	}
	rest, isRead := inner.Parent.Body, false
	if inner.InElse {
		rest = inner.Parent.Else
	}
	tmpl.Walk(rest[slices.Index(rest, inner)+1:], func(later *tmpl.Statement) {
		later.Value.Walk(func(expr *tmpl.Expr) {
			isRead = isRead || expr.Op == tmpl.Variable && expr.Name == inner.Value.Variables[0]
		})
	})
	return !isRead
}
