package helm

import (
	"maps"

	"leadline/core/internal/source"
)

// globalKey holds the values that a chart hands down to all its subcharts.
const globalKey = "global"

// coalescer fills values from the defaults of a tree of charts.
type coalescer struct {
	version *Version
	// keepNulls leaves a null in place, where it would otherwise remove a default.
	keepNulls bool
	// mismatches are the subcharts whose key holds something other than a map. They go on with their defaults.
	mismatches []mismatch
	// work counts the values that were copied or merged. Past the limit, nothing more is.
	work, depth int
}

// maxMergeWork bounds merging, which aliases multiply, and which overlapping imports can make endless.
const maxMergeWork = 8_000_000

// enter charges for a map or a list, and reports whether it may be walked. Each call needs one of leave.
func (c *coalescer) enter(size int) bool {
	const emptySize = 4
	if c.depth++; c.depth > 2*source.MaxYAMLDepth {
		c.work = maxMergeWork
	}
	c.work += emptySize + size
	return !c.exhausted()
}

func (c *coalescer) leave() { c.depth-- }

func (c *coalescer) exhausted() bool { return c.work > maxMergeWork }

type mismatch struct {
	path  source.Path
	value any
}

// fill completes values in place.
func (c *coalescer) fill(values map[string]any, chart *instance, prefix source.Path) {
	if c.work += len(chart.defaults) + len(chart.children); c.exhausted() {
		return
	}
	c.fillDefaults(values, chart)
	for _, child := range chart.children {
		name := child.metadata.Name
		value, exists := values[name]
		own, isMap := value.(map[string]any)
		if !isMap {
			own = map[string]any{}
			values[name] = own
			if exists {
				c.mismatches = append(c.mismatches, mismatch{prefix.With(name), value})
			}
		}
		c.handDownGlobals(own, values)
		c.fill(own, child, prefix.With(name))
	}
}

func (c *coalescer) fillDefaults(values map[string]any, chart *instance) {
	strip := !c.keepNulls && c.version.has(stripsNullDefaults)
	for key, fallback := range chart.defaults {
		value, exists := values[key]
		entries, isMap := value.(map[string]any)
		fallbackEntries, fallbackIsMap := fallback.(map[string]any)
		switch {
		case !exists && (fallback != nil || !strip):
			values[key] = c.copy(fallback, strip)
		case exists && value == nil && !c.keepNulls:
			delete(values, key)
		case isMap && fallbackIsMap:
			// Nulls under a subchart's key wait for that subchart's own defaults.
			forChild := chart.child(key) != nil
			c.fillMap(entries, c.copyMap(fallbackEntries, strip && !forChild), c.keepNulls || forChild)
		}
	}
}

// copy copies a value. Stripping drops the nulls from its maps, but not from maps in lists.
func (c *coalescer) copy(value any, strip bool) any {
	switch value := value.(type) {
	case map[string]any:
		return c.copyMap(value, strip)
	case []any:
		defer c.leave()
		if !c.enter(len(value)) {
			return nil
		}
		return untyped(value, func(item any) any { return c.copy(item, false) })
	}
	return value
}

func (c *coalescer) copyMap(entries map[string]any, strip bool) map[string]any {
	defer c.leave()
	if !c.enter(len(entries)) {
		return map[string]any{}
	}
	copied := make(map[string]any, len(entries))
	for key, entry := range entries {
		if entry != nil || !strip {
			copied[key] = c.copy(entry, strip)
		}
	}
	return copied
}

// fillMap gives values what only fallbacks has, at every depth. It takes the fallbacks as they are, without a copy.
func (c *coalescer) fillMap(values, fallbacks map[string]any, keepNulls bool) {
	defer c.leave()
	if !c.enter(len(fallbacks)) {
		return
	}
	for key, fallback := range fallbacks {
		value, exists := values[key]
		entries, isMap := value.(map[string]any)
		fallbackEntries, fallbackIsMap := fallback.(map[string]any)
		switch {
		case !exists:
			values[key] = fallback
		case value == nil && !keepNulls && (fallback != nil || !c.version.has(keepsNullOverNull)):
			delete(values, key)
		case isMap && fallbackIsMap:
			c.fillMap(entries, fallbackEntries, keepNulls)
		}
	}
}

// handDownGlobals puts a parent's globals over a subchart's. Helm copies only two levels, so deeper maps are shared,
// and what a subchart adds to them shows in its parent and its siblings.
func (c *coalescer) handDownGlobals(child, parent map[string]any) {
	own, ownFits := globalsOf(child)
	inherited, inheritedFits := globalsOf(parent)
	if !ownFits || !inheritedFits {
		return
	}
	c.work += len(inherited)
	for key, value := range inherited {
		old, exists := own[key]
		oldEntries, wasMap := old.(map[string]any)
		entries, isMap := value.(map[string]any)
		switch {
		case isMap && (wasMap || !exists):
			c.work += len(entries)
			entries = maps.Clone(entries)
			c.fillMap(entries, oldEntries, true)
			own[key] = entries
		case !isMap && !wasMap:
			own[key] = value
		}
	}
	child[globalKey] = own
}

func globalsOf(values map[string]any) (globals map[string]any, fits bool) {
	value, exists := values[globalKey]
	if !exists {
		return map[string]any{}, true
	}
	globals, fits = value.(map[string]any)
	return globals, fits
}
