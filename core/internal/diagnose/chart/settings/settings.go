// Package settings finds the mistakes in values that can be seen without a symptom. Each is a warning until it is
// shown to cause one.
package settings

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Slip is a mistake, with the text that it is about.
type Slip struct {
	*finding.Finding
	// Covers may reach beyond the cause, as when a whole block stands at the wrong level.
	Covers []source.Span
}

// Holds reports whether a place lies in the text that the slip is about.
func (s Slip) Holds(at source.Span) bool {
	return slices.ContainsFunc(s.Covers, func(covered source.Span) bool { return covered.Contains(at) })
}

type finder struct {
	*evidence.Case
	documents []evidence.Document
	slips     []Slip
	// places lists, for a key's name, the paths at which the chart reads it.
	places map[string][]source.Path
	// printed lists, for a text, where each setting comes out as that.
	printed map[string]map[*source.Node][]appearance
	// unset holds the answers of unsetKeys.
	unset     map[string][]string
	unchecked finding.List
}

// Find returns the slips in all values that the person can edit, the likeliest to matter first, and what it left out.
func Find(c *evidence.Case, rater func(broken *source.File) syntax.Rate) ([]Slip, finding.List) {
	f := &finder{Case: c, documents: c.Documents(), printed: map[string]map[*source.Node][]appearance{}, unset: map[string][]string{}}
	for _, document := range f.documents {
		eachEntry(document, f.sunkenKey)
		eachEntry(document, f.bracketInKey)
	}
	f.text(rater)
	f.misspeltChartFields()
	f.idleDependencyFields()
	f.misspeltConditions()
	f.misspeltBuiltIns()
	f.strays()
	f.misspeltReads()
	for _, document := range f.documents {
		eachEntry(document, f.entry)
	}
	f.overruled()
	f.appVersion()
	f.replacedLists()
	// What the chart declares or reads, and then ignores, is less surely the person's mistake than any other.
	slices.SortStableFunc(f.slips, func(a, b Slip) int { return rank(a) - rank(b) })
	return f.slips, f.unchecked
}

func rank(slip Slip) int {
	switch slip.Rule {
	case finding.UnreadKey:
		return 1 + min(1, len(slip.Trail))
	case finding.IgnoredValue, finding.UnrenderedValue:
		return 2
	}
	return 0
}

// add records a slip, unless one is known for that text already.
func (f *finder) add(found *finding.Finding, covers ...source.Span) {
	if (found.Rule == finding.DuplicateKey || found.Rule == finding.MisspeltKey) && followsEmptyKey(found.Cause) {
		found.Doubt()
	}
	if !f.known(found.Cause) {
		f.slips = append(f.slips, Slip{found, append(covers, found.Cause)})
	}
}

// followsEmptyKey reports whether a key may as well be meant for under the one before it, which holds nothing.
func followsEmptyKey(key source.Span) bool {
	return !key.IsZero() && slices.ContainsFunc(key.File.YAML().Documents, func(document *source.Node) bool {
		node := document.Covering(key.Start)
		if node == nil || node.Key == nil || node.Key.Span.Start != key.Start {
			return false
		}
		at := slices.Index(node.Parent.Children, node)
		return at > 0 && node.Parent.Children[at-1].IsEmpty()
	})
}

func (f *finder) known(at source.Span) bool {
	return slices.ContainsFunc(f.slips, func(slip Slip) bool { return slip.Severity != finding.Info && slip.Holds(at) })
}

// text finds what is wrong with the files whatever the chart is.
func (f *finder) text(rater func(*source.File) syntax.Rate) {
	var previous *source.File
	for _, document := range f.documents {
		if file := document.Root.Span.File; file != previous {
			if previous = file; syntax.Hidden(file) != nil {
				f.hidden(syntax.Hidden(file))
			}
			f.unreadDocuments(file)
			if found := syntax.UnreadEnd(file, rater(file)); found != nil {
				f.add(found, file.Span(0, found.Cause.End))
			}
		}
		for _, found := range syntax.Repeated(document.Root) {
			if len(found.Trail) > 0 && !areSiblings(found.Trail[0].At.Outermost(), found.Cause.Outermost()) {
				found.Excuse(finding.Info, "A template prints the two from different places, which is a way to override a setting.")
			}
			f.add(found)
		}
	}
}

func areSiblings(a, b source.Span) bool {
	return a.File == b.File && (a.Indent() == b.Indent() || a.Line() == b.Line())
}

// hidden covers the lines with invisible characters and the key above them, which has lost what it should hold.
func (f *finder) hidden(found *finding.Finding) {
	var lines []source.Span
	for _, edit := range found.Fixes()[0].Edits {
		file, number := edit.At.File, edit.At.Line()
		lines = append(lines, file.Line(number-1).Through(file.Line(number)))
	}
	f.add(found, lines...)
}

func (f *finder) unreadDocuments(file *source.File) {
	for _, ignored := range file.YAML().Documents[len(f.Result.Job.Version.ValuesDocuments(file)):] {
		if ignored.Kind != source.Map || len(ignored.Children) == 0 {
			continue
		}
		found := finding.New(finding.UnreadDocument, ignored.Children[0].Headline(),
			"Helm 3 reads only the first document of a values file, so all that follows the `---` is ignored. Make it one document.")
		for number := ignored.Span.Line() - 1; number >= 1; number-- {
			if line := file.Line(number); line.Trimmed().Text() == "---" {
				found.Then(line, "the file's first document ends here")
				found.Offer(finding.Restores("Remove the `---`", file.Span(line.Start, file.Line(number+1).Start).Replace("")))
				break
			}
		}
		f.add(found)
	}
}

// eachEntry visits each entry and item that is written in a document and takes effect there.
func eachEntry(document evidence.Document, visit func(evidence.Document, *source.Node)) {
	var walk func(*source.Node)
	walk = func(node *source.Node) {
		for _, child := range written(node) {
			visit(document, child)
			walk(child)
		}
	}
	walk(document.Root)
}

// written returns the items of a list, or the entries of a map less those that are repeated or come from an anchor.
func written(node *source.Node) []*source.Node {
	if node.Kind != source.Map {
		return node.Children
	}
	return slices.DeleteFunc(node.Entries(), func(entry *source.Node) bool { return entry.Parent != node })
}

func (f *finder) entry(document evidence.Document, node *source.Node) {
	if node.Key != nil && node.Key.Style == source.Plain && node.Name != node.Key.Text {
		f.changedKey(document.Setting(node, node.Path()))
	}
	if node.Kind == source.Scalar && strings.Contains(node.Text, "{{") {
		f.unrendered(document.Setting(node, node.Path()))
	}
	switch {
	case node.Kind != source.Scalar:
	case node.Style == source.Plain && strings.ContainsAny(node.Text, "“”‘’"):
		f.curlyQuotes(document.Setting(node, node.Path()))
	case node.IsEmpty():
		f.commentedValue(document.Setting(node, node.Path()))
		f.emptyKey(document.Setting(node, node.Path()))
	case node.Style == source.Plain && node.Value() == node.Text && node.Parent.Style != source.Flow && (node.Key == nil || node.Key.Span.Line() < node.Span.Line()):
		f.entryAsString(document.Setting(node, node.Path()))
	case node.Style == source.Literal || node.Style == source.Folded:
		f.swallowedKeys(document.Setting(node, node.Path()))
	case node.Style == source.Plain && printedAs(node.Value()) != node.Text && node.Value() != nil:
		f.changedScalar(document.Setting(node, node.Path()))
	case node.Style != source.Plain && source.PlainValue(node.Text) == false:
		f.quotedFalse(document.Setting(node, node.Path()))
	}
}

// changesOutput reports whether the job prints something else without some settings. Where it cannot be run again,
// the answer is the one that is given.
func (f *finder) changesOutput(unknown bool, settings ...*evidence.Setting) bool {
	without := f.Without(evidence.Plain(settings)...)
	if without == nil {
		return unknown
	}
	return !evidence.SameOutput(without, f.Result)
}

var code = finding.Code
