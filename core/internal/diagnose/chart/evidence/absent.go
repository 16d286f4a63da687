package evidence

import (
	"slices"
	"strconv"
	"strings"

	"leadline/core/internal/helm"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// absence is what the subcharts that are not at hand leave unknown.
type absence struct {
	// prefixes are their places in the values, and templates the names of those that need something of theirs.
	prefixes  []source.Path
	templates map[string]bool
}

func (c *Case) absent() *absence {
	if c.absence != nil {
		return c.absence
	}
	c.absence = &absence{templates: map[string]bool{}}
	for _, scope := range c.Result.Scopes {
		if !scope.Chart.IsAbsent() {
			continue
		}
		c.absence.prefixes = append(c.absence.prefixes, scope.Prefix)
		if scope.Dependency != nil && len(scope.Dependency.ImportValues) > 0 {
			c.absence.prefixes = append(c.absence.prefixes, scope.Parent.Prefix)
		}
	}
	if len(c.absence.prefixes) == 0 {
		return c.absence
	}
	for _, read := range c.Traced().Run.Reads() {
		// What the person has set is known, but a map may have more keys.
		_, isMap := read.Value.(map[string]any)
		if path, isData := read.Path(); isData && (read.Missing() || isMap) && c.absence.holds(path) {
			frame := read.Site.Frame
			for frame != nil && frame.Caller.Frame != nil {
				frame = frame.Caller.Frame
			}
			if frame != nil {
				c.absence.templates[frame.Name] = true
			}
		}
	}
	return c.absence
}

func (a *absence) holds(path source.Path) bool {
	return slices.ContainsFunc(a.prefixes, path.HasPrefix)
}

// IsUnknown reports whether an output depends on the defaults or the templates of a subchart that is not at hand.
func (c *Case) IsUnknown(output *helm.Output) bool {
	absent := c.absent()
	if output == nil || len(absent.prefixes) == 0 {
		return false
	}
	// An `index` that fails half way has read nothing yet.
	stopsAt := func(prefix source.Path) bool {
		return strings.Contains(output.Err.Span().Text(), strconv.Quote(prefix.Key()))
	}
	return absent.templates[output.Name] || output.Err != nil && (output.Err.Kind == tmpl.NoTemplate || slices.ContainsFunc(absent.prefixes, stopsAt))
}

// Failures returns those of a run that no absent subchart accounts for.
func (c *Case) Failures(result *helm.Result) []*helm.Failure {
	return slices.DeleteFunc(slices.Clone(result.Failures), func(failure *helm.Failure) bool {
		return c.IsUnknown(failure.Output) || failure.Stage == helm.StageSchema && c.absent().holds(failure.Path)
	})
}

// IsPartial reports whether a subchart is not at hand.
func (c *Case) IsPartial() bool {
	return slices.ContainsFunc(c.Uses().Charts, func(mount *reach.Mount) bool { return mount.Chart.IsAbsent() })
}

// IsForAbsent reports whether a path of the values is handed to a subchart that is not at hand.
func (c *Case) IsForAbsent(path source.Path) bool {
	return slices.ContainsFunc(c.Uses().Charts, func(mount *reach.Mount) bool {
		global := slices.Index(path, any("global"))
		return mount.Chart.IsAbsent() && (path.HasPrefix(mount.Prefix) || global >= 0 && mount.Prefix.HasPrefix(path[:global]))
	})
}
