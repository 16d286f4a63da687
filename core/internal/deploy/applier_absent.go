//go:build nokustomize

package deploy

import "leadline/core/internal/kube"

// applier is never asked in the first wasm, which judges no updates.
func applier(*Session, *Deployment, Resource, kube.Store) kube.Applier { return nil }

const comparesStates = false
