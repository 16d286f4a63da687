package report

import (
	"fmt"
	"strings"

	"leadline/core"
)

// originColumn is the furthest that the origins of values are pushed right to line up.
const originColumn = 72

// Values writes each value with the line that set it, and the lines that it won against.
func (p *Printer) Values(sets []core.ValueSet) {
	for i, set := range sets {
		if i > 0 {
			p.line()
		}
		p.line(p.paint(bold, "# "+Harmless(set.Title)))
		settings, widest := make([]string, len(set.Values)), 0
		for j, value := range set.Values {
			settings[j] = literal(value.Value)
			widest = max(widest, min(originColumn, columns(Harmless(value.Path)+": "+settings[j])))
		}
		for j, value := range set.Values {
			path := fileName(value.Path)
			gap := strings.Repeat(" ", 2+max(0, widest-columns(path+": "+settings[j])))
			p.line(p.paint(cyan, path), ": ", settings[j], gap, p.paint(faint, origin(value)))
		}
	}
}

// literal writes a value on one line as JSON, so that the string "1" and the number 1 look different.
func literal(value any) string {
	var text strings.Builder
	if encoder := newEncoder(&text); encoder.Encode(value) != nil {
		return Harmless(fmt.Sprint(value))
	}
	return Harmless(strings.TrimSuffix(text.String(), "\n"))
}

func origin(value core.Value) string {
	if value.Origin == nil {
		return ""
	}
	places := []string{"# " + fileLine(*value.Origin)}
	for _, lost := range value.Overrides {
		places = append(places, fileLine(lost))
	}
	if len(places) > 1 {
		places[1] = "overrides " + places[1]
	}
	return strings.Join(places, ", ")
}

func fileLine(at core.Range) string { return fmt.Sprintf("%s:%d", fileName(at.File), at.Line) }

// Explanation writes where a piece of output comes from.
func (p *Printer) Explanation(explanation *core.Explanation) {
	p.line(p.paint(bold, place(explanation.Output)))
	p.excerpt(explanation.Output, green)
	if len(explanation.Templates) > 0 {
		p.line()
		p.line(p.paint(bold, "Printed by:"))
		p.steps(explanation.Templates)
	}
	if len(explanation.Values) > 0 {
		p.line()
		p.line(p.paint(bold, "Set by:"))
		p.steps(explanation.Values)
	}
}

// Rules writes the catalogue.
func (p *Printer) Rules(rules []core.Rule) {
	widest := 0
	for _, rule := range rules {
		widest = max(widest, len(rule.Name))
	}
	for _, rule := range rules {
		name, severity := fmt.Sprintf("%-*s", widest+2, rule.Name), fmt.Sprintf("%-9s", rule.Severity)
		lead := p.paint(bold, name) + p.paint(severityStyle(rule.Severity), severity)
		p.sentence(lead, widest+11, strings.Repeat(" ", widest+11), rule.Summary)
	}
}
