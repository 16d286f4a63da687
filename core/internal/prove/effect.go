package prove

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/objdiff"
)

// Effect is what some edits do to the objects of every deployment that they reach.
type Effect struct {
	changes []objdiff.Change
	// recipes are the changes to what a resource says to render. They are shown only if nothing else is known.
	recipes []objdiff.Change
	// generated is set if a recipe is one that the mended resource generates, and so is an effect by itself.
	generated bool
	// recovers is set if a deployment renders that did not before.
	recovers bool
	// revived counts the objects of deployments that did not render before.
	revived int
	// doubts say why the changes are not the whole story, and harms what is wrong with them.
	doubts, harms []string
	// stillFails is set if a deployment that is reached renders neither before nor after.
	stillFails bool

	edited []string
	// shares are the parts that it is the sum of.
	shares []*share
}

func (e *Effect) take(part *share) {
	e.shares, e.changes, e.recipes = append(e.shares, part), append(e.changes, part.changes...), append(e.recipes, part.recipes...)
	e.generated, e.recovers, e.stillFails = e.generated || part.generated, e.recovers || part.recovers, e.stillFails || part.stillFails
	e.revived += part.revived
	e.doubts, e.harms = appendNew(e.doubts, part.doubts...), appendNew(e.harms, part.harms...)
}

func appendNew(texts []string, others ...string) []string {
	for _, text := range others {
		if !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (e *Effect) doubt(why string) { e.doubts = appendNew(e.doubts, why) }

func (e *Effect) harm(format string, owner objdiff.Owner) {
	e.harms = appendNew(e.harms, fmt.Sprintf(format, finding.Code(owner.Name)))
}

// bears reports whether the effect is what an intent claims. An error's fix may leave other errors that hide the objects.
func (e *Effect) bears(intent finding.Intent, severity finding.Severity) bool {
	isError := severity == finding.Error
	switch {
	case len(e.doubts)+len(e.harms) > 0:
		return false
	case intent == finding.Keeping:
		return len(e.changes) == 0 && (isError || !e.stillFails)
	case intent == finding.Restoring && isError:
		return !e.onlyTakesAway()
	}
	return intent == finding.Restoring && (len(e.changes)+e.revived > 0 || e.generated)
}

// onlyTakesAway reports whether objects are lost, or values are emptied and none is set.
func (e *Effect) onlyTakesAway() bool {
	lost, emptied, set := 0, false, false
	for _, change := range e.changes {
		lost += map[objdiff.Kind]int{objdiff.Removed: 1, objdiff.Added: -1}[change.Kind]
		for _, field := range change.Fields {
			was, is := field.Values(change.Before.Data, change.After.Data)
			emptied, set = emptied || field.Kind() == objdiff.Changed && isEmpty(is) && !isEmpty(was), set || !isEmpty(is)
		}
	}
	return lost > 0 || lost == 0 && emptied && !set
}

func isEmpty(value any) bool {
	items, isList := value.([]any)
	entries, isMap := value.(map[string]any)
	return value == nil || value == "" || isList && len(items) == 0 || isMap && len(entries) == 0
}

// Objects returns both sides of each change, so that their secrets can be learnt before Describe.
func (e *Effect) Objects() (objects []map[string]any) {
	for _, change := range slices.Concat(e.changes, e.recipes) {
		objects = append(objects, change.Before.Data, change.After.Data)
	}
	return objects
}

// Describe puts the effect in a sentence or two. Values are taken from what show makes of each object.
func (e *Effect) Describe(show func(object any) any) string {
	const most = 3
	var clauses []string
	if e.revived > 0 {
		clauses = append(clauses, "lets "+finding.Count(e.revived, "object")+" render")
	}
	changes := e.changes
	if len(changes) == 0 && (len(e.doubts) > 0 || e.generated && e.revived == 0) {
		changes = e.recipes
	}
	seen := map[string]bool{}
	for _, change := range changes {
		for _, clause := range change.Clauses(show) {
			// Two ways can lead to one deployment.
			if !seen[clause] {
				seen[clause], clauses = true, append(clauses, clause)
			}
		}
	}
	if more := len(clauses) - most; more > 1 {
		clauses = append(clauses[:most], "makes "+finding.Count(more, "more change"))
	}
	var sentences []string
	switch {
	case len(clauses) > 0:
		sentences = append(sentences, strings.Join(clauses, "; "))
	case e.stillFails:
		sentences = append(sentences, "other errors still keep the objects from rendering")
	case e.recovers && len(e.doubts) == 0:
		sentences = append(sentences, "ends the failure, and no object is rendered")
	case len(e.doubts) == 0:
		sentences = append(sentences, "changes no object")
	}
	if len(e.harms) > 0 {
		sentences = append(sentences, "it "+finding.Join(e.harms, "and"))
	}
	if len(e.doubts) > 0 {
		sentences = append(sentences, "the effect is not fully known: "+finding.Join(e.doubts, "and"))
	}
	for i, sentence := range sentences {
		sentences[i] = finding.Sentence(sentence)
	}
	return strings.Join(sentences, " ")
}
