package argocd

import (
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/kube"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/source"
)

var (
	// placeholder matches the usual notations for what a program fills in: $A, ${A}, $(A), <a>, {{a}}, %A%, @A@, __A__,
	// ((a)), and the references of vals and SOPS.
	placeholder = source.Pattern(`\$[{(\w]|<[\w%][^<>]*>|\{[{%]|%\w+%|@\w+@|__\w+__|\(\(.+\)\)|\bref\+\w+://|\bENC\[`)
	// capitals matches a word that sed would replace, such as IMAGE_TAG.
	capitals = source.Pattern(`\b[A-Z][A-Z_]{3,}\b`)
	// templated matches a file that is YAML only once it is filled in.
	templated = source.Pattern(`(?m)^[ -]*(\{[{%]|\$\{?\w+\}?$)|: +\{\{`)
	// unfinished matches YAML that is not yet the object: a template of ytt, or what SOPS has encrypted.
	unfinished = source.Pattern(`(?m)(^| )#@|^sops:`)
)

// standIn renders a plugin's folder with the tool that the folder suggests, and reports only what no plugin would mend.
type standIn struct {
	deploy.Renderer
	part *part
}

// allowForPlugin is the last step in opening a source that a plugin renders.
func (p *part) allowForPlugin() {
	p.refusals = p.excuse(deploy.Outcome{List: p.refusals}).List
	if p.target != nil {
		p.target = standIn{p.target, p}
	} else {
		p.refusals.Skip("The plugin source at "+p.Get("plugin").At().String(), "leadline runs no programs")
	}
}

// openPluginFiles takes the manifests at any depth. Other files may be the plugin's own.
func (p *part) openPluginFiles() {
	p.listing.Files = slices.DeleteFunc(p.listing.Files, func(file *source.File) bool {
		return !slices.ContainsFunc(p.session.Objects(deploy.Output{Documents: source.Documents(file.Whole())}), func(one deploy.Object) bool {
			return one.Text("apiVersion") != "" && one.Data["metadata"] != nil
		})
	})
	p.Problems = slices.DeleteFunc(p.Problems, func(problem application.Problem) bool { return problem.Kind != application.BadFile })
	for _, problem := range p.Problems {
		p.inputs = append(p.inputs, problem.File.Name)
	}
	for _, file := range p.listing.Files {
		p.inputs = append(p.inputs, file.Name)
	}
	if p.inputs = append(p.inputs, p.Dir); len(p.listing.Files) > 0 {
		p.target = directory{p}
	}
}

func (s standIn) Render() deploy.Rendering {
	rendering := s.Renderer.Render()
	if rendering.Outcome = s.settle(rendering.Outcome); rendering.Outputs == nil {
		rendering.YAML, rendering.Printed = "", nil
	}
	return rendering
}

func (s standIn) Diagnose(observe deploy.Observe) deploy.Outcome {
	return s.settle(s.Renderer.Diagnose(func(session *deploy.Session, documents []kube.Document, own kube.Options) ([]*kube.Symptom, []finding.Unchecked) {
		symptoms, unchecked := observe(session, documents, own)
		return slices.DeleteFunc(symptoms, func(symptom *kube.Symptom) bool {
			return unfinished().MatchString(documents[symptom.Document].At.Text()) || s.part.mayBeMended(symptom)
		}), unchecked
	}))
}

func (s standIn) settle(outcome deploy.Outcome) deploy.Outcome {
	p := s.part
	outcome = p.excuse(outcome)
	outcome.Skip("What the plugin at "+p.Get("plugin").At().String()+" does to "+code(p.Path()), "leadline runs no programs, so it "+map[application.Type]string{
		application.Helm:      "rendered the chart on its defaults; the plugin may give it values, and change what comes out",
		application.Kustomize: "built the kustomization as it is; the plugin may fill in placeholders, and add or change objects",
		application.Directory: "read the manifests as they are; the plugin may fill in placeholders, and add, change or leave out objects",
	}[p.Type])
	return outcome
}

// mayBeMended reports whether what the API server would refuse may be gone once the plugin has run.
func (p *part) mayBeMended(symptom *kube.Symptom) bool {
	node := symptom.Node.Resolved()
	switch symptom.Kind {
	case object.UnknownField, object.InvalidKey, object.DuplicateKey:
		return placeholder().MatchString(symptom.Node.Name)
	case object.Missing, object.DuplicateObject:
		return p.Type != application.Kustomize // values may add the field, and loose files may be patches or variants
	}
	// Tools for secrets each have a notation of their own.
	isSecret := strings.HasPrefix(symptom.Object, "Secret/") && slices.Contains(symptom.Path, any("data"))
	isOpen := func(one *source.Node) bool { return placeholder().MatchString(one.Resolved().Span.Text()) }
	return isSecret || isOpen(node) || slices.ContainsFunc(slices.Concat(symptom.Related, symptom.Read), isOpen) ||
		!symptom.Certain && capitals().MatchString(node.Text) ||
		p.chart != nil && !slices.ContainsFunc(p.chart.Templates, func(template helm.File) bool {
			return !node.IsEmpty() && slices.ContainsFunc(strings.Split(template.File.Text(), "\n"), func(line string) bool {
				return strings.HasSuffix(strings.TrimSpace(line), node.Headline().Text())
			})
		})
}

// certainInChart are the mistakes that keep a chart from rendering whatever its values are.
var certainInChart = []*finding.Rule{
	finding.TemplateSyntax, finding.YAMLSyntax, finding.Invisible, finding.FileEncoding, finding.Limit, finding.KubeUnknownField,
}

// excuse takes out the findings that may be for want of what the plugin brings, and lists the errors among them as unchecked.
func (p *part) excuse(outcome deploy.Outcome) deploy.Outcome {
	lacksValues := p.Type == application.Helm && outcome.Failed
	outcome.Findings = slices.DeleteFunc(slices.Clone(outcome.Findings), func(found *finding.Finding) bool {
		isError := found.Severity == finding.Error
		switch {
		case lacksValues && isError && !slices.Contains(certainInChart, found.Rule):
			outcome.Skip("The chart "+code(p.Path()), "it does not render on its defaults, and the plugin may give it values")
		case isAtPlaceholder(found):
			if isError {
				outcome.Skip(code(found.Cause.Outermost().File.Name), "it has placeholders, and only the plugin can fill them in")
			}
		default:
			return p.Type == application.Helm && found.Rule == finding.RawOutput
		}
		return true
	})
	if outcome.Failed && !outcome.HasErrors() {
		outcome.Failed, outcome.Partial, outcome.Outputs = false, true, nil
	}
	return outcome
}

func isAtPlaceholder(found *finding.Finding) bool {
	at := found.Cause.Outermost()
	switch {
	case at.IsZero() || found.Rule == finding.TemplateSyntax || strings.Contains(at.File.Name, "templates/") && strings.Contains(at.Text(), "{{"):
		return false
	case found.Rule == finding.YAMLSyntax:
		return templated().MatchString(at.File.Text()) || placeholder().MatchString(at.File.Line(at.Line()).Text())
	}
	return placeholder().MatchString(at.Text())
}

// reviewBelowPlugin returns the deploy.Outcome.Review for Applications that a plugin gives, or nil if there are none.
func (r *run) reviewBelowPlugin() func([]finding.List) finding.List {
	at := slices.IndexFunc(r.parts, func(p *part) bool {
		return p.ByPlugin && slices.ContainsFunc(p.objects, func(one deploy.Object) bool {
			return one.Group() == argo.Group && placeholder().MatchString(one.Document.Text())
		})
	})
	if at < 0 {
		return nil
	}
	return func(below []finding.List) finding.List {
		var all deploy.Outcome
		for _, list := range below {
			all.Merge(list)
		}
		return r.parts[at].excuse(all).List
	}
}
