package main

import (
	"embed"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing/fstest"

	"sigs.k8s.io/yaml"

	"leadline/core"
)

//go:embed updates/*.yaml
var storedObjects embed.FS

// fixedKinds have fields that cannot change, and so get most of the turns. These get the most.
var (
	fixedKinds = []string{
		"DaemonSet", "ReplicaSet", "ConfigMap", "Secret", "RoleBinding", "ClusterRoleBinding", "ResourceQuota", "StorageClass", "CSIDriver",
		"VolumeAttributesClass", "CSIStorageCapacity", "PriorityClass", "RuntimeClass", "IngressClass", "EndpointSlice",
		"ResourceClaimTemplate", "CustomResourceDefinition",
	}
	richKinds = []string{"Deployment", "StatefulSet", "Job", "Pod", "Service", "PersistentVolumeClaim", "PersistentVolume"}
)

// tryUpdates stores an object, and applies mutants over it as a dry run. It takes only those that the server would
// create, so that each refusal is one of an update.
func (c *comparison) tryUpdates(random *rand.Rand, count int) error {
	objects := c.objects
	if flag.NArg() == 0 {
		more, err := readEmbedded(storedObjects)
		if err != nil {
			return err
		}
		objects = slices.Concat(objects, more)
	}
	// These two would outlive their turn in the server's caches, and bear on other objects.
	objects = slices.DeleteFunc(slices.Clone(objects), func(one object) bool {
		return one.text("kind") == "APIService" || one.text("kind") == "LimitRange" ||
			slices.ContainsFunc(objects, func(other object) bool { return other.defines(one) })
	})
	bases, err := c.prepare(objects)
	if err != nil {
		return err
	}
	m := newMutator(random, bases, c.describe)
	turns := turnsOf(bases)
	for serial := 0; c.total < count; serial++ {
		if err := c.tryHistory(m, renamed(pick(m, pick(m, turns)), serial), count); err != nil {
			return err
		}
	}
	return nil
}

func turnsOf(bases []object) (turns [][]object) {
	byKind := map[string][]object{}
	for _, base := range bases {
		byKind[base.text("kind")] = append(byKind[base.text("kind")], base)
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		weight := 1
		if slices.Contains(fixedKinds, kind) {
			weight = 4
		} else if slices.Contains(richKinds, kind) {
			weight = 20
		}
		turns = append(turns, slices.Repeat([][]object{byKind[kind]}, weight)...)
	}
	return turns
}

// renamed gives each stored object a name of its own, since a deleted one may linger.
func renamed(base object, serial int) object {
	own := clone(base)
	metadata := own["metadata"].(map[string]any)
	metadata["name"] = fmt.Sprint("stored-", serial)
	spec, _ := own["spec"].(map[string]any)
	// With this, a verdict depends on whether the Job has ended, and none runs here.
	delete(spec, "ttlSecondsAfterFinished")
	if own.text("kind") == "CustomResourceDefinition" {
		delete(spec, "conversion")
		spec["group"] = fmt.Sprint("stored-", serial, ".example.com")
		metadata["name"] = own.text("spec", "names", "plural") + "." + own.text("spec", "group")
	}
	return own
}

// tryHistory stores the base or a mutant of it. The way back from a mutant tries the removal of whatever was added.
func (c *comparison) tryHistory(m *mutator, base object, count int) error {
	before, later := base, map[string]object{}
	if m.random.IntN(2) == 0 {
		mutant, change, err := c.creatable(m, base)
		if err != nil || mutant == nil {
			return err
		}
		before, later["back from "+change] = mutant, base
	}
	const perObject = 3
	for range perObject {
		mutant, change, err := c.creatable(m, before)
		if err != nil {
			return err
		}
		later[change] = mutant
	}
	held, refusal, err := c.cluster.apply(before, true)
	if err != nil || refusal != "" {
		return err
	}
	if written, change := m.writeOut(before, held); written != nil {
		if _, refusal, _ := c.cluster.apply(written, true); refusal == "" {
			later[change] = written
		}
	}
	if stored, err := c.cluster.store(before); err != nil || !stored {
		return err
	}
	for _, change := range slices.Sorted(maps.Keys(later)) {
		if later[change] != nil && c.total < count {
			if err := c.compareUpdate(before, later[change], change); err != nil {
				return err
			}
		}
	}
	return c.cluster.remove(before)
}

// creatable returns a mutant that is the same object, and that the server would create. It may find none.
func (c *comparison) creatable(m *mutator, base object) (object, string, error) {
	const tries = 20
	for range tries {
		mutant, change := m.mutate(base)
		isSame := func(key string) bool { return mutant.text("metadata", key) == base.text("metadata", key) }
		// The server would call a conversion webhook, and must reach nothing outside this test.
		if !isSame("name") || !isSame("namespace") || strings.Contains(change, "conversion") {
			continue
		}
		// Each way refuses a few that the other takes: an apply cuts a large number short, and wants keys in lists.
		refusal, err := c.cluster.dryRun(mutant, []byte(show(mutant)))
		if err == nil && refusal == "" {
			_, refusal, err = c.cluster.apply(mutant, true)
		}
		if err != nil || refusal == "" {
			return mutant, change, err
		}
	}
	return nil, "", nil
}

// writeOut writes a field as the server holds it, such as a default, or a quantity in other units.
func (m *mutator) writeOut(base, held object) (object, string) {
	mutant, given := clone(base), map[string]any{}
	for _, at := range places(held) {
		given[at.path] = at.value
	}
	var changes []func() string
	for _, at := range places(mutant) {
		entries, _ := at.value.(map[string]any)
		full, _ := given[at.path].(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(full)) {
			// What is allocated is another each time.
			isDrawn := slices.Contains([]string{"clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort"}, key) || strings.Contains(show(full[key]), "controller-uid")
			if entries != nil && at.path != ".metadata" && !isDrawn && !strings.Contains(key, "controller-uid") && show(entries[key]) != show(full[key]) {
				changes = append(changes, func() string {
					entries[key] = full[key]
					return strings.TrimPrefix(at.path, ".") + step(key) + " written out as " + show(full[key])
				})
			}
		}
	}
	if len(changes) == 0 {
		return nil, ""
	}
	return mutant, pick(m, changes)()
}

func (c *comparison) compareUpdate(before, after object, change string) error {
	_, refusal, err := c.cluster.apply(after, true)
	if err != nil {
		return err
	}
	old, _ := yaml.Marshal(before) // both were decoded from JSON
	now, _ := yaml.Marshal(after)
	engine := core.New(core.Options{FS: fstest.MapFS{"object.yaml": {Data: now}}})
	base := core.Base{FS: fstest.MapFS{"object.yaml": {Data: old}}, KeepOld: true}
	report, err := core.Since(engine, base).Check(core.Request{Targets: []string{"object.yaml"}, KubeVersion: c.cluster.version})
	if err != nil {
		return err
	}
	c.count(after, change, refusal, report.Findings)
	return nil
}
