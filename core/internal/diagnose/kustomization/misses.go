package kustomization

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/pkg/util"
	"sigs.k8s.io/kustomize/api/types"

	"leadline/core/internal/finding"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

func (t *Target) missed(miss kustomize.Miss) *finding.Finding {
	step := miss.Step
	var found *finding.Finding
	var isSlip bool
	if image, isImage := step.Entry.(types.Image); isImage {
		objects := t.build.BeforeImage(step)
		if slices.ContainsFunc(objects, hasLostContainers) {
			return nil // the patch that emptied them is reported
		}
		found, isSlip = missedImage(step, image, objects)
	} else {
		what := "patch's target"
		if step.Field == kustomize.Replacements {
			what = "replacement's target"
		}
		found = finding.New(finding.KustomizeNoMatch, miss.Node.Headline(),
			"This %s matches no object, so Kustomize passes over it in silence.", what)
		wanted := selectorOf(miss.Node, miss.Selector)
		wanted.served = servedNames(step)
		// A file of replacements serves many kustomizations, and one of them may have nothing for it.
		isBorrowed := step.Field == kustomize.Replacements && miss.Selector.Name == "" && miss.Node.Span.Outermost().File != step.Layer.File
		if isSlip = wanted.explain(found, t.build.Before(step)); !isSlip && !step.Layer.IsComponent() && !isBorrowed {
			isSlip = t.comesLater(found, wanted, step)
		}
	}
	spareLiveObjects(found, step)
	// What is written for many overlays need not apply to each.
	isShared := step.Layer.IsComponent() || step.Field == kustomize.Replacements && miss.Selector.Name == ""
	if isShared && (!isSlip || miss.Selector != nil && miss.Selector.LabelSelector+miss.Selector.AnnotationSelector != "") {
		found.Severity = finding.Info
	}
	return found
}

func hasLostContainers(object *kustomize.Object) bool {
	at := source.Path{"spec", "template", "spec", "containers"}
	return len(object.Written.At(at...).Items()) > 0 && len(object.Node.At(at...).Items()) == 0
}

// servedNames lists the objects to which other entries of the kustomization apply the same patch.
func servedNames(step *kustomize.Step) []string {
	var names []string
	for _, other := range step.Layer.Steps {
		if patch, _ := other.Entry.(types.Patch); other != step && patch.Target != nil && other.Text != nil && step.Text != nil &&
			other.Text.Text() == step.Text.Text() {
			names = append(names, patch.Target.Name)
		}
	}
	return names
}

// comesLater tells of an object that would match, but that only an outer kustomization or a later entry adds.
func (t *Target) comesLater(found *finding.Finding, wanted selector, step *kustomize.Step) bool {
	for _, node := range t.build.Objects() {
		if object := t.trace(node); len(wanted.refusals(object)) == 0 && object.Added != nil && !slices.Contains(step.Earlier(), object.Added) {
			found.Message += " " + title(object) + " would match, but it is not among this kustomization's own resources."
			found.Then(place(object), "added here")
			return true
		}
	}
	return false
}

type usedImage struct {
	name   string
	object *kustomize.Object
	node   *source.Node
}

func imagesIn(objects []*kustomize.Object) []usedImage {
	var images []usedImage
	for _, object := range objects {
		for node := range object.Node.All() {
			if node.Name == "image" && node.Kind == source.Scalar && node.Text != "" {
				name, _, _ := util.SplitImageName(node.Text)
				images = append(images, usedImage{name, object, node})
			}
		}
	}
	return images
}

func missedImage(step *kustomize.Step, image types.Image, objects []*kustomize.Object) (*finding.Finding, bool) {
	written := within(step.Node, "name")
	found := finding.New(finding.KustomizeNoMatch, written.Headline(),
		"No container has the image %s, so this entry changes nothing.", code(image.Name))
	if at := strings.Index(written.Text, image.Name); at >= 0 && written == step.Node {
		found.Cause = written.Inner().Span(at, at+len(image.Name))
	}
	bare, _, _ := util.SplitImageName(image.Name)
	var names, meant []string
	var example usedImage
	for _, used := range imagesIn(objects) {
		if used.name == image.Name {
			found.Message = "The image " + code(image.Name) + " stands only in " + code(used.node.Path().String()) + " of " + title(used.object) +
				", where Kustomize does not look for images. Add that path to `images` under `configurations`."
			return found.Then(place(used.object), "%s", title(used.object)), true
		}
		if !slices.Contains(names, used.name) {
			names = append(names, used.name)
		}
		if used.wasMeantBy(bare) && !slices.Contains(meant, used.name) {
			meant, example = append(meant, used.name), used
		}
	}
	if len(meant) != 1 {
		if len(names) > 0 {
			found.Message += " At this point there is only " + codes(names, "and") + "."
		}
		return found, false
	}
	found.Message += " It must be the whole name, without a tag, that the image has at this point: " + code(meant[0]) + "."
	found.Then(place(example.object), "%s", title(example.object))
	if written.Kind != source.Scalar {
		return found, true
	}
	mended := strings.Replace(written.Text, image.Name, meant[0], 1)
	if written == step.Node && !strings.Contains(written.Text, "=") && strings.Contains(image.Name, "/") &&
		finding.Nearest(bare, meant) == "" {
		mended = meant[0] + "=" + written.Text // an Application's entry that names another registry
	}
	// It is the same image if the entry only has a tag too many, or the name that the image had in a base.
	isSame := bare == meant[0] || bare == example.firstName()
	return found.Offer(finding.Restores("Match "+code(meant[0]), yamledit.Retype(written.Inner(), mended)).GuessIf(!isSame)), true
}

// doubledTags finds a tag in newName, after which Kustomize writes another.
func (t *Target) doubledTags() []*finding.Finding {
	var findings []*finding.Finding
	for _, step := range t.build.Top.All() {
		image, _ := step.Entry.(types.Image)
		name, tag, _ := util.SplitImageName(image.NewName)
		if tag == "" || step.Node.Get("newName") == nil || !strings.Contains(t.build.Output.Text(), "image: "+image.NewName+":") {
			continue
		}
		found := finding.New(finding.KustomizeField, step.Node.Get("newName").Headline(),
			"`newName` holds the tag %s, and Kustomize writes another after it, so the image cannot be pulled. Give the tag as `newTag`.",
			code(tag))
		found.Severity = finding.Warning
		edits := yamledit.SetText(step.Node, "newName", name)
		if image.NewTag == "" {
			edits = append(edits, yamledit.SetText(step.Node, "newTag", tag)...)
		}
		findings = append(findings, found.Offer(finding.Restores("Take the tag out of `newName`", edits).
			GuessIf(image.NewTag != "" && image.NewTag != tag)))
	}
	return findings
}

// wasMeantBy holds for the same name under another registry, a misspelling, the container's name, or a base's old name.
func (u usedImage) wasMeantBy(name string) bool {
	last := func(name string) string { return name[strings.LastIndex(name, "/")+1:] }
	return last(name) == last(u.name) || finding.Nearest(last(name), []string{last(u.name)}) != "" ||
		name == u.firstName() || name == text(u.node.Parent, "name")
}

func (u usedImage) firstName() string {
	first, _, _ := util.SplitImageName(text(kustomize.RouteTo(u.object.Node, u.node.Path()).At(u.object.Written)))
	return first
}

func (t *Target) failedReplicas(step *kustomize.Step) *finding.Finding {
	replica, _ := step.Entry.(types.Replica)
	wanted := selector{node: step.Node, fields: map[string]string{"name": replica.Name}}
	found := finding.New(finding.KustomizeNoMatch, within(step.Node, "name").Headline(),
		"There is no Deployment, StatefulSet or ReplicaSet %s to scale.", code(replica.Name))
	objects := t.build.Before(step)
	scalable := slices.DeleteFunc(slices.Clone(objects), func(object *kustomize.Object) bool {
		return !slices.Contains([]string{"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"}, text(object.Node, "kind"))
	})
	if len(wanted.matching(scalable)) > 0 {
		return nil
	}
	if !wanted.explain(found, scalable) && len(wanted.matching(objects)) > 0 {
		found.Message += " `replicas` reaches no other kind; use a patch."
	}
	return found
}

// replacedEntries finds what an Application's edits drop from the kustomization without saying so.
func (t *Target) replacedEntries() []*finding.Finding {
	var findings []*finding.Finding
	for _, step := range t.build.Top.Steps {
		old := step.Replaces
		if old == nil || old.Node.Span.File != step.Layer.File {
			continue
		}
		image, _ := step.Entry.(types.Image)
		was, _ := old.Entry.(types.Image)
		found := finding.New(finding.IgnoredSetting, step.Node.Headline(),
			"This replaces the kustomization's whole entry for %s", code(image.Name)).
			Then(old.Node.Headline(), "the kustomization's")
		switch {
		case was.NewName != "" && was.NewName != was.Name && image.NewName == "":
			found.Message += ", so the image is no longer renamed to " + code(was.NewName) + "."
			kept := strings.Replace(step.Node.Text, image.Name, image.Name+"="+was.NewName, 1)
			if step.Node.Kind == source.Map {
				found.Offer(finding.Guess("Keep the new name", yamledit.SetText(step.Node, "newName", was.NewName)))
			} else {
				found.Offer(finding.Guess("Keep the new name", yamledit.Retype(step.Node.Inner(), kept)))
			}
		case was.NewTag+was.Digest != "" && image.NewTag+image.Digest == "":
			if found.Message += ", so its tag is dropped."; step.Node.Kind != source.Map {
				found.Message += " End this with `:*` to keep it."
			}
		case (step.Field == kustomize.NamePrefix || step.Field == kustomize.NameSuffix) && step.Entry != old.Entry:
			found.Severity, found.Message = finding.Info, "This replaces the kustomization's own "+code(step.Field)+"; it is not added to it."
		default:
			continue
		}
		findings = append(findings, found)
	}
	return findings
}

// idleDeletions finds the items that a merge patch deletes from a list which does not have them.
func (t *Target) idleDeletions() []*finding.Finding {
	var findings []*finding.Finding
	for _, step := range t.build.Top.All() {
		if !step.IsPatch() || step.Dropped() || !strings.Contains(step.Text.Text(), "$patch") || step.Layer.IsComponent() || !step.SeesAll() {
			continue
		}
		entry, _ := step.Entry.(types.Patch)
		for _, patch := range step.Objects() {
			for node := range patch.All() {
				if node.Key == nil && node.Parent != nil && text(node, "$patch") == "delete" && node.Get("name") != nil {
					findings = append(findings, idleDeletion(node, targetOf(step, patch, entry).matching(t.build.Before(step))))
				}
			}
		}
	}
	return findings
}

func idleDeletion(item *source.Node, targets []*kustomize.Object) *finding.Finding {
	var names []string
	for _, target := range targets {
		for _, has := range kustomize.RouteTo(documentOf(item), item.Parent.Path()).At(target.Node).Items() {
			names = append(names, text(has, "name"))
		}
	}
	name := text(item, "name")
	if len(targets) == 0 || slices.Contains(names, name) {
		return nil
	}
	found := finding.New(finding.KustomizeNoMatch, item.Get("name").Headline(), "%s has no %s in %s, so this deletes nothing.",
		title(targets[0]), code(name), code(item.Parent.Name))
	if meant := finding.Nearest(name, names); meant != "" {
		found.Message += finding.Suggest(meant)
		found.Offer(finding.Guess("Change it to "+code(meant), yamledit.SetText(item, "name", meant)))
	}
	return found
}
