package helm

import (
	"maps"
	"slices"

	"leadline/core/internal/source"
)

// Job is one run of `helm template`. Zero values mean Helm's defaults.
type Job struct {
	Chart   *Chart
	Version *Version

	// Values are weaker than all files, and have no place. They are for a run that is only an experiment.
	Values     map[string]any
	ValueFiles []*source.File
	// Sets may come in any order of kinds: Helm applies them kind by kind.
	Sets []Set
	// ReadFile finds the files that --set-file names.
	ReadFile func(name string) (*source.File, error)
	// Omit runs the job as if these entries were not written.
	Omit []Omission

	ReleaseName, Namespace string
	IsUpgrade              bool
	KubeVersion            string
	// APIVersions are added to those that Helm has built in.
	APIVersions []string

	ShowOnly                                              []string
	IncludeCRDs, NoHooks, SkipTests, SkipSchemaValidation bool
	// MaxSteps, if set, lowers the limit on steps, for a run that is one of many.
	MaxSteps int
}

// Omission is an entry of a values file, a chart's own included, or a path that a flag sets. The empty path stands
// for the whole file or flag.
type Omission struct {
	// File is the values file, or the file of the flag's Text.
	File *source.File
	Path source.Path
}

// Without returns the job as it would be if the settings were not written.
func (j Job) Without(settings ...Setting) Job {
	j.Omit = slices.Clip(j.Omit)
	for _, setting := range settings {
		j.Omit = append(j.Omit, Omission{File: setting.File, Path: setting.Path})
	}
	return j
}

// omitted returns what is left of a file's values. It changes nothing, and the result shares parts with them.
func (j *Job) omitted(file *source.File, values map[string]any) map[string]any {
	for _, omission := range j.Omit {
		if omission.File == file {
			values, _ = without(values, omission.Path).(map[string]any)
		}
	}
	return values
}

// omits reports whether a path of a file or a flag lies within an omission.
func (j *Job) omits(file *source.File, path source.Path) bool {
	return slices.ContainsFunc(j.Omit, func(o Omission) bool { return o.File == file && path.HasPrefix(o.Path) })
}

// without returns data less what is at a path. Only the maps and lists on the way there are copied.
func without(data any, path source.Path) any {
	if len(path) == 0 {
		return nil
	}
	child, found := path[:1].In(data)
	if !found {
		return data
	}
	if index, isIndex := path[0].(int); isIndex {
		items := slices.Clone(data.([]any))
		if len(path) == 1 {
			return slices.Delete(items, index, index+1)
		}
		items[index] = without(child, path[1:])
		return items
	}
	key, entries := path[0].(string), maps.Clone(data.(map[string]any))
	if entries[key] = without(child, path[1:]); len(path) == 1 {
		delete(entries, key)
	}
	return entries
}

// userValues merges the values files and applies the flags. It goes on past a file that fails, to report them all.
func (r *Result) userValues() map[string]any {
	merged := r.Job.Values
	for _, file := range r.Job.ValueFiles {
		values, failure := readValues(file, r.Job.Version)
		if failure != nil {
			r.add(failure.within("failed to parse %s", file.Name))
		}
		merged = overlay(merged, r.Job.omitted(file, values))
	}
	flags := setter{job: &r.Job, values: cloneValues(merged)}
	sets := slices.Clone(r.Job.Sets)
	slices.SortStableFunc(sets, func(a, b Set) int { return int(a.Kind) - int(b.Kind) })
	for _, set := range sets {
		r.add(flags.apply(set))
	}
	r.assignments = flags.done
	return flags.values
}

// cloneValues never returns nil.
func cloneValues(values map[string]any) map[string]any {
	if values == nil {
		return map[string]any{}
	}
	return source.Clone(values)
}
