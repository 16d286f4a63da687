package report

import (
	"fmt"
	"strings"
)

// longestFix is how many lines of a fix stand under its finding. Nesting a file changes every line of it.
const longestFix = 16

// patchLine is a line of a unified diff, with what the lines before it say about it.
type patchLine struct {
	// kind is '-', '+' or ' ' in a hunk, '@' for a hunk's header, and 'f' for anything else.
	kind   byte
	text   string
	file   string
	number int
}

func readPatch(patch string) []patchLine {
	var lines []patchLine
	var file string
	var oldLine, newLine, oldLeft, newLeft int
	for text := range strings.Lines(patch) {
		line := patchLine{kind: text[0], text: strings.TrimSuffix(text, "\n"), file: file}
		switch inHunk := oldLeft > 0 || newLeft > 0; {
		case inHunk && line.kind == '-':
			line.number, oldLine, oldLeft = oldLine, oldLine+1, oldLeft-1
		case inHunk && line.kind == '+':
			line.number, newLine, newLeft = newLine, newLine+1, newLeft-1
		case inHunk && line.kind == ' ':
			line.number, oldLine, newLine, oldLeft, newLeft = oldLine, oldLine+1, newLine+1, oldLeft-1, newLeft-1
		case line.kind == '@':
			ranges := strings.Fields(text)
			oldLine, oldLeft = readRange(ranges[1])
			newLine, newLeft = readRange(ranges[2])
		default:
			line.kind = 'f'
			if name, isName := strings.CutPrefix(line.text, "+++ b/"); isName {
				file = name
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// readRange reads "-12,3" or "+12" of a hunk's header.
func readRange(text string) (first, count int) {
	count = 1
	_, _ = fmt.Sscanf(text[1:], "%d,%d", &first, &count)
	return first, count
}

func (l patchLine) style() style {
	return map[byte]style{'-': red, '+': green, '@': cyan, 'f': bold}[l.kind]
}

// Patch writes a unified diff for a terminal.
func (p *Printer) Patch(patch string) {
	for _, line := range readPatch(patch) {
		fmt.Fprintln(p.Out, p.paint(line.style(), Harmless(strings.TrimSuffix(line.text, "\r"))))
	}
}

// smallDiff shows the lines that a fix changes, and names their file unless it is the one that the reader has in mind.
func (p *Printer) smallDiff(patch, file string) {
	var changed []patchLine
	for _, line := range readPatch(patch) {
		if line.kind == '-' || line.kind == '+' {
			changed = append(changed, line)
		}
	}
	shown, skipping := map[byte]int{}, false
	for _, line := range changed {
		if shown[line.kind]++; len(changed) > longestFix && shown[line.kind] > longestFix/2 {
			if !skipping {
				p.gutter("…", "")
			}
			skipping = true
			continue
		}
		if skipping = false; line.file != file {
			file = line.file
			p.line("     ", p.paint(faint, fileName(file)))
		}
		p.line("  ", p.paint(faint, fmt.Sprintf("%4d ", line.number)), p.paint(line.style(), string(line.kind)+" "+shortened(line.text[1:])))
	}
}
