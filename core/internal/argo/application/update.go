//go:build !nokustomize

package application

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

// Apply is the kube.Applier of the Application's syncs.
func (p *Plan) Apply(item, stored kube.Item) kube.Apply {
	own, shared := argo.Items(item.Annotation(argo.SyncOptionsKey)), p.App.Get("spec", "syncPolicy", "syncOptions").Strings()
	replaces := slices.Contains(slices.Concat(own, shared), "Replace=true")
	apply := kube.Apply{
		NoUpdate: p.isDeletedHook(item) || p.isDeletedHook(stored),
		// Server-side apply has no way to force, and a definition is never replaced.
		Forces:     slices.Contains(own, "Force=true") && !p.SyncOf(item).ServerSide && (!replaces || item.Text("kind") != "CustomResourceDefinition"),
		ServerSide: p.SyncOf(item).ServerSide,
		Remedy:     "annotate it with `" + argo.SyncOptionsKey + ": Force=true,Replace=true`",
	}
	if slices.Contains(shared, "Force=true") {
		apply.Doubt = "Argo CD reads `Force=true` only from the object's own annotation, or from a sync that is started with force."
	} else if replaces {
		apply.Doubt = kube.ReplaceAlone
	}
	if slices.Contains(shared, "RespectIgnoreDifferences=true") {
		apply.Keeps = func(path source.Path) bool {
			return slices.ContainsFunc(p.ignoredIn(item), func(ignored []string) bool { return leadsInto(ignored, path) })
		}
	}
	return apply
}

// isDeletedHook is false for a hook that goes only if it fails, to which the next sync is an update.
func (p *Plan) isDeletedHook(item kube.Item) bool {
	policies := argo.Items(item.Annotation(argo.DeletePolicyKey) + "," + item.Annotation("helm.sh/hook-delete-policy"))
	has := func(words ...string) bool {
		return slices.ContainsFunc(policies, func(policy string) bool { return slices.Contains(words, policy) })
	}
	return p.SyncOf(item).IsHook && (!has("HookFailed", "hook-failed") || has("BeforeHookCreation", "before-hook-creation", "HookSucceeded", "hook-succeeded"))
}

// ignoredIn lists the fields of an object whose differences are ignored. The step "*" is any item.
func (p *Plan) ignoredIn(item kube.Item) (fields [][]string) {
	entries := slices.DeleteFunc(p.App.Get("spec", "ignoreDifferences").Items(), func(entry source.Field) bool {
		name, namespace, own := entry.Get("name").String(), entry.Get("namespace").String(), item.Text("metadata", "namespace")
		return !Matches(entry.Get("group").String(), item.Group()) || !Matches(entry.Get("kind").String(), item.Text("kind")) ||
			name != "" && name != item.Text("metadata", "name") || namespace != "" && namespace != own && (own != "" || namespace != p.Namespace())
	})
	const key = "resource.customizations.ignoreDifferences."
	for _, text := range []string{
		p.Config.text("data", key+"all"), p.Config.text("data", key+strings.TrimPrefix(item.Group()+"_"+item.Text("kind"), "_")),
		item.Annotation("argocd.argoproj.io/ignore-differences"),
	} {
		data, _ := p.Files.Decode(text) // what does not decode ignores nothing
		entries = append(entries, source.Field{Value: data})
	}
	unescape := strings.NewReplacer("~1", "/", "~0", "~")
	for _, entry := range entries {
		for _, pointer := range entry.Get("jsonPointers").Strings() {
			if steps := strings.Split(pointer, "/"); steps[0] == "" && len(steps) > 1 {
				for i, step := range steps {
					steps[i] = unescape.Replace(step)
				}
				fields = append(fields, steps[1:])
			}
		}
		for _, expression := range entry.Get("jqPathExpressions").Strings() {
			fields = append(fields, leadingSteps(expression))
		}
	}
	return fields
}

var jqStep = source.Pattern(`^(?:\.(\w+)|\.?\[?"([^"\\]*)"\]?|\.?\[(\d*)\])\??`)

// leadingSteps reads a jq expression as far as it is a path. All that it can select lies below that.
func leadingSteps(expression string) (steps []string) {
	if strings.Contains(expression, ",") {
		return nil
	}
	for rest := strings.TrimSpace(expression); ; {
		match := jqStep().FindStringSubmatch(rest)
		if match == nil {
			return steps
		}
		step := match[1] + match[2] + match[3]
		if step == "" {
			step = "*"
		}
		steps, rest = append(steps, step), rest[len(match[0]):]
	}
}

func leadsInto(steps []string, path source.Path) bool {
	return len(steps) <= len(path) && slices.EqualFunc(steps, path[:len(steps)], func(own string, step any) bool { return own == "*" || own == fmt.Sprint(step) })
}
