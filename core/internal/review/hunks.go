package review

import (
	"math"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"leadline/core/internal/deploy"
	"leadline/core/internal/source"
)

// Cause is a changed line. IsRemoved is set where it is one of the earlier state, with none in its place.
type Cause struct {
	At        source.Span
	IsRemoved bool

	hunk *hunk
}

// hunk is a stretch of lines that differ, or a whole file that is added, removed or no text.
type hunk struct {
	name string
	// A state that lacks the file has a zero span.
	before, after source.Span
	isWhole       bool
}

func (h *hunk) cause() Cause {
	at, isRemoved := h.after, h.after.IsZero() || !h.isWhole && h.after.Text() == ""
	if isRemoved {
		at = h.before
	}
	if h.isWhole {
		return Cause{at.File.Line(1), isRemoved, h}
	}
	if lines := slices.DeleteFunc(linesOf(at), isRemark); len(lines) > 0 {
		at = lines[0].Through(lines[len(lines)-1])
	}
	return Cause{at.Trimmed(), isRemoved, h}
}

// holds reports whether a place starts among the hunk's later lines.
func (h *hunk) holds(at source.Span) bool {
	at = at.Outermost()
	return !at.IsZero() && at.File.Name == h.after.File.Name && h.after.Start <= at.Start && at.Start < h.after.End
}

// linesOf gives whole lines, each with its end.
func linesOf(at source.Span) (lines []source.Span) {
	start := at.Start
	for line := range strings.Lines(at.Text()) {
		lines, start = append(lines, at.File.Span(start, start+len(line))), start+len(line)
	}
	return lines
}

func isRemark(line source.Span) bool {
	text := strings.TrimSpace(line.Text())
	return text == "" || text[0] == '#'
}

func (p *Pair) hunksOf(name string) (hunks []*hunk) {
	before, after := p.Before.file(name), p.After.file(name)
	if before == nil || after == nil || before.IsArchive() || after.IsArchive() || before.Text() == after.Text() {
		whole := &hunk{name: name, isWhole: true}
		if before != nil {
			whole.before = before.Whole()
		}
		if after != nil {
			whole.after = after.Whole()
		}
		return []*hunk{whole}
	}
	growth := 0
	for _, edit := range udiff.Lines(before.Text(), after.Text()) {
		one := &hunk{name: name, before: before.Span(edit.Start, edit.End), after: after.Span(edit.Start+growth, edit.Start+growth+len(edit.New))}
		growth += len(edit.New) - (edit.End - edit.Start)
		if last := len(hunks) - 1; last >= 0 && hunks[last].before.End == edit.Start {
			hunks[last].before.End, hunks[last].after.End = one.before.End, one.after.End
		} else {
			hunks = append(hunks, one)
		}
	}
	return hunks
}

// pieces parts a hunk into the settings that stand side by side in it. One that keeps its key is one piece.
func (h *hunk) pieces() (pieces []*hunk) {
	if h.isWhole {
		return nil
	}
	olds, news := settingsIn(h.before), settingsIn(h.after)
	before, after := h.before.File.Span(h.before.Start, h.before.Start), h.after.File.Span(h.after.Start, h.after.Start)
	for len(olds)+len(news) > 0 {
		before.Start, after.Start = before.End, after.End
		kept := -1
		if len(olds) > 0 {
			kept = slices.IndexFunc(news, func(other source.Span) bool { return keyOf(other) == keyOf(olds[0]) })
		}
		if len(olds) > 0 && kept <= 0 {
			before.End, olds = olds[0].End, olds[1:]
			if kept == 0 {
				after.End, news = news[0].End, news[1:]
			}
		} else {
			after.End, news = news[0].End, news[1:]
		}
		pieces = append(pieces, &hunk{name: h.name, before: before, after: after})
	}
	return pieces
}

// settingsIn starts a new one at each line that is indented no further than the first of the one before.
func settingsIn(at source.Span) (settings []source.Span) {
	depth := math.MaxInt
	for _, line := range linesOf(at) {
		switch own := line.Trimmed().Indent(); {
		case !isRemark(line) && own <= depth:
			settings, depth = append(settings, line), own
		case len(settings) == 0:
			settings = append(settings, line)
		default:
			settings[len(settings)-1].End = line.End
		}
	}
	return settings
}

func keyOf(setting source.Span) string {
	return setting.Text()[:max(0, strings.IndexAny(setting.Text(), ":="))]
}

// with returns a state's session in which some hunks are as in the other state.
func (p *Pair) with(state *State, hunks []*hunk) *deploy.Session {
	session := *state.Session
	session.Files, session.Progress = session.Files.Fork(), nil
	edits := map[*source.File][]source.Edit{}
	for _, one := range hunks {
		own, other := one.after, one.before
		if state == p.Before {
			own, other = other, own
		}
		switch {
		case !one.isWhole:
			edits[own.File] = append(edits[own.File], source.Edit{At: own, Text: other.Text()})
		case other.IsZero():
			session.Files.Remove(state.local(one.name))
		default:
			session.Files.Write(state.local(one.name), other.File.Raw())
		}
	}
	for file, own := range edits {
		text, _ := file.Apply(own) // hunks do not overlap
		session.Files.Write(file.Name, file.Encoding().Encode(text))
	}
	return &session
}
