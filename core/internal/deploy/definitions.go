//go:build !nokustomize

package deploy

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// definitions is what one request has found of the CustomResourceDefinitions that nobody gave it.
type definitions struct {
	mutex sync.Mutex
	// written holds the names of files, by home. It outlasts edits, which hardly make a file a definition.
	written  map[string]map[groupKind][]string
	rendered map[groupKind][]kube.Found
	asked    map[groupKind]bool
	// downloads holds a function for each URL.
	downloads sync.Map
}

type groupKind struct{ group, kind string }

// mostRivals bounds the definitions of one kind that an object is tried against.
const mostRivals = 16

func (s *Session) findDefinitions(apiVersion, kind string) (found []kube.Found, why string) {
	if found, why = s.inCatalogues(apiVersion, kind); len(found) > 0 {
		return found, ""
	}
	wanted := groupKind{schema.Group(apiVersion), kind}
	names, rendered := s.Kept.definitions.lookUp(s, wanted)
	for _, name := range names {
		file, err := s.Files.File(name)
		if err != nil {
			continue
		}
		for _, one := range kube.DefinitionsIn(file) {
			if (groupKind{one.Group, one.Kind}) == wanted {
				found = withRival(found, kube.Found{Definition: one, Place: "the definition in " + finding.Code(s.FromHome(name))})
			}
		}
	}
	for _, one := range rendered {
		found = withRival(found, one)
	}
	return found, why
}

// withRival passes over a copy, and over a patch, which has no schema or no types.
func withRival(all []kube.Found, one kube.Found) []kube.Found {
	isWhole := slices.ContainsFunc(one.Versions(), func(version *schema.CustomVersion) bool {
		return version.Served && version.Type() != nil && version.Type().Form == schema.Object
	})
	if !isWhole || len(all) == mostRivals || slices.ContainsFunc(all, func(other kube.Found) bool { return other.Digest == one.Digest }) {
		return all
	}
	return append(all, one)
}

func (d *definitions) lookUp(session *Session, wanted groupKind) (names []string, rendered []kube.Found) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.written == nil {
		d.written, d.asked = map[string]map[groupKind][]string{}, map[groupKind]bool{}
	}
	home := session.Home()
	if d.written[home] == nil {
		d.written[home] = session.searchDefinitions()
	}
	d.asked[wanted] = true
	return d.written[home][wanted], d.rendered[wanted]
}

// mostSearched bounds the wait where the search starts in something like a home folder.
const mostSearched = 50_000

// searchDefinitions reads the repository's YAML and packed charts. The step that asks does not come to rely on them all.
func (s *Session) searchDefinitions() map[groupKind][]string {
	files, index, seen := s.Files.Unwatched(), map[groupKind][]string{}, 0
	var add func(file *source.File)
	add = func(file *source.File) {
		switch extension := path.Ext(file.Name); {
		case file.IsArchive():
			for _, member := range file.Unpack().Members {
				add(member.File)
			}
		case extension != ".yaml" && extension != ".yml", !strings.Contains(file.Text(), definitionKind):
		case isTemplate(file): // it counts as it is rendered
		default:
			for _, one := range kube.DefinitionsIn(file) {
				key := groupKind{one.Group, one.Kind}
				index[key] = append(index[key], file.Name)
			}
		}
	}
	_ = files.Walk(s.Home(), func(name string, isDir bool) error { // what cannot be read leaves a kind listed as unchecked
		if seen++; seen > mostSearched {
			return fs.SkipAll
		}
		base := path.Base(name)
		_, isLink := files.Link(name)
		if isLink || strings.HasPrefix(base, ".") || base == "node_modules" || s.isSetApart(name) || isDir && files.IsDir(name+"/.git") && !s.leadsInto(name) {
			return fs.SkipDir
		}
		if !isDir && slices.Contains([]string{".yaml", ".yml", ".tgz"}, path.Ext(name)) {
			if file, err := files.File(name); err == nil {
				add(file)
			}
		}
		return nil
	})
	return index
}

var fixtureFolders = []string{"test", "tests", "testdata", "fixtures", "e2e", "examples"}

// isSetApart reports whether a name is excluded, or lies among fixtures, whose definitions are often old or cut down.
func (s *Session) isSetApart(name string) bool {
	for dir := name; dir != s.Home() && dir != path.Dir(dir); dir = path.Dir(dir) {
		if slices.Contains(fixtureFolders, path.Base(dir)) && !s.leadsInto(dir) {
			return true
		}
	}
	return s.Request.Excluding(name) != ""
}

// leadsInto reports whether the request is about something within a folder.
func (s *Session) leadsInto(dir string) bool {
	return slices.ContainsFunc(s.Folders(), func(name string) bool {
		_, inside := source.Relative(dir, path.Clean(name))
		return inside
	})
}

// LearnDefinitions takes in those that a first walk has rendered. It reports whether a second could end otherwise,
// and then forgets the deployments for which that holds.
func (w *Walk) LearnDefinitions(session *Session, result *Result) bool {
	if session.Kept == nil || !session.Kept.definitions.learn(session, result) {
		return false
	}
	rendered := session.Kept.definitions.rendered
	isOpen := func(list finding.List) bool {
		return slices.ContainsFunc(list.Unchecked, func(entry finding.Unchecked) bool {
			return rendered[groupKind{schema.Group(entry.Undefined.APIVersion), entry.Undefined.Kind}] != nil
		}) || slices.ContainsFunc(list.Findings, func(found *finding.Finding) bool { return strings.HasPrefix(found.Rule.Name, "kube-") })
	}
	w.steps.forget(func(step *Step) bool { return isOpen(step.List) })
	w.targets.forget(func(top *Deployment) bool { return isOpen(top.All) })
	return isOpen(result.List)
}

// learn reports whether a walk has rendered a new definition of a kind that was asked for.
func (d *definitions) learn(session *Session, result *Result) bool {
	rendered := map[groupKind][]kube.Found{}
	var all []*Deployment
	for _, top := range result.Targets {
		if len(d.asked) > 0 && !session.isSetApart(top.Target.Name) {
			all = slices.AppendSeq(all, top.Each())
		}
	}
	for _, found := range definitionsOf(all, maps.Clone(d.asked)) {
		one, known := found.by, found.known
		if key := (groupKind{known.Group, known.Kind}); !d.isWritten(session, known) {
			rendered[key] = withRival(rendered[key], kube.Found{Definition: known, Place: "the definition that " + finding.Code(one.Route) + " deploys"})
		}
	}
	d.rendered = rendered
	return len(rendered) > 0
}

func (d *definitions) isWritten(session *Session, known *schema.Definition) bool {
	return slices.ContainsFunc(d.written[session.Home()][groupKind{known.Group, known.Kind}], func(name string) bool {
		file, err := session.Files.Unwatched().File(name)
		return err == nil && slices.ContainsFunc(kube.DefinitionsIn(file), func(other *schema.Definition) bool { return other.Digest == known.Digest })
	})
}

func (d *definitions) hasRendered() bool { return len(d.rendered) > 0 }
