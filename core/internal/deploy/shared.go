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
	heeded := map[source.Span]bool{}
	return slices.DeleteFunc(result.Findings, func(found *finding.Finding) bool {
		if !isOfKey(found) || found.Severity == finding.Error {
			return false
		}
		key := found.Cause.Outermost()
		if _, known := heeded[key]; !known {
			heeded[key] = false
			for one := range result.Each() {
				if one.heeds(key, found.Cause.Text()) || found.Cause != key && one.handsOn(key) {
					heeded[key] = true
					break
				}
			}
		}
		return heeded[key]
	})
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
	if !isOwn || len(d.printed) == 0 || key.Indent() > 0 {
		return false
	}
	read := regexp.MustCompile(`\.Values\.` + regexp.QuoteMeta(strings.ToValidUTF8(key.Text(), "")) + `\b`)
	return slices.ContainsFunc(d.templates, func(file *source.File) bool { return read.MatchString(file.Text()) })
}

// heeds reports whether the deployment's chart is given a key, and has nothing to say of it or of a key above it.
func (d *Deployment) heeds(key source.Span, text string) bool {
	if !d.Target.IsDeployed() {
		return false
	}
	// Its chart has not run, and so may read the key.
	if d.Spared {
		return slices.Contains(d.Inputs, key.File.Name) && !d.Generates
	}
	isFaulted := func(at source.Span) bool {
		return slices.ContainsFunc(d.Findings, func(found *finding.Finding) bool { return found.Cause.Outermost() == at })
	}
	for _, file := range d.settings {
		if file.Role == source.Written && file != key.File {
			continue
		}
		for _, document := range file.YAML().Documents {
			for node := range document.All() {
				if node.Key == nil || node.Key.Span.Text() != text || node.Key.Span.Outermost() != key {
					continue
				}
				for ; node != nil; node = node.Parent {
					if node.Key != nil && isFaulted(node.Key.Span.Outermost()) {
						return false
					}
				}
				return true
			}
		}
	}
	return false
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
