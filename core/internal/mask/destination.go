package mask

import (
	"maps"
	"strings"
	"sync"

	"leadline/core/internal/source"
)

// destinations are the values that templates print at a secret's place. The output would show the same, but there is
// none where a values file does not parse, or where the Secret is switched off.
type destinations struct {
	// paths are those that are the secret. One that ends in ".*" is a map whose entries become a Secret's.
	paths wordSet
	// keys end the paths that have any part in one.
	keys wordSet
}

var (
	valuesRead = source.Pattern(`\.Values\.([\w.]+)`)
	// printsIt matches an action up to an operand that it prints, and takesEntries up to one that it goes through.
	printsIt     = source.Pattern(`\{\{-? *(?:(?:b64enc|quote|toString|tpl|required "[^"]*") +)?\$?$`)
	takesEntries = source.Pattern(`^\s*\{\{-? *(?:range|with|toYaml) [^{}(]*$`)
)

type destinationsKey struct{}

func destinationsOf(file *source.File) destinations {
	const largest = 64 << 10 // Larger ones hold dashboards and schemas.
	if formOf(file) != template || len(file.Raw()) > largest {
		return destinations{}
	}
	return source.Memo(file, destinationsKey{}, func() destinations {
		found := destinations{wordSet{}, wordSet{}}
		found.read(file)
		return found
	})
}

func (d destinations) add(other destinations) {
	maps.Copy(d.keys, other.keys)
	for name, isSecret := range other.paths {
		d.paths[name] = d.paths[name] || isSecret
	}
}

func (d destinations) read(file *source.File) {
	text := file.Text()
	slots := sync.OnceValue(func() []slot { return surveyOutline(text, template, place{}).slots })
	hasSecret := strings.Contains(text, "kind: Secret")
	for _, match := range valuesRead().FindAllStringSubmatchIndex(text, -1) {
		before, name := text[strings.LastIndexByte(text[:match[0]], '\n')+1:match[0]], text[match[2]:match[3]]
		key, slot := name[strings.LastIndexByte(name, '.')+1:], around(slots(), stretch{match[2], match[2]})
		inURL := strings.HasSuffix(strings.TrimRight(before, "$- "), ":{{") && strings.HasPrefix(text[reach(text, match[1], "}"):], "}}@")
		if key != "" && !isPublic(key) && (inURL || slot.end > 0 && !isPublic(slot.key)) {
			d.keys[key] = true
			d.paths[name] = d.paths[name] || printsIt().MatchString(before)
		} else if hasSecret && takesEntries().MatchString(before) && endsInSecretData(text[:match[0]]) {
			d.paths[name+".*"] = true
		}
	}
}

// endsInSecretData reports whether the start of a template leaves off among the entries of a Secret.
func endsInSecretData(text string) bool {
	document := text[strings.LastIndex(text, "\n---")+1:]
	if !strings.Contains(document, "\nkind: Secret\n") {
		return false
	}
	last := outline(document).children
	fields := last[len(last)-1].children
	return len(fields) > 0 && (fields[len(fields)-1].key == "data" || fields[len(fields)-1].key == "stringData")
}

// learnDestined learns what a values file gives to the destinations, below an entry at some path.
func (m *Masker) learnDestined(text string, e *entry, path string) {
	for _, value := range e.values {
		word := text[value.start:value.end]
		m.learnIfDestined(path, word)
		// The line may be an entry that lacks its colon, or the space after it.
		if cut := strings.IndexAny(word, ": ="); cut > 0 {
			m.learnIfDestined(path+"."+word[:cut], strings.TrimLeft(word[cut:], ": ="))
		}
	}
	for _, child := range e.children {
		m.learnDestined(text, child, strings.TrimSuffix(path+"."+child.key, "."))
	}
}

func (m *Masker) learnIfDestined(path, value string) {
	last := strings.LastIndexByte(path, '.')
	key, value := path[last+1:], strings.Trim(value, `"'`)
	switch {
	case last < 0 || strings.Contains(value, "{{"):
	case m.destined.paths[path[1:]], !isPublic(key) && m.destined.paths[(path[:last] + ".*")[1:]]:
		if _, isText := source.PlainValue(value).(string); isText || len(value) >= wordSize {
			m.known.learn(secret{value, place{secrecy: named}})
		}
	case m.destined.keys[key]:
		m.known.learnPieces(value) // The last key alone says little, so only the words that look made up.
	}
}
