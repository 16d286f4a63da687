//go:build !nokustomize

package upgrade

import (
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

// maxWork bounds the search for one release. It counts the steps of templates, the values that are merged
// and the bytes that are read, as version.run weighs them.
const maxWork = 60_000_000

// mostStepsMore is what one run may take beyond twice that with the person's values. A few that do not end spend the budget.
const mostStepsMore = 2_000_000

// budget is the work that has been done.
type budget int

func (b *budget) isSpent() bool { return *b > maxWork }

// renew gives a lesser task a budget of its own, whatever the search has spent.
func (b *budget) renew() { *b = maxWork - maxWork/4 }

// version is one of the two charts, ready to be run with any values.
type version struct {
	session *deploy.Session
	job     helm.Job
	reach   *reach.Analysis
	work    *budget
	// first is the run with the person's values.
	first *evidence.Case
	// objects holds what has been read of each document, as most are the same in every run.
	objects map[string][]*object
	weight  int
	// standIns fill what the chart requires and the values lack, so that the rest can be seen.
	standIns []write
}

func openVersion(session *deploy.Session, job helm.Job, values table, work *budget) *version {
	job.ValueFiles, job.Sets, job.Omit, job.ShowOnly, job.Values = nil, nil, nil, nil, values
	v := &version{session: session, job: job, work: work, objects: map[string][]*object{}, first: evidence.Open(session, job)}
	v.reach = analyse(session, job)
	for _, merged := range []table{v.reach.Defaults, values} {
		source.EachLeaf(merged, nil, func(source.Path, any) { v.weight++ })
	}
	return v
}

// render runs the chart as Helm does.
func (v *version) render(values table) *output { return v.run(v.job, values) }

// sketch runs it without its schema, for values that only show where they land.
func (v *version) sketch(values table) *output {
	job := v.job
	job.SkipSchemaValidation = true
	return v.run(job, values)
}

func (v *version) run(job helm.Job, values table) *output {
	const perRun, perDefault, perDocument, bytesPerUnit = 2000, 4, 200, 2
	for _, one := range v.standIns {
		if filled, isFree := adding(values, one); isFree && nullAbove(values, one.path) == nil {
			values = filled
		}
	}
	job.Values, job.MaxSteps = values, mostStepsMore
	if usual := v.first.Result.Run; usual != nil {
		steps, _ := usual.Usage()
		job.MaxSteps += 2 * steps
	}
	run := evidence.Open(v.session, job)
	if *v.work += budget(perRun + perDefault*v.weight); run.Result.Run != nil {
		steps, _ := run.Result.Run.Usage()
		if *v.work += budget(steps / 2); steps > job.MaxSteps {
			*v.work += maxWork / 4
		}
	}
	made := &output{failures: v.first.Failures(run.Result)}
	for _, document := range run.Result.Documents() {
		if document.Err != nil || v.first.IsUnknown(document.Output) {
			continue
		}
		printed := document.Span.Text()
		objects, known := v.objects[printed]
		if *v.work += budget(perDocument + len(printed)/(32*bytesPerUnit)); !known {
			*v.work += budget(len(printed) / bytesPerUnit)
			data, _ := source.Decode(printed) // Helm has read it
			for _, item := range kube.Unpack(data) {
				objects = append(objects, newObject(item))
			}
			v.objects[strings.Clone(printed)] = objects
		}
		made.objects, made.documents = append(made.objects, objects...), append(made.documents, kube.Document{At: document.Span, Namespace: job.Namespace})
	}
	return made
}

var goNotation = source.Pattern(`map\[[^\]]*:|%!\w?\(|<nil>`)

// faults counts what the API server would refuse in an output, and the values that are printed in Go's notation.
func (v *version) faults(o *output) int {
	if o.faults != nil {
		return *o.faults
	}
	symptoms, _ := manifest.Inspect(v.session, o.documents, kube.Options{})
	count := len(slices.DeleteFunc(symptoms, func(one *kube.Symptom) bool {
		// An API version that the cluster lacks is no setting's doing.
		return one.Severity != finding.Error || one.Rule == finding.KubeRemovedAPI || one.Rule == finding.KubeUnknownAPI
	}))
	for _, document := range o.documents {
		if printed := document.At.Text(); strings.Contains(printed, "map[") || strings.Contains(printed, "%!") || strings.Contains(printed, "<nil>") {
			count += len(goNotation().FindAllStringIndex(printed, -1))
		}
	}
	o.faults = &count
	return count
}

// failsMore reports whether a run has a failure that another lacks.
func failsMore(after, before *output) bool {
	return slices.ContainsFunc(after.failures, func(failure *helm.Failure) bool { return !before.has(failure) })
}

func (o *output) has(failure *helm.Failure) bool {
	return slices.ContainsFunc(o.failures, func(other *helm.Failure) bool {
		if other.Document != nil || failure.Document != nil {
			return other.Stage == failure.Stage && other.Output.Name == failure.Output.Name // its line moves
		}
		return other.Message == failure.Message && other.Upstream == failure.Upstream
	})
}

// mayRead reports whether any branch can read a path.
func (v *version) mayRead(path source.Path) bool {
	at := v.reach.At(path...)
	return at.IsRead() || at.IsCovered()
}

// declares reports whether a chart's defaults have a path, or an empty map for the person to fill that holds it.
func (v *version) declares(path source.Path) bool {
	for end := len(path); end > 0; end-- {
		if standard, found := path[:end].In(v.reach.Defaults); found {
			return end == len(path) || isEmpty(standard)
		}
	}
	return false
}

// knows reports whether the chart has a path by name, in a template or among its defaults, and does not only pass it on.
func (v *version) knows(path source.Path) bool {
	return isSet(v.reach.Defaults, path) || v.names(path)
}

// names reports whether a template has a path's last key.
func (v *version) names(path source.Path) bool {
	return v.reach.At(path.Parent()...).Names(path.Key())
}

// shapeAt gives the shape of a default, which is Null where there is none. Strings and numbers stand for each other.
func (v *version) shapeAt(path source.Path) finding.Shape {
	return shapeOf(valueAt(v.reach.Defaults, path))
}

// shapeWanted is shapeAt, or else the shape of the example that is commented out in the default's place.
func (v *version) shapeWanted(path source.Path) finding.Shape {
	if examples := v.reach.At(path...).Examples(); len(examples) == 1 && v.shapeAt(path) == finding.Null && v.knows(path) {
		return shapeOf(examples[0])
	}
	return v.shapeAt(path)
}

func shapeOf(value any) finding.Shape {
	if shape := finding.ShapeOf(value); shape != finding.Number {
		return shape
	}
	return finding.String
}
