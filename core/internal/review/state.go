// Package review compares two states of the files: what is new in the later one, and what it deploys differently.
package review

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
)

// State is one of the two.
type State struct {
	Session *deploy.Session
	// Result is the last walk.
	Result *deploy.Result

	// own and shared are set where the two requests name different targets: this one's, and the name that both get.
	own, shared string
	routes      map[string]*deploy.Deployment
	parents     map[*deploy.Deployment]*deploy.Deployment
	folders     map[string][]string
}

func (s *State) take(result *deploy.Result) {
	s.Result, s.routes, s.parents = result, map[string]*deploy.Deployment{}, map[*deploy.Deployment]*deploy.Deployment{}
	for one := range result.Each() {
		s.routes[s.alike(one.Route)] = one
		for _, below := range one.Below {
			s.parents[below] = one
		}
	}
}

// alike gives a route, or a name from the top of the repository, as it reads in both states.
func (s *State) alike(name string) string { return replaceStart(name, s.own, s.shared) }

func replaceStart(name, start, other string) string {
	if rest, has := strings.CutPrefix(name, start); has && start != "" && (rest == "" || strings.ContainsAny(rest[:1], "/! ")) {
		return other + rest
	}
	return name
}

// nameOf gives the name by which a file compares with the other state's.
func (s *State) nameOf(name string) string { return s.alike(s.Session.FromHome(name)) }

// local undoes nameOf.
func (s *State) local(name string) string {
	name = replaceStart(name, s.shared, s.own)
	if _, inside := source.Relative(".", name); !inside || s.Session.Files.MountOf(name) != "" {
		return name
	}
	return path.Join(s.Session.Home(), name)
}

// file takes a name from nameOf, and returns nil for one that this state lacks.
func (s *State) file(name string) *source.File {
	file, _ := s.Session.Files.File(s.local(name))
	return file
}

// below lists the files that Workspace.MayRead speaks of.
func (s *State) below(folder string) []string {
	if names, known := s.folders[folder]; known {
		return names
	}
	var names []string
	dir, ending, _ := strings.Cut(folder, "*")
	_ = s.Session.Files.Walk(path.Clean(dir), func(name string, isDir bool) error { // what cannot be listed is read by nobody
		if _, isLink := s.Session.Files.Link(name); isDir && (isLink || path.Base(name) == ".git") {
			return fs.SkipDir
		}
		if !isDir && strings.HasSuffix(name, ending) {
			names = append(names, s.nameOf(name))
		}
		return nil
	})
	if s.folders == nil {
		s.folders = map[string][]string{}
	}
	s.folders[folder] = names
	return names
}

// manifests names the YAML files of the whole repository.
func (s *State) manifests() []string {
	return slices.Concat(s.below(path.Join(s.Session.Home(), "*.yaml")), s.below(path.Join(s.Session.Home(), "*.yml")))
}
