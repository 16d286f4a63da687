package engine

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/identify"
	"leadline/core/internal/source"
)

// Paste is core's, with the tool's errors among its passages.
type Paste struct {
	Pieces []identify.Piece
	Errors []string
	// Request and ValueFiles are what a helm command in it says.
	Request    deploy.Request
	ValueFiles []string
}

// RequestOf gives the flags of a pasted helm command.
func RequestOf(command identify.Command) *deploy.Request {
	return &deploy.Request{
		HelmVersion: command.Last("--helm"),
		ReleaseName: command.Last("--name-template"), Namespace: command.Last("--namespace"),
		KubeVersion: command.Last("--kube-version"), APIVersions: command["--api-versions"],
		Set: command["--set"], SetString: command["--set-string"], SetJSON: command["--set-json"], SetLiteral: command["--set-literal"],
		IncludeCRDs: command.On("--include-crds"), NoHooks: command.On("--no-hooks"), SkipTests: command.On("--skip-tests"),
		SkipSchemaValidation: command.On("--skip-schema-validation"), IsUpgrade: command.On("--is-upgrade"),
	}
}

// Layout is how a paste becomes files of a workspace, and the request that then checks it.
type Layout struct {
	Files    []identify.Placed
	Obsolete []string
	Request  deploy.Request
}

// Place lays a paste out in a folder of the workspace, which stays as it is.
func (e *Engine) Place(root string, paste Paste) (*Layout, error) {
	for _, piece := range paste.Pieces {
		if piece.Name != "" && !fs.ValidPath(piece.Name) || piece.Name == "." {
			return nil, fmt.Errorf("`%s` cannot name a file: write a path such as `envs/prod.yaml`", piece.Name)
		}
	}
	layout := &Layout{}
	layout.Files, layout.Obsolete = identify.Place(e.ground(root), paste.Pieces, strings.Join(paste.Errors, "\n"))
	if layout.Request = e.with(root, layout).requestFor(root, layout, paste); len(layout.Request.Targets) == 0 {
		return layout, nil
	}
	return layout, identify.ChooseVersions(layout.Files, paste.Pieces, func() ([]int, error) { return e.with(root, layout).trouble(layout.Request, paste) })
}

func (e *Engine) ground(root string) identify.Ground {
	found, _ := e.Survey(root)
	ground := identify.Ground{Kinds: found.Kinds, Text: func(name string) (string, bool) {
		file, err := e.Files.File(path.Join(root, name))
		if err != nil {
			return "", false
		}
		return file.Text(), true
	}}
	for _, target := range found.Targets {
		if _, isChart := ground.Text(path.Join(target.Name, "Chart.yaml")); isChart {
			ground.Chart = cmp.Or(ground.Chart, target.Name)
		}
	}
	return ground
}

// with gives an engine whose workspace has a layout's files.
func (e *Engine) with(root string, layout *Layout) *Engine {
	fork := *e
	fork.Files, fork.Base, fork.Last = e.Files.Fork(), nil, nil
	for _, name := range layout.Obsolete {
		fork.Files.Remove(path.Join(root, name))
	}
	for _, file := range layout.Files {
		fork.Files.Write(path.Join(root, file.Name), file.Text)
	}
	return &fork
}

// requestFor applies the pasted values after those that the workspace has.
func (e *Engine) requestFor(root string, layout *Layout, paste Paste) deploy.Request {
	inventory, session := e.Survey(root)
	request, found := paste.Request, inventory.Request(session)
	request.Root, request.Targets, request.CRDs = root, found.Targets, found.CRDs
	request.Clusters, request.ArgoCDConfig, request.GeneratorData = found.Clusters, found.ArgoCDConfig, found.GeneratorData
	var possible, pasted []string
	if len(inventory.Targets) > 0 {
		possible, _ = inventory.ValueFiles(inventory.Targets[0], session)
	}
	for _, file := range layout.Files {
		if slices.Contains(possible, file.Name) {
			pasted = append(pasted, file.Name)
		}
	}
	request.ValueFiles = slices.DeleteFunc(found.ValueFiles, func(name string) bool { return slices.Contains(pasted, name) })
	request.ValueFiles = append(request.ValueFiles, identify.Applied(pasted, paste.ValueFiles)...)
	return request
}

// trouble ranks a workspace by how well it accounts for a paste's errors, and then by its findings.
func (e *Engine) trouble(request deploy.Request, paste Paste) ([]int, error) {
	prover, err := e.CheckAnew(request)
	if err != nil {
		return nil, err
	}
	findings, counts, likeness := prover.Reported().Findings, map[finding.Severity]int{}, identify.Unlike
	for _, found := range findings {
		counts[found.Severity]++
	}
	for _, pasted := range paste.Errors {
		_, like := Likest(findings, pasted)
		likeness = max(likeness, like)
	}
	return []int{int(likeness), counts[finding.Error], counts[finding.Warning]}, prover.Result.Crash
}

// Likest gives the index of the finding for which the real tool's words come nearest to a pasted error.
func Likest(findings []*finding.Finding, pasted string) (best int, likeness identify.Likeness) {
	for i, found := range findings {
		// The last step is where the tool stops, and has the field under the name that the tool knows.
		symptom, excerpt := found.Cause.Outermost(), ""
		if len(found.Trail) > 0 {
			if last := found.Trail[len(found.Trail)-1].At.Outermost(); !last.IsZero() && last.File.Role == source.Rendered {
				symptom = last
			}
		}
		if !symptom.IsZero() && !symptom.File.IsArchive() {
			excerpt = Secrets{}.Lines(symptom)
		}
		if like := identify.Compare(pasted, found.Upstream, excerpt); like > likeness {
			best, likeness = i, like
		}
	}
	return best, likeness
}
