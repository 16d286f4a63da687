package main

import (
	"encoding/json"
	"fmt"
	"net/http"

	"sigs.k8s.io/yaml"

	"leadline/core"
)

// kept is an object that the server holds.
type kept struct {
	manifest object
	// resourceVersion never changes, since every update is a dry run.
	resourceVersion string
}

// keep creates an object. It returns nil if the server refuses it.
func (c *cluster) keep(manifest object) (*kept, error) {
	status, body, err := c.call(http.MethodPost, c.collection(manifest)+"?fieldValidation=Strict", []byte(show(manifest)))
	if status != http.StatusCreated {
		return nil, err
	}
	var created object
	err = json.Unmarshal(body, &created)
	return &kept{manifest, created.text("metadata", "resourceVersion")}, err
}

// put returns why the server refuses to replace an object with another manifest, or "".
func (c *cluster) put(old *kept, manifest object, options string) (refusal string, err error) {
	sent := clone(manifest)
	sent["metadata"].(map[string]any)["resourceVersion"] = old.resourceVersion
	path := c.collection(old.manifest) + "/" + old.manifest.text("metadata", "name") + "?fieldValidation=Strict" + options
	status, body, err := c.call(http.MethodPut, path, []byte(show(sent)))
	if status == http.StatusOK {
		return "", err
	}
	var failure struct{ Message string }
	_ = json.Unmarshal(body, &failure) // the status alone is the verdict
	return fmt.Sprint(status, " ", failure.Message), err
}

// compareReplacement gives both judges a mutant in place of an object that was created under some definitions.
func (c *comparison) compareReplacement(old *kept, definitions []byte, mutant object, change string) error {
	refusal, err := c.cluster.put(old, mutant, "&dryRun=All")
	if err != nil {
		return err
	}
	before, _ := yaml.Marshal(old.manifest) // both were decoded from JSON
	after, _ := yaml.Marshal(mutant)
	c.engine.Write("object.yaml", after)
	c.engine.Write("before/object.yaml", before)
	c.engine.Write("before/crds.yaml", definitions)
	earlier := c.request("object.yaml")
	earlier.Root = "before"
	report, err := core.Since(c.engine, core.Base{Request: &earlier, KeepOld: true}).Check(c.request("object.yaml"))
	if err == nil {
		c.count(mutant, change, refusal, report.Findings)
	}
	return err
}
