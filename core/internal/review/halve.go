package review

import (
	"maps"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
)

// inquiry is some hunks, and the open questions that suspect any of them.
type inquiry struct {
	hunks     []*hunk
	questions []*question
}

// inquiriesOf parts the open questions so that no two inquiries share a hunk.
func inquiriesOf(questions []*question) (all []inquiry) {
	asking, met, taken := map[*hunk][]*question{}, map[*hunk]bool{}, map[*question]bool{}
	questions = slices.DeleteFunc(slices.Clone(questions), func(q *question) bool { return q.answer != nil })
	for _, q := range questions {
		for _, one := range q.suspects {
			asking[one] = append(asking[one], q)
		}
	}
	for _, first := range questions {
		var made inquiry
		for queue := []*question{first}; len(queue) > 0; queue = queue[1:] {
			if taken[queue[0]] {
				continue
			}
			taken[queue[0]], made.questions = true, append(made.questions, queue[0])
			for _, one := range queue[0].suspects {
				if !met[one] {
					met[one], made.hunks, queue = true, append(made.hunks, one), append(queue, asking[one]...)
				}
			}
		}
		if len(made.hunks) > 0 {
			all = append(all, made)
		}
	}
	return all
}

// halveAll lets the inquiries at one depth share their trials. One further up could spoil the trials of those below it.
func (s *search) halveAll(questions []*question) {
	depthOf := func(q *question) int { return strings.Count(q.route, deploy.RouteSeparator) }
	byDepth := map[int][]inquiry{}
	for _, one := range inquiriesOf(questions) {
		depth := depthOf(slices.MinFunc(one.questions, func(a, b *question) int { return depthOf(a) - depthOf(b) }))
		byDepth[depth] = append(byDepth[depth], one)
	}
	for _, depth := range slices.Sorted(maps.Keys(byDepth)) {
		s.halve(byDepth[depth])
	}
}

// half gives the first or the second half of the hunks, with the questions that it may answer.
func (in inquiry) half(isSecond bool) inquiry {
	hunks := in.hunks[:len(in.hunks)/2]
	if isSecond {
		hunks = in.hunks[len(hunks):]
	}
	return inquiry{hunks, slices.DeleteFunc(slices.Clone(in.questions), func(q *question) bool {
		return q.answer != nil || !slices.ContainsFunc(q.suspects, func(one *hunk) bool { return slices.Contains(hunks, one) })
	})}
}

// halve looks for the answers in each half of the hunks of all inquiries at once.
func (s *search) halve(inquiries []inquiry) {
	for _, isSecond := range []bool{false, true} {
		var halves, next []inquiry
		var whole inquiry
		for _, one := range inquiries {
			if half := one.half(isSecond); len(half.questions) > 0 {
				halves, whole = append(halves, half), inquiry{append(whole.hunks, half.hunks...), append(whole.questions, half.questions...)}
			}
		}
		if len(halves) == 0 {
			continue
		}
		if s.trials++; s.trials > maxTrials || s.rendered > maxRendered {
			s.isCut = true
			return
		}
		gone, unknown := s.try(whole.hunks, whole.questions)
		for _, half := range halves {
			if len(half.hunks) > 1 {
				next = append(next, inquiry{half.hunks, slices.DeleteFunc(half.questions, func(q *question) bool { return !gone[q] && !unknown[q] })})
				continue
			}
			for _, q := range half.questions {
				if gone[q] {
					q.answer = half.hunks[0]
				}
			}
		}
		s.halve(next)
	}
}
