package source

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Watched returns a fork that remembers which files are read through it.
func (w *Workspace) Watched() *Workspace {
	fork := w.Fork()
	fork.watched, fork.shared = map[*File]bool{}, map[*Workspace]bool{}
	return fork
}

// Note tells a Watched workspace of texts that the work takes from elsewhere: a fetched chart, another object's values.
func (w *Workspace) Note(files ...*File) {
	if w.watched != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.noted = append(w.noted, files...)
	}
}

// MayRead tells a Watched workspace that a program which we do not run may read the files below a folder. A last step
// such as "*.jsonnet" leaves out the others.
func (w *Workspace) MayRead(folders ...string) {
	if w.watched != nil {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.suspected = append(w.suspected, folders...)
	}
}

type loaded[T any] struct {
	result T
	// read holds the files that a load has used, and offers the others.
	read   map[*File]bool
	offers *Workspace
}

// Offered runs a load once for a key and a state of the files, which must not change any more. The load also returns the
// files that it has read only so that a template could ask for them.
func Offered[T any](w *Workspace, key any, load func(*Workspace) (T, []*File)) T {
	base := w.Unwatched()
	once, _ := base.loads.LoadOrStore(key, sync.OnceValue(func() loaded[T] {
		own, offers := base.Watched(), base.Watched()
		result, offered := load(own)
		for _, file := range offered {
			if own.watched[file] {
				offers.watched[file] = true
				delete(own.watched, file)
			}
		}
		offers.onlyOffers = true
		return loaded[T]{result, own.watched, offers}
	}))
	done := once.(func() loaded[T])()
	if w.takeOver(done.read); len(done.offers.watched) > 0 {
		w.Shares(done.offers)
	}
	return done.result
}

// takeOver tells a Watched workspace, and those that it watches, of files that were taken past them.
func (w *Workspace) takeOver(files map[*File]bool) {
	for base := w.Unwatched(); w != base; w = w.parent {
		w.mutex.Lock()
		maps.Copy(w.watched, files)
		w.mutex.Unlock()
	}
}

// isIdle reports whether a file that is only offered has no bearing on its chart.
func (f *File) isIdle() bool { return len(f.raw) <= MaxFileSize && !f.HasAction() }

type actionKey struct{}

// HasAction reports whether the file may be a template.
func (f *File) HasAction() bool {
	return Memo(f, actionKey{}, func() bool { return strings.Contains(f.raw, "{{") })
}

// Reading is what some work took from a Watched workspace.
type Reading struct {
	// Files were read, and Offered only offered. They are in no order.
	Files, Offered []*File
	// Noted and Suspected are what Note and MayRead were told.
	Noted     []*File
	Suspected []string
	// Shared are the workspaces of other work that it relies on.
	Shared []*Workspace
}

// Reading returns it as it is so far.
func (w *Workspace) Reading() Reading {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	reading := Reading{Files: slices.Collect(maps.Keys(w.watched)), Noted: slices.Clone(w.noted), Suspected: slices.Clone(w.suspected)}
	for other := range w.shared {
		if other.onlyOffers {
			reading.Offered = slices.AppendSeq(reading.Offered, maps.Keys(other.watched))
		} else {
			reading.Shared = append(reading.Shared, other)
		}
	}
	return reading
}

// Matches reports whether each file that was read through a Watched workspace is the same in this one. If this one is
// watched too, it has then read them all.
func (w *Workspace) Matches(watched *Workspace) bool {
	watched.mutex.Lock()
	files, shared := slices.Collect(maps.Keys(watched.watched)), slices.Collect(maps.Keys(watched.shared))
	watched.mutex.Unlock()
	return !slices.ContainsFunc(shared, func(other *Workspace) bool { return !w.Shares(other) }) && !slices.ContainsFunc(files, func(then *File) bool {
		now, _ := w.File(then.Name)
		return now != then && !(watched.onlyOffers && now != nil && now.isIdle() && then.isIdle())
	})
}

// Unwatched returns the workspace that this one watches, or else itself.
func (w *Workspace) Unwatched() *Workspace {
	for w.watched != nil && len(w.written) == 0 {
		w = w.parent
	}
	return w
}

// Shares is Matches for work that many rely on, and that has ended. The files are compared only once, so they must not
// change any more. A watched workspace then relies on them too, though it has not read them.
func (w *Workspace) Shares(watched *Workspace) bool {
	base := w.Unwatched()
	matches, known := base.matched.Load(watched)
	if !known {
		matches = base.Matches(watched)
		base.matched.Store(watched, matches)
	}
	for ; matches == true && w != nil; w = w.parent {
		if w.watched != nil {
			w.mutex.Lock()
			w.shared[watched] = true
			w.mutex.Unlock()
		}
	}
	return matches == true
}
