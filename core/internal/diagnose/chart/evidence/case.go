// Package evidence gathers what is known about one job of a chart: its result, a traced run, what its templates can
// read, and what happens when it is run again with something changed. All but the result is made on demand.
package evidence

import (
	"slices"
	"sync"

	"leadline/core/internal/deploy"
	"leadline/core/internal/finding"
	"leadline/core/internal/helm"
	"leadline/core/internal/prove"
	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

// Case is a job under study. It is not safe for concurrent use.
type Case struct {
	Session *deploy.Session
	Result  *helm.Result
	// Budget is shared by all runs after the first.
	Budget prove.Budget

	renderer *helm.Renderer
	traced   *helm.Result
	uses     *Uses
	absence  *absence
}

// stepsPerRun is how many steps of templates count as one run of the budget.
const stepsPerRun = 50_000

type sharedRenderer struct {
	ready sync.Once
	helm.Renderer
}

// Open runs a job.
func Open(session *deploy.Session, job helm.Job) *Case {
	renderer := rendererOf(session)
	return &Case{Session: session, renderer: renderer, Result: renderer.Render(job, helm.Mode{})}
}

func rendererOf(session *deploy.Session) *helm.Renderer {
	shared := source.Kept[sharedRenderer](session.Files)
	shared.ready.Do(func() { shared.Replay.Host = session.Host })
	if session.Rerun != nil {
		return rerunner(session)
	}
	return &shared.Renderer
}

// Traced returns the same run with its origins. Random results are replayed, so its text is the same too.
func (c *Case) Traced() *helm.Result {
	if c.traced == nil {
		c.traced = c.renderer.Render(c.Result.Job, helm.Mode{Trace: true})
	}
	return c.traced
}

// Pieces says where a stretch of an output comes from.
func (c *Case) Pieces(at source.Span) []tmpl.Piece {
	if output := c.Traced().Output(at.File.Name); output != nil {
		return output.Trace.Pieces(at.Start, at.End)
	}
	return nil
}

// experiment returns nil once the budget is spent.
func (c *Case) experiment(job helm.Job) *helm.Result {
	expected := weight(c.Result)
	if !c.Budget.Spend(expected) {
		return nil
	}
	result := c.renderer.Render(job, helm.Mode{})
	c.Budget.Spend(max(0, weight(result)-expected))
	return result
}

func weight(result *helm.Result) int {
	if result.Run == nil {
		return 1
	}
	steps, _ := result.Run.Usage()
	return 1 + steps/stepsPerRun
}

// Showing returns a fix if the output after it passes a test, and else none.
func (c *Case) Showing(fix finding.Fix, passes func(output string) bool) finding.Fix {
	if after := c.Edited(fix.Edits); after == nil || !passes(after.Text()) {
		return finding.Fix{}
	}
	return fix
}

// Without runs the job as if some settings were not written. It returns nil if it cannot.
func (c *Case) Without(settings ...helm.Setting) *helm.Result {
	return c.experiment(c.Result.Job.Without(settings...))
}

// WithAPIVersions runs the job as if Helm knew more API versions. It returns nil if it cannot.
func (c *Case) WithAPIVersions(versions []string) *helm.Result {
	job := c.Result.Job
	job.APIVersions = slices.Concat(job.APIVersions, versions)
	return c.experiment(job)
}

// Edited runs the job with edits to its values files or its templates, packed ones too. It returns nil if it cannot.
func (c *Case) Edited(edits []source.Edit) *helm.Result { return c.edited(c.Result.Job, edits) }

// EditedWithout is Edited, as if those of some settings that are the job's own were not written.
func (c *Case) EditedWithout(edits []source.Edit, settings []helm.Setting) *helm.Result {
	return c.edited(c.Result.Job.Without(slices.DeleteFunc(settings, func(setting helm.Setting) bool { return !setting.User })...), edits)
}

func (c *Case) edited(job helm.Job, edits []source.Edit) *helm.Result {
	own := append(filesOf(job.Chart), job.ValueFiles...)
	edits = slices.Clone(edits)
	for i := range edits {
		for !slices.Contains(own, edits[i].At.File) {
			var possible bool
			if edits[i], possible = edits[i].Outer(); !possible {
				return nil
			}
		}
	}
	editor := editor{}
	for _, edit := range edits {
		file := edit.At.File
		if editor[file] == nil {
			text, err := file.Apply(edits)
			if err != nil {
				return nil
			}
			editor[file] = source.NewFile(file.Name, text, file.Role)
		}
	}
	job.Chart, job.ValueFiles = editor.chart(job.Chart), slices.Clone(job.ValueFiles)
	for i, file := range job.ValueFiles {
		job.ValueFiles[i] = editor.file(file)
	}
	if len(editor) == 0 {
		return nil
	}
	return c.experiment(job)
}

// WithFile runs the job as if one of its charts also had a template or its values.yaml. It returns nil if it cannot.
func (c *Case) WithFile(chart *helm.Chart, file helm.File) *helm.Result {
	var with func(*helm.Chart) *helm.Chart
	with = func(original *helm.Chart) *helm.Chart {
		copied := *original
		if original == chart && file.Path == "values.yaml" {
			setDefaults(&copied, file.File)
		} else if original == chart {
			copied.Templates = append(slices.Clip(copied.Templates), file)
		}
		copied.Subcharts = nil
		for _, subchart := range original.Subcharts {
			copied.Subcharts = append(copied.Subcharts, with(subchart))
		}
		return &copied
	}
	job := c.Result.Job
	job.Chart = with(job.Chart)
	return c.experiment(job)
}

func setDefaults(chart *helm.Chart, file *source.File) {
	defaults, _ := source.Decode(file.Text())
	chart.ValuesFile = file
	chart.Defaults, _ = defaults.(map[string]any)
}

// filesOf lists the templates and the values files of a chart and its subcharts.
func filesOf(chart *helm.Chart) []*source.File {
	files := []*source.File{chart.ValuesFile}
	for _, template := range chart.Templates {
		files = append(files, template.File)
	}
	for _, subchart := range chart.Subcharts {
		files = append(files, filesOf(subchart)...)
	}
	return files
}

// editor maps files to their edited forms.
type editor map[*source.File]*source.File

func (e editor) file(file *source.File) *source.File {
	if edited := e[file]; edited != nil {
		return edited
	}
	return file
}

func (e editor) chart(original *helm.Chart) *helm.Chart {
	chart := *original
	if edited := e[original.ValuesFile]; edited != nil {
		setDefaults(&chart, edited)
	}
	chart.Templates, chart.Subcharts = slices.Clone(chart.Templates), slices.Clone(chart.Subcharts)
	for i, template := range chart.Templates {
		chart.Templates[i].File = e.file(template.File)
	}
	for i, subchart := range chart.Subcharts {
		chart.Subcharts[i] = e.chart(subchart)
	}
	return &chart
}

// SameOutput reports whether two runs print the same, in their notes too.
func SameOutput(a, b *helm.Result) bool {
	return slices.EqualFunc(a.Outputs, b.Outputs, func(a, b *helm.Output) bool { return a.File.Text() == b.File.Text() })
}
