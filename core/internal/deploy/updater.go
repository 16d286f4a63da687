package deploy

import "leadline/core/internal/kube"

// Updater is a Resource that knows how its controller changes the objects that a cluster has already.
type Updater interface {
	// Applier is given the same resource as it was when those were applied.
	Applier(session *Session, earlier Resource) kube.Applier
}
