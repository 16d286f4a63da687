package helm

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	yaml12 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
)

// formats are Helm's functions to and from YAML, JSON and TOML. Charts convert the same data again and again, so the
// slow ones remember their results.
type formats struct {
	encoded source.Cache[string, outcome[string]]
	decoded source.Cache[string, outcome[any]]
}

type outcome[T any] struct {
	value T
	err   error
}

func (f *formats) funcs(version *Version) map[string]any {
	funcs := map[string]any{
		"toYaml":        f.toYAML,
		"fromYaml":      func(text string) map[string]any { return orErrorKey(fromYAML[map[string]any](f, text)) },
		"fromYamlArray": func(text string) []any { return orErrorItem(fromYAML[[]any](f, text)) },
		"toJson":        func(value any) string { return orEmpty(toJSON(value)) },
		"fromJson":      func(text string) map[string]any { return orErrorKey(fromJSON(text, map[string]any{})) },
		"fromJsonArray": func(text string) []any { return orErrorItem(fromJSON(text, []any{})) },
	}
	if version.has(hasPrettyYAML) {
		funcs["toYamlPretty"] = func(value any) string { return orEmpty(toPrettyYAML(value)) }
	}
	if version.has(helm4) {
		funcs["mustToYaml"] = f.mustToYAML
	}
	addTOML(funcs, version)
	return funcs
}

func orEmpty(text string, err error) string {
	if err != nil {
		return ""
	}
	return text
}

func orMessage(text string, err error) string {
	if err != nil {
		return err.Error()
	}
	return text
}

func orErrorKey(entries map[string]any, err error) map[string]any {
	if err != nil {
		return map[string]any{"Error": err.Error()}
	}
	return entries
}

func orErrorItem(items []any, err error) []any {
	if err != nil {
		return []any{err.Error()}
	}
	return items
}

func toJSON(value any) (string, error) {
	data, err := json.Marshal(value)
	return string(data), err
}

func fromJSON[T any](text string, target T) (T, error) {
	err := json.Unmarshal([]byte(text), &target)
	return target, err
}

func (f *formats) toYAML(value any) string { return orEmpty(f.mustToYAML(value)) }

func (f *formats) mustToYAML(value any) (string, error) {
	text, err := toJSON(value)
	if err != nil {
		return "", fmt.Errorf("error marshaling into JSON: %w", err)
	}
	result := f.encoded.Get(text, 2*len(text)+entryCost, func() outcome[string] {
		data, err := yaml.JSONToYAML([]byte(text))
		return outcome[string]{strings.TrimSuffix(string(data), "\n"), err}
	})
	return result.value, result.err
}

// entryCost is about what a cache spends on an entry besides its text.
const entryCost = 512

func fromYAML[T map[string]any | []any](f *formats, text string) (T, error) {
	const decodedSize = 8 // times that of the text
	result := f.decoded.Get(text, decodedSize*len(text)+entryCost, func() outcome[any] {
		value, err := source.Decode(text)
		return outcome[any]{value, err}
	})
	typed, fits := result.value.(T)
	if limit := (*source.Error)(nil); fits || errors.As(result.err, &limit) {
		return source.Clone(typed), result.err
	}
	if result.err != nil {
		return nil, result.err
	}
	// The library gives the words for a wrong shape, and decides between an empty result and none.
	switch target := any(&typed).(type) {
	case *map[string]any:
		*target = map[string]any{}
	case *[]any:
		*target = []any{}
	}
	err := yaml.Unmarshal([]byte(text), &typed)
	return typed, err
}

func toPrettyYAML(value any) (string, error) {
	var text strings.Builder
	encoder := yaml12.NewEncoder(&text)
	encoder.SetIndent(2)
	err := encoder.Encode(value)
	return strings.TrimSuffix(text.String(), "\n"), err
}
