package application

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"leadline/core/internal/argo"
	"leadline/core/internal/source"
)

// Listing is what a directory source finds.
type Listing struct {
	// Files hold manifests. Ignored ones fail to be manifests in a way that Argo CD passes over in silence.
	Files, Ignored []*source.File
	// Candidates are the paths, from the source's folder, of all files of a type that Argo CD reads, at any depth.
	Candidates []string
}

// Skips reports whether a file holds the text that makes Argo CD leave it out.
func (s *Source) Skips(file *source.File) bool {
	return s.Plan.App.Release.Has(argo.SkippedFiles) && strings.Contains(file.Text(), string(argo.SkippedFiles))
}

// Matches reports whether a path fits an include or exclude pattern. A malformed pattern matches nothing.
func Matches(pattern, name string, separators ...rune) (matches bool) {
	if pattern != "" && !strings.ContainsAny(pattern, `*?[]{}\`) {
		return pattern == name
	}
	defer func() { matches = recover() == nil && matches }() // the library panics on some patterns
	compiled, err := glob.Compile(pattern, separators...)
	return err == nil && compiled.Match(name)
}

// Selects reports whether the source's options let in a candidate.
func (s *Source) Selects(name string) bool {
	if s.ByPlugin {
		return path.Ext(name) != ".jsonnet" && !s.isAnothers(name)
	}
	options := s.Get("directory")
	include, exclude := options.Get("include").String(), options.Get("exclude").String()
	return (options.Get("recurse").Bool() || !strings.Contains(name, "/")) &&
		(exclude == "" || !Matches(exclude, name)) && (include == "" || Matches(include, name))
}

// isAnothers reports whether a candidate is hidden, or lies in a chart or a kustomization below the source's folder.
func (s *Source) isAnothers(name string) bool {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if s.toolFor(path.Join(s.Dir, dir)) != Directory {
			return true
		}
	}
	return strings.Contains("/"+name, "/.")
}

// List reads a directory source. It adds to the source's Problems and Unchecked.
func (s *Source) List() Listing {
	var listing Listing
	anyType := s.Get("directory", "disableExtensionFilter").Bool()
	err := s.Repository.Walk(s.Path(), func(name string, isDir bool) error {
		if !isDir && (anyType || slices.Contains([]string{".yaml", ".yml", ".json", ".jsonnet"}, path.Ext(name))) {
			relative, _ := source.Relative(s.Path(), name)
			listing.Candidates = append(listing.Candidates, relative)
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.invalid(s.Get("path"), err.Error(), "The folder cannot be read: %v.", err)
	}
	for _, name := range listing.Candidates {
		if !s.Selects(name) {
			continue
		}
		file, err := s.Repository.File(path.Join(s.Path(), name))
		switch {
		case errors.Is(err, source.ErrOutside):
			s.invalid(s.Get("path"), fmt.Sprintf("illegal filepath in symlink at %q", name),
				"`%s` in this folder is a symbolic link that leads outside the repository, which Argo CD refuses.", name)
		case err != nil || s.Skips(file):
		case path.Ext(name) == ".jsonnet":
			s.skip("`"+file.Name+"`", "leadline does not evaluate Jsonnet")
			s.Plan.Files.MayRead(s.Dir, path.Join(s.Repository.Dir, "*.libsonnet"), path.Join(s.Repository.Dir, "*.jsonnet"))
		case path.Ext(name) == ".json":
			s.readJSON(file, &listing)
		default:
			s.readYAML(file.AsYAML(), &listing)
		}
	}
	return listing
}

func (s *Source) readJSON(file *source.File, listing *Listing) {
	decoder := json.NewDecoder(strings.NewReader(file.Text()))
	var object map[string]any
	err, name := decoder.Decode(&object), path.Base(file.Name)
	if err == nil && !decoder.More() {
		listing.Files = append(listing.Files, file.AsYAML())
		return
	}
	problem := s.refuse(Invalid, s.Field, fmt.Sprintf("Failed to unmarshal %q: %v", name, err))
	problem.At = file.Line(1)
	problem.Message = "Argo CD reads each `.json` file of the folder as one object, and this file is not one. Mend it, or leave " +
		"it out with `directory.exclude`."
	if fault, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax {
		problem.At = file.Line(file.LineOf(int(fault.Offset) - 1)).Trimmed()
		problem.Message = fmt.Sprintf("This is not valid JSON: %v. Mend it, or leave the file out with `directory.exclude`.", fault)
	} else if err == nil {
		problem.At = file.Line(file.LineOf(int(decoder.InputOffset()))).Trimmed()
		problem.Upstream = fmt.Sprintf("Found multiple objects in %q. Only single objects are allowed in JSON files.", name)
	}
}

func (s *Source) readYAML(file *source.File, listing *Listing) {
	objects := 0
	for _, document := range source.Documents(file.Whole()) {
		data, err := s.Plan.Files.Decode(document.Text())
		if data == nil && err == nil {
			continue
		}
		if kind, _ := (source.Path{"kind"}).In(data); err == nil && kind != nil && kind != "" {
			objects++
			continue
		}
		text := file.Text()
		_, overLimit := errors.AsType[*source.Error](err)
		looksLikeOne := strings.Contains(text, "apiVersion:") && strings.Contains(text, "kind:") && strings.Contains(text, "metadata:")
		if objects == 0 && !looksLikeOne && !overLimit {
			listing.Ignored = append(listing.Ignored, file)
			return
		}
		kind := BadFile
		if err == nil {
			kind, err = NotAManifest, errors.New("Object 'Kind' is missing")
		}
		problem := s.refuse(kind, s.Field, fmt.Sprintf("Failed to unmarshal %q: failed to unmarshal manifest: %v", path.Base(file.Name), err))
		problem.File, problem.At = file, document
		return
	}
	listing.Files = append(listing.Files, file)
}
