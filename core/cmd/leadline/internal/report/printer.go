// Package report writes the engine's results for people, for CI systems and for programs.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"
)

// Printer writes text for a person to read. Whatever came from their files is made harmless first.
type Printer struct {
	Out    io.Writer
	Colour bool
	// Width is the column at which sentences wrap, or 0 to keep each on one line.
	Width int

	// manyDeployments is set for a report whose findings must say which of them they affect.
	manyDeployments bool
}

// style is how text looks on a terminal.
type style struct{ termenv.Style }

var (
	plain  = style{termenv.String()}
	bold   = plain.bold()
	faint  = style{plain.Faint()}
	red    = style{plain.Foreground(termenv.ANSIRed)}
	green  = style{plain.Foreground(termenv.ANSIGreen)}
	yellow = style{plain.Foreground(termenv.ANSIYellow)}
	blue   = style{plain.Foreground(termenv.ANSIBlue)}
	cyan   = style{plain.Foreground(termenv.ANSICyan)}
)

func (s style) bold() style { return style{s.Bold()} }

func (p *Printer) paint(s style, text string) string {
	if !p.Colour || text == "" {
		return text
	}
	return s.Styled(text)
}

func (p *Printer) line(parts ...string) {
	fmt.Fprintln(p.Out, strings.TrimRight(strings.Join(parts, ""), " "))
}

// sentence writes prose after lead, which is already painted and takes leadWidth columns.
func (p *Printer) sentence(lead string, leadWidth int, indent, prose string) {
	inCode := false
	for _, row := range p.wrap(Harmless(strings.ReplaceAll(prose, "\n", " ")), leadWidth, len(indent)) {
		pieces := strings.Split(row, "`")
		for i := range pieces {
			if inCode = inCode != (i > 0); inCode {
				pieces[i] = p.paint(cyan, pieces[i])
			}
		}
		p.line(lead, strings.Join(pieces, "`"))
		lead = indent
	}
}

// wrap breaks harmless text at spaces, for a first row that starts at one column and others that start at another.
// ansi.Wordwrap also breaks at each hyphen, and so within the flags and names that a person would copy.
func (p *Printer) wrap(text string, column, laterColumn int) []string {
	if p.Width == 0 {
		return []string{text}
	}
	var rows, row []string
	for word := range strings.SplitSeq(text, " ") {
		if column+columns(word) > p.Width && len(row) > 0 {
			rows, row, column = append(rows, strings.Join(row, " ")), nil, laterColumn
		}
		row, column = append(row, word), column+columns(word)+1
	}
	return append(rows, strings.Join(row, " "))
}

// Harmless spells out each character that a terminal would obey or hide, line breaks included.
func Harmless(text string) string {
	if strings.IndexFunc(text, isHidden) < 0 {
		return text
	}
	var out strings.Builder
	for _, char := range text {
		out.WriteString(visible(char))
	}
	return out.String()
}

// HarmlessLines is Harmless for a whole document, whose line breaks and tabs stay as they are.
func HarmlessLines(text string) string {
	var out strings.Builder
	for at, char := range text {
		if char == '\n' || char == '\t' || strings.HasPrefix(text[at:], "\r\n") {
			out.WriteRune(char)
		} else {
			out.WriteString(visible(char))
		}
	}
	return out.String()
}

func isHidden(char rune) bool { return char == utf8.RuneError || !unicode.IsPrint(char) }

func visible(char rune) string {
	switch {
	case char == '\t':
		return "→   "
	case unicode.IsPrint(char):
		return string(char)
	}
	return fmt.Sprintf("<U+%04X>", char)
}

// columns returns how many cells of a terminal harmless text takes.
func columns(text string) int { return ansi.StringWidth(text) }

// JSON writes a value with indentation, and leaves <, > and & readable.
func JSON(out io.Writer, value any) error {
	encoder := newEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func newEncoder(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}

func count(number int, one, many string) string {
	if number == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", number, many)
}

// Failure says why the command could not run.
func (p *Printer) Failure(message string) {
	lines := strings.Split(strings.TrimRight(message, "\n"), "\n")
	p.sentence(p.paint(red.bold(), "leadline:")+" ", len("leadline: "), "  ", lines[0])
	for _, text := range lines[1:] {
		p.line("  ", Harmless(strings.TrimSpace(text)))
	}
}

// Say writes one sentence.
func (p *Printer) Say(format string, args ...any) {
	p.sentence("", 0, "", fmt.Sprintf(format, args...))
}
