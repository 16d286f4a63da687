package kustomization

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/pkg/util"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// symptoms blames what the API server would refuse in the output. It also returns the charts whose own text is at fault.
func (t *Target) symptoms(observe deploy.Observe) (list finding.List, charts []*kustomize.Step) {
	var documents []kube.Document
	for _, at := range source.Documents(t.build.Output.Whole()) {
		documents = append(documents, kube.Document{At: at, Namespace: t.session.Request.Namespace})
	}
	symptoms, unchecked := observe(t.session, documents, kube.Options{})
	list.Unchecked = unchecked
	leftOver := t.leftOver()
	for _, symptom := range symptoms {
		traced := t.trace(t.objectAt(documents[symptom.Document].At.Trimmed().Start))
		if unresolved := leftOver[traced.Node.At(symptom.Path...)]; unresolved != nil && symptom.Severity == finding.Error {
			unresolved.Severity, unresolved.Upstream = finding.Error, symptom.Upstream
			continue
		}
		origin := beforeRenaming(symptom, traced, t.originOf(symptom, traced))
		if origin.Step != nil && origin.Step.Field == kustomize.Charts {
			charts = append(charts, origin.Step)
			continue
		}
		found := t.slipBehind(symptom, traced, origin)
		if found == nil {
			found = blame(symptom, traced, origin)
		}
		if symptom.Kind.HasTarget() {
			t.addTarget(found, symptom, origin.Step == traced.Added)
		}
		list.Add(found)
	}
	for _, node := range slices.SortedFunc(maps.Keys(leftOver), func(a, b *source.Node) int { return a.Span.Start - b.Span.Start }) {
		list.Add(leftOver[node])
	}
	list.Add(slices.Concat(t.secondContainers(), t.operationsWithoutValue())...)
	list.Findings = oncePerCause(list.Findings)
	return list, charts
}

// oncePerCause keeps one finding for an entry, such as a label, that spoils many objects.
func oncePerCause(findings []*finding.Finding) []*finding.Finding {
	type identity struct {
		rule *finding.Rule
		at   source.Span
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(findings, func(found *finding.Finding) bool {
		id := identity{found.Rule, found.Cause.Outermost()}
		repeated := seen[id]
		seen[id] = true
		return repeated
	})
}

// originOf finds the step after which the symptom first shows.
func (t *Target) originOf(symptom *kube.Symptom, traced *kustomize.Object) kustomize.Origin {
	route := kustomize.RouteTo(traced.Node, symptom.Path)
	var own kube.Options
	if strings.Contains(t.build.Output.Text(), "kind: CustomResourceDefinition") {
		own.CRDs = []*source.File{t.build.Output}
	}
	step := traced.FirstStep(func(then *source.Node) bool {
		earlier, _ := manifest.Inspect(t.session, []kube.Document{{At: then.Span}}, own)
		return slices.ContainsFunc(earlier, func(other *kube.Symptom) bool {
			return other.Kind == symptom.Kind && route.Equal(kustomize.RouteTo(then, other.Path))
		})
	})
	if step == nil {
		return traced.Origin(route)
	}
	origin := traced.Locate(step, route)
	// Of two settings that cannot stand together, the step wrote only one.
	for _, related := range symptom.Related {
		if other := traced.Locate(step, kustomize.RouteTo(traced.Node, related.Path())); !origin.Exact() && other.Exact() {
			return other
		}
	}
	return origin
}

func blame(symptom *kube.Symptom, traced *kustomize.Object, origin kustomize.Origin) *finding.Finding {
	if origin.Node == nil {
		return manifest.Blame(symptom)
	}
	if found := containerWithoutImage(symptom, traced, origin); found != nil {
		return found
	}
	moved := *symptom
	moved.Node, moved.Path, moved.Related, moved.MoveTo = origin.Node, origin.Node.Path().With(origin.Rest.Path()...), nil, nil
	var elsewhere []*source.Node
	for _, related := range symptom.Related {
		switch other := traced.Origin(kustomize.RouteTo(traced.Node, related.Path())).Node; {
		case symptom.Kind.HasTarget() || symptom.Kind == object.DuplicateObject || other == nil || other == origin.Node:
		case other.Parent == origin.Node.Parent:
			moved.Related = append(moved.Related, other)
		default:
			elsewhere = append(elsewhere, other)
		}
	}
	isOperation := origin.Step.Operations() != nil
	if symptom.MoveTo != nil && origin.Mirrors && !isOperation {
		reached, rest := kustomize.RouteTo(traced.Node, symptom.MoveTo).Follow(documentOf(origin.Node))
		moved.MoveTo = append(source.Path{}, reached.Path().With(rest.Path()...)...)
	}
	found := manifest.Blame(&moved)
	if isKey := symptom.Kind == object.UnknownField ||
		symptom.Kind == object.InvalidKey; isOperation && isKey && len(origin.Node.Path()) == 2 {
		blamePointer(found, symptom, within(origin.Node.Parent, "path"))
	} else if !origin.Mirrors {
		found.Cause = origin.Node.Headline()
		if origin.Node.Text != text(traced.Node, symptom.Path...) || origin.Node.Text == "" {
			found.Candidates = nil
		}
	}
	for _, other := range elsewhere {
		found.Then(other.Headline(), "%s", manifest.RelatedNote(symptom))
	}
	if origin.Step != traced.Added {
		found.Then(place(traced), "the object that this changes")
	}
	return found
}

// blamePointer moves a finding about a key to the path of the operation that adds it.
func blamePointer(found *finding.Finding, symptom *kube.Symptom, pointer *source.Node) {
	found.Cause, found.Candidates = pointer.Headline(), nil
	if parent, isLast := strings.CutSuffix(pointer.Text, "/"+symptom.Path.Key()); isLast && symptom.Rename != "" {
		found.Offer(finding.Restores("Change it to "+code(symptom.Rename), yamledit.Retype(pointer.Inner(), parent+"/"+symptom.Rename)).
			GuessIf(!symptom.Certain))
	}
}

func documentOf(node *source.Node) *source.Node {
	for node.Parent != nil {
		node = node.Parent
	}
	return node
}

func isContainer(node *source.Node) bool {
	return node.Parent != nil && node.Key == nil && (node.Parent.Name == "containers" || node.Parent.Name == "initContainers")
}

// containerWithoutImage explains a container that a patch adds only because its name matches none that is there.
func containerWithoutImage(symptom *kube.Symptom, traced *kustomize.Object, origin kustomize.Origin) *finding.Finding {
	if symptom.Kind != object.Missing || symptom.Path.Key() != "image" || !origin.Step.IsPatch() || !isContainer(origin.Node) {
		return nil
	}
	var others []string
	for _, container := range traced.Node.At(symptom.Path.Parent().Parent()...).Items() {
		if text(container, "image") != "" {
			others = append(others, text(container, "name"))
		}
	}
	if len(others) == 0 || origin.Node.Get("name") == nil {
		return nil
	}
	found := misnamedContainer(origin.Node, traced, others, "one with no image, which the API server refuses")
	found.Severity, found.Upstream = finding.Error, symptom.Upstream
	return found
}

func misnamedContainer(item *source.Node, traced *kustomize.Object, others []string, result string) *finding.Finding {
	name := item.Get("name")
	found := finding.New(finding.KustomizeNoMatch, name.Headline(),
		"%s has no container %s, only %s. Containers merge by name, so this patch adds another: %s.",
		title(traced), code(name.Text), codes(others, "and"), result).Then(place(traced), "%s", title(traced))
	meant := finding.Nearest(name.Text, others)
	if len(others) == 1 {
		meant = others[0]
	}
	if meant != "" {
		found.Offer(finding.Restores("Change it to "+code(meant), yamledit.SetText(item, "name", meant)).
			GuessIf(!strings.EqualFold(name.Text, meant)))
	}
	return found
}

// secondContainers finds patches that were meant to change a container's image, and run it a second time.
func (t *Target) secondContainers() []*finding.Finding {
	if !slices.ContainsFunc(t.build.Top.All(), func(step *kustomize.Step) bool {
		return step.IsPatch() && step.Text != nil && strings.Contains(step.Text.Text(), "image")
	}) {
		return nil
	}
	repository := func(container *source.Node) string {
		name, _, _ := util.SplitImageName(text(container, "image"))
		return name
	}
	var findings []*finding.Finding
	for _, node := range t.build.Objects() {
		for container := range node.All() {
			if !isContainer(container) || repository(container) == "" || cmp.Or(container.Get("command"), container.Get("args")) != nil {
				continue
			}
			twin := slices.IndexFunc(container.Parent.Children, func(other *source.Node) bool {
				return other != container && repository(other) == repository(container)
			})
			if twin < 0 {
				continue
			}
			traced, other := t.trace(node), container.Parent.Children[twin]
			origin, first := traced.Origin(kustomize.RouteTo(node, container.Path())), traced.Origin(kustomize.RouteTo(node, other.Path()))
			isVariant := text(other, "image") == text(container, "image") &&
				finding.Nearest(text(container, "name"), []string{text(other, "name")}) == ""
			if origin.Exact() && origin.Step.IsPatch() && origin.Step.Operations() == nil && first.Step == traced.Added && !isVariant {
				findings = append(findings,
					misnamedContainer(origin.Node, traced, []string{text(other, "name")}, "a second copy of the same program"))
			}
		}
	}
	return findings
}
