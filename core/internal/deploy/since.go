package deploy

import (
	"encoding/json"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/objdiff"
	"leadline/core/internal/source"
)

// Since is how the walks of a request stand to another state of its files.
type Since struct {
	// Spares reports whether the deployment at a route is the same in both states, and so needs no work. Sparing sets it.
	Spares func(route string) bool
	// OnlyNew is set if the findings that the earlier state has too are set aside.
	OnlyNew bool
	// Deleted are the targets of the request that only the earlier state has.
	Deleted []string
	// Records has each step that is checked keep its Applied.
	Records bool
	// Earlier is the session of the earlier state, and Was gives what a deployment was in it, or nil. They may be nil.
	Earlier *Session
	Was     func(*Deployment) *Deployment
	// Blame moves the refused updates among a deployment's findings to the lines that have changed. It may be nil.
	Blame func(route string, findings []*finding.Finding) []*finding.Finding
	// Wrap lets a deployment's renderer know the one that it had earlier. It may be nil.
	Wrap func(session *Session, renderer Renderer, earlier func() Renderer) Renderer

	spared *memo[*Step]
}

// Sparing returns a copy that spares other deployments, and takes over the steps that were spared before.
func (s Since) Sparing(spares func(route string) bool) *Since {
	if s.Spares = spares; s.spared == nil {
		s.spared = new(memo[*Step])
	}
	return &s
}

// HasDeleted reports whether a target is one of Deleted. The Since may be nil.
func (s *Since) HasDeleted(target string) bool { return s != nil && slices.Contains(s.Deleted, target) }

func (s *Since) spares(route string) bool { return s != nil && s.Spares != nil && s.Spares(route) }

func (s *Since) take(w *Walk, session *Session, one *Deployment, plan Plan, isAside bool) *Step {
	isAskedAbout := session.Request.asksAbout(one.Route)
	if s.spares(one.Route) {
		var withheld func() []string
		plain := &Walk{Controllers: w.Controllers}
		if whole := plan; !w.Controllers.mayPrint(session, one, plan) {
			plan.Renderer, withheld = Refused{}, func() []string { return plain.step(session, whole, true, true).Documents }
		}
		step := plain.step(session, plan, isAside, isAskedAbout)
		step.Aside, step.Spared, step.review, step.withheld = true, !step.Aside, nil, withheld
		return step
	}
	if w.Validate == nil {
		return w.step(session, plan, isAside, isAskedAbout)
	}
	var stored kube.Store
	var applies kube.Applier
	if s.Was != nil {
		if earlier := s.Was(one); earlier != nil {
			stored = kube.StoreOf(earlier.Applied, s.Earlier.Files.Decode)
			applies = applier(session, one, earlier.Resource, stored)
			if s.Wrap != nil {
				plan.Renderer = s.Wrap(session, plan.Renderer, func() Renderer { return earlier.Open(s.Earlier) })
			}
		}
	}
	verdicts := admissions{}
	observe := func(run *Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
		updating := *run
		updating.Stored, updating.Applier = stored, applies
		symptoms, unchecked := w.Validate(&updating, documents, own)
		if s.Records {
			verdicts.add(run, documents, symptoms)
		}
		return symptoms, unchecked
	}
	step := (&Walk{Controllers: w.Controllers, Validate: observe}).step(session, plan, isAside, isAskedAbout)
	if s.Records && !step.Failed {
		step.Applied = verdicts.applied(session, step.Documents)
	}
	if s.Blame != nil {
		step.Findings = s.Blame(one.Route, step.Findings)
	}
	return step
}

// admissions holds, by kind and name, the first verdict on each object. Later ones come from the search for a cause.
type admissions map[string]admission

type admission struct {
	namespace string
	refused   bool
}

func firstObject(session *Session, document string) string {
	for _, one := range session.Decode([]string{document}, objdiff.Owner{}) {
		return one.Title()
	}
	return ""
}

func (a admissions) add(session *Session, documents []kube.Document, symptoms []*kube.Symptom) {
	for i, document := range documents {
		name := firstObject(session, document.At.Text())
		if _, met := a[name]; !met {
			a[name] = admission{document.Namespace, slices.ContainsFunc(symptoms, func(symptom *kube.Symptom) bool {
				// Most tools drop an unknown field.
				return symptom.Document == i && symptom.Severity == finding.Error && symptom.Kind != object.UnknownField
			})}
		}
	}
}

func (a admissions) applied(session *Session, documents []string) (applied []kube.Document) {
	for _, text := range documents {
		if verdict, met := a[firstObject(session, text)]; met && !verdict.refused {
			applied = append(applied, kube.Document{At: source.NewFile("", text, source.Rendered).Whole(), Namespace: verdict.namespace})
		}
	}
	return applied
}

// mayPrint reports whether a plan has to be rendered to learn what lies below it.
func (c Controllers) mayPrint(session *Session, one *Deployment, plan Plan) bool {
	if plan.Generates || len(plan.Inputs) == 0 {
		return true
	}
	if one.Resource != nil {
		// Its own values may hold further objects.
		if spec, _ := json.Marshal(one.Resource.Root().Get("spec").Value); c.Mentions(string(spec)) {
			return true
		}
	}
	reading := session.Files.Reading()
	return slices.ContainsFunc(slices.Concat(reading.Files, reading.Offered, reading.Noted), c.isMentionedIn)
}

type mentionKey struct{}

func (c Controllers) isMentionedIn(file *source.File) bool {
	return source.Memo(file, mentionKey{}, func() bool {
		if file.IsArchive() {
			return slices.ContainsFunc(file.Unpack().Members, func(member source.Member) bool { return c.isMentionedIn(member.File) })
		}
		return c.Mentions(file.Text()) || c.MentionsGovernor(file.Text())
	})
}

// Spared counts the deployments that needed no work.
func (r *Result) Spared() (count int) {
	isRepeat := r.repeats()
	for one := range r.Each() {
		if one.Spared && one.Target.IsDeployed() && !isRepeat(one) {
			count += one.size()
		}
	}
	return count
}
