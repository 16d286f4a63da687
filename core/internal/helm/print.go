package helm

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"leadline/core/internal/finding"
)

// The order of kinds, each between spaces.
const (
	installOrder3 = ` PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy` +
		` PodDisruptionBudget ServiceAccount Secret SecretList ConfigMap StorageClass PersistentVolume PersistentVolumeClaim` +
		` CustomResourceDefinition ClusterRole ClusterRoleList ClusterRoleBinding ClusterRoleBindingList Role RoleList` +
		` RoleBinding RoleBindingList Service DaemonSet Pod ReplicationController ReplicaSet Deployment` +
		` HorizontalPodAutoscaler StatefulSet Job CronJob IngressClass Ingress APIService `
	installOrder4 = installOrder3 + `MutatingWebhookConfiguration ValidatingWebhookConfiguration `
)

// Documents returns those that `helm template` prints, in its order: by kind, with hooks last. Those that Helm cannot
// read are among them, so that broken output stays visible. The files of crds/ are not.
func (r *Result) Documents() []*Document {
	documents := r.sorted()
	if len(r.Job.ShowOnly) == 0 {
		return documents
	}
	var shown []*Document
	for _, pattern := range r.Job.ShowOnly {
		for _, document := range documents {
			if isShown(pattern, document.Output.Name) {
				shown = append(shown, document)
			}
		}
	}
	return shown
}

func (r *Result) sorted() []*Document {
	var documents []*Document
	for _, output := range r.outputsByName() {
		for _, document := range output.Documents {
			if !document.Dropped && (!document.Hook || !r.Job.NoHooks) && (!document.Test || !r.Job.SkipTests) {
				documents = append(documents, document)
			}
		}
	}
	order := pick(r.Job.Version, installOrder3, installOrder4)
	ranks := make(map[*Document]int, len(documents))
	for _, document := range documents {
		place := strings.Index(order, " "+document.Kind+" ")
		if place < 0 || strings.Contains(document.Kind, " ") {
			place = len(order)
		}
		if document.Hook {
			place += len(order) + 1
		}
		ranks[document] = place
	}
	slices.SortStableFunc(documents, func(a, b *Document) int {
		return cmp.Or(ranks[a]-ranks[b], strings.Compare(a.Kind, b.Kind))
	})
	return documents
}

func (r *Result) outputsByName() []*Output {
	return slices.SortedFunc(slices.Values(r.Outputs), func(a, b *Output) int { return strings.Compare(a.Name, b.Name) })
}

// Text returns the bytes that `helm template` prints. For a job that failed, it returns what there is.
func (r *Result) Text() string {
	if len(r.Job.ShowOnly) == 0 {
		return r.wholeText()
	}
	text, _ := r.selectedText()
	return text
}

func (r *Result) wholeText() string {
	var regular, hooks []string
	part := func(name, text string) []string { return []string{"---\n# Source: ", name, "\n", text, "\n"} }
	if r.Job.IncludeCRDs {
		for _, crd := range r.CRDs {
			regular = append(regular, part(crd.Path, content(crd.File))...)
		}
	}
	for _, document := range r.sorted() {
		if document.Hook {
			hooks = append(hooks, part(document.Output.Name, document.Span.Text())...)
		} else {
			regular = append(regular, part(document.Output.Name, document.Span.Text())...)
		}
	}
	// The regular documents are trimmed as one text, and end in one line break even where there are none.
	for len(regular) > 0 && strings.TrimSpace(regular[len(regular)-1]) == "" {
		regular = regular[:len(regular)-1]
	}
	if last := len(regular) - 1; last >= 0 {
		regular[last] = strings.TrimRightFunc(regular[last], unicode.IsSpace)
	}
	return strings.Join(slices.Concat(regular, []string{"\n"}, hooks), "")
}

// selectedText does --show-only as Helm does, by splitting the finished text again. It also gives the patterns that
// match nothing.
func (r *Result) selectedText() (text string, unmatched []string) {
	whole := r.wholeText()
	var selected strings.Builder
	for _, pattern := range r.Job.ShowOnly {
		before := selected.Len()
		for start, end := range r.Job.Version.split(whole) {
			_, comment, _ := strings.Cut(whole[start:end], "# Source: ")
			if name, _, _ := strings.Cut(comment, "\n"); isShown(pattern, name) {
				selected.WriteString("---\n" + whole[start:end] + "\n")
			}
		}
		if selected.Len() == before {
			unmatched = append(unmatched, pattern)
		}
	}
	return selected.String(), unmatched
}

func isShown(pattern, name string) bool {
	_, inChart, found := strings.Cut(name, "/")
	matches, _ := path.Match(pattern, inChart)
	return found && matches
}

func (r *Result) checkShowOnly() {
	if len(r.Job.ShowOnly) == 0 || r.Failed() {
		return
	}
	_, unmatched := r.selectedText()
	for _, pattern := range unmatched {
		message := "%s matches no template; give a path from the top of the chart, such as `templates/service.yaml`"
		if slices.ContainsFunc(r.Outputs, func(output *Output) bool { return isShown(pattern, output.Name) }) {
			message = "%s prints nothing with these values and flags"
		}
		r.add(fail(StageFlag, Invalid, flagAt("--show-only", pattern),
			fmt.Sprintf("could not find template %s in chart", pattern), message, finding.Code(pattern)))
	}
}
