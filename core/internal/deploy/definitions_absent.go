//go:build nokustomize

package deploy

import (
	"slices"
	"strings"

	"leadline/core/internal/kube"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

type definitions struct{}

func (s *Session) findDefinitions(apiVersion, _ string) ([]kube.Found, string) {
	var mayDefine func(file *source.File) bool
	mayDefine = func(file *source.File) bool {
		if file.IsArchive() {
			return slices.ContainsFunc(file.Unpack().Members, func(member source.Member) bool { return mayDefine(member.File) })
		}
		return strings.Contains(file.Text(), definitionKind) && strings.Contains(file.Text(), "."+schema.Group(apiVersion))
	}
	if len(s.Request.SchemaLocations) == 0 && !slices.ContainsFunc(s.Files.Loaded(), mayDefine) {
		return nil, ""
	}
	source.Kept[kube.Inspector](s.Files).LeaveOut()
	return nil, "This build of leadline does not search for one."
}

// LearnDefinitions finds none in this build.
func (*Walk) LearnDefinitions(*Session, *Result) bool { return false }

func (*definitions) hasRendered() bool { return false }
