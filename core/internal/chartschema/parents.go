//go:build !nokustomize

package chartschema

import (
	"cmp"
	"io/fs"
	"path"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/project"
	"leadline/core/internal/source"
)

// conditionsOn lists the keys that the charts around one test in its values, as `condition: cache.install` tests `install`.
func conditionsOn(session *deploy.Session, folder, name string) (conditions [][]string) {
	read := func(metadata string) {
		file, err := session.Files.File(metadata)
		if err != nil {
			return
		}
		data, _ := source.Decode(file.Text()) // a check of that chart reports what does not decode
		for _, dependency := range (source.Field{Value: data}).Get("dependencies").Items() {
			for condition := range strings.SplitSeq(dependency.Get("condition").String(), ",") {
				keys, isOwn := strings.CutPrefix(strings.TrimSpace(condition), cmp.Or(dependency.Get("alias").String(), name)+".")
				if isOwn && dependency.Get("name").String() == name {
					conditions = append(conditions, strings.Split(keys, "."))
				}
			}
		}
	}
	// Outside a checkout, the search may start below the parent that holds the chart.
	read(path.Join(folder, "../../Chart.yaml"))
	met := 0
	_ = session.Files.Walk(session.Home(), func(entry string, isDir bool) error { // what cannot be listed names no condition
		base := path.Base(entry)
		if met++; met > project.MaxEntries {
			return fs.SkipAll
		}
		if _, isLink := session.Files.Link(entry); isDir && (isLink || base[0] == '.' || base == "node_modules") {
			return fs.SkipDir
		}
		if base == "Chart.yaml" || base == "requirements.yaml" {
			read(entry)
		}
		return nil
	})
	return conditions
}

// admit lets a path through the closed maps on its way.
func (n *node) admit(keys []string) {
	if inner := n.keys[keys[0]]; inner != nil && len(keys) > 1 {
		inner.admit(keys[1:])
	} else if inner == nil && n.closed {
		n.keys[keys[0]] = &node{}
	}
}
