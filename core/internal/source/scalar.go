package source

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"
)

func isSpace(char byte) bool { return char == ' ' || char == '\t' || char == '\r' || char == '\n' }

// skipBlank passes over white space and comments.
func skipBlank(text string, at int) int {
	for at < len(text) && (isSpace(text[at]) || text[at] == '#') {
		if text[at] == '#' {
			at = lineEnd(text, at)
		} else {
			at++
		}
	}
	return at
}

func lineEnd(text string, at int) int {
	if next := strings.IndexByte(text[at:], '\n'); next >= 0 {
		return at + next
	}
	return len(text)
}

// skipProperties passes over a node's anchor and tag.
func skipProperties(text string, at int, empty bool) int {
	end := at
	for range 2 {
		if at == len(text) || text[at] != '&' && text[at] != '!' {
			break
		}
		for end = at; end < len(text) && !isSpace(text[end]) && !strings.ContainsRune(",]}", rune(text[end])); {
			end++
		}
		at = skipBlank(text, end)
	}
	if empty {
		return end
	}
	return at
}

// flowEnd finds the bracket that closes a flow collection, given where its last child ends.
func flowEnd(text string, start, lastChild int) int {
	if start >= len(text) || text[start] != '[' && text[start] != '{' {
		return lastChild // a lone pair in a flow list has no braces
	}
	for at := skipBlank(text, lastChild); at < len(text); at = skipBlank(text, at+1) {
		if text[at] == ']' || text[at] == '}' {
			return at + 1
		}
	}
	return lastChild
}

func scalarEnd(text string, start int, style Style, value string) int {
	switch style {
	case SingleQuoted, DoubleQuoted:
		for at := start + 1; at < len(text); at++ {
			if style == DoubleQuoted && text[at] == '\\' || style == SingleQuoted && strings.HasPrefix(text[at:], "''") {
				at++
			} else if text[at] == text[start] {
				return at + 1
			}
		}
		return len(text)
	case Literal, Folded:
		if strings.TrimSpace(value) == "" {
			return start + 1
		}
		start = lineEnd(text, start)
	}
	// Outside quotes, only white space differs between what is written and what it means.
	return afterInk(text, start, ink(value))
}

// ink counts the bytes of text that are not white space.
func ink(text string) int {
	count := 0
	for i := range len(text) {
		if !isSpace(text[i]) {
			count++
		}
	}
	return count
}

func afterInk(text string, at, count int) int {
	for ; at < len(text) && count > 0; at++ {
		if !isSpace(text[at]) {
			count--
		}
	}
	return at
}

// SameInk returns the offset in other that matches an offset in text, where the two differ only in white space.
func SameInk(text string, offset int, other string) int {
	if offset < len(text) && !isSpace(text[offset]) {
		return max(0, afterInk(other, 0, ink(text[:offset])+1)-1)
	}
	at := afterInk(other, 0, ink(text[:min(offset, len(text))]))
	// Within white space, keep to the same line if there is one.
	gap := text[len(strings.TrimRight(text[:min(offset, len(text))], " \t\r\n")):min(offset, len(text))]
	for breaks := strings.Count(gap, "\n"); breaks > 0 && at < len(other) && isSpace(other[at]); at++ {
		if other[at] == '\n' {
			breaks--
		}
	}
	return at
}

// Inner returns a scalar's content as a file of its own, whose spans and edits lead back to where it is written.
func (n *Node) Inner() *File {
	n = n.Resolved()
	return Memo(n.Span.File, innerKey{n.Span.Start, n.Span.End}, func() *File {
		return Embed(n.Span.File.Name, n.Text, Host{Locate: n.locate, Rewrite: n.rewrite})
	})
}

type innerKey struct{ start, end int }

func (n *Node) locate(start, end int) Span {
	from := n.outerOffset(start)
	if end <= start {
		return n.Span.File.Span(from, from)
	}
	if isSpace(n.Text[end-1]) || n.Style == SingleQuoted || n.Style == DoubleQuoted {
		return n.Span.File.Span(from, n.outerOffset(end))
	}
	return n.Span.File.Span(from, n.outerOffset(end-1)+1)
}

func (n *Node) outerOffset(offset int) int {
	file, written := n.Span.File, n.Span.Text()
	switch n.Style {
	case Literal:
		lineStart := strings.LastIndexByte(n.Text[:offset], '\n') + 1
		number := n.Span.Line() + 1 + strings.Count(n.Text[:offset], "\n")
		if number > file.LineOf(n.Span.End) {
			return min(file.Line(file.LineOf(n.Span.End)).End, len(file.Text()))
		}
		line := file.Line(number)
		return max(line.Start, line.End-(lineEnd(n.Text, lineStart)-offset))
	case Folded:
		header := lineEnd(written, 0)
		return n.Span.Start + header + SameInk(n.Text, offset, written[header:])
	case SingleQuoted, DoubleQuoted:
		return n.Span.Start + quotedOffset(written, n.Text[:offset])
	}
	return n.Span.Start + SameInk(n.Text, offset, written)
}

// quotedOffset returns how much of a quoted scalar it takes to write the start of its content.
func quotedOffset(written, content string) int {
	at, last := 1, len(written)-1
	for done := 0; done < len(content) && at < last; {
		_, size := utf8.DecodeRuneInString(content[done:])
		switch {
		case written[0] == '"' && written[at] == '\\' && isSpace(written[at+1]) && written[at+1] != ' ':
			at = last - len(strings.TrimLeft(written[at+1:last], " \t\r\n"))
		case written[0] == '"' && written[at] == '\\':
			at += 2 + map[byte]int{'x': 2, 'u': 4, 'U': 8}[written[at+1]]
			done += size
		case written[0] == '\'' && written[at] == '\'':
			at, done = at+2, done+1
		case written[at] == content[done] || !isSpace(written[at]) && !isSpace(content[done]):
			at, done = at+size, done+size
		case isSpace(content[done]):
			done++
		default:
			at++
		}
	}
	return min(at, last)
}

func (n *Node) rewrite(inner Edit) (Edit, bool) {
	outer := Edit{At: n.locate(inner.At.Start, inner.At.End), Text: inner.Text}
	switch {
	case n.Style == Literal:
		return n.rewriteLiteral(inner, outer), true
	case n.Style == DoubleQuoted:
		quoted := Quote(inner.Text)
		outer.Text = quoted[1 : len(quoted)-1]
		return outer, true
	case n.Style == SingleQuoted:
		outer.Text = strings.ReplaceAll(inner.Text, "'", "''")
	}
	return outer, !strings.Contains(inner.Text, "\n")
}

// rewriteLiteral gives new lines the block's margin.
func (n *Node) rewriteLiteral(inner, outer Edit) Edit {
	first := len(n.Text) - len(strings.TrimLeft(n.Text, " \t\r\n"))
	margin := n.locate(first, first).Indent() - (first - strings.LastIndexByte(n.Text[:first], '\n') - 1)
	text := inner.Text
	// The block's last line break lies outside its span, so an edit that reaches past it moves in front of it.
	if inner.At.End == len(n.Text) && strings.HasSuffix(n.Text, "\n") {
		if text = strings.TrimSuffix(text, "\n"); inner.At.Start == inner.At.End {
			text = "\n" + text
		} else if text == "" && inner.At.Start > 0 && inner.At.Indent() == 0 {
			outer.At.Start = n.outerOffset(inner.At.Start - 1)
		}
	}
	outer.Text = Reindent(text+"|", margin)
	outer.Text = outer.Text[:len(outer.Text)-1]
	return outer
}

// Quote writes text as a double-quoted YAML scalar.
func Quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(quoted.String(), "\n")
}

// QuoteIfNeeded writes text as a YAML scalar that means that same text, in a block or in a flow collection.
func QuoteIfNeeded(text string) string {
	if value, err := Decode("[" + text + "]"); err == nil {
		if items, _ := value.([]any); len(items) == 1 && items[0] == any(text) {
			return text
		}
	}
	return Quote(text)
}

// FormatNumber writes a number as people do, with no exponent.
func FormatNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
