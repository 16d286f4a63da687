package quick

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// plain reads a scalar with no quotes, as far as its first line goes.
func (s *scanner) plain(inFlow bool) bool {
	start := s.at
	switch s.peek(start) {
	case '-':
		if s.isBlank(start + 1) {
			return false
		}
	case '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '%', '@', '`', '\n':
		return false
	}
	end, ok := s.plainEnd(start, inFlow)
	text := s.text[start:end]
	s.at = end
	s.addScalar(Plain, start, end, text)
	// JSON has no .inf and no .nan.
	if bare := len(text) - len(".inf"); (bare == 0 || bare == 1) && text[bare] == '.' {
		return ok && !strings.EqualFold(text[bare:], ".inf") && !strings.EqualFold(text[bare:], ".nan")
	}
	return ok
}

// plainEnd finds where plain text ends within its line.
func (s *scanner) plainEnd(start int, inFlow bool) (end int, ok bool) {
	text := s.text
	ok = true
scan:
	for end = start; end < len(text); end++ {
		char := text[end]
		if char >= 'a' && char <= 'z' {
			continue
		}
		switch char {
		case '\n':
			break scan
		case '\t':
			return end, false
		case ':':
			if s.isBlank(end + 1) {
				break scan
			}
			// Parsers differ on a colon before a sign of a flow collection.
			ok = ok && (!inFlow || !strings.ContainsRune(",[]{}?", rune(text[end+1])))
		case '#':
			if text[end-1] == ' ' {
				break scan
			}
		case ',', '[', ']', '{', '}', '?':
			if inFlow {
				break scan
			}
		}
	}
	for end > start && text[end-1] == ' ' {
		end--
	}
	return end, ok
}

// nextLine passes over the line feed at an offset, and the blank lines after it. It gives the start of the next line
// with text, the offset of that text, and the number of line feeds.
func (s *scanner) nextLine(at int) (line, first, breaks int) {
	for line = at; at < len(s.text) && s.text[at] == '\n'; breaks++ {
		line = at + 1
		at = s.afterSpaces(line)
	}
	return line, at, breaks
}

// fold writes what line breaks within a scalar mean: a space for one, and else one fewer.
func (s *scanner) fold(breaks int) {
	if breaks == 1 {
		s.scratch = append(s.scratch, ' ')
	}
	s.addBreaks(breaks - 1)
}

func (s *scanner) addBreaks(count int) {
	for range count {
		s.scratch = append(s.scratch, '\n')
	}
}

// continuePlain adds to the last token the lines that are indented further than its collection.
func (s *scanner) continuePlain(indent int) bool {
	token := &s.tokens[len(s.tokens)-1]
	for s.scratch = s.scratch[:0]; ; {
		line, first, breaks := s.nextLine(s.afterSpaces(s.at))
		if breaks == 0 || first == len(s.text) || first-line <= indent || s.text[first] == '#' {
			break
		}
		end, ok := s.plainEnd(first, false)
		if !ok || end == first {
			return false
		}
		if len(s.scratch) == 0 {
			s.scratch = append(s.scratch, token.Text...)
		}
		s.fold(breaks)
		s.scratch = append(s.scratch, s.text[first:end]...)
		s.at, s.line = end, line
	}
	if len(s.scratch) > 0 {
		token.End, token.Text = int32(s.at), string(s.scratch)
	}
	return true
}

func (s *scanner) quoted() bool {
	start, text := s.at, s.text
	quote, form := text[start], SingleQuoted
	if quote == '"' {
		form = DoubleQuoted
	}
	s.scratch = s.scratch[:0]
	// What lies between copied and the cursor stands for itself.
	for at, copied, ok := start+1, start+1, true; at < len(text) && ok; {
		switch char := text[at]; {
		case char == '\'' && form == SingleQuoted && s.peek(at+1) == '\'':
			s.scratch = append(s.scratch, text[copied:at+1]...)
			at += 2
		case char == quote:
			content := text[copied:at]
			if copied > start+1 {
				content = string(append(s.scratch, content...))
			}
			s.at, s.fresh = at+1, false
			s.addScalar(form, start, s.at, content)
			return true
		case char == '\\' && form == DoubleQuoted:
			s.scratch = append(s.scratch, text[copied:at]...)
			at, ok = s.escape(at + 1)
		case char == '\n':
			s.scratch = append(s.scratch, strings.TrimRight(text[copied:at], " \t")...)
			var breaks int
			s.line, at, breaks = s.nextLine(at)
			s.fold(breaks)
			ok = s.peek(at) != '\t'
		default:
			at++
			continue
		}
		copied = at
	}
	return false
}

// escape reads what follows a backslash, and gives the offset after it.
func (s *scanner) escape(at int) (next int, ok bool) {
	const signs, meanings = `ntr"\ `, "\n\t\r\"\\ "
	char := s.peek(at)
	if index := strings.IndexByte(signs, char); index >= 0 {
		s.scratch = append(s.scratch, meanings[index])
		return at + 1, true
	}
	if char == '\n' && at < len(s.text) {
		var breaks int
		s.line, next, breaks = s.nextLine(at)
		s.addBreaks(breaks - 1)
		return next, s.peek(next) != '\t'
	}
	if next = at + len("u0000"); char != 'u' || next > len(s.text) {
		return at, false
	}
	point, err := strconv.ParseUint(s.text[at+1:next], 16, 32)
	s.scratch = utf8.AppendRune(s.scratch, rune(point))
	return next, err == nil && utf8.ValidRune(rune(point))
}

// blockScalar reads a scalar after | or >. Indent is the column of the collection around it.
func (s *scanner) blockScalar(indent int) bool {
	start, form := s.at, Literal
	if s.text[start] == '>' {
		form = Folded
	}
	chomping, at := s.peek(start+1), start+1
	if chomping == '-' || chomping == '+' {
		at++
	}
	if !s.isBlank(at) {
		return false
	}
	if at = s.afterSpaces(at); s.peek(at) == '#' {
		at = s.lineEnd(at)
	}
	if s.peek(at) != '\n' {
		return false
	}
	body := min(at+1, len(s.text))
	margin, ok := s.margin(body, indent)
	last, ended, blanks := s.blockLines(body, margin, form)
	if ended && chomping != '-' {
		s.addBreaks(1)
	}
	if chomping == '+' {
		s.addBreaks(blanks)
	}
	content, end := string(s.scratch), len(strings.TrimRight(s.text[:last], " \t\n"))
	if strings.TrimSpace(content) == "" {
		end = start + 1
	}
	s.addScalar(form, start, end, content)
	return ok
}

// margin gives the indentation of a block scalar: that of its first line of text, or of a longer blank line before it.
func (s *scanner) margin(line, indent int) (margin int, ok bool) {
	for margin = max(1, indent+1); ; {
		first := s.afterSpaces(line)
		if margin = max(margin, first-line); first == len(s.text) || s.text[first] != '\n' {
			return margin, s.peek(first) != '\t'
		}
		line = first + 1
	}
}

// blockLines gathers the lines of a block scalar, up to the end of its last line of text. It gives that end, whether
// a line feed follows it, and the number of blank lines after that. The cursor is left at the start of the next line.
func (s *scanner) blockLines(line, margin int, form Form) (last int, ended bool, blanks int) {
	s.scratch = s.scratch[:0]
	for wasIndented := false; ; {
		first := line
		for limit := min(line+margin, len(s.text)); first < limit && s.text[first] == ' '; {
			first++
		}
		if first < len(s.text) && s.text[first] == '\n' {
			line, blanks = first+1, blanks+1
			continue
		}
		if first == len(s.text) || first-line < margin {
			s.at, s.line, s.fresh = line, line, true
			return last, ended, blanks
		}
		isIndented := s.text[first] == ' ' || s.text[first] == '\t'
		switch {
		case !ended:
			s.addBreaks(blanks)
		case form == Folded && !wasIndented && !isIndented:
			s.fold(blanks + 1)
		default:
			s.addBreaks(blanks + 1)
		}
		last = s.lineEnd(first)
		s.scratch = append(s.scratch, s.text[first:last]...)
		line, ended, blanks, wasIndented = min(last+1, len(s.text)), last < len(s.text), 0, isIndented
	}
}
