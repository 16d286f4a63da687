package source

import (
	"maps"
	"slices"
)

// Watched returns a fork that remembers which files are read through it.
func (w *Workspace) Watched() *Workspace {
	fork := w.Fork()
	fork.watched, fork.shared = map[*File]bool{}, map[*Workspace]bool{}
	return fork
}

// HasRead reports whether a file was read through a Watched workspace.
func (w *Workspace) HasRead(name string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.ContainsFunc(slices.Collect(maps.Keys(w.watched)), func(file *File) bool { return file.Name == name })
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

// Offered runs a load, which returns the files that it has read only so that a template could ask for them.
func (w *Workspace) Offered(load func() []*File) {
	w.mutex.Lock()
	before := maps.Clone(w.watched)
	w.mutex.Unlock()
	offered := load()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, file := range offered {
		if w.watched[file] {
			w.watched[file] = before[file]
		}
	}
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
	reading := Reading{Noted: slices.Clone(w.noted), Suspected: slices.Clone(w.suspected), Shared: slices.Collect(maps.Keys(w.shared))}
	for file, isRead := range w.watched {
		if isRead {
			reading.Files = append(reading.Files, file)
		} else {
			reading.Offered = append(reading.Offered, file)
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
		return now != then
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
