package core

import (
	"path"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/helm/vocabulary"
)

// Cursor is the place in a file where a word is being written.
type Cursor struct {
	File string `json:"file"`
	// Action is set between "{{" and "}}". Elsewhere the word is a key.
	Action bool `json:"action,omitempty"`
	// Path leads to the word. In an action it is the chain as typed, such as ".Values.image.", and is empty before a
	// function. For a key it is written as in hosts[0].paths.
	Path string `json:"path,omitempty"`
}

// Term is something that can be written at a Cursor.
type Term struct {
	Name string `json:"name"`
	// Detail is a function's arguments, a type or a value.
	Detail string `json:"detail"`
	About  string `json:"about,omitempty"`
	// Origin is the line that set a value.
	Origin *Range `json:"origin,omitempty"`
}

// Terms lists the functions, built-in objects or values keys that can be written at a place, for completion and hover.
// It returns nil for a key of a file that holds no values: Describe knows those.
func (e *Engine) Terms(request Request, cursor Cursor) ([]Term, error) {
	written := cursor.Path
	if cursor.Action {
		if strings.HasPrefix(written, "$.") {
			written = written[1:]
		}
		keys, inValues := strings.CutPrefix(written, ".Values.")
		if !inValues {
			return each(vocabulary.After(written), func(word vocabulary.Word) Term {
				return Term{Name: word.Name, Detail: word.Detail, About: word.About}
			}), nil
		}
		written = keys
	} else if !e.inner.HoldsValues(path.Join(request.Root, cursor.File)) {
		return nil, nil
	}
	keys, session, err := e.inner.Keys(deploy.Request(request), cursor.File, written)
	if err != nil {
		return nil, err
	}
	present := newPresenter(session)
	return each(keys, func(key deploy.Key) Term {
		term := Term{Name: key.Name, Detail: key.Preview}
		if !key.Origin.IsZero() {
			term.Origin = new(present.rangeOf(key.Origin))
		}
		return term
	}), nil
}
