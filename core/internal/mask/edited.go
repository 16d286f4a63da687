package mask

import (
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// Edited gives the lines around some edits, and those lines as they are after them. The latter stand in a file that has
// only what it takes to mask them, since one with hundreds of entries may have as many fixes.
func Edited(file *source.File, edits []source.Edit) (before, after source.Span) {
	edits = slices.DeleteFunc(slices.Clone(edits), func(edit source.Edit) bool { return edit.At.File != file })
	a := abridger{survey: surveyOf(file), edited: stretch{len(file.Text()), 0}}
	for _, edit := range edits {
		a.edited = stretch{min(a.edited.start, edit.At.Start), max(a.edited.end, edit.At.End)}
	}
	head, middle, tail := a.abridge()
	if a.hasAnchors {
		// An alias has the secrets of its anchor, and may make a secret of it.
		has := func(mark string) bool {
			return strings.Contains(head+a.text[middle.start:middle.end]+tail, mark) ||
				slices.ContainsFunc(edits, func(edit source.Edit) bool { return strings.Contains(edit.Text, mark) })
		}
		if has("&") {
			a.marks = "&*"
		} else if has("*") {
			a.marks = "&"
		}
		head, middle, tail = a.abridge()
	}
	before = file.Span(middle.start, middle.end)
	part := source.NewFile(file.Name, before.Text(), source.Rendered)
	for i, edit := range edits {
		edits[i].At = part.Span(edit.At.Start-before.Start, edit.At.End-before.Start)
	}
	text, _ := part.Apply(edits) // Edits that overlap are never shown.
	return before, source.NewFile(file.Name, head+text+tail, source.Rendered).Span(len(head), len(head)+len(text))
}

// abridger leaves out the entries of a text that say nothing of the edited ones.
type abridger struct {
	*survey
	edited stretch
	// marks are characters that keep an entry in.
	marks string
}

// abridge gives the unbroken stretch around the edits, and what is left on each side of it.
func (a *abridger) abridge() (head string, middle stretch, tail string) {
	var sides [2]strings.Builder
	done, middle := 0, stretch{0, len(a.text)}
	for _, gap := range joined(a.bystanders(a.root, len(a.text))) {
		switch {
		case gap.end <= a.edited.start:
			sides[0].WriteString(a.text[done:gap.start])
			middle.start = gap.end
		case gap.start < middle.end:
			middle.end = gap.start
		default:
			sides[1].WriteString(a.text[done:gap.start])
		}
		done = gap.end
	}
	return sides[0].String(), middle, sides[1].String() + a.text[max(done, middle.end):]
}

// bystanders gives the lines that can go of an entry that reaches to end. The neighbours of an edit stay, since it may
// join them, or hold the value of one.
func (a *abridger) bystanders(e *entry, end int) (gaps []stretch) {
	const few = 8
	if e == nil || e.isBlock {
		return nil
	}
	startOf := func(i int) int {
		if i >= len(e.children) {
			return end
		}
		return e.children[max(0, i)].start
	}
	for i, child := range e.children {
		own := stretch{child.start, startOf(i + 1)}
		switch {
		case own.start <= a.edited.end && a.edited.start <= own.end:
			gaps = append(gaps, a.bystanders(child, own.end)...)
		case len(e.children) <= few, own.start <= e.start, own.end <= own.start, slices.Contains(consulted[:], child.key):
		case startOf(i-1) <= a.edited.end && a.edited.start <= startOf(i+2):
		case !strings.ContainsAny(a.text[own.start:own.end], a.marks):
			gaps = append(gaps, own)
		}
	}
	return gaps
}
