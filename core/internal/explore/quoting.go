//go:build !nokustomize

package explore

import (
	"slices"
	"strings"

	"leadline/core/internal/kube/schema"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

// Strings that people do put in a variable, an argument, an annotation or a label, and that need quotes there.
const (
	numberAsText = "1"
	jsonAsText   = `{"key": "value"}`
)

// holderOf names the map or the list of strings that a landing is in, and "env" for a variable's value.
func holderOf(landing reach.Landing) string {
	holder := landing.Field.Parent()
	if landing.Type == nil || landing.Type.Form != schema.String || len(holder) == 0 {
		return ""
	}
	if landing.Field.Key() == "value" {
		return holder.Parent().Key()
	}
	return holder.Key()
}

func isFreeText(landing reach.Landing) bool {
	return slices.Contains([]string{"env", "args", "command", "annotations", "labels", "data"}, holderOf(landing))
}

// awkwardLeaf gives strings that need quotes for the last one in a sample that is all of a field of free text.
func (s *sampler) awkwardLeaf(within setting) (found []setting) {
	source.EachLeaf(within.value, within.path, func(path source.Path, leaf any) {
		if _, isText := leaf.(string); isText && len(path) > len(within.path) {
			if own := s.awkward(slices.Clone(path), within.path); own != nil {
				found = own
			}
		}
	})
	return found
}

// awkward gives such strings for a path in a map or a list, which may be nil. Only where the user also chooses the key or
// the whole command can the text be anything: a value in a field that the template names has a meaning that we do not know.
func (s *sampler) awkward(path, within source.Path) []setting {
	number, json := setting{path: path, value: numberAsText, basis: awkward}, setting{path: path, value: jsonAsText, basis: awkward}
	for _, landing := range s.At(path...).Landings() {
		holder := holderOf(landing)
		if holder == "" || landing.Encoded || landing.Form != reach.Whole && (landing.Form != reach.Part || !landing.Templated || holder != "env") {
			continue
		}
		isOwnKey, named := landing.Field[len(landing.Field)-1] == reach.Each, strings.ToLower(within.Key())
		switch {
		case holder == "labels" && isOwnKey:
			return []setting{number}
		case within == nil:
		case (holder == "args" || holder == "command") && (strings.HasSuffix(named, "args") || strings.HasSuffix(named, "command")):
			return []setting{number}
		case (holder == "annotations" || holder == "data") && isOwnKey, holder == "env" && (len(path) == len(within)+1 || path.Key() == "value"):
			return []setting{number, json}
		}
	}
	return nil
}
