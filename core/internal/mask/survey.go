package mask

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// survey is what the form of a text says about the secrets in it.
type survey struct {
	text string
	form form
	// root is nil for a text that has no keys.
	root *entry
	// hidden is where they stand, in no order.
	hidden []stretch
	// secrets are those that are worth looking for in other texts.
	secrets []secret
	// slots are the places that hold a secret, in order, even where a template action stands there.
	slots []slot
	// others are the values that their place does not hide, in order and without their quotes.
	others []slot
	// keys are those of the text. A password that is also a key is an ordinary word.
	keys wordSet

	aliases    wordSet
	hasAnchors bool
}

// form is how a text is read.
type form uint8

const (
	settings form = iota // YAML, JSON, or lines of keys with values
	flags                // the text of --set and its kin
	template             // settings, but full of prose and scripts, where a key is often no key and its value an ordinary word
	program              // no keys, and a word with no quotes is a variable
	prose                // no keys, and most passwords are examples
)

type secret struct {
	text string
	at   place
}

type slot struct {
	stretch
	key string
}

type surveyKey struct{}

func surveyOf(file *source.File) *survey {
	return source.Memo(file, surveyKey{}, func() *survey { return surveyAt(file.Text(), formOf(file), place{}) })
}

func formOf(file *source.File) form {
	switch name := path.Base(file.Name); {
	case file.Role == source.Argument && strings.HasPrefix(name, "--set") && name != "--set-file":
		return flags
	case path.Ext(name) == ".md" || name == "NOTES.txt" || name == "LICENSE" || strings.HasSuffix(name, ".schema.json"):
		return prose
	case slices.Contains([]string{".py", ".js", ".go", ".lua", ".rb", ".php", ".groovy"}, path.Ext(name)):
		return program
	case strings.Contains("/"+file.Name, "/templates/") && file.Role != source.Rendered:
		return template
	}
	return settings
}

// surveyUnder reads a span as if it stood below a password-like key.
func surveyUnder(span source.Span) *survey {
	return surveyAt(span.Text(), formOf(span.File), place{secrecy: inherited})
}

func newSurvey(text string) *survey { return surveyAt(text, settings, place{}) }

func surveyAt(text string, form form, top place) *survey {
	s := surveyOutline(text, form, top)
	s.scan()
	if form == template {
		s.secrets = slices.DeleteFunc(s.secrets, func(found secret) bool { return !looksChosen(found.text) })
	}
	return s
}

// surveyOutline gives only what the keys say, which includes all slots.
func surveyOutline(text string, form form, top place) *survey {
	if strings.Count(text, "\r") > strings.Count(text, "\r\n") {
		// To YAML a lone carriage return ends a line too. Offsets stay as they are.
		text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	}
	s := &survey{text: text, form: form, keys: wordSet{}, aliases: wordSet{}}
	if form < program {
		read := outline
		if form == flags {
			read = outlineFlags
		}
		s.root = read(text)
		if s.walk(s.root, top); len(s.aliases) > 0 {
			// An alias comes after its anchor, which only now is known to hold a secret.
			s.hidden, s.secrets, s.slots, s.others = nil, nil, nil, nil
			s.walk(s.root, top)
		}
		for _, slots := range [][]slot{s.slots, s.others} {
			slices.SortFunc(slots, func(a, b slot) int { return cmp.Compare(a.start, b.start) })
		}
	}
	return s
}

// scan adds the secrets that need no outline.
func (s *survey) scan() {
	random := slices.DeleteFunc(generated(s.text), func(word stretch) bool {
		return isPublic(around(s.others, word).key) || around(s.slots, word).end > 0 && !strings.Contains(s.text, "{{")
	})
	for _, found := range slices.Concat(shapes(s.text), random) {
		value := s.text[found.start:found.end]
		if s.isExample(found) {
			continue
		}
		s.hidden = append(s.hidden, found)
		if (looksChosen(value) || strings.HasPrefix(s.text[found.end:], "@")) && !inComment(s.text, found.start) {
			s.secrets = append(s.secrets, secret{value, place{secrecy: named}})
		}
	}
}

// isExample reports whether what has a secret's shape only stands for one, as in redis://user:password@host.
func (s *survey) isExample(found stretch) bool {
	switch value := s.text[found.start:found.end]; {
	case s.form == prose:
		return !looksLikeToken(value)
	case s.form == program && !strings.ContainsAny(s.text[max(0, found.start-1):found.start], `"':`):
		return !looksChosen(value)
	case s.form == template || inComment(s.text, found.start):
		return words().passwords[lower(value)] || words().secrets[lower(value)] || strings.ToUpper(value) == value && looksLikeName(value)
	}
	return false
}

// around returns the slot that holds a stretch, if there is one.
func around(slots []slot, part stretch) slot {
	after, _ := slices.BinarySearchFunc(slots, part.start+1, func(value slot, at int) int { return cmp.Compare(value.start, at) })
	if after > 0 && part.end <= slots[after-1].end {
		return slots[after-1]
	}
	return slot{}
}

func inComment(text string, at int) bool {
	const reach = 200
	before := text[max(0, at-reach):at]
	return strings.HasPrefix(strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]), "#")
}

func (s *survey) walk(e *entry, at place) {
	if e.anchor != "" {
		if s.hasAnchors = true; s.aliases[e.anchor] {
			at.secrecy = named
		}
	}
	if at.secrecy >= named && e.block.end > 0 {
		if s.form != template || !strings.Contains(s.text[e.block.start:e.block.end], "{{") {
			s.hide(e.block, at)
			return
		}
		at = place{} // The frame of a file, whose secrets come from the values.
	}
	if e.key == "description" && at.secrecy == open && e.block.end > 0 {
		s.others = append(s.others, slot{e.block, e.key})
		return
	}
	for _, value := range e.values {
		s.value(value, at)
	}
	siblings := s.scalars(e)
	for i, child := range e.children {
		if i > 0 && child.key == "" && len(child.children) == 1 && child.children[0].key == "value" {
			// A stray dash has parted a value from its name.
			s.walk(child.children[0], at.enter("value", s.scalars(e.children[i-1])))
			continue
		}
		if child.key == "" {
			s.walk(child, at)
			continue
		}
		s.keys[strings.ToLower(child.key)] = true
		s.walk(child, at.enter(child.key, siblings))
	}
}

// scalars looks up the entries of a map, as place.enter wants it.
func (s *survey) scalars(e *entry) lookup {
	var children map[string]*entry
	return func(path ...string) string {
		if children == nil {
			children = map[string]*entry{}
			for _, child := range e.children {
				children[child.key] = child
			}
		}
		switch child := children[path[0]]; {
		case child == nil:
		case len(path) > 1 && len(child.children) == 1 && child.children[0].key == "":
			return s.scalars(child.children[0])(path[1:]...) // a map in braces
		case len(path) > 1:
			return s.scalars(child)(path[1:]...)
		case len(child.values) > 0:
			return strings.Trim(s.text[child.values[0].start:child.values[0].end], `"'`)
		}
		return ""
	}
}

func (s *survey) value(value stretch, at place) {
	text := s.text[value.start:value.end]
	if name, isAlias := strings.CutPrefix(text, "*"); isAlias && at.secrecy > suspect && name != "" && strings.Contains(s.text[:value.start], "&"+name) {
		s.aliases[name] = true
		return
	}
	if at.key == "literals" && at.secrecy == sealed {
		name, _, _ := strings.Cut(text, "=")
		if len(name) < len(text) {
			value.start, at.key = value.start+len(name)+1, name
			value.end -= len(text) - len(strings.TrimRight(text, `"'`))
		}
	} else if len(text) > 1 && (text[0] == '"' || text[0] == '\'') {
		if value.start++; text[len(text)-1] == text[0] {
			value.end--
		}
	}
	if value.start >= value.end {
		return
	}
	if !at.hides(s.text[value.start:value.end]) {
		s.others = append(s.others, slot{value, at.key})
		return
	}
	s.hide(value, at)
	if quoteEnd(text) == len(text) && strings.ContainsAny(text[1:len(text)-1], `\'`) {
		if meant, _ := source.Decode(text); meant != nil {
			text, _ = meant.(string)
			s.secrets = append(s.secrets, secret{text, at})
		}
	}
}

// hide leaves template actions readable, but for the strings in them that become the value.
func (s *survey) hide(value stretch, at place) {
	text := s.text[value.start:value.end]
	parts := outsideActions(s.text, value)
	s.slots = append(s.slots, slot{value, at.key})
	if !strings.Contains(text, "{{") || len(parts) == 1 && parts[0] == value {
		s.hidden, s.secrets = append(s.hidden, parts...), append(s.secrets, secret{text, at})
		return
	}
	// What stands between actions is mostly their frame, as in postgres://{{ .user }}@db.
	for _, part := range parts {
		if word := s.text[part.start:part.end]; looksChosen(word) && !looksLikeName(word) && !strings.Contains(word, "/") {
			s.hidden = append(s.hidden, part)
		}
	}
	for offset := 0; offset < len(text); offset++ {
		if text[offset] != '"' {
			continue
		}
		size, before := quoteEnd(text[offset:]), strings.TrimRight(text[:offset], " -")
		isValue := strings.HasSuffix(before, "{{") || strings.HasSuffix(before, "default") || strings.HasSuffix(before, "b64enc")
		if size > 2 && isValue && at.hides(text[offset+1:offset+size-1]) {
			s.hidden = append(s.hidden, stretch{value.start + offset + 1, value.start + offset + size - 1})
			s.secrets = append(s.secrets, secret{text[offset+1 : offset+size-1], at})
		}
		if before != "" {
			offset += max(0, size-1)
		}
	}
}
