package core

import (
	"io/fs"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"leadline/core/internal/diagnose"
	"leadline/core/internal/source"
)

// Secrets is what looks secret in a workspace, with the way to share the workspace without it.
type Secrets struct {
	// Places have their excerpts masked.
	Places []Location `json:"places"`
	// Changes blank the secrets in files, and keep the lines' numbers.
	Changes []Change `json:"changes"`
	// Request is the one that was given, with the secrets in its --set flags blanked.
	Request Request `json:"request"`
}

// Secrets finds what looks secret in the workspace's files and a request's --set flags, whether or not a check would
// read it. It passes over archives, and changes nothing.
func (e *Engine) Secrets(request Request) (*Secrets, error) {
	session := &diagnose.Session{Files: e.files, Request: diagnose.Request(request)}
	session.Request.MaskSecrets = true
	var files []*source.File
	err := e.files.Walk(".", func(name string, isDir bool) error {
		if isDir && path.Base(name) == ".git" {
			return fs.SkipDir
		}
		if file, err := e.files.File(name); err == nil && !file.IsArchive() && utf8.ValidString(file.Text()) {
			files = append(files, file)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	present := newPresenter(session)
	secrets := &Secrets{Places: []Location{}, Changes: []Change{}, Request: request}
	blank := func(file *source.File) string {
		spans := secretSpans(file, present.masker().Excerpt(file.Whole()))
		secrets.Places = append(secrets.Places, each(spans, present.location)...)
		return blanked(file, spans)
	}
	for _, file := range files {
		if text := blank(file); text != file.Text() {
			after := file.Encoding().Encode(text)
			secrets.Changes = append(secrets.Changes, Change{File: file.Name, Before: []byte(file.Raw()), After: []byte(after)})
		}
	}
	given := &secrets.Request
	for i, flags := range []*[]string{&given.Set, &given.SetString, &given.SetJSON, &given.SetLiteral} {
		name := []string{"--set", "--set-string", "--set-json", "--set-literal"}[i]
		*flags = slices.Clone(*flags)
		for at, text := range *flags {
			(*flags)[at] = blank(source.NewFile(name, text, source.Argument))
		}
	}
	return secrets, nil
}

// secretSpans compares a file with its masked text, which has an asterisk for each character of a secret.
func secretSpans(file *source.File, masked string) []source.Span {
	var spans []source.Span
	text, start := file.Text(), -1
	for at := range text + "\n" {
		shown, size := utf8.DecodeRuneInString(masked)
		masked = masked[size:]
		switch {
		case shown == '*' && start < 0:
			start = at
		case shown != '*' && start >= 0:
			if strings.Trim(text[start:at], "*") != "" {
				spans = append(spans, file.Span(start, at))
			}
			start = -1
		}
	}
	return spans
}

func blanked(file *source.File, spans []source.Span) string {
	var out strings.Builder
	text, done := file.Text(), 0
	for _, span := range spans {
		out.WriteString(text[done:span.Start])
		// A key with nothing after it is null, which Helm takes as an order to delete the default.
		before, after := strings.TrimRight(text[:span.Start], " "), strings.TrimLeft(text[span.End:], " ")+"\n"
		isWholeValue := len(before) < span.Start && strings.HasSuffix(before, ":") && strings.ContainsAny(after[:1], "\r\n#,}")
		if isWholeValue {
			out.WriteString(`""`)
		}
		for _, char := range span.Text() {
			if char == '\r' || char == '\n' {
				out.WriteRune(char)
			}
		}
		done = span.End
	}
	return out.String() + text[done:]
}
