package report

import (
	"fmt"
	"io"
	"strings"
)

const (
	// longestComment is in bytes. GitHub takes 65,536 characters, so the comments of check and diff fit in one.
	longestComment = 32000
	// leastShare is the room that a section keeps, however long those before it are.
	leastShare = 3000
	// frameRoom holds a section's title, its fold and the note on what is left out.
	frameRoom = 300
)

// section is a part of a comment. Its items are shown whole or not at all.
type section struct {
	title string
	items []string
	// open is how many items are seen without a click.
	open int
	// rest names the items from one on, if "3 more" would not do.
	rest func(from int) string
}

// writeComment writes a head and the sections that have items, within longestComment.
func writeComment(out io.Writer, head string, sections ...section) {
	text := head
	for i, part := range sections {
		room := longestComment - len(text)
		for _, later := range sections[i+1:] {
			room -= min(len(strings.Join(later.items, "")), leastShare) + frameRoom
		}
		text += part.within(room - frameRoom)
	}
	// The empty line at its end lets another comment follow.
	fmt.Fprint(out, text)
}

func (s section) within(room int) (text string) {
	if len(s.items) == 0 {
		return ""
	}
	if s.rest == nil {
		s.rest = func(from int) string { return fmt.Sprintf("%d more", len(s.items)-from) }
	}
	fit := 0
	for ; fit < len(s.items) && len(s.items[fit]) <= room; fit++ {
		room -= len(s.items[fit])
	}
	if s.title != "" {
		text = "#### " + s.title + "\n\n"
	}
	open := min(s.open, fit)
	if open > 0 {
		text += strings.TrimRight(strings.Join(s.items[:open], ""), "\n") + "\n\n"
	}
	if fit > open {
		text += folded("And "+s.rest(open), strings.Join(s.items[open:fit], ""))
	}
	if fit < len(s.items) {
		text += "**Left out, to fit in a comment: " + s.rest(fit) + ".** `-o text` and `-o json` show all.\n\n"
	}
	return text
}
