//go:build !nokustomize

package chartschema

import (
	"maps"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/mask"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl/static"
)

// node is what the schema says of one path.
type node struct {
	description string
	kind        kind
	keys        map[string]*node
	// items is for those of a list, and entries for the keys of a map that are not listed. Either may be nil.
	items, entries *node
	// closed is set if no other keys can be read, and anchors if those that usually hold YAML anchors are let in.
	closed, anchors bool
}

func (n *node) isBlank() bool {
	return n == nil || n.description == "" && n.kind == anything && len(n.keys) == 0 && n.items == nil && n.entries == nil && !n.closed
}

type builder struct {
	*reach.Analysis
	secrets *mask.Masker
	nodes   int
	// conditions are the values by which parents switch the chart off.
	conditions [][]string
}

// mostNodes bounds a schema. Past it, values are left as they are.
const mostNodes = 100_000

// setting is what the maps above a value say of it.
type setting struct {
	// samples are what the values files have there, as defaults or commented out. The schema admits them all.
	samples []any
	// handedOn is set within data that is written out whole.
	handedOn bool
	// shared is set where templates that we do not know may read keys too.
	shared bool
}

func (b *builder) root() *node {
	root := b.node(b.At(), setting{samples: []any{b.Defaults}})
	root.anchors = true
	for _, keys := range b.conditions {
		root.admit(keys)
	}
	return root
}

func (b *builder) isChart(path source.Path) bool {
	return slices.ContainsFunc(b.Mounts, func(mount *reach.Mount) bool { return mount.Prefix.Equal(path) })
}

func (b *builder) node(value *reach.Value, around setting) *node {
	made := &node{description: b.describe(value), keys: map[string]*node{}}
	isChart := b.isChart(value.Path)
	if b.nodes++; b.nodes > mostNodes || value.Repeats() {
		return made
	}
	if made.kind = kindOf(value, around); isChart {
		made.kind = structure
	}
	// Globals are for other charts too, and what tpl gets as its dot is for the person's own strings.
	around.shared = around.shared || value.Path.Key() == "global" && b.isChart(value.Path.Parent()) || value.IsDotOfTpl()
	around.handedOn = value.IsWhole()
	made.closed = (isChart || len(value.Keys()) > 0) && !around.shared && !value.IsWhole() && !value.IsCovered() && !value.TakesAnyKey()

	unlisted := b.addKeys(made, value, around)
	if isChart {
		b.addHelmsKeys(made, value)
	}
	// A computed key may be only some of those that are handed on.
	if value.TakesAnyKey() && !isChart && (value.Is(static.Ranged) || !value.IsWhole()) {
		b.addElements(made, value, around, unlisted)
	}
	return made
}

// addKeys lists the keys that are worth it, and returns the samples of the others.
func (b *builder) addKeys(made *node, value *reach.Value, around setting) (unlisted []any) {
	samples := map[string][]any{}
	for _, sample := range around.samples {
		entries, _ := sample.(map[string]any)
		for key, entry := range entries {
			samples[key] = append(samples[key], entry)
		}
	}
	for _, inner := range value.Below() {
		if key, isKey := inner.Path[len(inner.Path)-1].(string); isKey {
			samples[key] = append(samples[key], inner.Examples()...)
		}
	}
	named := value.Keys()
	for _, key := range slices.Sorted(maps.Keys(samples)) {
		inner, own := value.At(key), around
		own.samples = samples[key]
		isNamed := slices.Contains(named, key)
		switch {
		case key == "global" && len(value.Path) > 0 && b.isChart(value.Path):
			continue // a copy of the top chart's
		case !made.closed && !isNamed && !b.isWritten(inner):
			unlisted = append(unlisted, own.samples...)
			continue
		}
		child := b.node(inner, own)
		if around.handedOn && !isNamed && child.description == "" && (child.kind == scalar || child.kind == integer) {
			child.kind = anything // not worth a line
		}
		// What templates do with any key need not hold for one that they know by name, such as `enabled`.
		if isNamed && value.TakesAnyKey() && child.kind.isCollection() && !slices.ContainsFunc(own.samples, isCollection) {
			child = &node{description: child.description}
		}
		// In a map that is ranged over, a key needs its own entry even if that says nothing.
		if made.closed || value.TakesAnyKey() || !child.isBlank() {
			made.keys[key] = child
		}
	}
	return unlisted
}

func isCollection(sample any) bool {
	shape := finding.ShapeOf(sample)
	return shape == finding.Map || shape == finding.Sequence
}

// isWritten reports whether the top chart's own values.yaml has a value.
func (b *builder) isWritten(value *reach.Value) bool {
	entry := value.Declaration()
	return entry != nil && entry.Span.File == b.Mounts[0].Chart.ValuesFile
}

// addHelmsKeys admits what a chart is given as a subchart: the globals, and the usual key of a condition.
func (b *builder) addHelmsKeys(made *node, value *reach.Value) {
	for _, key := range []string{"global", "enabled"} {
		if made.keys[key] == nil && made.closed {
			made.keys[key] = &node{}
		}
	}
	if len(value.Path) == 0 && made.keys["global"] != nil && made.keys["global"].kind == anything {
		made.keys["global"].kind = collection{maps: true}.kind()
	}
}

func (b *builder) addElements(made *node, value *reach.Value, around setting, unlisted []any) {
	isList, isMap := false, len(made.keys) > 0
	for _, sample := range around.samples {
		items, holdsItems := sample.([]any)
		_, holdsKeys := sample.(map[string]any)
		unlisted, isList, isMap = append(unlisted, items...), isList || holdsItems, isMap || holdsKeys
	}
	around.samples = unlisted
	element := b.node(value.At(reach.Each), around)
	if element.isBlank() {
		return
	}
	// To say it for both would double the text, so the form that the chart does not show is left open.
	if !isList && !isMap {
		isMap = value.IsKeyed()
	}
	if isMap {
		made.entries = element
	}
	if isList || !isMap {
		made.items = element
	}
}
