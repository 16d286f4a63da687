package mask

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"leadline/core/internal/source"
)

// How much of a secret must match.
const (
	// headSize is the size of the index's keys. A shorter secret counts only where it stands alone in quotes.
	headSize = 4
	// wordSize is the least that counts as a piece of a secret, when it stands as a word.
	wordSize = 6
	// distinctSize is the least that counts in the middle of other text.
	distinctSize = 12
)

// known holds secrets, to find them again in texts whose form gives nothing away.
type known struct {
	byHead map[string][]string
	all    wordSet
	keys   wordSet
	values secretValues
}

// lower keeps the size of the text, unlike strings.ToLower.
func lower(text string) string {
	lowered := []byte(text)
	for i, char := range lowered {
		if isUpper(char) {
			lowered[i] += 'a' - 'A'
		}
	}
	return string(lowered)
}

func (k *known) add(text string) {
	if text = lower(text); text == "" || k.all[text] {
		return
	}
	k.all[text] = true
	if len(text) >= headSize {
		k.byHead[text[:headSize]] = append(k.byHead[text[:headSize]], text)
	}
}

func (k *known) learnSurvey(s *survey) {
	k.values.noteReferences(s)
	for key := range s.keys {
		k.keys[key] = true
	}
	for _, found := range s.secrets {
		k.learn(found)
	}
}

// learn adds a secret in each form in which a tool may print it.
func (k *known) learn(s secret) {
	if s.at.secrecy == sealed {
		k.values.noteEntry(s.at.key, s.text)
	}
	text := strings.TrimSpace(s.text)
	if decoded, isText := decodeText(text); isText && len(text)%4 == 0 && len(decoded) >= headSize {
		k.learn(secret{decoded, s.at})
	}
	if strings.Contains(text, "\n") {
		k.learnLines(text)
		return
	}
	// Secrets also hold user names, ports and hosts, which would be masked wherever a report names them.
	isPassword, isAttribute := judge(s.at.key, "")
	sure := s.at.secrecy == named || s.at.secrecy == suspect || isPassword
	for _, found := range shapes(text) {
		if part := text[found.start:found.end]; looksChosen(part) {
			k.add(part)
		}
	}
	if s.at.secrecy == sealed && !isAttribute {
		k.learnPieces(text)
	}
	isCommon := isAttribute || len(text) < distinctSize && !looksChosen(text) || strings.Contains(text, "://")
	if !sure && isCommon || !s.at.hides(text) {
		return
	}
	k.add(text)
	k.add(strings.Trim(strconv.Quote(text), `"`))
	k.add(strings.ReplaceAll(text, "'", "''"))
	k.add(url.QueryEscape(text))
	if encoded, err := json.Marshal(text); err == nil {
		k.add(strings.Trim(string(encoded), `"`))
	}
	if unescaped, err := url.PathUnescape(text); err == nil {
		k.add(unescaped)
	}
	if number, isNumber := source.PlainValue(text).(float64); isNumber {
		k.add(fmt.Sprint(number))
		k.add(strconv.FormatFloat(number, 'f', -1, 64))
	}
	if sure {
		k.add(strings.TrimLeft(text, "*&!")) // YAML names the rest as an anchor or a tag
		// YAML and --set take a password apart at these.
		for piece := range strings.FieldsFuncSeq(text, func(char rune) bool { return strings.ContainsRune(" ,:#{}[]*&!\\", char) }) {
			if looksChosen(piece) && !strings.HasPrefix(piece, "//") {
				k.add(piece)
			}
		}
	}
}

// learnPieces takes from a Secret's entry the words that look made up. A template may have joined several values there.
func (k *known) learnPieces(text string) {
	const shortest = 8
	for piece := range strings.FieldsFuncSeq(text, func(char rune) bool { return strings.ContainsRune(" \t\r\n\"',;:=/?&@<>", char) }) {
		if len(piece) >= shortest && looksChosen(piece) && !looksLikeName(piece) {
			k.add(piece)
		}
	}
}

// learnLines takes from a file that is secret as a whole what would be secret by itself. Its other lines, such as
// "enabled: true", stand in many places.
func (k *known) learnLines(text string) {
	form := newSurvey(text)
	k.learnSurvey(form)
	for _, value := range form.others {
		if !isPublic(value.key) {
			k.learnPieces(text[value.start:value.end])
		}
	}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); looksChosen(line) && !strings.HasSuffix(line, ":") {
			k.add(line)
		}
	}
}

// decodeText reads base64, even if its end is cut off, and reports whether the result is text.
func decodeText(encoded string) (string, bool) {
	if encoded = strings.TrimRight(encoded, "="); len(encoded)%4 == 1 {
		encoded = encoded[:len(encoded)-1]
	}
	data, err := base64.RawStdEncoding.DecodeString(encoded)
	isBinary := func(char rune) bool {
		return char == utf8.RuneError || unicode.IsControl(char) && !unicode.IsSpace(char)
	}
	return string(data), err == nil && len(data) > 0 && !strings.ContainsFunc(string(data[:max(0, len(data)-3)]), isBinary) &&
		(len(data) > distinctSize || !strings.ContainsFunc(string(data), isBinary))
}

// find returns where text holds a secret, or the start of one, as it is or in base64.
func (k *known) find(text string) []stretch {
	var found []stretch
	lowered := lower(text)
	for at := range len(text) {
		if size := k.match(lowered, at); size > 0 {
			if size >= 2*distinctSize {
				size = alnumEnd(text, at+size) - at // Another key may start alike.
			}
			found = append(found, stretch{at, at + size})
		}
		if isBase64(text[at]) && (at == 0 || !isBase64(text[at-1])) {
			end := base64End(text, at)
			if decoded, isText := decodeText(text[at:end]); isText && end-at >= wordSize && k.holds(decoded) {
				found = append(found, stretch{at, end})
			}
		}
	}
	return found
}

func (k *known) holds(decoded string) bool {
	return k.all[lower(strings.TrimSpace(decoded))] || len(k.find(decoded+"…")) > 0 || len(newSurvey(decoded).hidden) > 0
}

// findIn is find for a part of a surveyed text. A password that is a plain word, such as postgres, is also the name of
// an image or a user, and masking that would give it away. In a file that a person wrote, it counts only as a whole value.
func (k *known) findIn(s *survey, part stretch, written bool) []stretch {
	var found []stretch
	for _, match := range k.find(s.text[part.start:part.end]) {
		match = stretch{part.start + match.start, part.start + match.end}
		if word := s.text[match.start:match.end]; isPlainWord(word) && !k.values.leaves[lower(word)] {
			value := around(s.others, match)
			before, after := s.text[value.start:max(value.start, match.start)], s.text[match.end:max(match.end, value.end)]
			isWhole := value.end > 0 && after == "" && (before == "" || endsKey(before) && !isPublic(before))
			if isPublic(value.key) && !strings.ContainsAny(before, " =") || written && (!isWhole || s.form == template) {
				continue
			}
		}
		found = append(found, match)
	}
	return found
}

// endsKey knows NAME=, and the start of an entry that lacks its colon or the space after it.
func endsKey(text string) bool {
	return strings.HasSuffix(text, "=") || strings.IndexAny(text, ": ") == len(text)-1
}

func isPlainWord(text string) bool {
	const longest = 20
	return len(text) < longest && !looksChosen(text) && !looksGenerated(text) && !strings.HasSuffix(text, "=") &&
		!strings.ContainsFunc(text, func(char rune) bool { return !strings.ContainsRune("-_.", char) && !isAlnum(byte(char)) })
}

// match returns how many bytes of a secret stand at an offset.
func (k *known) match(text string, at int) (longest int) {
	if at > 0 && strings.IndexByte("\"'`", text[at-1]) >= 0 {
		if size := strings.IndexByte(text[at:min(len(text), at+headSize)], text[at-1]); size > 0 && k.all[text[at:at+size]] {
			return size
		}
	}
	for _, candidate := range k.byHead[text[at:min(len(text), at+headSize)]] {
		size := headSize
		for size < len(candidate) && at+size < len(text) && text[at+size] == candidate[size] {
			size++
		}
		for at+size < len(text) && !utf8.RuneStart(text[at+size]) && size > headSize {
			size--
		}
		if k.counts(text, stretch{at, at + size}, size == len(candidate)) {
			longest = max(longest, size)
		}
	}
	return longest
}

// counts decides whether a match is the secret or a coincidence. Masking "admin" in every sentence would spoil the
// report, and give the password away too.
func (k *known) counts(text string, match stretch, whole bool) bool {
	before, piece, after := text[:match.start], text[match.start:match.end], text[match.end:]
	isWord := !continues(before, true) && !continues(after, false)
	switch {
	case strings.HasPrefix(after, "…") || strings.HasPrefix(after, "..."):
		return true
	case isWordOfSentence(before, piece, after):
		return false
	case k.isOrdinary(piece):
		isValue := strings.HasSuffix(strings.TrimRight(before, `"'`), ": ") || strings.HasSuffix(before, "=") ||
			strings.HasSuffix(before, `"`) && !strings.HasPrefix(after, `":`)
		return whole && isWord && isValue && !strings.HasPrefix(after, ":")
	case whole:
		return isWord || len(piece) >= distinctSize || looksChosen(piece) || k.values.leaves[piece] && (len(piece) >= wordSize || isBetweenMarks(text, match))
	}
	return isWord && (looksChosen(piece) || len(piece) >= distinctSize) || len(piece) >= 2*distinctSize
}

// isBetweenMarks reports whether a match is a whole part of a name, as kiwi is of db.kiwi-eu.
func isBetweenMarks(text string, match stretch) bool {
	return (match.start == 0 || !isAlnum(text[match.start-1])) && alnumEnd(text, match.end) == match.end
}

// isWordOfSentence reports whether a short word stands between others, as a password such as "pass" does in our own text.
func isWordOfSentence(before, piece, after string) bool {
	next, isSpaced := strings.CutPrefix(after, " ")
	return len(piece) < wordSize && !strings.ContainsFunc(piece, func(char rune) bool { return !unicode.IsLetter(char) }) &&
		strings.HasSuffix(before, " ") && isSpaced && next != "" && (next[0] == '`' || unicode.IsLetter(rune(next[0])))
}

func (k *known) isOrdinary(piece string) bool {
	piece = strings.TrimRight(piece, "-_.")
	known := words()
	return k.keys[piece] && !looksChosen(piece) || known.passwords[piece] || known.secrets[piece] || known.attributes[piece] || known.keyKinds[piece]
}

// continues reports whether the text on one side of a match makes it part of a longer name, such as redis-admin.
func continues(side string, backwards bool) bool {
	for step := range min(2, len(side)) {
		char := side[step]
		if backwards {
			char = side[len(side)-1-step]
		}
		if strings.IndexByte("-_./", char) < 0 {
			return isAlnum(char)
		}
	}
	return false
}
