//go:build nokustomize

package evidence

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/helm"
)

// rerunner is never asked in the first wasm, which judges no updates.
func rerunner(*deploy.Session) *helm.Renderer { return nil }
