package core

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"leadline/core/internal/deploy"
	"leadline/core/internal/identify"
	"leadline/core/internal/repo"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Options gives an Engine what it does not have of its own.
type Options struct {
	// FS holds the files that were not given to Write. It may be nil. Each file is read once, when it is first
	// needed. Names reach it as the request has them, so it decides whether ".." and absolute paths are allowed.
	FS fs.FS
	// Now is the clock that templates read. If it is nil, they see the start of 1970.
	Now func() time.Time
	// NewRSAKey makes the keys that templates ask for, in PKCS #8's DER form. It is for WebAssembly, where the host is many
	// times faster than Go. If it is nil or fails, Go makes them.
	NewRSAKey func(bits int) ([]byte, error)
	// FindChart gives a chart that an Application names and the workspace lacks. The version may be a range, and the
	// error for a chart that is not at hand is fs.ErrNotExist. It may be nil, and is called from several goroutines.
	FindChart func(repository, name, version string) (ChartArchive, error)
	// Remotes gives the other repositories that Applications name, and remote bases and files. It may be nil.
	Remotes Remotes
	// ReadOnly names the files that must not be changed: no fix is offered on them, and Fix applies the others. It may
	// be nil, and is called from several goroutines.
	ReadOnly func(name string) bool
	// Checkout gives the top of the repository that a file lies in, or else ".", and the file's name by way of that top,
	// with links followed. A fix is proved on all in there that uses the file. If it is nil, that is the request's Root.
	Checkout func(name string) (top, realName string)
	// Progress is told how many of a check's targets are done. It may be nil, and is called from several goroutines.
	Progress func(done, total int)
}

// Remotes gives a revision of a git repository, and the file at a URL. What it is asked for comes unchecked from the
// files, again on each check, and from several goroutines. The error for what is not at hand is fs.ErrNotExist.
type Remotes interface {
	Repository(url, revision string) (fs.FS, error)
	File(url string) ([]byte, error)
}

// ErrNoSuchChart is for FindChart to wrap where the repository surely lacks the chart or the version.
// That is a mistake in the files; after any other error the chart is only listed as unchecked.
var ErrNoSuchChart = repo.ErrNoSuchChart

// ErrNeedsKustomize is the error of a request that needs what the build tag nokustomize leaves out: Kustomize's library,
// which is larger than all the rest, and whatever else few pasted files need.
var ErrNeedsKustomize = errors.New("this build of leadline has no Kustomize")

// ChartArchive is a packed chart.
type ChartArchive struct {
	// Version is the exact version.
	Version string
	Data    []byte
}

// Engine holds a workspace of files, and keeps its work on them between requests. It is safe for concurrent use.
//
// Its methods return an error only where they could not run. A mistake in the files is a finding.
type Engine struct {
	options Options
	// files is a fork of the disk's workspace. Each request works on a snapshot of it.
	files          *source.Workspace
	skipsKustomize bool
	base           *Base
	// last is nil in an engine that only serves one request.
	last *deploy.Memory
}

// New returns an engine with an empty workspace over options.FS.
func New(options Options) *Engine {
	if options.Now == nil {
		options.Now = func() time.Time { return time.Unix(0, 0).UTC() }
	}
	files := source.NewWorkspace(options.FS)
	files.ReadOnly = options.ReadOnly
	files.Connect(options.Remotes)
	return &Engine{options: options, files: files.Fork(), last: new(deploy.Memory)}
}

// WithoutKustomize gives an engine on the same workspace that lists kustomizations as unchecked, where e returns
// ErrNeedsKustomize.
func WithoutKustomize(e *Engine) *Engine { return &Engine{e.options, e.files, true, e.base, e.last} }

// Write sets a file of the workspace. It never changes Options.FS.
func (e *Engine) Write(name string, data []byte) {
	old := e.files.AtHand(name)
	if e.files.Write(name, string(data)); !deploy.IsPlainEdit(old, string(data)) {
		e.last.Forget()
	}
}

// Remove takes a file out of the workspace.
func (e *Engine) Remove(name string) {
	e.files.Remove(name)
	e.last.Forget()
}

// Revert undoes Write and Remove for a file. It is also how to say that Options.FS has changed: all its files are read
// again when they are next needed, and the work done on those that are the same is kept.
func (e *Engine) Revert(name string) {
	e.files.Revert(name)
	e.last.Forget()
}

// Read returns a file of the workspace, or of an archive in it: "chart.tgz!/redis/values.yaml".
func (e *Engine) Read(name string) ([]byte, error) {
	file, err := e.files.File(name)
	if err != nil {
		return nil, err
	}
	return []byte(file.Raw()), nil
}

// Members lists the files of an archive, by the names that Read takes.
func (e *Engine) Members(archive string) ([]string, error) {
	file, err := e.files.File(archive)
	if err != nil {
		return nil, err
	}
	unpacked := file.Unpack()
	if unpacked.Err != nil {
		return nil, fmt.Errorf("%s: %w", archive, unpacked.Err)
	}
	names := make([]string, len(unpacked.Members))
	for i, member := range unpacked.Members {
		names[i] = member.File.Name
	}
	return names, nil
}

// session starts a request, unless it names a file or a rule that does not exist.
func (e *Engine) session(request Request) (*deploy.Session, error) {
	if !e.skipsKustomize && needsKustomize(e.files) {
		return nil, ErrNeedsKustomize
	}
	session := e.sessionOn(e.files.Snapshot(), request)
	return session, tools.Start(session)
}

func (e *Engine) sessionOn(files *source.Workspace, request Request) *deploy.Session {
	session := &deploy.Session{Files: files, Request: deploy.Request(request).Resolved()}
	session.Host = tmpl.Host{Now: e.options.Now, NewRSAKey: e.options.NewRSAKey}
	session.Progress, session.Checkout = e.options.Progress, e.options.Checkout
	if find := e.options.FindChart; find != nil {
		session.FindChart = func(repository, name, version string) (repo.ChartArchive, error) {
			archive, err := find(repository, name, version)
			return repo.ChartArchive(archive), err
		}
	}
	return session
}

func needsKustomize(files *source.Workspace) bool {
	return !hasKustomize && slices.ContainsFunc(files.Loaded(), func(file *source.File) bool {
		return identify.NeedsKustomize(file.Name, file.Text()) || identify.UsesTOML(file)
	})
}

// one starts a request that is about a single target.
func (e *Engine) one(request Request) (*deploy.Session, deploy.Renderer, error) {
	session, err := e.session(request)
	if err != nil {
		return nil, nil, err
	}
	target, err := tools.One(session)
	return session, target, err
}
