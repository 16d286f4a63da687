package flux

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/fluxcd/pkg/sourceignore"
	"github.com/fluxcd/pkg/sourceignore/gitignore"

	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

// Artifact is the files of a source that source-controller hands on. It is not safe for concurrent use.
type Artifact struct {
	Files *source.Workspace
	// Root is its folder, and Ignore the source's `spec.ignore`.
	Root, Ignore string
	// HasPatterns is set if the source has a .sourceignore with a pattern anywhere, which switches the defaults off.
	HasPatterns bool

	patterns map[string][]gitignore.Pattern
}

// IgnoreFile is the name of the files with patterns.
const IgnoreFile = sourceignore.IgnoreFile

// HasPattern reports whether the text of an IgnoreFile has more than comments.
func HasPattern(text string) bool { return len(patternsOf(text, nil)) > 0 }

func patternsOf(text string, folder []string) []gitignore.Pattern {
	return sourceignore.ReadPatterns(strings.NewReader(text), folder)
}

// Join returns the name for a path from the root, which no number of ".." leaves.
func (a *Artifact) Join(written string) string { return path.Join(a.Root, path.Clean("/"+written)) }

var (
	vcsPatterns     = sync.OnceValue(func() []gitignore.Pattern { return sourceignore.VCSPatterns(nil) })
	defaultPatterns = sync.OnceValue(func() []gitignore.Pattern { return sourceignore.DefaultPatterns(nil) })
)

// Hides reports whether a file is left out.
func (a *Artifact) Hides(name string) bool {
	inner, inside := source.Relative(a.Root, name)
	if !inside {
		return false
	}
	steps := strings.Split(inner, "/")
	patterns := slices.Clip(vcsPatterns())
	if !a.HasPatterns && !HasPattern(a.Ignore) {
		patterns = append(patterns, defaultPatterns()...)
	}
	for depth := range steps {
		patterns = append(patterns, a.patternsIn(steps[:depth:depth])...)
	}
	return sourceignore.NewMatcher(append(patterns, patternsOf(a.Ignore, nil)...)).Match(steps, false)
}

func (a *Artifact) patternsIn(folder []string) []gitignore.Pattern {
	name := path.Join(a.Root, path.Join(folder...), IgnoreFile)
	if _, known := a.patterns[name]; !known {
		if a.patterns == nil {
			a.patterns = map[string][]gitignore.Pattern{}
		}
		a.patterns[name] = nil
		if file, err := a.Files.File(name); err == nil {
			a.patterns[name] = patternsOf(file.Text(), folder)
		}
	}
	return a.patterns[name]
}

// Kustomization returns the kustomization file of a folder, or nil.
func (a *Artifact) Kustomization(dir string) *source.File {
	for _, name := range slices.DeleteFunc(kustomize.Files(a.Files, dir), a.Hides) {
		if file, err := a.Files.File(name); err == nil {
			return file
		}
	}
	return nil
}

// Resources lists what Flux takes from a folder with no kustomization: YAML files, and folders that have one.
func (a *Artifact) Resources(dir string) (names []string) {
	_ = a.Files.Walk(dir, func(name string, isDir bool) error { // the build reports a folder that cannot be read
		switch _, isLink := a.Files.Link(name); {
		case isLink || path.Base(name) == ".git":
			return fs.SkipDir
		case isDir && a.Kustomization(name) != nil:
			names = append(names, name)
			return fs.SkipDir
		case !isDir && (path.Ext(name) == ".yaml" || path.Ext(name) == ".yml") && !a.Hides(name):
			names = append(names, name)
		}
		return nil
	})
	return names
}
