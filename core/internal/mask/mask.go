// Package mask keeps Secret data and password-like values out of reports.
//
// It works in two ways. The form of a text shows where secrets stand in it: under a password-like key, in the data
// of a Secret, in a URL. And each secret seen that way is then looked for in every other text, since a tool may print
// it anywhere, encoded or cut short.
package mask

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"leadline/core/internal/source"
)

// Hidden stands for a secret in a sentence or in data.
const Hidden = "********"

// Masker hides the secrets that it has learnt, and those that give themselves away. A nil Masker hides nothing.
// It is not safe for concurrent use.
type Masker struct {
	known    known
	learnt   map[*source.File]bool
	destined destinations
	// pending is learning that is put off until something is shown, since most checks find nothing.
	pending []func()
	// outputs and leaves wait for the one of pending that reads them all.
	outputs []string
	leaves  []keyedText
	// met holds the objects and leaves of LearnData, since the releases of a chart repeat most of them.
	met map[any]bool
}

func (m *Masker) later(learn func()) { m.pending = append(m.pending, learn) }

// secrets returns all that has been learnt.
func (m *Masker) secrets() *known {
	for len(m.pending) > 0 { // One may add more.
		learn := m.pending[0]
		m.pending = m.pending[1:]
		learn()
	}
	m.known.learnValues()
	return &m.known
}

// New returns a Masker that has learnt nothing yet.
func New() *Masker {
	return &Masker{
		known:  known{byHead: map[string][]string{}, all: wordSet{}, keys: wordSet{}, values: newSecretValues()},
		learnt: map[*source.File]bool{}, met: map[any]bool{}, destined: destinations{wordSet{}, wordSet{}},
	}
}

// Learn notes the secrets of files of YAML, JSON or a template, whether or not they parse. One may also be the
// text of --set or its kin.
func (m *Masker) Learn(files ...*source.File) {
	for _, file := range files {
		if m != nil && file != nil && !m.learnt[file] && !file.IsArchive() {
			m.learnt[file] = true
			m.known.learnSurvey(surveyOf(file))
			m.later(func() {
				if form := surveyOf(file); form.root != nil && form.form != template {
					m.learnDestined(form.text, form.root, "")
				}
			})
		}
	}
}

// learnTrail follows a finding from its cause to its symptom. Whatever it quotes from a secret's place is secret, however
// short or common, and so is the value that led there, whatever its key.
func (m *Masker) learnTrail(cause source.Span, trail []source.Span) {
	if m == nil || cause.IsZero() {
		return
	}
	leadsToSecret := false
	for i, span := range append([]source.Span{cause}, trail...) {
		if span.IsZero() || span.File.IsArchive() {
			continue
		}
		for _, found := range surveyOf(span.File).slots {
			if found.start >= span.End || found.end <= span.Start {
				continue
			}
			leadsToSecret = leadsToSecret || i > 0
			if text := span.File.Text()[found.start:found.end]; !strings.Contains(text, "{{") && span.Line() == span.File.LineOf(span.End) {
				m.known.learn(secret{text, place{secrecy: named}})
			}
		}
	}
	if leadsToSecret && formOf(cause.File) != template {
		for _, found := range surveyUnder(cause).secrets {
			m.known.learn(secret{found.text, place{secrecy: named}})
		}
	}
}

// LearnSetting notes text that is given for a path, if that path is password-like.
func (m *Masker) LearnSetting(path, text string) {
	if at := (place{}).follow(path); m != nil && at.secrecy != open {
		m.known.learn(secret{text, at})
	}
}

// Data returns a copy of decoded data, such as values or an object, in which secrets are Hidden.
func (m *Masker) Data(data any) any {
	if m == nil {
		return data
	}
	return rebuild(data, place{}, func(leaf any, at place) any {
		text := scalarText(leaf)
		if leaf == nil || text == "" {
			return leaf
		}
		if at.hides(text) || m.secrets().values.holds(at.key, leaf) {
			return Hidden
		}
		form := surveyAt(text, settings, place{key: at.key})
		if found := slices.Concat(form.hidden, m.secrets().findIn(form, stretch{0, len(text)}, false)); len(found) > 0 {
			return replace(text, found, stretch{0, len(text)}, func(string) string { return Hidden })
		}
		return leaf
	})
}

func scalarText(leaf any) string {
	switch leaf := leaf.(type) {
	case string:
		return leaf
	case float64:
		return source.FormatNumber(leaf)
	}
	return fmt.Sprint(leaf)
}

// rebuild copies data, with each scalar passed through convert.
func rebuild(data any, at place, convert func(leaf any, at place) any) any {
	switch data := data.(type) {
	case map[string]any:
		entries := make(map[string]any, len(data))
		sibling := func(path ...string) string {
			var value any = data
			for _, key := range path {
				value, _ = source.Path{key}.In(value)
			}
			text, _ := value.(string)
			return text
		}
		for key, child := range data {
			inner := at.enter(key, sibling)
			// YAML reads a password in braces as a key with no value, and NAME=password as a key if a colon follows.
			if child == nil && at.secrecy == named && inner.secrecy == inherited && len(data) == 1 && looksChosen(key) {
				key = scalarText(convert(key, at))
			} else if strings.ContainsAny(key, "=: ") {
				key = scalarText(convert(key, place{}))
			}
			entries[key] = rebuild(child, inner, convert)
		}
		return entries
	case map[string]string:
		entries := make(map[string]any, len(data))
		for key, child := range data {
			entries[key] = child
		}
		return rebuild(entries, at, convert)
	case []string:
		items := make([]any, len(data))
		for i, item := range data {
			items[i] = item
		}
		return rebuild(items, at, convert)
	case []any:
		items := make([]any, len(data))
		for i, item := range data {
			if isSecretArgument(data, i) {
				items[i] = convert(item, place{secrecy: named})
			} else {
				items[i] = rebuild(item, at, convert)
			}
		}
		return items
	}
	return convert(data, at)
}

// isSecretArgument reports whether an item of a command's list follows a flag that takes a password.
func isSecretArgument(items []any, index int) bool {
	if flag, _ := items[max(0, index-1)].(string); index == 0 || !strings.HasPrefix(flag, "-") {
		return false
	}
	const mostArguments = 12
	words := []string{""}
	for _, item := range items[max(0, index-mostArguments):index] {
		words = append(words, scalarText(item))
	}
	command := strings.Join(words, " ")
	flag := strings.LastIndexByte(command, ' ') + 1
	return option(command+" "+scalarText(items[index]), flag).end > len(command)+1
}

// Sentence masks a message.
func (m *Masker) Sentence(text string) string {
	if m == nil {
		return text
	}
	return hideAll(text, slices.Concat(shapes(text), m.secrets().find(text)))
}

// Name masks the name of an object, or the path of a field. A password that is an ordinary word stays readable there.
func (m *Masker) Name(text string) string {
	if m == nil {
		return text
	}
	return hideAll(text, slices.DeleteFunc(m.secrets().find(text), func(match stretch) bool {
		word := text[match.start:match.end]
		return isPlainWord(word) && !m.known.values.leaves[lower(word)]
	}))
}

func hideAll(text string, secrets []stretch) string {
	return replace(text, secrets, stretch{0, len(text)}, func(string) string { return Hidden })
}

// Route is Sentence for a file's name and what may follow it after a separator. The name is masked only by its shape,
// as a URL with a password is, so that the report on a clean chart needs no search for secrets.
func (m *Masker) Route(route, separator string) string {
	if m == nil {
		return route
	}
	name, rest, found := strings.Cut(route, separator)
	if name = hideAll(name, shapes(name)); found {
		return name + separator + m.Sentence(rest)
	}
	return name
}

// Excerpt returns the text of a span with an asterisk for each character of a secret, so that columns stay true.
func (m *Masker) Excerpt(span source.Span) string {
	if m == nil || span.IsZero() {
		return span.Text()
	}
	return replace(span.File.Text(), m.find(span), stretch{span.Start, span.End}, func(secret string) string {
		return strings.Repeat("*", utf8.RuneCountInString(secret))
	})
}

// find returns the secrets that touch a span. Reports and share links both go by it, so that they agree.
func (m *Masker) find(span source.Span) []stretch {
	// A secret may reach past the span's ends.
	const margin = 4 << 10
	file, form := span.File, surveyOf(span.File)
	start := max(span.Start-margin, file.Line(span.Line()).Start)
	end := max(span.End, min(span.End+margin, file.Line(file.LineOf(span.End)).End))
	found := m.secrets().findIn(form, stretch{start, end}, file.Role != source.Rendered)
	if values := &m.known.values; values.wanted[values.files[file.Name]] {
		for _, value := range form.others {
			if value.start < span.End && value.end > span.Start && values.leaves[lower(file.Text()[value.start:value.end])] {
				found = append(found, value.stretch)
			}
		}
	}
	for _, hidden := range form.hidden {
		if hidden.start < span.End && hidden.end > span.Start {
			found = append(found, hidden)
		}
	}
	return found
}

// joined sorts stretches, and makes one of those that touch.
func joined(found []stretch) []stretch {
	slices.SortFunc(found, func(a, b stretch) int { return cmp.Compare(a.start, b.start) })
	var runs []stretch
	for _, next := range found {
		if last := len(runs) - 1; last >= 0 && next.start <= runs[last].end {
			runs[last].end = max(runs[last].end, next.end)
		} else {
			runs = append(runs, next)
		}
	}
	return runs
}

// replace returns a part of text with the found stretches, which may overlap, passed through cover.
func replace(text string, found []stretch, part stretch, cover func(string) string) string {
	var out strings.Builder
	done := part.start
	for _, run := range joined(found) {
		if run.start, run.end = max(run.start, done), min(run.end, part.end); run.start < run.end {
			out.WriteString(text[done:run.start] + cover(text[run.start:run.end]))
			done = run.end
		}
	}
	return out.String() + text[done:part.end]
}
