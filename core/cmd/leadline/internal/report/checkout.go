package report

import (
	"path"
	"slices"
	"strings"

	"leadline/core"
)

// Checkout gives a file's path from the top of the repository, which is how a forge names it, and whether that file is
// on the disk. A flag, a pipe, and what is fetched or removed are not.
type Checkout func(name string) (path string, exists bool)

// path is for a name that is known to be, or to have been, a file of the repository.
func (c Checkout) path(name string) string {
	if strings.Contains(name, "!/") {
		return c.named(core.Location{Range: core.Range{File: name}}).File
	}
	name, _ = c(name)
	return name
}

// file returns the file that a forge can open for a location, and whether the lines count in that file.
// A member of an archive gives the archive.
func (c Checkout) file(at core.Location) (name string, exact bool) {
	if at.Rendered {
		return "", false
	}
	outer, _, packed := strings.Cut(at.File, "!/")
	if name, exists := c(outer); exists {
		return name, !packed
	}
	return "", false
}

// named renames a location for a reader who does not know the current directory.
func (c Checkout) named(at core.Location) core.Location {
	if name, _ := c.file(at); name != "" {
		outer, _, _ := strings.Cut(at.File, "!/")
		at.File = name + at.File[len(outer):]
	}
	return at
}

// anchor gives the file to show a finding on: that of its cause, or else one of its deployment.
func (c Checkout) anchor(found core.Finding, deployments []core.Deployment) (name string, exact bool) {
	if name, exact := c.file(found.Cause); name != "" {
		return name, exact
	}
	for _, deployment := range deployments {
		if !slices.Contains(found.Deployments, deployment.ID) {
			continue
		}
		for _, input := range deployment.Files {
			for _, within := range []string{"", "Chart.yaml", "kustomization.yaml", "kustomization.yml"} {
				if name, exists := c(path.Join(input, within)); exists {
					return name, false
				}
			}
		}
	}
	return "", false
}
