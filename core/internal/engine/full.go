//go:build !nokustomize

package engine

// IsFull is set in the build that has all parts. As a constant, it keeps them out of the other.
const IsFull = true
