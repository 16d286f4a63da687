package template

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Syntax says why a text does not parse, and where in that text.
func (e *Explainer) Syntax(err *tmpl.Error) finding.Candidate {
	found := finding.Candidate{Rule: finding.TemplateSyntax, At: err.Span(), Message: "This does not parse as a template: " + err.Message + "."}
	switch err.Kind {
	case tmpl.MissingEnd, tmpl.StrayEnd, tmpl.StrayElse, tmpl.MixedElse:
		e.unbalanced(&found, err.Kind)
	default:
		if miscountedBraces(&found) || invisibleInAction(&found) || e.foreignNotation(&found) || e.unclosedString(&found) {
			break
		}
		if err.Kind == tmpl.UnknownFunction {
			e.unknownFunction(&found, err.Name)
		} else if err.Kind == tmpl.UnknownVariable {
			e.unknownVariable(&found, err.Name)
		}
		if note, fix := InComment(err.Span()); note != "" {
			found.Message, found.Fix = found.Message+note, fix
		}
	}
	return found
}

// unbalanced names the block that lacks its end, if one does. An `else` then goes on from the wrong block, and the
// parser may stop there.
func (e *Explainer) unbalanced(found *finding.Candidate, kind tmpl.Kind) {
	const mostRivals = 3
	if text := e.BrokenBraces(found.At.File); text != nil && e.parsesAfter(text.Fix.Edits) {
		*found = *text
		return
	}
	switch kind {
	case tmpl.StrayEnd:
		found.Message = "This `end` has no block to close."
		return
	case tmpl.StrayElse:
		found.Message = "This `else` stands outside any block, or after the block's last `else`."
	case tmpl.MixedElse:
		found.Message = "Only an `if` goes on with `else if`, and only a `with` with `else with`. Nest this in an `else` of its own."
	}
	openings, edits := e.unclosed(found.At.File)
	if len(openings) == 0 {
		return
	}
	found.At, found.Message = openings[0], "This block is never closed with `{{ end }}`."
	found.Fix = finding.Restores("Add the `{{ end }}`", edits)
	for _, rival := range openings[1:min(1+mostRivals, len(openings))] {
		found.Trail = append(found.Trail, finding.Step{At: rival, Note: "or it is this block that lacks it"})
		found.Message = "An `{{ end }}` is missing. The layout fits more than one block, and this is the likeliest."
	}
}

var openString = source.Pattern(`\{\{[^"{}]*(?:"[^"]*"[^"{}]*)*"[^"\s{}]+( -?\}\})[^"]*$`)

// unclosedString explains a word at the end of an action that has only its opening quote.
func (e *Explainer) unclosedString(found *finding.Candidate) bool {
	line := found.At.File.Line(found.At.Line())
	match := openString().FindStringSubmatchIndex(line.Text())
	if match == nil {
		return false
	}
	edits := []source.Edit{line.File.Insert(line.Start+match[2], `"`)}
	if e.parsesAfter(edits) {
		found.Message, found.Fix = "A string in this action lacks its closing quote.", finding.Restores("Close the string", edits)
	}
	return found.Fix.Edits != nil
}

func (e *Explainer) parsesAfter(edits []source.Edit) bool {
	text, err := edits[0].At.File.Apply(edits)
	return err == nil && e.Library.ParseString(text).Top != nil
}

// unknownFunction explains `{{ .a | qoute }}`, `{{ Values.a }}` and `{{ pod }}`.
func (e *Explainer) unknownFunction(found *finding.Candidate, name string) {
	action := found.At
	found.At, found.Message = wordIn(action, name), "There is no function "+finding.Code(name)+"."
	nearest := finding.Nearest(name, e.Library.FunctionNames())
	switch alone := tmpl.Inside(action).Text() == name; {
	case e.Absent[name] != "":
		if found.Message += " " + e.Absent[name]; e.PassesOn && e.isOthers(action) {
			e.escapeOthers(found, true)
		}
	case nearest != "" && !(alone && e.PassesOn):
		found.Message += finding.Suggest(nearest)
		found.Fix = finding.Respelling(name, nearest, "Change it to "+finding.Code(nearest), found.At.Replace(nearest))
	case e.PassesOn:
		e.escapeOthers(found, false)
	}
}

var (
	declaredPattern = source.Pattern(`(\$\w+)\s*(?:,|:=)`)
	jinjaPattern    = source.Pattern(`\{%-?\s*(?:for|set)\s[^%]*%\}`)
	// alertVariables are those that Prometheus declares for the text of an alert.
	alertVariables = []string{"$labels", "$value", "$externalLabels", "$externalURL"}
)

// unknownVariable explains `{{ $nmae }}`, a variable that has ended with its block, and `{{ $labels.pod }}`.
func (e *Explainer) unknownVariable(found *finding.Candidate, name string) {
	file := found.At.File
	before := file.Text()[:found.At.End]
	var declared []string
	for _, match := range declaredPattern().FindAllStringSubmatch(before, -1) {
		declared = append(declared, match[1])
	}
	found.At, found.Message = wordIn(found.At, name), "The variable "+finding.Code(name)+" is not declared here."
	nearest, isAlert := finding.Nearest(name, declared), slices.Contains(alertVariables, name)
	alike := slices.DeleteFunc(slices.Clone(declared), func(other string) bool { return !finding.Alike(other[1:], name[1:]) })
	if alike = slices.Compact(alike); nearest == "" && len(alike) == 1 && !isAlert {
		nearest = alike[0]
	}
	switch jinja := jinjaPattern().FindStringIndex(before); {
	case slices.Contains(declared, name):
		found.Message += " One that is declared in a block ends with that block."
	case jinja != nil:
		found.At, found.Trail = file.Span(jinja[0], jinja[1]), []finding.Step{{At: found.At, Note: "reads its variable"}}
		found.Message = "This is Jinja's syntax, which a Go template takes for text. Write `{{ range $item := .list }}` or `{{ $name := … }}`."
	case e.PassesOn && nearest == "":
		e.escapeOthers(found, isAlert)
	case nearest != "":
		found.Message += finding.Suggest(nearest)
		found.Fix = finding.Respelling(name, nearest, "Change it to "+finding.Code(nearest), found.At.Replace(nearest))
	}
}

// escapeOthers takes an action that makes no sense here as text for another tool, whose actions seldom come alone.
func (e *Explainer) escapeOthers(found *finding.Candidate, sure bool) {
	var edits []source.Edit
	for _, action := range tmpl.Actions(found.At.File) {
		err := e.Library.ParseString(action.Text()).Err("")
		isAlert := err != nil && slices.Contains(alertVariables, err.Name) && !isDeclared(action.File.Text(), err.Name)
		isLegend := err != nil && !sure && err.Kind == tmpl.UnknownFunction && tmpl.Inside(action).Text() == err.Name
		if isAlert || isLegend || action.Contains(found.At) || e.isOthers(action) {
			edits = append(edits, source.Edit{At: action, Text: Escaped(action.Text())})
		}
	}
	found.Message += " If the braces are meant for another tool, escape them."
	found.Fix = finding.Restores("Escape the braces", edits).GuessIf(!sure)
}

func (e *Explainer) isOthers(action source.Span) bool {
	return e.Others != nil && e.Others.MatchString(action.Text())
}

// wordIn returns the first place in an action where a name stands alone, or else the action.
func wordIn(action source.Span, name string) source.Span {
	for _, token := range tokenPattern().FindAllStringIndex(action.Text(), -1) {
		if strings.HasPrefix(action.Text()[token[0]:], name) && firstName().FindString(action.Text()[token[0]:]) == name {
			return action.File.Span(action.Start+token[0], action.Start+token[0]+len(name))
		}
	}
	return action
}

var firstName = source.Pattern(`^\$?\w*`)

// invisibleInAction explains a space that is not a plain one, as pasted from a web page.
func invisibleInAction(found *finding.Candidate) bool {
	var characters []source.Span
	action := found.At
	for _, token := range tokenPattern().FindAllStringIndex(action.Text(), -1) {
		at := action.File.Span(action.Start+token[0], action.Start+token[1])
		if char := []rune(at.Text())[0]; syntax.IsInvisible(char) {
			if characters = append(characters, at); len(characters) == 1 {
				found.At, found.Message = at, "This action holds "+syntax.CharacterName(char)+", which a template does not read as a space."
			}
			found.Fix = finding.Restores("Use plain spaces", syntax.Respace(characters, 0))
		}
	}
	return len(characters) > 0
}

// InComment points out an action that stands in a YAML comment, where it counts all the same. The note is "" for
// any other.
func InComment(action source.Span) (note string, fix finding.Fix) {
	line := action.File.Line(action.Line()).Trimmed()
	if !strings.HasPrefix(line.Text(), "#") || strings.Contains(line.Text(), "*/") || !line.Contains(action) ||
		!textKey(line).IsZero() || keywordPattern().MatchString(action.Text()) {
		return "", fix
	}
	return " The action is in a `#` comment, but that hides nothing from the template.",
		finding.Restores("Make it a template comment", line.Replace("{{- /* "+strings.TrimLeft(line.Text(), "# ")+" */}}"))
}
