//go:build !nokustomize

package flux

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/source"
)

// site is a string of an object that has variables.
type site struct {
	object deploy.Object
	path   source.Path
	text   string
	uses   []flux.Use
}

func sitesOf(one deploy.Object) (sites []site) {
	if !strings.Contains(one.Document.Text(), "${") {
		return nil
	}
	source.EachLeaf(one.Data, nil, func(path source.Path, value any) {
		text, _ := value.(string)
		if uses := flux.Uses(text); len(uses) > 0 {
			sites = append(sites, site{one, slices.Clone(path), text, uses})
		}
	})
	slices.SortFunc(sites, func(a, b site) int { return strings.Compare(a.path.String(), b.path.String()) })
	return sites
}

// place returns where the person wrote a use.
func (s site) place(files *source.Workspace, use flux.Use) source.Span {
	return entry{value: s.text, field: s.object.Field(s.path...)}.text(files).Span(use.Start, use.Start+len(use.Text))
}

// escaping returns the edits that keep some uses from Flux.
func (s site) escaping(files *source.Workspace, uses []flux.Use) (edits []source.Edit) {
	for _, use := range uses {
		edits = append(edits, s.place(files, use).Replace("$"+use.Text)...)
	}
	return edits
}

// isScripts reports whether a variable is given its value where the text runs: in the text itself, or in the
// environment of a container.
func (s site) isScripts(name string) (isOwn bool) {
	quoted := regexp.QuoteMeta(name)
	if regexp.MustCompile(`(?:^|[\s;(])` + quoted + `=[^$]|(?:^|[\s;(])` + quoted + `=\$[(0-9]|\b(?:for|read(?: -\w+)*|local|const|let|var) ` + quoted + `\b`).MatchString(s.text) {
		return true
	}
	source.EachLeaf(s.object.Data, nil, func(path source.Path, value any) {
		isEnv := len(path) > 2 && path[len(path)-3] == "env" && path.Key() == "name" && value == name
		isOwn = isOwn || isEnv && !s.path.HasPrefix(path.Parent())
	})
	return isOwn
}

// lint is a mistake in the variables of one field.
type lint struct {
	*finding.Finding
	document source.Span
	path     source.Path
}

func (s site) lint(found *finding.Finding) lint { return lint{found, s.object.Document, s.path} }

// placeOfUses gives the first variable of an object.
func placeOfUses(files *source.Workspace, one deploy.Object) source.Span {
	if sites := sitesOf(one); len(sites) > 0 {
		return sites[0].place(files, sites[0].uses[0])
	}
	return one.Field("metadata", "name").At()
}

// badSyntax finds the uses that the library cannot read.
func (b *build) badSyntax(one deploy.Object, failure error) (findings []*finding.Finding) {
	for _, at := range sitesOf(one) {
		bad := slices.DeleteFunc(slices.Clone(at.uses), func(use flux.Use) bool {
			if new(flux.Budget).Spend(use.Text, b.variables.valueOf) != nil {
				return true
			}
			_, err := flux.Substitute(use.Text, b.variables.valueOf)
			return err == nil
		})
		// Escaping a variable that is meant for Flux would deploy its name in the place of its value.
		if meant := slices.IndexFunc(bad, func(use flux.Use) bool { return b.mayHave(at, use.Intended()) }); meant >= 0 {
			use := bad[meant]
			findings = append(findings, finding.New(finding.Substitution, at.place(b.session.Files, use),
				"Flux cannot read %s as a variable, so all of %s fails. Write %s, or %s with a default. If it is not meant for Flux, write %s.",
				code(use.Text), b.title(), code("${"+use.Intended()+"}"), code("${"+use.Intended()+":-…}"), code("$"+use.Text)).
				Offer(finding.Guess("Escape it with `$$`", at.escaping(b.session.Files, bad))))
		} else if len(bad) > 0 {
			findings = append(findings, finding.New(finding.Substitution, at.place(b.session.Files, bad[0]),
				"Flux cannot read %s as a variable, so all of %s fails. If it is not meant for Flux, write %s.", code(bad[0].Text), b.title(), code("$"+bad[0].Text)).
				Offer(finding.Restores("Escape it with `$$`", at.escaping(b.session.Files, bad))))
		}
	}
	if len(findings) == 0 {
		findings = append(findings, finding.New(finding.Substitution, one.Field("metadata", "name").At(),
			"Flux cannot substitute in %s: %v.", idOf(one.Data).title(), failure))
	}
	findings[0].Upstream = "envsubst error: variable substitution failed: " + failure.Error()
	return findings
}

// mayHave reports whether a name is, or may be, that of one of the variables.
func (b *build) mayHave(at site, name string) bool {
	if _, isSet := b.variables.set[name]; isSet || !flux.IsName(name) || at.isScripts(name) {
		return isSet
	}
	return b.variables.open || b.lacksOptional || finding.IsTypo(name, finding.Nearest(name, slices.Sorted(maps.Keys(b.variables.set))))
}

// badResult finds the variable without which an object is still YAML after substitution.
func (b *build) badResult(one deploy.Object, text string) *finding.Finding {
	// Each try reads the whole object again.
	const mostText = 16 << 20
	tried := map[string]bool{}
	for _, at := range sitesOf(one) {
		for _, use := range at.uses {
			if tried[use.Name] || len(tried)*len(text) > mostText {
				continue
			}
			tried[use.Name] = true
			variable, isSet := b.variables.set[use.Name]
			without, _ := flux.Substitute(text, func(name string) string { // only the result fails
				if name == use.Name {
					return "x"
				}
				return b.variables.valueOf(name)
			})
			if _, err := source.Decode(without); err != nil {
				continue
			}
			found := finding.New(finding.Substitution, at.place(b.session.Files, use), "Once Flux has substituted %s, %s is not valid YAML. %s",
				code(use.Name), idOf(one.Data).title(), quotesAreLost)
			if isSet {
				found.Then(variable.field.At(), "the value")
			}
			return found
		}
	}
	return finding.New(finding.Substitution, one.Field("metadata", "name").At(), "Once Flux has substituted, %s is not valid YAML.", idOf(one.Data).title())
}

// lintVariables finds the variables that do not do what they seem to.
func (b *build) lintVariables() (lints []lint) {
	for _, one := range b.given {
		switch {
		case b.substitutes(one):
			lints = append(lints, slices.DeleteFunc(b.unsetIn(one), func(unset lint) bool { return unset.Severity == finding.Error })...)
			lints = append(lints, b.retypedIn(one)...)
		case !b.variables.runs:
			lints = append(lints, b.unsubstitutedIn(one)...)
		}
	}
	return lints
}

func (b *build) unsetIn(one deploy.Object) (lints []lint) {
	names := slices.Sorted(maps.Keys(b.variables.set))
	for _, at := range sitesOf(one) {
		unset := slices.DeleteFunc(slices.Clone(at.uses), func(use flux.Use) bool {
			_, isSet := b.variables.set[use.Name]
			isDoubtful := b.variables.open || b.lacksOptional
			return isSet || !use.IsPlain() || use.Name == "" || isDoubtful && !at.isScripts(use.Name) && !finding.IsTypo(use.Name, finding.Nearest(use.Name, names))
		})
		named := map[string]bool{}
		for _, use := range unset {
			if !named[use.Name] {
				named[use.Name], lints = true, append(lints, at.lint(b.unsetVariable(at, use, unset, names)))
			}
		}
	}
	return lints
}

// unsetVariable is the finding for the first use of a name, among those of a site that are unset.
func (b *build) unsetVariable(at site, use flux.Use, unset []flux.Use, names []string) *finding.Finding {
	files, effect := b.session.Files, "Flux puts nothing in its place"
	same := slices.DeleteFunc(slices.Clone(unset), func(other flux.Use) bool { return other.Name != use.Name })
	if b.version.IsStrict() {
		effect = "Flux " + b.version.String() + " fails"
	}
	found := finding.New(finding.UnsetVariable, at.place(files, use), "%s has no variable %s, so %s.", b.title(), code(use.Name), effect)
	found.Subject = use.Name
	if meant := finding.Nearest(use.Name, names); at.isScripts(use.Name) {
		found.Message += " It is the script's own: write " + code("$"+use.Text) + "."
		scripts := slices.DeleteFunc(slices.Clone(unset), func(use flux.Use) bool { return !at.isScripts(use.Name) })
		found.Offer(finding.Restores("Escape it with `$$`", at.escaping(files, scripts)))
	} else if meant != "" {
		found.Message += finding.Suggest(meant)
		// If nothing uses the other name, the slip may as well be in that.
		isUsed := slices.ContainsFunc(b.given, func(other deploy.Object) bool { return strings.Contains(other.Document.Text(), "${"+meant+"}") })
		var edits []source.Edit
		for _, other := range same {
			edits = append(edits, at.place(files, other).Replace("${"+meant+"}")...)
		}
		found.Offer(finding.Respelling(use.Name, meant, "Change it to "+code(meant), edits).GuessIf(!isUsed))
	} else {
		found.Message += " Set it, or write " + code("$"+use.Text) + " if it is not meant for Flux."
		found.Offer(finding.Guess("Escape it with `$$`", at.escaping(files, same)))
	}
	if b.version.IsStrict() && !b.variables.open && !b.lacksOptional {
		found.Severity = finding.Error
	}
	return found.Then(b.spec("postBuild").At(), "the variables of %s", b.title())
}

// retypedIn finds values that YAML reads as something else, where the API server does not say so.
func (b *build) retypedIn(one deploy.Object) (lints []lint) {
	for _, at := range sitesOf(one) {
		variable := b.variableAt(one, at.path)
		if variable == nil || !at.uses[0].IsPlain() {
			continue
		}
		value, _ := source.Decode(variable.value) // one that does not decode has failed the build
		number, isNumber := value.(float64)
		_, isBool := value.(bool)
		var effect string
		switch {
		case (isNumber || isBool) && len(at.path) == 3 && at.path.HasPrefix(source.Path{"metadata", "labels"}):
			effect = fmt.Sprintf("%s, and Flux then drops all labels of %s", finding.ShapeOf(value), idOf(one.Data).title())
		case isNumber && source.FormatNumber(number) != strings.TrimSpace(variable.value) && at.path.HasPrefix(source.Path{"spec", "values"}):
			effect = "the number " + code(source.FormatNumber(number))
		default:
			continue
		}
		found := finding.New(finding.RetypedVariable, at.place(b.session.Files, at.uses[0]), "%s becomes %s. %s", code(at.text), effect, quotesAreLost)
		found.Severity = finding.Warning
		lints = append(lints, at.lint(found.Then(variable.field.At(), "the value")))
	}
	return lints
}

// inherited is the use of a variable that only a Kustomization above has.
type inherited struct {
	site
	use   flux.Use
	above *resource
	value entry
}

func (b *build) inheritedIn(one deploy.Object) (all []inherited) {
	if flux.Disables(one.Item, flux.OptOut) {
		return nil
	}
	for _, at := range sitesOf(one) {
		for _, above := range b.lineage()[1:] {
			theirs := newScope(b.session, above, b.cluster).variables().set
			first := slices.IndexFunc(at.uses, func(use flux.Use) bool {
				_, isSet := theirs[use.Name]
				return isSet && !at.isScripts(use.Name)
			})
			if first >= 0 {
				all = append(all, inherited{at, at.uses[first], above, theirs[at.uses[first].Name]})
				break
			}
		}
	}
	return all
}

// unsubstitutedIn finds the variables of a parent in a Kustomization that has none.
func (b *build) unsubstitutedIn(one deploy.Object) (lints []lint) {
	for _, at := range b.inheritedIn(one) {
		lints = append(lints, at.lint(finding.New(finding.UnsubstitutedVariable, at.place(b.session.Files, at.use),
			"%s reaches the cluster as text. %s sets it, but %s inherits nothing: give it a `postBuild` of its own.", code(at.use.Text), at.above.title(), b.title()).
			Then(at.value.field.At(), "set for %s", at.above.title()).Then(b.spec("postBuild").At(), "no variables here")))
	}
	return lints
}
