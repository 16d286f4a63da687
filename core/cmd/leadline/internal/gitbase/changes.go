package gitbase

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"
)

// earlier is what a changed path was at the commit.
type earlier struct {
	isAbsent bool
	mode     fs.FileMode
	content  func() ([]byte, error)
}

// The modes of git's trees.
const (
	modeNone      = "000000"
	modeLink      = "120000"
	modeSubmodule = "160000"
)

// addChanges takes in how the checkout at a path of the tree differs from a commit.
func (t *Tree) addChanges(at, commit string) error {
	git := checkout(filepath.Join(t.top, at))
	folders, err := git.list("ls-tree", "-r", "-d", "--name-only", "-z", commit)
	if err != nil {
		return err
	}
	// Unlike `git diff`, this never writes the index.
	changes, err := git.list("diff-index", "--raw", "--no-renames", "--no-abbrev", "--ignore-submodules=none", "-z", commit, "--")
	if err != nil {
		return err
	}
	untracked, err := git.list("ls-files", "--others", "--exclude-standard", "-z")
	if err != nil {
		return err
	}
	flagged, err := t.flagged(git, at)
	if err != nil {
		return err
	}
	for _, name := range append(folders, ".") {
		t.folders[path.Join(at, name)] = true
	}
	for _, name := range untracked {
		t.set(path.Join(at, name), earlier{isAbsent: true})
	}
	// Where the index differs from the commit too, the later entry wins.
	for change := range slices.Chunk(append(flagged, changes...), 2) {
		fields, name := strings.Fields(strings.TrimPrefix(change[0], ":")), path.Join(at, change[1])
		if t.isLeftOut(name) {
			t.unseen = append(t.unseen, name)
			continue
		}
		switch mode, object := fields[0], fields[2]; mode {
		case modeNone:
			t.set(name, earlier{isAbsent: true})
		case modeSubmodule:
			t.addSubmodule(name, object)
		case modeLink:
			t.set(name, earlier{mode: fs.ModeSymlink, content: git.reader("blob", object)})
		default:
			// With the person's own filters, the file reads as their checkout of that commit would have it.
			t.set(name, earlier{content: git.reader("--filters", "--path="+change[1], object)})
			if err := t.hideStaleCharts(git, at, change[1]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c checkout) reader(args ...string) func() ([]byte, error) {
	return sync.OnceValues(func() ([]byte, error) {
		content, err := c.run(append([]string{"cat-file"}, args...)...)
		return []byte(content), err
	})
}

// addSubmodule shows one whose commit is not at hand as git does, so that nothing in it passes as unchanged.
func (t *Tree) addSubmodule(name, commit string) {
	if _, err := os.Lstat(filepath.Join(t.top, name, ".git")); err != nil || t.addChanges(name, commit) != nil {
		delete(t.folders, name)
		t.set(name, earlier{content: func() ([]byte, error) { return []byte("Subproject commit " + commit + "\n"), nil }})
	}
}

// hideStaleCharts leaves out the ignored files in charts/ if a file beside it names other dependencies than it did.
// They were downloaded for one state only, and would make both look alike.
func (t *Tree) hideStaleCharts(git checkout, at, name string) error {
	if !slices.Contains([]string{"Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"}, path.Base(name)) {
		return nil
	}
	var before, after struct{ Dependencies any }
	was, _ := t.changed[path.Join(at, name)].content()
	is, _ := os.ReadFile(filepath.Join(string(git), name))
	if _, _ = yaml.Unmarshal(was, &before), yaml.Unmarshal(is, &after); reflect.DeepEqual(before, after) { // the check reports what is broken
		return nil
	}
	ignored, err := git.ignoredIn(path.Join(path.Dir(name), "charts"))
	for _, name := range ignored {
		t.set(path.Join(at, name), earlier{isAbsent: true})
	}
	return err
}

func (t *Tree) set(name string, was earlier) {
	for t.changed[name] = was; name != "."; name = path.Dir(name) {
		if dir := path.Dir(name); t.below[dir] == nil {
			t.below[dir] = map[string]bool{}
		}
		t.below[path.Dir(name)][path.Base(name)] = true
	}
}
