//go:build !nokustomize

package upgrade

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// text is a string with what it holds: a file's settings or lines, or the parts of an image's name. One setting seldom
// decides all of such a string, and the rest of it changes between versions.
type text struct {
	raw  string
	data any
}

// expand opens the strings in an object's data.
func expand(key string, data any) any {
	switch data := data.(type) {
	case table:
		entries := make(table, len(data))
		for key, value := range data {
			entries[key] = expand(key, value)
		}
		return entries
	case []any:
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = expand("", item)
		}
		return items
	case string:
		return expandString(key, data)
	}
	return data
}

func expandString(key, raw string) any {
	isFile := strings.Contains(strings.TrimSpace(raw), "\n")
	if isFile || strings.HasSuffix(raw, "\n") || strings.HasPrefix(raw, `{"`) {
		if data, err := source.Decode(raw); err == nil && len(entriesOf(data))+len(itemsOf(data)) > 0 {
			return text{raw, expand("", data)}
		}
	}
	if isFile {
		var lines []any
		for line := range strings.Lines(raw) {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, line)
			}
		}
		return text{raw, lines}
	}
	if parts := imageName().FindStringSubmatch(raw); parts != nil && key == "image" {
		image := table{"name": parts[1], "tag": parts[2], "digest": parts[3]}
		maps.DeleteFunc(image, func(_ string, part any) bool { return part == "" })
		return text{raw, image}
	}
	return raw
}

var imageName = source.Pattern(`^([^@\s]+?)(?::([^:/@\s]+))?(?:@(\S+))?$`)

// plain undoes expand.
func plain(data any) any {
	switch data := data.(type) {
	case text:
		return data.raw
	case containerList:
		return plain([]any(data))
	case table:
		entries := make(table, len(data))
		for key, value := range data {
			entries[key] = plain(value)
		}
		return entries
	case []any:
		items := slices.Clone(data)
		for i, item := range items {
			items[i] = plain(item)
		}
		return items
	}
	return data
}

// opened gives what a text holds, and any other data as it is.
func opened(data any) any {
	if file, isText := data.(text); isText {
		return file.data
	}
	return data
}

// normalised returns an object with a Secret's data decoded, and without the schemas of a CustomResourceDefinition,
// which run to megabytes and which no value reaches.
func normalised(object table) table {
	switch object["kind"] {
	case "CustomResourceDefinition":
		return without(object, source.Path{"spec", "versions"}, source.Path{"spec", "validation"})
	case "Secret":
		data := table{}
		for key, encoded := range entriesOf(object["data"]) {
			if data[key] = encoded; encoded != nil {
				if decoded, err := base64.StdEncoding.DecodeString(textOf(encoded)); err == nil {
					data[key] = string(decoded)
				}
			}
		}
		maps.Copy(data, entriesOf(object["stringData"]))
		return with(without(object, source.Path{"stringData"}), source.Path{"data"}, data)
	}
	return object
}
