package deploy

import (
	kinds "leadline/core/internal/identify"
	"leadline/core/internal/kube"
)

const definitionKind = "CustomResourceDefinition"

// FindDefinitions is the session's kube.Finder. It has none for the kinds that a controller checks by itself.
func (s *Session) FindDefinitions(apiVersion, kind string) ([]kube.Found, string) {
	if s.Kept == nil || kinds.Of("", "apiVersion: "+apiVersion+"\nkind: "+kind+"\n").IsArgo() {
		return nil, ""
	}
	return s.findDefinitions(apiVersion, kind)
}
