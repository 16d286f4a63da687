package review

import (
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
		return Cause{at.File.Line(1), isRemoved}
	}
	// A comment above a new block is not what causes anything.
	for number := at.Line(); number <= at.File.Lines() && at.File.Line(number).Start < at.End; number++ {
		if line := at.File.Line(number).Trimmed(); line.Text() != "" && !strings.HasPrefix(line.Text(), "#") {
			return Cause{line, isRemoved}
		}
	}
	return Cause{at.File.Line(at.Line()).Trimmed(), isRemoved}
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
	var joined []udiff.Edit
	for _, edit := range udiff.Lines(before.Text(), after.Text()) {
		if last := len(joined) - 1; last >= 0 && joined[last].End == edit.Start {
			joined[last].End, joined[last].New = edit.End, joined[last].New+edit.New
		} else {
			joined = append(joined, edit)
		}
	}
	growth := 0
	for _, edit := range joined {
		old, now := before.Span(edit.Start, edit.End), after.Span(edit.Start+growth, edit.Start+growth+len(edit.New))
		growth += len(edit.New) - len(old.Text())
		// Lines that are changed side by side are as many causes.
		for isPaired := slices.Equal(keysOf(old), keysOf(now)); isPaired && strings.Count(old.Text(), "\n") > 1; {
			was, is := firstLine(old), firstLine(now)
			hunks, old.Start, now.Start = append(hunks, &hunk{name: name, before: was, after: is}), was.End, is.End
		}
		hunks = append(hunks, &hunk{name: name, before: old, after: now})
	}
	return hunks
}

// keysOf gives each line up to its colon.
func keysOf(lines source.Span) (keys []string) {
	for line := range strings.SplitSeq(lines.Text(), "\n") {
		key, _, _ := strings.Cut(line, ":")
		keys = append(keys, key)
	}
	return keys
}

func firstLine(lines source.Span) source.Span {
	return lines.File.Span(lines.Start, lines.Start+strings.IndexByte(lines.Text(), '\n')+1)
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
