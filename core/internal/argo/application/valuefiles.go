package application

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"leadline/core/internal/argo"
	"leadline/core/internal/finding"
	"leadline/core/internal/repo"
	"leadline/core/internal/source"
)

// Location is where an entry of valueFiles, or the path of a file parameter, leads.
type Location struct {
	Field source.Field
	// Ref is the source that the entry starts from, if it names one.
	Ref *Source
	// Repository is nil for a file of a packed chart.
	Repository *repo.Repository
	// Path counts from the root of the repository or of the packed chart.
	Path string
}

// ValueFile is a file of values, with the entry that brought it in.
type ValueFile struct {
	Location
	File *source.File
}

// RefName returns the name after the "$" with which a path starts, or "".
func RefName(written string) string {
	first, _, _ := strings.Cut(written, "/")
	if name, isRef := strings.CutPrefix(first, "$"); isRef {
		return name
	}
	return ""
}

// locate reports false where it has recorded a problem, or that the file cannot be had.
func (s *Source) locate(field source.Field, checksRefs bool) (Location, bool) {
	written := field.String()
	at := Location{Field: field, Ref: s.Plan.Referenced(RefName(written)), Repository: s.Repository}
	if at.Ref != nil {
		return s.locateFromRef(at)
	}
	if checksRefs && s.Plan.HasSeveral() && strings.HasPrefix(written, "$") {
		s.refuse(UnknownRef, field, fmt.Sprintf("source referenced %q, which is not one of the available sources", "$"+RefName(written)))
		return at, false
	}
	expanded := s.Expand(written)
	if address, err := url.Parse(expanded); err == nil && address.Scheme != "" {
		if s.Plan.Config.allowsScheme(address.Scheme) || s.Plan.Config.Document == nil && strings.HasPrefix(address.Scheme, "secrets") {
			s.skip(fmt.Sprintf("The chart with the values file `%s`", written), "leadline reads values only from files in the repository")
		} else {
			s.invalid(field, fmt.Sprintf("the URL scheme '%s' is not allowed", address.Scheme),
				"Argo CD does not read values from `%s:` addresses unless `helm.valuesFileSchemes` in argocd-cm lists that scheme.", address.Scheme)
		}
		return at, false
	}
	if at.Path = path.Join(".", expanded); !path.IsAbs(expanded) && s.Repository != nil {
		at.Path = path.Join(s.Path(), expanded)
	}
	return at, s.staysInside(at)
}

func (s *Source) locateFromRef(at Location) (Location, bool) {
	written := at.Field.String()
	if at.Ref.Written.Get("chart").Exists() {
		s.invalid(at.Ref.Written.Get("ref"), "source has a 'chart' field defined, but Helm charts are not yet not supported for 'ref' sources",
			"%s reads from this source, but a source with a `chart` cannot lend its files. Put the `ref` on the git source that holds "+
				"the values.", finding.Code(written))
		return at, false
	}
	at.Path = path.Join(".", s.Expand(strings.TrimPrefix(written, "$"+RefName(written))))
	var err error
	if at.Repository, err = s.Plan.repositoryHolding(at.Ref.Written, at.Path); err != nil {
		s.skipForRepository(fmt.Sprintf("The chart with the values file `%s`", written), err)
		return at, false
	}
	return at, s.staysInside(at)
}

func (s *Source) staysInside(at Location) bool {
	_, inside := source.Relative(".", at.Path)
	if inside && at.Repository != nil {
		_, err := at.Repository.Resolve(at.Path)
		inside = err == nil
	}
	if !inside {
		upstream := fmt.Sprintf("error resolving value file path: file '%s' resolved to outside repository root", at.Field.String())
		s.refuse(Outside, at.Field, upstream).Location = &at
	}
	return inside
}

// tree is the files that a location can name.
type tree struct {
	repository *repo.Repository
	packed     map[string]*source.File
}

func (t tree) read(name string) (*source.File, error) {
	if t.repository != nil {
		return t.repository.File(name)
	}
	if t.packed[name] == nil {
		return nil, fs.ErrNotExist
	}
	return t.packed[name], nil
}

// glob gives the files of a folder before those of the folders in it, as doublestar does.
func (t tree) glob(pattern string) []string {
	var names []string
	base, _ := doublestar.SplitPattern(pattern)
	if t.repository != nil {
		_ = t.repository.Walk(base, func(name string, isDir bool) error { // a folder that is not there has no matches
			if !isDir {
				names = append(names, name)
			}
			return nil
		})
	} else {
		for name := range t.packed {
			names = append(names, name)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !doublestar.MatchUnvalidated(pattern, name) })
	slices.SortFunc(names, func(a, b string) int {
		if byFolder := slices.Compare(strings.Split(path.Dir(a), "/"), strings.Split(path.Dir(b), "/")); byFolder != 0 {
			return byFolder
		}
		return strings.Compare(a, b)
	})
	return names
}

// IsGlob reports whether an entry of valueFiles is a pattern.
func IsGlob(name string) bool { return strings.ContainsAny(name, "*?[") }

// valueFiles resolves the entries in order. It also returns those that ignoreMissingValueFiles lets pass.
func (s *Source) valueFiles(packed map[string]*source.File) (files []ValueFile, ignored []Location) {
	var locations []Location
	named := map[*source.File]bool{}
	isPattern := func(name string) bool { return IsGlob(name) && s.Plan.App.Release.Has(argo.ValueFilePatterns) }
	for _, field := range s.Get("helm", "valueFiles").Items() {
		if at, usable := s.locate(field, true); usable {
			locations = append(locations, at)
			if file, err := (tree{at.Repository, packed}).read(at.Path); err == nil && !isPattern(at.Path) {
				named[file] = true
			}
		}
	}
	for _, at := range locations {
		within, names, found := tree{at.Repository, packed}, []string{at.Path}, false
		if isPattern(at.Path) {
			if err := source.CheckBraces(at.Path); err != nil {
				s.refuse(OverLimit, at.Field, "").Message = finding.Sentence(err.Error())
				continue
			}
			names = within.glob(at.Path)
		}
		for _, name := range names {
			file, err := within.read(name)
			if errors.Is(err, source.ErrOutside) {
				s.refuse(Outside, at.Field, fmt.Sprintf("glob match %q resolved to outside repository root", name))
			}
			listed := slices.ContainsFunc(files, func(earlier ValueFile) bool { return earlier.File == file })
			if found = found ||
				!errors.Is(err, fs.ErrNotExist) && !s.isFolder(at, name); err == nil && !listed && !(isPattern(at.Path) && named[file]) {
				files = append(files, ValueFile{at, file})
			}
		}
		switch {
		case found:
		case s.Get("helm", "ignoreMissingValueFiles").Bool() && !s.isFolder(at, at.Path):
			ignored = append(ignored, at)
		case isPattern(at.Path):
			s.refuse(NoGlobMatch, at.Field, fmt.Sprintf("values file glob %q matched no files", at.Field.String())).Location = &at
		default:
			s.missing(at)
		}
	}
	return files, ignored
}

func (s *Source) isFolder(at Location, name string) bool {
	return at.Repository != nil && at.Repository.IsDir(name)
}

func (s *Source) missing(at Location) {
	upstream := fmt.Sprintf("Error: open ./%s: no such file or directory", at.Path)
	if s.isFolder(at, at.Path) {
		upstream = fmt.Sprintf("Error: read ./%s: is a directory", at.Path)
	}
	s.refuse(NoFile, at.Field, upstream).Location = &at
}
