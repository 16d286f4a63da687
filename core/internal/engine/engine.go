// Package engine does what a request asks, on a workspace that outlasts it. Package core gives the results their public form.
package engine

import (
	"errors"
	"fmt"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/identify"
	"leadline/core/internal/job"
	"leadline/core/internal/source"
)

// ErrNeedsKustomize is core's.
var ErrNeedsKustomize = errors.New("this build of leadline has no Kustomize")

// Engine is a workspace with the means to work on it. A copy shares the workspace.
type Engine struct {
	Tools job.Tools
	// Files is a fork of the disk's workspace. Each request works on a snapshot of it.
	Files *source.Workspace
	// Host holds what the host gives each session.
	Host deploy.Session
	// SkipsKustomize has what this build lacks listed as unchecked.
	SkipsKustomize bool
	// Base and Last may be nil.
	Base *Base
	Last *deploy.Memory
}

// Write sets a file of the workspace.
func (e *Engine) Write(name, raw string) {
	old := e.Files.AtHand(name)
	if e.Files.Write(name, raw); !deploy.IsPlainEdit(old, raw) {
		e.Last.Forget()
	}
}

// Members names the files of an archive.
func (e *Engine) Members(archive string) ([]string, error) {
	file, err := e.Files.File(archive)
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

// Session starts a request, unless it names a file or a rule that does not exist.
func (e *Engine) Session(request deploy.Request) (*deploy.Session, error) {
	if !IsFull && !e.SkipsKustomize && slices.ContainsFunc(e.Files.Loaded(), func(file *source.File) bool {
		return identify.NeedsKustomize(file.Name, file.Text()) || identify.UsesTOML(file)
	}) {
		return nil, ErrNeedsKustomize
	}
	session := e.sessionOn(e.Files.Snapshot(), request)
	return session, e.Tools.Start(session)
}

func (e *Engine) sessionOn(files *source.Workspace, request deploy.Request) *deploy.Session {
	session := e.Host
	session.Files, session.Request = files, request.Resolved()
	return &session
}

// Target is the one that a request is about.
type Target struct {
	deploy.Renderer
	Session *deploy.Session
}

// One starts a request that is about a single target.
func (e *Engine) One(request deploy.Request) (Target, error) {
	session, err := e.Session(request)
	if err != nil {
		return Target{}, err
	}
	renderer, err := e.Tools.One(session)
	return Target{renderer, session}, err
}
