package helm

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/parallel"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Renderer runs jobs, and keeps what can be used again. The zero Renderer is ready, and safe for concurrent use.
type Renderer struct {
	// Replay gives random functions and the clock the same results in every job.
	Replay tmpl.Replay
	// Lookup, if it is set, answers the function of that name, and makes each job the first upgrade of its release.
	Lookup func(apiVersion, kind, namespace, name string) map[string]any

	dialects sync.Map // Version to *dialect
	formats  formats
	heads    source.Cache[source.Digest, Document]
	memories source.Cache[release, *releaseMemory]
}

// Mode is how a job is run, which has no effect on what it prints.
type Mode struct {
	// Trace keeps the origin of each value and of each stretch of output.
	Trace bool
}

// Render does what `helm template` does.
func (e *Renderer) Render(job Job, mode Mode) *Result {
	r := e.render(job, mode, tmpl.ScoutKeys)
	if r.Run != nil && r.Run.MustRepeat() {
		return e.render(job, mode, tmpl.ManyKeys)
	}
	return r
}

func (e *Renderer) render(job Job, mode Mode, keys tmpl.KeyMode) *Result {
	revision := 1
	if e.Lookup != nil {
		job.IsUpgrade, revision = true, 2
	}
	r := Merge(job)
	if len(r.Scopes) == 0 {
		return r
	}
	// Templates get a copy of the values, so the schemas can be checked while they run.
	checked := *r
	checked.Failures, checked.Unchecked, r.Failures = slices.Clone(r.Failures), slices.Clone(r.Unchecked), nil
	parallel.Do(func() { e.runTemplates(r, mode, keys, revision) }, checked.checkSchemas)
	r.Failures, r.Unchecked = append(checked.Failures, r.Failures...), checked.Unchecked
	r.checkShowOnly()
	return r
}

func (e *Renderer) runTemplates(r *Result, mode Mode, keys tmpl.KeyMode, revision int) {
	library, templates := e.Library(r.Job.Version), r.templates()
	isFirst := r.prepare(library, templates)
	r.add(checkKubeRange(&r.Job))

	r.Set = tmpl.NewSet(library)
	for _, output := range templates {
		if output.Err = r.Set.Add(output.Name, library.Parse(output.Template)); output.Err != nil {
			r.add(parseFailure(output))
		}
	}
	r.Run = tmpl.NewRun(r.Set, tmpl.Options{
		MissingKey: tmpl.MissingZero, DropNoValue: true, Trace: mode.Trace, Replay: &e.Replay, Keys: keys, MaxSteps: r.Job.MaxSteps,
		Memory: e.memory(&r.Job),
	})
	if execute := func() { r.execute(templates, revision) }; isFirst {
		lowerDuring(execute, library, templates)
		e.prepareHeads(r)
	} else {
		execute()
	}
	e.readDocuments(r)
}

// Library returns the functions that a release offers to templates.
func (e *Renderer) Library(version *Version) *tmpl.Library { return e.dialect(version).library }

// dialect is what is kept for one release of Helm.
type dialect struct {
	library   *tmpl.Library
	documents source.Readings[[]Document]
}

func (e *Renderer) dialect(version *Version) *dialect {
	kept, found := e.dialects.Load(*version)
	if !found {
		kept, _ = e.dialects.LoadOrStore(*version, &dialect{library: e.newLibrary(new(*version))})
	}
	return kept.(*dialect)
}

func (e *Renderer) newLibrary(version *Version) *tmpl.Library {
	funcs, formats := tmpl.Sprig(), &e.formats
	maps.Copy(funcs, formats.funcs(version))
	if version.has(hasDurationHelpers) {
		maps.Copy(funcs, durationFuncs())
	}
	funcs["fail"] = func(message string) (string, error) { return "", errors.New(message) }
	funcs["required"] = func(message string, value any) (any, error) {
		if value == nil || value == "" {
			return value, errors.New(message)
		}
		return value, nil
	}
	funcs["lookup"] = func(apiVersion, kind, namespace, name string) (map[string]any, error) {
		if e.Lookup != nil {
			return e.Lookup(apiVersion, kind, namespace, name), nil
		}
		return map[string]any{}, nil
	}
	return tmpl.NewLibrary(tmpl.Dialect{
		Funcs: funcs, Nested: true, TypeNames: typeNames(version),
		Method: func(receiver any, name string) any { return method(receiver, name, version, formats) },
	})
}

// templates lists those of all scopes in the order in which Helm parses and runs them: the deepest first, and then
// backwards by name. So the definition that wins is the shallowest.
func (r *Result) templates() []*Output {
	var all []*Output
	for _, scope := range slices.Backward(r.Scopes) {
		for _, file := range slices.Backward(scope.Chart.Templates) {
			if file.IsPartial() || !scope.Chart.IsLibrary() {
				all = append(all, &Output{Name: path.Join(scope.Dir, file.Path), Scope: scope, Template: asHelmReadsIt(file.File)})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Output) int {
		return cmp.Or(strings.Count(b.Name, "/")-strings.Count(a.Name, "/"), strings.Compare(b.Name, a.Name))
	})
	return slices.CompactFunc(all, func(a, b *Output) bool { return a.Name == b.Name })
}

type undecodedKey struct{}

// asHelmReadsIt gives a template that is saved as UTF-16 as the bytes that Helm would parse.
func asHelmReadsIt(file *source.File) *source.File {
	if !file.Encoding().IsUTF16() {
		return file
	}
	return source.Memo(file, undecodedKey{}, func() *source.File {
		return source.Embed(file.Name, file.Raw(), source.Host{Locate: func(int, int) source.Span { return top(file) }})
	})
}

func (r *Result) execute(templates []*Output, revision int) {
	contexts := r.contexts(r.changeable, revision)
	for scope, context := range contexts {
		r.Run.Mark(context["Values"], scope.Prefix)
	}
	only := r.Job.Chart.Only
	someUnparsed := slices.ContainsFunc(templates, func(output *Output) bool { return output.Err != nil })
	for _, output := range templates {
		if output.Err != nil {
			output.File = source.NewFile(output.Name, "", source.Rendered)
			r.Outputs = append(r.Outputs, output)
		}
		if output.Err != nil || strings.HasPrefix(path.Base(output.Name), "_") || only != nil && !slices.Contains(only, output.Name) {
			continue
		}
		context := table(contexts[output.Scope])
		context["Template"] = table{"Name": output.Name, "BasePath": path.Join(output.Scope.Dir, "templates")}
		before, _ := r.Run.Usage()
		printed := r.Run.Execute(output.Name, context)
		after, _ := r.Run.Usage()
		output.Steps = after - before
		output.File, output.Trace, output.Err = source.NewFile(output.Name, printed.Text, source.Rendered), printed.Trace, printed.Err
		r.Outputs = append(r.Outputs, output)
		// A file that does not parse may well define what is missing.
		if output.Err == nil || someUnparsed && output.Err.Kind == tmpl.NoTemplate {
			continue
		}
		if r.add(executeFailure(output, r.Job.Version)); output.Err.Kind == tmpl.Limit {
			return
		}
	}
}

// maxDocuments bounds the work that follows rendering.
const maxDocuments = 20_000

func (e *Renderer) readDocuments(r *Result) {
	count := 0
	for _, output := range r.outputsByName() {
		if output.Err != nil || output.File.Text() == "" || strings.HasSuffix(output.Name, "NOTES.txt") {
			continue
		}
		for _, document := range e.documentsOf(output.File.Text(), r.Job.Version) {
			if count++; count > maxDocuments {
				failure := fail(StageYAML, OverLimit, top(output.Template), "",
					"the chart prints more documents than the limit of %d", maxDocuments)
				failure.Scope, failure.Output = output.Scope, output
				r.add(failure)
				return
			}
			document.Output, document.Span.File = output, output.File
			if output.Documents = append(output.Documents, &document); document.Err != nil {
				r.add(document.failure(r.Job.Version))
			}
		}
	}
}

// documentsOf gives those of a text, up to one past the limit. Their spans lack the file.
func (e *Renderer) documentsOf(text string, version *Version) []Document {
	return e.dialect(version).documents.Of(text, func(text string) (documents []Document) {
		for start, end := range version.split(text) {
			document := e.head(text[start:end])
			document.Span = source.Span{Start: start, End: end}
			if documents = append(documents, document); len(documents) > maxDocuments {
				break
			}
		}
		return documents
	})
}

func (e *Renderer) head(body string) Document {
	// A head is small. It costs as much as its document, or those of hundreds of past edits would pile up.
	return e.heads.Get(source.DigestOf(body), entryCost+len(body), func() Document { return readHead(body) })
}
