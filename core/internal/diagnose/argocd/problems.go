package argocd

import (
	"errors"
	"path"
	"slices"
	"strings"

	"leadline/core/internal/argo"
	"leadline/core/internal/argo/application"
	"leadline/core/internal/diagnose/nearby"
	"leadline/core/internal/diagnose/syntax"
	"leadline/core/internal/finding"
	"leadline/core/internal/identify"
	"leadline/core/internal/source"
	"leadline/core/internal/yamledit"
)

// explain finds the cause of something for which Argo CD refuses a source.
func (p *part) explain(problem application.Problem) *finding.Finding {
	var found *finding.Finding
	switch field := problem.Field; problem.Kind {
	case application.NoPath:
		found = p.noPath(field)
	case application.Outside:
		found = finding.New(finding.PathOutside, field.Text().Whole(),
			"%s leads outside the repository, which Argo CD refuses.", code(field.String()))
		if at := problem.Location; at != nil && at.Repository == nil {
			found.Message = code(field.String()) + " leads outside the chart. " + viaRef
		}
		if problem.Location != nil {
			p.suggestFile(found, *problem.Location)
		}
	case application.TwoTypes:
		found = finding.New(finding.SourceType, keyOf(field), "A source is rendered by one tool, and this one has both %s and %s. Remove one.",
			code(problem.Other.Path.Key()), code(field.Path.Key())).Then(keyOf(problem.Other), "the other")
		if field.Path.Key() == string(application.Directory) {
			found.Offer(finding.Guess("Remove `directory`", yamledit.RemoveField(field)))
		}
	case application.UnknownRef:
		if p.intendedLender(application.RefName(field.String())) != nil {
			return nil // that source's own refusal says it
		}
		found = p.unknownRef(field)
	case application.NoFile, application.NoGlobMatch:
		found = p.noFile(*problem.Location)
	case application.OverLimit:
		found = finding.New(finding.Limit, field.At(), "%s", problem.Message)
	case application.BadFile:
		found = badFile(problem)
	case application.NotAManifest:
		found = withoutKind(problem.At)
		found.Message += " Fix it, or leave the file out with `directory.exclude`."
	default:
		if found = finding.New(finding.InvalidSource, problem.At, "%s", problem.Message); problem.At.IsZero() {
			found.Cause = field.At()
		}
		if key := field.Path.Key(); key == "ref" || key == "path" {
			p.adviseLender(found)
		}
	}
	found.Upstream = problem.Upstream
	return found
}

func badFile(problem application.Problem) *finding.Finding {
	at := problem.At
	if at.IsZero() {
		at = problem.File.Whole()
	}
	first := at.File.Line(at.Line())
	_, err := source.Decode(at.Text())
	if limit, isLimit := errors.AsType[*source.Error](err); isLimit {
		return finding.New(finding.Limit, first, "%s", finding.Sentence(limit.Message))
	}
	if found := syntax.Explain(problem.File); found != nil {
		return found
	}
	return finding.New(finding.YAMLSyntax, first, "Argo CD cannot read this as YAML.")
}

func (p *part) noPath(field source.Field) *finding.Finding {
	written, files := field.String(), p.session.Files
	found := finding.New(finding.MissingPath, field.Text().Whole(), "There is no folder %s in the repository.", code(written))
	switch {
	case path.IsAbs(written):
		found.Message = "A source's `path` starts at the repository's root, with no slash in front."
		return found.Offer(finding.Restores("Remove the slash", yamledit.SetString(field, path.Join(".", written))))
	case files.IsFile(p.Dir):
		found.Message = code(written) + " is a file, and a source's `path` names a folder."
		if base := path.Base(written); base == "Chart.yaml" || identify.IsKustomization(base) {
			return found.Offer(finding.Restores("Name the folder", yamledit.SetString(field, path.Dir(written))))
		}
		found.Message += " To take one file from it, add `directory.include`."
		return found
	}
	if twice := doubledStart(written); twice != "" && files.IsDir(path.Join(p.Repository.Dir, written[len(twice):])) {
		found.Message += " It starts with " + code(twice) + " twice."
		return found.Offer(finding.Restores("Remove the first "+code(twice), []source.Edit{{At: field.Text().Span(0, len(twice))}}))
	}
	search := nearby.Search{Files: files, Root: p.Repository.Dir, From: p.Repository.Dir, Written: written, Fits: files.IsDir}
	if holder := field.At().Outermost(); !holder.IsZero() {
		search.Also = []string{path.Dir(holder.File.Name)}
	}
	if guess := search.Find(); guess.Name != "" {
		p.propose(found, field, guess, nearby.Way(p.Repository.Dir, guess.Name))
	}
	return found
}

// doubledStart returns the folders with which a path starts twice, as when a template puts them before a whole path.
func doubledStart(written string) string {
	for end, char := range written {
		if char == '/' && strings.HasPrefix(written[end+1:], written[:end+1]) {
			return written[:end+1]
		}
	}
	return ""
}

// propose offers another path. Where a generator gave the part that differs, that is the cause.
func (p *part) propose(found *finding.Finding, field source.Field, guess nearby.Guess, meant string) {
	found.Message += guess.Hint(meant)
	if rest := strings.TrimPrefix(field.String(), "$"+application.RefName(field.String())); strings.Contains(rest, "$") {
		return
	}
	edits := yamledit.SetString(field, meant)
	if at := edits[0].At; p.Plan.App.Generated && at.File == field.Text() || p.Plan.App.Generated && at.File.Text() == field.String() {
		if at.Start == at.End {
			at = at.File.Span(at.Start-1, at.End+1)
		}
		found.Cause = at
	}
	// Where a file may be missing, it may also be meant to come later, under just that name.
	isCertain := guess.Slip == nearby.Case || guess.Slip == nearby.Extension || found.Severity == finding.Error && guess.Certain
	found.Offer(finding.Restores("Change it to "+code(meant), edits).GuessIf(!isCertain))
}

const viaRef = "To use a file of a git repository, list that repository under `sources` with a `ref`, and start the path " +
	"with `$` and that ref."

func (p *part) noFile(at application.Location) *finding.Finding {
	field, ref := at.Field, application.RefName(at.Field.String())
	found := finding.New(finding.MissingPath, field.Text().Whole(), "There is no file %s in the repository.", code(at.Path))
	if application.IsGlob(at.Path) {
		if later := p.Plan.App.Release.Lacks(argo.ValueFilePatterns); later != "" {
			found.Message = "This Argo CD takes " + code(at.Path) + " for one file's name, and has no way to expand a pattern." + later
			return found
		}
		found.Message = "No file of the repository matches " + code(at.Path) + "."
	}
	switch names := strings.FieldsFunc(field.String(), func(char rune) bool { return char == ',' || char == ' ' }); {
	case strings.HasPrefix(field.String(), `\$`):
		found.Message = "A backslash escapes nothing here: it is part of the path, which so names no ref. Remove it."
		return found.Offer(finding.Restores("Remove the backslash", yamledit.SetString(field, field.String()[1:])))
	case len(names) > 1 && path.Ext(names[0]) == path.Ext(names[len(names)-1]):
		found.Message = "This is read as the name of one file. Give each file an item of its own, with the dashes lined up."
		return found.Offer(finding.Restores("Make each an item", yamledit.SplitItem(field, slices.DeleteFunc(names, func(name string) bool { return name == "-" }))))
	case at.Ref != nil:
		if at.Ref.Get("path").Exists() {
			found.Message += " " + code("$"+ref) + " stands for the repository's root, whatever that source's `path` is."
		}
	case ref != "" && !slices.Contains(application.Variables, strings.Trim(ref, "{}")):
		found.Message = code("$"+ref) + " expands to nothing here, which leaves " + code("/"+at.Path) + ", and there is no such file. " + viaRef
		return found
	case at.Repository == nil:
		found.Message = "The chart has no file " + code(at.Path) + "."
		if !p.suggestFile(found, at) {
			found.Message += " " + viaRef
		}
		return found
	case at.Repository.IsDir(at.Path):
		found.Message = code(at.Path) + " is a folder. Name its files, or write " + code(path.Join(field.String(), "*.yaml")) + "."
		return found
	case !path.IsAbs(field.String()):
		found.Message += " The path starts at the chart's folder or, with a slash in front, at the repository's root."
	}
	p.suggestFile(found, at)
	return found
}

func (p *part) suggestFile(found *finding.Finding, at application.Location) bool {
	guess, meant := p.meantFile(at)
	if meant != "" {
		p.propose(found, at.Field, guess, meant)
	}
	return meant != ""
}

// meantFile looks for the file that an entry was meant to name, and returns the way to write it.
func (p *part) meantFile(at application.Location) (nearby.Guess, string) {
	files, written := p.session.Files, at.Field.String()
	search := nearby.Search{Files: files, Written: p.Expand(written), Fits: p.couldBeValues}
	lender := at.Ref
	if at.Repository == nil {
		if i := slices.IndexFunc(p.Plan.Sources, func(other *application.Source) bool { return other.Get("ref").Exists() }); i >= 0 {
			lender = p.Plan.Sources[i]
		}
	}
	if lender != nil {
		repository, err := p.Plan.RepositoryOf(lender.Written)
		if err != nil {
			return nearby.Guess{}, ""
		}
		ref := lender.Get("ref").String()
		search.Root, search.From, search.Also = repository.Dir, repository.Dir, []string{path.Join(repository.Dir, lender.Path())}
		if search.Written = at.Path; at.Ref == nil && !files.IsFile(path.Join(repository.Dir, at.Path)) {
			search.Written = strings.TrimPrefix(at.Path, ref+"/")
		}
		if guess := search.Find(); guess.Name != "" {
			return guess, "$" + ref + "/" + nearby.Way(repository.Dir, guess.Name)
		}
	} else if at.Repository != nil {
		search.Root, search.From = at.Repository.Dir, p.Dir
		if path.IsAbs(written) {
			search.From, search.Also = at.Repository.Dir, []string{p.Dir}
		}
		guess := search.Find()
		_, isInChart := source.Relative(p.Dir, guess.Name)
		switch {
		case guess.Name == "":
		case isInChart && guess.Slip == nearby.Level || !path.IsAbs(written) && (isInChart || strings.HasPrefix(written, "..")):
			return guess, nearby.Way(p.Dir, guess.Name)
		default:
			return guess, "/" + nearby.Way(at.Repository.Dir, guess.Name)
		}
	}
	return nearby.Guess{}, ""
}

// couldBeValues leaves out what is listed already, and what belongs to another chart.
func (p *part) couldBeValues(name string) bool {
	files := p.session.Files
	if !files.IsFile(name) || slices.ContainsFunc(p.release.Files, func(listed application.ValueFile) bool {
		return listed.File.Name == name
	}) {
		return false
	}
	dir := path.Dir(name)
	return dir == p.Dir && path.Base(name) != "values.yaml" || !files.IsFile(path.Join(dir, "Chart.yaml"))
}
