package application

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// adviseOnParameter adds, to a finding that a parameter causes, the two ways in which --set changes what is written.
func (p *part) adviseOnParameter(found *finding.Finding) {
	at := slices.IndexFunc(p.release.Parameters, func(one application.Parameter) bool { return one.Set.Text.File == found.Cause.File })
	if at < 0 {
		return
	}
	parameter := p.release.Parameters[at]
	earlier := found.Candidates
	found.Candidates = nil
	if escaped := p.escapedName(parameter.Name()); escaped != "" && strings.Contains(escaped, "/") {
		if !strings.Contains(found.Message, `\.`) {
			found.Message += " Each dot in a parameter's name starts a new level: write " + code(escaped) + "."
		}
		offer(found, retype(parameter.Get("name"), escaped), "Escape the dots")
	} else if escaped != "" && found.Rule != finding.UnreadKey && found.Rule != finding.MisspeltKey {
		offer(found, retype(parameter.Get("name"), escaped), "Escape the dots")
	}
	if value := p.Expand(parameter.Get("value").String()); parameter.Set.Kind == helm.SetValue && isRetyped(value) {
		if strings.Contains(found.Message, "--set-string") {
			found.Message = strings.ReplaceAll(found.Message, "--set-string", "forceString: true")
		} else if found.Rule == finding.KubeType {
			found.Message += " Quotes do not keep a parameter a string; `forceString: true` does."
		}
		offer(found, add(parameter.Field, source.Path{"forceString"}, "true"), "Add `forceString: true`")
	} else if parameter.Set.Kind == helm.SetString && isRetyped(value) {
		offer(found, remove(parameter.Get("forceString")), "Remove `forceString`")
	}
	if earlier != nil {
		own := found.Candidates
		if found.Candidates = earlier; own != nil {
			found.Candidates = func() []finding.Fix { return append(own(), earlier()...) }
		}
	}
	found.Message = strings.NewReplacer("`--set`", "a parameter", "`--set-string`", "a parameter").Replace(found.Message)
}

// isRetyped reports whether --set makes something other than a string of a value.
func isRetyped(value string) bool {
	_, err := strconv.ParseInt(value, 10, 64)
	return err == nil && (value == "0" || value[0] != '0') || slices.Contains([]string{"true", "false", "null"}, strings.ToLower(value))
}

// escapedName takes all of a name below the deepest map that the chart has for one key. It is "" if that changes nothing.
func (p *part) escapedName(name string) string {
	if p.chart == nil {
		return ""
	}
	const dot = "\x00"
	keys := strings.Split(strings.ReplaceAll(name, `\.`, dot), ".")
	depth := knownDepth(p.chart, keys)
	// Where the chart has no default at all, the map is known by what such keys are kept in.
	for i, key := range keys {
		if lower := strings.ToLower(key); i >= depth && slices.ContainsFunc([]string{"annotations", "labels", "selector"}, func(ending string) bool {
			return strings.HasSuffix(lower, ending)
		}) {
			depth = i + 1
			break
		}
	}
	if depth == 0 || len(keys)-depth < 2 {
		return ""
	}
	return strings.ReplaceAll(strings.Join(keys[:depth], ".")+"."+strings.Join(keys[depth:], dot), dot, `\.`)
}

// knownDepth counts the keys that lead through maps of a chart's defaults, or of its subcharts'.
func knownDepth(chart *helm.Chart, keys []string) int {
	depth := 0
	for values := chart.Defaults; depth < len(keys); depth++ {
		value, found := values[keys[depth]]
		below, isMap := value.(map[string]any)
		if !found || !isMap && value != nil {
			break
		}
		values = below
	}
	for _, subchart := range chart.Subcharts {
		if len(keys) > 0 && slices.ContainsFunc(chart.Metadata.Dependencies, func(entry *helm.Dependency) bool {
			return entry.Key() == keys[0] && entry.Name == subchart.Metadata.Name
		}) {
			depth = max(depth, 1+knownDepth(subchart, keys[1:]))
		}
	}
	return depth
}

// beatenParameters finds what one source sets twice.
func (p *part) beatenParameters() []*finding.Finding {
	var findings []*finding.Finding
	parameters := p.release.Parameters
	for i, one := range parameters {
		winner := -1
		for j, other := range parameters {
			if other.Name() == one.Name() && !other.Beaten && (winner < 0 || other.Set.Kind > parameters[winner].Set.Kind) {
				winner = j
			}
		}
		if winner == i {
			findings = append(findings, p.beatenInline(one))
			continue
		}
		other := parameters[winner]
		if other.Get("value").String() == one.Get("value").String() && other.Get("path").String() == one.Get("path").String() {
			continue
		}
		why := "the later one wins"
		if other.Set.Kind != one.Set.Kind {
			why = "the one with `forceString`, or from a file, wins wherever it stands"
		}
		findings = append(findings, finding.New(finding.IgnoredSetting, one.At(), "Two parameters set %s, and %s, so this one has no effect. Keep one.",
			code(one.Name()), why).Then(other.At(), "the one that wins"))
	}
	return findings
}

// beatenInline leaves out generated Applications and override files, whose parameters are there to override.
func (p *part) beatenInline(parameter application.Parameter) *finding.Finding {
	_, isOverride := p.OverrideOf(parameter.Path[len(p.Written.Path):])
	if p.release.Inline == nil || isOverride || p.Plan.App.Generated {
		return nil
	}
	path, err := source.ParsePath(parameter.Name())
	node := p.release.Inline.YAML().First().At(path...).Resolved()
	if err != nil || len(path) == 0 || node == nil || node.Kind != source.Scalar || node.Text == "" ||
		node.Text == p.Expand(parameter.Get("value").String()) || strings.Contains(parameter.Get("value").String(), "$ARGOCD_") {
		return nil
	}
	return finding.New(finding.IgnoredSetting, node.Headline(), "This has no effect, because a parameter sets %s too, and parameters win over values. Keep one.",
		code(parameter.Name())).Then(parameter.At(), "the parameter")
}

// changedParameters finds values that the syntax of --set turns into something else, with no error.
func (p *part) changedParameters() []*finding.Finding {
	var findings []*finding.Finding
	for _, parameter := range p.release.Parameters {
		field := parameter.Get("value")
		value := field.String()
		var object map[string]any
		switch kept := strings.NewReplacer(`\\`, "", `\,`, "", `\.`, "", `\{`, "", `\}`, "", `\[`, "", `\]`, "", `\=`, "", `\"`, "").Replace(value); {
		case parameter.Beaten:
		case json.Unmarshal([]byte(value), &object) == nil && len(object) > 0 && strings.HasPrefix(value, "{") && strings.HasSuffix(value, "}"):
			findings = append(findings, finding.New(finding.ChangedValue, field.Text().Whole(),
				"Helm takes a parameter in braces for a list, so %s gets this JSON cut at its commas. Set it in `valuesObject` instead.", code(parameter.Name())))
		case strings.Contains(kept, `\`):
			found := finding.New(finding.ChangedValue, field.Text().Whole(),
				"Helm drops each single backslash in a parameter, so %s loses them. Double them, or set it in `valuesObject`.", code(parameter.Name()))
			findings = append(findings, offer(found, eachIn(field, `\`, `\\`), "Double the backslashes"))
		}
	}
	return findings
}

// eachIn replaces every occurrence of a text in a string field.
func eachIn(field argo.Field, old, text string) []source.Edit {
	var edits []source.Edit
	for at, file := 0, field.Text(); ; at += len(old) {
		next := strings.Index(field.String()[at:], old)
		if next < 0 {
			return edits
		}
		at += next
		edits = append(edits, source.Edit{At: file.Span(at, at+len(old)), Text: text})
	}
}

// emptyVariables finds each "$" that Argo CD takes for a variable which it does not have.
func (p *part) emptyVariables() []*finding.Finding {
	var fields []argo.Field
	for _, parameter := range p.Get("helm", "parameters").Items() {
		fields = append(fields, parameter.Get("value"))
	}
	fields = slices.Concat(fields, p.Get("kustomize", "images").Items(), p.Get("kustomize", "commonLabels").Entries())
	if p.Get("kustomize", "commonAnnotationsEnvsubst").Bool() {
		fields = append(fields, p.Get("kustomize", "commonAnnotations").Entries()...)
	}
	var findings []*finding.Finding
	for _, field := range fields {
		names := slices.DeleteFunc(application.VariablesIn(field.String()), func(name string) bool { return slices.Contains(application.Variables, name) })
		if len(names) == 0 {
			continue
		}
		// The name is not shown, since it may be the tail of a password.
		found := finding.New(finding.ChangedValue, field.Text().Whole(),
			"Argo CD takes what follows `$` here for a variable that it does not have, and puts nothing in its place. For a dollar sign, write `$$`.")
		if strings.HasPrefix(names[0], "ARGO") {
			found.Message = fmt.Sprintf("Argo CD has no variable %s here, and puts nothing in its place.", code(names[0]))
			if meant := meantVariable(names[0]); meant != "" {
				found.Message += " Did you mean " + code(meant) + "?"
				offer(found, mendVariable(field, names[0], meant), "Change it to "+code(meant))
			}
		} else if !strings.Contains(field.String(), "$$") && !strings.Contains(field.String(), "ARGOCD_") && !isPlaceholder(field.String(), names[0]) {
			offer(found, eachIn(field, "$", "$$"), "Double the dollar signs")
		}
		findings = append(findings, found)
	}
	return findings
}

// isPlaceholder holds for a value that is just a variable's name, which something else was meant to fill in.
func isPlaceholder(value, name string) bool {
	return len(name) > 1 && name == strings.ToUpper(name) && strings.Trim(value, "${}") == name
}

// meantVariable also knows a variable that runs into the text after it.
func meantVariable(name string) string {
	if meant := finding.Nearest(name, application.Variables); meant != "" {
		return meant
	}
	meant := ""
	for _, variable := range application.Variables {
		rest := strings.TrimPrefix(variable, "ARGOCD_APP_")
		if strings.HasPrefix(name, variable) && name != strings.ToUpper(name) || name == "ARGOCD_"+rest || name == "ARGOCD_APP_"+strings.TrimPrefix(rest, "SOURCE_") {
			meant = variable
		}
	}
	return meant
}

func mendVariable(field argo.Field, name, meant string) []source.Edit {
	if rest, runsOn := strings.CutPrefix(name, meant); runsOn && rest != strings.ToUpper(rest) {
		return eachIn(field, "$"+name, "${"+meant+"}"+rest)
	}
	return eachIn(field, name, meant)
}

// unexpanded finds variables of the build environment that reach the output, from places where Argo CD leaves them be.
func (p *part) unexpanded(output string) []*finding.Finding {
	// An Application or a plugin among the manifests has an environment of its own.
	if !strings.Contains(output, "ARGOCD_APP_") || strings.Contains(output, argo.APIVersion) {
		return nil
	}
	isVariable := func(text string) bool {
		return !strings.Contains(text, "\n") && strings.Contains(output, text) &&
			slices.ContainsFunc(application.VariablesIn(text), func(name string) bool { return slices.Contains(application.Variables, name) })
	}
	var findings []*finding.Finding
	if options := p.Get("kustomize"); options.Exists() && !options.Get("commonAnnotationsEnvsubst").Bool() {
		annotations := options.Get("commonAnnotations").Entries()
		if at := slices.IndexFunc(annotations, func(one argo.Field) bool { return isVariable(one.String()) }); at >= 0 {
			found := finding.New(finding.ChangedValue, annotations[at].At(), "Argo CD expands variables in annotations only with `commonAnnotationsEnvsubst: true`.")
			findings = append(findings, offer(found, add(options, source.Path{"commonAnnotationsEnvsubst"}, "true"), "Set `commonAnnotationsEnvsubst: true`"))
		}
	}
	if p.release == nil {
		return findings
	}
	for _, file := range p.release.Job.ValueFiles {
		if !strings.Contains(file.Text(), "ARGOCD_APP_") {
			continue
		}
		for node := range file.YAML().First().All() {
			if node.Kind == source.Scalar && isVariable(node.Text) && !strings.Contains(node.Text, " ") {
				findings = append(findings, finding.New(finding.ChangedValue, node.Headline(),
					"Argo CD expands its variables in `parameters`, but not in values, so this reaches the manifests as text. Make %s a parameter.", code(node.Path().String())))
			}
		}
	}
	return findings
}
