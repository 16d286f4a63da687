package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"leadline/core"
)

// longestLine is how many characters of a line an excerpt shows. Minified JSON can be one line of megabytes.
const longestLine = 160

// place names a location as editors and terminals expect, so that it can be clicked.
func place(at core.Location) string {
	if at.Rendered {
		return fmt.Sprintf("%s, rendered line %d", fileName(at.File), at.Line)
	}
	return fmt.Sprintf("%s:%d:%d", fileName(at.File), at.Line, at.Column)
}

func fileName(name string) string {
	// GitHub Actions obeys a line of the log that starts with two colons.
	if strings.HasPrefix(strings.TrimSpace(name), "::") {
		name = "./" + name
	}
	return Harmless(name)
}

// gutterWidth is the column at which quoted text starts.
const gutterWidth = 9

// gutter writes a line of quoted text behind its label, which is usually a line number.
func (p *Printer) gutter(label, text string) {
	p.line(p.paint(faint, fmt.Sprintf("%6s │", label)), " ", text)
}

// excerpt shows the lines of a location, with a mark under what it covers.
func (p *Printer) excerpt(at core.Location, mark style) {
	if at.Excerpt == "" {
		return
	}
	lines := strings.Split(strings.TrimSuffix(at.Excerpt, "\n"), "\n")
	for i, text := range lines {
		number, chars := at.Line+i, []rune(strings.TrimSuffix(text, "\r"))
		from, to := marked(at.Range, number, chars)
		before, inside, after := window(chars, from, to)
		p.gutter(strconv.Itoa(number), before+p.paint(mark, inside)+after)
		if inside != "" || i == 0 {
			p.gutter("", strings.Repeat(" ", columns(before))+p.paint(mark.bold(), strings.Repeat("^", max(1, columns(inside)))))
		}
	}
	if last := at.Line + len(lines) - 1; at.EndLine > last+1 || at.EndLine > last && at.EndColumn > 1 {
		p.gutter("…", "")
	}
}

// marked returns the characters of one line that a range covers.
func marked(at core.Range, number int, chars []rune) (from, to int) {
	to = len(chars)
	if number == at.Line {
		from = max(0, min(at.Column-1, len(chars)))
	} else {
		for from < len(chars) && unicode.IsSpace(chars[from]) {
			from++
		}
	}
	if number >= at.EndLine {
		to = min(at.EndColumn-1, len(chars))
	}
	return from, max(from, to)
}

// window splits a line at its marked part, and cuts it down if it is long.
func window(chars []rune, from, to int) (before, inside, after string) {
	start, end := 0, len(chars)
	if end > longestLine {
		start = max(0, min(from-longestLine/4, end-longestLine))
		end = min(end, start+longestLine)
		to = min(to, end)
	}
	before, inside, after = Harmless(string(chars[start:from])), Harmless(string(chars[from:to])), Harmless(string(chars[to:end]))
	if start > 0 {
		before = "…" + before
	}
	if end < len(chars) {
		after += "…"
	}
	return before, inside, after
}

func shortened(text string) string {
	_, _, all := window([]rune(strings.TrimSuffix(text, "\r")), 0, 0)
	return all
}
