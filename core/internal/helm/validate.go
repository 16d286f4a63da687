package helm

import (
	"cmp"
	"fmt"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm/schema"
)

const schemaHeading = "values don't meet the specifications of the schema(s) in the following chart(s):\n%s:\n%s"

// checkSchemas holds each scope's values to its chart's values.schema.json.
func (r *Result) checkSchemas() {
	for _, scope := range r.Scopes {
		compiled := r.schemaOf(scope)
		if compiled == nil {
			continue
		}
		for _, reference := range compiled.Unloaded {
			r.Unchecked = append(r.Unchecked, finding.Unchecked{
				What: fmt.Sprintf("the values of `%s` against %s", scope.Name, code(reference)),
				Why:  "its `values.schema.json` refers to that schema, and references are never loaded",
			})
		}
		if fault := cmp.Or(compiled.Fault, compiled.CheckWork(scope.Values)); fault != nil {
			failure := fail(StageSchema, Invalid, fault.At, fmt.Sprintf(schemaHeading, scope.Name, fault.Upstream), "%s", fault.Message)
			if failure.Scope = scope; fault.Limit {
				failure.Reason, failure.Upstream = OverLimit, ""
			}
			r.add(failure)
			continue
		}
		for _, violation := range compiled.Validate(scope.Values) {
			r.add(r.violationFailure(scope, violation))
		}
	}
}

func (r *Result) violationFailure(scope *Scope, violation *schema.Violation) *Failure {
	path := scope.Prefix.With(violation.Path...)
	failure := fail(StageSchema, Invalid, violation.At(), fmt.Sprintf(schemaHeading, scope.Name, violation.Upstream),
		"%s", violation.Describe(path))
	failure.Path, failure.Scope, failure.Violation = path, scope, violation
	// A missing key has a place only if a null removed it. Otherwise its place is that of the map that lacks it.
	for ; len(path) > 0; path = path.Parent() {
		if origins := r.Origins(path); len(origins) > 0 {
			failure.At = origins[0].At
			break
		}
	}
	return failure
}
