package deploy

import "leadline/core/internal/kube"

// Updater is a Resource that knows how its controller changes the objects that a cluster has already.
type Updater interface {
	// Applier is given the same resource as it was when those were applied.
	Applier(session *Session, earlier Resource) kube.Applier
	// Upgrades reports whether its chart is run as by `helm upgrade`, and not as by `helm template`.
	Upgrades() bool
	// DefaultNamespace is where the objects go that name none. It may be "".
	DefaultNamespace() string
}

// Rerun is a run of the same files at another time, with other random values.
type Rerun struct {
	// Cluster is set for an upgrade of a Helm release, which can look up what is there.
	Cluster kube.Store
}
