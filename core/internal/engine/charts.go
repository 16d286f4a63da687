//go:build !nokustomize

package engine

import (
	"errors"

	"leadline/core/internal/chartschema"
	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/upgrade"
)

// Upgrade is the result of carrying values, with the files that it changes.
type Upgrade struct {
	*upgrade.Result
	Session *deploy.Session
	Files   []Edited
}

// Upgrade carries the later request's values from the earlier one's chart to its own.
func (e *Engine) Upgrade(before, after deploy.Request) (*Upgrade, error) {
	earlier, err := e.Session(before)
	if err != nil {
		return nil, err
	}
	session, err := e.Session(after)
	if err != nil {
		return nil, err
	}
	if !session.Request.HasValues() {
		return nil, errors.New("there are no values to carry: give a values file")
	}
	result, err := upgrade.Run(earlier, session, func(file *source.File) []deploy.Resource { return e.Tools.Resources(session, file) })
	if err != nil {
		return nil, err
	}
	edited, isPossible := session.Edited(result.Edits, nil)
	if !isPossible && len(result.Edits) > 0 {
		return nil, errors.New("the rewrites overlap, which is a bug in leadline")
	}
	files, err := EditedFiles(session, edited, result.Edits)
	return &Upgrade{result, session, files}, err
}

// Schema derives one for the chart that is a session's one target, or else its folder.
func Schema(session *deploy.Session) (text string, list finding.List, err error) {
	names := session.Folders()
	if len(names) != 1 {
		return "", list, errors.New("name exactly one chart")
	}
	if list = session.Setup.List; !list.HasErrors() {
		text, list = chartschema.For(session, names[0])
	}
	return text, list, nil
}
