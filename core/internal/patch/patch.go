// Package patch shows edits as unified diffs.
package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"leadline/core/internal/mask"
	"leadline/core/internal/source"
)

// File is the part of a file that a fix is about, before and after it.
type File struct {
	Before, After source.Span
	// Starts gives, by the number of an edit, where its text lies in the file of After.
	Starts map[int]int
}

// Files applies edits that are known to fit.
func Files(edits []source.Edit) []File {
	var files []File
	for _, first := range edits {
		file := first.At.File
		if slices.ContainsFunc(files, func(done File) bool { return done.Before.File == file }) {
			continue
		}
		var order []int
		for i, edit := range edits {
			if edit.At.File == file {
				order = append(order, i)
			}
		}
		slices.SortStableFunc(order, func(a, b int) int {
			return slices.Compare([]int{edits[a].At.Start, edits[a].At.End}, []int{edits[b].At.Start, edits[b].At.End})
		})
		before, after := mask.Edited(file, edits)
		edited, growth := File{before, after, map[int]int{}}, after.Start-before.Start
		for _, i := range order {
			edit := edits[i]
			edited.Starts[i] = edit.At.Start + growth
			growth += len(edit.Text) - len(edit.At.Text())
		}
		files = append(files, edited)
	}
	return files
}

// Line is a line that a diff removes or adds.
type Line struct {
	File   string
	Added  bool
	Number int
	Text   string
}

// Diff is the text of a diff, with the lines that it changes.
type Diff struct {
	strings.Builder
	name    string
	Changed []Line
	// Masked is set if a line is not shown as it is.
	Masked bool
}

// Unified compares lines before it masks them, so that a change to a secret still shows. It numbers the hunks itself,
// since the library miscounts the new side after joined edits, and writes an empty range as one line. The text after
// takes the place of the whole lines before.
func Unified(name string, before, after source.Span, context int, secrets *mask.Masker) *Diff {
	secrets.Learn(before.File, after.File)
	skipped, shift := before.Line()-1, before.Line()-after.Line()
	diff := &Diff{name: name}
	compared, _ := udiff.ToUnifiedDiff("", "", before.Text(), udiff.Lines(before.Text(), after.Text()), context) // its own edits fit
	if len(compared.Hunks) > 0 {
		fmt.Fprintf(diff, "--- a/%s\n+++ b/%[1]s\n", strings.ReplaceAll(name, "\n", `\n`))
	}
	growth := 0
	for _, hunk := range compared.Hunks {
		count := map[udiff.OpKind]int{}
		for _, line := range hunk.Lines {
			count[line.Kind]++
		}
		old, now := skipped+hunk.FromLine, skipped+hunk.FromLine+growth
		fmt.Fprintf(diff, "@@ -%s +%s @@\n", hunkRange(old, count[udiff.Equal]+count[udiff.Delete]), hunkRange(now, count[udiff.Equal]+count[udiff.Insert]))
		// Lines of one kind are masked together, since a secret may span several.
		for rest := hunk.Lines; len(rest) > 0; {
			size := 1
			for size < len(rest) && rest[size].Kind == rest[0].Kind {
				size++
			}
			switch rest[0].Kind {
			case udiff.Equal:
				diff.addLines(secrets, " ", before.File, 0, old, size)
				old, now = old+size, now+size
			case udiff.Delete:
				diff.addLines(secrets, "-", before.File, 0, old, size)
				old += size
			case udiff.Insert:
				diff.addLines(secrets, "+", after.File, shift, now-shift, size)
				now += size
			}
			rest = rest[size:]
		}
		growth = now - old
	}
	return diff
}

func (diff *Diff) addLines(secrets *mask.Masker, sign string, file *source.File, shift, first, count int) {
	lines := file.Span(file.Line(first).Start, len(file.Text()))
	if first+count <= file.Lines() {
		lines.End = file.Line(first + count).Start
	}
	shown := secrets.Excerpt(lines)
	diff.Masked = diff.Masked || shown != lines.Text()
	for i, line := range slices.Collect(strings.Lines(shown)) {
		diff.WriteString(sign + line)
		if sign != " " {
			diff.Changed = append(diff.Changed, Line{diff.name, sign == "+", shift + first + i, strings.TrimSuffix(line, "\n")})
		}
	}
	if !strings.HasSuffix(shown, "\n") {
		diff.WriteString("\n\\ No newline at end of file\n")
	}
}

// hunkRange names an empty range by the line before it.
func hunkRange(first, count int) string {
	if count == 0 {
		first--
	}
	return fmt.Sprintf("%d,%d", first, count)
}
