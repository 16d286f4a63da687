package main

import (
	"os"
	"path/filepath"

	"leadline/core/cmd/leadline/internal/report"
)

// forgeName names files as GitHub and GitLab do: from the top of the repository, and by their own path, not a link's.
// A file outside the repository keeps its name.
func (j *job) forgeName() report.Checkout {
	top, _ := filepath.EvalSymlinks(absolute(j.request.Repos[""])) // without it, no file lies inside
	here, _ := filepath.EvalSymlinks(absolute("."))
	return func(name string) (string, bool) {
		info, err := os.Stat(name)
		resolved := name
		if !filepath.IsAbs(name) {
			resolved = filepath.Join(here, name)
		}
		if err == nil {
			resolved, _ = filepath.EvalSymlinks(resolved) // it was just found
		}
		if within, err := filepath.Rel(top, resolved); err == nil && filepath.IsLocal(within) {
			name = filepath.ToSlash(within)
		}
		return name, err == nil && info.Mode().IsRegular()
	}
}
