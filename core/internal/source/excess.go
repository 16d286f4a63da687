package source

import (
	"errors"
	"fmt"
	"strings"
)

// maxYAMLItems bounds one text. A parser spends hundreds of bytes on an item that takes two to write.
const maxYAMLItems = 2_000_000

// Excess returns the limit that some YAML is past, with its place, or nil.
func Excess(part Span) *Error {
	if err := excessOfForm(part); err != nil {
		return err
	}
	if text := part.Text(); !strings.Contains(text, "*") || !strings.Contains(text, "&") {
		return ParseYAML(part).limit()
	}
	for _, document := range Documents(part) {
		_, err := Decode(document.Text())
		if limit, isLimit := errors.AsType[*Error](err); isLimit {
			parsed := ParseYAML(document)
			if deep := parsed.limit(); deep != nil {
				return deep
			}
			return &Error{At: swellingAlias(parsed.First(), document), Message: limit.Message, Limit: true}
		}
	}
	return nil
}

func (y *YAML) limit() *Error {
	if y.Err != nil && y.Err.Limit {
		return y.Err
	}
	return nil
}

// swellingAlias finds the alias with which a document grows past all reason, or else its largest one.
func swellingAlias(root *Node, document Span) Span {
	sizes := map[*Node]int{}
	at, largest := document.File.Line(document.Line()), 0
	var measure func(node *Node) int
	measure = func(node *Node) int {
		size := 1 + len(node.Text) + sizes[node.Target]
		if node.Target != nil && size > largest && largest < MaxFileSize {
			at, largest = node.Span, size
		}
		for _, child := range node.Children {
			size = min(size+measure(child), MaxOutputSize)
		}
		sizes[node] = size
		return size
	}
	if root != nil {
		measure(root)
	}
	return at
}

func tooDeep(at Span) *Error {
	return &Error{At: at, Limit: true, Message: fmt.Sprintf("the YAML nests deeper than the limit of %d levels", MaxYAMLDepth)}
}

func tooMany(text string) bool {
	return len(text) > maxYAMLItems && strings.Count(text, "\n")+strings.Count(text, ",")+strings.Count(text, "- ") > maxYAMLItems
}

// excessOfForm refuses what a parser must not even start on: in WebAssembly, it would run out of stack or memory.
func excessOfForm(part Span) *Error {
	if tooMany(part.Text()) {
		message := fmt.Sprintf("the YAML has more lines and items than the limit of %d million", maxYAMLItems/1_000_000)
		return &Error{At: part.File.Line(part.Line()), Limit: true, Message: message}
	}
	if offset := DeepNesting(part.Text()); offset >= 0 {
		return tooDeep(part.File.Span(part.Start+offset, part.Start+offset+1))
	}
	return nil
}

// DeepNesting returns the offset at which YAML, JSON or TOML nests deeper than MaxYAMLDepth, or -1. It does not parse:
// it counts the brackets that stand where a value can start, and the dashes at the start of a line.
func DeepNesting(text string) int {
	brackets, dashes, atValue := 0, 0, true
	for at := 0; at < len(text); at++ {
		switch char := text[at]; char {
		case ' ', '\t', '\r':
		case '\n':
			dashes, atValue = 0, true
		case ',', ':', '=':
			atValue = true
		case ']', '}':
			brackets, atValue = max(0, brackets-1), false
		case '[', '{':
			if atValue {
				brackets++
			}
		case '-', '?':
			if atValue = atValue && at+1 < len(text) && text[at+1] == ' '; atValue {
				dashes++
			}
		case '"', '\'':
			if atValue {
				at = closingQuote(text, at)
			}
			atValue = false
		case '#':
			if at == 0 || isSpace(text[at-1]) {
				at = lineEnd(text, at) - 1
			}
		default:
			atValue = false
		}
		if brackets+dashes > MaxYAMLDepth {
			return at
		}
	}
	return -1
}

// closingQuote looks no further than the line, since the quote may be only text.
func closingQuote(text string, start int) int {
	at := start + 1
	for ; at < len(text) && text[at] != text[start] && text[at] != '\n'; at++ {
		if text[at] == '\\' && text[start] == '"' {
			at++
		}
	}
	if at >= len(text) || text[at] == '\n' {
		return at - 1
	}
	return at
}
