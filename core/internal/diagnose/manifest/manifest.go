// Package manifest checks Kubernetes objects for every kind of target, and is the renderer for plain manifests.
package manifest

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// Cluster returns the cluster that a request describes: its Kubernetes version, or else its Helm's, and its CRDs.
func Cluster(session *deploy.Session) kube.Options {
	var cluster kube.Options
	var err error
	if cluster.Version, err = kube.ParseVersion(session.Request.KubeVersion); err != nil {
		release, err := helm.ParseVersion(session.Request.HelmVersion)
		if err != nil {
			release, _ = helm.ParseVersion("")
		}
		cluster.Version, _ = kube.ParseVersion(release.KubeVersion())
		cluster.Assumed = true
	}
	add := func(name string) {
		if file, err := session.Files.File(name); err == nil {
			cluster.CRDs = append(cluster.CRDs, file)
		}
	}
	for _, name := range session.Request.CRDs {
		if !session.Files.IsDir(name) {
			add(name)
			continue
		}
		// A definition that cannot be read leaves its kind listed as unchecked.
		_ = session.Files.Walk(name, func(name string, isDir bool) error {
			if isDir && strings.HasPrefix(path.Base(name), ".") {
				return fs.SkipDir
			}
			if !isDir && slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) {
				add(name)
			}
			return nil
		})
	}
	return cluster
}

// Inspect is the deploy.Observe that all others wrap. It returns the symptoms of documents that go to the session's cluster together. The source's own options add
// to that cluster: CRDs that come with it, such as a chart's, and a Version, if it is not zero, that it was made for.
func Inspect(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
	cluster := Cluster(session)
	cluster.CRDs, cluster.Stored, cluster.Applier = slices.Concat(own.CRDs, cluster.CRDs), session.Stored, session.Applier
	cluster.Find = session.FindDefinitions
	if own.Version != 0 && own.Version != cluster.Version {
		cluster.Version, cluster.Assumed = own.Version, false
	}
	symptoms, unchecked := source.Kept[kube.Inspector](session.Files).Inspect(documents, cluster)
	for _, name := range session.Request.CRDs {
		if file, err := session.Files.File(name); err == nil && !kube.HasDefinition(file) {
			why := "It is given as a file of CRDs, but is not valid YAML or has no `apiextensions.k8s.io/v1` CustomResourceDefinition."
			unchecked = append(unchecked, finding.Unchecked{What: name, Why: why})
		}
	}
	for _, symptom := range symptoms {
		// The tools send their own output as JSON, so the server never sees the key that was lost on the way.
		if symptom.Kind == object.DuplicateKey && symptom.Node.Span.File.Role == source.Rendered {
			symptom.Severity, symptom.Upstream = finding.Warning, ""
		}
	}
	return symptoms, unchecked
}

// Check returns the findings of documents that a person wrote, and that parse.
func Check(session *deploy.Session, observe deploy.Observe, documents []kube.Document) finding.List {
	symptoms, unchecked := observe(session, documents, kube.Options{})
	found := finding.List{Unchecked: unchecked}
	// An item that has lost its dash, or a key that is too deep, pours its keys into the map above it.
	var pourers []*source.Node
	for _, symptom := range symptoms {
		if symptom.Kind == object.DuplicateKey && syntax.OpensItem(symptom.Related[0]) || isSunken(symptom) {
			pourers = append(pourers, symptom.Node)
			found.Add(Blame(symptom))
		}
	}
	for _, symptom := range symptoms {
		node := symptom.Node
		isPoured := (symptom.Kind == object.DuplicateKey || symptom.Kind == object.UnknownField) &&
			slices.ContainsFunc(pourers, func(first *source.Node) bool {
				return first.Parent == node.Parent && first.Span.Start <= node.Span.Start
			})
		if !isPoured && !awaitsMove(symptom, symptoms) {
			found.Add(Blame(symptom))
		}
	}
	return found
}

// awaitsMove reports whether a field is missing only because what belongs in it stands elsewhere.
func awaitsMove(symptom *kube.Symptom, all []*kube.Symptom) bool {
	return symptom.Kind == object.Missing && slices.ContainsFunc(all, func(other *kube.Symptom) bool {
		return other.Document == symptom.Document && other.MoveTo.HasPrefix(symptom.Path) && len(symptom.Path) > 0
	})
}
