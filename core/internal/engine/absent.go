//go:build nokustomize

package engine

// IsFull is set in the build that has all parts.
const IsFull = false
