package chart

import (
	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

// laterVariable looks beside a setting for the variable that it uses too early.
func laterVariable(symptom *kube.Symptom, name string) {
	holder := symptom.Node.Parent
	if holder == nil || holder.Parent == nil {
		return
	}
	if holder.Get(name) != nil {
		symptom.Message += " A template gets the keys of a map in alphabetical order, however they are written."
	}
	for _, item := range holder.Parent.Items() {
		if named := item.Get("name"); named != nil && named.Text == name {
			symptom.Related = append(symptom.Related, named)
		}
	}
}

// defineFirst moves a variable above its use, where a template has both and all between them line for line.
func (q *inquiry) defineFirst(refusal *kube.Symptom) []finding.Fix {
	user, defined := refusal.Node.Parent.Span, refusal.Related[0].Parent.Span
	output := user.File
	lines := [...]int{user.Line(), defined.Line(), output.LineOf(defined.End)}
	var template *source.File
	offset := 0
	for number := lines[0]; number <= lines[2]; number++ {
		start := output.Line(number).Trimmed().Start
		pieces := q.Pieces(output.Span(start, start+1))
		if len(pieces) == 0 || pieces[0].Literal.IsZero() {
			return nil
		}
		if at := pieces[0].Literal; template == nil {
			template, offset = at.File, at.Line()-number
		} else if at.File != template || at.Line()-number != offset {
			return nil
		}
	}
	above, last := template.Line(lines[1]+offset-1), template.Line(lines[2]+offset)
	moved := template.Span(above.End, last.End)
	return []finding.Fix{finding.Restores("Define it first", []source.Edit{
		template.Insert(template.Line(lines[0]+offset).Start, template.Line(lines[1]+offset).Through(last).Text()+"\n"), {At: moved},
	})}
}
