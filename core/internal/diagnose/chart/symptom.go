package chart

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
)

// symptom is something wrong that a run shows. One of failure, refusal and raw is set.
type symptom struct {
	// key is the same for the same symptom in another run. It leaves out what an edit may shift.
	key      string
	severity finding.Severity
	upstream string
	output   *helm.Output
	// at is the place in the output, if it has one.
	at source.Span

	failure *helm.Failure
	refusal *kube.Symptom
	raw     string
}

// blocks reports whether the symptom hides whatever else is wrong with its output.
func (s *symptom) blocks() bool { return s.failure != nil }

// refuses reports whether a real tool would stop at the symptom. Helm drops the first of two keys in silence.
func (s *symptom) refuses() bool {
	return s.severity == finding.Error && (s.refusal == nil || s.refusal.Kind != object.DuplicateKey)
}

func (s *symptom) repeatsItself() bool {
	return s.refusal != nil && s.refusal.Kind == object.DuplicateKey && syntax.SameMeaning(s.refusal.Related[0], s.refusal.Node)
}

// Key makes a symptom comparable in a trial.
func (s *symptom) Key() finding.Key { return finding.Key{Subject: s.key} }

// trial is nil for a run that was not made.
type trial = prove.Trial[*symptom]

// try compares a run with the first. One that ended before any template shows nothing.
func (q *inquiry) try(result *helm.Result) *trial {
	if result == nil || len(result.Scopes) == 0 {
		return nil
	}
	return prove.Compare(q.seen.symptoms, q.observe(result).symptoms)
}

// observation is the symptoms of one run.
type observation struct {
	symptoms  []*symptom
	unchecked []finding.Unchecked
}

func (o *observation) add(found *symptom) { o.symptoms = append(o.symptoms, found) }

func (q *inquiry) observe(result *helm.Result) *observation {
	seen := &observation{}
	for _, failure := range q.Failures(result) {
		found := &symptom{key: failureKey(failure), severity: finding.Error, upstream: upstreamOf(failure), output: failure.Output, failure: failure}
		// A check judges what is deployed, and no file says that the cluster has the version that Helm assumes.
		if failure.Stage == helm.StageKubeVersion && failure.Needs != "" && q.cluster != nil {
			found.severity = finding.Info
		}
		seen.add(found)
	}
	if q.cluster == nil {
		return seen
	}
	documents := slices.DeleteFunc(result.Documents(), func(document *helm.Document) bool { return document.Err != nil || q.IsUnknown(document.Output) })
	q.observeCluster(result, documents, seen)
	known := source.Kept[notations](q.Session.Files)
	for _, document := range documents {
		for _, mark := range rawMarks(document, slices.Concat(known.Of(document.Span.Text(), notationsIn), result.Run.PrintedLists(document.Output.Name))) {
			seen.add(&symptom{key: "raw " + document.Output.Name, severity: finding.Warning, output: document.Output, at: mark, raw: mark.Text()})
		}
	}
	return seen
}

func failureKey(failure *helm.Failure) string {
	key := string(failure.Stage) + " " + withoutIndexes(failure.Path)
	if failure.Violation != nil {
		key += " " + failure.Violation.Keyword
	}
	if output := failure.Output; output != nil {
		if key += " " + output.Name; output.Err != nil {
			key += fmt.Sprint(" ", output.Err.Kind, output.Err.Name, output.Err.Span().Line())
		}
	}
	return key
}

func withoutIndexes(path source.Path) string {
	return slices.DeleteFunc(slices.Clone(path), func(step any) bool { _, isIndex := step.(int); return isIndex }).String()
}

func (q *inquiry) observeCluster(result *helm.Result, documents []*helm.Document, seen *observation) {
	var options kube.Options
	options.Version, _ = kube.ParseVersion(result.Job.KubeVersion)
	for _, crd := range result.CRDs {
		options.CRDs = append(options.CRDs, crd.File)
	}
	objects := make([]kube.Document, len(documents))
	for i, document := range documents {
		objects[i] = kube.Document{At: document.Span, Namespace: result.Job.Namespace, Installer: kube.Helm}
	}
	var refusals []*kube.Symptom
	refusals, seen.unchecked = q.cluster(q.Session, objects, options)
	for _, output := range result.Outputs {
		for _, document := range output.Documents {
			if dropped := droppedHook(document, result); dropped != nil {
				dropped.Document, documents, refusals = len(documents), append(documents, document), append(refusals, dropped)
			}
		}
	}
	// Objects that run together give each other's fields as symptoms too, so that cause is sought first.
	runsOn := func(refusal *kube.Symptom) bool { return refusal.Kind == object.DuplicateKey && len(refusal.Path) == 1 }
	others := slices.DeleteFunc(slices.Clone(refusals), runsOn)
	for _, refusal := range append(slices.DeleteFunc(refusals, func(refusal *kube.Symptom) bool { return !runsOn(refusal) }), others...) {
		document := documents[refusal.Document]
		if refusal.Kind.HasTarget() && result.Failed() {
			continue // the target may be in the output that is missing
		}
		// A hook comes and goes, so it may share a name with an object that stays.
		if refusal.Kind == object.DuplicateObject && slices.ContainsFunc(documents, func(other *helm.Document) bool {
			return other.Hook && other.Kind == document.Kind && other.Name == document.Name
		}) {
			continue
		}
		// A repeated key is often the first sign of a graver mistake, so it is followed up as one; see diagnosis.finish.
		if refusal.Kind == object.DuplicateKey && document.Output.Template.Editable() {
			refusal.Severity = finding.Error
		}
		key := fmt.Sprint("kube ", document.Output.Name, refusal.Kind, withoutIndexes(refusal.Path))
		seen.add(&symptom{
			key: key, severity: refusal.Severity, upstream: refusal.Upstream, output: document.Output,
			at: manifest.Place(refusal), refusal: refusal,
		})
	}
}

type notations struct{ source.Readings[[]string] }

// notationsIn lists what a text has of Go's notations for a wrong argument of printf, a map and a nil.
func notationsIn(text string) []string {
	return slices.DeleteFunc([]string{"%!", "map[", "<nil>"}, func(mark string) bool { return !strings.Contains(text, mark) })
}

// rawMarks finds each of Go's notations once. It passes over lines that the template holds as they are.
func rawMarks(document *helm.Document, notations []string) (marks []source.Span) {
	text, file := document.Span.Text(), document.Span.File
	for _, mark := range notations {
		for at := 0; ; at += len(mark) {
			next := strings.Index(text[at:], mark)
			if next < 0 {
				break
			}
			at += next
			span := file.Span(document.Span.Start+at, document.Span.Start+at+len(mark))
			if line := file.Line(
				span.Line(),
			).Trimmed(); !strings.HasPrefix(line.Text(), "#") &&
				!strings.Contains(document.Output.Template.Text(), line.Text()) {
				marks = append(marks, span)
				break
			}
		}
	}
	return marks
}

// cures reports whether a run has less of a symptom, and not because something earlier now hides it.
func cures(after *trial, s *symptom) bool {
	if !after.Ends(s) {
		return false
	}
	return s.blocks() && s.failure.Stage != helm.StageYAML || !slices.ContainsFunc(after.After, func(other *symptom) bool {
		return other.blocks() && other.output != nil && other.output.Name == s.output.Name && other.key != s.key
	})
}

// harm counts the errors that a run has in a symptom's output, and the first run did not.
func harm(after *trial, s *symptom) (count int) {
	for _, other := range after.New {
		sameOutput := other.output == nil || s.output == nil || other.output.Name == s.output.Name
		if sameOutput && other.severity != finding.Info {
			count++
		}
	}
	return count
}

// stopsSooner reports whether a run fails in a symptom's template before it gets as far as the symptom.
func stopsSooner(after *trial, s *symptom) bool {
	return s.output != nil && slices.ContainsFunc(after.New, func(other *symptom) bool {
		return other.output != nil && other.output.Err != nil && other.output.Name == s.output.Name && other.output.Steps < s.output.Steps
	})
}
