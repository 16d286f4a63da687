package core

import (
	"slices"
	"strings"

	"leadline/core/internal/diagnose"
	"leadline/core/internal/diagnose/appset"
)

// Check follows each target down to its manifests, and reports the mistakes on the way.
func (e *Engine) Check(request Request) (*Report, error) {
	session, err := e.session(request)
	if err != nil {
		return nil, err
	}
	result := diagnose.Check(session, checkAll)
	return newPresenter(session).seeing(result.Output).report(result.List), nil
}

func checkAll(session *diagnose.Session) diagnose.Result {
	var all diagnose.Result
	var outputs []string
	opened := targets(session)
	for i, target := range opened {
		if session.Progress != nil {
			session.Progress(i, len(opened))
		}
		result := target.Check()
		all.Merge(result.List)
		outputs = append(outputs, result.Output)
		all.Applications = append(all.Applications, result.Applications...)
	}
	all.Add(appset.Clashes(all.Applications)...)
	all.Findings = diagnose.Arrange(all.Findings, session.Request.Ignore)
	all.Output = strings.Join(outputs, "\n---\n")
	return all
}

// Fix applies the proved fixes of errors and warnings until none is left. It changes neither the workspace nor
// Options.FS: the caller writes the changes.
func (e *Engine) Fix(request Request) (*Repair, error) {
	session, err := e.session(request)
	if err != nil {
		return nil, err
	}
	repaired, mended := diagnose.Repair(session, checkAll)
	left := diagnose.Check(repaired, checkAll)
	present := newPresenter(session).seeing(left.Output)
	repair := &Repair{Fixed: present.findings(mended), Changes: []Change{}}
	repair.Report = *present.report(left.List)

	var names []string
	for _, found := range mended {
		for _, edit := range found.Fix.Edits {
			names = append(names, edit.At.File.Name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		before, err := session.Files.File(name)
		if err != nil {
			return nil, err
		}
		after, err := repaired.Files.File(name)
		if err != nil {
			return nil, err
		}
		repair.Changes = append(repair.Changes, present.change(before, after))
	}
	return repair, nil
}
