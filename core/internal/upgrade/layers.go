//go:build !nokustomize

package upgrade

import (
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/helm"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

// layer is a document of a values file, or all of the flags.
type layer struct {
	values table
	root   *source.Node
	flags  []helm.Setting
	files  *source.Workspace
}

// layersOf lists them as Helm merges them, the weakest first.
func layersOf(files *source.Workspace, job helm.Job) (layers []*layer) {
	if job.Values != nil {
		layers = append(layers, &layer{values: job.Values, root: job.Chart.ValuesFile.YAML().First(), files: files})
	}
	for _, file := range job.ValueFiles {
		for _, root := range job.Version.ValuesDocuments(file) {
			data, _ := root.Decode() // Helm has read it
			layers = append(layers, &layer{values: entriesOf(data), root: root, files: files})
		}
	}
	flags, merged := &layer{flags: helm.Merge(job).Assignments()}, helm.UserValues(job)
	for _, flag := range flags.flags {
		path := flag.Path
		for len(path) > 0 && !reach.IsOfKeys(path) {
			path = path.Parent()
		}
		if len(path) > 0 {
			flags.values = with(flags.values, path, valueAt(merged, path))
		}
	}
	return append(layers, flags)
}

// places gives the spans that set a path in the layer.
func (l *layer) places(path source.Path) (spans []source.Span) {
	if node := l.root.At(path...); node != nil && isSet(l.values, path) {
		if at, isFound := siteOf(l, path); isFound && at.node(path) != nil {
			node = at.node(path)
		}
		return []source.Span{node.Entry()}
	}
	for _, flag := range l.flags {
		if isSet(l.values, path) && (flag.Path.HasPrefix(path) || path.HasPrefix(flag.Path)) {
			spans = append(spans, flag.At)
		}
	}
	return spans
}

// renameFlags gives the edits that move what flags set, or nil if one sets more than that.
func (l *layer) renameFlags(from, to source.Path) (edits []source.Edit) {
	for _, flag := range l.flags {
		name, _, _ := strings.Cut(flag.At.Text(), "=")
		switch {
		case flag.Path.HasPrefix(from) && !strings.HasPrefix(name, "{"):
			edits = append(edits, source.Edit{At: flag.At.File.Span(flag.At.Start, flag.At.Start+len(name)), Text: flagName(to.With(flag.Path[len(from):]...))})
		case from.HasPrefix(flag.Path), flag.Path.HasPrefix(from):
			return nil
		}
	}
	return edits
}

func flagName(path source.Path) (name string) {
	escape := strings.NewReplacer(`\`, `\\`, ".", `\.`, ",", `\,`, "=", `\=`, "[", `\[`)
	for i, step := range path {
		switch key, isKey := step.(string); {
		case !isKey:
			name += source.Path{step}.String()
		case i > 0:
			name += "." + escape.Replace(key)
		default:
			name = escape.Replace(key)
		}
	}
	return name
}

// share is what a rewrite does in one layer.
type share struct {
	*layer
	*rewrite
}

// shares spreads a rewrite over the layers that hold its settings, also where a later one overrides them: a file may
// be used without the others. It returns nil if the layers would not merge to what was proved.
func (s *study) shares(found *rewrite, layers []*layer) (all []share) {
	var merged table
	for _, one := range layers {
		merged = helm.Overlay(merged, one.values)
		own := &rewrite{from: slices.DeleteFunc(slices.Clone(found.from), func(path source.Path) bool { return !isSet(one.values, path) })}
		if len(own.from) == 0 {
			continue
		}
		if own.value = valueAt(one.values, own.from[0]); len(all) == 0 {
			own.switches = found.switches
		}
		isCopy := len(found.from) == 1 && !slices.ContainsFunc(found.writes, func(one write) bool { return !reflect.DeepEqual(one.value, found.value) })
		isWhole := !slices.ContainsFunc(found.from, func(path source.Path) bool { return !reflect.DeepEqual(valueAt(merged, path), valueAt(s.values, path)) })
		switch {
		case isCopy:
			for _, to := range found.writes {
				own.writes = append(own.writes, write{to.path, own.value})
			}
		case isWhole:
			own.writes = found.writes
		default:
			if own.writes = s.overridden(found, own.from[0], merged); own.writes == nil {
				return nil
			}
		}
		all = append(all, share{one, own})
	}
	return all
}

// overridden searches again for a rewrite's settings, as they are before the later layers.
func (s *study) overridden(found *rewrite, path source.Path, merged table) []write {
	values := without(s.values, found.from...)
	for _, from := range found.from {
		if value, has := from.In(merged); has {
			values = with(values, from, value)
		}
	}
	setting := write{path, valueAt(merged, path)}
	if again, _ := s.suppose(values, without(s.now, pathsOf(found.writes)...), setting); again != nil {
		return again.writes
	}
	return restored(found.writes, found.value, setting.value)
}
