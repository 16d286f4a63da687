package core

import (
	"cmp"

	"leadline/core/internal/deploy"
	"leadline/core/internal/engine"
	"leadline/core/internal/identify"
)

// Layout is how a paste becomes files of a workspace.
type Layout struct {
	// Files are to be written. Where one replaces a file of the workspace, that file's text is among them, as a version.
	Files []PlacedFile `json:"files"`
	// Obsolete lists files of stand-ins that the paste makes needless. They are to be removed.
	Obsolete []string `json:"obsolete,omitempty"`
	// Request checks the workspace after that, with the paste's settings.
	Request Request `json:"request"`
}

// PlacedFile is a Piece whose name is its path.
type PlacedFile struct {
	Piece
	// VersionOf is set for a file that is kept aside, where nothing reads it: it is another version of that one.
	VersionOf string `json:"versionOf,omitempty"`
	// StandIn is set for a file that the paste needs and does not hold, and Helpers lists what such a file defines.
	StandIn bool     `json:"standIn,omitempty"`
	Helpers []string `json:"helpers,omitempty"`
}

// Place gives the pieces of a paste the paths at which the tools and the other pieces look for them, in a folder of the
// workspace, which stays as it is. A piece's kind and name may be the person's corrections, and an empty name
// is made up.
func (e *Engine) Place(root string, paste Paste) (*Layout, error) {
	given := engine.Paste{Request: deploy.Request(*cmp.Or(paste.Request, &Request{})), ValueFiles: paste.ValueFiles}
	given.Pieces = each(paste.Pieces, func(piece Piece) identify.Piece {
		return identify.Piece{Kind: identify.Kind(piece.Kind), Name: piece.Name, Text: piece.Text}
	})
	for _, passage := range paste.LeftOut {
		if passage.Role == string(identify.Error) {
			given.Errors = append(given.Errors, passage.Text)
		}
	}
	layout, err := e.inner.Place(root, given)
	if layout == nil {
		return nil, err
	}
	return &Layout{Obsolete: layout.Obsolete, Request: Request(layout.Request), Files: each(layout.Files, func(file identify.Placed) PlacedFile {
		return PlacedFile{Piece{string(file.Kind), file.Name, file.Text}, file.VersionOf, file.StandIn, file.Helpers}
	})}, err
}

// Reproduction is the finding that accounts for a pasted error.
type Reproduction struct {
	Finding Finding `json:"finding"`
	// Exact is set if the real tool would print the same words for it, but for names and line numbers. Otherwise it is
	// the same refusal of the same field, as another tool or version words it.
	Exact bool `json:"exact"`
}

// Reproduce checks a request, and finds the finding for which the real tool would print a pasted error. It returns nil if
// there is none.
func (e *Engine) Reproduce(request Request, pasted string) (*Reproduction, error) {
	request.SkipProofs = true
	prover, done, err := e.inner.Check(deploy.Request(request))
	if err != nil {
		return nil, err
	}
	defer done()
	at, likeness := engine.Likest(prover.Reported().Findings, pasted)
	if likeness == identify.Unlike || prover.Result.Crash != nil {
		return nil, prover.Result.Crash
	}
	return &Reproduction{Finding: newPresenter(prover.Session).report(prover).Findings[at], Exact: likeness == identify.Same}, nil
}
