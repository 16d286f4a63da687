package core

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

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
	for _, piece := range paste.Pieces {
		if piece.Name != "" && !fs.ValidPath(piece.Name) || piece.Name == "." {
			return nil, fmt.Errorf("`%s` cannot name a file: write a path such as `envs/prod.yaml`", piece.Name)
		}
	}
	pieces := each(paste.Pieces, func(piece Piece) identify.Piece {
		return identify.Piece{Kind: identify.Kind(piece.Kind), Name: piece.Name, Text: piece.Text}
	})
	files, obsolete := identify.Place(e.ground(root), pieces, strings.Join(paste.errors(), "\n"))
	layoutOf := func(files []identify.Placed) *Layout {
		return &Layout{Obsolete: obsolete, Files: each(files, func(file identify.Placed) PlacedFile {
			return PlacedFile{Piece{string(file.Kind), file.Name, file.Text}, file.VersionOf, file.StandIn, file.Helpers}
		})}
	}
	request := e.with(root, layoutOf(files)).requestFor(root, layoutOf(files), paste)
	var err error
	if len(request.Targets) > 0 {
		err = identify.ChooseVersions(files, pieces, func() ([]int, error) { return e.with(root, layoutOf(files)).trouble(request, paste) })
	}
	layout := layoutOf(files)
	layout.Request = request
	return layout, err
}

func (p Paste) errors() (all []string) {
	for _, passage := range p.LeftOut {
		if passage.Role == string(identify.Error) {
			all = append(all, passage.Text)
		}
	}
	return all
}

func (e *Engine) ground(root string) identify.Ground {
	survey := e.Survey(root)
	ground := identify.Ground{Kinds: map[string]identify.Kind{}, Text: func(name string) (string, bool) {
		file, err := e.files.File(path.Join(root, name))
		if err != nil {
			return "", false
		}
		return file.Text(), true
	}}
	for name, kind := range survey.Kinds {
		ground.Kinds[name] = identify.Kind(kind)
	}
	for _, target := range survey.Targets {
		if _, isChart := ground.Text(path.Join(target.Name, "Chart.yaml")); isChart {
			ground.Chart = cmp.Or(ground.Chart, target.Name)
		}
	}
	return ground
}

// with gives an engine whose workspace has a layout's files.
func (e *Engine) with(root string, layout *Layout) *Engine {
	fork := &Engine{options: e.options, files: e.files.Fork(), skipsKustomize: e.skipsKustomize}
	for _, name := range layout.Obsolete {
		fork.Remove(path.Join(root, name))
	}
	for _, file := range layout.Files {
		fork.Write(path.Join(root, file.Name), []byte(file.Text))
	}
	return fork
}

// requestFor applies the pasted values after those that the workspace has.
func (e *Engine) requestFor(root string, layout *Layout, paste Paste) Request {
	survey, request := e.Survey(root), *cmp.Or(paste.Request, &Request{})
	found := survey.Request
	request.Root, request.Targets, request.CRDs = root, found.Targets, found.CRDs
	request.Clusters, request.ArgoCDConfig, request.GeneratorData = found.Clusters, found.ArgoCDConfig, found.GeneratorData
	var pasted []string
	for _, file := range layout.Files {
		if len(survey.Targets) > 0 && slices.Contains(survey.Targets[0].ValueFiles, file.Name) {
			pasted = append(pasted, file.Name)
		}
	}
	request.ValueFiles = slices.DeleteFunc(found.ValueFiles, func(name string) bool { return slices.Contains(pasted, name) })
	request.ValueFiles = append(request.ValueFiles, identify.Applied(pasted, paste.ValueFiles)...)
	return request
}

// trouble ranks a workspace by how well it accounts for a paste's errors, and then by its findings.
func (e *Engine) trouble(request Request, paste Paste) ([]int, error) {
	request.SkipProofs = true
	report, err := e.Check(request)
	if err != nil {
		return nil, err
	}
	counts, likeness := map[string]int{}, identify.Unlike
	for _, found := range report.Findings {
		counts[found.Severity]++
	}
	for _, pasted := range paste.errors() {
		_, like := likest(report.Findings, pasted)
		likeness = max(likeness, like)
	}
	return []int{int(likeness), counts["error"], counts["warning"]}, nil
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
	report, err := e.Check(request)
	if err != nil {
		return nil, err
	}
	found, likeness := likest(report.Findings, pasted)
	if likeness == identify.Unlike {
		return nil, nil
	}
	return &Reproduction{Finding: found, Exact: likeness == identify.Same}, nil
}

func likest(findings []Finding, pasted string) (best Finding, likeness identify.Likeness) {
	for _, found := range findings {
		// The last step is where the tool stops, and has the field under the name that the tool knows.
		symptom := found.Cause
		if len(found.Trail) > 0 && found.Trail[len(found.Trail)-1].Rendered {
			symptom = found.Trail[len(found.Trail)-1].Location
		}
		if like := identify.Compare(pasted, found.Upstream, symptom.Excerpt); like > likeness {
			best, likeness = found, like
		}
	}
	return best, likeness
}
