// Package deploy is the one walk from a target, through the resources of controllers, down to objects. Renderers and
// controllers plug into it, and know the mistakes.
package deploy

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/repo"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
	"leadline/core/internal/yamledit"
)

// Session is one request on one state of the files.
type Session struct {
	Files   *source.Workspace
	Request Request
	Setup   Setup
	Host    tmpl.Host
	// Walking is set where only the Outcome of a rendering is used, so that nothing need be printed.
	Walking bool
	// FindChart and Progress are those of core.Options. Either may be nil.
	FindChart repo.FindChart
	Progress  func(done, total int)
	// Kept holds what Keep has worked out for this request. It may be nil.
	Kept *Kept
	// Walked is the walk of an earlier check, whose work still holds where it read no edited file. It may be nil.
	Walked *Walk
	// Checkout may be nil; see core.Options.
	Checkout func(name string) (top, realName string)
	// Since is set where the files are compared with another state of them.
	Since *Since
	// Stored gives what the cluster holds already of the deployment that is being checked. It may be nil.
	Stored kube.Store
	// Applier says how that deployment changes it. It may be nil.
	Applier kube.Applier
	// Rerun is set for a rendering that shows what no file decides.
	Rerun *Rerun
}

// Setup is what a repository's settings and baseline give, besides what they add to the request.
type Setup struct {
	// List holds their mistakes.
	finding.List
	// File is that of the settings, if there is one.
	File *source.File
	// Flags is the request as it was given.
	Flags Request
	// Declared is what is deployed from outside the repository.
	Declared []Declared
	// Known holds the baseline, by fingerprint.
	Known map[string]Known
	// Places gives the place of each assignment, such as those of `set`.
	Places map[string]source.Span
}

// Known is a finding of the baseline, with the deployments that it broke.
type Known struct {
	Severity finding.Severity
	Routes   []string
	// IsOld is set for one that is not of the baseline, but that an earlier state of the files has too.
	IsOld bool
}

// Covers reports whether a finding is no worse than it was. An error that other values could end is a new mistake in
// each further deployment, though it shows on the same line.
func (k Known) Covers(found *finding.Finding, routes []string) bool {
	if found.Severity != finding.Error {
		return k.Severity == finding.Error || k.Severity == finding.Warning || k.Severity == found.Severity
	}
	isNew := func(route string) bool {
		return !slices.ContainsFunc(k.Routes, func(old string) bool { return endOf(old) == endOf(route) })
	}
	return k.Severity == finding.Error && (!WantsValues(found, "") || !slices.ContainsFunc(routes, isNew))
}

// endOf gives a route's environment and its last name, which stay the same whichever target leads there.
func endOf(route string) [2]string {
	steps := strings.Split(route, RouteSeparator)
	_, variant, _ := strings.Cut(steps[0], " (")
	return [2]string{variant, steps[len(steps)-1]}
}

// Declared is a target of the settings, with its own flags.
type Declared struct {
	Path   string
	Adjust func(Request) Request
}

// Folders returns those that a request asks to search: the ones that it names, or else the current one.
func (s *Session) Folders() []string {
	if len(s.Request.Targets) > 0 {
		return s.Request.Targets
	}
	if root := path.Clean(s.Request.Root); s.isInHome(root) {
		return []string{root}
	}
	return []string{s.Home()}
}

func (s *Session) isInHome(name string) bool {
	_, inside := source.Relative(s.Home(), name)
	return inside
}

// Covers reports whether a folder or a file lies in one of the Folders, or holds one.
func (s *Session) Covers(name string) bool {
	return slices.ContainsFunc(s.Folders(), func(folder string) bool { return overlap(path.Clean(folder), name) })
}

// FromHome returns a name as it counts from the top of the repository, wherever the request is made.
func (s *Session) FromHome(name string) string {
	if relative, inside := source.Relative(s.Home(), name); inside {
		return relative
	}
	return name
}

// Home returns the folder that stands in for git URLs that the request gives no other for.
func (s *Session) Home() string { return repo.Home(s.Request.Repos) }

// ForOthers returns a session in a home, without what the request says of its own targets.
func (s *Session) ForOthers(home string) *Session {
	others := *s
	others.Request, others.Since, others.Stored = s.Request.ForOthers(home), nil, nil
	return &others
}

// IsNarrowed reports whether only some of the deployments below the targets are worked on.
func (s *Session) IsNarrowed() bool {
	return s.Request.Deployment != "" || s.Since != nil && s.Since.Spares != nil
}

// Show returns a file's name as a result has it.
func (s *Session) Show(name string) string {
	if !s.Request.NamesFromRoot || strings.HasPrefix(name, "--") {
		return name
	}
	if relative, err := filepath.Rel(s.Request.Root, name); err == nil {
		return filepath.ToSlash(relative)
	}
	return name
}

// Edited returns the same request on the files as they are after some edits. It reports false if the edits overlap,
// or if one is in a file that cannot be changed.
func (s *Session) Edited(edits []source.Edit, saveAsUTF8 *source.File) (*Session, bool) {
	outer, possible := Outermost(edits)
	if !possible {
		return nil, false
	}
	edited := *s
	edited.Files, edited.Progress = s.Files.Fork(), nil
	done := map[*source.File]bool{}
	for _, edit := range outer {
		file := edit.At.File
		if done[file] {
			continue
		}
		done[file] = true
		text, err := file.Apply(outer)
		if err != nil || !s.isCurrent(file) {
			return nil, false
		}
		if file != saveAsUTF8 {
			text = file.Encoding().Encode(text)
		}
		edited.Files.Try(file.Name, text)
	}
	return &edited, len(outer) > 0
}

// isCurrent reports false for an earlier state of a file of the workspace.
func (s *Session) isCurrent(file *source.File) bool {
	if file == nil || file.Role != source.Written {
		return true
	}
	now, err := s.Files.File(file.Name)
	return err != nil || now.Raw() == file.Raw()
}

// Outermost returns edits as they apply to the files of the workspace, if they all do.
func Outermost(edits []source.Edit) ([]source.Edit, bool) {
	outer := make([]source.Edit, len(edits))
	for i, edit := range edits {
		var possible bool
		if outer[i], possible = edit.Outermost(); !possible {
			return nil, false
		}
	}
	return yamledit.KeepJSON(outer), true
}

// settle moves findings from the text of a flag to the line of the settings that gives it, and makes a note of a
// warning that the person cannot mend.
func (s *Session) settle(findings []*finding.Finding) {
	for _, found := range findings {
		switch cause := found.Cause.Outermost(); {
		case cause.IsZero():
		case cause.File.Role == source.Argument && !s.Setup.Flags.HasValues() && !s.Setup.Places[cause.File.Text()].IsZero():
			found.Cause, found.Candidates = s.Setup.Places[cause.File.Text()], nil
		case found.Severity == finding.Warning && s.Files.MountOf(cause.File.Name) != "":
			found.Excuse(finding.Info, "This lies in another repository.")
		}
	}
}
