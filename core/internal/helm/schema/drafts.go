package schema

import (
	"net/url"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// earlierDraft gives the oldest draft that reads a schema of draft 2020-12 in the same way, or nil. The library
// compiles draft 7 several times faster, and the latest in a time that grows with the square of the schema's size.
func earlierDraft(document any) (declared string, draft *jsonschema.Draft) {
	root, _ := document.(map[string]any)
	if declared, _ = root["$schema"].(string); declared != "" && draftOf(root) != "draft/2020-12" {
		return declared, nil
	}
	needs2019, needs2020, identified := false, false, 0
	(&references{document: document}).walk(root, new(url.URL), func(object map[string]any, _ *url.URL) {
		for keyword, value := range object {
			switch keyword {
			case "prefixItems", "unevaluatedItems", "$dynamicRef", "$dynamicAnchor", "$recursiveRef", "$anchor":
				needs2020 = true
			case "items":
				_, isTuple := value.([]any)
				needs2020 = needs2020 || isTuple
			case "dependentRequired", "dependentSchemas", "unevaluatedProperties", "minContains", "maxContains":
				needs2019 = true
			case "$id":
				identified++
			}
			// In draft 7, a reference hides the keywords beside it.
			isNote := keyword == "$ref" || keyword == "description" || keyword == "title" || keyword == "default"
			needs2019 = needs2019 || !isNote && object["$ref"] != nil
		}
	})
	switch {
	case needs2020:
		return declared, nil
	case needs2019, identified > 1, identified == 1 && root["$id"] == nil:
		return declared, jsonschema.Draft2019
	}
	return declared, jsonschema.Draft7
}
