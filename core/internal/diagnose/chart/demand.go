package chart

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/diagnose/template"
	"leadline/core/internal/finding"
	"leadline/core/internal/tmpl"
)

// traceDemand follows required and fail, with which a chart says what it needs.
func (q *inquiry) traceDemand(l *lead, err *tmpl.Error) {
	const longest = 400
	said := strings.Join(strings.Fields(err.Cause.Error()), " ")
	if len(said) > longest {
		said = strings.ToValidUTF8(said[:longest], "") + "…"
	}
	l.said, said = said, "It says: “"+said+"”"
	l.rule, l.byDesign, l.effect = finding.ValuesRefused, true, "The chart refuses these values. "+said
	if err.Name == "required" {
		needed := err.Operands[1]
		for _, value := range needed.Trace.Sources() {
			if _, isNamed := needed.Trace.Path(); !isNamed && !tmpl.IsTrue(value.Value) {
				needed.Trace = value
			}
		}
		l.rule, l.effect = finding.ValuesMissing, "The chart requires "+template.NameOf(needed)+", which is not set. "+said
		if path, isData := needed.Trace.Path(); isData {
			l.named = append(l.named, path)
		}
		q.suspectSources(l, needed.Trace, suspect{verbatim: true})
		l.suspects = slices.DeleteFunc(l.suspects, func(s suspect) bool { return q.IsOwnDefault(s.Setting) })
		l.theories = func() []finding.Candidate { return q.templates().Misspelt(err.Site, needed.Trace, "") }
	}
	// The conditions that led here, the innermost first. What they test last is what they are about.
	for _, site := range slices.Backward(guardsOf(err.Site)) {
		tested := &lead{}
		q.suspectSources(tested, site.Value, suspect{})
		slices.Reverse(tested.suspects)
		l.suspects = append(l.suspects, slices.DeleteFunc(tested.suspects, func(s suspect) bool { return q.isContainer(s.Setting) })...)
	}
}

// unsaidDemand explains a `required` that cannot say its message, as the way to its value is missing.
func unsaidDemand(err *tmpl.Error) string {
	read := err.Site.Expr
	call := template.CallOf(err.Site.Statement, read)
	path, isData := err.Operands[0].Trace.Path()
	if call == nil || call.Name != "required" || !isData {
		return ""
	}
	for _, field := range read.Fields[max(0, slices.Index(read.Fields, err.Name)):] {
		path = path.With(field)
	}
	return " The chart requires " + finding.Code(path.String()) + ": set it. Helm stops before `required` can say so."
}

func (q *inquiry) isContainer(setting *evidence.Setting) bool {
	entries, _ := q.ValueOf(setting).(map[string]any)
	return len(entries) > 0 && q.Default(setting) != nil && len(entries) > len(setting.Node.Entries())
}

// guardsOf returns the branches that led to a site, the outermost first.
func guardsOf(site tmpl.Site) (guards []*tmpl.Guard) {
	for guard := site.Guard; guard != nil; guard = guard.Site.Guard {
		guards = append(guards, guard)
	}
	slices.Reverse(guards)
	return guards
}
