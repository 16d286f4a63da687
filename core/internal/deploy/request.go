package deploy

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube/catalogue"
	"leadline/core/internal/repo"
	"leadline/core/internal/source"
)

// Request is core.Request, which documents the fields. One converts to the other, so they cannot drift apart.
type Request struct {
	Targets                                                           []string
	Root                                                              string
	ValueFiles, Set, SetString, SetJSON, SetFile, SetLiteral          []string
	ReleaseName, Namespace, KubeVersion                               string
	APIVersions, ShowOnly                                             []string
	IncludeCRDs, NoHooks, SkipTests, SkipSchemaValidation, IsUpgrade  bool
	HelmVersion                                                       string
	CRDs, SchemaLocations                                             []string
	ArgoCDVersion, Clusters, ArgoCDConfig, GeneratorData              string
	FluxVersion                                                       string
	Repos                                                             map[string]string
	Config, Baseline, Deployment                                      string
	Exclude, Ignore                                                   []string
	AllBranches                                                       bool
	MaskSecrets, SkipProofs, Whole, Follow, NamesFromRoot, NoBaseline bool
}

// InputFiles lists the files that a request gives as settings. None of them is a target.
func (r Request) InputFiles() []string {
	return slices.DeleteFunc(append(slices.Clone(r.ValueFiles), r.Clusters, r.ArgoCDConfig, r.GeneratorData), func(name string) bool { return name == "" })
}

// ForOthers returns the request in a home, without what it says of its own targets.
func (r Request) ForOthers(home string) Request {
	others := Request{
		Root: r.Root, KubeVersion: r.KubeVersion, APIVersions: r.APIVersions, HelmVersion: r.HelmVersion, CRDs: r.CRDs,
		ArgoCDVersion: r.ArgoCDVersion, Clusters: r.Clusters, ArgoCDConfig: r.ArgoCDConfig, GeneratorData: r.GeneratorData,
		FluxVersion: r.FluxVersion, SchemaLocations: r.SchemaLocations, Repos: repo.WithHome(r.Repos, home),
	}
	others.Repos[""] = home
	return others
}

// HasValues reports whether a request gives values to charts.
func (r Request) HasValues() bool {
	return len(r.ValueFiles)+len(r.Set)+len(r.SetString)+len(r.SetJSON)+len(r.SetFile)+len(r.SetLiteral) > 0
}

// Resolve returns the workspace's name for one that counts from the request's root.
func (r Request) Resolve(name string) string {
	if name == "" || path.IsAbs(name) || r.Root == "" {
		return name
	}
	return path.Join(r.Root, name)
}

// Resolved returns the request with the workspace's names in it. Root stays, for the names that come with a request.
func (r Request) Resolved() Request {
	if r.Root == "" {
		return r
	}
	for _, names := range []*[]string{&r.Targets, &r.ValueFiles, &r.CRDs, &r.Exclude} {
		*names = slices.Clone(*names)
		for i, name := range *names {
			(*names)[i] = r.Resolve(name)
		}
	}
	r.Clusters, r.ArgoCDConfig, r.GeneratorData = r.Resolve(r.Clusters), r.Resolve(r.ArgoCDConfig), r.Resolve(r.GeneratorData)
	r.Config, r.Baseline = r.Resolve(r.Config), r.Resolve(r.Baseline)
	r.SchemaLocations = slices.Clone(r.SchemaLocations)
	for i, location := range r.SchemaLocations {
		if catalogue.IsPath(location) {
			r.SchemaLocations[i] = r.Resolve(location)
		}
	}
	r.SetFile = slices.Clone(r.SetFile)
	for i, flag := range r.SetFile {
		r.SetFile[i] = strings.ReplaceAll(flag, "=", "="+r.Root+"/")
	}
	r.Repos = repo.WithHome(r.Repos, ".")
	for url, dir := range r.Repos {
		r.Repos[url] = r.Resolve(dir)
	}
	return r
}

// Validate refuses a request that cannot be run at all.
func (r Request) Validate(files *source.Workspace) error {
	filesOrFolders := slices.DeleteFunc(slices.Concat(r.Targets, r.CRDs), files.IsDir)
	for _, name := range append(filesOrFolders, r.InputFiles()...) {
		if _, err := Read(files, name); err != nil {
			return err
		}
	}
	for _, location := range r.SchemaLocations {
		if err := catalogue.Validate(location); err != nil {
			return err
		}
		if folder := catalogue.Folder(location); catalogue.IsPath(location) && !files.IsDir(folder) {
			return fmt.Errorf("cannot read the schemas in %s: there is no such folder", folder)
		}
	}
	if _, err := helm.ParseVersion(r.HelmVersion); err != nil {
		return err
	}
	for _, name := range r.Ignore {
		if err := finding.CheckRule(name); err != nil {
			return err
		}
	}
	for _, glob := range r.Exclude {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("%q is not a valid glob", glob)
		}
		if err := source.CheckBraces(glob); err != nil {
			return err
		}
	}
	return nil
}

// Excluding returns the first glob of Exclude that matches a name or a folder above it. None does for a target that the
// request names.
func (r Request) Excluding(name string) (glob string) {
	name, _, _ = strings.Cut(name, source.ArchiveSeparator)
	for _, glob := range r.Exclude {
		matches := func(name string) bool {
			return doublestar.MatchUnvalidated(path.Clean(glob)+"/**", path.Clean(name)) || doublestar.MatchUnvalidated(path.Clean(glob), path.Clean(name))
		}
		if matches(name) && !slices.ContainsFunc(r.Targets, matches) {
			return glob
		}
	}
	return ""
}

// Read returns a file that a caller has named, with an error in their terms.
func Read(files *source.Workspace, name string) (*source.File, error) {
	file, err := files.File(name)
	if failure, isOfPath := errors.AsType[*fs.PathError](err); isOfPath {
		return nil, fmt.Errorf("cannot read %s: %w", name, failure.Err)
	}
	return file, err
}
