package deploy

import (
	"maps"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Target is where a walk starts: a chart, a kustomization or a file.
type Target struct {
	// Name is that of its folder or file, and Title the same from the top of the repository.
	Name, Title string
	// Variant tells apart several uses of one chart.
	Variant string
	// Kind is "chart", "kustomization" or "file".
	Kind string
	// Found is set if the request did not name it. It is then left out if another target takes it in.
	Found bool
	// Stays is set if it is deployed by itself, whatever else takes it in.
	Stays bool
	Phase int
	// Values is a file that lies beside a chart, and that is taken for one of its environments.
	Values string
	// ByChance is set if so little speaks for that, that the file may be another tool's.
	ByChance bool
	// Layers are further values files, which a chart is given if it fails without them.
	Layers []string
	// Beside names the other files that the search has linked to it.
	Beside   string
	Standing Standing
	// MayDeploy is set if it looks as if it gives resources.
	MayDeploy bool
	// Aside is set for a target outside the folders that are asked about. Only what leads into them is checked.
	Aside bool
	// Adjust gives the request its own flags. It may be nil.
	Adjust func(Request) Request
	Open   func(*Session) Plan
}

// Standing says how surely a target is deployed as we render it.
type Standing uint8

// The standings.
const (
	Deployed Standing = iota
	// Unsure is a target that something which we cannot see may deploy, with values and options of its own.
	Unsure
	// Leftover is a values file that none of its chart's deployments names.
	Leftover
	// Bare is a chart's defaults, where it has environments.
	Bare
	// Starter is a pattern from which new charts or kustomizations are made.
	Starter
)

// Label names the target in a route.
func (t Target) Label() string {
	if t.Variant == "" {
		return t.Title
	}
	return t.Title + " (" + t.Variant + ")"
}

func (t Target) key() string { return t.Name + " " + t.Variant }

// use is what can differ between two runs of one target.
func (t Target) use() any {
	return [...]any{t.Found, t.Standing, t.ByChance, t.MayDeploy, t.Aside, t.Beside}
}

// IsDeployed reports whether the target counts as a deployment.
func (t Target) IsDeployed() bool { return t.Standing <= Unsure }

// Session returns the session in which the target and all below it are opened.
func (t Target) Session(outer *Session) *Session {
	if t.Adjust == nil {
		return outer
	}
	own := *outer
	own.Request = t.Adjust(own.Request)
	return &own
}

// manySiblings of a chart that resources deploy show that it is meant to be deployed as they are, with their parameters.
const manySiblings = 3

// usage is what the deployments so far show of the targets that were only found.
type usage struct {
	inputs map[string]bool
	// siblings counts, for each folder, the targets directly in it that resources take in.
	siblings map[string]int
	// hidden is set if some resources are not known, because what gives them fails or lacks an input.
	hidden bool
}

// add takes in a target's deployments. Printers tells, by the name of each target, whether it may give resources.
func (u *usage) add(top *Deployment, printers map[string]bool) {
	for one := range top.Each() {
		// A repository that is not at hand may be this one under another address, as for a fork.
		isElsewhere := slices.ContainsFunc(one.Unchecked, func(entry finding.Unchecked) bool { return entry.Needs == finding.NeedsRepository })
		mayDeploy := one.Generates || one == top && top.Target.MayDeploy || one.Resource != nil && len(one.Inputs) == 0 && (one.Failed || isElsewhere)
		for _, name := range one.Inputs {
			if _, isTarget := printers[name]; isTarget && one.Resource != nil && !u.inputs[name] {
				u.siblings[path.Dir(name)]++
			}
			u.inputs[name], mayDeploy = true, mayDeploy || printers[name]
		}
		u.hidden = u.hidden || mayDeploy && (one.Failed || one.Partial) && top.Target.IsDeployed()
	}
}

// reaches reports whether something in a folder, or the folder that holds it, is taken in.
func (u *usage) reaches(folder string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(u.inputs)), func(name string) bool { return overlap(folder, name) })
}

func overlap(a, b string) bool {
	_, inside := source.Relative(a, b)
	_, around := source.Relative(b, a)
	return inside || around
}

// remaining leaves out the targets that are taken in, and lowers the standing of those that may be.
func (u *usage) remaining(targets []Target) (remaining []Target) {
	for _, target := range targets {
		switch {
		case !target.Found, target.Stays:
		case u.inputs[target.Values], u.inputs[target.Name] && target.Values == "", target.Kind == "" && u.reaches(target.Name):
			continue
		case u.inputs[target.Name] && !target.MayDeploy:
			target.Standing = Leftover
		case u.inputs[target.Name], u.hidden, target.Kind == "chart" && u.siblings[path.Dir(target.Name)] >= manySiblings:
			target.Standing = max(target.Standing, Unsure)
		}
		remaining = append(remaining, target)
	}
	return remaining
}

// judge gives the findings of a target's own step the weight that its standing allows.
func (t Target) judge(list finding.List) finding.List {
	if t.Standing == Deployed && !t.Found {
		return list
	}
	list = list.Clone()
	isOfValues := func(found *finding.Finding) bool { return t.Kind == "chart" && WantsValues(found, t.Values) }
	if !t.IsDeployed() {
		list.Unchecked = nil
	}
	if t.Standing == Leftover {
		list.Findings = slices.DeleteFunc(list.Findings, isOfValues)
	}
	for _, found := range list.Findings {
		switch {
		case found.Severity == finding.Info:
		case t.Kind != "chart" && holdsVariable(found):
			found.Excuse(finding.Info, "Whatever deploys this may put a value in place of the variable first.")
		case t.ByChance && !found.Cause.IsZero() && found.Cause.Outermost().File.Name == t.Values:
			found.Excuse(finding.Warning, "This holds if the file is for the chart "+finding.Code(t.Title)+", as its keys suggest.")
			found.Candidates = nil
		case t.Standing == Deployed:
		case t.Standing == Starter:
			found.Excuse(finding.Info, "This is part of a pattern, which is filled in before it is deployed.")
		case t.Standing == Bare:
			found.Excuse(finding.Info, "This shows only with the chart's bare defaults, and in none of its environments.")
		case t.Standing == Unsure && isOfValues(found):
			found.Excuse(finding.Info, "Whatever deploys this chart may give it other values.")
		case t.Standing == Unsure && found.Rule == finding.KubeUnknownField && found.Severity == finding.Error:
			found.Excuse(finding.Warning, "Whatever deploys this may drop the field in silence.")
		case found.Rule == finding.UnreadKey && t.Values != "" && !t.MayDeploy:
			found.Excuse(finding.Info, "Nothing here is known to deploy this file.")
		case t.Standing == Leftover && found.Severity == finding.Error:
			found.Excuse(finding.Warning, "This shows with "+finding.Code(t.Values)+", which nothing here deploys.")
		}
	}
	return list
}

var variable = source.Pattern(`\$\{[A-Za-z_]\w*[^}]*\}`)

// holdsVariable reports whether a finding is about the value on a line with a placeholder for a program like envsubst.
func holdsVariable(found *finding.Finding) bool {
	cause := found.Cause.Outermost()
	return (found.Rule == finding.KubeValue || found.Rule == finding.KubeType) && !cause.IsZero() && variable().MatchString(cause.File.Line(cause.Line()).Text())
}

// WantsValues reports whether further values could end a finding. One on a line of a values file is wrong as it is written,
// unless that may be a chart's default. The environment's own file is none.
func WantsValues(found *finding.Finding, own string) bool {
	cause := found.Cause.Outermost()
	isTemplate := !cause.IsZero() && strings.Contains("/"+cause.File.Name, "/templates/")
	if !cause.IsZero() && !isTemplate && cause.File.Role == source.Written && (cause.File.Name == own || path.Base(cause.File.Name) != "values.yaml") {
		return false
	}
	switch found.Rule {
	case finding.KubeValue, finding.KubeType, finding.MissingPath, finding.InvalidSource, finding.ApplicationName, finding.Destination,
		finding.InvalidArgoField:
		// A template's own text is wrong whatever the values are.
		return !isTemplate || strings.Contains(cause.File.Line(cause.Line()).Text(), "{{")
	case finding.ValuesMissing, finding.ValuesRefused, finding.ValuesSchema, finding.ValuesType, finding.ValuesNull, finding.NilAccess,
		finding.TemplateError, finding.UnquotedOutput, finding.RawOutput, finding.BrokenOutput, finding.KubeRequired, finding.KubeConflict,
		finding.KubeReference, finding.UnmatchedPort, finding.UnmatchedSelector, finding.UnmatchedReference, finding.InstallOrder,
		finding.DuplicateObject:
		return true
	}
	return false
}
