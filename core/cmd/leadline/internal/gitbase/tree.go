package gitbase

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing/fstest"
)

// Tree is the disk with one checkout as it was at a commit. What git ignores, such as a downloaded chart, is as it is now.
type Tree struct {
	disk fs.FS
	// top is the checkout, and origin the folder that names count from. Both are absolute, and have no links.
	top, origin string
	// changed holds the files that differ, below the names in each folder that lead to them, and folders the commit's.
	changed map[string]earlier
	below   map[string]map[string]bool
	folders map[string]bool
	links   sync.Map
	// leftOut holds the files and folders that a sparse checkout lacks, unseen the changed files in them, and lacked the
	// names in them that were asked for.
	leftOut, lacked map[string]bool
	unseen          []string
	mutex           sync.Mutex
}

// Open shows the checkout at top as it was when HEAD left a revision. The disk takes absolute names.
func Open(disk fs.FS, origin, top, revision string) (*Tree, error) {
	t := &Tree{
		disk: disk, origin: origin, top: top, changed: map[string]earlier{}, below: map[string]map[string]bool{}, folders: map[string]bool{},
		leftOut: map[string]bool{}, lacked: map[string]bool{},
	}
	commit, err := checkout(top).forkPoint(revision)
	if err != nil {
		return nil, err
	}
	return t, t.addChanges(".", commit)
}

func (t *Tree) fromOrigin(within string) string {
	relative, _ := filepath.Rel(t.origin, filepath.Join(t.top, within)) // both are absolute
	return filepath.ToSlash(relative)
}

const maxLinks = 40

// resolve follows the commit's links. It gives a path from the top, or else an absolute one.
func (t *Tree) resolve(name string, followsLast bool) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(t.origin, name)
	}
next:
	for range maxLinks {
		within, err := filepath.Rel(t.top, name)
		if err != nil || !filepath.IsLocal(within) {
			return name
		}
		steps := strings.Split(filepath.ToSlash(within), "/")
		for i := range steps {
			if target := t.link(path.Join(steps[:i+1]...)); target != "" && (followsLast || i < len(steps)-1) {
				if !filepath.IsAbs(target) {
					target = filepath.Join(t.top, path.Join(steps[:i]...), target)
				}
				name = filepath.Join(target, path.Join(steps[i+1:]...))
				continue next
			}
		}
		return path.Join(steps...)
	}
	return name // a loop, as the disk will say
}

func (t *Tree) link(within string) string {
	if was, differs := t.changed[within]; differs && was.mode == fs.ModeSymlink {
		target, _ := was.content() // one that cannot be read is no link
		return string(target)
	} else if differs || t.below[within] != nil {
		return ""
	}
	target, known := t.links.Load(within)
	if !known {
		target, _ = os.Readlink(filepath.Join(t.top, within)) // what is no link gives none
		t.links.Store(within, target)
	}
	return target.(string)
}

// entry gives a path that has changes in it or below it, without its content. It is nil if the commit lacks it.
func (t *Tree) entry(within string) *fstest.MapFile {
	switch was, differs := t.changed[within]; {
	case t.folders[within]:
		return &fstest.MapFile{Mode: fs.ModeDir}
	case differs && !was.isAbsent:
		return &fstest.MapFile{Mode: was.mode}
	}
	return nil
}

func (t *Tree) differs(within string) bool {
	_, differs := t.changed[within]
	return differs || t.below[within] != nil
}

// at calls a function of package fs on the disk, or on the earlier state of a file.
func at[T any](t *Tree, name string, followsLast bool, call func(fs.FS, string) (T, error)) (none T, err error) {
	within := t.resolve(name, followsLast)
	if filepath.IsAbs(within) {
		return call(t.disk, within)
	}
	if t.isLeftOut(within) && (t.folders[within] || t.leftOut[within] || t.folders[path.Dir(within)]) {
		t.mutex.Lock()
		t.lacked[within] = true
		t.mutex.Unlock()
	}
	for above := within; above != "."; above = path.Dir(above) {
		if entry := t.entry(above); t.differs(above) && (entry == nil || above != within && !entry.Mode.IsDir()) {
			return none, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
		}
	}
	if !t.differs(within) {
		return call(t.disk, filepath.Join(t.top, within))
	}
	entry := t.entry(within)
	if !entry.Mode.IsDir() {
		if entry.Data, err = t.changed[within].content(); err != nil {
			return none, err
		}
	}
	return call(fstest.MapFS{"earlier": entry}, "earlier")
}

// Open implements fs.FS.
func (t *Tree) Open(name string) (fs.File, error) { return at(t, name, true, fs.FS.Open) }

// Stat implements fs.StatFS.
func (t *Tree) Stat(name string) (fs.FileInfo, error) { return at(t, name, true, fs.Stat) }

// Lstat implements fs.ReadLinkFS.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) { return at(t, name, false, fs.Lstat) }

// ReadLink implements fs.ReadLinkFS.
func (t *Tree) ReadLink(name string) (string, error) { return at(t, name, false, fs.ReadLink) }

// ReadDir implements fs.ReadDirFS.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := at(t, name, true, fs.ReadDir)
	within := t.resolve(name, true)
	if err != nil || !t.differs(within) {
		return entries, err
	}
	others := fstest.MapFS{}
	for base := range t.below[within] {
		if entry := t.entry(path.Join(within, base)); entry != nil {
			others[base] = entry
		}
	}
	entries, _ = fs.ReadDir(t.disk, filepath.Join(t.top, within)) // the folder may be gone
	earlier, err := others.ReadDir(".")
	return append(slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return t.below[within][entry.Name()] }), earlier...), err
}
