package source

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	yaml11 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"
)

// Decode gives the meaning of the first YAML document in text, as Helm, Argo CD and Kubernetes read it: YAML 1.1
// passed through JSON, so that keys are strings and numbers are float64. Errors are those of sigs.k8s.io/yaml, or an
// *Error for a limit.
func Decode(text string) (any, error) { return DecodeKeys(text, nil) }

func decodeFully(text string) (any, error) {
	if limit := excessOfForm(NewFile("", text, Rendered).Whole()); limit != nil {
		return nil, overLimit("%s", limit.Message)
	}
	var parsed any
	if err := yaml11.Unmarshal([]byte(text), &parsed); err != nil && strings.HasSuffix(err.Error(), "excessive aliasing") {
		return nil, overLimit("the YAML's aliases repeat more of it than the parser's limit allows")
	} else if err == nil {
		converter := jsonConverter{room: MaxOutputSize}
		value, err := converter.convert(parsed, 0)
		if !errors.Is(err, errUnusual) {
			return value, err
		}
	}
	var value any
	err := yaml.Unmarshal([]byte(text), &value)
	return value, err
}

// errUnusual sends data that JSON would change or refuse through the library's own round trip.
var errUnusual = errors.New("not plain JSON data")

// jsonConverter does what a round trip through JSON does, at a fraction of the cost.
type jsonConverter struct {
	room    int
	unusual bool
}

func (c *jsonConverter) convert(data any, depth int) (any, error) {
	if depth > MaxYAMLDepth {
		return nil, tooDeep(Span{})
	}
	value, err := c.convertNode(data, depth)
	switch {
	case err != nil:
		return nil, err
	case c.room < 0:
		return nil, overLimit("the YAML's aliases expand to more than the limit of %d MiB", MaxOutputSize>>20)
	case depth == 0 && c.unusual:
		return nil, errUnusual
	}
	return value, nil
}

func (c *jsonConverter) convertNode(data any, depth int) (value any, err error) {
	switch typed := data.(type) {
	case map[any]any:
		entries := make(map[string]any, len(typed))
		for key, child := range typed {
			name, isString := key.(string)
			c.room -= len(name)
			c.unusual = c.unusual || !isString || !utf8.ValidString(name)
			if entries[name], err = c.convert(child, depth+1); err != nil {
				return nil, err
			}
		}
		return entries, nil
	case []any:
		for i, child := range typed {
			if typed[i], err = c.convert(child, depth+1); err != nil {
				return nil, err
			}
		}
	case int:
		return float64(typed), nil
	case string:
		c.room -= len(typed)
		c.unusual = c.unusual || !utf8.ValidString(typed)
	case float64:
		c.unusual = c.unusual || math.IsInf(typed, 0) || math.IsNaN(typed)
	case bool, nil:
	default:
		c.unusual = true
	}
	return data, nil
}

var yamlErrorPattern = regexp.MustCompile(`(?s)yaml: (?:unmarshal errors:\s*)?(?:line (\d+): )?(.*)`)

// YAMLProblem splits a YAML parser's error into its line, which is 0 where it gives none, and its complaint.
// The parsers have no structured errors.
func YAMLProblem(err error) (line int, complaint string) {
	parts := yamlErrorPattern.FindStringSubmatch(err.Error())
	if parts == nil {
		return 0, err.Error()
	}
	line, _ = strconv.Atoi(parts[1])
	if strings.HasPrefix(parts[2], "invalid map key") {
		return line, "a map or a list stands where a key should" // the parser's words go on in Go's notation
	}
	return line, parts[2]
}
