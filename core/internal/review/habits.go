package review

import (
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// sharersOfHabits gives the routes of the spared deployments that set an unread key which has come or gone. How many
// files set one decides whether it is a slip.
func (p *Pair) sharersOfHabits() map[string]bool {
	keys, routes := slices.Concat(habitsOnlyIn(p.Before, p.After), habitsOnlyIn(p.After, p.Before)), map[string]bool{}
	for route, one := range p.After.routes {
		if len(keys) > 0 && one.Spared && p.After.setsAny(one, keys) {
			routes[route] = true
		}
	}
	return routes
}

// habitsOnlyIn gives the paths of such keys within their files.
func habitsOnlyIn(own, other *State) (keys []source.Path) {
	both := map[finding.Key]bool{}
	for _, found := range other.Result.Findings {
		both[other.keyOf(found, own, false)] = true
	}
	met := map[string]bool{}
	for _, found := range own.Result.Findings {
		if found.Habit == "" || met[found.Habit] || both[own.keyOf(found, other, false)] {
			continue
		}
		met[found.Habit] = true
		at := found.Cause.Outermost()
		for _, document := range at.File.YAML().Documents {
			if document.Span.Contains(at) {
				keys = append(keys, document.Covering(at.Start).Path())
			}
		}
	}
	return keys
}

func (s *State) setsAny(one *deploy.Deployment, keys []source.Path) bool {
	names := s.inputsOf(one).files
	return slices.ContainsFunc(keys, func(key source.Path) bool {
		return one.Resource != nil && one.Resource.Root().Get(key...).Exists() || slices.ContainsFunc(names, func(name string) bool {
			file := s.file(name)
			return file != nil && !file.IsArchive() && strings.Contains(file.Text(), key.Key()) && file.YAML().First().At(key...) != nil
		})
	})
}
