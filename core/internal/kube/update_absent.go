//go:build nokustomize

package kube

import (
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// checkUpdate is never asked in the first wasm, which compares no revisions.
func (*examination) checkUpdate(*object.Object, source.Path) {}
