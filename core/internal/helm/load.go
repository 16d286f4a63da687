package helm

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// maxLoadedSize bounds a chart with all the archives in it, each of which Helm lets unpack to 100 MiB.
const maxLoadedSize = 2 * source.MaxArchiveSize

// Load reads a chart from a folder or an archive. What is decoded is kept on the files, so a second call is cheap.
func Load(workspace *source.Workspace, name string, version *Version) (*Chart, *Failure) {
	name = path.Clean(name)
	load := &loader{version: version, name: name}
	var files []File
	var failure *Failure
	switch archive, err := workspace.File(name); {
	case err == nil:
		files, failure = load.topArchive(archive)
	case workspace.IsDir(name):
		files, failure = load.folder(workspace)
	case errors.Is(err, fs.ErrNotExist):
		failure = fail(StageLoad, NotAChart, named(name), fmt.Sprintf("path %q not found", name),
			"there is no folder or archive %s", code(name))
	default:
		failure = cannotRead(name, err)
	}
	if failure != nil {
		return nil, failure
	}
	chart, failure := load.chart(files, name, true)
	if chart != nil {
		chart.Ignored = load.ignored
	}
	return chart, failure
}

type loader struct {
	version *Version
	name    string
	size    int
	ignored []Ignored
}

func cannotRead(name string, err error) *Failure {
	reason := err
	if detail := (*fs.PathError)(nil); errors.As(err, &detail) {
		reason = detail.Err
	}
	return fail(StageLoad, Invalid, named(name), err.Error(), "%s cannot be read: %v", code(name), reason)
}

func (l *loader) folder(workspace *source.Workspace) ([]File, *Failure) {
	if chartFile := path.Join(l.name, "Chart.yaml"); !workspace.IsFile(chartFile) {
		failure := noChartFile(l.name)
		if l.version.has(helm4) {
			failure.Upstream = fmt.Sprintf("unable to detect chart at %s: open %[1]s: no such file or directory", chartFile)
		}
		return nil, failure
	}
	ignoreFile, _ := workspace.File(path.Join(l.name, ".helmignore"))
	rules, failure := parseIgnore(ignoreFile)
	if failure != nil {
		return nil, failure
	}
	var files []File
	prefix := strings.TrimPrefix(strings.TrimSuffix(l.name, "/")+"/", "./")
	err := workspace.Walk(l.name, func(name string, isDir bool) error {
		inner := strings.TrimPrefix(name, prefix)
		if rule := rules.dropping(inner, isDir); rule != nil {
			if inner == "Chart.yaml" {
				failure = rule.hidesChart()
				return fs.SkipAll
			}
			l.ignored = append(l.ignored, Ignored{name, rule.at})
			return fs.SkipDir
		}
		if isDir {
			return nil
		}
		file, err := workspace.File(name)
		if err != nil {
			return err
		}
		if failure = l.admit(file); failure != nil {
			return fs.SkipAll
		}
		files = append(files, File{inner, file})
		return nil
	})
	if err != nil && failure == nil {
		name := l.name
		if detail := (*fs.PathError)(nil); errors.As(err, &detail) {
			name = detail.Path
		}
		failure = cannotRead(name, err)
	}
	return files, failure
}

// admit counts a file against the limits on size.
func (l *loader) admit(file *source.File) *Failure {
	if len(file.Raw()) > source.MaxFileSize {
		upstream := fmt.Sprintf("chart file %q is larger than the maximum file size %d", path.Base(file.Name), source.MaxFileSize)
		return fail(StageLoad, OverLimit, named(file.Name), upstream,
			"%s is larger than the limit of %d MiB for a file of a chart; if the chart does not need it, list it in `.helmignore`",
			code(path.Base(file.Name)), source.MaxFileSize>>20)
	}
	if l.size += len(file.Raw()); l.size > maxLoadedSize {
		return fail(StageLoad, OverLimit, named(l.name), "",
			"the chart and its subcharts unpack to more than the limit of %d MiB", maxLoadedSize>>20)
	}
	return nil
}

func noChartFile(name string) *Failure {
	return fail(StageLoad, NotAChart, named(name), "Chart.yaml file is missing",
		"%s is not a chart: it has no `Chart.yaml`", code(name))
}

// chart sorts the files of one chart by their part in it.
func (l *loader) chart(files []File, name string, isRoot bool) (*Chart, *Failure) {
	chart := &Chart{}
	var described []File
	packed := map[string][]File{}
	for _, file := range files {
		below, inCharts := strings.CutPrefix(file.Path, "charts/")
		switch {
		case file.Path == "Chart.yaml":
			chart.ChartFile = file.File
		case file.Path == "values.yaml":
			chart.ValuesFile = file.File
		case file.Path == "values.schema.json":
			chart.SchemaFile = file.File
		case file.Path == "Chart.lock", file.Path == "requirements.yaml", file.Path == "requirements.lock":
			described = append(described, file)
		case strings.HasPrefix(file.Path, "templates/"):
			chart.Templates = append(chart.Templates, file)
		case inCharts && path.Ext(below) != ".prov":
			entry, rest, _ := strings.Cut(below, "/")
			packed[entry] = append(packed[entry], File{rest, file.File})
		default:
			chart.Files = append(chart.Files, file)
		}
	}
	if chart.ChartFile == nil {
		return nil, noChartFile(name)
	}
	if failure := l.describe(chart, described, isRoot); failure != nil {
		return nil, failure
	}
	for _, entry := range slices.Sorted(maps.Keys(packed)) {
		if strings.IndexAny(entry, "_.") == 0 {
			continue
		}
		subchart, failure := l.subchart(entry, packed[entry])
		if failure != nil {
			return nil, failure.within("error unpacking subchart %s in %s", entry, chart.Metadata.Name)
		}
		chart.Subcharts = append(chart.Subcharts, subchart)
	}
	return chart, nil
}

func (l *loader) subchart(entry string, files []File) (*Chart, *Failure) {
	first := files[0]
	name := strings.TrimSuffix(strings.TrimSuffix(first.File.Name, first.Path), "/")
	switch {
	case first.Path != "":
	case path.Ext(entry) == ".tgz":
		var failure *Failure
		if files, failure = l.unpack(first.File); failure != nil {
			return nil, failure
		}
	default:
		failure := noChartFile(name)
		failure.Message = fmt.Sprintf("%s is not a chart, and `charts/` may hold only charts; "+
			"move it, or start its name with `_`", code(entry))
		return nil, failure
	}
	return l.chart(files, name, false)
}

type descriptionKey struct {
	version      Version
	requirements *source.File
}

type description struct {
	metadata *Metadata
	failure  *Failure
}

// describe fills in the chart's metadata and defaults.
func (l *loader) describe(chart *Chart, others []File, isRoot bool) *Failure {
	key := descriptionKey{version: *l.version}
	chart.DependenciesFile = chart.ChartFile
	for _, file := range others {
		if file.Path == "requirements.yaml" {
			key.requirements, chart.DependenciesFile = file.File, file.File
		}
	}
	found := source.Memo(chart.ChartFile, key, func() description { return readMetadata(chart.ChartFile, key) })
	if chart.Metadata = found.metadata; found.failure != nil && isRoot {
		// Helm 4 first reads the file for its apiVersion alone.
		failure := *found.failure
		failure.Upstream = strings.Replace(failure.Upstream, "value of type v2.Metadata", "value of type loader.chartBase", 1)
		return &failure
	} else if found.failure != nil {
		return found.failure
	}
	if api := chart.Metadata.APIVersion; isRoot && l.version.has(helm4) && api != "v1" && api != "v2" {
		upstream := "unsupported chart version"
		if api == "v3" {
			upstream = "invalid chart apiVersion"
		}
		return fail(StageLoad, Invalid, entryAt(chart.ChartFile, "apiVersion"), upstream,
			"a chart's `apiVersion` is `v2` or `v1`, not %s", code(api))
	}
	for _, file := range others {
		if path.Ext(file.Path) == ".lock" {
			check := func() *Failure { return decodeInto(new(Lock), file, l.version) }
			if failure := source.Memo(file.File, descriptionKey{version: *l.version}, check); failure != nil {
				return failure
			}
		}
		if file.Path != "Chart.lock" && chart.Metadata.APIVersion == "v1" {
			chart.Files = append(chart.Files, file)
		}
	}
	if chart.ValuesFile != nil {
		var failure *Failure
		if chart.Defaults, failure = readValues(chart.ValuesFile, l.version); failure != nil {
			return failure.within("cannot load values.yaml")
		}
	}
	return chart.validate(l.version)
}

func readMetadata(chartFile *source.File, key descriptionKey) description {
	metadata := &Metadata{}
	failure := decodeInto(metadata, File{"Chart.yaml", chartFile}, &key.version)
	if metadata.APIVersion == "" {
		metadata.APIVersion = "v1"
	}
	if failure == nil && key.requirements != nil {
		failure = decodeInto(metadata, File{"requirements.yaml", key.requirements}, &key.version)
	}
	metadata.sanitize()
	return description{metadata, failure}
}
