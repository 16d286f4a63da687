package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

func (c *cluster) pathOf(one object) string {
	return c.collection(one) + "/" + url.PathEscape(one.text("metadata", "name"))
}

// apply sends an object as `kubectl apply --server-side` does. It returns what the server makes of it, or why it refuses.
func (c *cluster) apply(one object, isDryRun bool) (held object, refusal string, err error) {
	query := "?fieldManager=test&force=true&fieldValidation=Strict"
	if isDryRun {
		query += "&dryRun=All"
	}
	status, body, err := c.send(http.MethodPatch, c.pathOf(one)+query, "application/apply-patch+yaml", []byte(show(one)))
	if errors.Is(err, io.EOF) && c.connect() {
		return nil, "the server dropped the request", nil
	}
	_ = json.Unmarshal(body, &held) // the status alone is the verdict
	if status == http.StatusOK || status == http.StatusCreated {
		return held, "", err
	}
	return nil, fmt.Sprint(status, " ", held.text("message")), err
}

// store applies an object, and brings it to the state that it has in use: a claim is bound, and a definition served.
func (c *cluster) store(one object) (stored bool, err error) {
	held, refusal, err := c.apply(one, false)
	if err != nil || refusal != "" {
		return false, err
	}
	switch one.text("kind") {
	case "PersistentVolumeClaim":
		size := held.text("spec", "resources", "requests", "storage")
		_, _, err = c.send(http.MethodPatch, c.pathOf(one)+"/status", "application/merge-patch+json",
			fmt.Appendf(nil, `{"status": {"phase": "Bound", "capacity": {"storage": %q}}}`, size))
	case "CustomResourceDefinition":
		err = c.await(one.text("metadata", "name"), func() bool {
			_, body, _ := c.call(http.MethodGet, c.pathOf(one), nil)
			return strings.Contains(string(body), "InitialNamesAccepted")
		})
	}
	return true, err
}

// remove frees the ports and addresses of a stored object.
func (c *cluster) remove(one object) error {
	if one.text("kind") == "Service" {
		// A finalizer would keep it.
		if _, _, err := c.send(http.MethodPatch, c.pathOf(one), "application/merge-patch+json", []byte(`{"metadata": {"finalizers": null}}`)); err != nil {
			return err
		}
	}
	_, _, err := c.call(http.MethodDelete, c.pathOf(one), nil)
	return err
}
