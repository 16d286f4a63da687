//go:build nokustomize

package cel

import (
	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
)

// IsLinked reports whether this build runs rules.
const IsLinked = false

// Check lists the object's rules as unchecked.
func Check(o *object.Object, _ *schema.CustomVersion) (_ []finding.Unchecked, share float64) {
	if !o.HasRules {
		return nil, 0
	}
	return []finding.Unchecked{{What: "the CEL rules of " + o.Kind + " (" + o.APIVersion + ")", Why: "This build of leadline has no CEL."}}, 0
}
