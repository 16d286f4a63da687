package main

import (
	"embed"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
)

//go:embed custom/*.yaml
var ownCustom embed.FS

// customObjects returns the definitions and their resources, among the person's objects or else our own.
func (c *comparison) customObjects() (objects []object, err error) {
	if objects = c.objects; flag.NArg() == 0 {
		if objects, err = readEmbedded(ownCustom); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(objects), func(one object) bool {
		return !slices.ContainsFunc(objects, one.defines) && !slices.ContainsFunc(objects, func(other object) bool { return other.defines(one) })
	}), nil
}

func (o object) isDefinition() bool { return o.text("kind") == "CustomResourceDefinition" }

// tryCustom has the server create mutants of custom resources, as a dry run.
func (c *comparison) tryCustom(random *rand.Rand, count int) error {
	objects, err := c.customObjects()
	if err != nil {
		return err
	}
	bases, err := c.prepare(objects)
	if err != nil {
		return err
	}
	if flag.NArg() == 0 && len(bases) < len(objects) {
		return errors.New("the server refuses one of our own custom objects; -v says why")
	}
	bases = slices.DeleteFunc(bases, object.isDefinition)
	c.bases = len(bases)
	mutator := newMutator(random, bases, c.describe)
	for range count {
		if _, err := c.compare(mutator.forRules(pick(mutator, pick(mutator, mutator.kinds)))); err != nil {
			return err
		}
	}
	return nil
}

// forRules makes a mutant that mostly keeps to its schema, since the server runs no rule on one that does not.
func (m *mutator) forRules(base object) (object, string) {
	for {
		mutant := clone(base)
		at := pick(m, places(mutant))
		change := pick(m, []func(object, place) string{
			m.remove, m.remove, m.replace, m.replace, m.borrow, m.borrow, m.repeat, m.add, m.add, m.nudge, m.nudge, m.nudge, m.reverse,
			pick(m, []func(object, place) string{m.empty, m.empty, m.retype, m.misspell, m.lift}),
		})(mutant, at)
		if change != "" && show(mutant) != show(base) {
			return mutant, strings.TrimPrefix(at.path, ".") + " " + change
		}
	}
}

// nudge moves a number a little, or changes one character of a text.
func (m *mutator) nudge(_ object, at place) string {
	switch value := at.value.(type) {
	case float64:
		return m.put(at, value+pick(m, []float64{-10, -1, 1, 10}))
	case string:
		if chars := []rune(value); len(chars) > 0 {
			i := m.random.IntN(len(chars))
			return m.put(at, string(chars[:i])+pick(m, []string{"", "0", "1", "9", "m", "-", "."})+string(chars[i+1:]))
		}
	}
	return ""
}

func (m *mutator) reverse(_ object, at place) string {
	items, _ := at.value.([]any)
	slices.Reverse(items)
	return "reversed"
}
