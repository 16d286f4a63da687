package appset

import (
	"slices"
	"strings"

	"leadline/core/internal/argo/appset"
	"leadline/core/internal/diagnose/mend"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// meantParameter returns the parameter of a set that a missing one most likely stands for, or nil.
func (a *analysis) meantParameter(params *appset.Params, path source.Path) source.Path {
	key := appset.FlatKey(path)
	if !a.goMode {
		keys := slices.DeleteFunc(appset.Keys(params.Data), func(own string) bool { return params.Data[own] == nil })
		if meant := nearestKey(key, keys); meant != "" {
			return source.Path{meant}
		}
		if translated := legacyKey(appset.GuessNested(key)); params.Data[translated] != nil && translated != key {
			return source.Path{translated}
		}
		return nil
	}
	if dotted := appset.Unflatten(params.Data, key); dotted != nil && !dotted.Equal(path) {
		return dotted
	}
	if respelt := respell(params.Data, path); respelt != nil && !respelt.Equal(path) {
		return respelt
	}
	var keys []string
	for own := range appset.Flatten(params.Data) {
		keys = append(keys, own)
	}
	slices.Sort(keys)
	return appset.Unflatten(params.Data, nearestKey(key, keys))
}

// respell follows a path, taking the nearest key wherever a step is missing.
func respell(data any, path source.Path) source.Path {
	var found source.Path
	for _, step := range path {
		if name, isKey := step.(string); isKey && !slices.Contains(appset.Keys(data), name) {
			step = finding.Nearest(name, appset.Keys(data))
		}
		var present bool
		if data, present = appset.Lookup(data, source.Path{step}); !present {
			return nil
		}
		found = append(found, step)
	}
	return found
}

// nearestKey finds a flat key by a misspelling in one step, or else at another level.
func nearestKey(key string, keys []string) string {
	steps := strings.Split(key, ".")
	for i, step := range steps {
		before, after := strings.Join(steps[:i], "."), strings.Join(steps[i+1:], ".")
		byStep := map[string]string{}
		var names []string
		for _, other := range keys {
			parts := strings.Split(other, ".")
			if len(parts) == len(steps) && strings.Join(parts[:i], ".") == before && strings.Join(parts[i+1:], ".") == after {
				byStep[parts[i]], names = other, append(names, parts[i])
			}
		}
		// Items of a list differ by one character, and are not each other's misspelling.
		if nearest := finding.Nearest(step, names); nearest != "" && strings.Trim(step, "0123456789]") != strings.Trim(nearest, "0123456789]") {
			return byStep[nearest]
		}
	}
	lastOf := func(text string) string { return strings.ToLower(text[strings.LastIndexByte(text, '.')+1:]) }
	for _, related := range []func(string) bool{
		func(other string) bool {
			return strings.HasSuffix(other, "."+key) || strings.HasSuffix(key, "."+other) && steps[0] == "values"
		},
		func(other string) bool { return other != key && lastOf(other) == lastOf(key) && len(lastOf(key)) > 2 },
	} {
		if found := slices.DeleteFunc(slices.Clone(keys), func(other string) bool { return !related(other) }); len(found) == 1 {
			return found[0]
		}
	}
	return ""
}

// misspeltKey blames a key of a generator's data for not being the one that the template reads.
func (a *analysis) misspeltKey(params *appset.Params, written, wanted source.Path, first miss) *finding.Finding {
	settings := params.Settings(written)
	if len(settings) == 0 || settings[0].Computed || settings[0].Field.Node() == nil {
		return nil
	}
	// The misspelt step may be above the leaf, so the steps that both end in are taken off.
	node, have, want := settings[0].Field.Node(), appset.FlatKey(written), appset.FlatKey(wanted)
	for node.Parent != nil && node.Key != nil && strings.HasSuffix(have, "."+node.Name) && strings.HasSuffix(want, "."+node.Name) &&
		strings.Count(have, ".") == strings.Count(want, ".") {
		node, have, want = node.Parent, strings.TrimSuffix(have, "."+node.Name), strings.TrimSuffix(want, "."+node.Name)
	}
	if node.Key == nil || !strings.HasSuffix(have, node.Name) {
		return nil
	}
	found := finding.New(finding.MissingParameter, node.Headline(), "This is %s, and the template reads %s, so for %s %s.",
		finding.Code(have), finding.Code(want), settings[0].Params.Title, effect(first))
	holder := strings.TrimSuffix(have, node.Name)
	if name, sameLevel := strings.CutPrefix(want, holder); sameLevel && strings.Count(name, ".") == strings.Count(node.Name, ".") {
		found.Message += " Rename it."
		return a.batch(have+" for "+want, found.Try(finding.Fix{Title: "Rename it to " + finding.Code(name), Edits: mend.RenameKey(node, name)}))
	}
	found.Message += " Move it."
	to := node.Parent.Path()
	to = to[:max(0, len(to)-strings.Count(holder, "."))]
	for step := range strings.SplitSeq(strings.TrimSuffix(want, node.Name), ".") {
		if step != "" {
			to = append(to, step)
		}
	}
	return a.batch(have+" for "+want, found.Try(finding.Fix{Title: "Move it to " + finding.Code(want), Edits: mend.Move([]*source.Node{node}, to)}))
}

// unwantedSet blames the generator for a set that was not meant to be there at all.
func (a *analysis) unwantedSet(params *appset.Params, path source.Path, first miss) *finding.Finding {
	for _, leaf := range params.Leaves() {
		if found := a.crossingFinding(leaf); found != nil {
			return found
		}
		if leaf.Generator.Kind == "clusters" && leaf.Source.Path.Equal(leaf.Generator.Spec.Path) && strings.HasPrefix(appset.FlatKey(path), "metadata") {
			spec := leaf.Generator.Spec
			found := finding.New(finding.MissingParameter, headOf(spec),
				"With no selector, this generator also gives the local cluster `%s`. That has no Secret and so no %s, and for it %s. "+
					"Select only clusters with a Secret, or give it one.", appset.LocalName, shown(path), effect(first))
			if node := spec.Node(); node != nil {
				found.Try(finding.Fix{
					Title: "Select only clusters with a Secret",
					Edits: mend.Add(node, source.Path{"selector", "matchLabels", appset.SecretTypeLabel}, appset.SecretType),
				})
			}
			return found
		}
	}
	return nil
}

// helmRoots are what a chart's templates read, which Argo CD does not have.
var helmRoots = []string{"Values", "Release", "Chart", "Capabilities", "Files", "Template"}

// knownGap explains a parameter that no set has for a reason other than its spelling, or returns nil.
func (a *analysis) knownGap(one *gap, first miss) *finding.Finding {
	rendering, key := first.rendering, appset.FlatKey(one.path)
	because := func(format string, args ...any) *finding.Finding {
		found := finding.New(finding.MissingParameter, first.action(), format, args...)
		found.Message += " So " + effect(first) + "."
		return found
	}
	_, laterAdded := appset.Lookup(rendering.Owner.Data, one.path)
	_, isThere := rendering.Params.Data[key]
	switch {
	case !first.isLoud():
		return nil
	case laterAdded && rendering.Stage == appset.ValuesStage && !isThere:
		return because("One of a generator's `values` cannot read another: %s is added only after all are rendered.", shown(one.path))
	case rendering.Stage != appset.TemplateStage && rendering.Stage != appset.PatchStage && a.laterHas(rendering, one.path):
		return a.outOfReach(one, first)
	case !a.goMode && isThere:
		return because("%s is %s, and without `goTemplate` only strings are put in.", shown(one.path), finding.Shape(rendering.Params.Data[key]))
	case !a.goMode && slices.ContainsFunc(appset.Keys(rendering.Params.Data), func(own string) bool { return strings.HasPrefix(own, key+".") }):
		return because("%s is a map or a list, and without `goTemplate` only its single values are parameters.", shown(one.path))
	case a.goMode && isFreeText(rendering.Field.Path) && slices.Contains(helmRoots, one.path[:1].Key()) && a.meantParameter(rendering.Params, one.path) == nil:
		found := because("Argo CD renders %s before Helm sees it, and has no %s.", finding.Code(first.action().Text()), shown(one.path[:1]))
		found.Message += " To pass it on to Helm, escape it."
		return found.Try(escapeFix(one.misses))
	}
	for _, leaf := range rendering.Params.Leaves() {
		if found := a.overwrittenKey(leaf, one.path); found != nil {
			return found
		}
		if found := a.unwantedSet(leaf, one.path, first); found != nil && len(leaf.Generator.Offered) == 1 {
			return found
		}
	}
	return nil
}

func escapeFix(misses []miss) finding.Fix {
	var edits []source.Edit
	for _, one := range misses[:min(len(misses), 200)] {
		edits = append(edits, source.Edit{At: one.action(), Text: escaped(one.action().Text())})
	}
	return finding.Fix{Title: "Escape it", Edits: distinct(edits)}
}

// laterHas reports whether a parameter that a generator's template lacks is in the Applications' sets.
func (a *analysis) laterHas(rendering *appset.Rendering, path source.Path) bool {
	sets := slices.Clone(rendering.Generator.Offered[:min(1, len(rendering.Generator.Offered))])
	for _, application := range a.made[rendering.Owner][:min(1, len(a.made[rendering.Owner]))] {
		sets = append(sets, application.Params)
	}
	return anyHas(sets, path)
}

// outOfReach explains a generator's template that reads what another generator gives, or what it gives itself later.
func (a *analysis) outOfReach(one *gap, first miss) *finding.Finding {
	generator := first.rendering.Generator
	found := finding.New(finding.GeneratorCombination, first.action(), "")
	switch parent := generator.Parent; {
	case first.rendering.Stage == appset.ChildStage:
		found.Message = "A matrix's second generator is rendered with the first one's parameters alone, and " + shown(one.path) +
			" is one of its own. So " + effect(first) + ". Combine them in the template."
	case generator.Context != nil:
		found.Message = "This value reads both " + shown(one.path) + ", from the matrix's first generator, and a parameter of its own. " +
			"It is rendered with only one of the two at a time, so " + effect(first) + ". Combine them in the template."
		found.Try(deferOwnReads(first))
	case parent != nil && parent.Kind == "matrix":
		found.Message = shown(one.path) + " comes from the matrix's second generator, and only the second can read the first. So " +
			effect(first) + ". Swap them."
		found.Try(swapFix(parent)...)
	default:
		found.Message = shown(one.path) + " comes from another generator, and the generators of a merge cannot read each other. So " +
			effect(first) + ". Combine them in the template."
	}
	return found
}

// deferOwnReads escapes the actions that read the generator's own parameters, so that they get through the first pass.
func deferOwnReads(first miss) finding.Fix {
	var edits []source.Edit
	for _, read := range first.rendering.Trace().Reads {
		if action := (miss{rendering: first.rendering, read: read}).action(); read.Found {
			edits = append(edits, source.Edit{At: action, Text: escaped(action.Text())})
		}
	}
	return finding.Fix{Title: "Leave the generator's own parameters for the second pass", Edits: distinct(edits)}
}

// strictFinding reports a template that allows for a missing parameter, and fails on it before it gets that far.
func strictFinding(misses []miss) *finding.Finding {
	first := loudest(misses)
	found := finding.New(finding.MissingParameter, first.action(), "%s has no %s, and reading it with a dot fails before a condition or `default` "+
		"can step in. Read it with `index` or `dig`.", capitalised(titleOf(first.rendering.Params)), shown(first.read.Path))
	var indexed, dug []source.Edit
	for _, one := range misses[:min(len(misses), 200)] {
		at, field := one.at(), one.rendering.Field
		chain := strings.TrimPrefix(at.Text(), "$")
		if !strings.HasPrefix(chain, ".") || len(one.read.Path) == 0 {
			continue
		}
		holder, top := strings.TrimSuffix(at.Text(), "."+one.read.Path.Key()), "."
		if chain != at.Text() {
			top = "$"
		}
		if holder == "" {
			holder = top
		}
		var steps source.Path
		for step := range strings.SplitSeq(chain[1:], ".") {
			steps = append(steps, step)
		}
		indexed = append(indexed, source.Edit{At: at, Text: "(index " + holder + " " + goQuote(one.read.Path.Key(), field) + ")"})
		dug = append(dug, source.Edit{At: at, Text: "(dig " + arguments(steps, field) + " " + goQuote("", field) + " " + top + ")"})
	}
	return found.Try(finding.Fix{Title: "Read it with `index`", Edits: distinct(indexed)}, finding.Fix{Title: "Read it with `dig`", Edits: distinct(dug)})
}
