//go:build !nokustomize

package flux

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/kustomization"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/kube"
	kobject "leadline/core/internal/kube/object"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

// bypasses reports whether an object is a hook that the post-renderers do not see.
func (r *release) bypasses(one kube.Item) bool {
	strategy := r.spec("postRenderStrategy").String()
	return one.Text("metadata", "annotations", "helm.sh/hook") != "" && (strategy == "nohooks" || strategy == "" && !r.version.PostRendersHooks())
}

// renderers gives the edits of each post-renderer.
func (r *release) renderers() (all [][]kustomize.Edit) {
	for _, renderer := range r.spec("postRenderers").Items() {
		all = append(all, r.patching(renderer.Get("kustomize")))
	}
	return all
}

// kustomized builds some texts with a post-renderer's edits.
func (r *release) kustomized(session *deploy.Session, texts []*source.File, edits []kustomize.Edit) *kustomization.Target {
	list, supplied := "resources:\n", map[string]*source.File{}
	for i, text := range texts {
		name := fmt.Sprintf(".object-%d.yaml", i)
		list, supplied[path.Join(session.Home(), name)] = list+"- "+name+"\n", text
	}
	generated := source.Embed("kustomization.yaml", list, source.Host{Locate: func(int, int) source.Span { return r.Get("metadata", "name").At() }})
	return kustomization.Open(session, session.Home(), kustomization.Options{
		Root: session.Home(), Edits: &kustomize.Edits{List: edits}, Setting: kustomize.Setting{Generated: generated, Supplied: supplied, Unsorted: true},
	})
}

func textsOf(objects []deploy.Object) (texts []*source.File) {
	for _, one := range objects {
		if len(one.Path) == 0 || one.Path[1] == 0 {
			texts = append(texts, one.Embedded())
		}
	}
	return texts
}

// postRender takes a chart's outcome through the post-renderers, and marks the objects. Observe is nil for a rendering.
func (r *release) postRender(outcome deploy.Outcome, observe deploy.Observe) deploy.Outcome {
	if outcome.Failed {
		return outcome
	}
	var definitions, hooks, objects []deploy.Object
	for _, one := range r.session.Objects(outcome.Outputs...) {
		switch {
		case one.Output.Explain == nil && one.Text("kind") == "CustomResourceDefinition":
			definitions = append(definitions, one)
		case one.Output.Explain == nil:
		case r.bypasses(one.Item):
			hooks = append(hooks, one)
		default:
			objects = append(objects, one)
		}
	}
	renderers := r.renderers()
	// Flux's labels take every release through Kustomize. A check has found what that refuses already.
	if len(renderers) == 0 && !r.session.Walking {
		renderers = append(renderers, nil)
	}
	for i, edits := range renderers {
		if len(objects) == 0 || outcome.HasErrors() && observe != nil && len(edits) == 0 {
			break
		}
		passed := r.pass(objects, hooks, edits, observe, i == len(renderers)-1 && len(r.renderers()) > 0)
		if outcome.Merge(passed.List); passed.Failed {
			outcome.Failed = true
			return outcome
		}
		objects = explainedBy(objects, r.session.Objects(passed.Outputs...))
	}
	all := slices.Concat(definitions, objects, hooks)
	if !r.session.Walking || len(renderers) > 0 || r.spec("commonMetadata").Exists() {
		output, _ := deploy.Reprint(r.id().kind+"/"+r.id().name, all, func(i int) string {
			data := all[i].Data
			if i >= len(definitions) && i < len(all)-len(hooks) {
				data = flux.WithCommon(data, r.Field)
			}
			if i < len(all)-len(hooks) && !r.session.Walking {
				data = flux.WithMarks(data, "labels", flux.Owner(flux.HelmGroup, r.Field))
			}
			return encode(data)
		})
		outcome.Outputs = []deploy.Output{output}
	}
	outcome.Adopt = r.adopting(sync.OnceValue(func() []*object { return objectsOf(all) }))
	return outcome
}

// explainedBy leaves it to the objects that went into a post-renderer to explain what it has not set.
func explainedBy(before, after []deploy.Object) []deploy.Object {
	for i, one := range after {
		after[i].Output.Explain = func(at source.Span) deploy.Explanation {
			explained := one.Output.Explain(at)
			old := slices.IndexFunc(before, func(other deploy.Object) bool { return idOf(other.Data) == idOf(one.Data) })
			if len(explained.Values) > 0 || old < 0 {
				return explained
			}
			node := source.ParseYAML(one.Document).First().Holding(at)
			return before[old].Explain(node.Path(), node.Key != nil && at.End <= node.Span.Start)
		}
	}
	return after
}

// pass runs one post-renderer. It is blamed only for the symptoms that it adds, but the last gives what the cluster gets, and
// so has all that is refused as an update.
func (r *release) pass(objects, hooks []deploy.Object, edits []kustomize.Edit, observe deploy.Observe, isLast bool) deploy.Outcome {
	target := r.kustomized(r.session, textsOf(objects), edits)
	if observe == nil {
		return target.Render().Outcome
	}
	var before []kube.Document
	for _, one := range objects {
		before = append(before, kube.Document{At: one.Document, Namespace: r.job.Namespace})
	}
	outcome := target.Diagnose(func(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
		earlier, _ := observe(session, before, own)
		symptoms, _ := observe(session, documents, own)
		return slices.DeleteFunc(symptoms, func(symptom *kube.Symptom) bool {
			return isOfUnknown(symptom) || kube.IsOfUpdate(symptom) && !isLast || !kube.IsOfUpdate(symptom) && isAmong(symptom, earlier)
		}), nil
	})
	isMiss := func(found *finding.Finding) bool { return found.Rule == finding.KustomizeNoMatch }
	// What a chart prints depends on its values, so a miss says nothing while some are not known.
	if r.lacksValues || r.partial || len(r.refusals.Unchecked) > 0 {
		outcome.Findings = slices.DeleteFunc(outcome.Findings, func(found *finding.Finding) bool { return isMiss(found) && found.Severity != finding.Error })
	}
	for _, hook := range hooks {
		if !slices.ContainsFunc(outcome.Findings, isMiss) {
			break
		}
		with := r.kustomized(r.session, textsOf(append(slices.Clone(objects), hook)), edits).Diagnose(unobserved)
		for i, found := range outcome.Findings {
			if isMiss(found) && with.Outputs != nil && !slices.ContainsFunc(with.Findings, func(other *finding.Finding) bool { return other.Cause == found.Cause }) {
				outcome.Findings[i] = finding.New(finding.IgnoredSetting, found.Cause,
					"This matches only %s, which is a Helm hook, and hooks bypass post-renderers. From Flux 2.9 on, `postRenderStrategy` decides that.",
					idOf(hook.Data).title()).Then(hook.Field("metadata", "annotations", "helm.sh/hook").At(), "the hook")
			}
		}
	}
	return outcome
}

func unobserved(*deploy.Session, []kube.Document, kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
	return nil, nil
}

func isAmong(symptom *kube.Symptom, others []*kube.Symptom) bool {
	return slices.ContainsFunc(others, func(other *kube.Symptom) bool {
		return other.Object == symptom.Object && other.Kind == symptom.Kind && other.Path.Key() == symptom.Path.Key()
	})
}

// beforePostRender observes a chart's own output, less the symptoms that a post-renderer mends.
func (r *release) beforePostRender(observe deploy.Observe) deploy.Observe {
	return func(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
		symptoms, unchecked := observe(session, documents, own)
		symptoms, unchecked = withoutUnknown(symptoms, unchecked, isOfUnknown)
		bypasses := func(document kube.Document) bool {
			data, _ := session.Files.Decode(document.At.Text()) // the chart reports what does not decode
			return slices.ContainsFunc(kube.Unpack(data), r.bypasses)
		}
		for _, symptom := range symptoms {
			if (symptom.Kind == kobject.DuplicateKey || symptom.Kind == kobject.DuplicateObject) && symptom.Severity != finding.Error &&
				!bypasses(documents[symptom.Document]) && isRefusedByKustomize(symptom, documents) {
				symptom.Severity = finding.Error
				symptom.Message += " Flux takes every release through Kustomize, which refuses that."
			}
		}
		if len(r.renderers()) > 0 {
			symptoms = slices.DeleteFunc(symptoms, kube.IsOfUpdate)
		}
		if len(symptoms) == 0 || !r.spec("postRenderers").Exists() {
			return symptoms, unchecked
		}
		var texts []*source.File
		for _, document := range slices.DeleteFunc(slices.Clone(documents), bypasses) {
			texts = append(texts, source.NewFile("", document.At.Text(), source.Rendered))
		}
		for _, edits := range r.renderers() {
			rendering := r.kustomized(session, texts, edits).Render()
			if rendering.Failed || len(rendering.Outputs) == 0 {
				return symptoms, unchecked
			}
			texts = []*source.File{rendering.Outputs[0].File}
		}
		var after []kube.Document
		for _, text := range texts {
			for _, at := range source.Documents(text.Whole()) {
				after = append(after, kube.Document{At: at, Namespace: r.job.Namespace})
			}
		}
		left, _ := observe(session, after, own)
		return slices.DeleteFunc(symptoms, func(symptom *kube.Symptom) bool {
			return !bypasses(documents[symptom.Document]) && !isAmong(symptom, left)
		}), unchecked
	}
}

// isRefusedByKustomize leaves out the definitions under crds/, which are applied apart.
func isRefusedByKustomize(symptom *kube.Symptom, documents []kube.Document) bool {
	return !strings.Contains(documents[symptom.Document].At.File.Name, "/crds/")
}
