//go:build !nokustomize

package explore

import (
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// misread gives a suspect for each value that the chart declares, and reads under a misspelt name. For the check that is
// only a note, as long as nobody sets it.
func (s *search) misread(checked []*finding.Finding, ground world, templates []string) (suspects []suspect) {
	values := s.given.Result.Job.Chart.ValuesFile
	for _, note := range checked {
		at := slices.IndexFunc(note.Trail, func(step finding.Step) bool { return !step.At.IsZero() && step.At.File == values })
		if note.Rule != finding.MisspeltRead || note.Severity != finding.Info || at < 0 || len(templates) == 0 {
			continue
		}
		path := values.YAML().First().Covering(note.Trail[at].At.Start).Path()
		standard, _ := path.In(s.given.Result.Values)
		for _, one := range append(slices.Clip(s.likely(path)), sample{value: emptyLike(standard)}) {
			if in, possible := ground.with(setting{path: path, value: one.value, basis: invented}); possible && !isSame(one.value, standard) {
				suspects = append(suspects, suspect{sign{key: note.Cause.String(), rule: note.Rule, isUnseen: true}, s.readerOf(note.Cause, templates), in})
				break
			}
		}
	}
	return suspects
}

// readerOf names the template that holds a place, or any for a helper's.
func (s *search) readerOf(at source.Span, templates []string) string {
	return templates[max(0, slices.IndexFunc(templates, func(name string) bool { return s.given.Result.Output(name).Template == at.File }))]
}
