package engine

import (
	"fmt"

	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
)

// Line gives a line of the output with a source's name.
func (t Target) Line(name string, line int) (deploy.Output, source.Span, error) {
	for _, output := range t.Render().Printed {
		if output.File.Name == name {
			return output, output.File.Line(line).Trimmed(), nil
		}
	}
	return deploy.Output{}, source.Span{}, fmt.Errorf("there is no output from %s", name)
}

// UsesOfLine lists the rendered places that a line of a file goes into.
func (t Target) UsesOfLine(name string, line int) ([]source.Span, error) {
	written, err := t.Session.Files.File(t.Session.Request.Resolve(name))
	if err != nil {
		return nil, err
	}
	return t.Render().UsesOfLine(written, line), nil
}

// UsesOfValue does the same for a path of the values, in the first set that has it from the wanted place.
func (t Target) UsesOfValue(path string, isWanted func(origin source.Span) bool) ([]source.Span, error) {
	steps, err := source.ParsePath(path)
	if err != nil {
		return nil, err
	}
	for _, set := range t.Values().Sets {
		if set.Origins == nil {
			continue
		}
		if origins := set.Origins(steps); len(origins) > 0 && isWanted(origins[0]) {
			return t.Render().Uses(origins[0].Outermost(), source.Span{}), nil
		}
	}
	return nil, nil
}

// Values gives those of a target, and under Request.Follow those below it. It tells secrets of them and of what they render to.
func (e *Engine) Values(target Target, secrets Secrets) deploy.Values {
	values := target.Values()
	if target.Session.Request.Follow && !values.HasErrors() {
		below, result := e.Tools.ValuesBelow(target.Session)
		values.Merge(below.List)
		values.Sets = append(values.Sets, below.Sets...)
		secrets.LearnResult(result)
	}
	if secrets.Masker != nil {
		secrets.LearnRendering(target.Render())
		for _, set := range values.Sets {
			secrets.LearnData(set.Data)
		}
	}
	values.Findings = append(values.Findings, e.Tools.Remarks(target.Session)...)
	return values
}
