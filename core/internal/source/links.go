package source

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// ErrOutside is the error for a path that leads out of the folder that it must stay in.
var ErrOutside = errors.New("the path leads outside the repository")

const maxLinks = 40

// Relative returns the way from the folder root down to name, and whether there is one. Both are clean.
func Relative(root, name string) (string, bool) {
	rest, inside := name, !path.IsAbs(name)
	switch {
	case root == name:
		return ".", true
	case root != ".":
		rest, inside = strings.CutPrefix(name, strings.TrimSuffix(root, "/")+"/")
	}
	return rest, inside && !climbs(rest)
}

// IsWithin reports whether a name is that of the folder root, or lies below it. Both are clean.
func IsWithin(root, name string) bool {
	_, inside := Relative(root, name)
	return inside
}

func climbs(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// Resolve returns the name of what a path from the folder root leads to, with symbolic links followed. It need not
// exist. The error is ErrOutside if the path, or a link on the way, leaves root; nothing out there is looked at.
func (w *Workspace) Resolve(root, relative string) (string, error) {
	reached, rest := ".", path.Clean(relative)
	for links := 0; rest != "."; {
		if climbs(rest) || path.IsAbs(rest) || links > maxLinks {
			return "", ErrOutside
		}
		step, after, _ := strings.Cut(rest, "/")
		if target, isLink := w.Link(path.Join(root, reached, step)); isLink {
			if target = strings.ReplaceAll(target, `\`, "/"); path.IsAbs(target) || strings.Contains(target, ":/") {
				return "", ErrOutside
			}
			reached, rest = ".", path.Join(reached, target, after)
			links++
			continue
		}
		reached, rest = path.Join(reached, step), path.Clean(after)
	}
	return path.Join(root, reached), nil
}

// Confine is Resolve for a name of the workspace. The root may lie above the current folder, as a row of "..".
func (w *Workspace) Confine(root, name string) (string, error) {
	for ; ; root = path.Dir(root) {
		if relative, inside := Relative(root, name); inside {
			return w.Resolve(root, relative)
		}
		if path.Base(root) != ".." {
			return "", ErrOutside
		}
	}
}

// Link returns what a symbolic link holds. A disk has links only if it is an fs.ReadLinkFS.
func (w *Workspace) Link(name string) (target string, isLink bool) {
	if w.disk == nil {
		return "", false
	}
	for w.parent != nil {
		w = w.parent
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	target, known := w.links[name]
	if !known {
		target, _ = fs.ReadLink(w.disk, name) // what is no link gives none
		w.links[name] = target
	}
	return target, target != ""
}
