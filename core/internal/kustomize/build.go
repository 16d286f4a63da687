package kustomize

import (
	"path"
	"slices"
	"sort"

	"sigs.k8s.io/kustomize/api/resource"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Options are the circumstances of a build.
type Options struct {
	// Root is the folder that no path may leave.
	Root string
	// Unrestricted lets a kustomization read files outside its folder, as LoadRestrictionsNone does.
	Unrestricted bool
	Edits        *Edits
	// Setting is for a controller that calls the library itself.
	Setting
	// Inflate renders an entry of helmCharts. It returns nil if it cannot, and has then said why itself.
	Inflate func(Inflation) *source.File
}

// Setting is what a controller that links the library can do, and `kustomize build` cannot.
type Setting struct {
	// Generated is built in place of the folder's kustomization, and Supplied holds files that only it can name.
	Generated *source.File
	Supplied  map[string]*source.File
	// Lenient drops the unknown fields of the kustomization that is built, though not of those that it includes.
	Lenient bool
	// Unsorted keeps the objects in the order in which they come.
	Unsorted bool
	// Hides tells the files that the build cannot see. It may be nil.
	Hides func(name string) bool
}

// Build is a kustomization after `kustomize build`. It is not safe for concurrent use.
type Build struct {
	// Top is the kustomization that was built, or nil if it cannot be read.
	Top *Layer
	// Output is what Kustomize prints, less the steps that failed or are unchecked. It may be nil after failures.
	Output *source.File
	// Failures holds each separate reason for which Kustomize would refuse.
	Failures  []Failure
	Unchecked []finding.Unchecked

	workspace *source.Workspace
	options   Options
	leadsTo   map[string]string
	files     map[string]*source.File
	steps     int
	layers    *int
	// For a build of plugins' configurations: the folders that wait for it, and that their order matters.
	building []string
	unsorted bool
	plugins  []*Build
	traced   map[stage][]*Object
	// byIdentity holds the traced objects of the whole build, and byName the answer of asWritten.
	byIdentity map[string]*Object
	byName     map[[2]string]*Object
	names      map[stage]map[string][]*resource.Resource
	excerpts   map[arrival]*excerpt
}

// Failure is a reason for which Kustomize refuses.
type Failure struct {
	// Step is the entry that fails. It is nil if the top layer cannot be read, or no one entry is to blame.
	Step *Step
	// Layer is the step's own, or the one that it includes if that is at fault.
	Layer *Layer
	Fault Fault
	// Path is the one at fault, and Other the entry that an edit runs into.
	Path  *Path
	Other *Step
	// Err is in Kustomize's words, or is a *source.Error for a limit. It may be nil.
	Err error
	// Screened is set if the step was tried outside a build, so that Err is not all that Kustomize would say.
	Screened bool
}

const (
	// maxFailures bounds the builds that it takes to look past failing steps.
	maxFailures = 40
	// fewFailures of resources are each found by bisection, which gives Kustomize's exact words.
	fewFailures = 2
)

// Run builds the kustomization in a folder. It goes on past a failing step, so that one run shows every failure.
func Run(workspace *source.Workspace, dir string, options Options) *Build {
	b := newBuild(workspace, options)
	b.start(path.Clean(dir))
	return b
}

func newBuild(workspace *source.Workspace, options Options) *Build {
	return &Build{
		workspace: workspace, options: options, layers: new(int), unsorted: options.Unsorted,
		leadsTo: map[string]string{}, files: map[string]*source.File{}, traced: map[stage][]*Object{},
		excerpts: map[arrival]*excerpt{}, names: map[stage]map[string][]*resource.Resource{},
	}
}

func (b *Build) start(dir string) {
	if b.Top = b.load(dir, nil); b.Top == nil || *b.layers > maxLayers {
		return
	}
	for round := range maxFailures {
		if b.refuseGrowth() {
			return
		}
		result := b.run(whole(b.Top))
		if b.Output = result.output; result.err == nil {
			return
		}
		if b.dropFaultyPaths(result.err) || b.screenPatches(result.err) {
			continue
		}
		step := b.culprit(b.Top)
		if step == nil {
			step = b.failingVar()
		}
		if step == nil {
			b.Failures = append(b.Failures, Failure{Layer: b.Top, Err: result.err})
			return
		}
		if b.fail(Failure{Layer: step.Layer, Step: step, Err: result.err}); round+1 >= fewFailures && step.Field == Resources {
			b.screenResources(step)
		}
	}
	if len(b.Failures) == 0 {
		b.Unchecked = append(b.Unchecked, finding.Unchecked{What: b.Top.File.Name, Why: "too much of it depends on what is not at hand"})
	}
}

func (b *Build) fail(failure Failure) {
	if step := failure.Step; step.needsObjects() && (!step.SeesAll() || step.followsUnknownPatch()) {
		b.dropDependent(step)
	} else {
		b.refuse(failure)
	}
}

func (b *Build) refuse(failure Failure) {
	if failure.Step != nil {
		failure.Step.dropped = true
	}
	b.Failures = append(b.Failures, failure)
}

func (b *Build) skip(step *Step, what, why string) {
	step.dropped, step.skipped = true, true
	b.Unchecked = append(b.Unchecked, finding.Unchecked{What: what + " in " + step.Node.Span.String(), Why: why})
}

// dropDependent leaves out a step that may fail only for want of an object which an earlier step would have added.
func (b *Build) dropDependent(step *Step) {
	if step.dropped = true; len(b.Failures) == 0 {
		b.skip(step, "The entry of `"+step.Field+"`", "it needs an object that is not at hand")
	}
}

func (s *Step) needsObjects() bool {
	generator, _ := s.Generator()
	return generator.Behavior == "merge" || generator.Behavior == "replace" || s.IsPatch() && (s.Text == nil || s.Text.YAML().Err == nil) ||
		slices.Contains([]string{Replicas, Replacements, Transformers, Validators, Vars}, s.Field)
}

// dropFaultyPaths settles all failures that take no search. Kustomize stops at the first, which gets its words.
func (b *Build) dropFaultyPaths(err error) (found bool) {
	for _, step := range b.Top.All() {
		if step.dropped {
			continue
		}
		for _, named := range step.Paths {
			if named.Fault != NoFault {
				b.refuse(Failure{Layer: step.Layer, Step: step, Path: named, Fault: named.Fault, Err: err})
				found, err = true, nil
			}
		}
	}
	return found
}

// culprit finds the first step after which the layer's build fails, within a base if that fails on its own.
func (b *Build) culprit(layer *Layer) *Step {
	steps := everything.sequenceOf(layer)
	fails := func(i int) bool { return b.run(after(steps[i])).err != nil }
	if len(steps) == 0 || !fails(len(steps)-1) {
		return nil
	}
	step := steps[sort.Search(len(steps)-1, fails)]
	if step.Field == Resources && step.Inner != nil {
		if inner := b.culprit(step.Inner); inner != nil {
			return inner
		}
	}
	return step
}

func (b *Build) failingVar() *Step {
	vars := slices.DeleteFunc(b.Top.All(), func(step *Step) bool { return step.Field != Vars || step.dropped })
	first := sort.Search(len(vars), func(i int) bool {
		upTo := whole(b.Top)
		upTo.vars = vars[i].order
		return b.run(upTo).err != nil
	})
	if first == len(vars) {
		return nil
	}
	return vars[first]
}

// Objects returns those of the output.
func (b *Build) Objects() []*source.Node {
	if b.Output == nil {
		return nil
	}
	return unpack(b.Output.YAML().Documents)
}

// Inputs returns the names of the folders that were built and of the files that were read.
func (b *Build) Inputs() []string {
	var names []string
	for _, inner := range b.plugins {
		names = append(names, inner.Inputs()...)
	}
	if b.Top == nil {
		return names
	}
	names = append(names, b.Top.Dir)
	for _, step := range b.Top.All() {
		for _, named := range step.Paths {
			names = append(names, named.Name)
		}
	}
	return names
}
