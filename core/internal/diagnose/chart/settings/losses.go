package settings

import (
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// emptyKey finds a key with nothing under it, which is a null. A null that is written out is taken as meant.
func (f *finder) emptyKey(setting *evidence.Setting) {
	standard := f.Default(setting)
	if standard == nil || standard.Node == nil || len(standard.Node.Resolved().Children) == 0 || setting.Node.Key == nil {
		return
	}
	// The keys that follow it may be the ones that belong under it.
	next := setting.File.Line(setting.At.Line() + 1).Trimmed()
	if f.known(setting.File.Span(next.Start, next.Start)) || f.known(setting.At) || !f.changesOutput(false, setting) {
		return
	}
	found := Null(f.Case, setting)
	found.Severity = finding.Warning
	f.add(found)
}

var colour = source.Pattern(`^(?i:[0-9a-f]{3}|[0-9a-f]{6}|[0-9a-f]{8})$`)

// commentedValue finds a value such as a colour or a channel, whose first character has made a comment of it.
func (f *finder) commentedValue(setting *evidence.Setting) {
	node := setting.Node
	rest := node.Span.Through(setting.File.Line(node.Span.Line())).Trimmed()
	word, isComment := strings.CutPrefix(rest.Text(), "#")
	if !isComment || word == "" || strings.ContainsAny(word, " #{[\"'") || f.IsOwnDefault(setting) ||
		!f.Uses().At(setting.Merged...).IsRead() {
		return
	}
	if standard := f.Default(setting); standard != nil && f.ValueOf(standard) != nil && finding.ShapeOf(f.ValueOf(standard)) != finding.String {
		return
	}
	found := finding.New(finding.SwallowedText, rest, "YAML reads %s as a comment, so %s is null. Put it in quotes.",
		code(rest.Text()), code(setting.Name()))
	fix := finding.Restores("Put it in quotes", rest.Replace(source.Quote(rest.Text())))
	if !colour().MatchString(word) {
		fix.Intent = finding.Guessing // `#alerts` may be a channel, and `#todo` a comment
	}
	f.add(found.Offer(fix), setting.At)
}

// Null returns the finding for a null that deletes a default.
func Null(c *evidence.Case, setting *evidence.Setting) *finding.Finding {
	how := "is null"
	if setting.Node != nil && setting.Node.IsEmpty() {
		how = "has nothing under it, so it is null"
	}
	found := finding.New(
		finding.ValuesNull,
		setting.At,
		"%s %s, which deletes the chart's default instead of keeping it. Remove the key, or give it a value.",
		code(setting.Name()),
		how,
	)
	if _, isItem := setting.Path[len(setting.Path)-1].(int); isItem && setting.Node == nil {
		found.Message = "An index here starts a new list, and does not edit the chart's, so " + code(setting.Name()) + " is null. Give the whole list."
	} else if standard := c.Default(setting); standard != nil {
		found.Then(standard.At, "the default that is deleted")
	} else {
		found.Message = code(setting.Name()) + " " + how + ", and the chart needs a value there."
	}
	if holdsOnlyComments(setting.Node) {
		return found.Offer(finding.Restores("Remove the key", yamledit.Remove(setting.Node)))
	}
	return found.Offer(finding.Guess("Remove the key", yamledit.Remove(setting.Node)))
}

// holdsOnlyComments reports whether a key is empty because the entries under it are commented out, which asks for the
// defaults. Any other null may be meant, or may have lost its value.
func holdsOnlyComments(node *source.Node) bool {
	if node == nil || node.Key == nil || !node.IsEmpty() {
		return false
	}
	next := node.Span.File.Line(node.Span.Line() + 1).Text()
	entry := strings.TrimLeft(next, "# ")
	return strings.Contains(next[:len(next)-len(entry)], "#") && len(next)-len(entry) >= node.Key.Span.Indent()+len("#  ") &&
		(strings.Contains(entry, ":") || strings.HasPrefix(entry, "- "))
}

// swallowedKeys finds keys of the chart at the end of a block of text, indented as if they were a part of it.
func (f *finder) swallowedKeys(setting *evidence.Setting) {
	node := setting.Node
	if node.Key == nil || f.IsOwnDefault(setting) && setting.Scope.Parent != nil {
		return
	}
	file, parent, last := setting.File, setting.Merged.Parent(), setting.File.LineOf(node.Span.End)
	for number := node.Span.Line() + 2; number <= last; number++ {
		line := file.Line(number)
		name, rest, isEntry := strings.Cut(strings.TrimSpace(line.Text()), ":")
		if !isEntry || rest != "" && rest[0] != ' ' || strings.ContainsAny(name, " #{\"") || node.Parent.Get(name) != nil {
			continue
		}
		// A sibling is a key that the chart knows, or the next of several blocks in a map that takes any key.
		opensBlock := strings.TrimRight(rest, "+-") == " |" && f.Uses().At(parent...).IsWhole()
		margin := source.LeadingSpaces(line.Text())
		if margin > source.LeadingSpaces(file.Line(node.Span.Line()+1).Text()) ||
			!opensBlock && !slices.Contains(f.Uses().At(parent...).Keys(), name) {
			continue
		}
		above := file.Line(node.Span.Line() + 1).Through(file.Line(number - 1))
		before, err := source.Decode(above.Text())
		after, _ := source.Decode(line.Through(node.Span).Text())
		_, textIsMap := before.(map[string]any)
		if _, tailIsMap := after.(map[string]any); !tailIsMap || textIsMap || before == nil && err == nil || err != nil && strings.Contains(above.Text(), "{{") {
			return
		}
		found := finding.New(
			finding.SwallowedText,
			line.Trimmed(),
			"%s is indented as a part of the text of %s, so it sets nothing. Line it up with that key.",
			code(name),
			code(setting.Name()),
		)
		found.Then(setting.At, "the block of text starts here")
		fix := finding.Restores("Take it out of the text", yamledit.Indent(file, number, last, node.Key.Span.Indent()-margin))
		// The whole text may be YAML that has lost a colon above.
		f.add(found.Offer(fix.GuessIf(number == node.Span.Line()+2 || strings.Contains(above.Text(), ": "))))
		return
	}
}

// replacedLists finds a list of one of the person's files that loses something to a list of a later one.
func (f *finder) replacedLists() {
	own := slices.DeleteFunc(slices.Clone(f.documents), func(document evidence.Document) bool { return document.Scope != nil })
	for i, later := range own {
		eachEntry(later, func(_ evidence.Document, list *source.Node) {
			path := list.Path()
			if len(list.Items()) == 0 || slices.ContainsFunc(path, func(step any) bool { _, isIndex := step.(int); return isIndex }) {
				return
			}
			for _, earlier := range slices.Backward(own[:i]) {
				if replaced := earlier.Root.At(path...); replaced != nil {
					f.replacedList(later.Setting(list, path), replaced)
					return
				}
			}
		})
	}
}

func (f *finder) replacedList(setting *evidence.Setting, replaced *source.Node) {
	items := setting.Node.Items()
	lost := slices.DeleteFunc(slices.Clone(replaced.Items()), func(old *source.Node) bool {
		return slices.ContainsFunc(items, func(item *source.Node) bool { return succeeds(item, old, len(items) >= len(replaced.Items())) })
	})
	if len(lost) == 0 || !f.changesOutput(false, setting) {
		return
	}
	found := finding.New(finding.ReplacedList, setting.Node.Entry().Through(setting.File.Line(setting.At.Line())),
		"%s replaces the whole list of %s, because Helm merges maps but never lists. Repeat here all that should stay.",
		code(setting.Name()), code(replaced.Span.Outermost().File.Name))
	for _, item := range lost[:min(len(lost), 4)] {
		found.Then(item.Headline(), "this is lost")
	}
	f.add(found)
}

// succeeds reports whether an item takes the place of an old one on purpose. A named item must have the old name and
// all the old keys. For others that cannot be told, so any like item counts unless the list has shrunk.
func succeeds(item, old *source.Node, sameLength bool) bool {
	if old.Resolved().Kind != source.Map {
		option, _, _ := strings.Cut(old.Resolved().Text, "=")
		if strings.HasPrefix(option, "-") {
			return strings.HasPrefix(item.Resolved().Text+"=", option+"=")
		}
		return sameLength || reflect.DeepEqual(item.Value(), old.Value())
	}
	lacksKey := slices.ContainsFunc(old.Entries(), func(entry *source.Node) bool { return item.Get(entry.Name) == nil })
	if name := old.Get("name"); name != nil {
		return reflect.DeepEqual(item.Get("name").Value(), name.Value()) && !lacksKey
	}
	first := old.Entries()
	return !lacksKey && (sameLength || len(first) == 0 || reflect.DeepEqual(item.Get(first[0].Name).Value(), first[0].Value()))
}
