package core_test

import (
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"leadline/core"
)

var (
	isOfRepository = regexp.MustCompile(`testdata.(application|appset|flux|repository|proof|kustomize)`)
	lastWord       = regexp.MustCompile(`(?m)[a-z0-9]"?$`)
)

// changed gives the files with one small change: a value that is another, a line that is gone, or a file that is.
func changed(random *rand.Rand, files fstest.MapFS, name string) fstest.MapFS {
	files, text := maps.Clone(files), string(files[name].Data)
	ends, lines := lastWord.FindAllStringIndex(text, -1), strings.SplitAfter(text, "\n")
	switch kind := random.IntN(6); {
	case kind == 0:
		delete(files, name)
	case kind == 1 || len(ends) == 0:
		lines[random.IntN(len(lines))] = ""
		files[name] = &fstest.MapFile{Data: []byte(strings.Join(lines, ""))}
	default:
		at := ends[random.IntN(len(ends))][0] + 1
		files[name] = &fstest.MapFile{Data: []byte(text[:at] + "0" + text[at:])}
	}
	return files
}

// TestSparingChangesNoResult holds the work on only the changed deployments to the result of the work on all.
func TestSparingChangesNoResult(t *testing.T) {
	spared := 0
	for _, s := range scenarios(t) {
		if !isOfRepository.MatchString(s.path) || strings.Contains(s.path, "limit") {
			continue
		}
		before, random, files := fstest.MapFS{}, rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(filepath.Base(s.path)))), 1)), s.files(t)
		for _, file := range files {
			before[file.Name] = &fstest.MapFile{Data: file.Data}
		}
		name := files[random.IntN(len(files))].Name
		after := changed(random, before, name)
		t.Run(fmt.Sprint(s.path, " ", name), func(t *testing.T) {
			request, engine := s.request, core.New(core.Options{FS: after})
			request.SkipProofs = true
			// Where the two requests differ, nothing is spared.
			other := request
			other.MaskSecrets = !request.MaskSecrets
			narrow, whole := core.Since(engine, core.Base{FS: before}), core.Since(engine, core.Base{FS: before, Request: &other})
			want, err := whole.Diff(other, request)
			if err != nil {
				return // the request names the file that is gone
			}
			got, err := narrow.Diff(request, request)
			require.NoError(t, err)
			assert.Zero(t, want.Unchanged)
			assert.Equal(t, objectsIn(want), objectsIn(got))
			assert.Equal(t, notAtHand(want), notAtHand(got))
			spared += got.Unchanged

			wanted, err := whole.Check(request)
			if err != nil {
				return // it names the deployment that is gone
			}
			found, err := narrow.Check(request)
			require.NoError(t, err)
			assert.Equal(t, causes(wanted), causes(found))
		})
	}
	assert.Greater(t, spared, 50)
}

func objectsIn(difference *core.Difference) (texts []string) {
	for _, object := range difference.Objects {
		texts = append(texts, object.Deployment+"\n"+object.Before+"\n"+object.After)
	}
	return texts
}

// notAtHand leaves out what fails, since the search for a cause reads files that are no inputs.
func notAtHand(difference *core.Difference) []core.Unrendered {
	return slices.DeleteFunc(difference.Unrendered, func(one core.Unrendered) bool { return one.Why == "rendering fails" })
}

func TestUnchangedFilesShowThatAKeyIsForAnotherProgram(t *testing.T) {
	state := func(last string) fstest.MapFS {
		return fstest.MapFS{
			"tug/Chart.yaml":         {Data: []byte("{apiVersion: v2, name: tug, version: 1.0.0}")},
			"tug/values.yaml":        {Data: []byte("pull: 1\n")},
			"tug/templates/map.yaml": {Data: []byte("{apiVersion: v1, kind: ConfigMap, metadata: {name: tug{{ .Values.pull }} } }")},
			"tug/a.yaml":             {Data: []byte("pull: 2\nledger: a\n")},
			"tug/b.yaml":             {Data: []byte("pull: 3\nledger: b\n")},
			"tug/c.yaml":             {Data: []byte("pull: 4\n")},
			"tug/d.yaml":             {Data: []byte("pull: 5\n" + last)},
		}
	}
	for _, want := range []struct {
		line, severity string
		unchanged      int
	}{{"ledger: d", "info", 1}, {"pennant: d", "warning", 3}} {
		report, err := core.Since(core.New(core.Options{FS: state(want.line)}), core.Base{FS: state("")}).Check(core.Request{})
		require.NoError(t, err)
		require.Len(t, report.Findings, 1)
		assert.Equal(t, want.severity, report.Findings[0].Severity)
		assert.Equal(t, want.unchanged, report.Base.Unchanged)
	}
}

func TestSeparateDeploymentsShareTheSearchForLines(t *testing.T) {
	const count = 40
	state := func(word string) fstest.MapFS {
		files := fstest.MapFS{}
		for i := range count {
			text := fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: map%d}\ndata:\n  first: %s%[1]d\n  same: x\n  last: %[2]s\n", i, word)
			files[fmt.Sprintf("map%d.yaml", i)] = &fstest.MapFile{Data: []byte(text)}
		}
		return files
	}
	difference, err := core.Since(core.New(core.Options{FS: state("blue")}), core.Base{FS: state("red")}).Diff(core.Request{}, core.Request{})
	require.NoError(t, err)
	lines := map[string][]int{}
	for _, change := range difference.Changes {
		for _, field := range change.Fields {
			for _, cause := range field.Causes {
				lines[field.Path] = append(lines[field.Path], cause.Line)
			}
		}
	}
	assert.Equal(t, map[string][]int{"data.first": slices.Repeat([]int{5}, count), "data.last": slices.Repeat([]int{7}, count)}, lines)
}
