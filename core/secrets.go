package core

import (
	"leadline/core/internal/deploy"
	"leadline/core/internal/mask"
)

// Secrets is what looks secret in a workspace, with the way to share the workspace without it.
type Secrets struct {
	// Places are what a report would mask, and the files that cannot be searched. Their excerpts are masked.
	Places []Secret `json:"places"`
	// Changes put a stand-in of the same type and length in the place of each secret.
	Changes []Change `json:"changes"`
	// Request is the one that was given, with stand-ins in its --set flags.
	Request Request `json:"request"`
	// SameFindings is set if that request finds the same mistakes on the same lines of the changed files.
	SameFindings bool `json:"sameFindings"`
}

// Secret is one value that looks secret, or a whole file that cannot be searched.
type Secret struct {
	Location
	// Note says what else to know about its stand-in, such as that it changes the findings.
	Note string `json:"note,omitempty"`
}

// Secrets finds what looks secret in the workspace's files, also packed ones, and in a request's --set flags, whether or
// not a check would read it. It replaces all but the places whose indexes are in keep, and changes nothing in the workspace.
func (e *Engine) Secrets(request Request, keep ...int) (*Secrets, error) {
	blanking, err := e.inner.Blank(deploy.Request(request), keep)
	if err != nil {
		return nil, err
	}
	present := &presenter{blanking.Session, blanking.Secrets}
	return &Secrets{
		Places: each(blanking.Places, present.secret), Request: Request(blanking.Request), SameFindings: blanking.SameFindings,
		Changes: each(blanking.Files, func(blanked mask.BlankedFile) Change {
			return Change{File: blanked.File.Name, Before: []byte(blanked.File.Raw()), After: []byte(blanked.Raw)}
		}),
	}, nil
}

func (p *presenter) secret(place *mask.Place) Secret {
	if place.Unread {
		return Secret{Location{Range: p.rangeOf(place.At.File.Span(0, 0))}, place.Note}
	}
	return Secret{p.location(place.At), place.Note}
}

// MaskArguments hides the secrets among a command's arguments in a message that may quote them, such as an error.
func MaskArguments(message string, arguments []string) string {
	return mask.Arguments(message, arguments)
}
