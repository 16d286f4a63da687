// Package helm does what `helm template` does, for a chosen release of Helm, and keeps the place of everything.
package helm

import (
	"path"
	"strings"

	"leadline/core/internal/source"
)

// Chart is a chart as it is stored. Jobs share it, so nothing changes it once it is loaded.
type Chart struct {
	Metadata *Metadata
	// ChartFile is Chart.yaml, and DependenciesFile is the file that lists the dependencies: the same, or
	// requirements.yaml. ValuesFile and SchemaFile may be nil.
	ChartFile, DependenciesFile, ValuesFile, SchemaFile *source.File
	// Defaults is what ValuesFile says.
	Defaults map[string]any
	// Templates are the files under templates/, and Files those that .Files offers.
	Templates, Files []File
	// Subcharts are all the charts under charts/, listed or not.
	Subcharts []*Chart
	// Ignored is what .helmignore hides, also in subcharts, if the chart was loaded from a folder.
	Ignored []Ignored
	// Only, if it is set on a copy of a job's chart, names the outputs to make. The other templates can still be included.
	Only []string
}

// Ignored is a file or a folder, by its name in the workspace, with the line that hides it. Helm's own rule has none.
type Ignored struct {
	Name string
	Rule source.Span
}

// File is a file with its path from the top of its chart.
type File struct {
	Path string
	File *source.File
}

// IsLibrary reports whether the chart only defines templates for others.
func (c *Chart) IsLibrary() bool { return c.Metadata.Type == "library" }

// IsPartial reports whether a template is only parsed, for what it defines.
func (f File) IsPartial() bool { return strings.HasPrefix(path.Base(f.Path), "_") }

// IsCRD reports whether Helm installs the file as it is, before the templates.
func (f File) IsCRD() bool {
	extension := strings.ToLower(path.Ext(f.Path))
	return strings.HasPrefix(f.Path, "crds/") && (extension == ".yaml" || extension == ".yml" || extension == ".json")
}

// content returns a chart's file as Helm holds it: UTF-16 stays as it is stored.
func content(file *source.File) string {
	if file.Encoding().IsUTF16() {
		return file.Raw()
	}
	return file.Text()
}
