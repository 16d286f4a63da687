package helm

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"leadline/core/internal/source"
)

// explainMismatch finds and words the node that did not fit a Go type. The decoder names only the fields that lead
// to it: no list index and no key of a map.
func explainMismatch(document *source.Node, whole string, err *json.UnmarshalTypeError) (source.Span, string) {
	got, _, _ := strings.Cut(err.Value, " ")
	want := "a map"
	switch err.Type.Kind() {
	case reflect.String:
		want = "a string"
	case reflect.Bool:
		want = "`true` or `false`"
	case reflect.Slice:
		want = "a list"
	default:
	}
	shapes := map[string]string{"object": "a map", "array": "a list", "bool": "a boolean", "number": "a number", "string": "a string"}
	var fields []string
	if err.Field != "" {
		fields = strings.Split(err.Field, ".")
	}
	var at source.Span
	subject := whole
	if node := findMismatch(document, fields, got); node != nil {
		at = node.Headline()
		if node.Parent != nil {
			subject = code(node.Path().String())
		}
	} else if err.Field != "" {
		subject = code(err.Field)
	}
	return at, fmt.Sprintf("%s must be %s, but it is %s", subject, want, shapes[got])
}

func findMismatch(node *source.Node, fields []string, got string) *source.Node {
	if node == nil {
		return nil
	}
	if len(fields) == 0 {
		// Of a map of strings or a list, it is a member that does not fit, if any member has the shape.
		for _, member := range node.Resolved().Children {
			if node.Parent != nil && jsonShape(member) == got {
				return member
			}
		}
		if jsonShape(node) == got {
			return node
		}
		return nil
	}
	for _, child := range node.Resolved().Children {
		rest := fields
		if child.Key != nil {
			if rest = fields[1:]; !strings.EqualFold(child.Name, fields[0]) {
				continue
			}
		}
		if found := findMismatch(child, rest, got); found != nil {
			return found
		}
	}
	return nil
}

func jsonShape(node *source.Node) string {
	switch node.Resolved().Kind {
	case source.Map:
		return "object"
	case source.List:
		return "array"
	default:
	}
	switch node.Value().(type) {
	case string:
		return "string"
	case bool:
		return "bool"
	case float64:
		return "number"
	}
	return "null"
}
