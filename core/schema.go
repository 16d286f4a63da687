//go:build !nokustomize

package core

import (
	"errors"

	"leadline/core/internal/chartschema"
	"leadline/core/internal/prove"
)

// Schema derives a values.schema.json for the chart that is the request's one target, or else its Root. The request's
// values, and the schema that the chart has, play no part.
func (e *Engine) Schema(request Request) (*ChartSchema, error) {
	session, err := e.session(request)
	if err != nil {
		return nil, err
	}
	names := session.Request.Targets
	if len(names) == 0 {
		names = session.Folders()[:1]
	}
	if len(names) != 1 {
		return nil, errors.New("name exactly one chart")
	}
	text, list := "", session.Setup.List
	if !list.HasErrors() {
		text, list = chartschema.For(session, names[0])
	}
	present := newPresenter(session)
	return &ChartSchema{JSON: text, Findings: present.findings(prove.Arrange(list.Findings, nil)), Unchecked: present.unchecked(list.Unchecked)}, nil
}
