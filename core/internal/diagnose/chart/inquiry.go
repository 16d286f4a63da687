package chart

import (
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/diagnose/chart/evidence"
	"leadline/core/internal/diagnose/chart/settings"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// inquiry finds the causes of one job's symptoms.
type inquiry struct {
	*evidence.Case
	// cluster is nil where only Helm is asked.
	cluster deploy.Observe
	// rating is set where the job is one reading of a broken file. Other broken files are not rated within it.
	rating bool
	seen   *observation

	slips     []settings.Slip
	diagnoses []*diagnosis
	// The runs that have been made, by what they changed.
	omitted map[omission]*trial
	// precedents counts what they have shown.
	precedents map[precedent]int
	lints      *lints
	// connected is the run that knows the cluster's API versions.
	connected *trial
	unloaded  *[]unloaded
}

type omission struct {
	file *source.File
	path string
}

// diagnosis is the cause of one or more symptoms.
type diagnosis struct {
	*finding.Finding
	// cured is a run without the cause, if there was one. What it lacks is a consequence.
	cured        *trial
	consequences []*symptom
	// first is the symptom that led here, and unexplained is set if the finding is no more than that.
	first       *symptom
	unexplained bool
}

func newInquiry(c *evidence.Case, cluster deploy.Observe) *inquiry {
	return &inquiry{Case: c, cluster: cluster, omitted: map[omission]*trial{}, precedents: map[precedent]int{}}
}

// refusals returns the findings for which Helm itself fails.
func (q *inquiry) refusals() []*finding.Finding {
	return slices.DeleteFunc(q.findings().Findings, func(found *finding.Finding) bool { return found.Severity != finding.Error })
}

func (q *inquiry) findings() finding.List {
	list := finding.List{Unchecked: slices.Clone(q.Result.Unchecked)}
	runaway := slices.ContainsFunc(q.Result.Failures, func(failure *helm.Failure) bool { return failure.Reason == helm.OverLimit })
	if len(q.Result.Scopes) == 0 || runaway {
		for _, failure := range q.Result.Failures {
			list.Add(explainFor(failure, q.rater(failure.At.File)))
		}
		return list
	}
	q.seen = q.observe(q.Result)
	list.Merge(finding.List{Unchecked: q.seen.unchecked})
	slips, unchecked := settings.Find(q.Case, q.rater)
	list.Merge(unchecked)
	q.slips = slices.Concat(slips, q.templateSlips())
	for _, s := range q.seen.symptoms {
		if !q.absorb(s) {
			q.record(s, q.judge(s))
		}
	}
	// A cause may be found only from a later one of its symptoms.
	for _, v := range slices.Clone(q.diagnoses) {
		if v.unexplained && len(v.consequences) == 0 && q.absorb(v.first) {
			q.diagnoses = slices.DeleteFunc(q.diagnoses, func(other *diagnosis) bool { return other == v })
		}
	}
	for _, v := range q.diagnoses {
		list.Add(v.finish())
	}
	list.Add(q.unloadedDefaults()...)
	for _, slip := range q.slips {
		reported := slices.ContainsFunc(q.diagnoses, func(v *diagnosis) bool { return v.Severity != finding.Info && slip.Holds(v.Cause) })
		// What fails may be the very read that a dead key is waiting for.
		if !reported && (slip.Severity != finding.Info || len(q.Failures(q.Result)) == 0) {
			list.Add(slip.Finding)
		}
	}
	list.Merge(q.Budget.Unchecked("Some causes, and some settings without effect, in the chart " + finding.Code(q.Result.Job.Chart.Metadata.Name)))
	return list
}

// absorb counts a symptom as a consequence of a known cause, if it is gone from the run without that cause.
func (q *inquiry) absorb(s *symptom) bool {
	remains := func(other *symptom) bool { return other.key == s.key }
	for _, v := range q.diagnoses {
		if v.cured.Ends(s) && !slices.ContainsFunc(v.cured.After, remains) && cures(v.cured, s) && (v.Severity == finding.Error || s.severity != finding.Error) {
			v.consequences = append(v.consequences, s)
			return true
		}
	}
	return false
}

func (q *inquiry) record(s *symptom, v *diagnosis) {
	if v == nil {
		return
	}
	if v.Severity, v.Upstream = s.severity, s.upstream; v.Severity == finding.Warning && !isMine(v.Cause) {
		v.Severity = finding.Info // the person can do nothing about it, and the chart works
	}
	if s.refusal != nil && s.refusal.Needs != "" {
		v.Needs = s.refusal.Needs
	}
	for _, known := range q.diagnoses {
		// One line of a template prints fields that different changes reach.
		if known.Change == nil && v.Change == nil && known.Cause.Outermost() == v.Cause.Outermost() && (known.Severity == finding.Error || v.Severity != finding.Error) {
			known.consequences = append(known.consequences, s)
			return
		}
	}
	v.first, q.diagnoses = s, append(q.diagnoses, v)
}

func isMine(at source.Span) bool {
	return !at.IsZero() && (at.Editable() || at.Outermost().File.Role == source.Argument)
}

// Notes that add nothing on the line of the cause itself.
const (
	printsIt  = "prints it"
	stopsHere = "the template stops here"
)

// finish ends the trail with the other symptoms.
func (v *diagnosis) finish() *finding.Finding {
	if v.Severity == finding.Error && !v.first.refuses() && !slices.ContainsFunc(v.consequences, (*symptom).refuses) {
		// A key that is printed twice with one value loses nothing.
		if v.Severity = finding.Warning; v.Rule == finding.DuplicateKey && v.first.repeatsItself() && !slices.ContainsFunc(v.consequences, func(s *symptom) bool { return !s.repeatsItself() }) {
			v.Severity = finding.Info
		}
	}
	const most = 3
	shown := 0
	for i, s := range v.consequences {
		at := s.at
		if s.failure != nil {
			at = s.failure.At
		}
		if at == v.Cause ||
			slices.ContainsFunc(v.Trail, func(step finding.Step) bool { return step.At.File == at.File && step.At.Line() == at.Line() }) {
			continue
		}
		if shown++; shown == most && i+1 < len(v.consequences) {
			v.Then(at, "it also breaks this, and %s", finding.Count(len(v.consequences)-i-1, "more place"))
			break
		}
		v.Then(at, "it also breaks this")
	}
	v.Trail = slices.DeleteFunc(slices.Compact(v.Trail), func(step finding.Step) bool {
		return (step.Note == printsIt || step.Note == stopsHere) && step.At.Outermost().String() == v.Cause.String()
	})
	return v.Finding
}

// without runs the job as if a setting were not written.
func (q *inquiry) without(setting *evidence.Setting) *trial {
	key := omission{setting.File, setting.Name()}
	after, done := q.omitted[key]
	if !done {
		after = q.try(q.Without(setting.Setting))
		q.omitted[key] = after
	}
	return after
}
