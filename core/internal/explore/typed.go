//go:build !nokustomize

package explore

import (
	_ "embed"
	"fmt"
	"strings"
	"sync"
	"unicode"

	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

//go:embed samples.yaml
var samplesText string

var samples = sync.OnceValue(func() map[string]any {
	data, _ := source.Decode(samplesText)
	return data.(map[string]any)
})

// words tell the two items of a sample apart.
var words = [...]string{"first", "second"}

// sampleOf gives a value of one of Kubernetes' types for a key, the first or the second of two that differ.
func sampleOf(of *schema.Type, key string, nth, depth int) any {
	switch of.Form {
	case schema.Object:
		if known, _ := samples()[of.String()].([]any); known != nil {
			return source.Clone(known[min(nth, len(known)-1)])
		}
		entries := map[string]any{}
		for _, field := range of.Fields() {
			if form := field.Type().Form; len(entries) < len(words) && (shapeOfType(field.Type()) == scalar || depth == 0 && form != schema.Any) {
				entries[field.Name] = sampleOf(field.Type(), field.Name, nth, depth+1)
			}
		}
		return entries
	case schema.Map:
		return twoEntries(key, func(nth int) any { return sampleOf(of.Element(), key, nth, depth+1) })
	case schema.List:
		return []any{sampleOf(of.Element(), key, 0, depth+1), sampleOf(of.Element(), key, 1, depth+1)}
	case schema.Bool:
		return true
	case schema.Int32, schema.Int64, schema.Number, schema.IntOrString:
		return number(key, nth)
	case schema.Quantity:
		return "1Gi"
	}
	if len(of.Values) > 0 {
		return of.Values[nth%len(of.Values)]
	}
	return words[nth]
}

func number(key string, nth int) float64 {
	if strings.HasSuffix(strings.ToLower(key), "port") {
		return float64(30001 + nth)
	}
	return float64(2 + nth)
}

// twoEntries names its keys after the map's own, so that two maps which are printed together share none.
func twoEntries(key string, value func(nth int) any) map[string]any {
	stem := strings.Map(func(char rune) rune {
		if char > unicode.MaxASCII || !unicode.IsLetter(char) {
			return -1
		}
		return unicode.ToLower(char)
	}, key)
	entries := map[string]any{}
	for nth := range words {
		entries[fmt.Sprint(stem, nth+1)] = value(nth)
	}
	return entries
}

// usualFields are the maps and lists that charts name their values after.
var usualFields = sync.OnceValue(func() (fields []*schema.Field) {
	_, newest := schema.Known()
	for _, holder := range []string{"core/v1.Container", "core/v1.PodSpec", "meta/v1.ObjectMeta", "meta/v1.LabelSelector"} {
		for _, field := range schema.Named(holder, newest).Fields() {
			if shapeOfType(field.Type()) != scalar && field.Name != "ports" {
				fields = append(fields, field)
			}
		}
	}
	return fields
})

// typeByName gives the type of the field that a key such as extraVolumes is named after, or nil. It only proposes a
// value, for where the layout tells no type: in a custom resource, or where the layout is the mistake.
func typeByName(key string) *schema.Type {
	var best *schema.Field
	for _, field := range usualFields() {
		capital := strings.ToUpper(field.Name[:1]) + field.Name[1:]
		if (key == field.Name || strings.HasSuffix(key, capital)) && (best == nil || len(field.Name) > len(best.Name)) {
			best = field
		}
	}
	if best == nil {
		return nil
	}
	return best.Type()
}
