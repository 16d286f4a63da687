package helm

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"leadline/core/internal/source"
)

// topArchive unpacks the chart that a job names, about which Helm says more than about a packed subchart.
func (l *loader) topArchive(archive *source.File) ([]File, *Failure) {
	if !archive.IsArchive() {
		upstream := fmt.Sprintf("file '%s' does not appear to be a gzipped archive; got '%s'", l.name, sniff(archive.Raw()))
		if extension := path.Ext(l.name); extension == ".yaml" || extension == ".yml" {
			upstream = fmt.Sprintf("file '%s' seems to be a YAML file, but expected a gzipped archive", l.name)
		}
		return nil, fail(StageLoad, NotAChart, named(l.name), upstream,
			"%s is not a chart: give a folder with a `Chart.yaml`, or an archive made by `helm package`", code(l.name))
	}
	files, failure := l.unpack(archive)
	switch {
	case !l.version.has(helm4):
	case failure != nil:
		failure.Upstream = "unable to load chart archive"
	case !slices.ContainsFunc(files, func(file File) bool { return file.Path == "Chart.yaml" }):
		failure = noChartFile(l.name)
		failure.Upstream = "unable to detect chart version, no Chart.yaml found"
	}
	return files, failure
}

// sniff names the content of a file as Helm does for the usual mix-ups: a web page or a zip file that was saved as
// the chart. Helm looks at 512 bytes, and takes the padding of a shorter file for binary data.
func sniff(raw string) string {
	const window = 512
	start := strings.ToLower(strings.TrimSpace(raw[:min(len(raw), window)]))
	isBinary := func(char rune) bool { return char < ' ' && !unicode.IsSpace(char) }
	switch {
	case strings.HasPrefix(start, "<!doctype html"), strings.HasPrefix(start, "<html"):
		return "text/html; charset=utf-8"
	case strings.HasPrefix(start, "<?xml"):
		return "text/xml; charset=utf-8"
	case strings.HasPrefix(raw, "PK\x03\x04"):
		return "application/zip"
	case len(raw) < window || strings.ContainsFunc(start, isBinary):
		return "application/octet-stream"
	}
	return "text/plain; charset=utf-8"
}

// unpack gives an archive's files, with their paths below its top folder.
func (l *loader) unpack(file *source.File) ([]File, *Failure) {
	archive, at, name := file.Unpack(), named(file.Name), code(path.Base(file.Name))
	switch {
	case archive.Err != nil && archive.Err.Limit:
		return nil, fail(StageLoad, OverLimit, at, "", "%s", archive.Err.Message)
	case archive.Err != nil:
		return nil, fail(StageLoad, Invalid, at, archive.Err.Message,
			"the archive %s is cut off or damaged (%s); download or package it again", name, archive.Err.Message)
	case len(archive.Members) == 0:
		return nil, fail(StageLoad, NotAChart, at, "no files in chart archive", "the archive %s is empty", name)
	}
	files := make([]File, 0, len(archive.Members))
	for _, member := range archive.Members {
		inner, refusal := memberPath(member.Path)
		if refusal != "" {
			return nil, fail(StageLoad, Invalid, at, refusal,
				"the archive %s holds %s, which is outside the chart's folder; make it with `helm package`", name, code(member.Path))
		}
		if failure := l.admit(member.File); failure != nil {
			return nil, failure
		}
		files = append(files, File{inner, member.File})
	}
	return files, nil
}

// memberPath drops the first folder of a member's name, whatever it is called, or gives Helm's words for refusing it.
func memberPath(stored string) (inner, refusal string) {
	separator := "/"
	if strings.Contains(stored, `\`) {
		separator = `\`
	}
	folder, rest, _ := strings.Cut(stored, separator)
	inner = path.Clean(strings.ReplaceAll(rest, separator, "/"))
	switch {
	case path.IsAbs(inner):
		refusal = "chart illegally contains absolute paths"
	case inner == ".":
		refusal = fmt.Sprintf("chart illegally contains content outside the base directory: %q", stored)
	case strings.HasPrefix(inner, ".."):
		refusal = "chart illegally references parent directory"
	case len(inner) > 2 && inner[1:3] == ":/" && unicode.IsLetter(rune(inner[0])):
		refusal = "chart contains illegally named files"
	case folder == "Chart.yaml":
		refusal = "chart yaml not in base directory"
	}
	return inner, refusal
}
