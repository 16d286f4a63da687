package helm

import (
	"reflect"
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

	value any
}

// Origins returns every place that sets a path of the merged values, the winner first. For a map, those are all the
// places that write it or something in it.
func (r *Result) Origins(path source.Path) []Setting {
	if len(r.Scopes) == 0 {
		return r.userSettings(path)
	}
	settings := r.settingsAt(r.aliases(path))
	if value, found := path.In(r.Values); found {
		// The strongest place can lose: a global that is a map never replaces a subchart's scalar, nor the reverse.
		agrees := func(setting Setting) bool { return sameOutline(setting.value, value) }
		if !slices.ContainsFunc(settings, agrees) {
			settings = append(settings, r.settingsAt(r.sharedGlobals(path))...)
		}
		if winner := slices.IndexFunc(settings, agrees); winner > 0 {
			settings = slices.Concat(settings[winner:winner+1], settings[:winner], settings[winner+1:])
		}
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

func (r *Result) settingsAt(paths []source.Path) (settings []Setting) {
	for _, path := range paths {
		settings = append(settings, r.userSettings(path)...)
		settings = append(settings, r.defaultSettings(r.Scopes[0], path)...)
	}
	return settings
}

// sameOutline reports whether two values are both maps, both lists, or the same scalar.
func sameOutline(a, b any) bool {
	switch a.(type) {
	case map[string]any, []any:
		return reflect.TypeOf(a) == reflect.TypeOf(b)
	}
	return a == b
}

// sharedGlobals gives a deep global's path in every scope. See handDownGlobals for why any of them can feed it.
func (r *Result) sharedGlobals(path source.Path) (paths []source.Path) {
	const firstShared = 4 // global.a.b.c
	if rest := path[len(r.scopeAt(path).Prefix):]; len(rest) >= firstShared && rest[0] == globalKey {
		for _, scope := range r.Scopes {
			paths = append(paths, scope.Prefix.With(rest...))
		}
	}
	return paths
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
		value, sets := any(map[string]any(nil)), done.path.HasPrefix(path)
		if path.HasPrefix(done.path) {
			value, sets = path[len(done.path):].In(done.value)
		} else if sets && isIndex(done.path[len(path)]) {
			value = []any(nil)
		}
		// An index fills the list up to it with nulls.
		if last := len(path) - 1; !sets && last >= 0 && last < len(done.path) && isIndex(path[last]) && isIndex(done.path[last]) && done.path.HasPrefix(path[:last]) {
			item, exists := path.In(r.Values)
			value, sets = nil, exists && item == nil && path[last].(int) < done.path[last].(int)
		}
		if sets {
			settings = append(settings, Setting{File: done.at.File, At: done.at, Path: path, User: true, value: value})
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
	value, found := path.In(values)
	if !found {
		return nil
	}
	var settings []Setting
	for _, document := range slices.Backward(r.Job.Version.ValuesDocuments(file)) {
		if node := document.At(path...); node != nil && (len(path) > 0 || !node.IsEmpty()) {
			settings = append(settings, Setting{
				File: file, Node: node, At: node.Headline(), Path: path, User: scope == nil, Scope: scope, value: value,
			})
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
