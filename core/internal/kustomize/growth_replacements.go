package kustomize

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	filter "sigs.k8s.io/kustomize/api/filters/replacement"
	"sigs.k8s.io/kustomize/api/resource"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/resid"
	"sigs.k8s.io/kustomize/kyaml/utils"
	kyaml "sigs.k8s.io/kustomize/kyaml/yaml"

	"leadline/core/internal/source"
)

// mayCopyMuch reports whether a replacement may read what one writes, or may write a large value to many fields.
func (b *Build) mayCopyMuch(replacements []Replacement) bool {
	const bytesOfField = 64 // of input, for each field that is written
	total, largest, kinds := 0, 0, map[string]bool{}
	var written [][]string
	for _, replacement := range replacements {
		for _, target := range replacement.Targets {
			if target == nil || target.Select == nil {
				continue
			}
			for _, fieldPath := range fieldPathsOf(target) {
				written = append(written, append([]string{target.Select.Kind}, splitPath(fieldPath)...))
			}
		}
	}
	for _, replacement := range replacements {
		if from := replacement.Source; from != nil {
			read := append([]string{from.Kind}, splitPath(from.FieldPath)...)
			if kinds[from.Kind] = true; slices.ContainsFunc(written, func(other []string) bool { return mayOverlap(read, other) }) {
				return true
			}
		}
	}
	for step, text := range b.texts() {
		total += len(text)
		for kind := range kinds {
			if len(text) > largest && (step.Field != Resources || strings.Contains(text, kind)) {
				largest = len(text)
			}
		}
		if step.Field == Replacements {
			largest = max(largest, len(text))
		}
	}
	return float64(largest)*float64(total)/bytesOfField > maxCopied
}

// texts yields all that a build's objects can be made of.
func (b *Build) texts() iter.Seq2[*Step, string] {
	return func(yield func(*Step, string) bool) {
		for _, step := range b.Top.All() {
			texts := []string{step.Node.Span.Text()}
			if step.Text != nil && len(step.Paths) == 0 {
				texts = append(texts, step.Text.Text())
			}
			for _, named := range step.Paths {
				if file := b.files[b.virtual(named.Name)]; file != nil {
					texts = append(texts, file.Raw())
				}
			}
			for _, text := range texts {
				if !yield(step, text) {
					return
				}
			}
		}
	}
}

func fieldPathsOf(target *types.TargetSelector) []string {
	if len(target.FieldPaths) == 0 {
		return []string{types.DefaultReplacementFieldPath}
	}
	return target.FieldPaths
}

func splitPath(fieldPath string) []string {
	return utils.SmarterPathSplitter(cmp.Or(fieldPath, types.DefaultReplacementFieldPath), ".")
}

// mayOverlap tells two paths apart only by two plain names that differ.
func mayOverlap(a, b []string) bool {
	isName := func(step string) bool {
		return step != "" && isLetter(step[0]) && !strings.ContainsAny(step, `*+?|([{\$ `)
	}
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] && isName(a[i]) && isName(b[i]) {
			return false
		}
	}
	return true
}

// replace carries out a replacement, but returns the field path with which it would pass the limit.
func (r *rehearsal) replace(replacement Replacement) *source.Node {
	nodes := make([]*kyaml.RNode, len(r.objects))
	for i, object := range r.objects {
		nodes[i] = &object.RNode
	}
	value := r.valueOf(replacement.Replacement)
	for i, target := range replacement.Targets {
		if value == nil || target == nil || target.Select == nil {
			return nil
		}
		for j, fieldPath := range fieldPathsOf(target) {
			if r.copied += r.price(value, target, splitPath(fieldPath)); r.copied > maxCopied {
				return Within(replacement.Node, "targets", i, "fieldPaths", j)
			}
			one, single := replacement.Replacement, *target
			single.FieldPaths, one.Targets = []string{fieldPath}, []*types.TargetSelector{&single}
			if _, err := (filter.Filter{Replacements: []types.Replacement{one}}).Filter(nodes); err != nil {
				return nil
			}
		}
	}
	return nil
}

func hasID(object *resource.Resource, fits func(resid.ResId) bool) bool {
	return fits(object.CurId()) || slices.ContainsFunc(object.PrevIds(), fits)
}

func (r *rehearsal) valueOf(replacement types.Replacement) *kyaml.Node {
	if replacement.SourceValue != nil {
		return kyaml.NewScalarRNode(*replacement.SourceValue).YNode()
	}
	for _, object := range r.objects {
		if from := replacement.Source; from != nil && hasID(object, func(id resid.ResId) bool { return id.IsSelectedBy(from.ResId) }) {
			value, _ := object.Pipe(kyaml.Lookup(splitPath(from.FieldPath)...))
			return value.YNode()
		}
	}
	return nil
}

// price is the most that writing a value to a path can copy. Each write to a field within the value doubles it.
func (r *rehearsal) price(value *kyaml.Node, target *types.TargetSelector, path []string) float64 {
	patterns, err := types.NewTargetSelectorRegex(target)
	if err != nil {
		return 0
	}
	// Below the last list, each item has one field, which may have yet to be created.
	for len(path) > 0 && !kyaml.IsWildcard(path[len(path)-1]) && !kyaml.IsListIndex(path[len(path)-1]) {
		path = path[:len(path)-1]
	}
	fields, items := 0, map[*kyaml.Node]bool{}
	for _, object := range r.objects {
		if !hasID(object, patterns.Selects) {
			continue
		}
		matches, _ := object.Pipe(&kyaml.PathMatcher{Path: path})
		fields += max(1, len(matches.Content()))
		for _, item := range matches.Content() {
			items[item] = true
		}
	}
	return weigh(value) * (float64(fields) + math.Pow(2, float64(countWithin(value, items))) - 1)
}

func countWithin(node *kyaml.Node, wanted map[*kyaml.Node]bool) (count int) {
	for _, child := range node.Content {
		if count += countWithin(child, wanted); wanted[child] {
			count++
		}
	}
	return count
}
