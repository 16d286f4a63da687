package kustomization

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"sync"

	"leadline/core/internal/finding"
	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// failures explains each reason for which Kustomize refuses.
func (t *Target) failures() finding.List {
	list := finding.List{}
	list.Merge(finding.List{Unchecked: t.build.Unchecked})
	for _, failure := range t.build.Failures {
		if t.mayBeWrittenFirst(failure) {
			list.Skip(code(failure.Path.Written)+" in "+placeOf(failure).String(), "there is no such file, and the plugin may write it")
			continue
		}
		for i, found := range t.explainFailure(failure) {
			found.Severity = finding.Error
			spareLiveObjects(found, failure.Step)
			if errors.Is(failure.Err, kustomize.ErrEndless) {
				found.Message += " Kustomize would never finish: the list item that `create` adds does not match the path, so it adds another."
			} else if i == 0 && failure.Err != nil && !failure.Screened && found.Rule != finding.Limit {
				found.Upstream = "Error: " + failure.Err.Error()
			}
			list.Add(found)
		}
	}
	list.Merge(t.supply)
	return list
}

func (t *Target) explainFailure(failure kustomize.Failure) []*finding.Finding {
	var found *finding.Finding
	switch failure.Fault {
	case kustomize.Unreadable:
		return unreadable(failure)
	case kustomize.TooLarge:
		found = finding.New(finding.Limit, placeOf(failure), "This cannot be built: %v.", failure.Err)
		if limit, isPlaced := errors.AsType[*source.Error](failure.Err); isPlaced {
			found.Cause = limit.At
		}
	case kustomize.Taken, kustomize.BadEdit:
		found = refusedEdit(failure)
	case kustomize.NoFault:
		found = t.failedStep(failure.Step)
	default:
		found = t.faultyPath(failure)
	}
	if found == nil {
		found = misfitField(failure)
	}
	if found == nil {
		found = finding.New(finding.KustomizeField, placeOf(failure), "Kustomize fails here: %s.", complaint(failure.Err))
	}
	return []*finding.Finding{found}
}

func (t *Target) failedStep(step *kustomize.Step) *finding.Finding {
	switch {
	case step == nil:
		return nil
	case step.IsPatch():
		return t.failedPatch(step)
	}
	switch step.Field {
	case kustomize.Resources, kustomize.Charts:
		return t.failedResource(step)
	case kustomize.ConfigMaps, kustomize.Secrets:
		return t.failedGenerator(step)
	case kustomize.Namespace:
		return t.clashInNamespace(step)
	case kustomize.Replicas:
		return t.failedReplicas(step)
	case kustomize.Replacements:
		return t.failedReplacement(step)
	case kustomize.Vars:
		return t.failedVar(step)
	}
	return malformed(step.Text, true)
}

func placeOf(failure kustomize.Failure) source.Span {
	switch {
	case failure.Path != nil:
		return failure.Path.Node.Headline()
	case failure.Step != nil:
		return failure.Step.Node.Headline()
	case failure.Layer.File != nil:
		return failure.Layer.File.Line(1)
	}
	return source.NewFile(failure.Layer.Dir, "", source.Argument).Whole()
}

var wrappers = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^.*(recursed \w+ \w+ path '[^']*': |accumulating components: |with config: ` + "`[^`]*`" + `: )`)
})

var misfitPattern = source.Pattern(`cannot unmarshal \w+ into Go struct field \w*\.([\w.]+) of type (\S+)`)

// misfitField places a field of the wrong type in a plugin's configuration, whose types only the library knows.
func misfitField(failure kustomize.Failure) *finding.Finding {
	if failure.Step == nil || failure.Err == nil {
		return nil
	}
	match := misfitPattern().FindStringSubmatch(failure.Err.Error())
	if match == nil {
		return nil
	}
	node, steps := failure.Step.Node, strings.Split(match[1], ".")
	for _, key := range steps {
		node = within(node, key)
	}
	want := cmp.Or(map[string]string{"string": "a string", "bool": "a boolean", "int64": "a whole number"}[match[2]], "a map")
	if strings.HasPrefix(match[2], "[]") {
		want = "a list"
	}
	return finding.New(finding.KustomizeField, node.Headline(), "Kustomize needs %s at %s.", want, code(steps[len(steps)-1]))
}

// complaint is the library's last word, for a failure that has no better explanation.
func complaint(err error) string {
	if err == nil {
		return "it gives no reason"
	}
	line, _, _ := strings.Cut(wrappers().ReplaceAllString(err.Error(), ""), "\n")
	return strings.TrimRight(line, `.:" `)
}

func refusedEdit(failure kustomize.Failure) *finding.Finding {
	step := failure.Step
	at := step.Node.Headline()
	switch {
	case failure.Fault == kustomize.Taken:
		what, force := "label", "forceCommonLabels"
		if step.Field == kustomize.CommonAnnotations {
			what, force = "annotation", "forceCommonAnnotations"
		}
		found := finding.New(finding.KustomizeConflict, at,
			"The kustomization already sets the %s %s, so Argo CD cannot add it. Set `%s: true` to replace it, or remove one of the two.",
			what, code(step.Key), force).Then(within(failure.Other.Node, "pairs", step.Key).Headline(), "the kustomization's")
		if labels := step.Node.Parent; labels != nil && labels.Parent != nil {
			found.Offer(finding.Guess("Set `"+force+": true`", yamledit.Set(labels.Parent, force, "true")))
		}
		return found
	case step.Field == kustomize.Images:
		return finding.New(finding.InvalidSource, at,
			"This does not say what to change. Write `NAME:TAG`, `NAME@DIGEST`, or `NAME=NEW_NAME:TAG` to rename the image too.")
	case step.Field == kustomize.CommonLabels:
		return finding.New(finding.InvalidSource, at, "`labelIncludeTemplates` works only together with `labelWithoutSelector: true`.")
	}
	return nil
}
