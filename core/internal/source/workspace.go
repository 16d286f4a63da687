package source

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// Workspace is a set of files: those written to it, over an optional file system that is read on demand and once.
// It is safe for concurrent use.
type Workspace struct {
	// ReadOnly names the files that no fix may change. It may be nil, is set before first use, and holds for forks too.
	ReadOnly func(name string) bool

	disk   fs.FS
	parent *Workspace
	kept   *sync.Map
	// twin is another state of the same files, whose work on those that are the same is used here too.
	twin *Workspace

	mutex   sync.Mutex
	written map[string]*File // nil marks a removed file
	read    map[string]*File
	failed  map[string]error
	// stale holds what was read before the last Revert.
	stale map[string]*File
	// watched holds the files that a Watched workspace has given out, or with onlyOffers those that were Offered.
	watched    map[*File]bool
	onlyOffers bool
	// noted and suspected hold what Note and MayRead were told.
	noted     []*File
	suspected []string
	// shared holds the workspaces whose files it relies on too, matched the answers of Shares, and loads those of Offered.
	shared         map[*Workspace]bool
	matched, loads sync.Map
	// The disk's folders and links are read once, as its files are.
	listed map[string]*listing
	links  map[string]string
	// folders indexes written. It is nil until it is needed, and again once a file comes or goes.
	folders map[string]*folder
}

// NewWorkspace returns a workspace over disk, which may be nil. Names reach disk cleaned but otherwise as given, so
// it decides whether ".." and absolute paths are allowed.
func NewWorkspace(disk fs.FS) *Workspace {
	return &Workspace{
		disk: disk, kept: new(sync.Map), written: map[string]*File{}, read: map[string]*File{}, failed: map[string]error{},
		listed: map[string]*listing{}, links: map[string]string{},
	}
}

// Disk returns the file system under the workspace, or nil.
func (w *Workspace) Disk() fs.FS { return w.disk }

// Fork returns a workspace that shows the same files, and whose writes stay its own.
func (w *Workspace) Fork() *Workspace {
	return &Workspace{ReadOnly: w.ReadOnly, disk: w.disk, parent: w, kept: w.kept, written: map[string]*File{}}
}

// Snapshot returns a fork's files as they are now: later writes to the fork do not show in it.
func (w *Workspace) Snapshot() *Workspace {
	snapshot := w.parent.Fork()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	maps.Copy(snapshot.written, w.written)
	return snapshot
}

// On returns a fork's written files over another disk, which holds mostly the same files as its own.
func (w *Workspace) On(disk fs.FS) *Workspace {
	other := NewWorkspace(disk)
	other.kept, other.twin = w.kept, w.parent
	if m, connected := w.disk.(*mounts); connected {
		other.Connect(m.remotes)
	}
	fork := other.Fork()
	fork.written = w.overlay()
	return fork
}

// Write sets a file's content. Writing the same content again keeps the work that was done on it.
func (w *Workspace) Write(name, raw string) { w.put(NewFile(path.Clean(name), raw, Written)) }

type triedFiles = Cache[[2]string, *File]

// Try is Write for a content that other forks may try too. They then have one file, and so share the work on it.
func (w *Workspace) Try(name, raw string) {
	const treePerByte = 32
	w.put(Kept[triedFiles](w).Get([2]string{name, raw}, treePerByte*len(raw), func() *File { return NewFile(name, raw, Written) }))
}

func (w *Workspace) put(file *File) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if old := w.written[file.Name]; old == nil || old.raw != file.raw {
		w.written[file.Name] = file
		w.loads.Clear()
		if old == nil {
			w.folders = nil
		}
	}
}

// Remove takes a file out of the workspace.
func (w *Workspace) Remove(name string) {
	name = path.Clean(name)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.folders = nil
	w.loads.Clear()
	if w.disk == nil && w.parent == nil {
		delete(w.written, name)
	} else {
		w.written[name] = nil
	}
}

// Revert undoes the writing or removal of a file, and has all files of the disk read again when they are next needed.
// Those that are still the same keep the work that was done on them.
func (w *Workspace) Revert(name string) {
	if w.parent != nil {
		w.parent.Revert(name)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	delete(w.written, path.Clean(name))
	if w.stale == nil {
		w.stale = map[string]*File{}
	}
	maps.Copy(w.stale, w.read)
	clear(w.read)
	clear(w.failed)
	w.folders = nil
	clear(w.listed)
	clear(w.links)
	w.loads.Clear()
}

// File returns a file by name, which may lead into archives. The error for an absent one is fs.ErrNotExist.
func (w *Workspace) File(name string) (*File, error) {
	name = path.Clean(name)
	if cut := strings.LastIndex(name, ArchiveSeparator); cut >= 0 {
		if archive, err := w.File(name[:cut]); err == nil {
			return member(archive, name)
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	file, known := w.written[name]
	switch {
	case file != nil:
		return file, nil
	case !known && w.parent != nil:
		file, err := w.parent.File(name)
		if err == nil && w.watched != nil {
			w.watched[file] = true
		}
		return file, err
	case known || w.disk == nil:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case w.read[name] != nil || w.failed[name] != nil:
		return w.read[name], w.failed[name]
	}
	file = w.stale[name]
	delete(w.stale, name)
	data, err := fs.ReadFile(w.disk, name)
	if err != nil {
		w.failed[name] = err
		return nil, err
	}
	if w.twin != nil {
		file, _ = w.twin.File(name)
	}
	if file == nil || file.raw != string(data) {
		file = NewFile(name, string(data), Written)
		if w.MountOf(name) != "" {
			file.Role = Packed
		}
	}
	w.read[name] = file
	return file, nil
}

// AtHand returns a file that was written or has been read already, and otherwise nil. It never asks the disk.
func (w *Workspace) AtHand(name string) *File {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if file, known := w.written[path.Clean(name)]; known || w.parent == nil {
		return cmp.Or(file, w.read[path.Clean(name)])
	}
	return w.parent.AtHand(name)
}

// overlay returns the files that were written to this workspace and to those that it was forked from.
func (w *Workspace) overlay() map[string]*File {
	files := map[string]*File{}
	if w.parent != nil {
		files = w.parent.overlay()
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	maps.Copy(files, w.written)
	return files
}

// Loaded returns the files that were written or have been read so far, in no order.
func (w *Workspace) Loaded() []*File {
	files := map[string]*File{}
	for layer := w; layer != nil; layer = layer.parent {
		layer.mutex.Lock()
		maps.Copy(files, layer.read)
		layer.mutex.Unlock()
	}
	maps.Copy(files, w.overlay())
	return slices.DeleteFunc(slices.Collect(maps.Values(files)), func(file *File) bool { return file == nil })
}

// IsFile reports whether name is a file.
func (w *Workspace) IsFile(name string) bool {
	_, err := w.File(name)
	return err == nil
}
