//go:build !nokustomize

package evidence

import (
	"encoding/base64"
	"time"

	"leadline/core/internal/deploy"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// later moves every part of a date and a time.
const later = 400*24*time.Hour + time.Hour + time.Minute + time.Second

// rerunner returns a renderer that replays nothing of the other runs.
func rerunner(session *deploy.Session) *helm.Renderer {
	renderer, now := &helm.Renderer{}, time.Unix(0, 0)
	if session.Host.Now != nil {
		now = session.Host.Now()
	}
	renderer.Replay.Host = session.Host
	renderer.Replay.Host.Now = func() time.Time { return now.Add(later) }
	if cluster := session.Rerun.Cluster; cluster != nil {
		renderer.Lookup = func(apiVersion, kind, namespace, name string) map[string]any {
			id := kube.Identity{Group: schema.Group(apiVersion), Kind: kind, Namespace: namespace, Name: name}
			// That is what a template is told where nobody has named one.
			if namespace == "default" && cluster(id) == nil {
				id.Namespace = ""
			}
			return asServed(cluster(id))
		}
	}
	return renderer
}

// asServed returns a copy of a manifest, with a Secret's `stringData` in its `data`.
func asServed(manifest map[string]any) map[string]any {
	if manifest == nil {
		return map[string]any{}
	}
	served := source.Clone(manifest)
	texts, _ := served["stringData"].(map[string]any)
	for key, value := range texts {
		data, hasData := served["data"].(map[string]any)
		if !hasData {
			data = map[string]any{}
			served["data"] = data
		}
		text, _ := value.(string)
		data[key] = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return served
}
