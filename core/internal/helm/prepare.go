package helm

import (
	"leadline/core/internal/helm/schema"
	"leadline/core/internal/parallel"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

type preparedKey struct{ library *tmpl.Library }

// prepare parses the templates on all cores, the first time that a chart is rendered, and reports whether this is it. That
// is most of the work of a first run. The results are kept on the files, where the rest of the run finds them.
func (r *Result) prepare(library *tmpl.Library, templates []*Output) (isFirst bool) {
	source.Memo(r.Job.Chart.ChartFile, preparedKey{library}, func() bool {
		parallel.Map(templates, func(output *Output) *tmpl.Parsed { return library.Parse(output.Template) })
		isFirst = true
		return true
	})
	return isFirst
}

// lowerDuring has a free core lower the templates ahead of their first run.
func lowerDuring(execute func(), library *tmpl.Library, templates []*Output) {
	parallel.Meanwhile(execute, func(isDone func() bool) {
		var files, definitions []*tmpl.Template
		for _, output := range templates {
			parsed := library.Parse(output.Template)
			files, definitions = append(files, parsed.Top), append(definitions, parsed.Definitions...)
		}
		for _, template := range append(files, definitions...) {
			if template != nil && !isDone() {
				template.Body()
			}
		}
	})
}

// prepareHeads reads the large documents on all cores, into the cache.
func (e *Renderer) prepareHeads(r *Result) {
	const large, most = 8 << 10, 8 << 20
	var bodies []string
	size := 0
	for _, output := range r.Outputs {
		text := output.File.Text()
		if size += len(text); output.Err != nil || len(text) < large || size > most {
			continue
		}
		for start, end := range r.Job.Version.split(text) {
			if end-start >= large {
				bodies = append(bodies, text[start:end])
			}
		}
	}
	parallel.Map(bodies, e.head)
}

// schemaOf returns nil where there is no schema to check.
func (r *Result) schemaOf(scope *Scope) *schema.Schema {
	if scope.Chart.SchemaFile == nil || r.Job.SkipSchemaValidation {
		return nil
	}
	version := r.Job.Version
	return schema.Compile(scope.Chart.SchemaFile, schema.Options{AcceptURN: version.has(acceptsUnknownURN), RefuseOutside: version.has(refusesOutsideRefs)})
}
