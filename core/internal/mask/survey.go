package mask

import (
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// survey is what the form of a text says about the secrets in it.
type survey struct {
	text string
	// hidden is where they stand, in no order.
	hidden []stretch
	// secrets are those that are worth looking for in other texts.
	secrets []secret
	// slots are the places that hold a secret, even where a template action stands there.
	slots []slot
	// keys are those of the text. A password that is also a key is an ordinary word.
	keys wordSet

	aliases wordSet
}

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
	return source.Memo(file, surveyKey{}, func() *survey {
		s := newSurvey(file.Text(), isFlag(file))
		// Templates are full of prose and scripts, where a key is often no key and its value an ordinary word.
		if isTemplate(file) {
			s.secrets = slices.DeleteFunc(s.secrets, func(found secret) bool { return !looksChosen(found.text) })
		}
		return s
	})
}

func isFlag(file *source.File) bool {
	return file.Role == source.Argument && strings.HasPrefix(file.Name, "--set") && file.Name != "--set-file"
}

func isTemplate(file *source.File) bool {
	return strings.Contains("/"+file.Name, "/templates/") && file.Role != source.Rendered
}

// surveyUnder reads a span as if it stood below a password-like key.
func surveyUnder(span source.Span) *survey {
	return surveyAt(span.Text(), isFlag(span.File), place{secrecy: inherited})
}

func newSurvey(text string, isFlag bool) *survey { return surveyAt(text, isFlag, place{}) }

func surveyAt(text string, isFlag bool, top place) *survey {
	if strings.Count(text, "\r") > strings.Count(text, "\r\n") {
		// To YAML a lone carriage return ends a line too. Offsets stay as they are.
		text = strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
	}
	s := &survey{text: text, keys: wordSet{}, aliases: wordSet{}}
	read := outline
	if isFlag {
		read = outlineFlags
	}
	root := read(text)
	if s.walk(root, top); len(s.aliases) > 0 {
		// An alias comes after its anchor, which only now is known to hold a secret.
		s.hidden, s.secrets, s.slots = nil, nil, nil
		s.walk(root, top)
	}
	for _, found := range shapes(text) {
		s.hidden = append(s.hidden, found)
		value := text[found.start:found.end]
		if (looksChosen(value) || strings.HasPrefix(text[found.end:], "@")) && !inComment(text, found.start) {
			s.secrets = append(s.secrets, secret{value, place{secrecy: named}})
		}
	}
	return s
}

func inComment(text string, at int) bool {
	const reach = 200
	before := text[max(0, at-reach):at]
	return strings.HasPrefix(strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]), "#")
}

func (s *survey) walk(e *entry, at place) {
	if e.anchor != "" && s.aliases[e.anchor] {
		at.secrecy = named
	}
	if at.secrecy >= named && e.block.end > 0 {
		s.hide(e.block, at)
		return
	}
	for _, value := range e.values {
		s.value(value, at)
	}
	siblings := s.scalars(e)
	for _, child := range e.children {
		if child.key == "" {
			s.walk(child, at)
			continue
		}
		s.keys[strings.ToLower(child.key)] = true
		s.walk(child, at.enter(child.key, siblings))
	}
}

// scalars looks up the entries of a map, as place.enter wants it.
func (s *survey) scalars(e *entry) func(string) string {
	var texts map[string]string
	return func(key string) string {
		if texts == nil {
			texts = map[string]string{}
			for _, child := range e.children {
				if len(child.values) > 0 {
					texts[child.key] = strings.Trim(s.text[child.values[0].start:child.values[0].end], `"'`)
				}
			}
		}
		return texts[key]
	}
}

func (s *survey) value(value stretch, at place) {
	if at.secrecy == open {
		return
	}
	text := s.text[value.start:value.end]
	if name, isAlias := strings.CutPrefix(text, "*"); isAlias && name != "" && strings.Contains(s.text[:value.start], "&"+name) {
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
	if value.start < value.end && at.hides(s.text[value.start:value.end]) {
		s.hide(value, at)
		if quoteEnd(text) == len(text) && strings.ContainsAny(text[1:len(text)-1], `\'`) {
			if meant, _ := source.Decode(text); meant != nil {
				text, _ = meant.(string)
				s.secrets = append(s.secrets, secret{text, at})
			}
		}
	}
}

// hide leaves template actions readable, but for the strings in them that become the value.
func (s *survey) hide(value stretch, at place) {
	text := s.text[value.start:value.end]
	parts := outsideActions(s.text, value)
	s.hidden, s.slots = append(s.hidden, parts...), append(s.slots, slot{value, at.key})
	if !strings.Contains(text, "{{") || len(parts) == 1 && parts[0] == value {
		s.secrets = append(s.secrets, secret{text, at})
		return
	}
	for offset := 0; offset < len(text); offset++ {
		if text[offset] != '"' {
			continue
		}
		size, before := quoteEnd(text[offset:]), strings.TrimRight(text[:offset], " -")
		if size > 2 && (strings.HasSuffix(before, "{{") || strings.HasSuffix(before, "default") || strings.HasSuffix(before, "b64enc")) {
			s.hidden = append(s.hidden, stretch{value.start + offset + 1, value.start + offset + size - 1})
			s.secrets = append(s.secrets, secret{text[offset+1 : offset+size-1], at})
		}
		offset += max(0, size-1)
	}
}
