package core

import (
	"errors"
	"path"

	"leadline/core/internal/diagnose"
	"leadline/core/internal/diagnose/chart"
	"leadline/core/internal/diagnose/manifest"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// open returns the target that a name stands for.
func open(session *diagnose.Session, name string) diagnose.Target {
	file, err := session.Files.File(name)
	switch {
	case err == nil && (file.IsArchive() || path.Ext(name) == ".tgz"), session.Files.IsFile(path.Join(name, "Chart.yaml")):
		return chart.Open(session, name)
	case err == nil:
		return manifest.Open(session, file)
	}
	return diagnose.Refuse(finding.New(finding.BadInput, source.NewFile(name, "", source.Argument).Whole(),
		"%s is not a chart, a kustomization or a file of manifests.", finding.Code(name)))
}

// targets returns all that a session asks to check.
func targets(session *diagnose.Session) []diagnose.Target {
	names := session.Request.Targets
	if len(names) == 0 {
		names = []string{"."}
	}
	opened := make([]diagnose.Target, len(names))
	for i, name := range names {
		opened[i] = open(session, name)
	}
	return opened
}

// one starts a request that is about a single target.
func (e *Engine) one(request Request) (*diagnose.Session, diagnose.Target, error) {
	session, err := e.session(request)
	if err != nil {
		return nil, nil, err
	}
	opened := targets(session)
	if len(opened) != 1 {
		return nil, nil, errors.New("name exactly one target")
	}
	return session, opened[0], nil
}
