package gitbase

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

// Outdated names, from the origin, the ignored archives that were packed from a folder which has changed. Neither state
// may read them, or the change would not show.
func (t *Tree) Outdated() (names []string, err error) {
	git := checkout(t.top)
	for folder := range t.folders {
		if _, err := os.Stat(filepath.Join(t.top, folder, "charts")); err != nil {
			continue
		}
		var chart struct {
			Dependencies []struct{ Name, Repository string }
		}
		text, _ := os.ReadFile(filepath.Join(t.top, folder, "Chart.yaml"))
		_ = yaml.Unmarshal(text, &chart) // the check reports what is broken
		for _, dependency := range chart.Dependencies {
			if local, isLocal := strings.CutPrefix(dependency.Repository, "file://"); !isLocal || !t.differs(path.Join(folder, local)) {
				continue
			}
			ignored, err := git.ignoredIn(path.Join(folder, "charts"))
			if err != nil {
				return nil, err
			}
			for _, name := range ignored {
				if matches, _ := path.Match(dependency.Name+"-*.tgz", path.Base(name)); matches {
					names = append(names, t.fromOrigin(name))
				}
			}
		}
	}
	return names, nil
}

func (c checkout) ignoredIn(folder string) ([]string, error) {
	return c.list("ls-files", "--others", "--ignored", "--exclude-standard", "-z", "--", folder)
}
