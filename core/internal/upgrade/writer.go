//go:build !nokustomize

package upgrade

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// hindrance is why a rewrite is left to the person.
type hindrance string

const (
	inFlag      hindrance = "it is set by a flag"
	inParameter hindrance = "it is set by its path, in `parameters` or a `targetPath`, where only that path can be rewritten"
	protected   hindrance = "its file cannot be changed"
	spread      hindrance = "it is spread over several files"
	dependent   hindrance = "it works only once the other settings are carried too"
	entangled   hindrance = "the way in which it is written, as through an alias, a variable or a patch, does not allow it"
)

// writer makes rewrites one after another, each in all of its layers or in none.
type writer struct {
	files  *source.Workspace
	layers []*layer
	shares map[*rewrite][]share

	values map[*layer]table
	drafts map[*source.File]*yamledit.Draft
	flags  []source.Edit
	done   map[*rewrite]bool
}

// fork returns a writer that goes on from the same state.
func (w *writer) fork() *writer {
	forked := *w
	forked.values, forked.drafts, forked.done, forked.flags = map[*layer]table{}, map[*source.File]*yamledit.Draft{}, map[*rewrite]bool{}, slices.Clip(w.flags)
	for _, one := range w.layers {
		forked.values[one] = one.values
	}
	maps.Copy(forked.values, w.values)
	maps.Copy(forked.done, w.done)
	for file, draft := range w.drafts {
		forked.drafts[file] = new(*draft)
	}
	return &forked
}

func (w *writer) merged() (values table) {
	for _, one := range w.layers {
		values = helm.Overlay(values, w.values[one])
	}
	return values
}

func (w *writer) placeOf(found *rewrite) source.Span {
	for _, one := range w.layers {
		for _, at := range one.places(found.from[0]) {
			return at
		}
	}
	return source.Span{}
}

// make returns the writer after a rewrite. With some hindrance, it has made what it could in the files.
func (w *writer) make(found *rewrite) (*writer, hindrance) {
	if w.done[found] {
		return w, ""
	}
	next, left := w.fork(), hindrance("")
	expected, isFree := found.applyTo(w.merged())
	if !isFree {
		return w, obstacle(found, w.merged())
	}
	if w.shares[found] == nil {
		return w, w.mismatch(found)
	}
	next.done[found] = true
	for _, own := range w.shares[found] {
		values := next.values[own.layer]
		if next.values[own.layer], isFree = own.applyTo(values); !isFree {
			return w, obstacle(own.rewrite, values)
		}
	}
	if !isSame(next.merged(), expected) {
		return w, w.mismatch(found)
	}
	for _, own := range w.shares[found] {
		if own.root != nil {
			if why := next.inFile(own); why != "" {
				return w, why
			}
		} else if !next.inFlags(own) {
			left = inFlag
			if slices.ContainsFunc(own.places(own.from[0]), func(at source.Span) bool { return at.Outermost().Editable() }) {
				left = inParameter
			}
		}
	}
	return next, left
}

// obstacle names a setting that stays where a rewrite has to write.
func obstacle(found *rewrite, values table) hindrance {
	for _, leaf := range leavesOf(nil, without(values, found.from...)) {
		if _, isFree := found.applyTo(with(nil, leaf.path, leaf.value)); !isFree {
			return hindrance(code(leaf.path.String()) + " is in the way, and has to be changed with it")
		}
	}
	return dependent
}

// mismatch says why the layers would not merge to what was proved.
func (w *writer) mismatch(found *rewrite) hindrance {
	holders := 0
	for _, one := range w.layers {
		holders += btoi(slices.ContainsFunc(slices.Concat(found.from, pathsOf(found.writes)), func(path source.Path) bool {
			return isSet(w.values[one], path) || nullAbove(w.values[one], path) != nil
		}))
	}
	if holders > 1 {
		return spread
	}
	return entangled
}

func isSame(a, b table) bool { return len(a)+len(b) == 0 || reflect.DeepEqual(a, b) }

// inFlags renames parameters, which are flags that a file holds.
func (w *writer) inFlags(own share) bool {
	if !own.isMove() || len(own.switches) > 0 {
		return false
	}
	edits := own.renameFlags(own.from[0], own.writes[0].path)
	if len(edits) == 0 || !w.files.Permits(edits) {
		return false
	}
	w.flags = append(w.flags, edits...)
	return true
}

func (w *writer) inFile(own share) hindrance {
	at, isFound := siteOf(own.layer, own.from[0])
	if !isFound {
		return entangled
	}
	if outer := at.file.Whole().Outermost(); !outer.Editable() || outer.File.IsEncrypted() || !w.files.Permits([]source.Edit{{At: outer}}) {
		return protected
	}
	if w.drafts[at.file] == nil {
		w.drafts[at.file] = yamledit.NewDraft(at.file)
	}
	draft := w.drafts[at.file]
	present, rest, _ := at.read(draft)
	written := asWritten(own.rewrite, own.layer.values, present)
	if written == nil {
		return entangled
	}
	at.inWrittenOrder(written)
	expected, isFree := written.applyTo(present)
	aliases := draft.Aliases()
	at.edit(draft, written, present, func(path source.Path) bool { return w.isVacated(own.layer, path) })
	if len(written.writes) > 0 && draft.Aliases() < aliases {
		return entangled
	}
	values, restAfter, isValid := at.read(draft)
	// An edit of an anchor's map also makes the same rewrite wherever that is used.
	for other, shares := range w.shares {
		if len(shares) == 1 && !w.done[other] && shares[0].layer == own.layer && isSet(expected, other.from[0]) && !isSet(values, other.from[0]) {
			expected, _ = shares[0].applyTo(expected)
			w.values[own.layer], _ = shares[0].applyTo(w.values[own.layer])
			w.done[other] = true
		}
	}
	if !isFree || !isValid || !isSame(values, expected) || !reflect.DeepEqual(rest, restAfter) || !draft.Holds() {
		return entangled
	}
	return ""
}

// isVacated reports whether the rewrites take all settings out of a map.
func (w *writer) isVacated(one *layer, path source.Path) bool {
	values := with(nil, path, valueAt(one.values, path))
	for found := range w.shares {
		values = without(values, found.from...)
	}
	return !isSet(values, path)
}

// edits gives all that has been made, as it applies to the files of the workspace.
func (w *writer) edits() []source.Edit {
	edits := slices.Clone(w.flags)
	for _, draft := range w.drafts {
		edits = append(edits, draft.Edits()...)
	}
	edits, _ = deploy.Outermost(edits)
	slices.SortStableFunc(edits, func(a, b source.Edit) int { return compareSpans(a.At, b.At) })
	return edits
}

func compareSpans(a, b source.Span) int {
	if a.IsZero() || b.IsZero() {
		return btoi(a.IsZero()) - btoi(b.IsZero())
	}
	return cmp.Or(strings.Compare(a.File.Name, b.File.Name), a.Start-b.Start)
}
