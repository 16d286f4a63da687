// Package finding is the vocabulary in which every stage reports: findings, trails, fixes and the rules.
package finding

import (
	"fmt"
	"slices"

	"leadline/core/internal/source"
)

// Severity says what the real tools would do.
type Severity string

// The severities.
const (
	Error   Severity = "error"   // the real tool or the API server would refuse
	Warning Severity = "warning" // it would silently do something that the person did not mean
	Info    Severity = "info"
)

// Finding is one mistake. Its consequences go in the trail.
type Finding struct {
	Rule     *Rule
	Severity Severity
	// Message says what happened and what to do, in the person's terms. Names and values stand in backticks.
	Message string
	// Cause is what the person wrote.
	Cause source.Span
	// Subject tells apart findings of one rule on one place, such as two fields that a map lacks. It is not wording.
	Subject string
	// Habit is the same for an unread key of one of the person's own charts, whichever file sets it.
	Habit string
	// Trail leads from the cause to the symptom.
	Trail []Step
	// Upstream is what Helm, Argo CD, Kustomize or the API server would print, if anything.
	Upstream string
	// Candidates lists fixes to try, the best first. It is called only when fixes are wanted, and may be nil.
	Candidates func() []Fix
	// Needs is set where the finding may only mean that an input was not given.
	Needs Need
	// Change is set where the server refuses only an update, and the line that has changed may be another than the Cause.
	Change *Change
	// Trigger is set where it shows only under other values than the request's.
	Trigger *Trigger
}

// Trigger is values that are given after a target's own.
type Trigger struct {
	// Target is the target's label.
	Target string
	// Text is a values file. Shown gives it with what it repeats of the person's own values passed through a mask.
	Text  string
	Shown func(mask func(data any) any) string
}

// Step is one place on a trail.
type Step struct {
	At   source.Span
	Note string
}

// Unchecked is something that could not be checked.
type Unchecked struct {
	What, Why string
	// Chart is set where what is missing is a chart that could be fetched.
	Chart ChartRef
	// Undefined is set where what is missing is the definition of a custom resource.
	Undefined Type
	Needs     Need
}

// Type is an object's apiVersion and kind.
type Type struct{ APIVersion, Kind string }

// Need is an input that would let a check go further. A message names no flag: each front end says in its own words
// how the input is given.
type Need string

// The inputs that can be wanting.
const (
	NeedsClusters      Need = "clusters"
	NeedsRepository    Need = "repository"
	NeedsGeneratorData Need = "generatorData"
	NeedsChart         Need = "chart"
	NeedsCRDs          Need = "crds"
	NeedsKubeVersion   Need = "kubeVersion"
	NeedsAPIVersions   Need = "apiVersions"
	NeedsArgoCDConfig  Need = "argocdCm"
	// NeedsFiles is for a path that leads nowhere, which in the page may only mean that its folder was not added.
	NeedsFiles Need = "files"
)

// ChartRef names a chart in a chart repository or a registry. The version may be a range.
type ChartRef struct {
	Repository, Name, Version string
}

// New returns a finding with its rule's usual severity.
func New(rule *Rule, cause source.Span, format string, args ...any) *Finding {
	return &Finding{Rule: rule, Severity: rule.Severity, Cause: cause, Message: fmt.Sprintf(format, args...)}
}

// Then adds a step to the trail, unless it has no place.
func (f *Finding) Then(at source.Span, format string, args ...any) *Finding {
	if !at.IsZero() {
		f.Trail = append(f.Trail, Step{At: at, Note: fmt.Sprintf(format, args...)})
	}
	return f
}

// Excuse lowers a finding that holds only under a guess, and says why. A note gets no fix.
func (f *Finding) Excuse(severity Severity, why string) {
	if f.Severity, f.Message = severity, f.Message+" "+why; severity == Info {
		f.Candidates = nil
	}
}

// List collects what a check found.
type List struct {
	Findings  []*Finding
	Unchecked []Unchecked
}

// Add appends the findings that are not nil.
func (l *List) Add(findings ...*Finding) {
	for _, found := range findings {
		if found != nil {
			l.Findings = append(l.Findings, found)
		}
	}
}

// Skip records, once, something that was not checked.
func (l *List) Skip(what, why string) {
	if entry := (Unchecked{What: what, Why: why}); !slices.Contains(l.Unchecked, entry) {
		l.Unchecked = append(l.Unchecked, entry)
	}
}

// Merge appends another list.
func (l *List) Merge(other List) {
	l.Add(other.Findings...)
	for _, entry := range other.Unchecked {
		if !slices.Contains(l.Unchecked, entry) {
			l.Unchecked = append(l.Unchecked, entry)
		}
	}
}

// Clone returns a list whose findings are the caller's to change.
func (l *List) Clone() List {
	clone := List{Findings: make([]*Finding, len(l.Findings)), Unchecked: slices.Clone(l.Unchecked)}
	for i, found := range l.Findings {
		own := *found
		own.Trail = slices.Clone(own.Trail)
		clone.Findings[i] = &own
	}
	return clone
}

// HasErrors reports whether a real tool would refuse.
func (l *List) HasErrors() bool {
	return slices.ContainsFunc(l.Findings, func(f *Finding) bool { return f.Severity == Error })
}
