//go:build !nokustomize

package flux

import (
	"maps"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/source"
)

// variables are those of a Kustomization.
type variables struct {
	set map[string]entry
	// open is set if there may be others, from an object that is not in the files.
	open bool
	// runs is set if Flux substitutes at all, which it does not without a variable.
	runs bool
	// guessed is set if they are only taken to be handed down.
	guessed bool
	// hasSecrets is set if the value of one is known, and comes from a Secret.
	hasSecrets bool
}

const manyStanding = 100

func (s *scope) variables() *variables {
	v := &variables{set: map[string]entry{}}
	if s.cluster.handsDown() && s.parent != nil {
		for name, theirs := range newScope(s.session, s.parent, s.cluster).variables().set {
			v.set[name], v.open, v.guessed = entry{field: theirs.field, unknown: true}, true, true
		}
		s.remarks.Skip("Whether Kustomizations get their parent's variables", "many rely on that, though Flux hands none down; a webhook may")
	}
	for _, reference := range s.spec("postBuild", "substituteFrom").Items() {
		found, isUnknown := s.data(reference)
		if v.open = v.open || isUnknown; found != nil {
			maps.Copy(v.set, found.entries())
		}
	}
	for _, field := range s.spec("postBuild", "substitute").Entries() {
		v.set[field.Path.Key()] = entry{value: field.String(), field: field, unknown: flux.IsEncrypted(field.String())}
	}
	for _, name := range slices.Sorted(maps.Keys(v.set)) {
		// In a ring of Kustomizations that give each other's variables, those that are left standing multiply.
		if one := v.set[name]; strings.Count(one.value, "${") > manyStanding && !one.secret {
			one.unknown = true
			v.set[name] = one
		} else if one.secret && !one.unknown {
			v.hasSecrets = true
			s.session.NoteSecret(deploy.Secret{Key: name, Value: one.value})
		}
		if !flux.IsName(name) && !flux.IsUnknown(name) {
			s.refusals.Add(finding.New(finding.Substitution, v.set[name].field.At(),
				"%s is no name for a variable, so %s fails, used or not. A name has letters, digits and `_`, and starts with no digit.", code(name), s.title()))
		}
	}
	v.runs = len(v.set) > 0 || v.open || s.spec("postBuild", "substituteStrategy").String() == "Always"
	v.open = v.open || s.cluster.adrift
	return v
}

func (v *variables) isUnknown(name string) bool {
	known, isSet := v.set[name]
	return known.unknown || !isSet && v.open
}

// valueOf leaves a variable whose value is unknown standing, so that all that follows can tell.
func (v *variables) valueOf(name string) string {
	if v.isUnknown(name) {
		return "${" + name + "}"
	}
	return v.set[name].value
}

func (v *variables) isUnknownIn(text string) bool {
	return slices.ContainsFunc(flux.Uses(text), func(use flux.Use) bool { return v.isUnknown(use.Name) })
}

func (v *variables) sets(title string) []deploy.ValueSet {
	if len(v.set) == 0 {
		return nil
	}
	data := map[string]any{}
	for name := range v.set {
		data[name] = v.valueOf(name)
	}
	return []deploy.ValueSet{{Kind: "parameters", Title: title, Data: data, Origins: func(path source.Path) []source.Span {
		if known, isSet := v.set[path.Key()]; isSet {
			return []source.Span{known.field.At()}
		}
		return nil
	}}}
}

// noteSecrets tells the session what the variables from Secrets become in an object, which must have fitted the budget.
func (b *build) noteSecrets(one deploy.Object) {
	const gaps, longestWord = " \t\r\n\"'", 200
	filled := func(text string) string {
		result, _ := flux.Substitute(text, b.variables.valueOf) // only a word that cuts another variable in two fails
		return result
	}
	for _, at := range sitesOf(one) {
		for _, use := range at.uses {
			// A variable may also be the default of another.
			if !slices.ContainsFunc(strings.Split(use.Text, "${")[1:], b.variables.startsWithSecret) {
				continue
			}
			end := use.Start + len(use.Text)
			before, after := at.text[max(0, use.Start-longestWord):use.Start], at.text[end:min(len(at.text), end+longestWord)]
			word := before[strings.LastIndexAny(before, gaps)+1:] + use.Text + after[:strings.IndexAny(after+" ", gaps)]
			b.session.NoteSecret(deploy.Secret{Key: at.path.Key(), Value: filled(use.Text), Word: filled(word)})
		}
	}
}

func (v *variables) startsWithSecret(text string) bool {
	variable := v.set[flux.Use{Text: "${" + text}.Intended()]
	return variable.secret && !variable.unknown
}
