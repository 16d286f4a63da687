package chart

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/template"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// contextKeys are what Helm puts in the context that a file is rendered with.
var contextKeys = []string{"Values", "Release", "Chart", "Capabilities", "Files", "Template", "Subcharts"}

// lostContext reports whether a field failed because something else stood where the chart's context should.
func lostContext(err *tmpl.Error) bool {
	if slices.Contains(contextKeys, err.Name) {
		return true
	}
	for _, operand := range err.Operands {
		for value := operand.Trace; value.Parent() != nil && value.Origin().Value == nil; value = value.Parent() {
			if key, _ := value.Step().(string); slices.Contains(contextKeys, key) {
				return true
			}
		}
	}
	return false
}

// bareCalls finds template actions that pass nothing to a helper which reads the context. Its reads all come out empty.
func (q *inquiry) bareCalls(output *helm.Output) (findings []*finding.Finding) {
	tmpl.Walk(q.Result.Set.Library().Parse(output.Template).Top.Body(), func(call *tmpl.Statement) {
		if call.Kind != tmpl.Invoke || call.Value != nil || !slices.Contains(q.Result.Run.Callers(call.Text), output.Name) {
			return
		}
		helper, _ := q.Result.Set.Lookup(call.Text)
		read := firstContextRead(helper.Body())
		if read == nil {
			return
		}
		action := call.Span()
		found := finding.New(finding.TemplateScope, action, "%s is given nothing, so what it reads of the chart's context comes out empty.",
			finding.Code(call.Text))
		found.Severity = finding.Warning
		end := action.Start + len(strings.TrimRight(action.Text(), "}- "))
		fix := finding.Restores("Pass "+finding.Code(template.Top(call)), []source.Edit{action.File.Insert(end, " "+template.Top(call))})
		findings = append(findings, found.Then(read.Span(), "this comes out empty").Offer(finding.RestoresOrKeeps(fix)...))
	})
	return findings
}

func firstContextRead(statements []*tmpl.Statement) (read *tmpl.Expr) {
	tmpl.Walk(statements, func(statement *tmpl.Statement) {
		statement.Value.Walk(func(expr *tmpl.Expr) {
			if read == nil && expr.Op == tmpl.Select && slices.Contains(contextKeys, expr.Fields[0]) {
				read = expr
			}
		})
	})
	return read
}

// scopeTheories proposes the context for what was used in its place, from the failing action outward.
func (q *inquiry) scopeTheories(err *tmpl.Error) (theories []finding.Candidate) {
	_, isData := err.Operands[0].Trace.Path()
	if !lostContext(err) && isData {
		return nil
	}
	theories = q.templates().Rebound(err.Site, err.Site.Statement.Span())
	stack := err.Site.Stack()
	for i := len(stack) - 2; i >= 0; i-- {
		theories = append(theories, q.argumentTheories(stack[i], stack[i+1].Frame, err)...)
	}
	return theories
}

// argumentTheories proposes other things to hand to an included template.
func (q *inquiry) argumentTheories(site tmpl.Site, callee *tmpl.Frame, err *tmpl.Error) (theories []finding.Candidate) {
	name, block := finding.Code(callee.Name), site.Statement.Rebinder()
	if callee.IsTpl() {
		name = "The string that `tpl` runs"
	}
	context := template.Top(site.Statement)
	argument := site.Statement.Value
	if site.Expr != nil {
		argument = site.Expr.Operands()[1]
	}
	if argument == nil {
		return nil // see bareCalls
	}
	pass := func(at source.Span, message string, fix finding.Fix) {
		theories = append(theories, q.templates().At(site, finding.TemplateScope, at, message, fix))
	}
	argument.Walk(func(expr *tmpl.Expr) {
		if at := expr.Span(); block != nil && expr.Op == tmpl.Dot && at.Text() == "." {
			pass(at, template.DotIn(block)+", and "+name+" needs the chart's context. Pass `$`.", finding.Restores("Pass `$`", at.Replace("$")))
		}
	})
	if bare := argument.Bare(); bare.Op == tmpl.Select && lostContext(err) {
		// The context holds `.Values`. With anything narrower, the helper may be meant to get both.
		fix := finding.Guess("Pass "+finding.Code(context), bare.Span().Replace(context))
		if len(bare.Fields) == 1 && slices.Contains(contextKeys, bare.Fields[0]) {
			fix.Intent = finding.Restoring
		}
		pass(bare.Span(), fmt.Sprintf("%s needs the chart's context, and is given %s. Pass %s.", name, finding.Code(bare.Span().Text()), finding.Code(context)), fix)
	}
	return append(theories, q.missingArgument(site, callee, argument, context, err)...)
}

// missingArgument blames a call whose dict lacks a key that the callee goes on to read from.
func (q *inquiry) missingArgument(site tmpl.Site, callee *tmpl.Frame, argument *tmpl.Expr, context string, err *tmpl.Error) []finding.Candidate {
	value, dict := err.Operands[0].Trace, argument.Bare()
	key, _ := value.Step().(string)
	if dict.Name != "dict" || dict.Input != nil || err.Operands[0].Value != nil || value.Parent() == nil ||
		value.Parent() != callee.Data.Origin() {
		return nil
	}
	message := fmt.Sprintf("%s reads %s of what it is given, and this call does not pass that.", finding.Code(callee.Name), finding.Code(key))
	added := fmt.Sprintf(" %q %s", key, context)
	if slices.Contains(contextKeys, key) {
		added = fmt.Sprintf(" %q $.%[1]s", key)
	}
	fix := finding.Guess("Pass "+finding.Code(key), []source.Edit{dict.Span().File.Insert(dict.Span().End, added)})
	if lostContext(err) { // what it goes on to read shows the key to be the context
		fix.Intent = finding.Restoring
	}
	for i := 0; i < len(dict.Args); i += 2 {
		if given, _ := dict.Args[i].Value.(string); finding.Nearest(given, []string{key}) != "" {
			fix = finding.Respelling(given, key, fix.Title, dict.Args[i].Span().Replace(fmt.Sprintf("%q", key)))
		}
	}
	return []finding.Candidate{q.templates().At(site, finding.TemplateScope, dict.Span(), message, fix)}
}

// blameContext looks for an action that prints the chart's whole context, where it was to print the value that it tests.
func (q *inquiry) blameContext(s *symptom, l *lead) *diagnosis {
	at := s.at
	if s.failure != nil {
		at = s.failure.At
	}
	if at.IsZero() || at.File.Role != source.Rendered {
		return nil
	}
	for _, piece := range q.Pieces(at) {
		for _, call := range piece.Calls {
			site := call.Site
			if len(call.Args) != 1 || site.Expr == nil || site.Statement.Parent == nil || site.Statement.InElse || site.Frame.IsTpl() ||
				!slices.Contains(tmpl.FieldsOf(call.Args[0].Data()), "Capabilities") {
				continue
			}
			operand, block, meant := site.Expr.Operands()[0].Span(), site.Statement.Parent, "."
			if tested := block.Value.Bare(); block.Kind == tmpl.If && tested.Op == tmpl.Select {
				meant = tested.Span().Text()
			}
			fix := finding.Restores("Print "+finding.Code(meant), operand.Replace(meant)).GuessIf(block.Kind == tmpl.Range)
			if !operand.Editable() || meant == operand.Text() {
				continue
			}
			if after := q.try(q.Edited(fix.Edits)); cures(after, s) {
				found := finding.New(finding.TemplateScope, operand, "Here %s is the chart's whole context, and all of that is printed. Write %s.",
					finding.Code(operand.Text()), finding.Code(meant))
				found.Trail = l.explained(l.trail)
				return &diagnosis{Finding: found.Offer(fix), cured: after}
			}
		}
	}
	return nil
}
