package helm

import (
	"reflect"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Result is all that came of a job. Rendering goes on past a schema violation or a failing template, so that one run
// shows every failure.
type Result struct {
	Job Job
	// Scopes are the enabled uses of charts, parents first, and Disabled the subcharts that were switched off.
	// There are none where the job failed before its values were merged.
	Scopes, Disabled []*Scope
	// Values are the merged values, before templates could change them.
	Values map[string]any
	// Set holds the templates of all scopes, and Run is their execution.
	Set *tmpl.Set
	Run *tmpl.Run
	// Outputs are the templates that ran, in the order in which they did, and those that do not parse.
	Outputs []*Output
	// CRDs are the files under crds/ of all scopes, with paths as `# Source:` shows them.
	CRDs []File
	// Failures start with the one that Helm reports.
	Failures  []*Failure
	Unchecked []finding.Unchecked

	assignments []assignment
	// changeable is the copy of the values that templates get.
	changeable map[string]any
}

// Output is what one template printed.
type Output struct {
	// Name is the template's, as in "root/charts/sub/templates/service.yaml".
	Name     string
	Scope    *Scope
	Template *source.File
	// File holds the text, which is partial where the template failed.
	File *source.File
	// Trace is nil unless the run is traced.
	Trace *tmpl.Trace
	Err   *tmpl.Error
	// Steps says how far the template ran.
	Steps int
	// Documents is empty for NOTES.txt, and where the template failed.
	Documents []*Document
}

func (r *Result) add(failure *Failure) {
	if failure != nil {
		r.Failures = append(r.Failures, failure)
	}
}

// Failed reports whether Helm would refuse the job.
func (r *Result) Failed() bool { return len(r.Failures) > 0 }

// ChangedValues reports whether a template wrote to the values, which those after it then see.
func (r *Result) ChangedValues() bool { return !reflect.DeepEqual(r.Values, r.changeable) }

// Output returns the output of the template with that name, or nil.
func (r *Result) Output(name string) *Output {
	if at := slices.IndexFunc(r.Outputs, func(output *Output) bool { return output.Name == name }); at >= 0 {
		return r.Outputs[at]
	}
	return nil
}

// Merge does a job as far as its merged values: no schema is checked, and no template runs.
func Merge(job Job) *Result {
	r := &Result{Job: job}
	r.add(checkKubeVersionFlag(&job))
	user := r.userValues()
	if job.Chart.IsLibrary() {
		r.add(fail(StageLoad, Invalid, entryAt(job.Chart.ChartFile, "type"), "library charts are not installable",
			"%s is a library chart, which renders nothing by itself; check a chart that depends on it", code(job.Chart.Metadata.Name)))
	}
	r.add(MissingDependencies(job.Chart, job.Version))
	// What follows would only show the consequences of these.
	blocked := r.Failed()
	r.add(checkReleaseName(&job))
	if !blocked {
		r.resolve(user)
	}
	return r
}
