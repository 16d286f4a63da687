package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"sigs.k8s.io/yaml"

	"leadline/core"
)

func changeMark(change string) (string, style) {
	switch change {
	case "added":
		return "+", green
	case "removed":
		return "-", red
	}
	return "~", yellow
}

// Difference writes each change once, what could not be rendered, and a summary.
func (p *Printer) Difference(difference *core.Difference) {
	for i, change := range difference.Changes {
		p.objects(change, difference.Objects)
		p.causes(change.Causes)
		for k, field := range change.Fields {
			// Neighbours with one cause name it once.
			if p.field(field); k == len(change.Fields)-1 || !slices.Equal(field.Causes, change.Fields[k+1].Causes) {
				p.causes(field.Causes)
			}
		}
		if next := difference.Changes[i+1:]; len(change.Fields)+len(change.Causes) > 0 || len(next) == 0 || next[0].Change != change.Change {
			p.line()
		}
	}
	for _, one := range difference.Unrendered {
		for _, name := range one.Files {
			p.line(p.paint(yellow.bold(), "? "+fileName(name)))
		}
		if len(one.Deployments) > 0 {
			p.line("  ", p.paint(faint, "in "+some(one.Deployments, 4, Harmless)))
		}
		p.sentence("    ", 4, "    ", "The effect is not known: "+one.Why+".")
		p.line()
	}
	p.Findings(difference.Findings)
	p.Unchecked(difference.Unchecked)
	p.line(Tally(difference))
}

// Tally sums up a difference.
func Tally(difference *core.Difference) string {
	totals := map[string]int{}
	for _, object := range difference.Objects {
		totals[object.Change]++
	}
	var sentences []string
	switch {
	case len(difference.Objects) > 0:
		sentences = append(sentences, fmt.Sprintf("%s changed, %d added, %d removed.", count(totals["changed"], "object", "objects"), totals["added"], totals["removed"]))
	case len(difference.Unrendered) > 0:
	case len(difference.Findings) > 0:
		sentences = append(sentences, "No differences in what could be rendered.")
	default:
		sentences = append(sentences, "No differences.")
	}
	unknown := 0
	for _, one := range difference.Unrendered {
		unknown += len(one.Deployments)
	}
	if unknown > 0 {
		sentences = append(sentences, count(unknown, "deployment has", "deployments have")+" changed inputs whose effect is not known.")
	} else if len(difference.Unrendered) > 0 {
		sentences = append(sentences, "The effect of some changed files is not known.")
	}
	if difference.Unchanged > 0 {
		sentences = append(sentences, count(difference.Unchanged, "deployment has", "deployments have")+" the same inputs as before.")
	}
	return strings.Join(sentences, " ")
}

// objects names those that share a change, and where they are.
func (p *Printer) objects(change core.SharedChange, all []core.ObjectChange) {
	var names, places []string
	for _, index := range change.Objects {
		object := all[index]
		names, places = appendNew(names, object.Kind+"/"+object.Name), appendNew(places, whereIs(object))
	}
	mark, colour := changeMark(change.Change)
	heading := p.paint(colour.bold(), mark+" "+some(names, 4, Harmless))
	if len(places) == 1 {
		p.line(heading, "  ", p.paint(faint, Harmless(places[0])))
		return
	}
	p.line(heading)
	for _, place := range places {
		p.line("  ", p.paint(faint, Harmless(cmp.Or(place, "with no namespace"))))
	}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func whereIs(object core.ObjectChange) string {
	var where []string
	if object.Namespace != "" {
		where = append(where, "in "+object.Namespace)
	}
	if owner := object.Owner; owner != nil && owner.Kind == strings.ToLower(owner.Kind) {
		where = append(where, "from "+owner.Name)
	} else if owner != nil {
		where = append(where, "of "+owner.Kind+" "+cmp.Or(object.Route, owner.Name))
	}
	return strings.Join(where, ", ")
}

// linesOf gives what follows a cause's file, as in ":3-5 (removed)".
func linesOf(cause core.Cause) string {
	lines := fmt.Sprintf(":%d", cause.Line)
	if cause.EndLine > cause.Line {
		lines += fmt.Sprintf("-%d", cause.EndLine)
	}
	if cause.Removed {
		lines += " (removed)"
	}
	return lines
}

func (p *Printer) causes(causes []core.Cause) {
	var places []string
	for _, cause := range causes {
		places = append(places, fileName(cause.File)+linesOf(cause))
	}
	if len(places) > 0 {
		p.line("      ", p.paint(faint, "from "+some(places, 4, Harmless)))
	}
}

func (p *Printer) field(field core.FieldChange) {
	mark, colour := changeMark(field.Change)
	lead := "    " + p.paint(colour, mark) + " " + p.paint(cyan, Harmless(field.Path)) + ":"
	before, beforeIsLong := spelt(field.Before)
	after, afterIsLong := spelt(field.After)
	switch {
	case field.Change == "changed" && literal(field.Before) == literal(field.After):
		p.line(lead, " ", p.paint(faint, "a secret differs"))
	case beforeIsLong || afterIsLong:
		p.line(lead)
		switch field.Change {
		case "added":
			before = ""
		case "removed":
			after = ""
		}
		p.changedLines(before, after)
	case field.Change == "added":
		p.line(lead, " ", p.paint(green, literal(field.After)))
	case field.Change == "removed":
		p.line(lead, " ", p.paint(red, literal(field.Before)))
	default:
		p.line(lead, " ", p.paint(red, literal(field.Before)), " → ", p.paint(green, literal(field.After)))
	}
}

// spelt returns a value as lines of text, and whether it needs more than one.
func spelt(value any) (string, bool) {
	text, isText := value.(string)
	if !isText {
		encoded, _ := yaml.Marshal(value) // It was decoded from YAML.
		text = string(encoded)
	}
	text = strings.TrimSuffix(text, "\n")
	return text + "\n", strings.Contains(text, "\n")
}

func (p *Printer) changedLines(before, after string) {
	compared, _ := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), udiff.DefaultContextLines) // its own edits fit
	for i, hunk := range compared.Hunks {
		if i > 0 {
			p.line("        ", p.paint(faint, "…"))
		}
		for _, line := range hunk.Lines {
			if text := strings.TrimSuffix(line.Content, "\n"); line.Kind == udiff.Equal {
				p.line("          ", shortened(text))
			} else {
				p.line("        ", p.changedLine(line.Kind == udiff.Insert, text))
			}
		}
	}
}
