//go:build !nokustomize

package flux

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/nearby"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/project"
	"leadline/core/internal/repo"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// supply is the files of a source.
type supply struct {
	*flux.Artifact
	// doubt says why a path that is not among the files may be in the source all the same.
	doubt  string
	pinned bool
}

// source returns the object that a reference names. If it returns nil, the scope says why.
func (s *scope) source(reference source.Field, wanted id) *object {
	found, _ := s.find(wanted)
	if found != nil {
		return found
	}
	mistake := s.missing(reference, wanted)
	if mistake != nil && mistake.Severity == finding.Error {
		s.refusals.Add(mistake)
		return nil
	}
	s.remarks.Add(mistake)
	s.unknown("What "+s.title()+" deploys", wanted.title()+" is not among the files", finding.NeedsRepository)
	return nil
}

// supplyOf returns the files of a source, in which a path is wanted. If it returns nil, the scope says why.
func (s *scope) supplyOf(reference source.Field, wanted id, within string) *supply {
	if found, _ := s.find(wanted); found == nil && (s.cluster.isAssumed(wanted) || s.cluster.adrift && isSource(wanted.kind)) {
		given := s.supplyAt(s.topFor(within, wanted), "")
		if wanted.name != "flux-system" && s.cluster.topHolding(s.session.Files, wanted) == "" {
			given.doubt = wanted.title() + " is not among the files, and may be another repository"
		}
		return given
	}
	found := s.source(reference, wanted)
	switch {
	case found == nil:
		return nil
	case found.kind == flux.ArtifactGenerator:
		return s.generated(found, wanted.name)
	}
	url, ignore := found.Text("spec", "url"), found.Text("spec", "ignore")
	revision := cmp.Or(found.Text("spec", "ref", "commit"), found.Text("spec", "ref", "name"), found.Text("spec", "ref", "semver"),
		found.Text("spec", "ref", "tag"), found.Text("spec", "ref", "branch"))
	top := s.cluster.topHolding(s.session.Files, wanted)
	isMapped := slices.ContainsFunc(slices.Collect(maps.Keys(s.session.Request.Repos)), func(other string) bool { return other != "" && repo.Same(other, url) })
	switch {
	case isMapped:
	// A Kustomization that applies itself shows which source the files are, also in a fork or once they are pushed to a registry.
	case top != "" && (found.kind != flux.GitRepository || s.cluster.inputs[s.cluster.name] || s.cluster.starts[0].syncs):
		return s.supplyAt(top, ignore).of(found)
	case found.kind != flux.GitRepository || flux.IsUnknown(url):
		s.unknown("What "+s.title()+" deploys", "the files of "+found.title()+" are not at hand", finding.NeedsRepository)
		return nil
	}
	repository, err := repo.Find(s.session.Files, s.session.Request.Repos, url, revision)
	if err != nil {
		s.unknown("What "+s.title()+" deploys", err.Error(), finding.NeedsRepository)
		return nil
	}
	if own := s.cluster.ownURL(); repository.IsGuess && own != "" && !repo.Same(own, url) {
		s.unknown("What "+s.title()+" deploys", code(url)+" is another repository, and no checkout of it is given", finding.NeedsRepository)
		return nil
	}
	given := s.supplyAt(repository.Dir, ignore).of(found)
	if given.pinned = !repository.StandsFor(revision); given.pinned {
		given.doubt = found.title() + " is at " + code(revision) + ", and the files at hand are not"
	}
	return given
}

func (g *supply) of(found *object) *supply {
	if found.get("spec", "include").Exists() || found.get("spec", "recurseSubmodules").Bool() {
		g.doubt = found.title() + " takes in other repositories"
	}
	return g
}

func (s *scope) supplyAt(root, ignore string) *supply {
	hasPatterns := slices.ContainsFunc(s.cluster.fleet.ignoring, func(dir string) bool {
		return source.IsWithin(root, dir)
	})
	return &supply{Artifact: &flux.Artifact{Files: s.session.Files, Root: root, Ignore: ignore, HasPatterns: hasPatterns}}
}

// ownURL is that of the GitRepository from which a cluster applies its own start, or "".
func (c *cluster) ownURL() string {
	for _, u := range c.units {
		if found := c.own(u.refers(u.spec("sourceRef"), "")); u.parent == nil && found != nil && c.starts[0].syncs {
			return found.Text("spec", "url")
		}
	}
	return ""
}

// topHolding returns the folder that a source stands for, if a Kustomization at the top has it and its path is there.
func (c *cluster) topHolding(files *source.Workspace, wanted id) string {
	for _, u := range c.units {
		if u.parent != nil {
			break
		}
		within := u.spec("path").String()
		// Every folder has the path ".", which so shows nothing unless the Kustomization applies itself.
		if u.refers(u.spec("sourceRef"), "").fits(wanted) && (path.Clean("/"+within) != "/" || wanted.name == "flux-system") {
			if top := c.folderWith(files, within, wanted); top != "" {
				return top
			}
		}
	}
	return ""
}

// folderWith finds where a path starts. An artifact may be pushed from any folder on the way down to the cluster's.
func (c *cluster) folderWith(files *source.Workspace, within string, wanted id) string {
	top := c.fleet.home
	inner, _ := source.Relative(top, c.folder)
	for step := range strings.SplitSeq("./"+inner, "/") {
		if top = path.Join(top, step); files.IsDir(path.Join(top, path.Clean("/"+within))) {
			return top
		} else if wanted.kind == flux.GitRepository {
			break
		}
	}
	return ""
}

func (s *scope) topFor(within string, wanted id) string {
	for _, c := range append([]*cluster{s.cluster}, s.cluster.neighbours()...) {
		if top := c.topHolding(s.session.Files, wanted); top != "" && (c != s.cluster || !c.adrift) {
			return top
		}
	}
	return cmp.Or(s.cluster.folderWith(s.session.Files, within, wanted), s.session.Home())
}

func artifactOf(generator *object, name string) source.Field {
	for _, artifact := range generator.get("spec", "artifacts").Items() {
		if artifact.Get("name").String() == name {
			return artifact
		}
	}
	return source.Field{}
}

// generated follows an artifact whose folders are all copied from one folder of one source, and keep their names.
func (s *scope) generated(generator *object, name string) *supply {
	offsets := map[string]bool{}
	for _, copied := range artifactOf(generator, name).Get("copy").Items() {
		from, isFolder := strings.CutSuffix(strings.TrimSuffix(copied.Get("from").String(), "**"), "/")
		offset, keepsName := strings.CutSuffix(from, strings.TrimSuffix(strings.TrimPrefix(copied.Get("to").String(), "@artifact"), "/"))
		if !isFolder || !keepsName || strings.ContainsAny(from, "*?[{") || copied.Get("exclude").Exists() {
			offset = ""
		}
		offsets[offset] = true
	}
	for _, reference := range generator.get("spec", "sources").Items() {
		for offset := range offsets {
			alias, dir, _ := strings.Cut(offset, "/")
			wanted := (&resource{Field: generator.root()}).refers(reference, "")
			if len(offsets) > 1 || alias != "@"+reference.Get("alias").String() || !isSource(wanted.kind) {
				continue
			}
			given := s.supplyOf(reference, wanted, dir)
			if given != nil {
				given.Root = given.Join(dir)
			}
			return given
		}
	}
	s.unknown("What "+s.title()+" deploys", generator.title()+" rearranges the files, which leadline does not follow", "")
	return nil
}

// missingPath explains a path of a source that leads nowhere, unless the files at hand may not be the source's.
func (s *scope) missingPath(given *supply, field source.Field, what string, fits func(name string) bool) {
	files := s.session.Files
	guess := nearby.Search{Files: files, Root: given.Root, From: given.Root, Written: field.String(), Fits: fits}.Find()
	if !project.IsWhole(files, given.Root) {
		given.doubt = "the files of its source are not here; run leadline in a checkout, or add them"
	}
	if flux.IsUnknown(field.String()) {
		given.doubt = "it has a variable whose value is not in the files"
	}
	if given.doubt != "" && (guess.Name == "" || !guess.Certain) {
		s.unknown(code(field.String())+" of "+s.title(), given.doubt, finding.NeedsRepository)
		return
	}
	found := finding.New(finding.MissingPath, field.At(), "There is no %s %s in the source. The path starts at its top.", what, code(field.String()))
	found.Subject = field.String() // a variable may make it another in each cluster
	if guess.Name != "" {
		way := nearby.Way(given.Root, guess.Name)
		if strings.HasPrefix(field.String(), "./") {
			way = "./" + way
		}
		found.Message += finding.Suggest(way)
		found.Offer(finding.Restores("Change it to "+code(way), yamledit.SetString(field, way)).GuessIf(!guess.Certain || guess.Slip == nearby.Spelling))
	}
	s.refusals.Add(found)
}
