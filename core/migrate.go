package core

import (
	"errors"
	"fmt"

	"leadline/core/internal/engine"
	"leadline/core/internal/prove"
)

// Migration is the result of moving ApplicationSets to goTemplate.
type Migration struct {
	// Changes is empty if there is an error, or if the ApplicationSets use goTemplate already.
	Changes []Change `json:"changes"`
	// Findings holds errors that say why nothing is changed, and a warning for each tag that stays as text.
	Findings []Finding `json:"findings"`
	// Unchecked lists the generators that lack their data. Nothing can be compared then, so nothing is changed.
	Unchecked []Unchecked `json:"unchecked"`
}

// Migrate rewrites the ApplicationSets of one file for goTemplate, if their Applications come out the same. It changes
// neither the workspace nor Options.FS: the caller writes the changes.
func (e *Engine) Migrate(request Request) (*Migration, error) {
	if !engine.IsFull {
		return nil, ErrNeedsKustomize
	}
	session, err := e.session(request)
	if err != nil {
		return nil, err
	}
	if len(request.Targets) != 1 {
		return nil, errors.New("name exactly one file of ApplicationSets")
	}
	before, err := session.Files.File(session.Request.Targets[0])
	if err != nil {
		return nil, fmt.Errorf("%s is not a file of ApplicationSets", request.Targets[0])
	}
	after, list := migrate(session, before)
	present := newPresenter(session)
	migration := &Migration{
		Changes: []Change{}, Findings: present.findings(prove.Arrange(list.Findings, request.Ignore)),
		Unchecked: present.unchecked(list.Unchecked),
	}
	if after != nil {
		migration.Changes = append(migration.Changes, present.change(engine.Edited{Before: before, After: after}))
	}
	return migration, nil
}
