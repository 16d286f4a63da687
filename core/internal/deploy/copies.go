package deploy

import (
	"fmt"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// foldCopies leaves one warning for an annotation that has been copied all over a repository, and makes notes of the rest.
func foldCopies(findings []*finding.Finding) {
	const many = 4
	copies, seen := map[string][]int{}, map[source.Span]bool{}
	for i, found := range findings {
		if found.Severity != finding.Warning || found.Rule != finding.RefreshPath && found.Rule != finding.ArgoAnnotation && found.Rule != finding.HookAnnotation {
			continue
		}
		key := found.Rule.Name
		if found.Rule != finding.RefreshPath {
			key += found.Cause.Text()
		}
		copies[key] = append(copies[key], i)
	}
	for _, indexes := range copies {
		clear(seen)
		for _, i := range indexes {
			seen[findings[i].Cause.Outermost()] = true
		}
		first := findings[indexes[0]].Cause.Outermost()
		for _, i := range indexes {
			if len(seen) < many {
				break
			}
			if findings[i] = new(*findings[i]); findings[i].Cause.Outermost() == first {
				findings[i].Message += fmt.Sprintf(" %d more like it are listed as notes.", len(seen)-1)
			} else {
				findings[i].Excuse(finding.Info, "It is one of many like it.")
			}
		}
	}
}
