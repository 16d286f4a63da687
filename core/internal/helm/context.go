package helm

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// table is the type that Helm gives to the root context, .Values and .Template.
type table map[string]any

// AsMap lets the evaluator read a table without reflection.
func (t table) AsMap() map[string]any { return t }

// chartStruct is .Chart in Helm 3, where the type has no name.
type chartStruct = struct {
	Metadata
	IsRoot bool
}

// contexts gives each scope what its templates see as the dot. Values is the job's own copy of the merged values.
func (r *Result) contexts(values map[string]any, revision int) map[*Scope]map[string]any {
	job := &r.Job
	release := map[string]any{
		"Name": cmp.Or(job.ReleaseName, "release-name"), "Namespace": cmp.Or(job.Namespace, "default"),
		"IsInstall": !job.IsUpgrade, "IsUpgrade": job.IsUpgrade, "Revision": revision, "Service": "Helm",
	}
	capabilities := job.capabilities()
	contexts := make(map[*Scope]map[string]any, len(r.Scopes))
	for _, scope := range r.Scopes {
		context := map[string]any{
			"Values": table(values), "Chart": chartValue(scope.instance, job.Version), "Files": filesOf(scope.Chart),
			"Release": release, "Capabilities": capabilities, "Subcharts": map[string]any{},
		}
		if parent := contexts[scope.Parent]; parent != nil {
			// Helm looks the name up as a path, so a subchart with a dot in its name gets no values.
			own, err := parent["Values"].(table).table(scope.Name)
			if context["Values"] = own; err != nil {
				context["Values"] = table{}
			}
			parent["Subcharts"].(map[string]any)[scope.Name] = context
		}
		contexts[scope] = context
	}
	return contexts
}

func chartValue(chart *instance, version *Version) any {
	m, isRoot := chart.metadata, chart.parent == nil
	if !version.has(helm4) {
		return chartStruct{*m, isRoot}
	}
	same := func(text string) any { return text }
	return map[string]any{
		"Name": m.Name, "Home": m.Home, "Sources": untyped(m.Sources, same), "Version": m.Version,
		"Description": m.Description, "Keywords": untyped(m.Keywords, same), "Icon": m.Icon, "APIVersion": m.APIVersion,
		"Condition": m.Condition, "Tags": m.Tags, "AppVersion": m.AppVersion, "Deprecated": m.Deprecated,
		"Annotations": m.Annotations, "KubeVersion": m.KubeVersion, "Type": m.Type, "IsRoot": isRoot,
		"Maintainers": untyped(m.Maintainers, func(p *Maintainer) any {
			return map[string]any{"Name": p.Name, "Email": p.Email, "URL": p.URL}
		}),
		"Dependencies": untyped(m.Dependencies, func(d *Dependency) any {
			return map[string]any{
				"Name": d.Name, "Version": d.Version, "Repository": d.Repository, "Condition": d.Condition, "Alias": d.Alias,
				"Tags": untyped(d.Tags, same), "Enabled": d.Enabled, "ImportValues": append([]any{}, d.ImportValues...),
			}
		}),
	}
}

func untyped[T any](items []T, convert func(T) any) []any {
	converted := make([]any, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func (t table) table(path string) (table, error) {
	for key := range strings.SplitSeq(path, ".") {
		switch inner := t[key].(type) {
		case map[string]any:
			t = inner
		case table:
			t = inner
		default:
			return nil, fmt.Errorf("%q is not a table", key)
		}
	}
	return t, nil
}

func (t table) pathValue(path string) (any, error) {
	if path == "" {
		return nil, errors.New("YAML path cannot be empty")
	}
	dot := strings.LastIndex(path, ".")
	if dot >= 0 {
		t, _ = t.table(path[:dot])
	}
	value, found := t[path[dot+1:]]
	if _, isMap := value.(map[string]any); !found || isMap {
		return nil, fmt.Errorf("%q is not a value", path[dot+1:])
	}
	return value, nil
}

// method returns a method of a table, or nil. As in Helm, it hides a key of the same name.
func (t table) method(name string, formats *formats) any {
	switch name {
	case "AsMap":
		return t.AsMap
	case "Table":
		return t.table
	case "PathValue":
		return t.pathValue
	case "YAML":
		return func() (string, error) {
			text, err := formats.mustToYAML(t)
			return text + "\n", err
		}
	}
	return nil
}

// method binds a method of one of the types that templates see, or returns nil.
func method(receiver any, name string, version *Version, formats *formats) any {
	switch receiver := receiver.(type) {
	case table:
		return receiver.method(name, formats)
	case files:
		return receiver.method(name, version, formats)
	case versionSet:
		if name == "Has" {
			return func(api string) bool { return slices.Contains(receiver, api) }
		}
	case kubeVersion3:
		return kubeMethod(name, receiver.Version, receiver.String())
	case kubeVersion4:
		return kubeMethod(name, receiver.Version, receiver.String())
	}
	return nil
}

func kubeMethod(name, whole, plain string) any {
	switch name {
	case "GitVersion":
		return func() string { return whole }
	case "String":
		return func() string { return plain }
	}
	return nil
}

// typeNames gives Helm's names for our types, which show in errors and through typeOf.
func typeNames(version *Version) map[string]string {
	common, chart := pick(version, "chartutil.", "common."), pick(version, "chart.", "v2.")
	return map[string]string{
		"helm.table": common + "Values", "helm.files": "engine.files", "helm.versionSet": common + "VersionSet",
		"helm.capabilities3": common + "Capabilities", "helm.capabilities4": common + "Capabilities",
		"helm.kubeVersion3": common + "KubeVersion", "helm.kubeVersion4": common + "KubeVersion",
		"helm.buildInfo3": "version.BuildInfo", "helm.buildInfo4": "version.BuildInfo",
		"helm.Metadata": chart + "Metadata", "helm.Maintainer": chart + "Maintainer", "helm.Dependency": chart + "Dependency",
	}
}
