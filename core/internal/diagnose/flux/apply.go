//go:build !nokustomize

package flux

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/flux"
	"leadline/core/internal/kube"
	"leadline/core/internal/source"
)

func encode(data map[string]any) string {
	text, _ := yaml.Marshal(data) // decoded data always encodes
	return string(text)
}

// apply does what Flux does to the objects of a build: it decrypts, substitutes and marks them.
func (b *build) apply() deploy.Outcome {
	outcome := beforeBootstrap(b.session.Files, b.target.Inputs(), b.target.Render().Outcome)
	outcome.Adopt = b.adopting(func() []*object { return nil })
	if len(outcome.Outputs) == 0 {
		return outcome
	}
	b.given = b.session.Objects(outcome.Outputs...)
	output, indexAt := deploy.Reprint(b.id().kind+"/"+b.id().name, b.given, func(i int) string { return b.marked(b.substituted(b.given[i])) })
	roots := make([]func() source.Field, len(b.given))
	for i, one := range b.given {
		roots[i] = sync.OnceValue(func() source.Field { return one.Field() })
	}
	output.Origin = func(offset int, path source.Path) (*source.Node, source.Path) {
		i := indexAt(offset)
		if variable := b.variableAt(b.given[i], path); variable != nil {
			if node := variable.field.Node(); node != nil {
				return node, nil
			}
		}
		return roots[i]().Origin.Node(path)
	}
	explain := output.Explain
	output.Explain = func(at source.Span) deploy.Explanation {
		explained := explain(at)
		if documents, i := output.File.YAML().Documents, indexAt(at.Start); i >= 0 && i < len(documents) {
			explained.Values = append(b.variablesIn(b.given[i], documents[i].Holding(at), at), explained.Values...)
		}
		return explained
	}
	outcome.Outputs = []deploy.Output{output}
	outcome.Merge(b.failures)
	outcome.Failed = outcome.Failed || b.failures.HasErrors()
	return outcome
}

func textOf(one deploy.Object) string {
	return strings.TrimSuffix(strings.TrimPrefix(one.Document.Text(), "---\n"), "\n") + "\n"
}

// substitutes reports whether variables are replaced in an object.
func (b *build) substitutes(one deploy.Object) bool {
	return b.variables.runs && !flux.Disables(one.Item, flux.OptOut)
}

// substituted returns an object's text once it is decrypted and has its variables. If that fails, it stays as it is.
func (b *build) substituted(one deploy.Object) string {
	text := textOf(one)
	if _, isEncrypted := one.Data["sops"]; isEncrypted && one.Text("sops", "mac") != "" {
		if !b.spec("decryption").Exists() && !b.isAdrift() && one.Text("kind") == "Secret" && !flux.Disables(one.Item, flux.KustomizeGroup+"/decrypt") {
			b.failures.Add(finding.New(finding.EncryptedSecret, b.spec("decryption").At(),
				"%s is encrypted with SOPS, and %s has no `decryption`, which it does not inherit. Add `decryption: {provider: sops}` with the key's `secretRef`.",
				idOf(one.Data).title(), b.title()).Then(one.Field("sops").At(), "encrypted here"))
		}
		plain := maps.Clone(one.Data)
		delete(plain, "sops")
		text = encode(plain)
		skipUnknown(&b.failures)
	}
	if !b.substitutes(one) || !strings.Contains(text, "$") || b.budget.IsSpent() {
		return text
	}
	if err := b.budget.Spend(text, b.variables.valueOf); err != nil {
		b.failures.Add(finding.New(finding.Limit, placeOfUses(b.session.Files, one), "With %s, the substitution of %s %v.", idOf(one.Data).title(), b.title(), err))
		return text
	}
	if b.variables.hasSecrets {
		b.noteSecrets(one)
	}
	result, err := flux.Substitute(text, b.variables.valueOf)
	if err != nil {
		if !b.variables.guessed && !b.cluster.adrift {
			b.failures.Add(b.badSyntax(one, err)...)
		}
		return text
	}
	if data, err := b.session.Files.Decode(result); err != nil || len(kube.Unpack(data)) != 1 || len(source.Documents(source.NewFile("", result, source.Rendered).Whole())) != 1 {
		b.failures.Add(b.badResult(one, text))
		return text
	}
	if b.version.IsStrict() && !b.filling {
		for _, lint := range b.unsetIn(one) {
			if lint.Severity == finding.Error {
				b.failures.Add(lint.Finding)
			}
		}
	}
	if b.variables.isUnknownIn(text) {
		skipUnknown(&b.failures)
	}
	return result
}

// marked adds Flux's labels. A walk does without them, since they only repeat whose object it is.
func (b *build) marked(text string) string {
	b.unmarked = append(b.unmarked, text)
	if b.session.Walking && !b.spec("commonMetadata").Exists() {
		return text
	}
	decoded, _ := b.session.Files.Decode(text) // it has been decoded before
	data, _ := decoded.(map[string]any)
	if !b.session.Walking {
		data = flux.WithMarks(data, "labels", flux.Owner(flux.KustomizeGroup, b.Field))
	}
	return encode(flux.WithCommon(data, b.Field))
}

// usesAt lists the variables in a field of an object that Kustomize gave.
func (b *build) usesAt(one deploy.Object, path source.Path) []flux.Use {
	if !b.substitutes(one) {
		return nil
	}
	return flux.Uses(one.Text(path...))
}

// variableAt returns the variable that gives all of a field, or nil.
func (b *build) variableAt(one deploy.Object, path source.Path) *entry {
	uses := b.usesAt(one, path)
	if len(uses) != 1 || uses[0].Text != one.Text(path...) {
		return nil
	}
	if variable := b.variables.set[uses[0].Name]; variable.value != "" && !variable.unknown {
		return &variable
	}
	return nil
}

// variablesIn gives the lines that set the variables of a printed value.
func (b *build) variablesIn(one deploy.Object, printed *source.Node, at source.Span) (steps []finding.Step) {
	if printed.Key != nil && at.End <= printed.Span.Start {
		return nil
	}
	for _, use := range b.usesAt(one, printed.Path()) {
		if variable, isSet := b.variables.set[use.Name]; isSet && !slices.ContainsFunc(steps, func(step finding.Step) bool { return step.At == variable.field.At() }) {
			steps = append(steps, finding.Step{At: variable.field.At(), Note: "the variable " + code(use.Name)})
		}
	}
	return steps
}
