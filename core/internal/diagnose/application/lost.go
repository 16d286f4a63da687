package application

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/diagnose"
	"leadline/core/internal/diagnose/mend"
	"leadline/core/internal/diagnose/nearby"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// lostSettings finds what a source says, and Argo CD does not act on as it was meant.
func (p *part) lostSettings(checked diagnose.Result) []*finding.Finding {
	findings := slices.Concat(p.overridden(), p.emptyVariables(), []*finding.Finding{p.optionsOfRef(), p.chartInGit(), p.twoRevisions()})
	if p.release != nil {
		findings = slices.Concat(findings, []*finding.Finding{p.valuesBesideObject()}, p.beatenParameters(), p.changedParameters(),
			p.hiddenSlips(), p.shadowedFiles(), p.unexpanded(checked.Output))
	}
	if p.Type == application.Kustomize {
		findings = append(findings, p.unexpanded(checked.Output)...)
	}
	return findings
}

func (r *run) sourceBesideSources() *finding.Finding {
	single := r.plan.App.Get("spec", "source")
	if !r.plan.HasSeveral() || !single.Exists() {
		return nil
	}
	return finding.New(finding.IgnoredSetting, keyOf(single), "Argo CD ignores `source` when there are `sources`. Make it one of them, or remove it.").
		Then(keyOf(r.plan.App.Get("spec", "sources")), "these are used")
}

func (p *part) optionsOfRef() *finding.Finding {
	if _, chart, _ := p.Chart(); chart != "" || p.Get("path").Exists() || !p.Get("ref").Exists() {
		return nil
	}
	for _, tool := range []string{"helm", "kustomize", "directory"} {
		if options := p.Get(tool); len(options.Map()) > 0 {
			return finding.New(finding.IgnoredSetting, keyOf(options),
				"This source has no `path` or `chart`, so it only lends its files, and %s here does nothing. Move it to the source that it is for.", code(tool))
		}
	}
	return nil
}

func (p *part) chartInGit() *finding.Finding {
	url, chart := p.Get("repoURL").String(), p.Get("chart")
	if !chart.Exists() || !strings.HasPrefix(url, "git@") && !strings.HasPrefix(url, "ssh://") && (!strings.HasSuffix(url, ".git") || p.chart != nil) {
		return nil
	}
	found := finding.New(finding.InvalidSource, chart.At(),
		"`chart` names a chart in a Helm repository, and %s is a git repository. Give the chart's folder as `path` instead.", code(url))
	if node := chart.Node(); node != nil && p.session.Files.IsFile(path.Join(argo.Home(p.Plan.Repos), chart.String(), "Chart.yaml")) {
		offer(found, mend.RenameKey(node, "path"), "Rename it to `path`")
	}
	return found
}

// twoRevisions is a warning, since only the git server knows whether two names are one commit.
func (p *part) twoRevisions() *finding.Finding {
	own := p.Get("targetRevision")
	for _, entry := range p.Get("helm", "valueFiles").Items() {
		lender := p.Plan.Referenced(application.RefName(entry.String()))
		if lender == nil || p.Get("chart").Exists() || !argo.SameRepository(lender.Get("repoURL").String(), p.Get("repoURL").String()) {
			continue
		}
		other := lender.Get("targetRevision")
		isDefault := func(revision string) bool { return slices.Contains([]string{"", "HEAD", "main", "master"}, revision) }
		if other.String() != own.String() && !(isDefault(own.String()) && isDefault(other.String())) {
			found := finding.New(finding.InvalidSource, other.At(),
				"The chart and its values come from one repository at two revisions. Argo CD refuses that unless they are the same commit. Use one revision.")
			found.Severity, found.Upstream = finding.Warning, "cannot reference a different revision of the same repository"
			return found.Then(own.At(), "the chart's revision")
		}
	}
	return nil
}

func (p *part) valuesBesideObject() *finding.Finding {
	text, object := p.Get("helm", "values"), p.Get("helm", "valuesObject")
	data, err := source.Decode(text.String())
	if !object.Exists() || err == nil && (data == nil || isWithin(data, object.Value)) {
		return nil
	}
	found := finding.New(finding.IgnoredSetting, text.At(),
		"Argo CD does not merge `values` and `valuesObject`: with both, all of `values` is dropped. Put everything in one of them.").
		Then(keyOf(object), "only this is used")
	block, target := text.Node(), object.Node()
	entries, _ := data.(map[string]any)
	if block == nil || target == nil || block.Parent != target.Parent || len(entries) == 0 {
		return found
	}
	if len(object.Map()) == 0 {
		return offer(found, mend.Remove(target), "Remove the empty `valuesObject`")
	}
	// Put in front of the object's own, a key that both have shows as repeated, and the proof turns the fix down.
	if target.Style == source.Plain && target.Kind == source.Map && block.Style == source.Literal {
		margin := target.Span.Indent()
		moved := source.Reindent(strings.TrimRight(block.Text, "\n"), margin) + "\n" + strings.Repeat(" ", margin)
		offer(found, append(mend.Remove(block), target.Span.File.Insert(target.Span.Start, moved)), "Move these values into `valuesObject`")
	}
	return found
}

// isWithin reports whether all that some values say is also in others.
func isWithin(values, others any) bool {
	entries, isMap := values.(map[string]any)
	around, _ := others.(map[string]any)
	if !isMap || around == nil {
		return reflect.DeepEqual(values, others)
	}
	for key, value := range entries {
		if other, found := around[key]; !found || !isWithin(value, other) {
			return false
		}
	}
	return true
}

// overridden finds what override files take from the Application, and what they say in vain.
func (p *part) overridden() []*finding.Finding {
	var findings []*finding.Finding
	for _, override := range p.Overrides {
		for _, name := range application.FixedFields {
			if field := override.Get(name); field.Exists() && field.String() != p.Written.Get(name).String() {
				findings = append(findings, finding.New(finding.IgnoredSetting, field.At(), "An override file cannot change %s. Set it in the Application.", code(name)))
			}
		}
		for _, problem := range override.Problems {
			findings = append(findings, strayOverride(override.Get(problem.Path...), problem.Meant))
		}
	}
	if len(p.Overrides) > 0 {
		for _, tool := range p.Written.Entries() {
			findings = append(findings, p.replacedWithin(tool)...)
		}
	}
	return findings
}

func strayOverride(field argo.Field, meant source.Path) *finding.Finding {
	found := finding.New(finding.IgnoredSetting, keyOf(field),
		"Argo CD ignores %s here. An override file holds the fields of a `source`, such as `helm`, at its top level.", code(field.Path.Key()))
	switch node := field.Node(); {
	case node == nil || meant == nil:
	case meant.Parent().Equal(field.Path.Parent()):
		found.Message = "Argo CD ignores " + code(field.Path.Key()) + ". Did you mean " + code(meant.Key()) + "?"
		offer(found, mend.RenameKey(node, meant.Key()), "Rename it to "+code(meant.Key()))
	default:
		offer(found, mend.Move([]*source.Node{node}, meant.Parent()), "Move it to "+code(meant.String()))
	}
	return found
}

func (p *part) replacedWithin(written argo.Field) (findings []*finding.Finding) {
	relative := written.Path[len(p.Written.Path):]
	winner, replaced := p.OverrideOf(relative)
	if !replaced {
		for _, entry := range written.Entries() {
			findings = append(findings, p.replacedWithin(entry)...)
		}
		return findings
	}
	lost, whole := written, ""
	if items := written.Items(); len(items) > 0 {
		at := slices.IndexFunc(items, func(item argo.Field) bool {
			return !slices.ContainsFunc(p.Get(relative...).Items(), func(kept argo.Field) bool { return isWithin(item.Value, kept.Value) })
		})
		if at < 0 {
			return nil
		}
		lost, whole = items[at], " A list is replaced whole, not item by item."
	} else if reflect.DeepEqual(written.Value, winner.Value) {
		return nil
	}
	found := finding.New(finding.IgnoredSetting, lost.At(), "This has no effect, because %s replaces %s.%s Change it there, or remove it from there.",
		code(winner.At().File.Name), code(relative.String()), whole)
	return []*finding.Finding{found.Then(winner.At(), "this wins over the Application")}
}

// hiddenSlips finds the misspelt paths that ignoreMissingValueFiles keeps quiet about.
func (p *part) hiddenSlips() []*finding.Finding {
	var findings []*finding.Finding
	for _, at := range p.release.Ignored {
		guess, meant := p.meantFile(at)
		// Among names that a generator makes, a near one is most likely a neighbour's own.
		isMade := at.Field.Node() == nil || at.Field.Node().Text != at.Field.String() || strings.Contains(at.Field.String()[1:], "$")
		if meant == "" || guess.Slip == nearby.Spelling && isMade || guess.Slip == nearby.Level && !strings.Contains(at.Path, "/") && isMade {
			continue
		}
		found := finding.New(finding.MissingPath, at.Field.Text().Whole(),
			"There is no file %s, and `ignoreMissingValueFiles` lets that pass in silence.", code(at.Path))
		found.Severity = finding.Warning
		p.propose(found, at.Field, guess, meant)
		findings = append(findings, found)
	}
	return findings
}

// shadowedFiles finds values files in the wrong order: the chart's defaults after another file, or a file all of whose
// settings a later, more general one undoes.
func (p *part) shadowedFiles() []*finding.Finding {
	var findings []*finding.Finding
	files := p.release.Files
	for i, later := range files {
		isDefaults := p.chart != nil && later.File == p.chart.ValuesFile
		for _, earlier := range files[:i] {
			if earlier.Field.Path.Equal(later.Field.Path) {
				continue
			}
			own, theirs := leavesOf(earlier.File), leavesOf(later.File)
			undone := slices.DeleteFunc(slices.Sorted(maps.Keys(own)), func(key string) bool {
				other, sets := theirs[key]
				return !sets || reflect.DeepEqual(own[key], other)
			})
			if len(undone) == 0 || !isDefaults && (len(undone) < len(own) || len(theirs) <= len(own) || !isGeneral(later.Path, earlier.Path)) {
				continue
			}
			found := finding.New(finding.IgnoredSetting, later.Field.At(), "Later values files win, so %s undoes %s of %s. List the more general file first.",
				code(later.Field.String()), finding.Join(codeEach(undone), "and"), code(earlier.Field.String())).Then(earlier.Field.At(), "the file that loses")
			if first, second := earlier.Field.Node(), later.Field.Node(); first != nil && second != nil && first.Parent == second.Parent {
				offer(found, rotate(first, second), "List it first")
			}
			findings = append(findings, found)
			break
		}
	}
	return findings
}

// isGeneral reports whether a file's place or name shows that it is meant for more uses than another's.
func isGeneral(name, other string) bool {
	_, isAbove := source.Relative(path.Dir(name), path.Dir(other))
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return isAbove && (path.Dir(name) != path.Dir(other) || strings.Contains(path.Base(other), stem)) ||
		slices.ContainsFunc([]string{"common", "base", "default", "shared", "global"}, func(word string) bool {
			return strings.Contains(name, word) && !strings.Contains(other, word)
		})
}

// rotate moves an item of a list in front of an earlier one.
func rotate(first, moved *source.Node) []source.Edit {
	items := first.Parent.Children
	items = items[slices.Index(items, first) : slices.Index(items, moved)+1]
	edits := make([]source.Edit, len(items))
	for i, item := range items {
		edits[i] = source.Edit{At: item.Span, Text: items[(i+len(items)-1)%len(items)].Span.Text()}
	}
	return edits
}

func codeEach(words []string) []string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = code(word)
	}
	return quoted
}

type leavesKey struct{}

// leavesOf gives all but the maps of a values file, by path.
func leavesOf(file *source.File) map[string]any {
	return source.Memo(file, leavesKey{}, func() map[string]any {
		leaves := map[string]any{}
		var collect func(source.Path, any)
		collect = func(at source.Path, data any) {
			entries, isMap := data.(map[string]any)
			if !isMap && len(at) > 0 {
				leaves[at.String()] = data
			}
			for key, value := range entries {
				collect(at.With(key), value)
			}
		}
		data, _ := source.Decode(file.Text()) // Helm reports what does not decode
		collect(nil, data)
		return leaves
	})
}
