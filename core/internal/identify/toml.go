package identify

import (
	"slices"
	"strings"

	"leadline/core/internal/source"
)

type tomlKey struct{}

// UsesTOML reports whether a file, or one in an archive, names one of Helm's functions for TOML.
func UsesTOML(file *source.File) bool {
	return source.Memo(file, tomlKey{}, func() bool {
		if file.IsArchive() {
			return slices.ContainsFunc(file.Unpack().Members, func(member source.Member) bool { return UsesTOML(member.File) })
		}
		return !strings.HasSuffix(file.Name, ".md") && strings.Contains(file.Text(), "Toml") && containsAny(file.Text(), "toToml", "ToToml", "fromToml")
	})
}
