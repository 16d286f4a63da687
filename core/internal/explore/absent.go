//go:build nokustomize

package explore

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/prove"
)

// Charts is never called in this build.
func Charts(*deploy.Session, *deploy.Result, func(done, total int)) *prove.Explored { return nil }
