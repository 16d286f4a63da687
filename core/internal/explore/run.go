//go:build !nokustomize

package explore

import (
	"slices"

	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/helm"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// study is what all runs of one chart share. It does not change once they have begun.
type study struct {
	*sampler
	given    *evidence.Case
	editable editable
	// leaves counts the given values.
	leaves int
	// prelude names the outputs that write to the values, where others depend on that.
	prelude []string
}

// job gives the job for a world. It runs one template, or with "" the whole chart as Helm does.
func (s *study) job(template string, in world) helm.Job {
	job := s.given.Result.Job
	job.ShowOnly = nil
	if len(in) > 0 {
		file := source.NewFile(prove.TriggerFile, asJSON(in.values(s.given.Result.Values)), source.Packed)
		job.ValueFiles = append(slices.Clip(job.ValueFiles), file)
	}
	if template != "" {
		job.Chart, job.SkipSchemaValidation = new(*job.Chart), true
		job.Chart.Only = append(slices.Clip(s.prelude), template)
	}
	return job
}

// run is one traced run.
type run struct {
	*evidence.Case
	world world
	signs []sign
	// stop is why the template ended early, or nil. For the whole chart it is the first demand that is not met.
	stop *tmpl.Error
}

// runner makes the runs of one task, and keeps what the search must know of them.
type runner struct {
	*study
	template string
	reached  map[branch]bool
	// lacked are the API versions that a condition asked the cluster for in vain.
	lacked []string
	work   int
	// mostSteps is what a run may take beyond twice that of the given values, and cutAt where the first did not end.
	mostSteps int
	cutAt     source.Span
}

func (s *study) runner(template string) *runner {
	return &runner{study: s, template: template, reached: map[branch]bool{}, mostSteps: mostStepsMore}
}

// What a run costs beside its steps: setting it up, merging each value, and reading the output.
const (
	stepsPerRun  = 2000
	bytesPerStep = 4
)

func (r *runner) run(in world) *run {
	job := r.job(r.template, in)
	usual, _ := r.given.Result.Run.Usage()
	job.MaxSteps = r.mostSteps + 2*usual
	made := &run{Case: r.given.Other(job), world: in}
	r.work += stepsPerRun + r.leaves
	if made.Result.Run == nil {
		return made
	}
	steps, _ := made.Result.Run.Usage()
	r.work += steps
	for _, guard := range made.Result.Run.Guards() {
		r.reached[taken(guard)] = true
		r.lacked = append(r.lacked, lackedAPIs(guard.Value, 0)...)
	}
	for _, output := range made.Result.Outputs {
		r.work += len(output.File.Text()) / bytesPerStep
		if steps > job.MaxSteps && r.cutAt.IsZero() && output.Err != nil && output.Err.Kind == tmpl.Limit {
			r.cutAt = output.Err.Span()
		}
		if made.stop == nil && (output.Name == r.template || isDemand(output.Err)) {
			made.stop = output.Err
		}
	}
	for _, symptom := range chart.Survey(made.Case, manifest.Inspect) {
		if found, counts := (reading{made.Case, in}).sign(symptom); counts && !hasSign(made.signs, found) {
			made.signs = append(made.signs, found)
		}
	}
	return made
}

func (r *run) shows(wanted sign) bool { return wanted.isUnseen || hasSign(r.signs, wanted) }

func hasSign(signs []sign, wanted sign) bool {
	return slices.ContainsFunc(signs, func(one sign) bool { return one.key == wanted.key })
}

// beyond returns the run's signs that are not among some others.
func (r *run) beyond(known []sign) []sign {
	return slices.DeleteFunc(slices.Clone(r.signs), func(one sign) bool { return hasSign(known, one) })
}

func (r *run) reads() []*tmpl.Trace {
	if r.Result.Run == nil {
		return nil
	}
	return r.Result.Run.Reads()
}

func lackedAPIs(tested *tmpl.Trace, depth int) (names []string) {
	if tested == nil || tested.Function == "" || depth > 3 {
		return nil
	}
	if tested.Function == "Has" && tested.Value == false {
		name, _ := tested.Args[0].Text()
		return []string{name}
	}
	for _, arg := range tested.Args {
		names = append(names, lackedAPIs(arg, depth+1)...)
	}
	return names
}
