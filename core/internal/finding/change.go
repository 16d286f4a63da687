package finding

import "leadline/core/internal/source"

// Change is the field of an object whose new value the API server refuses as an update.
type Change struct {
	// Object reads "Kind/name".
	Object string
	Path   source.Path
}
