// Package config reads a repository's settings, .leadline.yaml, and its baseline into a session.
package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/repo"
	"leadline/core/internal/source"
)

// FileName is where the settings are, at the top of a repository.
const FileName = ".leadline.yaml"

// version is that of both formats.
const version = "1"

// reader turns each mistake into a finding on its line, and goes on without that setting.
type reader struct {
	*deploy.Session
	// validate refuses a request for any of its fields.
	validate func(deploy.Request) error
	mistakes *int
}

const (
	// maxMistakes is for a file that is no settings or baseline at all.
	maxMistakes = 100
	// maxItems is for targets and globs, since each means work on the whole repository.
	maxItems = 2000
	// maxSize holds a baseline of some 30,000 findings.
	maxSize = 5 << 20
)

// Load adds the settings and the baseline to a session whose request is valid.
func Load(session *deploy.Session, validate func(deploy.Request) error) error {
	r := reader{session, validate, new(int)}
	r.Setup = deploy.Setup{Flags: session.Request, Places: map[string]source.Span{}}
	if name := cmp.Or(r.Request.Config, r.usual()); name != "" {
		file, err := deploy.Read(r.Files, name)
		if err != nil {
			return err
		}
		r.Setup.File = file
		r.readSettings(file)
	}
	if r.Request.Baseline == "" || r.Request.NoBaseline {
		return nil
	}
	file, err := deploy.Read(r.Files, r.Request.Baseline)
	if err == nil {
		r.readBaseline(file)
	}
	return err
}

// usual returns the repository's own file of settings, if it has one that may be read.
func (r reader) usual() string {
	unread := func(name string) source.Span {
		return source.NewFile(path.Join(r.Home(), name), "", source.Argument).Whole()
	}
	name, err := r.Files.Resolve(r.Home(), FileName)
	switch other := strings.Replace(FileName, ".yaml", ".yml", 1); {
	case r.Request.Config != "":
	case err != nil:
		r.fault(unread(FileName), "This is a symbolic link that leads outside the repository, so it is not read.")
	case r.Files.IsFile(name):
		return name
	case r.Files.IsFile(path.Join(r.Home(), other)):
		r.fault(unread(other), "This file is not read. Rename it to `%s`.", FileName)
	}
	return ""
}

func (r reader) fault(at source.Span, format string, args ...any) *finding.Finding {
	found := finding.New(finding.Config, at, format, args...)
	if *r.mistakes++; *r.mistakes <= maxMistakes {
		r.Setup.Add(found)
	} else if *r.mistakes == maxMistakes+1 {
		r.Setup.Add(finding.New(finding.Limit, at, "This file has more mistakes than the limit of %d. The rest are not listed.", maxMistakes))
	}
	return found
}

// within returns as many items as the limit allows.
func (r reader) within(items []*source.Node) []*source.Node {
	if len(items) > maxItems {
		r.Setup.Add(finding.New(finding.Limit, items[maxItems].Headline(), "This list is longer than the limit of %d. It is not read from here on.", maxItems))
	}
	return items[:min(len(items), maxItems)]
}

// open returns the map that a file holds, if it is of the version that we know.
func (r reader) open(file *source.File, advice string) *source.Node {
	if len(file.Raw()) > maxSize {
		r.Setup.Add(finding.New(finding.Limit, source.NewFile(file.Name, "", source.Argument).Whole(), "This file is larger than the limit of %d MiB.", maxSize>>20))
		return nil
	}
	if found := syntax.Explain(file); found != nil {
		found.Rule = finding.Config
		r.Setup.Add(found)
		return nil
	}
	root := file.YAML().First()
	switch written := root.Get("version"); {
	case root == nil:
		r.fault(file.Line(1), "This file is empty. %s", advice)
	case root.Kind != source.Map:
		r.fault(root.Headline(), "This file is not a map. %s", advice)
	case written == nil:
		r.fault(root.Headline(), "This file does not say which version of its format it has. %s", advice)
	case written.Text != version:
		r.fault(written.Headline(), "This leadline reads version %s of this file, not %s.", version, finding.Code(written.Span.Text()))
	default:
		r.Setup.Add(syntax.Repeated(root)...)
		for _, later := range file.YAML().Documents {
			if later != root && !later.IsEmpty() {
				r.fault(later.Headline(), "Only the first document of this file is read. Remove the `---` above this line.")
			}
		}
		return root
	}
	return nil
}

func (r reader) readSettings(file *source.File) {
	root := r.open(file, "Start it with `version: "+version+"`.")
	if root == nil {
		return
	}
	flags := r.Request
	own := r.readInputs(root, "version", "exclude", "rules", "baseline", "targets")
	r.Request = fill(flags, flags, own)
	for _, glob := range r.within(r.texts(root.Get("exclude"))) {
		if r.accepts(glob, deploy.Request{Exclude: []string{glob.Text}}) {
			r.Request.Exclude = append(slices.Clip(r.Request.Exclude), path.Join(r.Home(), glob.Text))
		}
	}
	r.readRules(root.Get("rules"))
	if baseline := root.Get("baseline"); baseline != nil && flags.Baseline == "" && !flags.NoBaseline && r.text(baseline) != nil {
		r.Request.Baseline = r.existing(baseline.Resolved(), r.Files.IsFile, "file")
	}
	for _, entry := range r.within(r.items(root.Get("targets"))) {
		r.readTarget(entry.Resolved(), flags, own)
	}
}

func (r reader) readRules(rules *source.Node) {
	for _, entry := range r.entries(rules) {
		if err := finding.CheckRule(entry.Name); err != nil {
			r.fault(entry.Key.Span, "%s", finding.Sentence(err.Error()))
		} else if entry.Resolved().Text != "off" {
			r.fault(entry.Headline(), "A rule can only be switched `off`.")
		} else {
			r.Request.Ignore = append(slices.Clip(r.Request.Ignore), entry.Name)
		}
	}
}

func (r reader) readTarget(entry *source.Node, flags, shared deploy.Request) {
	if entry.Kind != source.Map {
		r.fault(entry.Headline(), "A target is a map, such as `{path: charts/shop, valueFiles: [envs/prod.yaml]}`.")
		return
	}
	before := *r.mistakes
	own := r.readInputs(entry, "path")
	written := r.text(entry.Get("path"))
	if written == nil {
		if *r.mistakes == before {
			r.fault(entry.Headline(), "This target needs a `path`.")
		}
		return
	}
	// With one of its settings missing, a target would show mistakes that it does not have.
	if name := r.existing(written, r.exists, "file or folder"); *r.mistakes == before {
		// Values among the flags are for the chart that the request names.
		if flags.HasValues() {
			flags = flags.ForOthers(r.Home())
		}
		own = fill(own, flags, own)
		r.Setup.Declared = append(r.Setup.Declared, deploy.Declared{Path: name, Adjust: func(request deploy.Request) deploy.Request {
			return fill(request, own, shared)
		}})
	}
}

func (r reader) exists(name string) bool { return r.Files.IsFile(name) || r.Files.IsDir(name) }

// existing returns the workspace's name for a path of the repository, or nothing.
func (r reader) existing(written *source.Node, exists func(name string) bool, what string) string {
	name, err := r.Files.Resolve(repo.Home(r.Request.Repos), written.Text)
	switch {
	case err != nil:
		r.fault(written.Span, "%s lies outside the repository. Settings can name only what is inside it.", finding.Code(written.Text))
	case written.Text == "" || !exists(name):
		r.fault(written.Span, "The repository has no %s %s. A path starts at its top.", what, finding.Code(written.Text))
	default:
		return name
	}
	return ""
}

// accepts reports whether a request with only one setting is valid.
func (r reader) accepts(written *source.Node, request deploy.Request) bool {
	err := r.validate(request)
	if err != nil {
		r.fault(written.Span, "%s", finding.Sentence(err.Error()))
	}
	return err == nil
}
