// Package kube says what a Kubernetes API server would refuse, without one.
package kube

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// Version is a minor version of Kubernetes 1.
type Version = schema.Version

// ParseVersion reads "1.33", "v1.33.2" or "v1.30.2-gke.1".
func ParseVersion(text string) (Version, error) { return schema.ParseVersion(text) }

// Symptom is one thing that is wrong with an object. Package object has its fields and its kinds.
type Symptom = object.Symptom

// Document is one YAML document: an object, or a list of them.
type Document struct {
	At source.Span
	// Namespace is where its objects go if they name none.
	Namespace string
	Installer Installer
}

// Options describes the cluster.
type Options struct {
	Version Version
	// Assumed is set where nobody said that the cluster has that version.
	Assumed bool
	// CRDs are YAML files with definitions of custom kinds. They are read only if an object needs one.
	CRDs []*source.File
	// Find looks for the kinds that no such file has. It may be nil.
	Find Finder
	// Stored knows the objects that the cluster has already, which are judged as updates. It may be nil.
	Stored Store
	// Applier is nil where nobody knows which tool applies the documents.
	Applier Applier
}

// Inspector keeps its verdicts by the documents' content. The zero Inspector is ready, and safe for concurrent use.
type Inspector struct {
	verdicts    source.Cache[verdictKey, *verdict]
	definitions source.Cache[source.Digest, []*schema.Definition]
	digests     source.Readings[source.Digest]
	leftOut     atomic.Bool
}

type verdictKey struct {
	text        source.Digest
	version     Version
	definitions string
	isSpent     bool
}

// verdict is what is kept of a document. Symptoms hold nodes, so a document that has some is read again each time.
type verdict struct {
	faulty    bool
	objects   []*summary
	unchecked []finding.Unchecked
	// asked lists the custom kinds that were looked up, and answers stands for the definitions that were found.
	asked   []customKind
	answers string
	// effort is what its custom resources took.
	effort float64
}

const verdictCost = 1024

// Inspect returns what is wrong with documents that go to one cluster together, in the order of their text, and what
// could not be checked. Definitions among the documents count like those in the options.
func (i *Inspector) Inspect(documents []Document, options Options) ([]*Symptom, []finding.Unchecked) {
	run := &inspection{inspector: i, documents: documents, options: options, parsed: map[int]*source.Node{}}
	var symptoms []*Symptom
	var skipped finding.List
	var objects []placed
	for index, document := range documents {
		kept, found := run.judge(document)
		run.spent += kept.effort
		for _, symptom := range found {
			symptom.Document = index
		}
		symptoms = append(symptoms, found...)
		skipped.Merge(finding.List{Unchecked: kept.unchecked})
		for _, summary := range kept.objects {
			objects = append(objects, placed{summary, index, cmp.Or(summary.namespace, document.Namespace)})
		}
	}
	if known := options.Version.NearestKnown(); known != options.Version && len(objects) > 0 {
		skipped.Skip("the fields of Kubernetes "+options.Version.String(),
			fmt.Sprintf("Those of %s, the nearest known version, stand in for them.", known))
	}
	symptoms = append(symptoms, run.across(objects, &skipped)...)
	slices.SortStableFunc(symptoms, func(a, b *Symptom) int {
		return cmp.Or(a.Document-b.Document, a.Node.Span.Start-b.Node.Span.Start)
	})
	return symptoms, skipped.Unchecked
}

type inspection struct {
	inspector *Inspector
	documents []Document
	options   Options
	given     map[groupKind]*schema.Definition
	parsed    map[int]*source.Node
	// spent is the effort of the documents so far, whether or not their verdicts were kept.
	spent float64
}

func (r *inspection) judge(document Document) (*verdict, []*Symptom) {
	var symptoms []*Symptom
	at, examined := document.At, false
	examine := func() (fresh *verdict) {
		fresh, symptoms = r.examine(document, false)
		examined = true
		return fresh
	}
	// The names in a verdict are parts of the text, and so keep it alive.
	cost := verdictCost + len(at.Text())
	key := verdictKey{text: r.inspector.digests.Of(at.Text(), source.DigestOf), version: r.options.Version, isSpent: r.spent > mostEffort}
	kept := r.inspector.verdicts.Get(key, cost, examine)
	if key.definitions = r.answers(kept.asked); key.definitions != kept.answers {
		kept = r.inspector.verdicts.Get(key, cost, examine)
	}
	// Only the verdict on a new object is kept, since that on an update rests on more than the text.
	if r.isUpdate(document, kept.objects) {
		return r.examine(document, true)
	}
	if kept.faulty && !examined {
		examine()
	}
	return kept, symptoms
}
