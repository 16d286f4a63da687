package kustomize

import (
	"cmp"
	"path"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"leadline/core/internal/source"
)

// Chart is the Entry of a step of helmCharts.
type Chart struct {
	types.HelmChart
	// Dir is where Kustomize looks for the chart, from the kustomization's folder.
	Dir string
}

func chartsOf(k *types.Kustomization, entries []types.HelmChart) []Chart {
	_, globals := types.SplitHelmParameters(k.HelmChartInflationGenerator)
	if k.HelmGlobals != nil {
		globals = *k.HelmGlobals
	}
	charts := make([]Chart, len(entries))
	for i, entry := range entries {
		home := cmp.Or(globals.ChartHome, types.HelmDefaultHome)
		if entry.Version != "" && entry.Repo != "" {
			home = path.Join(home, entry.Name+"-"+entry.Version)
		}
		charts[i] = Chart{HelmChart: entry, Dir: path.Join(home, entry.Name)}
	}
	return charts
}

// Inflation is what it takes to render a step of helmCharts.
type Inflation struct {
	Chart
	Step *Step
	// Local is the chart's folder in the workspace, or "" if Kustomize would have to pull it.
	Local string
	// Values is the entry's valuesFile, if any, and Additional its additionalValuesFiles.
	Values     *source.File
	Additional []*source.File
}

func (b *Build) inflate(step *Step) {
	chart, _ := step.Entry.(Chart)
	job := Inflation{Chart: chart, Step: step}
	for _, outer := range slices.Backward(step.Route()) {
		for _, sibling := range outer.Layer.Steps {
			if namespace, _ := sibling.Entry.(string); sibling.Field == Namespace {
				job.Namespace = cmp.Or(job.Namespace, namespace)
			}
		}
	}
	if dir, err := b.confine(path.Join(step.Layer.Dir, chart.Dir)); err == nil && chart.Name != "" && b.workspace.IsDir(dir) {
		job.Local = dir
	}
	step.names(chart.ValuesFile, "valuesFile")
	for i, name := range chart.AdditionalValuesFiles {
		step.names(name, "additionalValuesFiles", i)
	}
	for i, named := range step.Paths {
		switch file := b.file(step, named); {
		case step.dropped:
			return
		case named.Fault != NoFault:
			b.refuse(Failure{Layer: step.Layer, Step: step, Path: named, Fault: named.Fault})
			return
		case i == 0 && chart.ValuesFile != "":
			job.Values = file
		default:
			job.Additional = append(job.Additional, file)
		}
	}
	step.Text = b.options.Inflate(job)
	step.dropped = step.Text == nil
}
