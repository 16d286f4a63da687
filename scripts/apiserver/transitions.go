package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"

	"sigs.k8s.io/yaml"
)

// tryTransitions has the server update custom resources, as a dry run. Half of them are mutants themselves, stored under
// a lenient copy of their definition, so that an update meets values which the definition no longer takes.
func (c *comparison) tryTransitions(random *rand.Rand, count int) error {
	objects, err := c.customObjects()
	if err != nil {
		return err
	}
	var strict, lenient, bases []object
	for _, one := range objects {
		if one = inGroupOfItsOwn(one); one.isDefinition() {
			strict, lenient = append(strict, one), append(lenient, withoutLimits(one))
		} else {
			bases = append(bases, one)
		}
	}
	for _, one := range lenient {
		if installed, err := c.cluster.install(one); !installed || err != nil {
			return errors.Join(fmt.Errorf("cannot install %s", one.text("metadata", "name")), err)
		}
	}
	earlier := manifests(lenient)
	c.engine.Write("crds.yaml", manifests(strict))
	mutator := newMutator(random, bases, c.describe)
	stored, err := c.storeSome(mutator, bases, count/10)
	if err != nil {
		return err
	}
	for _, definition := range strict {
		if err := c.cluster.redefine(definition); err != nil {
			return err
		}
	}
	for c.bases = len(stored); c.total < count; {
		old := pick(mutator, stored)
		if mutant, change := mutator.forRules(old.manifest); show(mutant["metadata"]) == show(old.manifest["metadata"]) {
			if err := c.compareReplacement(old, earlier, mutant, change); err != nil {
				return err
			}
		}
	}
	return nil
}

// inGroupOfItsOwn keeps this suite's kinds apart from those that others have installed.
func inGroupOfItsOwn(one object) object {
	moved := clone(one)
	if !one.isDefinition() {
		moved["apiVersion"] = "stored." + one.text("apiVersion")
		return moved
	}
	group := "stored." + one.text("spec", "group")
	moved["spec"].(map[string]any)["group"] = group
	moved["metadata"].(map[string]any)["name"] = one.text("spec", "names", "plural") + "." + group
	delete(moved["spec"].(map[string]any), "conversion")
	return moved
}

var limits = []string{"x-kubernetes-validations", "enum", "pattern", "minimum", "maximum", "minLength"}

func withoutLimits(definition object) object {
	lenient := clone(definition)
	for _, at := range places(lenient) {
		if _, isSchema := at.holder["type"].(string); isSchema && slices.Contains(limits, at.key) {
			delete(at.holder, at.key)
		}
	}
	return lenient
}

func manifests(objects []object) (text []byte) {
	for _, one := range objects {
		document, _ := yaml.Marshal(one) // it was decoded from YAML
		text = append(append(text, "---\n"...), document...)
	}
	return text
}

// redefine replaces a definition, and waits until the server goes by it, which a new short name shows.
func (c *cluster) redefine(definition object) error {
	changed, name := clone(definition), definition.text("metadata", "name")
	short := "new-" + definition.text("spec", "names", "plural")
	changed["spec"].(map[string]any)["names"].(map[string]any)["shortNames"] = []string{short}
	var current object
	_, body, err := c.call(http.MethodGet, c.collection(definition)+"/"+name, nil)
	if err = errors.Join(err, json.Unmarshal(body, &current)); err != nil {
		return err
	}
	if refusal, err := c.put(&kept{definition, current.text("metadata", "resourceVersion")}, changed, ""); refusal != "" || err != nil {
		return errors.Join(fmt.Errorf("cannot change %s: %s", name, refusal), err)
	}
	return c.await(name, func() bool {
		_, body, _ := c.call(http.MethodGet, c.collection(definition)+"/"+name, nil)
		var now struct {
			Status struct{ AcceptedNames struct{ ShortNames []string } }
		}
		return json.Unmarshal(body, &now) == nil && slices.Contains(now.Status.AcceptedNames.ShortNames, short)
	})
}

func (c *comparison) storeSome(m *mutator, bases []object, count int) (stored []*kept, err error) {
	for i := range max(count, 1) {
		manifest := clone(pick(m, bases))
		metadata := maps.Clone(manifest["metadata"].(map[string]any))
		metadata["name"] = fmt.Sprint(metadata["name"], "-", i)
		if i%2 == 1 {
			manifest, _ = m.forRules(manifest)
		}
		manifest["metadata"] = metadata
		one, err := c.cluster.keep(manifest)
		if err != nil {
			return nil, err
		}
		if one != nil {
			stored = append(stored, one)
		}
	}
	if len(stored) == 0 {
		return nil, errors.New("the server takes none of the objects")
	}
	return stored, nil
}
