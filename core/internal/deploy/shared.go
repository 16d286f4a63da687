package deploy

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// withoutSharedSettings drops the findings on a key that one chart does not read, where another chart is given the same
// written key and does.
func withoutSharedSettings(result *Result) []*finding.Finding {
	isInQuestion := func(found *finding.Finding) bool { return isOfKey(found) && found.Severity != finding.Error }
	keys := unreadKeys{map[source.Span]source.Span{}, map[string]bool{}, map[*source.File]bool{}}
	for _, found := range result.Findings {
		if key := found.Cause.Outermost(); isInQuestion(found) && keys.causes[key].IsZero() {
			keys.causes[key], keys.texts[found.Cause.Text()], keys.files[key.File] = found.Cause, true, true
		}
	}
	if len(keys.causes) == 0 {
		return result.Findings
	}
	heeded, unrun := map[source.Span]bool{}, map[string]bool{}
	var printers, ran, failed []*Deployment
	for one := range result.Each() {
		if len(one.printed) > 0 {
			printers = append(printers, one)
		}
		switch {
		case !one.Target.IsDeployed():
		case !one.Spared && (!one.Failed || len(one.settings) > 0):
			one.heed(keys, heeded)
			ran = append(ran, one)
		case !one.Spared && !one.Generates:
			failed = append(failed, one)
		case !one.Generates:
			// Its chart has not run, and so may read any key.
			for _, name := range one.Inputs {
				unrun[name] = true
			}
		}
	}
	for file := range keys.files {
		if file == nil {
			continue
		}
		unrun[file.Name] = unrun[file.Name] || slices.ContainsFunc(failed, func(one *Deployment) bool {
			return slices.Contains(one.Inputs, file.Name) && !slices.ContainsFunc(ran, func(other *Deployment) bool { return other.runsChartOf(one, file.Name) })
		})
	}
	for key, cause := range keys.causes {
		heeded[key] = heeded[key] || !key.IsZero() && unrun[key.File.Name] ||
			cause != key && slices.ContainsFunc(printers, func(one *Deployment) bool { return one.handsOn(key) })
	}
	return slices.DeleteFunc(result.Findings, func(found *finding.Finding) bool { return isInQuestion(found) && heeded[found.Cause.Outermost()] })
}

// runsChartOf reports whether the deployment gives a file to the chart that another fails to.
func (d *Deployment) runsChartOf(other *Deployment, file string) bool {
	isGiven := slices.Contains(d.Inputs, file) || path.Base(file) == "values.yaml" && slices.Contains(d.Inputs, path.Dir(file))
	return isGiven && !slices.ContainsFunc(other.Inputs, func(name string) bool {
		return path.Ext(name) != path.Ext(file) && !slices.Contains(d.Inputs, name)
	})
}

// unreadKeys holds the first cause that leads to each written key, with the texts of those and the files of the keys.
type unreadKeys struct {
	causes map[source.Span]source.Span
	texts  map[string]bool
	files  map[*source.File]bool
}

// oneForEachKey keeps one finding on a key that several charts are given and none reads. Where they would mend it in
// different ways, each way is a guess.
func oneForEachKey(findings []*finding.Finding) (kept []*finding.Finding) {
	first := map[source.Span]int{}
	for _, found := range findings {
		key := found.Cause.Outermost()
		at, isRepeat := first[key]
		switch {
		case !isOfKey(found) || found.Severity != finding.Warning:
			kept = append(kept, found)
		case !isRepeat:
			first[key], kept = len(kept), append(kept, found)
		case kept[at].Rule == finding.UnreadKey:
			kept[at] = found
		case found.Rule != finding.UnreadKey && !slices.EqualFunc(kept[at].Fixes(), found.Fixes(), func(a, b finding.Fix) bool { return a.Title == b.Title }):
			kept[at] = new(*kept[at]).Offer(found.Fixes()...)
			kept[at].Doubt()
		}
	}
	return kept
}

func isOfKey(found *finding.Finding) bool {
	return !found.Cause.IsZero() && (found.Rule == finding.UnreadKey || found.Rule == finding.MisspeltKey || found.Rule == finding.MisplacedKey)
}

// handsOn reports whether the deployment is a chart that prints a key of its own values into resources, and that also
// reads the key by its name.
func (d *Deployment) handsOn(key source.Span) bool {
	isOwn := slices.Contains(d.settings, key.File) || slices.Contains(d.Inputs, path.Dir(key.File.Name))
	if !isOwn || key.Indent() > 0 {
		return false
	}
	read := regexp.MustCompile(`\.Values\.` + regexp.QuoteMeta(strings.ToValidUTF8(key.Text(), "")) + `\b`)
	return slices.ContainsFunc(d.templates, func(file *source.File) bool { return read.MatchString(file.Text()) })
}

// heed marks the keys that the deployment's chart is given, where it has nothing to say of them or of a key above.
func (d *Deployment) heed(keys unreadKeys, heeded map[source.Span]bool) {
	faulted, met := map[source.Span]bool{}, map[source.Span]bool{}
	for _, found := range d.Findings {
		faulted[found.Cause.Outermost()] = true
	}
	for _, file := range d.settings {
		if file.Role == source.Written && !keys.files[file] {
			continue
		}
		for _, document := range file.YAML().Documents {
			for node := range document.All() {
				if node.Key == nil || !keys.texts[node.Key.Span.Text()] {
					continue
				}
				key := node.Key.Span.Outermost()
				if cause, isUnread := keys.causes[key]; !isUnread || met[key] || cause.Text() != node.Key.Span.Text() {
					continue
				}
				for node != nil && (node.Key == nil || !faulted[node.Key.Span.Outermost()]) {
					node = node.Parent
				}
				met[key], heeded[key] = true, heeded[key] || node == nil
			}
		}
	}
}

// excuseHabits makes a note of an unread key that several values files of the person's own chart set. A slip is made
// once, so that key is there for another program.
func excuseHabits(findings []*finding.Finding) {
	const several = 3
	files := map[string]map[*source.File]bool{}
	for _, found := range findings {
		if files[found.Habit] == nil {
			files[found.Habit] = map[*source.File]bool{}
		}
		files[found.Habit][found.Cause.Outermost().File] = true
	}
	for i, found := range findings {
		if count := len(files[found.Habit]); found.Habit != "" && found.Severity == finding.Warning && count >= several {
			findings[i] = new(*found)
			findings[i].Excuse(finding.Info, fmt.Sprintf("%d files set it, so another program may read it.", count))
		}
	}
}
