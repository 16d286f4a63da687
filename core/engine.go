package core

import (
	"io/fs"
	"time"

	"leadline/core/internal/deploy"
	"leadline/core/internal/engine"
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
var ErrNeedsKustomize = engine.ErrNeedsKustomize

// ChartArchive is a packed chart.
type ChartArchive struct {
	// Version is the exact version.
	Version string
	Data    []byte
}

// Engine holds a workspace of files, and keeps its work on them between requests. It is safe for concurrent use.
//
// Its methods return an error only where they could not run. A mistake in the files is a finding.
type Engine struct{ inner engine.Engine }

// New returns an engine with an empty workspace over options.FS.
func New(options Options) *Engine {
	if options.Now == nil {
		options.Now = func() time.Time { return time.Unix(0, 0).UTC() }
	}
	files := source.NewWorkspace(options.FS)
	files.ReadOnly = options.ReadOnly
	files.Connect(options.Remotes)
	host := deploy.Session{Host: tmpl.Host{Now: options.Now, NewRSAKey: options.NewRSAKey}, Progress: options.Progress, Checkout: options.Checkout}
	if options.FindChart != nil {
		host.FindChart = func(repository, name, version string) (repo.ChartArchive, error) {
			archive, err := options.FindChart(repository, name, version)
			return repo.ChartArchive(archive), err
		}
	}
	e := &Engine{engine.Engine{Tools: tools, Files: files.Fork(), Host: host}}
	// What Remotes gives may be another each time, so no check can take over the work of the last.
	if options.Remotes == nil {
		e.inner.Last = new(deploy.Memory)
	}
	return e
}

// WithoutKustomize gives an engine on the same workspace that lists kustomizations as unchecked, where e returns
// ErrNeedsKustomize.
func WithoutKustomize(e *Engine) *Engine {
	without := *e
	without.inner.SkipsKustomize = true
	return &without
}

// Write sets a file of the workspace. It never changes Options.FS.
func (e *Engine) Write(name string, data []byte) { e.inner.Write(name, string(data)) }

// Remove takes a file out of the workspace.
func (e *Engine) Remove(name string) {
	e.inner.Files.Remove(name)
	e.inner.Last.Forget()
}

// Revert undoes Write and Remove for a file. It is also how to say that Options.FS has changed: all its files are read
// again when they are next needed, and the work done on those that are the same is kept.
func (e *Engine) Revert(name string) {
	e.inner.Files.Revert(name)
	e.inner.Last.Forget()
}

// Read returns a file of the workspace, or of an archive in it: "chart.tgz!/redis/values.yaml".
func (e *Engine) Read(name string) ([]byte, error) {
	file, err := e.inner.Files.File(name)
	if err != nil {
		return nil, err
	}
	return []byte(file.Raw()), nil
}

// Members lists the files of an archive, by the names that Read takes.
func (e *Engine) Members(archive string) ([]string, error) { return e.inner.Members(archive) }

func (e *Engine) session(request Request) (*deploy.Session, error) {
	return e.inner.Session(deploy.Request(request))
}

// one starts a request that is about a single target.
func (e *Engine) one(request Request) (engine.Target, *presenter, error) {
	target, err := e.inner.One(deploy.Request(request))
	if err != nil {
		return target, nil, err
	}
	return target, newPresenter(target.Session), nil
}
