package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

var hookEvents = []string{
	"pre-install", "post-install", "pre-upgrade", "post-upgrade", "pre-rollback", "post-rollback", "pre-delete", "post-delete", "test", "test-success",
}

// droppedHook returns the symptom of a document that Helm leaves out for an event that it does not know, or nil. Those
// of Helm 2 are there for Helm 2, unless nothing else brings the definition.
func droppedHook(document *helm.Document, result *helm.Result) *kube.Symptom {
	if !document.Dropped {
		return nil
	}
	node := source.ParseYAML(document.Span).First().At("metadata", "annotations", "helm.sh/hook")
	if node == nil || node.Text == "test-failure" || strings.Contains(node.Text, "crd-install") && len(result.CRDs) > 0 {
		return nil
	}
	found := &kube.Symptom{
		Object: document.Kind + "/" + document.Name, Kind: object.InvalidValue, Rule: finding.HookAnnotation, Severity: finding.Warning,
		Path: node.Path(), Node: node,
	}
	events := strings.FieldsFunc(strings.ToLower(node.Text), func(char rune) bool { return strings.ContainsRune(",; ", char) })
	certain := len(events) > 0
	for i, event := range events {
		if !slices.Contains(hookEvents, event) {
			events[i] = finding.Nearest(event, hookEvents)
			certain = certain && finding.IsTypo(event, events[i])
		}
	}
	found.Message = "Helm knows no hook " + finding.Code(node.Text) + ", and leaves out " + document.Kind + " " + finding.Code(document.Name) + " altogether."
	if strings.Contains(node.Text, "crd-install") {
		found.Message += " Only Helm 2 had it: move the definition to `crds/`."
	} else if !slices.Contains(events, "") {
		found.Suggest(strings.Join(events, ",")).Certain = certain
	}
	return found
}
