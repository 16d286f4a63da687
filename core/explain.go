package core

import (
	"errors"
	"fmt"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
)

// Why traces a rendered field, written as "Deployment/web:spec.replicas", back to its template and values lines. An
// object that the target does not give itself is sought in the deployments below it.
func (e *Engine) Why(request Request, field string) (*Explanation, error) {
	target, present, err := e.one(request)
	if err != nil {
		return nil, err
	}
	rendering, err := tools.Giving(target.Session, target, field)
	if err != nil {
		return nil, err
	}
	present.secrets.LearnRendering(rendering)
	output, node, err := rendering.Field(field)
	if errors.Is(err, deploy.ErrNotRendered) {
		return nil, fmt.Errorf("%w: %s: %s", err, rendering.Findings[0].Cause, present.findings(rendering.Findings[:1])[0].Message)
	}
	if err != nil {
		return nil, err
	}
	return present.explanation(output, node.Headline(), node.Span), nil
}

// Trace traces a line of the Output with a given Source back to its template and values lines.
func (e *Engine) Trace(request Request, outputSource string, line int) (*Explanation, error) {
	target, present, err := e.one(request)
	if err != nil {
		return nil, err
	}
	output, at, err := target.Line(outputSource, line)
	if err != nil {
		return nil, err
	}
	return present.explanation(output, at, at), nil
}

func (p *presenter) explanation(output deploy.Output, shown, traced source.Span) *Explanation {
	var explained deploy.Explanation
	if output.Explain != nil {
		explained = output.Explain(traced)
	}
	p.secrets.Learn(output.File)
	p.secrets.LearnSteps(slices.Concat(explained.Templates, explained.Values))
	return &Explanation{Output: p.location(shown), Templates: p.steps(explained.Templates), Values: p.steps(explained.Values)}
}

// Uses lists the rendered lines that a line of values, or of a template, goes into. For the line of a key with a
// block under it, that is all the block's lines. For a line of which nothing is printed, it is those that it switches on.
func (e *Engine) Uses(request Request, file string, line int) ([]Location, error) {
	target, present, err := e.one(request)
	if err != nil {
		return nil, err
	}
	uses, err := target.UsesOfLine(file, line)
	return each(uses, present.location), err
}

// UsesOf is Uses for one of the values that Values gives. It also follows one that shares its line, or that a flag sets.
func (e *Engine) UsesOf(request Request, value Value) ([]Location, error) {
	target, present, err := e.one(request)
	if err != nil {
		return nil, err
	}
	uses, err := target.UsesOfValue(value.Path, func(origin source.Span) bool { return value.Origin != nil && present.rangeOf(origin) == *value.Origin })
	return each(uses, present.location), err
}
