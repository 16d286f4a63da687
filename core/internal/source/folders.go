package source

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
)

// Entry is a name in a folder.
type Entry struct {
	Name  string
	IsDir bool
}

// listing is a folder's entries in order of name. It is never changed.
type listing struct {
	entries []Entry
	err     error
}

func sorted(isDir map[string]bool, err error) *listing {
	listed := &listing{make([]Entry, 0, len(isDir)), err}
	for _, name := range slices.Sorted(maps.Keys(isDir)) {
		listed.entries = append(listed.entries, Entry{Name: name, IsDir: isDir[name]})
	}
	return listed
}

// folder is one in which something was written or removed.
type folder struct {
	// nested tells for each such name whether it is a folder too.
	nested map[string]bool
	// merged is those names over the listing below.
	below, merged *listing
}

// IsDir reports whether name is a folder.
func (w *Workspace) IsDir(name string) bool { return w.listing(path.Clean(name)).err == nil }

// List returns a folder's entries in order of name. Symbolic links count as what they lead to.
func (w *Workspace) List(dir string) ([]Entry, error) {
	listed := w.listing(path.Clean(dir))
	if listed.err != nil {
		return nil, listed.err
	}
	return slices.Clone(listed.entries), nil
}

func (w *Workspace) listing(dir string) (below *listing) {
	if w.parent != nil {
		below = w.parent.listing(dir)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.parent == nil {
		if w.listed[dir] == nil {
			w.listed[dir] = sorted(w.listDisk(dir))
		}
		below = w.listed[dir]
	}
	if w.folders == nil && len(w.written) > 0 {
		w.indexFolders()
	}
	own := w.folders[dir]
	if own == nil {
		return below
	}
	if own.below != below {
		own.below, own.merged = below, w.merge(dir, own.nested, below)
	}
	return own.merged
}

func (w *Workspace) merge(dir string, written map[string]bool, below *listing) *listing {
	isDir, err := map[string]bool{}, below.err
	for _, entry := range below.entries {
		isDir[entry.Name] = entry.IsDir
	}
	for name, nested := range written {
		if !nested && w.written[path.Join(dir, name)] == nil {
			delete(isDir, name)
		} else {
			isDir[name], err = nested, nil
		}
	}
	return sorted(isDir, err)
}

// indexFolders files each written name under its folders, so that a walk does not look at all of them for each folder.
func (w *Workspace) indexFolders() {
	w.folders = map[string]*folder{}
	for name, file := range w.written {
		for nested := false; path.Base(name) != ".." && name != "." && name != "/" && (file != nil || !nested); nested = true {
			dir, base := path.Dir(name), path.Base(name)
			if w.folders[dir] == nil {
				w.folders[dir] = &folder{nested: map[string]bool{}}
			}
			w.folders[dir].nested[base] = w.folders[dir].nested[base] || nested
			name = dir
		}
	}
}

func (w *Workspace) listDisk(dir string) (map[string]bool, error) {
	isDir := map[string]bool{}
	if w.disk == nil {
		if dir == "." {
			return isDir, nil
		}
		return isDir, &fs.PathError{Op: "open", Path: dir, Err: fs.ErrNotExist}
	}
	entries, err := fs.ReadDir(w.disk, dir)
	for _, entry := range entries {
		isDir[entry.Name()] = entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := fs.Stat(w.disk, path.Join(dir, entry.Name()))
			isDir[entry.Name()] = err == nil && info.IsDir()
		}
	}
	return isDir, err
}

// Walk calls visit for everything below dir, in order of name. Returning fs.SkipDir for a folder passes over it.
func (w *Workspace) Walk(dir string, visit func(name string, isDir bool) error) error {
	return w.walk(dir, 0, visit)
}

func (w *Workspace) walk(dir string, depth int, visit func(string, bool) error) error {
	if depth > MaxFolderDepth {
		return &fs.PathError{Op: "walk", Path: dir, Err: errors.New("folders nest too deeply; is a symbolic link looping?")}
	}
	entries, err := w.List(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name)
		err := visit(name, entry.IsDir)
		if err == nil && entry.IsDir {
			err = w.walk(name, depth+1, visit)
		}
		if err != nil && !errors.Is(err, fs.SkipDir) {
			return err
		}
	}
	return nil
}
