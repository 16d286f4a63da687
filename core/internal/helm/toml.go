//go:build !nokustomize

package helm

import (
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"

	"leadline/core/internal/source"
)

func addTOML(funcs map[string]any, version *Version) {
	funcs["toToml"] = func(value any) string { return orMessage(toTOML(value, version)) }
	funcs["fromToml"] = func(text string) map[string]any { return orErrorKey(fromTOML(text)) }
	if version.has(hasMustToTOML) {
		funcs["mustToToml"] = func(value any) (string, error) { return toTOML(value, version) }
	}
}

// longFloat is a number as the TOML library wrote it before it took to exponents.
type longFloat float64

func (f longFloat) MarshalTOML() ([]byte, error) {
	text := source.FormatNumber(float64(f))
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return []byte(text), nil
}

func withLongFloats(value any) any {
	switch value := value.(type) {
	case float64:
		if strings.Contains(fmt.Sprint(value), "e") {
			return longFloat(value)
		}
	case table:
		return withLongFloats(value.AsMap())
	case []any:
		return untyped(value, withLongFloats)
	case map[string]any:
		entries := make(map[string]any, len(value))
		for key, entry := range value {
			entries[key] = withLongFloats(entry)
		}
		return entries
	}
	return value
}

func toTOML(value any, version *Version) (string, error) {
	if !version.has(shortensTOMLFloats) {
		value = withLongFloats(value)
	}
	var text strings.Builder
	err := toml.NewEncoder(&text).Encode(value)
	return text.String(), err
}

func fromTOML(text string) (map[string]any, error) {
	entries := map[string]any{}
	err := toml.Unmarshal([]byte(text), &entries)
	return entries, err
}
