package appset

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/appset"
	"leadline/core/internal/diagnose/mend"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// checkGit reports the mistakes of all the runs of one git generator.
func (a *analysis) checkGit(runs []*appset.Generator) {
	first := runs[0]
	patterns, areFiles := first.Patterns()
	if files := first.Spec.Get("files"); files.Exists() && !areFiles {
		a.report(finding.New(finding.GeneratorIgnored, headOf(files), "Beside `directories`, `files` is ignored. Give each its own git generator."))
	}
	runs = slices.DeleteFunc(slices.Clone(runs), func(run *appset.Generator) bool { return run.Tree == nil })
	if len(runs) == 0 {
		return
	}
	gives := slices.ContainsFunc(runs, func(run *appset.Generator) bool { return len(run.Offered) > 0 })
	matchesAny := false
	for i, item := range patterns {
		if slices.ContainsFunc(runs, func(run *appset.Generator) bool { return len(run.Matches[i]) > 0 }) {
			matchesAny = matchesAny || !item.Get("exclude").Bool()
			a.checkDoubleStar(runs[0], i)
		} else if found := a.deadPattern(runs[0], i, gives); found != nil {
			a.report(found)
		}
	}
	if !gives && !a.checkExclusions(runs[0], matchesAny) {
		return
	}
	for _, run := range runs {
		for _, params := range run.Sets {
			if areFiles {
				a.checkGitFile(params)
			}
		}
	}
}

// checkExclusions explains a generator that gives nothing because of what it excludes. It reports whether it found nothing to say.
func (a *analysis) checkExclusions(run *appset.Generator, matchesAny bool) bool {
	patterns, _ := run.Patterns()
	excluding := slices.IndexFunc(patterns, func(item argo.Field) bool { return item.Get("exclude").Bool() })
	onlyExcludes := !slices.ContainsFunc(patterns, func(item argo.Field) bool { return !item.Get("exclude").Bool() })
	for i, item := range patterns {
		if item.Get("exclude").Bool() && len(run.Matches[i]) > len(run.Matches[excluding]) {
			excluding = i
		}
	}
	switch {
	case onlyExcludes:
		a.report(finding.New(finding.GeneratorMatch, patterns[0].At(), "Every pattern here excludes, so this generator gives nothing. Add one that includes."))
	case matchesAny && excluding >= 0 && len(run.Matches[excluding]) > 0:
		a.report(finding.New(finding.GeneratorMatch, patterns[excluding].At(),
			"This excludes all that the other patterns match, so the generator gives nothing. An exclusion wins, whatever the order."))
	default:
		return true
	}
	return false
}

func matches(tree *appset.Tree, pattern string, areFiles bool) []string {
	if !areFiles {
		return tree.MatchDirectories(pattern)
	}
	matched, _ := tree.MatchFiles(pattern)
	return matched
}

// respelling is another form of a pattern, with why the written one fails.
type respelling struct {
	patterns []string
	why      string
}

func respellings(tree *appset.Tree, pattern string, areFiles bool) []respelling {
	names := tree.Directories
	if areFiles {
		names = tree.Files
	}
	bare := strings.Trim(path.Clean(strings.ReplaceAll(strings.TrimSpace(pattern), `\`, "/")), "/")
	all := []respelling{{[]string{bare}, "It is compared with paths such as `a/b`, with no `/` or `./` at either end."}}
	if before, rest, opens := strings.Cut(bare, "{"); opens && strings.Contains(rest, "}") {
		choices, after, _ := strings.Cut(rest, "}")
		var expanded []string
		for choice := range strings.SplitSeq(choices, ",") {
			expanded = append(expanded, before+strings.TrimSpace(choice)+after)
		}
		all = append(all, respelling{expanded, "Braces have no meaning here: give each choice its own `path`."})
	}
	if strings.Contains(bare, "**/") && areFiles {
		all = append(all, respelling{[]string{strings.ReplaceAll(bare, "**/", "*")}, "`**/` needs at least one folder here, while `*` alone crosses any number."})
	}
	if nearest := nearestPattern(names, bare); nearest != "" {
		all = append(all, respelling{[]string{nearest}, "Did you mean " + finding.Code(nearest) + "?"})
	}
	if !areFiles && strings.Contains(bare, "*") {
		deeper := strings.Replace(strings.ReplaceAll(bare, "**", "*"), "*", "*/*", 1)
		all = append(all, respelling{[]string{deeper}, "In `directories`, `*` and `**` both stop at a `/`: write one `*` for each level."},
			respelling{[]string{strings.Replace(bare, "**/", "", 1)}, "In `directories`, `**` stands for exactly one level."})
	}
	// A pattern may be written from its own folder, or lack the folder above.
	head, _, _ := strings.Cut(bare, "/")
	for _, directory := range tree.Directories {
		if path.Base(directory) == head && directory != head && len(all) < 12 {
			full := path.Dir(directory) + "/" + bare
			all = append(all, respelling{[]string{full}, "Patterns start at the repository's root. Did you mean " + finding.Code(full) + "?"})
		}
	}
	if _, rest, nested := strings.Cut(bare, "/"); nested && !strings.HasPrefix(rest, "*") {
		all = append(all, respelling{[]string{rest}, "Patterns start at the repository's root. Did you mean " + finding.Code(rest) + "?"})
	}
	return all
}

// nearestPattern mends the first step of a pattern that no name has in its place.
func nearestPattern(names []string, pattern string) string {
	steps := strings.Split(pattern, "/")
	for i, step := range steps {
		var others []string
		for _, name := range names {
			parts := strings.Split(name, "/")
			if len(parts) <= i {
				continue
			}
			if matched, _ := path.Match(strings.Join(steps[:i], "/"), strings.Join(parts[:i], "/")); !matched {
				continue
			}
			if strings.HasPrefix(step, "*.") {
				parts[i] = "*" + path.Ext(parts[i])
			}
			if len(others) == 0 || others[len(others)-1] != parts[i] {
				others = append(others, parts[i])
			}
		}
		if slices.ContainsFunc(others, func(other string) bool { matched, _ := path.Match(step, other); return matched }) {
			continue
		}
		if steps[i] = finding.Nearest(step, others); steps[i] == "" && path.Ext(step) != "" {
			stem := strings.TrimSuffix(step, path.Ext(step))
			for _, ending := range []string{".json", ".yml", ".yaml"} {
				if slices.Contains(others, stem+ending) {
					steps[i] = stem + ending
				}
			}
		}
		if steps[i] == "" {
			return ""
		}
		return strings.Join(steps, "/")
	}
	return ""
}

func (a *analysis) deadPattern(run *appset.Generator, index int, othersGive bool) *finding.Finding {
	patterns, areFiles := run.Patterns()
	item, noun := patterns[index], "folder"
	if areFiles {
		noun = "file"
	}
	field, excludes := item.Get("path"), item.Get("exclude").Bool()
	if strings.Contains(field.String(), "{{") && a.claimed[run.Spec.Path.String()] != nil {
		return nil
	}
	found := finding.New(finding.GeneratorMatch, field.At(), "%s matches no %s, so it gives no Application.", finding.Code(field.String()), noun)
	if excludes {
		found.Message = finding.Code(field.String()) + " matches no " + noun + ", so it excludes nothing."
	}
	for _, other := range respellings(run.Tree, field.String(), areFiles) {
		var matched []string
		for _, pattern := range other.patterns {
			matched = append(matched, matches(run.Tree, pattern, areFiles)...)
		}
		isOffered := func(params *appset.Params) bool { return slices.Contains(matched, params.Path) }
		if len(matched) > 0 && slices.ContainsFunc(run.Offered, isOffered) == excludes {
			found.Message += " " + other.why
			return found.Try(repattern(item, other.patterns))
		}
	}
	if opposite := matches(run.Tree, strings.TrimSuffix(field.String(), "/*"), !areFiles); !excludes && len(opposite) > 0 && !areFiles {
		if named, _ := run.Tree.MatchFiles(field.String()); len(named) > 0 && path.Ext(field.String()) != "" {
			found.Message += " It matches files: list it under `files`."
			return found.Try(finding.Fix{Title: "Rename `directories` to `files`", Edits: mend.RenameKey(run.Spec.Get("directories").Node(), "files")})
		}
	}
	switch {
	case excludes:
		return nil
	case othersGive:
		found.Severity = finding.Info
	case !areFiles && strings.Contains("/"+field.String(), "/."):
		found.Message += " Folders whose names start with a dot are skipped."
	default:
		found.Message += " If the repository is not the current directory, pass `--repo URL=DIR`."
		found.Needs = finding.NeedsRepository
	}
	return found
}

// repattern changes an item's pattern, and adds an item for each further one.
func repattern(item argo.Field, patterns []string) finding.Fix {
	fix := setText(item.Get("path"), patterns[0])
	if len(patterns) > 1 {
		fix.Title = "Write one `path` for each"
		for _, pattern := range patterns[1:] {
			added := addPattern(item, pattern, item.Get("exclude").Bool())
			if added == nil {
				return finding.Fix{}
			}
			fix.Edits = append(fix.Edits, added...)
		}
	}
	return fix
}

func addPattern(after argo.Field, pattern string, excludes bool) []source.Edit {
	node := after.Node()
	if node == nil || node.Kind != source.Map || node.Parent == nil {
		return nil
	}
	file, entry := node.Span.File, "path: "+source.QuoteIfNeeded(pattern)
	if node.Style == source.Flow || node.Parent.Style == source.Flow {
		if excludes {
			entry += ", exclude: true"
		}
		if node.Parent.Style == source.Flow {
			return []source.Edit{file.Insert(node.Span.End, ", {"+entry+"}")}
		}
		entry = "{" + entry + "}"
	} else if excludes {
		entry += "\n" + strings.Repeat(" ", node.Parent.Span.Indent()+2) + "exclude: true"
	}
	return []source.Edit{file.Insert(file.Line(file.LineOf(node.Span.End)).End, "\n"+strings.Repeat(" ", node.Parent.Span.Indent())+"- "+entry)}
}

// checkDoubleStar notes a ** in "directories" that would reach deeper in other tools.
func (a *analysis) checkDoubleStar(run *appset.Generator, index int) {
	patterns, areFiles := run.Patterns()
	field := patterns[index].Get("path")
	if areFiles || !strings.Contains(field.String(), "**") || patterns[index].Get("exclude").Bool() {
		return
	}
	if deeper := run.Tree.MatchDirectories(strings.Replace(field.String(), "**", "*/*", 1)); len(deeper) > 0 {
		found := finding.New(finding.GeneratorMatch, field.At(), "In `directories`, `**` is the same as `*`: it stands for one level, "+
			"and does not reach %s. Write one `*` for each level.", finding.Code(deeper[0]))
		// Where the folders that it does match hold nothing themselves, they cannot be what was meant.
		if slices.ContainsFunc(run.Matches[index], func(directory string) bool {
			files, _ := run.Tree.MatchFiles(":(glob)" + directory + "/*")
			return len(files) == 0
		}) {
			a.report(found.Try(setText(field, strings.Replace(field.String(), "**", "*/*", 1))))
		} else {
			a.report(found).Severity = finding.Info
		}
	}
}

// crosses reports whether a file matches its pattern only because a single * also matches slashes.
func crosses(params *appset.Params) bool {
	if params.Pattern.Origin == nil || params.Pattern.Path.Parent().Parent().Key() != "files" {
		return false
	}
	pattern := path.Clean(params.Pattern.String())
	return strings.Contains(pattern, "*") && !strings.Contains(pattern, "**") && strings.Count(params.Path, "/") > strings.Count(pattern, "/")
}

// crossingFinding blames a pattern for a file deeper down, if it also matches files at the depth that it shows.
func (a *analysis) crossingFinding(params *appset.Params) *finding.Finding {
	if !crosses(params) {
		return nil
	}
	if earlier := a.reported[occurrenceOf(finding.GeneratorMatch, params.Pattern.At())]; earlier != nil {
		return earlier
	}
	pattern := path.Clean(params.Pattern.String())
	if level, _ := params.Generator.Tree.MatchFiles(":(glob)" + pattern); len(level) == 0 {
		return nil
	}
	found := finding.New(finding.GeneratorMatch, params.Pattern.At(), "In `files`, `*` also matches `/`, so this pattern picks up %s too. "+
		"Exclude the deeper files.", finding.Code(params.Path))
	deeper, item := strings.Replace(pattern, "*", "*/*", 1), params.Pattern
	item.Path, item.Value = item.Path.Parent(), nil
	return found.Try(finding.Fix{Title: "Exclude " + finding.Code(deeper), Edits: addPattern(item, deeper, true)})
}

// checkGitFile reports what Argo CD silently makes of a file.
func (a *analysis) checkGitFile(params *appset.Params) {
	if crosses(params) && a.isInsideAnother(params) {
		if found := a.crossingFinding(params); found != nil {
			a.claimAll(params, a.report(found))
		}
	}
	if a.read["path"] && !a.goMode {
		if found := a.overwrittenKey(params, source.Path{"path"}); found != nil {
			a.claimAll(params, a.report(found))
		}
	}
	if params.File != nil && strings.Contains(params.File.Text(), "\n---") {
		documents := params.File.YAML().Documents
		if len(documents) > 1 && slices.ContainsFunc(documents[1:], func(document *source.Node) bool { return !document.IsEmpty() }) {
			a.report(finding.New(finding.GeneratorIgnored, documents[1].Headline(), "A git generator reads only the first document of a file, "+
				"so this one gives no Application. For several, write a list."))
		}
	}
}

// claimAll makes a warning account for whatever goes wrong further down in the Applications of a set.
func (a *analysis) claimAll(params *appset.Params, found *finding.Finding) {
	for _, application := range a.made[params] {
		if a.claimed[application] == nil {
			a.doubtful[application] = found
		}
	}
}

// isInsideAnother reports whether a file lies below the folder of another that its pattern matches, as a subchart's does.
func (a *analysis) isInsideAnother(params *appset.Params) bool {
	for directory := path.Dir(path.Dir(params.Path)); directory != "."; directory = path.Dir(directory) {
		sibling := directory + "/" + path.Base(params.Path)
		if _, exists := slices.BinarySearch(params.Generator.Tree.Files, sibling); exists {
			if matched, _ := path.Match(path.Clean(params.Pattern.String()), sibling); matched {
				return true
			}
		}
	}
	return false
}

// overwrittenKey reports a key of a git file that a template reads and that the generator's own parameters replace.
func (a *analysis) overwrittenKey(params *appset.Params, read source.Path) *finding.Finding {
	if params.Pattern.Origin == nil || params.Source.Map() == nil {
		return nil
	}
	if !a.goMode {
		read = appset.Unflatten(params.Source.Value, read.Key())
	}
	own := params.Source.Get(read...)
	if len(read) == 0 || !own.Exists() {
		return nil
	}
	spec, top := params.Generator.Spec, params.Source.Get(read[0])
	switch {
	case read[0] == "values" && spec.Get("values").Exists() && a.goMode:
		return finding.New(finding.GeneratorIgnored, headOf(spec.Get("values")), "With `goTemplate`, these `values` replace all the `values` "+
			"of a file, so %s is lost. Give one of the two another name.", shown(read)).Then(own.At(), "is lost")
	case read[0] == "path" && !spec.Get("pathParamPrefix").Exists() && own.Value != params.Data["path"]:
		found := finding.New(finding.GeneratorIgnored, headOf(top), "The generator's own `path` replaces this one, so the template gets the "+
			"file's folder. Rename the key, or set `pathParamPrefix`.")
		found.Try(finding.Fix{Title: "Set `pathParamPrefix`", Edits: mend.Add(spec.Node(), source.Path{"pathParamPrefix"}, "file")})
		return a.batch("path of "+spec.Path.String(), found)
	}
	return nil
}
