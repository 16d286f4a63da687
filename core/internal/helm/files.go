package helm

import (
	"encoding/base64"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"leadline/core/internal/source"
)

// files is .Files.
type files map[string][]byte

type bytesKey struct{}

func filesOf(chart *Chart) files {
	all := make(files, len(chart.Files))
	for _, file := range chart.Files {
		all[file.Path] = source.Memo(file.File, bytesKey{}, func() []byte { return []byte(content(file.File)) })
	}
	return all
}

// method returns a method of .Files, or nil.
func (f files) method(name string, version *Version, formats *formats) any {
	switch name {
	case "Get":
		return func(name string) string { return string(f[name]) }
	case "GetBytes":
		return func(name string) []byte {
			if data, found := f[name]; found {
				return data
			}
			return []byte{}
		}
	case "Glob":
		return f.glob
	case "Lines":
		return func(name string) ([]string, error) { return f.lines(name, version) }
	case "AsConfig":
		return func() string { return formats.toYAML(f.byBaseName(func(data []byte) string { return string(data) })) }
	case "AsSecrets":
		return func() string { return formats.toYAML(f.byBaseName(base64.StdEncoding.EncodeToString)) }
	}
	return nil
}

// glob takes a malformed pattern to match everything, as Helm does.
func (f files) glob(pattern string) files {
	matcher, err := glob.Compile(pattern, '/')
	matched := files{}
	for name, data := range f {
		if err != nil || matcher.Match(name) {
			matched[name] = data
		}
	}
	return matched
}

func (f files) lines(name string, version *Version) ([]string, error) {
	data, found := f[name]
	switch {
	case len(data) > 0:
		return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n"), nil
	case found && !version.has(linesOfEmptyFile):
		return nil, errors.New("runtime error: index out of range [-1]")
	}
	return []string{}, nil
}

// byBaseName lets the last path win among files of one name, where Helm's choice changes from run to run.
func (f files) byBaseName(encode func([]byte) string) map[string]any {
	named := make(map[string]any, len(f))
	for _, name := range slices.Sorted(maps.Keys(f)) {
		named[path.Base(name)] = encode(f[name])
	}
	return named
}
