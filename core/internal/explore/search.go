//go:build !nokustomize

package explore

import (
	"cmp"
	"slices"

	"leadline/core/internal/parallel"
	"leadline/core/internal/source"
)

// The limits of a search. They count work, so that its result is the same on every machine.
const (
	// mostWork is in the steps of templates, for one chart.
	mostWork = 80_000_000
	// mostStepsMore is what one run may take beyond twice that of the given values. A whole batch runs before work is
	// counted, so there each has only fewStepsMore. Those that need more run again, one at a time, within mostLongWork.
	mostStepsMore, fewStepsMore = 2_000_000, 200_000
	mostLongWork                = 8_000_000
	// mostTries is for one goal in one template, and mostRepeats for one setting among those.
	mostTries   = 10
	mostRepeats = 2
	// A helper's branch is run for a few of the templates that include it, and sought in a few more.
	mostCallers      = 3
	mostCallersTried = 12
	// batchSize is how many probes run between two looks at what has been reached.
	batchSize = 16
)

// search goes breadth first, so the first world to reach a branch is a small one.
type search struct {
	*study
	coverage       *coverage
	progress       func()
	queue          []probe
	work, longWork int
	cutAt          source.Span
	// met and tried list, for each goal, the templates that have met it and the probes that were made for it.
	met   map[goal][]string
	tried map[goal]map[string][]string
	// sound holds, for each template, the worlds that have shown nothing new.
	sound    map[string][]world
	suspects []suspect
	lacked   map[string]bool
}

// suspect is a sign with the world that showed it.
type suspect struct {
	sign
	template string
	world    world
}

// isOpen is called from several goroutines, while nothing writes.
func (s *search) isOpen(template string, wanted goal) bool {
	met, tried := s.met[wanted], s.tried[wanted]
	if wanted.statement == nil {
		return len(tried[template]) == 0 || len(tried[template]) < mostRepeats && !slices.Contains(met, template)
	}
	_, isBegun := tried[template]
	return s.coverage.own[wanted.statement.Template.File] && !slices.Contains(met, template) && len(met) < mostCallers &&
		len(tried[template]) < mostTries && (isBegun || len(tried) < mostCallers || len(met) == 0 && len(tried) < mostCallersTried)
}

// next takes the probes that are still worth a run off the queue.
func (s *search) next() (batch []probe) {
	var later []probe
	for len(s.queue) > 0 && len(batch) < batchSize && len(later) < batchSize {
		one := s.queue[0]
		s.queue = s.queue[1:]
		if one.goal != (goal{}) {
			tried := s.tried[one.goal][one.template]
			repeats := len(slices.DeleteFunc(slices.Clone(tried), func(change string) bool { return change != one.change }))
			if !s.isOpen(one.template, one.goal) || repeats >= mostRepeats || repeats > 0 && one.goal.statement == nil {
				continue
			}
			// One probe may well meet the other's goal.
			if slices.ContainsFunc(batch, func(other probe) bool {
				return other.template == one.template && (other.goal == one.goal || other.change == one.change)
			}) {
				later = append(later, one)
				continue
			}
			if s.tried[one.goal] == nil {
				s.tried[one.goal] = map[string][]string{}
			}
			s.tried[one.goal][one.template] = append(tried, one.change)
		}
		batch = append(batch, one)
	}
	s.queue = append(later, s.queue...)
	return batch
}

// outcome is what is kept of a probe, without its traces.
type outcome struct {
	*runner
	world     world
	signs     []sign
	isRefused bool
	samples   []goal
	probes    []probe
}

// drain runs probes until none is left. It reports false if the work ran out first.
func (s *search) drain() bool {
	for len(s.queue) > 0 {
		if s.work > mostWork {
			return false
		}
		batch := s.next()
		for i, done := range parallel.Map(batch, func(one probe) outcome { return s.try(one, fewStepsMore) }) {
			if at := done.cutAt; !at.IsZero() {
				if s.longWork > mostLongWork {
					s.cutAt = cmp.Or(s.cutAt, at)
					return false
				}
				done = s.try(batch[i], mostStepsMore)
				s.longWork += done.work
			}
			s.record(done)
		}
		s.progress()
	}
	return true
}

func (s *search) try(one probe, mostSteps int) outcome {
	r := s.runner(one.template)
	r.mostSteps = mostSteps
	made := r.settle(one.world, one.known)
	done := outcome{runner: r, world: made.world, signs: made.beyond(one.known), isRefused: isDemand(made.stop)}
	done.probes = r.probes(made, func(wanted goal) bool { return s.isOpen(one.template, wanted) })
	for _, set := range made.world {
		if set.isSample() {
			done.samples = append(done.samples, goal{sample: set.path.String()})
		}
	}
	return done
}

func (s *search) record(done outcome) {
	s.work, s.cutAt = s.work+done.work, cmp.Or(s.cutAt, done.cutAt)
	meet := func(one goal) {
		if !slices.Contains(s.met[one], done.template) {
			s.met[one] = append(s.met[one], done.template)
		}
	}
	for one := range done.reached {
		s.coverage.reach(one)
		meet(goal{branch: one})
	}
	for _, version := range done.lacked {
		s.lacked[version] = true
	}
	for _, one := range done.samples {
		meet(one)
	}
	const mostAtOnce = 6
	for _, one := range done.signs[:min(len(done.signs), mostAtOnce)] {
		if !one.isVain && !done.isRefused {
			s.suspects = append(s.suspects, suspect{one, done.template, done.world})
		}
	}
	if len(done.signs) == 0 && !done.isRefused {
		s.sound[done.template] = append(s.sound[done.template], done.world)
	}
	s.queue = append(s.queue, done.probes...)
}
