package argo

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
)

// The annotations that steer a sync.
const (
	HookKey         = "argocd.argoproj.io/hook"
	DeletePolicyKey = "argocd.argoproj.io/hook-delete-policy"
	WaveKey         = "argocd.argoproj.io/sync-wave"
	SyncOptionsKey  = "argocd.argoproj.io/sync-options"
	CompareKey      = "argocd.argoproj.io/compare-options"
	RefreshPathsKey = "argocd.argoproj.io/manifest-generate-paths"
)

// AnnotationKeys lists them.
var AnnotationKeys = []string{HookKey, DeletePolicyKey, WaveKey, SyncOptionsKey, CompareKey, RefreshPathsKey}

var (
	hooks          = []string{"PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete", "Skip"}
	deletePolicies = []string{"BeforeHookCreation", "HookSucceeded", "HookFailed"}
	compareOptions = []string{"IgnoreExtraneous", "ServerSideDiff=true", "ServerSideDiff=false", "IncludeMutationWebhook=true", "IncludeMutationWebhook=false"}
	// wholeOptions are read only from an Application's syncOptions.
	wholeOptions = []string{"ApplyOutOfSyncOnly", "CreateNamespace", "FailOnSharedResource", "PrunePropagationPolicy", "RespectIgnoreDifferences"}
	onOrOff      = []string{"true", "false"}
	syncOptions  = map[string][]string{
		"ApplyOutOfSyncOnly": onOrOff, "ClientSideApplyMigration": onOrOff, "CreateNamespace": onOrOff, "FailOnSharedResource": onOrOff,
		"Force": onOrOff, "PruneLast": onOrOff, "Replace": onOrOff, "RespectIgnoreDifferences": onOrOff, "ServerSideApply": onOrOff,
		"SkipDryRunOnMissingResource": onOrOff, "Validate": onOrOff, "Delete": {"true", "false", "confirm"},
		"Prune": {"true", "false", "confirm"}, "PrunePropagationPolicy": {"foreground", "background", "orphan"},
	}
)

// SyncOptions lists the names of the sync options.
func SyncOptions() []string { return slices.Sorted(maps.Keys(syncOptions)) }

// Items splits an annotation at its commas.
func Items(annotation string) (items []string) {
	for item := range strings.SplitSeq(annotation, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// Misreading is a word that Argo CD compares as text, does not know, and passes over in silence.
type Misreading struct {
	Message string
	// Meant is the word to write, if that is known. Certain is set if it is the only reading.
	Meant   string
	Certain bool
}

// ReadOption checks an item of an Application's syncOptions. It returns nil if there is nothing to say.
func (r Release) ReadOption(option string) *Misreading {
	name, _, _ := strings.Cut(option, "=")
	if later := r.Lacks(Feature("syncOptions: " + name)); later != "" {
		return &Misreading{Message: "This Argo CD ignores " + finding.Code(name) + " among an Application's sync options." + later}
	}
	if option == "Force=true" {
		return &Misreading{Message: "Argo CD ignores `Force=true` here. It reads it only from an object's annotation `" + SyncOptionsKey + "`."}
	}
	return readOption(option)
}

// readOwnOption checks an item of an object's annotation.
func readOwnOption(option string) *Misreading {
	if name, value, _ := strings.Cut(option, "="); slices.Contains(wholeOptions, name) && value != "false" {
		return &Misreading{Message: "Argo CD ignores " + finding.Code(option) + " in an annotation. It reads it only from an Application's `syncPolicy.syncOptions`."}
	}
	return readOption(option)
}

func readCompareOption(option string, ofApplication bool) *Misreading {
	name, _, _ := strings.Cut(option, "=")
	switch {
	case syncOptions[name] != nil:
		return &Misreading{Message: finding.Code(option) + " is a sync option, which Argo CD ignores among the compare options."}
	case !ofApplication && slices.Contains(compareOptions[1:], option):
		return &Misreading{Message: "Argo CD ignores " + finding.Code(option) + " here. It reads it only from the annotation of an Application."}
	}
	return readWord(option, compareOptions, "compare option", "ignores it")
}

// readOption leaves alone a name that is like none that it knows, since a later release may have that.
func readOption(option string) *Misreading {
	name, value, _ := strings.Cut(strings.Replace(option, ":", "=", 1), "=")
	name, value = strings.TrimSpace(name), strings.Trim(value, ` "'`)
	written := name + "=" + value
	if slices.Contains(compareOptions, option) {
		return &Misreading{Message: "Argo CD ignores " + finding.Code(option) + " among the sync options. It belongs in the annotation `" + CompareKey + "`."}
	}
	if syncOptions[name] == nil {
		name = finding.Nearest(name, SyncOptions())
	}
	values := syncOptions[name]
	if value == "" && slices.Contains(values, "true") {
		value = "true"
	} else if !slices.Contains(values, value) {
		value = finding.Nearest(value, values)
	}
	meant, message := name+"="+value, "Argo CD knows no sync option "+finding.Code(option)+", and ignores it."
	switch {
	case name == "" || meant == option && value != "" || strings.Contains(option, "{{"):
		return nil
	case value == "":
		return &Misreading{Message: message + " " + finding.Code(name) + " takes " + object.Codes(values, "or") + "."}
	}
	return &Misreading{Message: message + finding.Suggest(meant), Meant: meant, Certain: finding.IsTypo(written, meant)}
}

// ReadAnnotation checks the value of one of AnnotationKeys. Meant is the whole value, with its first mistake mended.
func (r Release) ReadAnnotation(key, value string, ofApplication bool) *Misreading {
	if key == RefreshPathsKey {
		return nil
	}
	if key == WaveKey {
		return readWave(value)
	}
	items := Items(value)
	for i, item := range items {
		var found *Misreading
		switch key {
		case SyncOptionsKey:
			found = readOwnOption(item)
		case CompareKey:
			found = readCompareOption(item, ofApplication)
		case DeletePolicyKey:
			found = readWord(item, deletePolicies, "delete policy", "ignores it")
		default:
			found = r.readHook(item, len(items) == 1)
		}
		if found == nil {
			continue
		}
		if found.Meant != "" {
			items[i] = found.Meant
			found.Meant = strings.Join(items, ",")
		}
		return found
	}
	return nil
}

func (r Release) readHook(hook string, alone bool) *Misreading {
	effect := "ignores it"
	if alone {
		effect = "never applies the object"
	}
	if later := r.Lacks(Feature("hook: " + hook)); later != "" {
		return &Misreading{Message: "This Argo CD has no hook " + finding.Code(hook) + ", and " + effect + "." + later}
	}
	return readWord(hook, hooks, "hook", effect)
}

func readWord(word string, known []string, what, effect string) *Misreading {
	if slices.Contains(known, word) {
		return nil
	}
	found := &Misreading{Message: "Argo CD knows no " + what + " " + finding.Code(word) + ", and " + effect + ".", Meant: finding.Nearest(word, known)}
	if found.Meant == "" {
		found.Message += " It has " + object.Codes(known, "and") + "."
		return found
	}
	found.Message, found.Certain = found.Message+finding.Suggest(found.Meant), finding.IsTypo(word, found.Meant)
	return found
}

func readWave(wave string) *Misreading {
	if _, err := strconv.Atoi(wave); err == nil || wave == "" {
		return nil
	}
	found := &Misreading{Message: "A sync wave is a whole number, so Argo CD ignores " + finding.Code(wave) + "."}
	if number, err := strconv.Atoi(strings.Trim(wave, ` "'`)); err == nil {
		found.Meant, found.Certain = strconv.Itoa(number), true
	}
	return found
}
