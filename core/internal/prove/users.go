package prove

import (
	"maps"
	"slices"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
)

// Users are the targets of one folder that take in a file.
type Users struct {
	// Home is the folder, and Name what the file is called from there: "../../envs/prod/a.yaml" for "a.yaml".
	Home, Name string
	Targets    []deploy.Target
	// Cut is set if there may be more.
	Cut bool
	// Unsearched is set if they are all that nothing else checks, whichever files they take in.
	Unsearched bool
}

// addUsers takes in what edits do to the targets that the request does not name.
func (p *Prover) addUsers(effect *Effect, after *deploy.Session) {
	byHome := map[string][]deploy.Target{}
	for _, name := range slices.Clone(effect.edited) {
		for _, users := range p.job.Users(name) {
			if users.Cut {
				effect.take(&share{route: name, Effect: Effect{doubts: []string{"the folder is too large to find all that uses " + finding.Code(name)}}})
			}
			if users.Name != name {
				p.aliases[name], effect.edited = users.Name, append(effect.edited, users.Name)
			}
			for _, user := range users.Targets {
				if !slices.ContainsFunc(byHome[users.Home], func(other deploy.Target) bool { return other.Label() == user.Label() }) && !p.isOwn(users.Home, user) {
					byHome[users.Home] = append(byHome[users.Home], user)
				}
			}
		}
	}
	for _, home := range slices.Sorted(maps.Keys(byHome)) {
		if _, known := p.others[home]; !known {
			p.others[home] = p.job.walks()
		}
		check := func(session *deploy.Session) state {
			session = p.withAliases(session.ForOthers(home))
			return state{session, p.others[home].check.Run(session, byHome[home])}
		}
		effect.add(p.others[home], check(p.Session), check(after))
	}
}

// isOwn counts a file of resources as another target in another home, where its paths lead elsewhere.
func (p *Prover) isOwn(home string, user deploy.Target) bool {
	return slices.ContainsFunc(p.Result.Targets, func(own *deploy.Deployment) bool {
		if home == p.Session.Home() {
			if own.Target.Name == user.Name && !own.Target.Found && slices.Contains(p.Session.Request.ValueFiles, user.Values) {
				return true
			}
			return own.Target.Label() == user.Label() && !p.Session.IsNarrowed()
		}
		_, name := p.Session.Checkout(own.Target.Name)
		return name == user.Name && user.Kind != "file" && user.Variant == "" && len(own.Below) == 0
	})
}

// withAliases gives the edited files their text under their other names too.
func (p *Prover) withAliases(session *deploy.Session) *deploy.Session {
	session.Files = session.Files.Fork()
	for name, alias := range p.aliases {
		file, err := session.Files.File(name)
		if other, missing := session.Files.File(alias); err == nil && missing == nil && other.Raw() != file.Raw() {
			session.Files.Write(alias, file.Raw())
		}
	}
	return session
}
