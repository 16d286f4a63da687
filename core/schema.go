//go:build !nokustomize

package core

import (
	"leadline/core/internal/engine"
	"leadline/core/internal/prove"
)

// Schema derives a values.schema.json for the chart that is the request's one target, or else its Root. The request's
// values, and the schema that the chart has, play no part.
func (e *Engine) Schema(request Request) (*ChartSchema, error) {
	session, err := e.session(request)
	if err != nil {
		return nil, err
	}
	text, list, err := engine.Schema(session)
	if err != nil {
		return nil, err
	}
	present := newPresenter(session)
	return &ChartSchema{JSON: text, Findings: present.findings(prove.Arrange(list.Findings, nil)), Unchecked: present.unchecked(list.Unchecked)}, nil
}
