package gitbase

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// flagged gives the files that git is told not to look at, as changes of `diff-index`, which takes the index's word for
// them. It notes those that a sparse checkout leaves out.
func (t *Tree) flagged(git checkout, at string) (changes []string, err error) {
	entries, err := git.list("ls-files", "-v", "--stage", "-z")
	for _, entry := range entries {
		head, name, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(head)
		tag, mode, object := fields[0], fields[1], fields[2]
		if strings.EqualFold(tag, "S") && t.leaveOut(path.Join(at, name)) {
			continue
		}
		if tag == "S" || tag == strings.ToLower(tag) {
			changes = append(changes, strings.Join([]string{mode, mode, object}, " "), name)
		}
	}
	return changes, err
}

// leaveOut notes a file that is not on the disk, or the highest folder above it that is not.
func (t *Tree) leaveOut(name string) bool {
	if t.isLeftOut(name) {
		return true
	}
	missing := ""
	for ; name != "."; name = path.Dir(name) {
		if _, err := os.Lstat(filepath.Join(t.top, name)); err == nil {
			break
		}
		missing = name
	}
	if missing != "" {
		t.leftOut[missing] = true
	}
	return missing != ""
}

func (t *Tree) isLeftOut(name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if t.leftOut[name] {
			return true
		}
	}
	return false
}

// Unseen names, from the origin, the changed files that a sparse checkout leaves out, and that a deployment could read.
func (t *Tree) Unseen() (names []string) {
	for _, name := range t.unseen {
		isData := slices.Contains([]string{".yaml", ".yml", ".json", ".tpl", ".tgz", ".env"}, path.Ext(name)) && !strings.Contains("/"+name, "/.")
		if isData || t.leftOut[name] {
			names = append(names, t.fromOrigin(name))
		}
	}
	return names
}

// Lacked is an error if something was asked for that a sparse checkout leaves out, as both states then fail alike.
func (t *Tree) Lacked() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.lacked) == 0 {
		return nil
	}
	return fmt.Errorf("this checkout is sparse, and leaves out `%s`, which is needed. Add it with `git sparse-checkout add`, or run `git sparse-checkout disable`.",
		slices.Min(slices.Collect(maps.Keys(t.lacked))))
}
