//go:build !nokustomize

package explore

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/tmpl/static"
)

// sampler says what a user would set at a path. It is safe for concurrent use.
type sampler struct {
	*reach.Analysis
	schema declared
	made   sync.Map
}

// sample is a value that is not empty. A map or a list has two entries, since many mistakes spare the first line.
type sample struct {
	value any
	// isGuess is set if no type, example or template says what it holds.
	isGuess bool
}

// remember works out something of a path once.
func remember[T any](s *sampler, what string, path source.Path, work func() T) T {
	key := what + " " + path.String()
	made, found := s.made.Load(key)
	if !found {
		made, _ = s.made.LoadOrStore(key, work())
	}
	return made.(T)
}

func (s *sampler) likely(path source.Path) []sample {
	return remember(s, "likely", path, func() []sample {
		c := s.clues(s.At(path...))
		return s.inShapes(c, c.shapes(), nthOf(path), 0)
	})
}

// possible gives samples of the other shapes, for where a template asks which it has.
func (s *sampler) possible(path source.Path) []sample {
	return remember(s, "possible", path, func() []sample {
		c := s.clues(s.At(path...))
		others := slices.DeleteFunc([]shape{table, list, scalar}, func(one shape) bool { return slices.Contains(c.shapes(), one) })
		return s.inShapes(c, others, nthOf(path), 0)
	})
}

// nthOf tells the second of two items or entries of a sample, and all that is in it, from the first.
func nthOf(path source.Path) int {
	if slices.ContainsFunc(path, func(step any) bool { key, _ := step.(string); return step == 1 || strings.HasSuffix(key, "2") }) {
		return 1
	}
	return 0
}

func (s *sampler) inShapes(c clues, shapes []shape, nth, depth int) (all []sample) {
	const deepest = 5
	for _, one := range shapes {
		if one == scalar {
			all = append(all, c.scalars(nth)...)
		} else if depth < deepest {
			all = append(all, s.collections(c, one, nth, depth)...)
		}
	}
	return slices.DeleteFunc(all, func(one sample) bool { return !tmpl.IsTrue(one.value) || !c.admits(one.value) })
}

func (s *sampler) collections(c clues, wanted shape, nth, depth int) (all []sample) {
	const mostExamples, mostVariants = 2, 3
	var made []sample
	for variant := range mostVariants {
		one := s.collection(c, wanted, nth, depth, variant)
		if !slices.ContainsFunc(made, func(other sample) bool { return isSame(other.value, one.value) }) {
			made = append(made, one)
		}
	}
	for _, example := range c.examples {
		if shapeOf(example) == wanted && len(all) < mostExamples {
			all = append(all, sample{value: c.padded(example, made[0])})
		}
	}
	// An example may be stale, so a type comes first.
	switch {
	case made[0].isGuess && len(all) > 0:
		return all
	case c.TakesAnyKey() || len(c.keys) > 0:
		return append(all, made...)
	}
	return append(made, all...)
}

// padded gives an example of one entry a second.
func (c clues) padded(example any, made sample) any {
	if items, _ := example.([]any); len(items) == 1 {
		if more := made.value.([]any); shapeOf(items[0]) == scalar && shapeOf(more[1]) == scalar {
			return []any{items[0], more[1]}
		}
		return []any{items[0], another(items[0])}
	}
	entries, _ := example.(map[string]any)
	if len(entries) != 1 || len(c.keys) > 0 {
		return example
	}
	key := slices.Collect(maps.Keys(entries))[0]
	if entries = maps.Clone(entries); c.TakesAnyKey() || shapeOf(entries[key]) == scalar && c.typeOf(table) == nil {
		entries[key+"2"] = another(entries[key])
	}
	more := made.value.(map[string]any)
	for _, other := range slices.Sorted(maps.Keys(more)) {
		if other != key && len(entries) == 1 && !made.isGuess {
			entries[other] = more[other]
		}
	}
	return entries
}

// another gives an item like one of an example, under another name if it has one.
func another(item any) any {
	entries, _ := item.(map[string]any)
	if name, isNamed := entries["name"].(string); isNamed {
		entries = maps.Clone(entries)
		entries["name"] = name + "2"
		return entries
	}
	return item
}

// collection makes a map or a list. Its variants differ in what they hold, where there is a choice.
func (s *sampler) collection(c clues, wanted shape, nth, depth, variant int) (made sample) {
	known := c.typeOf(wanted)
	part := func(step any, nth int) any {
		inner := s.clues(c.At(step))
		var choices, rest []sample
		for _, one := range inner.shapes() {
			own := s.inShapes(inner, []shape{one}, nth, depth+1)
			choices, rest = append(choices, own[:min(1, len(own))]...), append(rest, own[min(1, len(own)):]...)
		}
		choices = append(choices, rest...)
		if len(choices) == 0 {
			return words[nth]
		}
		choice := choices[min(variant, len(choices)-1)]
		made.isGuess = made.isGuess || choice.isGuess
		return choice.value
	}
	if depth > 0 && variant > 0 && (c.TakesAnyKey() || len(c.keys) > 0) {
		return c.guess(wanted, 0) // the variants of variants would multiply
	}
	switch isTakenApart := c.TakesAnyKey() && (known == nil || !c.Is(static.Encoded)); {
	case wanted == list && isTakenApart:
		made.value = []any{part(0, 0), part(1, 1)}
	case wanted == table && isTakenApart && len(c.keys) == 0:
		made.value = twoEntries(c.key, func(nth int) any { return part(words[nth], nth) })
	case wanted == table && len(c.keys) > 0:
		entries := map[string]any{}
		if known != nil && c.Is(static.Encoded) {
			entries = sampleOf(known, c.key, nth, 0).(map[string]any)
		}
		for i, key := range c.keys {
			if isLast := i == len(c.keys)-1; entries[key] == nil && (!isOptional(c.At(key)) || isLast && len(entries) == 0) {
				entries[key] = part(key, nth)
			}
		}
		made.value = entries
	case known != nil:
		made.value = sampleOf(known, c.key, nth, 0)
	default:
		return c.guess(wanted, variant)
	}
	return made
}

func (c clues) guess(wanted shape, variant int) sample {
	switch {
	case wanted == table && c.isObject:
		return sample{value: document(0)}
	case wanted == table:
		return sample{twoEntries(c.key, func(nth int) any { return words[nth] }), true}
	case variant == 0:
		return sample{[]any{words[0], words[1]}, true}
	}
	return sample{[]any{map[string]any{"name": words[0]}, map[string]any{"name": words[1]}}, true}
}

func document(nth int) map[string]any {
	return map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": words[nth]}}
}

func isOptional(value *reach.Value) bool {
	return value.Is(static.Tested) || value.IsGivenTo("default", "coalesce", "hasKey", "dig")
}

func (c clues) scalars(nth int) (all []sample) {
	with := func(isGuess bool, values ...any) []sample {
		for _, value := range values {
			all = append(all, sample{value, isGuess})
		}
		return all
	}
	if choices := c.choices(); len(choices) > 0 {
		return with(false, choices...)
	}
	for _, example := range c.examples {
		// A placeholder such as <name> is not meant to be copied.
		if text, _ := example.(string); shapeOf(example) == scalar && !strings.ContainsAny(text, "<>") && len(all) == 0 {
			with(false, example)
		}
	}
	_, isNumber := c.standard.(float64)
	_, isBoolean := c.standard.(bool)
	isSpliced := c.Is(static.Spliced) && !c.isPart
	switch known := c.typeOf(scalar); {
	case isBoolean && c.Is(static.Printed) && !slices.ContainsFunc(c.Landings(), isFreeText):
		return with(false, true, words[nth]) // some charts write false for a name that is not set
	case isBoolean || !c.admits("") && c.admits(true):
		return with(false, true)
	case isNumber || !c.admits("") || c.IsGivenTo("int", "int64", "float64", "add", "mul", "sub", "div"):
		return with(false, number(c.key, nth))
	case known != nil:
		return with(false, sampleOf(known, c.key, nth, 0))
	// Text that is spliced in among fields is YAML.
	case isSpliced && c.isObject:
		return with(false, asYAML(document(nth)))
	case isSpliced && c.typeOf(table) != nil:
		return with(false, asYAML(sampleOf(c.typeOf(table), c.key, nth, 0)))
	case isSpliced && c.typeOf(list) != nil:
		return with(false, asYAML(sampleOf(c.typeOf(list), c.key, nth, 0)))
	case isSpliced:
		return with(true, words[nth], words[nth]+": one\n", "- name: "+words[nth]+"\n")
	case c.standard == nil && !c.Is(static.Printed|static.Encoded) && !c.IsWhole() && len(c.Compared()) == 0:
		return with(true, true, words[nth])
	}
	for _, constant := range c.Compared() {
		if text, _ := constant.(string); text != "" && !c.Is(static.Printed) {
			with(false, text)
		}
	}
	return with(c.standard == nil && c.Is(static.Encoded), words[nth])
}
