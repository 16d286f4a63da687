package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

// Installer is the tool that sends objects to the cluster, and so decides their order.
type Installer uint8

// The installers.
const (
	AnyInstaller Installer = iota
	Helm
	ArgoCD
)

// ordinary is the phase of the objects that are no hooks. Argo CD's Sync hooks share it.
const ordinary = "Sync"

// phases are those of both tools, in the order of a release's life.
var phases = []string{
	"pre-install", "PreSync", ordinary, "post-install", "PostSync", "test", "pre-upgrade", "post-upgrade",
	"pre-rollback", "post-rollback", "pre-delete", "PreDelete", "post-delete", "PostDelete",
}

var argoPhaseOf = map[string]string{
	"pre-install": "PreSync", "pre-upgrade": "PreSync", "post-install": "PostSync", "post-upgrade": "PostSync",
	"pre-delete": "PreDelete", "post-delete": "PostDelete",
}

// phasesFor lists the phases in which an installer makes the object. It has "" for one that is not known.
func (t timing) phasesFor(installer Installer) []string {
	switch {
	case installer == ArgoCD && len(t.argoPhases) > 0:
		return t.argoPhases
	case len(t.helmEvents) == 0 || t.helmEvents[0] == "crd-install":
		return []string{ordinary}
	}
	own := slices.Clone(t.helmEvents)
	for i, event := range own {
		if own[i] = strings.TrimSuffix(event, "-success"); installer == ArgoCD {
			own[i] = argoPhaseOf[event]
		}
	}
	return own
}

// outOfOrder finds the objects that one needs, and that are not there when the installer makes it. They share one
// symptom, and each is named only once in a release.
func (r *release) outOfOrder(o placed) (symptoms []*Symptom) {
	if r.installer == AnyInstaller {
		return nil
	}
	var others []string
	for _, one := range r.awaited(o) {
		givers := r.giversOf(one.reference, o)
		for _, phase := range o.phasesFor(r.installer) {
			step := moment{r.installer, o, phase}
			isInTime := func(giver placed) bool { return giver.faulty || step.lacks(giver, one.kind) == "" }
			if len(givers) == 0 || r.late[givers[0].summary] || !slices.Contains(phases, phase) || slices.ContainsFunc(givers, isInTime) {
				continue
			}
			if r.late[givers[0].summary] = true; symptoms == nil {
				symptoms = append(symptoms, r.between(o, givers[0], object.OutOfOrder, one.path, "%s needs %s, %s", step, givers[0].title, step.lacks(givers[0], one.kind)))
				symptoms[0].Related[0] = r.node(givers[0], givers[0].timedBy)
			} else {
				others = append(others, givers[0].title)
			}
		}
	}
	if len(others) > 0 {
		symptoms[0].Message += " It also lacks " + finding.Join(others, "and") + "."
	}
	return symptoms
}

// awaited lists what must be there before an object. Argo CD itself moves a Namespace or a definition to the front.
func (r *release) awaited(o placed) (uses []use) {
	if !o.stopped {
		uses = slices.Clip(o.uses)
	}
	// The rights of an account that only hooks use are meant for them.
	if account := o.account(); account != "" && !r.usedAlways[o.uses[0].reference] {
		uses = append(uses, use{reference: reference{rightsOf, account}, path: o.uses[0].path})
	}
	if r.installer == Helm && o.namespaced && o.home != r.documents[o.document].Namespace && o.isHook() {
		uses = append(uses, use{reference: reference{"Namespace", o.namespace}, path: source.Path{"metadata", "namespace"}})
	}
	if defined := (reference{definitionOf, o.group + "/" + o.kind}); r.installer == Helm && len(r.giversOf(defined, o)) > 0 &&
		byKind(r.options.CRDs)[groupKind{o.group, o.kind}] == nil {
		uses = append(uses, use{reference: defined, path: source.Path{"kind"}})
	}
	return uses
}

// moment is one of the phases in which an installer makes an object.
type moment struct {
	installer Installer
	placed
	phase string
}

func (m moment) isOrdinary() bool {
	return m.phase == ordinary && (m.installer == Helm || len(m.argoPhases) == 0)
}

func (m moment) String() string {
	if m.isOrdinary() {
		return m.title
	}
	return fmt.Sprintf("%s is a `%s` hook, and", m.title, m.phase)
}

// lacks says why another object is not there at this moment, and what to do. It returns "" if it is, or will be in time.
func (m moment) lacks(giver placed, as string) string {
	own := giver.phasesFor(m.installer)
	first := len(phases)
	for _, phase := range own {
		first = min(first, slices.Index(phases, phase))
	}
	now := slices.Index(phases, m.phase)
	isHook := !(moment{m.installer, giver, own[0]}).isOrdinary()
	// Until a pod starts, Helm waits only for a hook's Job or Pod, and Argo CD for every workload.
	runsOnce := m.kind == "Job" || m.kind == "Pod"
	waits := m.pod == nil || runsOnce && !m.isOrdinary() || m.installer == ArgoCD && m.kind != "CronJob"
	tool, fails := "Helm", "so the first install fails."
	if m.installer == ArgoCD {
		tool, fails = "Argo CD", "so the first sync does not get past it."
	} else if now > slices.Index(phases, "post-install") {
		fails = "so the hook does not get to run."
	}
	switch {
	case first < 0:
	case as == definitionOf && m.isOrdinary():
		return "but Helm looks up every kind before it installs any template, " + fails + " Move the definition to `crds/`."
	case slices.Contains(own, m.phase):
		if why := m.isBefore(giver); why != "" && waits && (first == now || giver.isDeletedBy(m.installer)) {
			return "which " + tool + " makes later, " + fails + " " + why
		}
	case first > now && waits:
		advice := "Make that a `" + m.phase + "` hook too, or run this one later."
		if m.isOrdinary() {
			advice = "Make that no hook."
		}
		if !isHook {
			return "which is no hook, and " + tool + " makes it only afterwards, " + fails + " " + advice
		}
		return "which " + tool + " makes only at `" + phases[first] + "`, " + fails + " " + advice
	case first > now:
	case !isHook && !giver.kept && strings.EqualFold(strings.ReplaceAll(m.phase, "-", ""), "PostDelete") && as != definitionOf:
		return "which is no hook, so " + tool + " has deleted it by then. Make that a `" + m.phase + "` hook too."
	// Helm deletes hooks at the end of their event, and never a definition. Argo CD does so at the end of the sync.
	case isHook && giver.isDeletedBy(m.installer) && giver.kind != "CustomResourceDefinition" && !giver.custom &&
		(m.installer == Helm || !runsOnce && m.isOrdinary()):
		return "which is a `" + phases[first] + "` hook that " + tool + " deletes once it has succeeded, so pods do not start after that. " +
			"Remove that delete policy."
	}
	return ""
}

func (t timing) isDeletedBy(installer Installer) bool {
	return t.helmDeletes || installer == ArgoCD && t.argoDeletes
}

// isBefore says how to change it if the object comes before another of its phase, and else returns "".
func (m moment) isBefore(giver placed) string {
	switch {
	case m.installer == ArgoCD && m.wave < giver.wave:
		return fmt.Sprintf("This is in wave %d, and that in wave %d: give that the same wave or a lower one.", m.wave, giver.wave)
	case m.installer == ArgoCD || m.isOrdinary() || cmp.Or(cmp.Compare(m.weight, giver.weight), strings.Compare(m.name, giver.name)) >= 0:
		return ""
	}
	return fmt.Sprintf("Hooks run by weight, here %d and %d, and then by name: give that a lower `helm.sh/hook-weight`.", m.weight, giver.weight)
}
