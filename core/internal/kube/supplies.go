package kube

import (
	"cmp"
	"slices"
	"strings"

	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// readSupplies notes what an object has, or brings about, for others to use.
func (s *summary) readSupplies(value *object.Value) {
	root := value.Node()
	switch s.kind {
	case "Secret", "ConfigMap":
		for _, field := range []string{"data", "stringData", "binaryData"} {
			for _, entry := range root.Get(field).Entries() {
				s.keys = append(s.keys, entry.Name)
			}
		}
		s.open = textAt(root, "type") == "kubernetes.io/service-account-token" ||
			slices.ContainsFunc(root.At("metadata", "annotations").Entries(), isForController)
	case "ExternalSecret", "SealedSecret", "Certificate", "OnePasswordItem", "VaultStaticSecret":
		name := cmp.Or(textAt(root, "spec", "target", "name"), textAt(root, "spec", "secretName"), textAt(root, "spec", "destination", "name"), s.name)
		s.gives, s.open = []reference{{"Secret", name}}, true
	case "CustomResourceDefinition":
		s.gives = []reference{{definitionOf, textAt(root, "spec", "group") + "/" + textAt(root, "spec", "names", "kind")}}
	case "RoleBinding", "ClusterRoleBinding":
		for _, subject := range root.Get("subjects").Items() {
			if textAt(subject, "kind") == "ServiceAccount" {
				s.gives = append(s.gives, reference{rightsOf, textAt(subject, "name")})
			}
		}
	case "Role", "ClusterRole":
		for _, rule := range value.Get("rules").Children() {
			s.readRule(rule)
		}
	}
}

// These stand as kinds for what is not an object.
const (
	definitionOf = "definition"
	rightsOf     = "rights"
)

// isForController reports whether an annotation may ask another program to fill in its object.
func isForController(annotation *source.Node) bool {
	domain, _, hasDomain := strings.Cut(annotation.Name, "/")
	return hasDomain && strings.Contains(domain, ".") && !slices.ContainsFunc([]string{"helm.sh", "argoproj.io", "fluxcd.io", "kubernetes.io"},
		func(inert string) bool { return strings.HasSuffix(domain, inert) })
}

func (s *summary) readRule(rule *object.Value) {
	if !slices.ContainsFunc(rule.Get("verbs").Texts(), func(verb string) bool { return verb == "patch" || verb == "update" || verb == "*" }) {
		return
	}
	names := rule.Get("resourceNames").Texts()
	if len(names) == 0 {
		names = []string{""}
	}
	for _, resource := range rule.Get("resources").Texts() {
		for _, kind := range []string{"Secret", "ConfigMap", "Pod"} {
			for _, name := range names {
				if resource == "*" || strings.EqualFold(resource, kind+"s") {
					s.writes = append(s.writes, reference{kind, name})
				}
			}
		}
	}
}
