package helm

import (
	"slices"

	"leadline/core/internal/source"
)

// Setting is a place that sets a value.
type Setting struct {
	// File is a values file, or the file of a flag's text. Node is the value as written, and nil for a flag.
	File *source.File
	Node *source.Node
	At   source.Span
	// Path is where the value stands in that file or flag.
	Path source.Path
	// User is set for the job's own files and flags. For a chart's values.yaml, Scope is that chart.
	User  bool
	Scope *Scope
}

// Origins returns every place that sets a path of the merged values, the winner first. For a map, those are all the
// places that write it or something in it.
func (r *Result) Origins(path source.Path) []Setting {
	if len(r.Scopes) == 0 {
		return r.userSettings(path)
	}
	var settings []Setting
	for _, alias := range r.aliases(path) {
		settings = append(settings, r.userSettings(alias)...)
		settings = append(settings, r.defaultSettings(r.Scopes[0], alias)...)
	}
	type identity struct {
		at   source.Span
		user bool
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(settings, func(setting Setting) bool {
		key := identity{setting.At, setting.User}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// aliases gives the paths that feed a path, the strongest first: a global comes from every chart above.
func (r *Result) aliases(path source.Path) []source.Path {
	scope := r.scopeAt(path)
	rest := path[len(scope.Prefix):]
	paths := []source.Path{path}
	for len(rest) > 0 && rest[0] == globalKey && scope.Parent != nil {
		scope = scope.Parent
		paths = append(paths, scope.Prefix.With(rest...))
	}
	slices.Reverse(paths)
	return paths
}

func (r *Result) userSettings(path source.Path) []Setting {
	var settings []Setting
	for _, done := range slices.Backward(r.assignments) {
		sets := done.path.HasPrefix(path)
		if path.HasPrefix(done.path) {
			_, sets = path[len(done.path):].In(done.value)
		}
		if sets {
			settings = append(settings, Setting{File: done.at.File, At: done.at, Path: path, User: true})
		}
	}
	for _, file := range slices.Backward(r.Job.ValueFiles) {
		settings = append(settings, r.fileSettings(file, path, nil)...)
	}
	return settings
}

// defaultSettings looks in the values.yaml of a scope and of those below it, and then at what the scope imports.
func (r *Result) defaultSettings(scope *Scope, path source.Path) []Setting {
	if !path.HasPrefix(scope.Prefix) {
		return nil
	}
	own := path[len(scope.Prefix):]
	settings := r.fileSettings(scope.Chart.ValuesFile, own, scope)
	for _, child := range scope.Children {
		settings = append(settings, r.defaultSettings(child, path)...)
	}
	for _, link := range scope.instance.imports {
		if !own.HasPrefix(link.to) {
			continue
		}
		from := scope.Prefix.With(link.from...).With(own[len(link.to):]...)
		settings = append(settings, r.fileSettings(scope.Chart.ValuesFile, from[len(scope.Prefix):], scope)...)
		for _, child := range scope.Children {
			settings = append(settings, r.defaultSettings(child, from)...)
		}
	}
	return settings
}

func (r *Result) fileSettings(file *source.File, path source.Path, scope *Scope) []Setting {
	if file == nil || r.Job.omits(file, path) {
		return nil
	}
	// The decoded values say cheaply whether the file is worth parsing for positions.
	values, _ := readValues(file, r.Job.Version)
	if _, found := path.In(values); !found {
		return nil
	}
	var settings []Setting
	for _, document := range slices.Backward(r.Job.Version.ValuesDocuments(file)) {
		if node := document.At(path...); node != nil && (len(path) > 0 || !node.IsEmpty()) {
			settings = append(settings, Setting{File: file, Node: node, At: node.Headline(), Path: path, User: scope == nil, Scope: scope})
		}
	}
	return settings
}

// ValuesDocuments returns the documents of a values file that this release reads, the weakest first.
func (v *Version) ValuesDocuments(file *source.File) []*source.Node {
	documents := file.YAML().Documents
	return pick(v, documents[:min(1, len(documents))], documents)
}

// Assignments returns each path that a flag sets, in the order in which Helm applies them.
func (r *Result) Assignments() []Setting {
	settings := make([]Setting, len(r.assignments))
	for i, done := range r.assignments {
		settings[i] = Setting{File: done.at.File, At: done.at, Path: done.path, User: true}
	}
	return settings
}
