package settings

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// The slips of this file are about the entries of `dependencies` in Chart.yaml.

// dependency is one of those, in a chart that is switched on.
type dependency struct {
	*source.Node
	parent *helm.Scope
	// prefix is where its values are meant to stand.
	prefix source.Path
}

func (d dependency) text(field string) string {
	if node := d.Get(field); node != nil {
		return node.Text
	}
	return ""
}

func (f *finder) dependencies() (all []dependency) {
	for _, scope := range f.Result.Scopes {
		for _, node := range scope.Chart.DependenciesFile.YAML().First().Get("dependencies").Items() {
			entry := dependency{Node: node, parent: scope}
			if entry.prefix = scope.Prefix.With(entry.text("alias")); entry.text("alias") == "" {
				entry.prefix = scope.Prefix.With(entry.text("name"))
			}
			all = append(all, entry)
		}
	}
	return all
}

func (f *finder) isOn(entry dependency) bool {
	return f.ScopeOf(entry.prefix).Prefix.Equal(entry.prefix)
}

func (f *finder) idleDependencyFields() {
	for _, entry := range f.dependencies() {
		if !entry.Span.Editable() {
			continue
		}
		if entry.Get("condition") != nil {
			f.condition(entry)
		} else if off := entry.Get("enabled"); off.Value() == false && f.isOn(entry) && entry.Get("tags") == nil {
			f.add(finding.New(finding.IgnoredValue, off.Headline(), "Helm ignores `enabled` here, so the subchart is on. Give it a `condition`, and set that value to `false`."))
		}
		for _, link := range entry.Get("import-values").Items() {
			f.imported(entry, link)
		}
	}
}

// condition finds paths that Helm cannot match: one after a space, or one written as in a template.
func (f *finder) condition(entry dependency) {
	node := entry.Get("condition")
	written := strings.Split(strings.TrimSpace(node.Text), ",")
	meant := make([]string, len(written))
	for i, text := range written {
		meant[i] = strings.TrimPrefix(strings.TrimLeft(strings.Trim(text, "{}- "), "$."), "Values.")
	}
	for i, text := range meant {
		path, why := under(entry.parent.Prefix, text), "A condition is a plain path, with no braces and no `.Values`"
		value, _ := path.In(f.Result.Values)
		decision, decides := value.(bool)
		switch {
		// The defaults of a subchart that is off are not among the values.
		case !decides && !slices.Contains(f.Uses().Declared(path, nil), any(false)):
			continue
		case text == written[i] || !decides:
			f.outvotedTag(entry, path)
			return
		case text == strings.TrimSpace(written[i]):
			if why = "Helm takes a space beside a comma for a part of the path"; decision == f.isOn(entry) {
				return
			}
		}
		found := finding.New(finding.MisspeltRead, node.Headline(), "%s, so this condition never reads %s.", why, code(text))
		mended := strings.Join(meant, ",")
		var covers []source.Span
		for _, origin := range f.Result.Origins(path) {
			found.Then(origin.At, "sets %s", code(origin.Path.String()))
			for setting := (&evidence.Setting{Setting: origin, Merged: path}); setting != nil && !f.Uses().At(setting.Merged...).IsRead(); setting = setting.Parent() {
				covers = append(covers, keyOf(setting))
			}
		}
		f.add(found.Offer(finding.RestoresOrKeeps(finding.Restores("Write "+code(mended), yamledit.SetValue(node, mended)))...), covers...)
		return
	}
}

func under(prefix source.Path, dotted string) source.Path {
	for key := range strings.SplitSeq(dotted, ".") {
		prefix = prefix.With(key)
	}
	return prefix
}

// outvotedTag finds a tag of the person's that does nothing, since a default decides the condition.
func (f *finder) outvotedTag(entry dependency, condition source.Path) {
	decider := f.Setting(condition)
	for _, tag := range entry.Get("tags").Items() {
		setting := f.Setting(source.Path{"tags", tag.Text})
		if setting == nil || !setting.User || decider == nil || decider.User || f.ValueOf(setting) != !f.isOn(entry) ||
			f.equalsDefault(setting) || f.changesOutput(true, setting) {
			continue
		}
		found := finding.New(finding.IgnoredValue, setting.At, "%s has no effect, as a condition wins over tags. Set %s instead.", code(setting.Name()), code(condition.String()))
		f.add(found.Then(entry.Get("condition").Headline(), "the condition").Then(decider.At, "decides it"))
	}
}

// imported finds an import of what is no map, and a setting of the person's that an import does not carry along.
func (f *finder) imported(entry dependency, link *source.Node) {
	child, parent := link.Get("child"), link.Get("parent")
	if child == nil || parent == nil {
		return
	}
	from, to := under(entry.prefix, child.Text), under(entry.parent.Prefix, parent.Text)
	value, _ := from.In(f.Result.Values)
	if _, isSet := to.In(f.Result.Values); !isSet && value != nil && finding.ShapeOf(value) != finding.Map {
		f.add(finding.New(finding.IgnoredValue, child.Headline(), "Helm imports only maps, and %s is %s. Import the map that holds it.", code(child.Text), finding.ShapeOf(value)))
		return
	}
	for _, setting := range f.Overrides() {
		if !setting.User || !setting.Merged.HasPrefix(from) {
			continue
		}
		copied := f.Setting(to.With(setting.Merged[len(from):]...))
		if copied == nil || copied.User || !f.IsOwnDefault(&evidence.Setting{Setting: copied.Setting, Merged: setting.Merged}) || f.equalsDefault(setting) || !f.wasRead(copied.Merged) {
			continue
		}
		found := finding.New(finding.IgnoredValue, setting.At, "`import-values` copies only defaults, so %s does not follow %s. Set it too.", code(copied.Merged.String()), code(setting.Name()))
		f.add(found.Then(child.Headline(), "the import").Then(copied.At, "the default that is copied"))
	}
}

// dependencyHint explains an unread key by the entry of the subchart that it is meant for. It reports whether it could.
func (f *finder) dependencyHint(found *finding.Finding, setting *evidence.Setting) bool {
	var aliases []string
	for _, entry := range f.dependencies() {
		name, alias := entry.text("name"), entry.Get("alias")
		stored := slices.IndexFunc(entry.parent.Chart.Subcharts, func(chart *helm.Chart) bool { return chart.Metadata.Name == name })
		switch {
		case alias != nil && setting.Merged.Equal(entry.parent.Prefix.With(name)):
			aliases = append(aliases, code(alias.Text))
			found.Then(alias.Headline(), "the subchart gets its name here")
		case alias != nil && setting.Merged.Equal(entry.prefix) && stored >= 0:
			found.Message += " Helm drops this alias, since `charts/` holds version " + code(entry.parent.Chart.Subcharts[stored].Metadata.Version) +
				", which the entry does not accept. Run `helm dependency update`."
			found.Then(alias.Headline(), "the alias")
			return true
		case setting.Merged.Parent().Equal(entry.prefix) && f.ValueOf(setting) == !f.isOn(entry) && len(f.Uses().Declared(setting.Merged, entry.parent.Chart.ValuesFile)) == 0:
			path := setting.Merged[len(entry.parent.Prefix):].String()
			found.Message += " A value switches a subchart only if it is the `condition` of its entry."
			if condition := entry.Get("condition"); condition != nil {
				found.Then(condition.Headline(), "the condition is another")
			} else {
				found.Then(entry.Headline(), "this entry has no condition")
			}
			found.Offer(finding.Guess("Make "+code(path)+" the condition", yamledit.Set(entry.Node, "condition", path)))
			return true
		}
	}
	if aliases != nil {
		found.Message += " A subchart with an alias takes its values from that: here " + finding.Join(aliases, "and") + "."
	}
	return aliases != nil
}
