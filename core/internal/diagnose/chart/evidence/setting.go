package evidence

import (
	"slices"
	"strings"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Setting is a place that sets a value, with the path that the value has among the merged ones.
type Setting struct {
	helm.Setting
	Merged source.Path
}

// IsMine reports whether the person can change the setting.
func (s *Setting) IsMine() bool { return s != nil && (s.User || s.At.Editable()) }

// Name returns the key as its own file has it.
func (s *Setting) Name() string { return s.Path.String() }

// Parent returns the setting of the map or list that holds this one, in the same file.
func (s *Setting) Parent() *Setting {
	if len(s.Path) < 2 || len(s.Merged) < 2 {
		return nil
	}
	parent := &Setting{Setting: s.Setting, Merged: s.Merged.Parent()}
	if parent.Path = s.Path.Parent(); s.Node != nil {
		root := s.Node
		for root.Parent != nil {
			root = root.Parent
		}
		if parent.Node = root.At(parent.Path...); parent.Node == nil {
			return nil
		}
		parent.At = parent.Node.Headline()
	}
	return parent
}

// Entries returns the settings that a map holds.
func (s *Setting) Entries() (entries []*Setting) {
	for _, node := range s.Node.Entries() {
		entry := &Setting{Setting: s.Setting, Merged: s.Merged.With(node.Name)}
		entry.Node, entry.At, entry.Path = node, node.Headline(), s.Path.With(node.Name)
		entries = append(entries, entry)
	}
	return entries
}

// Setting returns the place that decides a path, or nil. For a map, that is the strongest place that writes in it.
func (c *Case) Setting(path source.Path) *Setting {
	if origins := c.Result.Origins(path); len(origins) > 0 && len(path) > 0 {
		return &Setting{origins[0], path}
	}
	return nil
}

// SettingOf returns the place that set a traced value, or nil.
func (c *Case) SettingOf(value *tmpl.Trace) *Setting {
	if path, isData := value.Path(); isData && !value.Missing() {
		return c.Setting(path)
	}
	return nil
}

// Behind returns the person's setting that accounts for a path: the one that sets it, or else the one above it that
// keeps it from being set, which is a null, a scalar, or a list that has taken the place of the chart's.
func (c *Case) Behind(path source.Path) *Setting {
	_, exists := path.In(c.Result.Values)
	if setting := c.Setting(path); setting.IsMine() && (exists || c.ValueOf(setting) == nil) {
		return setting
	} else if exists {
		return nil
	}
	for above := path.Parent(); len(above) > 0; above = above.Parent() {
		setting := c.Setting(above)
		if setting == nil {
			continue
		}
		_, isMap := c.ValueOf(setting).(map[string]any)
		inList := slices.ContainsFunc(above, func(step any) bool { _, isIndex := step.(int); return isIndex })
		if setting.IsMine() && (!isMap || inList) {
			return setting
		}
		if isMap {
			return nil
		}
	}
	return nil
}

// ValueOf returns what a setting says, before it is merged with anything.
func (c *Case) ValueOf(setting *Setting) any {
	value, _ := setting.Merged.In(c.Result.Values)
	if setting.Node == nil {
		return value
	}
	switch node := setting.Node.Resolved(); node.Kind {
	case source.Map:
		if _, isMap := value.(map[string]any); !isMap {
			return map[string]any{}
		}
	case source.List:
		if _, isList := value.([]any); !isList {
			return []any{}
		}
	default:
		return node.Value()
	}
	return value
}

// Default returns the chart's own setting that another one overrides, or nil. An item of a list is compared with
// the first item of the default.
func (c *Case) Default(setting *Setting) *Setting {
	path := slices.Clone(setting.Merged)
	for i, step := range path {
		if _, isIndex := step.(int); isIndex {
			path[i] = 0
		}
	}
	for _, origin := range slices.Backward(c.Result.Origins(path)) {
		if !origin.User && origin.File != setting.File {
			return &Setting{origin, path}
		}
	}
	return nil
}

// Strength orders settings as Helm does when they meet: charts' own files, the job's files in order, then flags.
func (c *Case) Strength(setting *Setting) int {
	if setting.Node == nil {
		return len(c.Result.Job.ValueFiles)
	}
	return slices.Index(c.Result.Job.ValueFiles, setting.File)
}

// IsOwnDefault reports whether a setting is a chart's default for itself, and not one that overrides a subchart's.
func (c *Case) IsOwnDefault(setting *Setting) bool {
	return !setting.User && c.ScopeOf(setting.Merged) == setting.Scope
}

// ScopeOf returns the deepest enabled chart whose values hold a path.
func (c *Case) ScopeOf(path source.Path) *helm.Scope {
	deepest := c.Result.Scopes[0]
	for _, scope := range c.Result.Scopes {
		if path.HasPrefix(scope.Prefix) && len(scope.Prefix) > len(deepest.Prefix) {
			deepest = scope
		}
	}
	return deepest
}

// ScopeOfTemplate returns the chart that a template's name belongs to, or nil.
func (c *Case) ScopeOfTemplate(name string) *helm.Scope {
	for _, scope := range c.Result.Scopes {
		if strings.HasPrefix(name, scope.Dir+"/templates/") {
			return scope
		}
	}
	return nil
}

// Document is values that the person wrote.
type Document struct {
	Root *source.Node
	// Scope is set for a chart's values.yaml.
	Scope *helm.Scope
}

// Setting returns the setting that a node of the document is.
func (d Document) Setting(node *source.Node, path source.Path) *Setting {
	setting := helm.Setting{File: node.Span.File, Node: node, At: node.Headline(), Path: path, User: d.Scope == nil, Scope: d.Scope}
	if d.Scope == nil {
		return &Setting{setting, path}
	}
	return &Setting{setting, d.Scope.Prefix.With(path...)}
}

// Documents returns the values that the person can edit, the weakest first: those of unpacked charts, then the job's.
func (c *Case) Documents() []Document {
	var documents []Document
	seen := map[*source.File]bool{nil: true}
	add := func(file *source.File, scope *helm.Scope) {
		if seen[file] || scope != nil && !file.Editable() {
			return
		}
		seen[file] = true
		for _, root := range c.Result.Job.Version.ValuesDocuments(file) {
			if root.Kind == source.Map {
				documents = append(documents, Document{root, scope})
			}
		}
	}
	for _, scope := range slices.Backward(c.Result.Scopes) {
		add(scope.Chart.ValuesFile, scope)
	}
	for _, file := range c.Result.Job.ValueFiles {
		add(file, nil)
	}
	return documents
}

// Overrides returns each scalar, list and empty map with which the person overrides a chart, the weakest first.
func (c *Case) Overrides() []*Setting {
	var settings []*Setting
	for _, document := range c.Documents() {
		var walk func(node *source.Node, path source.Path)
		walk = func(node *source.Node, path source.Path) {
			entries := node.Entries()
			for _, entry := range entries {
				walk(entry, path.With(entry.Name))
			}
			if setting := document.Setting(node, path); len(entries) == 0 && len(path) > 0 && !c.IsOwnDefault(setting) {
				settings = append(settings, setting)
			}
		}
		walk(document.Root, nil)
	}
	return append(settings, c.Flags()...)
}

// Flags returns what the job's flags set.
func (c *Case) Flags() []*Setting {
	var settings []*Setting
	for _, setting := range c.Result.Assignments() {
		settings = append(settings, &Setting{setting, setting.Path})
	}
	return settings
}

// Plain returns settings as package helm knows them.
func Plain(settings []*Setting) []helm.Setting {
	plain := make([]helm.Setting, len(settings))
	for i, setting := range settings {
		plain[i] = setting.Setting
	}
	return plain
}
