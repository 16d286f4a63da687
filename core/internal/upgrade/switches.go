//go:build !nokustomize

package upgrade

import (
	"slices"
	"strings"

	"leadline/core/internal/helm"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

// switchesFor lists ways to turn on the branches in which a version reads a path, where the values leave them off.
func (v *version) switchesFor(path source.Path, values table) (ways [][]write) {
	const most = 3
	at := v.reach.At(path...)
	opener := opener{path: path, values: helm.Overlay(v.reach.Defaults, values)}
	var guards []*reach.Guard
	for _, landing := range at.Landings() {
		guards = append(guards, landing.Guard)
	}
	for _, read := range at.Readings() {
		guards = append(guards, read.Guard)
	}
	for _, guard := range append(guards, nil) {
		opener.needs = nil
		opener.openSubcharts(v.reach.Mounts)
		for ; guard != nil; guard = guard.Outer {
			opener.open(guard.Condition(), !guard.InElse)
		}
		isKnown := slices.ContainsFunc(ways, func(way []write) bool {
			return slices.EqualFunc(way, opener.needs, func(a, b write) bool { return a.path.Equal(b.path) })
		})
		if len(opener.needs) > 0 && !isKnown && len(ways) < most {
			ways = append(ways, opener.needs)
		}
	}
	return ways
}

// opener collects the booleans and the named choices that conditions ask for. It invents no other value.
type opener struct {
	path   source.Path
	values table
	needs  []write
}

func (o *opener) need(path source.Path, value any) {
	if reach.IsOfKeys(path) && !o.path.HasPrefix(path) && !path.HasPrefix(o.path) &&
		!slices.ContainsFunc(o.needs, func(one write) bool { return one.path.Equal(path) }) {
		o.needs = append(o.needs, write{path, value})
	}
}

func (o *opener) openSubcharts(mounts []*reach.Mount) {
	for _, parent := range mounts {
		for _, entry := range parent.Chart.Metadata.Dependencies {
			if entry == nil || !o.path.HasPrefix(parent.Prefix.With(entry.Key())) {
				continue
			}
			first, _, _ := strings.Cut(entry.Condition, ",")
			if condition, err := source.ParsePath(strings.TrimSpace(first)); err == nil && valueAt(o.values, parent.Prefix.With(condition...)) == false {
				o.need(parent.Prefix.With(condition...), true)
			}
		}
	}
}

func (o *opener) open(condition reach.Condition, wanted bool) {
	switch condition.Func {
	case "not", "empty":
		for _, operand := range condition.Args {
			o.open(operand, !wanted)
		}
	case "and", "or":
		o.openAny(condition.Args, wanted, (condition.Func == "and") == wanted)
	case "eq", "ne":
		if (condition.Func == "eq") == wanted && len(condition.Args) == 2 {
			o.choose(condition.Args[0], condition.Args[1])
			o.choose(condition.Args[1], condition.Args[0])
		}
	case "":
		for _, path := range condition.Paths {
			if valueAt(o.values, path) == !wanted {
				o.need(path, wanted)
			}
		}
	}
}

// openAny opens all operands, or else the first that can be, unless one needs nothing.
func (o *opener) openAny(operands []reach.Condition, wanted, all bool) {
	isOpen := func(operand reach.Condition) bool {
		return operand.Func == "" && slices.ContainsFunc(operand.Paths, func(path source.Path) bool {
			value := valueAt(o.values, path)
			return path.Equal(o.path) || (value != false && !isEmpty(value)) == wanted
		})
	}
	if !all && slices.ContainsFunc(operands, isOpen) {
		return
	}
	for _, operand := range operands {
		before := len(o.needs)
		if o.open(operand, wanted); !all && len(o.needs) > before {
			return
		}
	}
}

func (o *opener) choose(value, constant reach.Condition) {
	if len(value.Paths) == 1 && len(constant.Paths) == 0 && len(constant.Constants) == 1 && valueAt(o.values, value.Paths[0]) != constant.Constants[0] {
		o.need(value.Paths[0], constant.Constants[0])
	}
}
