//go:build !nokustomize

package upgrade

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/reach"
	"leadline/core/internal/source"
)

// refusal is a setting without which a failure is gone.
type refusal struct {
	write
	failure *helm.Failure
}

// mend takes out the settings that a version refuses, and stands in for those that it lacks, so that it renders. The
// suspects are tried first. Failures that neither ends stay in the output.
func (v *version) mend(values table, isSuspect func(source.Path) bool) (table, []refusal, *output) {
	var refusals []refusal
	stuck, run := &output{}, v.render(values)
	for !v.work.isSpent() {
		next := slices.IndexFunc(run.failures, func(failure *helm.Failure) bool { return !stuck.has(failure) })
		if next < 0 {
			break
		}
		failure := run.failures[next]
		leaves := leavesOf(nil, values)
		// A switch only uncovers what is wrong behind it.
		slices.SortStableFunc(leaves, func(a, b write) int { return btoi(a.value == true) - btoi(b.value == true) })
		culprits := namedBy(failure, leaves)
		if culprits == nil {
			culprits = v.culprits(failure, values, slices.DeleteFunc(slices.Clone(leaves), func(one write) bool { return !isSuspect(one.path) }))
		}
		if culprits == nil && !v.standIn(failure, values) {
			if culprits = v.culprits(failure, values, leaves); culprits == nil {
				stuck.failures = append(stuck.failures, failure)
				continue
			}
		}
		for _, one := range culprits {
			values, refusals = without(values, one.path), append(refusals, refusal{one, failure})
		}
		run = v.render(values)
	}
	return values, refusals, run
}

// namedBy gives the settings that a schema refuses by their key or their type.
func namedBy(failure *helm.Failure, leaves []write) (named []write) {
	if failure.Violation == nil || len(failure.Path) == 0 {
		return nil
	}
	isOfAll := slices.Contains([]string{"additionalProperties", "type"}, failure.Violation.Keyword)
	for _, one := range leaves {
		if failure.Path.HasPrefix(one.path) || isOfAll && one.path.HasPrefix(failure.Path) {
			named = append(named, one)
		}
	}
	return named
}

// culprits finds, by halves, the fewest of some settings without which a failure is gone.
func (v *version) culprits(failure *helm.Failure, values table, leaves []write) []write {
	ends := func(sets ...[]write) bool {
		run := v.render(without(values, pathsOf(slices.Concat(sets...))...))
		// To stop earlier, for want of a value, is not to get past it.
		return !run.has(failure) && !slices.ContainsFunc(run.failures, func(other *helm.Failure) bool {
			return failure.Output != nil && other.Output != nil && other.Output.Name == failure.Output.Name && isRequired(other)
		})
	}
	var narrow func(gone, some []write) []write
	narrow = func(gone, some []write) []write {
		first, second := some[:len(some)/2], some[len(some)/2:]
		switch {
		case len(some) == 1 || v.work.isSpent():
			return some
		case ends(gone, first):
			return narrow(gone, first)
		case ends(gone, second):
			return narrow(gone, second)
		}
		first = narrow(slices.Concat(gone, second), first)
		return slices.Concat(first, narrow(slices.Concat(gone, first), second))
	}
	if len(leaves) == 0 || !ends(leaves) {
		return nil
	}
	return narrow(nil, leaves)
}

func isRequired(failure *helm.Failure) bool {
	return failure.Output.Err != nil && strings.HasPrefix(strings.TrimLeft(failure.Output.Err.Span().Text(), "( "), "required")
}

func pathsOf(writes []write) []source.Path {
	paths := make([]source.Path, len(writes))
	for i, one := range writes {
		paths[i] = one.path
	}
	return paths
}

// standIn looks for a value that is not set, and with which a failure is gone.
func (v *version) standIn(failure *helm.Failure, values table) bool {
	for _, path := range v.wantedBy(failure) {
		if !isEmpty(valueAt(helm.Overlay(v.reach.Defaults, values), path)) || slices.ContainsFunc(pathsOf(v.standIns), path.Equal) ||
			v.shapeAt(path).IsCollection() {
			continue
		}
		if v.standIns = append(v.standIns, write{path, "unset"}); !v.render(values).has(failure) {
			return true
		}
		v.standIns = v.standIns[:len(v.standIns)-1]
	}
	return false
}

// wantedBy lists the values that the schema's complaint, the failing statement, or the conditions around it, are about.
func (v *version) wantedBy(failure *helm.Failure) (paths []source.Path) {
	if failure.Stage == helm.StageSchema {
		paths = []source.Path{failure.Path}
	} else if failure.Stage == helm.StageExecute {
		at := failure.Output.Err.Span()
		for _, value := range v.reach.All() {
			if !finding.ShapeOf(valueAt(v.reach.Defaults, value.Path)).IsCollection() && slices.ContainsFunc(value.Readings(), func(read reach.Read) bool {
				return read.Statement != nil && isAround(read.Statement.Span(), at)
			}) {
				paths = append(paths, value.Path)
			}
		}
	}
	return slices.DeleteFunc(paths, func(path source.Path) bool { return !reach.IsOfKeys(path) })
}

// isAround reports whether a statement holds a place, or stands just above it, as the condition of a `fail` does.
func isAround(statement, at source.Span) bool {
	const near = 2
	return statement.File == at.File && statement.Start <= at.Start && at.Line()-statement.File.LineOf(statement.End) <= near
}
