package evidence

import "leadline/core/internal/helm"

// Other runs another job with the same means, and traces it from the start. It is safe for concurrent use.
func (c *Case) Other(job helm.Job) *Case {
	result := c.renderer.Render(job, helm.Mode{Trace: true})
	return &Case{Session: c.Session, renderer: c.renderer, Result: result, traced: result}
}
