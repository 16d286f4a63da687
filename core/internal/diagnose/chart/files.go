package chart

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// missingFiles finds a `.Files.Get` that prints nothing, because the chart does not offer the file that it names.
func (q *inquiry) missingFiles(output *helm.Output) (findings []*finding.Finding) {
	if !strings.Contains(output.Template.Text(), ".Files.") {
		return nil
	}
	tmpl.Walk(q.Result.Set.Library().Parse(output.Template).Top.Body(), func(action *tmpl.Statement) {
		if action.Kind != tmpl.Print || strings.Contains(action.Span().Text(), "default") {
			return
		}
		action.Value.Walk(func(expr *tmpl.Expr) {
			if expr.Op != tmpl.Select || len(expr.Fields) != 2 || expr.Fields[0] != "Files" || len(expr.Args) != 1 {
				return
			}
			switch argument := expr.Args[0]; expr.Fields[1] {
			case "Glob":
				findings = append(findings, q.missingFolder(output.Scope.Chart, argument)...)
			case "Get":
				// On a branch, the file may be one that is added only for that branch.
				name, isWritten := argument.Value.(string)
				if found := q.missingFile(output.Scope.Chart, name, argument.Span()); isWritten && found != nil && (action.Parent == nil || found.Candidates != nil || found.Trail != nil) {
					findings = append(findings, found)
				} else if argument.Op == tmpl.Select {
					findings = append(findings, q.missingByValue(output.Scope.Chart, argument)...)
				}
			}
		})
	})
	return findings
}

// missingByValue finds a file that the person names in their values, often one beside those and not in the chart.
func (q *inquiry) missingByValue(chart *helm.Chart, argument *tmpl.Expr) (findings []*finding.Finding) {
	for _, read := range q.Traced().Run.Reads() {
		name, _ := read.Value.(string)
		if read.Site.Expr != argument || name == "" {
			continue
		}
		if setting := q.SettingOf(read); setting != nil && setting.User && q.ScopeOf(setting.Merged).Chart == chart {
			if found := q.missingFile(chart, name, setting.At); found != nil {
				found.Candidates = nil
				findings = append(findings, found.Then(argument.Span(), "the chart asks for it here"))
			}
		}
	}
	return findings
}

func (q *inquiry) missingFile(chart *helm.Chart, name string, at source.Span) *finding.Finding {
	var offered, namesakes []string
	for _, file := range chart.Files {
		if offered = append(offered, file.Path); path.Base(file.Path) == path.Base(name) {
			namesakes = append(namesakes, file.Path)
		}
	}
	if name == "" || slices.Contains(offered, name) {
		return nil
	}
	if rule := q.hidingRule(chart, name); !rule.IsZero() {
		return hiddenFrom(at, rule, name)
	}
	found := finding.New(finding.MissingFile, at, "The chart offers no file %s, so this prints nothing.", finding.Code(name))
	meant := finding.Nearest(name, offered)
	if len(namesakes) == 1 {
		meant = namesakes[0]
	}
	if meant == "" {
		found.Message += " `.Files` counts from the chart's folder, and holds nothing outside it, in `templates` or in `.helmignore`."
		return found
	}
	found.Message += finding.Suggest(meant)
	return found.Offer(finding.Respelling(name, meant, "Change it to "+finding.Code(meant), at.Replace(source.Quote(meant))))
}

func hiddenFrom(read, rule source.Span, name string) *finding.Finding {
	found := finding.New(finding.MissingFile, read, "`.helmignore` hides %s from `.Files`, so this prints nothing.", finding.Code(name))
	return found.Then(rule, "this pattern hides it")
}

// missingFolder finds a glob whose folder is hidden, or another's mistyped. Any other that matches nothing may wait for
// files that the chart's users add.
func (q *inquiry) missingFolder(chart *helm.Chart, argument *tmpl.Expr) []*finding.Finding {
	pattern, _ := argument.Value.(string)
	wild := strings.IndexAny(pattern, "*?[{")
	dir := path.Dir(pattern[:max(0, wild)])
	var folders []string
	for _, file := range chart.Files {
		for folder := path.Dir(file.Path); folder != "."; folder = path.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	if rule := q.hidingRule(chart, dir); dir != "." && !rule.IsZero() {
		return []*finding.Finding{hiddenFrom(argument.Span(), rule, dir)}
	}
	meant := finding.Nearest(dir, folders)
	if dir == "." || slices.Contains(folders, dir) || meant == "" || !finding.IsTypo(dir, meant) {
		return nil
	}
	found := finding.New(finding.MissingFile, argument.Span(), "The chart has no folder %s, so this matches nothing.%s", finding.Code(dir), finding.Suggest(meant))
	mended := source.Quote(strings.Replace(pattern, dir, meant, 1))
	return []*finding.Finding{found.Offer(finding.Respelling(dir, meant, "Change it to "+finding.Code(meant), argument.Span().Replace(mended)))}
}

type actionInCRDKey struct{}

// templatedCRDs finds actions under crds/, which Helm installs as it is.
func templatedCRDs(chart *helm.Chart) (findings []*finding.Finding) {
	for _, crd := range chart.Files {
		if !crd.IsCRD() || !crd.File.Editable() {
			continue
		}
		if at := source.Memo(crd.File, actionInCRDKey{}, func() source.Span { return actionIn(crd.File) }); !at.IsZero() {
			findings = append(findings, finding.New(finding.UnrenderedValue, at,
				"Helm runs no template under `crds/`, so it cannot install this file. Move it to `templates/`, or take the actions out."))
		}
	}
	return findings
}

// actionIn passes over the braces in descriptions, where they do no harm to the YAML.
func actionIn(file *source.File) source.Span {
	for _, lead := range []string{"\n{{", "{{- ", ": {{ "} {
		if at := strings.Index("\n"+file.Text(), lead); at >= 0 {
			line := file.Line(file.LineOf(at))
			for _, document := range source.Documents(file.Whole()) {
				if document.Contains(line.Trimmed()) {
					if _, err := source.Decode(document.Text()); err != nil {
						return line.Trimmed()
					}
				}
			}
		}
	}
	return source.Span{}
}
