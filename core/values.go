package core

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// Values gives a chart's merged values or a generator's parameters, each with the line that set it.
func (e *Engine) Values(request Request) (*Values, error) {
	target, present, err := e.one(request)
	if err != nil {
		return nil, err
	}
	values := e.inner.Values(target, present.secrets)
	return &Values{
		Sets: each(values.Sets, present.valueSet), Findings: present.findings(prove.Arrange(values.Findings, nil)),
		Unchecked: present.unchecked(values.Unchecked),
	}, nil
}

func (p *presenter) valueSet(set deploy.ValueSet) ValueSet {
	shown := ValueSet{Kind: set.Kind, Title: set.Title, Values: []Value{}}
	source.EachLeaf(p.secrets.Data(set.Data), nil, func(path source.Path, leaf any) {
		value := Value{Path: path.String(), Value: leaf}
		if set.Origins != nil {
			if origins := each(set.Origins(path), p.rangeOf); len(origins) > 0 {
				value.Origin, value.Overrides = &origins[0], origins[1:]
			}
		}
		shown.Values = append(shown.Values, value)
	})
	return shown
}
