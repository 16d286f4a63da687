package argocd

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// missedRefresh finds a folder or a file that the Application is made from, and that manifest-generate-paths does not
// cover. Argo CD keeps the old manifests for a commit that changes nothing else.
func (r *run) missedRefresh() *finding.Finding {
	annotation := r.plan.App.Get("metadata", "annotations", argo.RefreshPathsKey)
	written := annotation.String()
	if strings.Trim(written, "; ") == "" || strings.Contains(written, "{") || r.plan.App.Get("spec", "sourceHydrator").Exists() {
		return nil
	}
	missed, paths := r.unwatched(written)
	if len(missed) == 0 {
		return nil
	}
	found := finding.New(finding.RefreshPath, annotation.At(),
		"`manifest-generate-paths` stands for %s, so Argo CD does not deploy a commit that changes only %s.",
		finding.Join(finding.Codes(paths), "and"), finding.Join(finding.Codes(missed), "or"))
	items := strings.FieldsFunc(written, func(char rune) bool { return strings.ContainsRune(";, \n", char) })
	for i, item := range items {
		if rooted := path.Join("/", item); !strings.HasPrefix(item, ".") && r.isInRepository(rooted) {
			items[i] = rooted
		}
	}
	meant := strings.Join(items, ";")
	if left, _ := r.unwatched(meant); len(left) < len(missed) {
		found.Message += " Paths are separated by `;`, and start at the source's `path` unless they begin with `/`."
		return found.Offer(finding.Restores("Change it to "+code(meant), yamledit.SetString(annotation, meant)))
	}
	return found.Offer(finding.Guess("Add what is missed", yamledit.SetString(annotation, strings.TrimRight(written, "; \n")+";/"+strings.Join(missed, ";/"))))
}

func (r *run) isInRepository(name string) bool {
	fixed, _, _ := strings.Cut(name[1:], "*")
	return slices.ContainsFunc(r.parts, func(p *part) bool { return p.Repository != nil && p.Repository.Has(path.Clean(fixed)) })
}

// unwatched returns the inputs that an annotation does not reach, and what it stands for, from the top of the repository.
func (r *run) unwatched(annotation string) (missed, paths []string) {
	var roots []string
	for _, p := range r.parts {
		if _, chart, _ := p.Chart(); chart != "" {
			continue
		}
		if repository, err := r.plan.RepositoryOf(p.Written); err == nil {
			roots = append(roots, repository.Dir)
		}
		for item := range strings.SplitSeq(annotation, ";") {
			if item = strings.TrimSpace(item); item == "" {
				continue
			} else if !path.IsAbs(item) {
				item = path.Join("/", p.Get("path").String(), item)
			}
			if item = path.Clean("." + item); !slices.Contains(paths, item) {
				paths = append(paths, item)
			}
		}
	}
	for _, p := range r.parts {
		for _, input := range p.watchable() {
			for _, root := range roots {
				name, inside := source.Relative(root, input)
				if inside && !slices.ContainsFunc(paths, func(watched string) bool { return p.reaches(root, watched, name) }) &&
					!slices.ContainsFunc(missed, func(other string) bool { return source.IsWithin(other, name) }) {
					missed = append(missed, name)
				}
			}
		}
	}
	return missed, paths
}

// watchable leaves out a chart that only stands in for one of a chart repository.
func (p *part) watchable() (inputs []string) {
	if p.Repository != nil && p.Type != "" && p.session.Files.IsDir(p.Dir) {
		inputs = append(inputs, p.Dir)
	}
	if p.Type == application.Kustomize {
		inputs = append(inputs, p.inputs...)
	}
	if p.release != nil {
		for _, values := range p.release.Files {
			if values.File.Role == source.Written && p.session.Files.IsFile(values.File.Name) {
				inputs = append(inputs, values.File.Name)
			}
		}
	}
	return inputs
}

// reaches reports whether a path or a pattern covers an input, or, if that is a folder, something that is in it.
func (p *part) reaches(root, watched, input string) bool {
	if source.IsWithin(watched, input) {
		return true
	}
	if !strings.ContainsAny(watched, "*?[") {
		name := path.Join(root, watched)
		return source.IsWithin(input, watched) && (p.session.Files.IsDir(name) || p.session.Files.IsFile(name))
	}
	steps, wanted := strings.Split(watched, "/"), strings.Split(input, "/")
	for i := range min(len(steps), len(wanted)) {
		if matches, _ := path.Match(steps[i], wanted[i]); !matches {
			return input == "."
		}
	}
	// A pattern is for files, and takes in no folder's content.
	fixed := path.Dir(watched[:strings.IndexAny(watched, "*?[")] + "x")
	return len(steps) >= len(wanted) && p.session.Files.IsDir(path.Join(root, fixed))
}
