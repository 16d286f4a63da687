package source

import "strings"

// Documents splits YAML at its "---" lines, as Kubernetes' tools do, without parsing it. Blank ones are left out.
func Documents(text Span) []Span {
	var documents []Span
	add := func(start, end int) {
		if document := text.File.Span(start, end); strings.TrimSpace(document.Text()) != "" {
			documents = append(documents, document)
		}
	}
	start, at := text.Start, text.Start
	for line := range strings.Lines(text.Text()) {
		if rest, marked := strings.CutPrefix(line, "---"); marked && (rest == "" || isSpace(rest[0])) {
			add(start, at)
			if start = at + len(line); skipBlank(rest, 0) < len(rest) {
				start = at + len("---")
			}
		}
		at += len(line)
	}
	add(start, text.End)
	return documents
}

type documentsKey struct{}

// Documents is the function of that name for the whole file. The result must not be changed.
func (f *File) Documents() []Span {
	return Memo(f, documentsKey{}, func() []Span { return Documents(f.Whole()) })
}

// DecodeAll is Decode for each document of a text that is not empty.
func DecodeAll(text string) ([]any, error) {
	all := []any{}
	for _, document := range Documents(NewFile("", text, Rendered).Whole()) {
		data, err := Decode(document.Text())
		if err != nil {
			return nil, err
		}
		if data != nil {
			all = append(all, data)
		}
	}
	return all, nil
}
