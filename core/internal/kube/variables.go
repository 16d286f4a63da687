package kube

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

var variableUse = source.Pattern(`\$\$|\$\([^()]*\)`)

// mostVariables bounds a search that compares all pairs.
const mostVariables = 1000

// readVariables finds a $(VAR) that the kubelet leaves as text, since it knows only the variables above. A name that
// the container does not define at all may be a shell's command, or a variable of a Service or a webhook.
func (s *summary) readVariables(container *object.Value, variables []*object.Value, imports bool) {
	var names []string
	check := func(text *object.Value, defined int) {
		if !strings.Contains(text.Text(), "$(") {
			return
		}
		for _, variable := range variables[len(names):] {
			names = append(names, variable.Get("name").Text())
		}
		for _, written := range variableUse().FindAllString(text.Text(), -1) {
			if found := s.unexpanded(text, written, names, defined, variables); written != "$$" && found != nil {
				found.Kind, found.Rule, found.Path = object.UnexpandedVariable, finding.UnexpandedVariable, text.Path()
				s.slips = append(s.slips, *found)
				return
			}
		}
	}
	// What envFrom brings comes first, and may have any name.
	if imports || len(variables) > mostVariables {
		return
	}
	for i, variable := range variables {
		check(variable.Get("value"), i)
	}
	for _, word := range slices.Concat(container.Get("command").Children(), container.Get("args").Children()) {
		check(word, len(variables))
	}
}

func (s *summary) unexpanded(text *object.Value, written string, names []string, defined int, variables []*object.Value) *slip {
	name := strings.Trim(written, "$()")
	found := &slip{Symptom: Symptom{Message: "In " + s.title + ", " + finding.Code(written) + " stays as text: "}}
	switch at := slices.Index(names, name); {
	case at > defined:
		found.Message += finding.Code(name) + " is defined after " + finding.Code(names[defined]) + ", which can use only the variables before it."
		found.related = []source.Path{variables[at].Get("name").Path()}
	case at == defined:
		found.Message += "a variable cannot use itself, nor one that the image sets."
	case at >= 0 || name != strings.ToUpper(name):
		return nil
	default:
		meant := finding.Nearest(name, names[:defined])
		if meant == "" || !finding.IsTypo(name, meant) || strings.Contains(text.Parent().Parent().Node().Span.Text(), "$("+meant+")") {
			return nil
		}
		found.Message += "the container has no such variable." + finding.Suggest(meant)
		found.Replace = strings.ReplaceAll(text.Text(), written, "$("+meant+")")
	}
	return found
}
