package core

import "leadline/core/internal/deploy"

// Placement says how a file is put to use, for an editor that has only the file to go by.
type Placement struct {
	// Checks are the requests that find the file's mistakes: one for each Application or overlay that takes it in, or
	// else one for the chart, kustomization or file by itself. There is none for a file that plays no part.
	Checks []Request `json:"checks"`
	// Previews are the requests that are worth rendering beside the file, the likeliest first.
	Previews []Request `json:"previews"`
	// Charts are those that the file could be given to as values, the likeliest first.
	Charts []string `json:"charts"`
	// Stray is set if the file looks like values for one of Charts, and nothing says for which.
	Stray bool `json:"stray,omitempty"`
}

// Locate finds the targets that a file belongs to. The requests that it gives are the one given, with those targets.
// It reads all the workspace's YAML, so it is for when a file is opened or saved, not for each keystroke.
func (e *Engine) Locate(request Request, name string) (*Placement, error) {
	found, err := e.inner.Locate(deploy.Request(request), name)
	if err != nil {
		return nil, err
	}
	public := func(one deploy.Request) Request { return Request(one) }
	return &Placement{each(found.Checks, public), each(found.Previews, public), found.Charts, found.Stray}, nil
}
