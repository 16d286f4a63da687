//go:build nokustomize

package upgrade

import "leadline/core/internal/deploy"

// Since changes nothing in the build that compares no two states.
func Since(_ *deploy.Session, renderer deploy.Renderer, _ func() deploy.Renderer) deploy.Renderer {
	return renderer
}
