package core

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// Render takes one step, as the real tool does: a chart gives what helm template prints, an ApplicationSet its
// Applications, and an Application or a kustomization its manifests.
func (e *Engine) Render(request Request) (*Rendering, error) {
	target, present, err := e.one(request)
	if err != nil {
		return nil, err
	}
	rendered := target.Render()
	present.secrets.LearnRendering(rendered)
	rendering := &Rendering{
		Outputs:   each(rendered.Printed, outputOf),
		Findings:  present.findings(prove.Arrange(append(rendered.Findings, tools.Remarks(target.Session)...), nil)),
		Unchecked: present.unchecked(rendered.Unchecked),
	}
	if rendering.Partial = rendered.LacksPart(); !rendered.HasErrors() && !rendering.Partial {
		rendering.YAML = rendered.YAML
	}
	return rendering, nil
}

func outputOf(output deploy.Output) Output {
	shown := Output{Source: output.File.Name, Text: output.File.Text(), Broken: output.Broken, Objects: []Object{}}
	for _, document := range output.Documents {
		if object := Object(deploy.HeadOf(document)); object.Kind != "" {
			shown.Objects = append(shown.Objects, object)
		}
	}
	return shown
}

// Objects decodes the documents of YAML, leaving out the empty ones.
func (r *Rendering) Objects() ([]any, error) { return source.DecodeAll(r.YAML) }
