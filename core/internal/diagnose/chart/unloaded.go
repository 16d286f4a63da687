package chart

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// unloaded is a file of the person's that Helm does not take for a part of their chart.
type unloaded struct {
	*finding.Finding
	// with is the run in which it does.
	with *helm.Result
}

// unloadedFiles finds defaults and definitions in files with the wrong name or folder, or that .helmignore hides.
func (q *inquiry) unloadedFiles(defaultsOnly bool) (all []unloaded) {
	for _, scope := range q.Result.Scopes {
		chart := scope.Chart
		consider := func(file helm.File, found *finding.Finding) {
			if with := q.WithFile(chart, file); with != nil && len(with.Scopes) > 0 {
				all = append(all, unloaded{found, with})
			}
		}
		if !chart.ChartFile.Editable() || defaultsOnly && chart.ValuesFile != nil {
			continue
		}
		for _, file := range chart.Files {
			isGiven := slices.ContainsFunc(q.Result.Job.ValueFiles, func(given *source.File) bool { return given.Name == file.File.Name })
			if name := strings.ToLower(file.Path); chart.ValuesFile == nil && (name == "values.yml" || name == "values.yaml") && !isGiven {
				consider(helm.File{Path: "values.yaml", File: file.File}, finding.New(finding.UnreadDocument, file.File.Line(file.File.Whole().Trimmed().Line()),
					"Helm reads a chart's defaults only from `values.yaml`, so %s is ignored. Rename it, or give it as a values file.", finding.Code(file.Path)))
			} else if !defaultsOnly && file.IsPartial() && strings.Contains(file.File.Raw(), "define") {
				consider(helm.File{Path: "templates/" + file.Path, File: file.File}, finding.New(finding.MissingFile, file.File.Line(1),
					"Helm reads definitions only from `templates/`, so %s is ignored. Move it there.", finding.Code(file.Path)))
			}
		}
		for _, hidden := range q.Result.Job.Chart.Ignored {
			name, isInside := strings.CutPrefix(hidden.Name, strings.TrimSuffix(chart.ChartFile.Name, "Chart.yaml"))
			if !isInside || hidden.Rule.IsZero() || name != "values.yaml" && (defaultsOnly || !strings.HasPrefix(name, "templates/_")) {
				continue
			}
			if file, err := q.Session.Files.File(hidden.Name); err == nil && !slices.ContainsFunc(q.Result.Job.ValueFiles, func(given *source.File) bool { return given.Name == file.Name }) {
				consider(helm.File{Path: name, File: file}, hiddenBy(hidden.Rule, name))
			}
		}
	}
	return all
}

func hiddenBy(rule source.Span, name string) *finding.Finding {
	return finding.New(finding.MissingFile, rule, "This pattern hides %s from Helm, also when it renders the folder.", finding.Code(name))
}

// hidingRule returns the line of .helmignore that hides a file or a folder of a chart, or zero.
func (q *inquiry) hidingRule(chart *helm.Chart, name string) source.Span {
	name = path.Join(path.Dir(chart.ChartFile.Name), name)
	for _, hidden := range q.Result.Job.Chart.Ignored {
		if strings.HasPrefix(name+"/", hidden.Name+"/") && (q.Session.Files.IsFile(name) || q.Session.Files.IsDir(name)) {
			return hidden.Rule
		}
	}
	return source.Span{}
}

// blameUnloaded looks for such a file, with which the symptom is gone.
func (q *inquiry) blameUnloaded(s *symptom, l *lead) *diagnosis {
	if q.unloaded == nil {
		q.unloaded = new(q.unloadedFiles(false))
	}
	for _, file := range *q.unloaded {
		if after := q.try(file.with); cures(after, s) {
			found := *file.Finding
			found.Message, found.Trail = found.Message+" "+l.outcome(s), l.explained(l.trail)
			return &diagnosis{Finding: &found, cured: after}
		}
	}
	return nil
}

// unloadedDefaults gives those that cause no symptom, and would change the output.
func (q *inquiry) unloadedDefaults() (findings []*finding.Finding) {
	for _, file := range q.unloadedFiles(true) {
		isReported := slices.ContainsFunc(q.diagnoses, func(v *diagnosis) bool { return v.Cause == file.Cause })
		if !isReported && !evidence.SameOutput(file.with, q.Result) {
			findings = append(findings, file.Finding)
		}
	}
	return findings
}
