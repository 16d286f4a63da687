package core

import (
	"leadline/core/internal/engine"
	"leadline/core/internal/identify"
)

// Paste is what a pasted text turned out to hold.
type Paste struct {
	Pieces []Piece `json:"pieces"`
	// LeftOut holds the rest of the text, in its order.
	LeftOut []Passage `json:"leftOut,omitempty"`
	// Request holds the flags of a helm command, such as Argo CD quotes in its errors, and the versions of Helm and
	// Kubernetes, if the text tells any.
	Request *Request `json:"request,omitempty"`
	// ValueFiles are those that the command names, as it names them.
	ValueFiles []string `json:"valueFiles,omitempty"`
}

// Passage is a stretch of a pasted text that is no file.
type Passage struct {
	// Role is "output" for what a tool printed, and "fragment" for code that is only a part of a file, or a repeat of one.
	Role string `json:"role" jsonschema:"enum=prose,enum=error,enum=command,enum=output,enum=fragment"`
	Text string `json:"text"`
}

// Piece is one file's worth of a Paste.
type Piece struct {
	// Kind is "template", "values", "chart" (Chart.yaml), "schema", "application", "applicationset", "kustomization",
	// "flux", "manifests", "crds", "clusters", "argocd-cm", "generator-data" or "data" (such as a JSON patch).
	Kind string `json:"kind" jsonschema:"title=FileKind,enum=template,enum=values,enum=chart,enum=schema,enum=application,enum=applicationset,enum=kustomization,enum=flux,enum=manifests,enum=crds,enum=clusters,enum=argocd-cm,enum=generator-data,enum=data"`
	// Name is a name for the file: the one that the text gives it, or else one that suits its kind.
	Name string `json:"name"`
	// Text is the content, out of its Markdown fence and without the indentation that all its lines shared.
	Text string `json:"text"`
}

// Identify takes a pasted text apart, such as a whole bug report. It goes by the look of the lines, since people paste what is broken.
func Identify(text string) *Paste {
	pieces, leftOut := identify.Paste(text)
	paste := &Paste{Pieces: each(pieces, func(piece identify.Piece) Piece {
		return Piece{Kind: string(piece.Kind), Name: piece.Name, Text: piece.Text}
	})}
	for _, passage := range leftOut {
		paste.LeftOut = append(paste.LeftOut, Passage{Role: string(passage.Role), Text: passage.Text})
	}
	if command := identify.Settings(leftOut); command != nil {
		paste.Request, paste.ValueFiles = (*Request)(engine.RequestOf(command)), command["--values"]
	}
	return paste
}
