// Package application works out what Argo CD's repo-server does with an Application: which tool renders each source,
// from which files, and how the result is marked. Running the tools is left to the caller.
package application

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/finding"
	"leadline/core/internal/identify"
	"leadline/core/internal/repo"
	"leadline/core/internal/source"
)

// Type is the tool that renders a source, by the name of its field.
type Type string

// The types. A source that gives no manifests here has none.
const (
	Helm      Type = "helm"
	Kustomize Type = "kustomize"
	Directory Type = "directory"
	Plugin    Type = "plugin"
)

// Setting is the world around an Application.
type Setting struct {
	Files  *source.Workspace
	Repos  map[string]string
	Config Config
	// OwnURLs gives those that the files show themselves to be at, for a folder without git remotes.
	OwnURLs func() []string
}

// Plan is an Application with its sources resolved.
type Plan struct {
	Setting
	App      *argo.Object
	Instance string
	Sources  []*Source
}

// Source is one source of an Application.
type Source struct {
	// Field is the source with its override files applied, and Written the source as the Application has it.
	source.Field
	Written   source.Field
	Overrides []Override
	Plan      *Plan
	Type      Type
	// ByPlugin is set if a plugin renders the source. Type is then the tool that its folder suggests.
	ByPlugin bool
	// ChartBelowURL makes an oci:// source stand for the chart that it was meant to name.
	ChartBelowURL bool
	// Repository stands in for the repoURL of a git source, and Dir is its path in the workspace.
	Repository *repo.Repository
	Dir        string
	Problems   []Problem
	Unchecked  []finding.Unchecked
}

// ProblemKind is a reason for which Argo CD renders nothing.
type ProblemKind uint8

// The kinds of problem.
const (
	Invalid      ProblemKind = iota // the message says it all
	NoPath                          // the source's path is not a folder
	Outside                         // a path leaves the repository
	TwoTypes                        // Field and Other both name a tool
	UnknownRef                      // a path starts with a $name that no source has
	NoFile                          // a values file or a file parameter does not exist
	NoGlobMatch                     // a pattern among the values files matches nothing
	BadFile                         // File is not YAML or JSON
	NotAManifest                    // the document At has no kind
	OverLimit                       // the message names one of ours
)

// Problem is something for which Argo CD refuses a source.
type Problem struct {
	Kind         ProblemKind
	Field, Other source.Field
	// File and At place a problem that is not in the Application.
	File *source.File
	At   source.Span
	// Location is where a missing file was looked for.
	Location *Location
	// Upstream is what Argo CD says.
	Message, Upstream string
}

// Resolve finds the folder and the type of each source.
func Resolve(setting Setting, app *argo.Object) *Plan {
	plan := &Plan{Setting: setting, App: app, Instance: setting.Config.InstanceName(app)}
	fields := app.Get("spec", "sources").Items()
	if dry := app.Get("spec", "sourceHydrator", "drySource"); dry.Exists() {
		fields = []source.Field{dry}
	} else if single := app.Get("spec", "source"); len(fields) == 0 && single.Exists() {
		fields = []source.Field{withoutEmptyTools(single)}
	}
	for _, field := range fields {
		plan.Sources = append(plan.Sources, &Source{Field: field, Written: field, Plan: plan})
	}
	for _, one := range plan.Sources {
		if one.validate(); len(one.Problems) == 0 {
			one.resolve()
		}
	}
	return plan
}

// HasSeveral reports whether the Application uses `sources`, even for only one.
func (p *Plan) HasSeveral() bool { return len(p.App.Get("spec", "sources").Items()) > 0 }

// Namespace is the destination's.
func (p *Plan) Namespace() string { return p.App.Get("spec", "destination", "namespace").String() }

// withoutEmptyTools does what the controller does to `source`, and forgets to do to `sources`.
func withoutEmptyTools(field source.Field) source.Field {
	modifiers := []string{
		"forceCommonLabels", "forceCommonAnnotations", "commonAnnotationsEnvsubst", "labelWithoutSelector",
		"labelIncludeTemplates", "jsonnet",
	}
	kept := source.Clone(field.Map())
	for _, tool := range []Type{Helm, Kustomize, Directory} {
		says := func(entry source.Field) bool {
			return !slices.Contains(modifiers, entry.Path.Key()) || len(entry.Map()) > 0
		}
		if !slices.ContainsFunc(field.Get(string(tool)).Entries(), says) {
			delete(kept, string(tool))
		}
	}
	field.Value = kept
	return field
}

func (s *Source) refuse(kind ProblemKind, field source.Field, upstream string) *Problem {
	s.Problems = append(s.Problems, Problem{Kind: kind, Field: field, Upstream: upstream})
	return &s.Problems[len(s.Problems)-1]
}

func (s *Source) invalid(field source.Field, upstream, format string, args ...any) {
	s.refuse(Invalid, field, upstream).Message = fmt.Sprintf(format, args...)
}

func (s *Source) skip(what, why string) {
	s.Unchecked = append(s.Unchecked, finding.Unchecked{What: what, Why: why})
}

// skipForRepository is skip for an error of repo.Find.
func (s *Source) skipForRepository(what string, err error) {
	s.Unchecked = append(s.Unchecked, finding.Unchecked{What: what, Why: err.Error(), Needs: finding.NeedsRepository})
}

func (s *Source) validate() {
	ref, isRef := s.Get("ref"), s.Plan.HasSeveral() && s.Get("ref").Exists()
	if !s.Get("path").Exists() && !s.Get("chart").Exists() && !isRef && !s.IsOCI() {
		s.invalid(s.Get("path"), "spec.source.repoURL and either spec.source.path or spec.source.chart are required",
			"This source has neither a `path` nor a `chart`, so Argo CD refuses the Application. For the top of a git repository, "+
				"write `path: .`.")
	}
	if s.Get("chart").Exists() && !s.Get("targetRevision").Exists() {
		s.invalid(s.Get("chart"), "spec.source.targetRevision is required if the manifest source is a helm chart",
			"A source with a `chart` needs a `targetRevision`: the chart's version, or a range such as `1.*`.")
	}
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	switch {
	case !isRef:
	case strings.Trim(ref.String(), allowed) != "":
		s.invalid(ref, "sources.ref "+ref.String()+" cannot contain any special characters except '_' and '-'",
			"A `ref` may hold only letters, digits, `_` and `-`, which %s does not. The `$` belongs only where the ref is "+
				"used.", finding.Code(ref.String()))
	case s.Plan.Referenced(ref.String()) != s:
		s.invalid(ref, "invalid sources: multiple sources had the same `ref` key",
			"Two sources have the `ref` %s. Give each its own.", finding.Code(ref.String()))
	}
}

// Referenced returns the first source that has a ref, or nil.
func (p *Plan) Referenced(ref string) *Source {
	for _, one := range p.Sources {
		if p.HasSeveral() && ref != "" && one.Written.Get("ref").String() == ref {
			return one
		}
	}
	return nil
}

// IsOCI reports whether the repoURL is itself what Argo CD pulls, whatever `chart` says.
func (s *Source) IsOCI() bool { return strings.HasPrefix(s.Get("repoURL").String(), "oci://") }

// Chart names what a source takes from a chart repository or a registry. The name is "" for a git source.
func (s *Source) Chart() (repository, name, version string) {
	repository, name, version = s.Get("repoURL").String(), s.Get("chart").String(), s.Get("targetRevision").String()
	if s.IsOCI() && !s.ChartBelowURL {
		cut := strings.LastIndex(strings.TrimRight(repository, "/"), "/")
		repository, name = repository[:cut], strings.Trim(repository[cut:], "/")
	}
	return repository, name, version
}

// RepositoryOf returns the folder that stands in for a source's git repository.
func (p *Plan) RepositoryOf(source source.Field) (*repo.Repository, error) {
	return repo.Find(p.Files, p.Repos, source.Get("repoURL").String(), source.Get("targetRevision").String())
}

// repositoryHolding is RepositoryOf, but a folder that shows itself to be one repository stands in for another only where
// it has the path. Its top is no evidence, since every folder has one.
func (p *Plan) repositoryHolding(source source.Field, name string) (*repo.Repository, error) {
	repository, err := p.RepositoryOf(source)
	if err != nil || !repository.IsGuess || name != "." && repository.Has(name) {
		return repository, err
	}
	url, own := source.Get("repoURL").String(), p.OwnURLs()
	if len(own) == 0 || slices.ContainsFunc(own, func(one string) bool { return repo.Same(one, url) }) {
		return repository, nil
	}
	fetched, err := repo.Fetch(p.Files, url, source.Get("targetRevision").String())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("this folder seems to be `%s`, and no checkout of `%s` is given", own[0], url)
	}
	return fetched, err
}

func (s *Source) resolve() {
	written := s.Get("path")
	if _, chart, _ := s.Chart(); chart != "" {
		s.chooseType()
		return
	}
	if !written.Exists() {
		return
	}
	var err error
	if s.Repository, err = s.Plan.repositoryHolding(s.Written, path.Clean(written.String())); err != nil {
		s.skipForRepository(fmt.Sprintf("The source `%s`", written.String()), err)
		return
	}
	// A folder that is no checkout stands in for any repository, but only as far as it has the path.
	if s.Repository.IsGuess && !s.Repository.IsDir(written.String()) {
		if fetched, err := repo.Fetch(s.Plan.Files, s.Get("repoURL").String(), s.Get("targetRevision").String()); err == nil {
			s.Repository = fetched
		}
	}
	s.Dir, err = s.Repository.Resolve(written.String())
	switch {
	case path.IsAbs(written.String()):
		s.refuse(NoPath, written, written.String()+": app path is absolute")
	case errors.Is(err, source.ErrOutside):
		s.refuse(Outside, written, written.String()+": app path outside root")
	case s.Plan.Files.IsFile(s.Dir):
		s.refuse(NoPath, written, written.String()+": app path is not a directory")
	case !s.Plan.Files.IsDir(s.Dir):
		s.refuse(NoPath, written, written.String()+": app path does not exist")
	default:
		if s.applyOverrides(); len(s.Problems) == 0 {
			s.chooseType()
		}
	}
}

// Path is the source's folder, from the root of its repository.
func (s *Source) Path() string { return path.Clean(s.Get("path").String()) }

func (s *Source) chooseType() {
	var named []string
	for _, tool := range []Type{Kustomize, Helm, Directory, Plugin} {
		if s.Get(string(tool)).Exists() {
			named = append(named, string(tool))
		}
	}
	if len(named) > 1 {
		titles := make([]string, len(named))
		for i, name := range named {
			titles[i] = strings.ToUpper(name[:1]) + name[1:]
		}
		upstream := "error getting app source type: multiple application sources defined: " + strings.Join(titles, ",")
		// The field to blame is the one that does not suit the folder.
		if named[1] == string(s.Detected()) {
			named[0], named[1] = named[1], named[0]
		}
		s.refuse(TwoTypes, s.Get(named[1]), upstream).Other = s.Get(named[0])
		return
	}
	s.Type = Type(cmp.Or(strings.Join(named, ""), string(s.Detected())))
	if !s.Plan.Config.enables(s.Type) {
		s.Type = Directory
	}
	switch {
	case s.Type == Plugin && s.Repository != nil:
		s.Plan.Files.MayRead(s.Dir)
		// Where a chart lies beside a kustomization, the kustomization takes what the plugin has made of the chart.
		if s.ByPlugin, s.Type = true, s.Detected(); s.Plan.Files.IsFile(path.Join(s.Dir, "Chart.yaml")) {
			s.Type = Helm
		}
	case s.Type == Plugin:
		s.skip(fmt.Sprintf("The plugin source at %s", s.Get("plugin").At()), "leadline runs no programs")
	case s.Repository == nil && s.Type != Helm:
		s.skip(fmt.Sprintf("The source at %s", s.At()), "leadline renders a packed chart only with Helm")
		s.Type = ""
	}
}

// Detected returns the type that Argo CD gives the source's folder when the source names none.
func (s *Source) Detected() Type {
	if s.Repository == nil {
		return Helm
	}
	return s.toolFor(s.Dir)
}

func (s *Source) toolFor(dir string) Type {
	detected := Directory
	entries, _ := s.Plan.Files.List(dir)
	for _, entry := range entries {
		switch {
		case entry.IsDir:
		case identify.IsKustomization(entry.Name):
			return Kustomize
		case strings.HasSuffix(entry.Name, "Chart.yaml"):
			detected = Helm
		}
	}
	return detected
}
