// Package quick reads the plain YAML that nearly all charts and manifests are written in, many times faster than a
// full parser. It declines all else, valid or not: anchors, tags, tabs, carriage returns, several documents. The
// libraries then decide, so they alone define what YAML means and how its errors read.
package quick

import (
	"strings"
	"unicode/utf8"
)

// Form is how a token is written.
type Form uint8

// The forms. Those of scalars come first.
const (
	Plain Form = iota
	SingleQuoted
	DoubleQuoted
	Literal
	Folded
	BlockMap
	FlowMap
	BlockList
	FlowList
)

// Token is a scalar, or the start of a collection whose members follow it: for a map, keys and values in turn.
type Token struct {
	Form       Form
	Start, End int32
	// Count is the number of a collection's items or entries, and Next the index of the token after all of them.
	Count, Next int32
	// Text is a scalar's content.
	Text string
}

// IsMap reports whether the token starts a map.
func (t *Token) IsMap() bool { return t.Form == BlockMap || t.Form == FlowMap }

// IsScalar reports whether the token is a scalar.
func (t *Token) IsScalar() bool { return t.Form < BlockMap }

const (
	maxDepth = 100
	// maxKey stays under the 1,024 characters within which a parser looks for a key's colon.
	maxKey = 1000
)

type scanner struct {
	text   string
	tokens []Token
	// The cursor, the start of its line, and whether only spaces lie between the two.
	at, line int
	fresh    bool
	depth    int
	// scratch holds a scalar that differs from how it is written.
	scratch []byte
}

// Scan appends the tokens of one document whose top is a map or a list. A text of only comments has none.
// If it reports true, the text is valid YAML that JSON can hold.
func Scan(text string, tokens []Token) ([]Token, bool) {
	s := scanner{text: text, tokens: tokens, fresh: true}
	if s.skip(); s.column() == 0 && strings.HasPrefix(text[s.at:], "---\n") {
		s.at += len("---")
	}
	if len(text) >= 1<<30 || !isOrdinary(text[:s.at], false) || !isOrdinary(text[s.at:], true) {
		return tokens, false
	}
	if s.skip(); s.at == len(text) {
		return tokens, true
	}
	ok := s.block(-1) && !s.tokens[len(tokens)].IsScalar()
	s.skip()
	return s.tokens, ok && s.at == len(text)
}

// isOrdinary reports whether the text has only printable characters, tabs and line feeds, and no marker of a document.
func isOrdinary(text string, refuseMarkers bool) bool {
	isMarker := func(line string) bool {
		return refuseMarkers && len(line) >= 3 && (line[:3] == "---" || line[:3] == "...")
	}
	if isMarker(text) {
		return false
	}
	for at := 0; at < len(text); {
		if at += printableRun(text[at:]); at == len(text) {
			break
		}
		char, size := utf8.DecodeRuneInString(text[at:])
		switch at += size; {
		case char == '\n':
			if isMarker(text[at:]) {
				return false
			}
		case char == '\t':
		case char < 0xa0, char == '\u2028', char == '\u2029', char == '\ufeff', char >= utf8.RuneError && char <= 0xffff:
			return false
		}
	}
	return true
}

// printableRun counts the printable ASCII bytes at the start of text, eight at a time.
func printableRun(text string) (count int) {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; count+8 <= len(text); count += 8 {
		b := text[count : count+8]
		word := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		if (word|(word-' '*ones)|(word+ones))&highs != 0 {
			break
		}
	}
	for count < len(text) && text[count]-' ' < 0x7f-' ' {
		count++
	}
	return count
}

func (s *scanner) column() int { return s.at - s.line }

// peek gives the byte at an offset, and a line feed past the end.
func (s *scanner) peek(at int) byte {
	if at < len(s.text) {
		return s.text[at]
	}
	return '\n'
}

func (s *scanner) isBlank(at int) bool { return s.peek(at) == ' ' || s.peek(at) == '\n' }

func (s *scanner) afterSpaces(at int) int {
	for text := s.text; at < len(text) && text[at] == ' '; {
		at++
	}
	return at
}

func (s *scanner) lineEnd(at int) int {
	if next := strings.IndexByte(s.text[at:], '\n'); next >= 0 {
		return at + next
	}
	return len(s.text)
}

// skip moves to the next token.
func (s *scanner) skip() {
	for {
		if s.at = s.afterSpaces(s.at); s.peek(s.at) == '#' && (s.at == s.line || s.text[s.at-1] == ' ') {
			s.at = s.lineEnd(s.at)
		}
		if s.at == len(s.text) || s.text[s.at] != '\n' {
			return
		}
		s.at++
		s.line, s.fresh = s.at, true
	}
}

func (s *scanner) atDash() bool { return s.peek(s.at) == '-' && s.isBlank(s.at+1) }

// take consumes a sign of one byte.
func (s *scanner) take() { s.at, s.fresh = s.at+1, false }

func (s *scanner) addScalar(form Form, start, end int, text string) {
	s.tokens = append(s.tokens, Token{Form: form, Start: int32(start), End: int32(end), Next: int32(len(s.tokens) + 1), Text: text})
}

func (s *scanner) open(form Form, start int) int {
	s.depth++
	s.tokens = append(s.tokens, Token{Form: form, Start: int32(start)})
	return len(s.tokens) - 1
}

func (s *scanner) close(opened, count int, end int32) bool {
	s.depth--
	token := &s.tokens[opened]
	token.Count, token.Next, token.End = int32(count), int32(len(s.tokens)), end
	return true
}

// block reads any node. Indent is the column of the collection around it.
func (s *scanner) block(indent int) bool {
	if s.atDash() {
		return s.blockList()
	}
	start, line, count := s.at, s.line, len(s.tokens)
	if !s.inline(indent) {
		return false
	}
	if s.line != line || s.peek(s.afterSpaces(s.at)) != ':' {
		return true
	}
	s.at, s.tokens = start, s.tokens[:count]
	return s.blockMap()
}

// inline reads a node that may follow a key on its line.
func (s *scanner) inline(indent int) bool {
	s.fresh = false
	switch s.peek(s.at) {
	case '|', '>':
		return s.blockScalar(indent)
	case '[', '{':
		return s.flow()
	case '"', '\'':
		return s.quoted()
	}
	return s.plain(false) && s.continuePlain(indent)
}

// key reads a key and its colon.
func (s *scanner) key(inFlow bool) bool {
	start, line := s.at, s.line
	isQuoted := s.peek(start) == '"' || s.peek(start) == '\''
	if isQuoted && !s.quoted() || !isQuoted && !s.plain(inFlow) {
		return false
	}
	if s.at = s.afterSpaces(s.at); s.line != line || s.at-start > maxKey || s.peek(s.at) != ':' {
		return false
	}
	s.take()
	text := s.tokens[len(s.tokens)-1].Text
	return (s.isBlank(s.at) || inFlow && isQuoted) && text != "<<" && (isQuoted || suitsJSON(text))
}

// suitsJSON is false for the plain keys that may be null, or a number too large for a key.
func suitsJSON(key string) bool {
	const digitsOfInt64 = 18
	switch key[0] {
	case '~', 'n', 'N':
		return key != "~" && key != "null" && key != "Null" && key != "NULL"
	case '+', '-', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return len(key) < digitsOfInt64
	}
	return true
}

func (s *scanner) blockMap() bool {
	indent, opened := s.column(), s.open(BlockMap, s.at)
	for count := 1; s.depth < maxDepth && s.key(false); count++ {
		value := len(s.tokens)
		if !s.value(indent, true) {
			return false
		}
		switch s.skip(); {
		case s.at == len(s.text) || s.fresh && s.column() < indent:
			return s.close(opened, count, s.tokens[value].End)
		case !s.fresh || s.column() > indent:
			return false
		}
	}
	return false
}

func (s *scanner) blockList() bool {
	indent, opened := s.column(), s.open(BlockList, s.at)
	for count := 1; s.depth < maxDepth; count++ {
		s.take()
		item := len(s.tokens)
		if !s.value(indent, false) {
			return false
		}
		switch s.skip(); {
		case s.at < len(s.text) && (!s.fresh || s.column() > indent):
			return false
		case s.at == len(s.text) || s.column() < indent || !s.atDash():
			return s.close(opened, count, s.tokens[item].End)
		}
	}
	return false
}

// value reads what follows a colon or a dash, which may be nothing.
func (s *scanner) value(indent int, ofKey bool) bool {
	after := s.at
	switch s.skip(); {
	case s.at == len(s.text):
	case !s.fresh && ofKey:
		return s.inline(indent)
	case s.column() > indent:
		return s.block(indent)
	case s.column() == indent && ofKey && s.atDash():
		return s.blockList()
	}
	s.addScalar(Plain, after, after, "")
	return true
}

func (s *scanner) flow() bool {
	form, closer := FlowList, byte(']')
	if s.text[s.at] == '{' {
		form, closer = FlowMap, '}'
	}
	opened, count := s.open(form, s.at), 0
	s.take()
	for s.skip(); s.peek(s.at) != closer; s.skip() {
		if count++; s.depth >= maxDepth || form == FlowMap && !s.key(true) {
			return false
		}
		if s.skip(); !s.flowItem() {
			return false
		}
		if s.skip(); s.peek(s.at) == ',' {
			s.take()
		} else if s.peek(s.at) != closer {
			return false
		}
	}
	s.take()
	return s.close(opened, count, int32(s.at))
}

func (s *scanner) flowItem() bool {
	switch s.peek(s.at) {
	case '[', '{':
		return s.flow()
	case '"', '\'':
		return s.quoted()
	}
	return s.plain(true)
}
