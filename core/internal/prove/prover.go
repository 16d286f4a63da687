package prove

import (
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Job is a request, as far as a proof needs it.
type Job struct {
	Controllers deploy.Controllers
	Validate    deploy.Observe
	// Targets gives all that a session asks to check, and what it passes over.
	Targets func(*deploy.Session) ([]deploy.Target, []finding.Unchecked)
	// Users gives the targets that take in a file, whether or not the request names them.
	Users func(file string) []Users
	// Remarks gives the findings on the request itself.
	Remarks func(*deploy.Session, *deploy.Result) []*finding.Finding
}

func (j Job) walks() walks {
	return walks{&deploy.Walk{Controllers: j.Controllers, Validate: j.Validate}, &deploy.Walk{Controllers: j.Controllers}}
}

// Prover checks one request, and tries its findings' candidates on all that they reach.
type Prover struct {
	job Job
	// own walks the request's targets, and others, by home, those that only share a file with them.
	own        walks
	others     map[string]walks
	aliases    map[string]string
	keys       map[*finding.Finding]finding.Key
	experiment Experiment[graded]
	// shared holds the attempts that batches have made on the present state.
	shared map[*finding.Finding][]*attempt
	// Explored is nil unless other values have been tried on the files as they are now. Explore sets the explorer.
	Explored *Explored
	explorer *explorer
	state
}

// state is the check of the files at some point.
type state struct {
	Session *deploy.Session
	// Result has its findings arranged.
	Result *deploy.Result
}

// walks has one walk for findings and one for objects, since a check reads a misspelt field as it was meant.
type walks struct{ check, render *deploy.Walk }

// Offer is a candidate that ends its finding. Its edits are in files of the workspace.
type Offer struct {
	finding.Fix
	Effect *Effect
}

// Proved is a finding with what came of its candidates.
type Proved struct {
	*finding.Finding
	// Fix is the first that does what it intends to, and no harm. The Suggestions are for the person to judge.
	Fix         *Offer
	Suggestions []*Offer
}

// Check runs the job.
func Check(session *deploy.Session, job Job) *Prover {
	p := &Prover{job: job, own: job.walks(), others: map[string]walks{}, aliases: map[string]string{}, keys: map[*finding.Finding]finding.Key{}}
	if session.Walked != nil {
		p.own.check = session.Walked
	}
	first := p.check(session)
	quiet := *session
	quiet.Progress, first.Session = nil, &quiet
	if p.own.check.LearnDefinitions(session, first.Result) {
		first = p.check(&quiet)
	}
	p.moveTo(first)
	return p
}

func (p *Prover) check(session *deploy.Session) state {
	targets, passedOver := p.job.Targets(session)
	result := p.own.check.Run(session, targets)
	result.Merge(finding.List{Unchecked: passedOver})
	result.Findings = Arrange(slices.Concat(session.Setup.Findings, result.Findings, p.job.Remarks(session, result)), session.Request.Ignore)
	return state{session, result}
}

// moveTo starts a new experiment, with a budget of its own.
func (p *Prover) moveTo(next state) {
	p.state, p.Explored, p.experiment = next, nil, Experiment[graded]{Before: p.grade(next.Result.Findings...)}
	p.shared = map[*finding.Finding][]*attempt{}
}

func (p *Prover) grade(findings ...*finding.Finding) []graded {
	all := make([]graded, len(findings))
	for i, found := range findings {
		key, known := p.keys[found]
		if !known {
			key = found.Key()
			key.Rule += " " + string(found.Severity)
			p.keys[found] = key
		}
		all[i] = graded{found, key}
	}
	return all
}

// Unchecked lists what the check could not cover, and the proofs that the budget left out.
func (p *Prover) Unchecked() []finding.Unchecked {
	return slices.Concat(p.Result.Unchecked, p.experiment.Unchecked("The fixes of the later findings").Unchecked)
}

// Prove tries the candidates of one of the Result's findings.
func (p *Prover) Prove(found *finding.Finding) Proved {
	if found.Trigger != nil {
		return p.explorer.prove(found)
	}
	proved, _ := p.prove(found, p.attempt)
	return proved
}

const maxSuggestions = 3

// prove also returns the state after the fix, if there is one and it had a trial of its own.
func (p *Prover) prove(found *finding.Finding, try func(*finding.Finding, finding.Fix) *attempt) (Proved, state) {
	proved := Proved{Finding: found}
	var last *attempt
	for _, fix := range found.Fixes() {
		var possible bool
		if fix.Edits, possible = deploy.Outermost(fix.Edits); !possible || !staysWhatItIs(fix.Edits) {
			continue
		}
		// One edit can be offered with two intents.
		isRepeat := last != nil && slices.Equal(last.edits, fix.Edits)
		if !isRepeat {
			last = try(found, fix)
		}
		if last.effect == nil {
			continue
		}
		offer := &Offer{fix, last.effect}
		rivals := slices.DeleteFunc(slices.Clone(proved.Suggestions), func(other *Offer) bool { return other.Effect == last.effect })
		// Where a likelier candidate also ends the finding, this one is only one of two readings.
		if last.effect.bears(fix.Intent, found.Severity) && (len(rivals) == 0 || fix.Intent == finding.Keeping) && p.Session.Files.Permits(fix.Edits) {
			proved.Fix, proved.Suggestions = offer, rivals
			return proved, last.after
		}
		if isRepeat || slices.ContainsFunc(proved.Suggestions, func(other *Offer) bool { return other.Title == fix.Title }) {
			continue
		}
		if proved.Suggestions = append(proved.Suggestions, offer); len(proved.Suggestions) == maxSuggestions {
			break
		}
	}
	return proved, state{}
}

// attempt is the trial of some edits. It has an effect only if they end the finding.
type attempt struct {
	edits  []source.Edit
	after  state
	effect *Effect
}

func (p *Prover) attempt(found *finding.Finding, fix finding.Fix) *attempt {
	if made := p.sharedAttempt(found, fix); made != nil {
		return made
	}
	defer p.forgetTrial()
	trial, after := p.try(fix.Edits, fix.SaveAsUTF8)
	tried := &attempt{edits: fix.Edits, after: after}
	if cures(trial, p.grade(found)[0], fix.Edits) {
		tried.effect = p.effectOf(fix.Edits, after)
		if other := rivalCause(trial, found); other != "" {
			tried.effect.doubt(finding.Code(other) + " has an error of its own")
		}
	}
	return tried
}

func (p *Prover) try(edits []source.Edit, saveAsUTF8 *source.File) (trial *Trial[graded], after state) {
	trial = p.experiment.Try(func() ([]graded, bool) {
		edited, possible := p.Session.Edited(edits, saveAsUTF8)
		if !possible {
			return nil, false
		}
		after = p.check(edited)
		return p.grade(after.Result.Findings...), after.Result.Crash == nil
	})
	return trial, after
}

// forgetTrial drops the keys that would keep a trial's findings, and the runs behind them.
func (p *Prover) forgetTrial() {
	p.keys = map[*finding.Finding]finding.Key{}
	for _, one := range p.experiment.Before {
		p.keys[one.Finding] = one.key
	}
}

func (p *Prover) effectOf(edits []source.Edit, after state) *Effect {
	effect := &Effect{}
	for _, edit := range edits {
		if name := edit.At.File.Name; !slices.Contains(effect.edited, name) {
			effect.edited = append(effect.edited, name)
		}
	}
	effect.add(p.own, p.state, after)
	p.addUsers(effect, after.Session)
	return effect
}
