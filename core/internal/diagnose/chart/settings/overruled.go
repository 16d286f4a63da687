package settings

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
	"leadline/core/internal/yamledit"
)

// The slips of this file are settings that lose to another value.

func (f *finder) overruled() {
	for _, setting := range f.Overrides() {
		value := f.ValueOf(setting)
		switch {
		case value == false || value == 0.0 || value == int64(0):
			f.takenForUnset(setting)
			f.lostInMerge(setting)
		case setting.Node == nil && setting.At.Outermost().File.Role == source.Argument && source.PlainValue(printedAs(value)) == false:
			f.falseAsString(setting)
		case setting.Node != nil && setting.Node.Kind == source.Map && setting.User:
			f.emptyMap(setting)
		}
		if slices.Index(setting.Merged, any("global")) > 0 && setting.User {
			f.localGlobal(setting)
		}
	}
}

// notZeroByDefault holds the fields of Kubernetes in which a false or a zero is not the same as leaving them out.
var notZeroByDefault = []string{
	"replicas", "backoffLimit", "revisionHistoryLimit", "successfulJobsHistoryLimit", "failedJobsHistoryLimit", "ttlSecondsAfterFinished",
	"terminationGracePeriodSeconds", "maxUnavailable", "maxSurge", "automountServiceAccountToken", "enableServiceLinks",
	"allowPrivilegeEscalation", "allocateLoadBalancerNodePorts", "hostUsers",
}

// takenForUnset finds a false or a zero that a template takes for no value at all.
func (f *finder) takenForUnset(setting *evidence.Setting) {
	// Tracing costs a run, so the text comes first.
	mayLose := func(read static.Read) bool {
		file, number := read.Span().File, read.Span().Line()
		line := file.Line(number).Text()
		return strings.Contains(line, "default") || strings.Contains(line, "coalesce") || strings.Contains(line, "{ or ") || strings.Contains(line, "- or ") ||
			fieldOn(file.Line(number+1)) != ""
	}
	if !slices.ContainsFunc(f.Uses().At(setting.Merged...).Reads(), mayLose) || f.equalsDefault(setting) {
		return
	}
	written, name := code(printedAs(f.ValueOf(setting))), code(setting.Name())
	for _, read := range f.Traced().Run.Reads() {
		if origin := f.SettingOf(read); origin == nil || origin.At != setting.At || len(origin.Path) != len(setting.Path) {
			continue
		}
		found, advice := finding.New(finding.IgnoredValue, setting.At, ""), " Test with `kindIs \"invalid\"` whether it is set."
		if call, fallback := f.fallbackOf(read); fallback != nil {
			found.Message = code(call.Name) + " takes " + written + " for no value, so " + name + " comes out as " + code(fallback.Span().Text()) + "."
			if fallback.Op == tmpl.Literal {
				advice = " Put the default in `values.yaml` instead."
			}
			found.Offer(f.withoutFallback(setting, read.Site, call, fallback))
		} else if field := guardedField(read.Site); field != "" {
			found.Message = "The template takes " + written + " for no value, and leaves out " + code(field) + ", which is not the same to Kubernetes."
		} else {
			continue
		}
		if read.Site.Span().Editable() {
			found.Message += advice
		}
		f.addOverruled(found, setting, read.Site)
		return
	}
}

// fallbackOf returns what a function puts in place of a value that is read, unless that is empty too.
func (f *finder) fallbackOf(read *tmpl.Trace) (function, fallback *tmpl.Expr) {
	site := read.Site
	site.Statement.Value.Walk(func(call *tmpl.Expr) {
		operands := slices.Clone(call.Operands())
		if call.Name == "default" {
			slices.Reverse(operands)
		}
		if !slices.Contains([]string{"default", "coalesce", "or"}, call.Name) || len(operands) < 2 || operands[0].Bare() != site.Expr {
			return
		}
		other := operands[1].Bare()
		value := other.Value
		// With a value beside it, `or` is only logic, and so is `default` in a condition.
		if other.Op != tmpl.Literal && call.Name != "or" && site.Statement.Kind == tmpl.Print {
			if value = f.valueRead(other, site); finding.ShapeOf(value) != finding.ShapeOf(read.Value) {
				return
			}
		}
		if tmpl.IsTrue(value) && value != "false" && value != "0" {
			function, fallback = call, other
		}
	})
	return function, fallback
}

// valueRead returns what an expression found in the values, in the frame of a site.
func (f *finder) valueRead(expr *tmpl.Expr, site tmpl.Site) (value any) {
	for _, read := range f.Traced().Run.Reads() {
		if read.Site.Expr == expr && read.Site.Frame == site.Frame && read.Site.Guard == site.Guard {
			value = read.Value
		}
	}
	return value
}

// withoutFallback takes out a constant that the chart's values.yaml has as well.
func (f *finder) withoutFallback(setting *evidence.Setting, site tmpl.Site, call, fallback *tmpl.Expr) finding.Fix {
	standard, read := f.Default(setting), site.Expr
	// Any other read may also serve values that have no default.
	if standard == nil || standard.Scope != f.ScopeOf(setting.Merged) || fallback.Op != tmpl.Literal || printedAs(f.ValueOf(standard)) != printedAs(fallback.Value) ||
		len(call.Operands()) != 2 || read.Op != tmpl.Select || read.Fields[0] != "Values" || site.Frame.IsTpl() {
		return finding.Fix{}
	}
	at := call.Span()
	if call.Input == read {
		at.Start = read.Span().Start
	} else if call.Input != nil {
		return finding.Fix{}
	}
	return finding.Restores("Remove "+code(call.Name)+", as `values.yaml` has the same default", at.Replace(read.Span().Text()))
}

// lostInMerge finds a false or a zero in the first map of a `merge`, which fills it from the second.
func (f *finder) lostInMerge(setting *evidence.Setting) {
	inMerge := func(read static.Read) bool {
		return strings.Contains(read.Span().File.Line(read.Span().Line()).Text(), "erge ")
	}
	holder := setting.Parent()
	for holder != nil && !slices.ContainsFunc(f.Uses().At(holder.Merged...).Reads(), inMerge) {
		holder = holder.Parent()
	}
	if holder == nil || f.equalsDefault(setting) {
		return
	}
	for _, read := range f.Traced().Run.Reads() {
		if path, _ := read.Path(); !path.Equal(holder.Merged) {
			continue
		}
		read.Site.Statement.Value.Walk(func(call *tmpl.Expr) {
			maps := call.Operands()
			if call.Name != "merge" && call.Name != "mustMerge" || len(maps) < 2 || !maps[0].Span().Contains(read.Site.Span()) {
				return
			}
			if other, _ := setting.Merged[len(holder.Merged):].In(f.valueRead(maps[1].Bare(), read.Site)); tmpl.IsTrue(other) && !f.changesOutput(true, setting) {
				found := finding.New(finding.IgnoredValue, setting.At, "`merge` takes %s for no value, so %s comes out as %s. `mergeOverwrite`, with the maps the other way round, keeps it.",
					code(printedAs(f.ValueOf(setting))), code(setting.Name()), code(printedAs(other)))
				f.addOverruled(found, setting, read.Site)
			}
		})
	}
}

// addOverruled puts the finding on the action, if the person can edit that.
func (f *finder) addOverruled(found *finding.Finding, setting *evidence.Setting, site tmpl.Site) {
	if action := f.Place(site.Frame, site.Statement.Span()); action.Editable() {
		found.Then(setting.At, "sets %s", code(setting.Name())).Cause = action
	} else {
		found.Then(action, "the template replaces it here")
	}
	f.add(found, setting.At)
}

func fieldOn(line source.Span) string {
	if field, _, _ := strings.Cut(strings.TrimSpace(line.Text()), ": {{"); slices.Contains(notZeroByDefault, field) {
		return field
	}
	return ""
}

// guardedField returns the field for `{{ if .x }}field: {{ .x }}{{ end }}`, and for the same with `with`.
func guardedField(site tmpl.Site) string {
	branch := site.Statement
	if len(branch.Body) < 2 || branch.Else != nil || branch.Value.Bare() != site.Expr || branch.Body[1].Kind != tmpl.Print {
		return ""
	}
	print := branch.Body[1]
	if first := strings.Fields(print.Value.Span().Text())[0]; first != site.Expr.Span().Text() && (first != "." || branch.Kind != tmpl.With) {
		return ""
	}
	return fieldOn(print.Span().File.Line(print.Span().Line()))
}

// falseAsString is quotedFalse for a flag.
func (f *finder) falseAsString(setting *evidence.Setting) {
	standard := f.Default(setting)
	if standard == nil || standard.Node == nil || finding.ShapeOf(f.ValueOf(standard)) != finding.Boolean || !f.Uses().At(setting.Merged...).Is(static.Tested) {
		return
	}
	// A flag cannot be edited, so the default takes its place.
	if off := f.EditedWithout(yamledit.SetValue(standard.Node, "false"), f.Result.Origins(setting.Merged)); off == nil || lineCount(off.Text()) == lineCount(f.Result.Text()) {
		return
	}
	found := finding.New(finding.ValuesType, setting.At, "This makes %s a string, and the chart does not take a string as false. Set it to the boolean `false`.", code(setting.Name()))
	found.Severity = finding.Warning
	f.showRead(found, setting.Merged)
	f.add(found)
}

// emptyMap finds a `{}` over a map that the chart hands on whole. Over defaults, it may only mean "as they are".
func (f *finder) emptyMap(setting *evidence.Setting) {
	origins := f.Result.Origins(setting.Merged)
	if len(origins) < 2 || origins[0].Node != setting.Node || len(origins[1].Node.Entries()) == 0 || !f.Uses().At(setting.Merged...).Is(static.Encoded) {
		return
	}
	fix := finding.Guess("Write `null`", yamledit.SetValue(setting.Node, "null"))
	if cleared := f.Edited(fix.Edits); cleared == nil || cleared.Failed() || evidence.SameOutput(cleared, f.Result) {
		return
	}
	found := finding.New(finding.IgnoredValue, setting.At, "`{}` does not empty %s, because Helm merges maps. Write `null` for that, or remove the key.", code(setting.Name()))
	// An Application may list the chart's own values.yaml among its files.
	if own := f.Result.Job.Chart.ValuesFile; !origins[1].User || own != nil && own.Name == origins[1].File.Name {
		found.Severity = finding.Info
	}
	f.add(found.Then(origins[1].At, "this stays").Offer(fix))
}

// localGlobal finds a global that is set for one subchart, and loses to the default of the chart above.
func (f *finder) localGlobal(setting *evidence.Setting) {
	winner := f.Setting(setting.Merged)
	if winner == nil || winner.User || len(winner.Path) >= len(setting.Path) || !finding.ShapeOf(f.ValueOf(setting)).IsScalar() ||
		f.ValueOf(setting) == f.ValueOf(winner) || !f.Uses().At(setting.Merged...).IsRead() {
		return
	}
	found := finding.New(finding.IgnoredValue, setting.At, "%s has no effect: a global of the chart above wins, even if it is only a default. Set %s.",
		code(setting.Name()), code(winner.Scope.Prefix.With(winner.Path...).String()))
	f.add(found.Then(winner.At, "this wins"))
}
