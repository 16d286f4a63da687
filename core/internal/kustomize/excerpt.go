package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"

	"leadline/core/internal/source"
)

// excerpt is the part of a build that bears on one object. To build it takes the same time however many others there
// are.
type excerpt struct {
	steps map[*Layer][]*Step
	// text holds the object alone, unless it is generated.
	text *source.File
}

// everything stands for the whole build.
var everything *excerpt

// arrival tells an object from the others at every stage.
type arrival struct {
	added   *Step
	written *source.Node
}

func (e *excerpt) stepsOf(layer *Layer) []*Step {
	if e == nil {
		return layer.Steps
	}
	return e.steps[layer]
}

func (e *excerpt) allOf(layer *Layer) []*Step {
	return e.collect(layer, func(*Step) bool { return true })
}

// sequenceOf returns the steps after each of which a layer's build can stop. A base is one step; a component is many.
// Vars take effect only at the very end, so they are no part of it.
func (e *excerpt) sequenceOf(layer *Layer) []*Step {
	steps := e.collect(layer, func(step *Step) bool { return step.Field == Components })
	return slices.DeleteFunc(steps, func(step *Step) bool { return step.dropped || step.Field == Vars })
}

func (e *excerpt) collect(layer *Layer, enter func(*Step) bool) []*Step {
	var steps []*Step
	for _, step := range e.stepsOf(layer) {
		steps = append(steps, step)
		if step.Inner != nil && !step.dropped && enter(step) {
			steps = append(steps, e.collect(step.Inner, enter)...)
		}
	}
	return steps
}

// excerpt returns nil for an object that cannot be told apart from the rest by its kind and its names.
func (o *Object) excerpt() *excerpt {
	key := arrival{o.Added, o.Written}
	found, known := o.build.excerpts[key]
	if !known {
		found = o.newExcerpt(nil)
		o.build.excerpts[key] = found
	}
	return found
}

// newExcerpt ends with a step, if one is given, and holds it even if that has failed.
func (o *Object) newExcerpt(last *Step) *excerpt {
	names, _ := o.Renamings()
	c := cutter{
		Object: o, last: last, kind: Text(o.Node, "kind"), names: append([]string{o.Name()}, names...), route: o.Added.Route(),
		mentions: []string{o.Node.Span.Text()}, cut: &excerpt{steps: map[*Layer][]*Step{}},
	}
	name := Text(o.Node, "metadata", "name")
	if _, isGenerated := o.Added.Generator(); isGenerated {
		if !slices.Contains(c.names, name) && !slices.Contains(c.names, name[:max(0, strings.LastIndex(name, "-"))]) {
			return nil
		}
	} else {
		if o.Written == nil || o.Written.Parent != nil || Text(o.Written, "kind") != c.kind || !slices.Contains(c.names, name) {
			return nil
		}
		if c.cut.text = o.Added.Text; len(c.cut.text.YAML().Documents) > 1 {
			c.cut.text = source.NewFile(c.cut.text.Name, documentText(o.Written), source.Rendered)
		}
		c.mentions = append(c.mentions, c.cut.text.Text())
	}
	if c.take(o.build.Top); c.needsOthers {
		return nil
	}
	return c.cut
}

// documentText returns an object's whole lines, up to the next document.
func documentText(object *source.Node) string {
	text := object.Span.File.Text()
	text = text[strings.LastIndex(text[:object.Span.Start], "\n")+1:]
	if end := strings.Index(text, "\n---"); end >= 0 {
		return text[:end+1]
	}
	return text
}

// cutter picks the steps of an excerpt. In doubt it takes a step, which at worst fails the excerpt's build.
type cutter struct {
	*Object
	kind  string
	names []string
	route []*Step
	last  *Step
	// mentions holds the texts from which the object may have an image.
	mentions                   []string
	cut                        *excerpt
	needsOthers, isTransformed bool
}

func (c *cutter) take(layer *Layer) bool {
	for _, step := range layer.Steps {
		if c.last != nil && step.order > c.last.order {
			break
		}
		if step == c.last || !step.dropped && c.bears(step) {
			c.cut.steps[layer] = append(c.cut.steps[layer], step)
		}
	}
	return len(c.cut.steps[layer]) > 0
}

func (c *cutter) bears(step *Step) bool {
	if generator, isGenerator := step.Generator(); isGenerator {
		return slices.Contains(c.names, generator.Name) && (step.Field == Secrets) == (c.kind == "Secret") &&
			(c.kind == "Secret" || c.kind == "ConfigMap")
	}
	switch {
	case step.Field == Components:
		return step.Inner != nil && c.take(step.Inner)
	case step.adds():
		// Another base may bring the configurations by which the object is changed.
		if !slices.Contains(c.route, step) && (step.Inner == nil || !slices.ContainsFunc(step.Inner.All(), configures)) {
			return false
		}
		return step.Inner == nil || c.take(step.Inner)
	case step.IsPatch():
		if !c.isPatchedBy(step) {
			return false
		}
		c.mentions = append(c.mentions, step.Text.Text())
	case step.Field == Transformers:
		c.isTransformed = true
	}
	switch entry := step.Entry.(type) {
	case types.Replica:
		return slices.Contains(c.names, entry.Name) && c.Node.At("spec", "replicas") != nil
	case types.Image:
		return c.mayHave(entry)
	case types.ReplacementField:
		for _, replacement := range step.Replacements() {
			c.needsOthers = c.needsOthers || slices.ContainsFunc(replacement.Targets, func(target *types.TargetSelector) bool {
				return target != nil && c.mayBeSelected(target.Select)
			})
		}
		return false
	}
	return step.Field != Vars && step.Field != Validators
}

func configures(step *Step) bool {
	return step.Field == configurations || step.Field == crds || step.Field == openAPI
}

func (c *cutter) isPatchedBy(step *Step) bool {
	if entry, _ := step.Entry.(types.Patch); entry.Target != nil {
		return step.Text != nil && c.mayBeSelected(entry.Target)
	}
	return slices.ContainsFunc(step.Objects(), func(patch *source.Node) bool {
		return Text(patch, "kind") == c.kind && slices.Contains(c.names, Text(patch, "metadata", "name"))
	})
}

func (c *cutter) mayBeSelected(selector *types.Selector) bool {
	fits := func(pattern string, texts ...string) bool {
		if !isPattern(pattern) {
			return pattern == "" || slices.Contains(texts, pattern)
		}
		patterns, err := types.NewSelectorRegex(&types.Selector{ResId: resid.ResId{Name: pattern}})
		return err != nil || slices.ContainsFunc(texts, patterns.MatchName)
	}
	return selector != nil && fits(selector.Kind, c.kind) && fits(selector.Name, c.names...)
}

func isPattern(text string) bool { return strings.ContainsAny(text, `.*+?|()[]{}\^$`) }

// mayHave holds for every image once a transformer, which may write any, has run.
func (c *cutter) mayHave(image types.Image) bool {
	parts := strings.Split(image.Name, ".") // a dot stands for any character
	isMentioned := func(text string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
	}
	if !c.isTransformed && !slices.ContainsFunc(parts, isPattern) && !slices.ContainsFunc(c.mentions, isMentioned) {
		return false
	}
	c.mentions = append(c.mentions, image.NewName)
	return true
}
