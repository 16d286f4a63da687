package report

import (
	"path"
	"slices"
	"strings"

	"leadline/core"
)

// Checkout gives a file's path from the top of the repository, which is how a forge names it. It gives "" for a name
// that is no file on the disk: a flag, a pipe, or something fetched.
type Checkout func(name string) string

// file returns the file that a forge can open for a location, and whether the lines count in that file.
// A member of an archive gives the archive.
func (c Checkout) file(at core.Location) (name string, exact bool) {
	if at.Rendered {
		return "", false
	}
	outer, _, packed := strings.Cut(at.File, "!/")
	name = c(outer)
	return name, name != "" && !packed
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
				if name := c(path.Join(input, within)); name != "" {
					return name, false
				}
			}
		}
	}
	return "", false
}
