package kube

import (
	"slices"
	"strconv"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

const (
	helmHook         = "helm.sh/hook"
	helmWeight       = "helm.sh/hook-weight"
	helmDeletePolicy = "helm.sh/hook-delete-policy"
	helmKeepPolicy   = "helm.sh/resource-policy"
	argoHook         = "argocd.argoproj.io/hook"
	argoDeletePolicy = "argocd.argoproj.io/hook-delete-policy"
	argoWave         = "argocd.argoproj.io/sync-wave"
	argoSyncOptions  = "argocd.argoproj.io/sync-options"
)

var (
	helmKeys           = []string{helmHook, helmWeight, helmDeletePolicy, helmKeepPolicy}
	helmDeletePolicies = []string{"before-hook-creation", "hook-succeeded", "hook-failed"}
	annotationsPath    = source.Path{"metadata", "annotations"}
)

// timing is what an object's annotations say of when it is made and deleted.
type timing struct {
	helmEvents, argoPhases []string
	weight, wave           int
	// forArgo is set by any of Argo CD's annotations for hooks and waves.
	forArgo bool
	// helmDeletes and argoDeletes are set for a hook that is deleted after a success.
	helmDeletes, argoDeletes, kept bool
	// timedBy leads to the annotation that says most of this, or else to the name.
	timedBy source.Path
}

func (t timing) isHook() bool { return len(t.helmEvents)+len(t.argoPhases) > 0 }

func words(annotation string) (items []string) {
	for item := range strings.SplitSeq(annotation, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func (s *summary) readTiming(root *source.Node) {
	own := root.At(annotationsPath...)
	for _, place := range []source.Path{
		{"metadata", "labels"}, {"spec", "template", "metadata", "annotations"},
		{"spec", "jobTemplate", "metadata", "annotations"}, {"spec", "jobTemplate", "spec", "template", "metadata", "annotations"},
	} {
		// The template of a custom resource may be of an object that a sync applies.
		if !s.custom || len(place) == 2 {
			s.readMisplaced(root.At(place...), place, own)
		}
	}
	if s.timedBy = namePath; own == nil {
		return
	}
	for _, key := range []string{helmHook, argoHook, helmWeight, argoWave} {
		if own.Get(key) != nil {
			s.timedBy = annotationsPath.With(key)
		}
	}
	policies := words(strings.ToLower(textAt(own, helmDeletePolicy)))
	s.helmEvents, s.argoPhases = words(strings.ToLower(textAt(own, helmHook))), words(textAt(own, argoHook))
	s.kept = textAt(own, helmKeepPolicy) == "keep" || slices.Contains(words(textAt(own, argoSyncOptions)), "Delete=false")
	s.helmDeletes = slices.Contains(policies, "hook-succeeded")
	s.argoDeletes = s.helmDeletes || slices.Contains(words(textAt(own, argoDeletePolicy)), "HookSucceeded")
	s.weight, _ = strconv.Atoi(textAt(own, helmWeight)) // both tools take anything else for 0
	wave, err := strconv.Atoi(textAt(own, argoWave))
	if s.wave, s.forArgo = wave, err == nil || len(s.argoPhases) > 0; err != nil {
		s.wave = s.weight
	}
	for _, entry := range own.Entries() {
		if found := s.misread(entry.Name, textAt(entry), own); found != nil {
			found.Rule, found.Path = finding.HookAnnotation, annotationsPath.With(entry.Name)
			s.slips = append(s.slips, slip{Symptom: *found})
		}
	}
}

// readMisplaced finds the annotations that an object has only in its labels or its template.
func (s *summary) readMisplaced(holder *source.Node, place source.Path, own *source.Node) {
	var found *slip
	for _, entry := range holder.Entries() {
		key, value := entry.Name, textAt(entry)
		switch {
		case own.Get(key) != nil || value == "Skip" || key == helmKeepPolicy && len(place) > 2:
		// Other options are put on pods to keep Argo CD from pruning them.
		case !slices.Contains(helmKeys, key) && key != argoHook && key != argoDeletePolicy && key != argoWave &&
			(key != argoSyncOptions || !strings.Contains(value, "Replace") && !strings.Contains(value, "Force")):
		case found != nil:
			found.related = append(found.related, place.With(key))
		default:
			found = &slip{Symptom: Symptom{
				Kind: object.InvalidKey, Rule: finding.HookAnnotation, Path: place.With(key), MoveTo: annotationsPath,
				Certain: s.kind == "Job" || key != helmHook && key != argoHook,
				Message: finding.Code(key) + " has no effect in " + finding.Code(place.String()) + ". It is read only from the `metadata.annotations` of " +
					s.title + " itself.",
			}}
		}
	}
	if found != nil {
		s.slips = append(s.slips, *found)
	}
}

// misread finds what Helm passes over in silence. It drops an object with an unknown event before that gets here.
func (s *summary) misread(key, value string, all *source.Node) *Symptom {
	wrong := func(message string) *Symptom { return &Symptom{Kind: object.InvalidValue, Message: message} }
	respelt := func(what, word string, known []string) *Symptom {
		found := wrong("Helm knows no " + what + " " + finding.Code(word) + ", and ignores it. It has " + object.Codes(known, "and") + ".")
		if meant := finding.Nearest(word, known); meant != "" {
			found.Replace, found.Certain = strings.Replace(strings.ToLower(value), word, meant, 1), finding.IsTypo(word, meant)
		}
		return found
	}
	switch {
	case value == "":
	case key == helmWeight:
		if _, err := strconv.Atoi(value); err != nil {
			return wrong("A hook's weight is a whole number, so Helm takes " + finding.Code(value) + " for 0.")
		}
	case (key == helmDeletePolicy || key == argoDeletePolicy) && !s.isHook():
		// On other kinds it is only left over.
		if s.kind == "Job" && len(s.slips) == 0 && !hasHookTypo(all) {
			return &Symptom{Kind: object.InvalidKey, Message: s.title + " is no hook, so " + finding.Code(key) + " does not delete it."}
		}
	case key == helmDeletePolicy:
		for _, policy := range words(strings.ToLower(value)) {
			if !slices.Contains(helmDeletePolicies, policy) {
				return respelt("delete policy", policy, helmDeletePolicies)
			}
		}
	case key == helmKeepPolicy:
		if word := strings.ToLower(value); finding.Nearest(word, []string{"keep"}) != "" {
			return respelt("resource policy", word, []string{"keep"})
		}
	case strings.HasPrefix(key, "helm") && key != helmHook:
		if meant := finding.Nearest(key, helmKeys); meant != "" && all.Get(meant) == nil {
			return &Symptom{
				Kind: object.InvalidKey, Rename: meant, Certain: finding.IsTypo(key, meant),
				Message: "Helm knows no annotation " + finding.Code(key) + "." + finding.Suggest(meant),
			}
		}
	}
	return nil
}

func hasHookTypo(annotations *source.Node) bool {
	return slices.ContainsFunc(annotations.Entries(), func(entry *source.Node) bool {
		return finding.Nearest(entry.Name, []string{helmHook, argoHook}) != ""
	})
}
