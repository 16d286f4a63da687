package deploy

import (
	"strings"

	kinds "leadline/core/internal/identify"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

const definitionKind = "CustomResourceDefinition"

// FindDefinitions is the session's kube.Finder. It has none for the kinds that a controller checks by itself.
func (s *Session) FindDefinitions(apiVersion, kind string) ([]kube.Found, string) {
	if s.Kept == nil || kinds.Of("", "apiVersion: "+apiVersion+"\nkind: "+kind+"\n").IsArgo() {
		return nil, ""
	}
	return s.findDefinitions(apiVersion, kind)
}

// mayRenderDefinition reports whether a file may give a definition that a search of the repository does not find.
func mayRenderDefinition(file *source.File) bool {
	return (file.Role != source.Written || isTemplate(file)) && strings.Contains(file.Text(), "openAPIV3Schema")
}

func isTemplate(file *source.File) bool {
	return strings.Contains("/"+file.Name, "/templates/") && strings.Contains(file.Text(), "{{")
}
