package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"leadline/core"
)

const (
	// openLines is how many items of one line a reviewer sees without a click.
	openLines = 10
	// longestField is how many characters of a changed field's line a comment shows.
	longestField = 300
)

// MarkdownDifference writes a difference as a comment for a pull request.
func MarkdownDifference(out io.Writer, difference *core.Difference, checkout Checkout) {
	items := map[string][]string{}
	for _, change := range difference.Changes {
		items[change.Change] = append(items[change.Change], checkout.change(change, difference.Objects))
	}
	var unknown []string
	for _, one := range difference.Unrendered {
		parts := []string{some(one.Files, 3, func(name string) string { return code(checkout.path(name)) }), some(one.Deployments, 3, code)}
		unknown = append(unknown, "- "+strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", in ")+": "+prose(one.Why)+".\n")
	}
	// The first sentence is the heading.
	first, rest, _ := strings.Cut(Tally(difference), ". ")
	writeComment(out, strings.TrimSpace("### leadline diff: "+strings.TrimSuffix(first, ".")+"\n\n"+rest)+"\n\n",
		section{title: "Removed", items: items["removed"], open: openLines},
		section{title: "Images", items: items["image"], open: openLines},
		section{title: "Changed inputs whose effect is not known", items: unknown, open: openItems},
		checkout.findings("Does not render", difference.Findings, true),
		section{title: "Changed", items: items["changed"], open: openItems},
		section{title: "Added", items: items["added"], open: openLines},
		uncheckedSection(difference.Unchecked),
	)
}

func (c Checkout) change(change core.SharedChange, objects []core.ObjectChange) string {
	var names, namespaces, deployments, causes []string
	for _, index := range change.Objects {
		object := objects[index]
		names = appendNew(names, object.Kind+"/"+object.Name)
		if object.Namespace != "" {
			namespaces = appendNew(namespaces, object.Namespace)
		}
		if object.Deployment != "" {
			deployments = appendNew(deployments, object.Deployment)
		}
	}
	addCauses := func(more []core.Cause) {
		for _, cause := range more {
			causes = appendNew(causes, c.path(cause.File)+linesOf(cause))
		}
	}
	addCauses(change.Causes)
	for _, field := range change.Fields {
		addCauses(field.Causes)
	}
	text := some(names, 4, code)
	// Several deployments tell the objects apart by themselves.
	if len(namespaces) > 0 && len(deployments) <= 1 {
		text += " (namespace " + some(namespaces, 3, code) + ")"
	}
	if len(deployments) > 0 {
		text += " in " + some(deployments, 3, code)
	}
	if len(causes) > 0 {
		text += ", from " + some(causes, 3, code)
	}
	switch change.Change {
	case "changed":
		return text + "\n\n" + fieldsBlock(change.Fields)
	case "image":
		var images []string
		for _, field := range change.Fields {
			images = appendNew(images, image(field.Before)+" → "+image(field.After))
		}
		text = some(images, 3, strings.Clone) + ": " + text
	}
	return "- " + text + "\n"
}

func image(value any) string {
	if value == nil {
		return "none"
	}
	return code(fmt.Sprint(value))
}

// fieldsBlock has the lines of the text output, moved to the margin, where a forge colours them.
func fieldsBlock(fields []core.FieldChange) string {
	var text strings.Builder
	for _, field := range fields {
		(&Printer{Out: &text}).field(field)
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		line = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSuffix(line, "\n"), "    "), "    ")
		lines = append(lines, ansi.Truncate(line, longestField, "…"))
	}
	return fenced("diff", lines)
}
