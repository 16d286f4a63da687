package application

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"leadline/core/internal/diagnose/nearby"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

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
			found := finding.New(finding.IgnoredSetting, later.Field.At(),
				"Later values files win, so %s undoes %s of %s. List the more general file first.",
				code(later.Field.String()), finding.Join(codeEach(undone), "and"), code(earlier.Field.String())).
				Then(earlier.Field.At(), "the file that loses")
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
