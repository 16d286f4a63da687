package repo

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// Charts loads charts for one job. Where it returns nil, its List says why.
type Charts struct {
	finding.List
	Files *source.Workspace
	// Home is the folder whose charts/ stands in for chart repositories.
	Home    string
	Version *helm.Version
	Find    FindChart
	// Explain gives the finding for a chart that Helm cannot load.
	Explain func(*helm.Failure) *finding.Finding
	// StandsIn has a chart loaded though a dependency is not at hand, with helm.Absent in its place.
	StandsIn bool
	// Builds has a folder loaded as after `helm dependency build`, which holds to a lock file and is not recursive.
	Builds bool
	// Used holds the names of the folders and archives that were loaded.
	Used []string

	loading []string
}

// AsHelm loads a folder or an archive as helm template does, which looks for dependencies only in its charts/.
func (s *Charts) AsHelm(name string) *helm.Chart {
	loaded := s.load(s.Files, name)
	if loaded != nil {
		loaded = s.withFetched(name, loaded)
	}
	if loaded == nil || !s.StandsIn {
		return loaded
	}
	if failure := helm.MissingDependencies(loaded, s.Version); failure != nil {
		s.Add(s.Explain(failure))
		return s.completed(loaded, func(int, *helm.Dependency) *helm.Chart { return nil })
	}
	return loaded
}

// completed returns a copy of a chart with a subchart for each dependency that its charts/ lacks.
func (s *Charts) completed(loaded *helm.Chart, get func(index int, dependency *helm.Dependency) *helm.Chart) *helm.Chart {
	whole := *loaded
	var absent []*helm.Chart
	for i, dependency := range loaded.Metadata.Dependencies {
		if holds(loaded, &whole, dependency) {
			continue
		}
		if subchart := get(i, dependency); subchart != nil {
			whole.Subcharts = append(slices.Clip(whole.Subcharts), subchart)
		} else if !slices.ContainsFunc(absent, func(one *helm.Chart) bool { return one.Metadata.Name == dependency.Name }) {
			absent = append(absent, helm.Absent(dependency.Name))
		}
	}
	if len(absent) > 0 && !s.StandsIn {
		return nil
	}
	// They come last, since they fit every version.
	whole.Subcharts = slices.Concat(whole.Subcharts, absent)
	return &whole
}

// holds reports whether a dependency needs no download. Helm is content with any version that was there, but downloads
// one for each entry.
func holds(stored, whole *helm.Chart, dependency *helm.Dependency) bool {
	return slices.ContainsFunc(stored.Subcharts, func(has *helm.Chart) bool { return has.Metadata.Name == dependency.Name }) ||
		slices.ContainsFunc(whole.Subcharts, func(has *helm.Chart) bool {
			return has.Metadata.Name == dependency.Name && (dependency.Version == "" || dependency.Accepts(has.Metadata))
		})
}

// Folder loads a chart of the repository at root, with its dependencies. Where it is named is asked only after a failure.
func (s *Charts) Folder(root, dir string, named func() source.Span) *helm.Chart {
	if slices.Contains(s.loading, dir) {
		s.Add(finding.New(finding.BadInput, named(), "The chart %s depends on itself.", finding.Code(dir)))
		return nil
	}
	if link := s.linkOutside(root, dir); link != "" {
		s.Add(finding.New(finding.PathOutside, named(),
			"%s is a symbolic link that leads outside the repository, which Argo CD refuses.", finding.Code(link)))
		return nil
	}
	loaded := s.load(s.Files, dir)
	if loaded == nil {
		return nil
	}
	s.loading = append(s.loading, dir)
	defer func() { s.loading = s.loading[:len(s.loading)-1] }()
	if s.Builds && len(s.loading) == 1 && helm.MissingDependencies(loaded, s.Version) != nil {
		s.checkLock(dir, loaded)
	}
	return s.completed(loaded, func(i int, dependency *helm.Dependency) *helm.Chart {
		entry, _ := loaded.DependenciesFile.YAML().First().Nearest(source.Path{"dependencies", i})
		return s.dependency(root, dir, loaded, dependency, entry)
	})
}

func (s *Charts) checkLock(dir string, loaded *helm.Chart) {
	for _, name := range lockFiles {
		if lock, err := s.Files.File(path.Join(dir, name)); err == nil {
			if failure := helm.StaleLock(loaded, lock); failure != nil {
				s.Add(s.Explain(failure).Then(lock.YAML().First().Get("digest").Headline(), "the lock's digest of them"))
			}
			return
		}
	}
}

// asStored loads a local dependency as `helm dependency build` packs it: without those of its own that it does not hold.
func (s *Charts) asStored(dir string, top *helm.Chart) *helm.Chart {
	loaded := s.load(s.Files, dir)
	if loaded == nil {
		return nil
	}
	// Who lists it in the top chart too knows of this.
	known := *loaded
	for _, dependency := range top.Metadata.Dependencies {
		known.Subcharts = append(slices.Clip(known.Subcharts), helm.Absent(dependency.Name))
	}
	if failure := helm.MissingDependencies(&known, s.Version); failure != nil {
		s.Add(finding.New(finding.IgnoredSetting, failure.At,
			"This dependency of a dependency is not deployed: `helm dependency build` gets only those of the top chart. "+
				"List it there too, or keep it in %s.", finding.Code(path.Join(dir, "charts"))))
	}
	return loaded
}

func (s *Charts) dependency(root, dir string, parent *helm.Chart, dependency *helm.Dependency, entry *source.Node) *helm.Chart {
	at := entry.Headline()
	relative, isLocal := strings.CutPrefix(dependency.Repository, "file://")
	if dependency.Repository == "" {
		relative = "charts/" + dependency.Name
	} else if !isLocal {
		return s.Named(Locked(s.Files, dir, dependency), entry.Headline)
	}
	local, err := s.Files.Confine(root, path.Join(dir, relative))
	switch {
	case err != nil || path.IsAbs(relative):
		s.Add(finding.New(finding.PathOutside, at, "The dependency at %s lies outside the repository.", finding.Code(relative)))
	case !s.Files.IsFile(path.Join(local, "Chart.yaml")):
		s.Add(finding.New(finding.MissingPath, at, "The dependency %s has no chart at %s.", finding.Code(dependency.Name), finding.Code(local)))
	case s.Builds && s.linkOutside(root, local) == "":
		return s.asStored(local, parent)
	default:
		return s.Folder(root, local, entry.Headline)
	}
	return nil
}

type linkKey struct{ root, dir string }

func (s *Charts) linkOutside(root, dir string) string {
	if s.Files.Disk() == nil {
		return ""
	}
	return source.Offered(s.Files, linkKey{root, dir}, func(files *source.Workspace) (link string, _ []*source.File) {
		_ = files.Walk(dir, func(name string, _ bool) error { // Helm's loader reports what cannot be read
			if _, isLink := files.Link(name); isLink {
				if _, err := files.Confine(root, name); err != nil {
					link = name
					return fs.SkipAll
				}
			}
			return nil
		})
		return link, nil
	})
}

type loadKey struct {
	name    string
	version helm.Version
}

type loading struct {
	chart   *helm.Chart
	failure *helm.Failure
}

func (s *Charts) load(files *source.Workspace, name string) *helm.Chart {
	s.Used = append(s.Used, name)
	if files != s.Files {
		s.Files.Note(files.Loaded()...)
	}
	done := source.Offered(files, loadKey{name, *s.Version}, func(files *source.Workspace) (done loading, offered []*source.File) {
		if done.chart, done.failure = helm.Load(files, name, s.Version); done.chart != nil {
			for _, file := range done.chart.Files {
				if !strings.HasPrefix(file.Path, "crds/") && !strings.HasPrefix(file.Path, "requirements.") {
					offered = append(offered, file.File)
				}
			}
		}
		return done, offered
	})
	if done.failure != nil {
		s.Add(s.Explain(done.failure))
	}
	return done.chart
}

// Named loads a chart of a chart repository: from charts/NAME, from charts/NAME-VERSION.tgz, or through Find.
// A folder that holds another version is the last resort.
func (s *Charts) Named(ref finding.ChartRef, named func() source.Span) *helm.Chart {
	s.Files.Note(source.NewFile(ref.Name, ref.Repository+" "+ref.Name+" "+ref.Version, source.Argument))
	root := s.Home
	shelf, version := path.Join(root, "charts"), ""
	// A published chart holds its dependencies, so a folder that stands in for one gets them too.
	defer func(builds bool) { s.Builds = builds }(s.Builds)
	s.Builds = false
	dir, err := s.Files.Confine(root, path.Join(shelf, path.Base(ref.Name)))
	// A wrapper often has the name of the chart that it depends on.
	if err == nil && !slices.Contains(s.loading, dir) {
		version = s.versionIn(dir, path.Base(ref.Name))
	}
	if version != "" && fits(ref.Version, version) {
		return s.Folder(root, dir, named)
	}
	if archive := s.newestArchive(root, shelf, ref); archive != "" {
		return s.load(s.Files, archive)
	}
	fetched, name, err := s.Fetch(ref)
	what := strings.TrimSpace(fmt.Sprintf("The chart `%s` %s", ref.Name, ref.Version))
	switch {
	case err == nil:
		return s.load(fetched, name)
	case errors.Is(err, ErrNoSuchChart):
		s.Add(finding.New(finding.MissingPath, named(), "%s", err))
		return nil
	case version != "":
		s.Skip(what, fmt.Sprintf("`%s` stands in for it, though that is version %s", dir, version))
		return s.Folder(root, dir, named)
	}
	entry := finding.Unchecked{What: what, Why: err.Error(), Chart: ref}
	if errors.Is(err, fs.ErrNotExist) {
		entry.Why = fmt.Sprintf("it is not at hand: download it from %s, and save it as `charts/%s`", ref.Repository, archiveName(ref))
		entry.Needs = finding.NeedsChart
	}
	s.Unchecked = append(s.Unchecked, entry)
	return nil
}

// versionIn returns the version of the chart in a folder, or "" if there is none, or it only wraps the one named.
func (s *Charts) versionIn(dir, name string) string {
	file, err := s.Files.File(path.Join(dir, "Chart.yaml"))
	if err != nil {
		return ""
	}
	root := file.YAML().First()
	if slices.ContainsFunc(root.Get("dependencies").Items(), func(entry *source.Node) bool { return entry.Get("name").Value() == name }) {
		return ""
	}
	if version := root.Get("version"); version != nil && version.Text != "" {
		return version.Text
	}
	return "unknown"
}

func archiveName(ref finding.ChartRef) string {
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(ref.Version, "v")); err != nil {
		ref.Version = "VERSION"
	}
	return path.Base(ref.Name) + "-" + ref.Version + ".tgz"
}

// fits reports whether a version is the one wanted, or in the range.
func fits(wanted, version string) bool {
	constraint, err := semver.NewConstraint(wanted)
	parsed, invalid := semver.NewVersion(version)
	return wanted == "" || wanted == version || err == nil && invalid == nil && constraint.Check(parsed)
}

func (s *Charts) newestArchive(root, shelf string, ref finding.ChartRef) (name string) {
	var newest *semver.Version
	entries, _ := s.Files.List(shelf)
	for _, entry := range entries {
		rest, isOfChart := strings.CutPrefix(entry.Name, path.Base(ref.Name)+"-")
		version, isArchive := strings.CutSuffix(rest, ".tgz")
		parsed, err := semver.NewVersion(version)
		if !isOfChart || !isArchive || err != nil || !fits(ref.Version, version) || newest != nil && !parsed.GreaterThan(newest) {
			continue
		}
		if resolved, err := s.Files.Confine(root, path.Join(shelf, entry.Name)); err == nil {
			newest, name = parsed, resolved
		}
	}
	return name
}
