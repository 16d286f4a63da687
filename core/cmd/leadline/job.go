package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"leadline/core"
)

// stdinName is what reports call standard input.
const stdinName = "<stdin>"

// job is an engine over the disk, and a request in the workspace's terms.
type job struct {
	engine  *core.Engine
	request core.Request
	disk    checkout
	status  progress
	// streams holds what came through pipes, by name in the workspace.
	streams map[string][]byte
	err     error
}

// ask sets up the engine for some targets, and calls one of its methods.
func ask[T any](in *inputs, targets []string, method func(*core.Engine, core.Request) (T, error)) (T, *job, error) {
	j := &job{request: in.request, streams: map[string][]byte{}, disk: currentCheckout()}
	j.engine = core.New(core.Options{
		FS:        j.disk,
		Now:       time.Now,
		FindChart: (&chartStore{fetch: in.fetch, status: &j.status}).find,
		Remotes:   &remoteStore{fetch: in.fetch, status: &j.status},
		ReadOnly:  func(name string) bool { return in.readOnly != nil && in.readOnly(j.disk.fromHere(name)) },
		Checkout:  j.disk.topOf,
		Progress:  func(done, total int) { j.status.set(in.progress(), done, total) },
	})
	defer j.status.clear()
	j.request.Targets, j.request.MaskSecrets = targets, !in.showSecrets
	j.resolveNames()
	j.resolveRepos(in.repos)
	if j.request.Repos[""] = j.disk.home(j.request.Targets); j.disk.here != "." {
		j.request.Root, j.request.NamesFromRoot = j.disk.here, true
	}
	if j.err != nil {
		var none T
		return none, nil, j.err
	}
	result, err := method(j.engine, j.request)
	return result, j, err
}

func (j *job) fail(err error) {
	if j.err == nil {
		j.err = err
	}
}

func (j *job) resolveNames() {
	r := &j.request
	for _, names := range [][]string{r.Targets, r.ValueFiles, r.CRDs} {
		for i, name := range names {
			names[i] = j.resolve(name)
		}
	}
	for _, name := range []*string{&r.Clusters, &r.ArgoCDConfig, &r.GeneratorData, &r.Config, &r.Baseline} {
		if *name != "" {
			*name = j.resolve(*name)
		}
	}
	for i, location := range r.SchemaLocations {
		if filepath.IsAbs(location) {
			r.SchemaLocations[i] = workspaceName(location)
		}
	}
	for i, glob := range r.Exclude {
		if glob == "" {
			j.fail(errors.New("`--exclude` is empty. Is a variable not set?"))
		}
		r.Exclude[i] = workspaceName(glob)
	}
	for i, assignments := range r.SetFile {
		parts := strings.Split(assignments, ",")
		for k, part := range parts {
			if key, name, _ := strings.Cut(part, "="); name == "-" || isStream(name) {
				parts[k] = key + "=" + j.resolve(name)
			}
		}
		r.SetFile[i] = strings.Join(parts, ",")
	}
}

// resolve returns an argument's name in the workspace. What can be read only once is read now.
func (j *job) resolve(name string) string {
	switch {
	case name == "":
		j.fail(errors.New("a file's name is empty. Is a variable not set?"))
	case strings.Contains(name, "://"):
		j.fail(fmt.Errorf("`%s` is a URL. Download it, and give the file's name.", name))
	case name == "-" || name == "/dev/stdin":
		if _, again := j.streams[stdinName]; again {
			j.fail(errors.New("`-` is given twice, but standard input can be read only once"))
		} else {
			j.keep(stdinName, os.Stdin)
		}
		return stdinName
	case isStream(name):
		stream, err := os.Open(name)
		if err != nil {
			j.fail(fmt.Errorf("cannot read `%s`: %w", name, reason(err)))
			break
		}
		defer stream.Close()
		name = "<" + strings.ReplaceAll(strings.TrimPrefix(name, "/dev/"), "/", " ") + ">"
		j.keep(name, stream)
	}
	return workspaceName(name)
}

func (j *job) keep(name string, stream *os.File) {
	data, err := readStream(stream)
	if err != nil {
		j.fail(fmt.Errorf("cannot read `%s`: %w", name, reason(err)))
	}
	j.streams[name] = data
	j.engine.Write(j.disk.fromTop(name), data)
}

func (j *job) resolveRepos(pairs []string) {
	j.request.Repos = map[string]string{}
	for _, pair := range pairs {
		// A URL may hold "=" in its query, which a folder's name hardly does.
		cut := strings.LastIndexByte(pair, '=')
		if cut <= 0 || cut == len(pair)-1 {
			j.fail(errors.New("`--repo` takes URL=DIR, as in `--repo https://git.example.com/team/charts.git=../charts`"))
			return
		}
		url, dir := pair[:cut], pair[cut+1:]
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			j.fail(fmt.Errorf("`--repo` names `%s`, which is not a folder", dir))
		}
		j.request.Repos[url] = workspaceName(dir)
	}
}

// verdict gives errBadInput for an error among the findings, and under --strict for a warning.
func verdict(findings []core.Finding, strict bool) error {
	if slices.ContainsFunc(findings, func(f core.Finding) bool { return f.Severity == "error" || strict && f.Severity == "warning" }) {
		return errBadInput
	}
	return nil
}

// incomplete keeps a script from taking output that lacks a whole chart for the real thing.
func incomplete(unchecked []core.Unchecked) error {
	for _, entry := range unchecked {
		if entry.Chart != nil {
			return fmt.Errorf("the output is incomplete without the chart `%s`", entry.Chart.Name)
		}
	}
	return nil
}
