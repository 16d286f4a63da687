package core_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core"
)

// A scenario is a txtar file under testdata/AREA. Its comment is a description, and these lines:
//
//	request: {"targets": ["chart"]}   the core.Request, as JSON
//	expect: RULE FILE:LINE            one for each finding, in order; "expect: nothing" for a clean input
//	example: RULE                     makes it that rule's example in docs/rules.md
//
// Its files are the workspace. Those named "x.tgz!/..." are packed into x.tgz, and "x (UTF-16)" is saved so. The
// "expect" lines are written by the author. The files under "want/" are snapshots, which UPDATE=1 rewrites: the report,
// each file that fix changes and, if the scenario has such a section, "want/render" and "want/values".
//
// Where a file has «old|new», the check is one of a change: the old text is in its base, and the new in the workspace.
// A file that has no text on one side is not there.
type scenario struct {
	path        string
	archive     *txtar.Archive
	description string
	request     core.Request
	expected    []string
	example     string
}

const wantPrefix = "want/"

var updating = os.Getenv("UPDATE") != ""

func scenarios(t testing.TB) []*scenario {
	paths, err := filepath.Glob("testdata/*/*.txtar")
	require.NoError(t, err)
	var all []*scenario
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		require.NoError(t, err)
		s := &scenario{path: path, archive: archive}
		for line := range strings.Lines(string(archive.Comment)) {
			label, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
			switch label {
			case "request":
				decoder := json.NewDecoder(strings.NewReader(text))
				decoder.DisallowUnknownFields()
				require.NoError(t, decoder.Decode(&s.request), path)
			case "expect":
				s.expected = append(s.expected, text)
			case "example":
				s.example = text
			default:
				s.description += line
			}
		}
		all = append(all, s)
	}
	return all
}

func (s *scenario) written() []txtar.File {
	return slices.DeleteFunc(slices.Clone(s.archive.Files), func(f txtar.File) bool { return strings.HasPrefix(f.Name, wantPrefix) })
}

var changeMark = regexp.MustCompile(`(?s)«(.*?)\|(.*?)»`)

// side takes the old text of each change with "$1", and the new with "$2".
func (s *scenario) side(which string) (files []txtar.File) {
	for _, file := range s.written() {
		if data := changeMark.ReplaceAll(file.Data, []byte(which)); len(bytes.TrimSpace(data)) > 0 || !changeMark.Match(file.Data) {
			files = append(files, txtar.File{Name: file.Name, Data: data})
		}
	}
	return files
}

func (s *scenario) inputs() []txtar.File { return s.side("$2") }

// checker is the engine that gives the expected findings.
func (s *scenario) checker(t testing.TB) *core.Engine {
	if !slices.ContainsFunc(s.written(), func(file txtar.File) bool { return changeMark.Match(file.Data) }) {
		return s.engine(t)
	}
	disk := func(which string) fstest.MapFS {
		files := fstest.MapFS{}
		for _, file := range packArchives(t, s.side(which)) {
			files[file.Name] = &fstest.MapFile{Data: file.Data}
		}
		return files
	}
	return core.Since(core.New(core.Options{FS: disk("$2")}), core.Base{FS: disk("$1")})
}

func (s *scenario) wants(name string) bool {
	return slices.ContainsFunc(s.archive.Files, func(f txtar.File) bool { return f.Name == wantPrefix+name })
}

// files returns the workspace as it would be on a disk.
func (s *scenario) files(t testing.TB) []txtar.File {
	files := packArchives(t, s.inputs())
	for i, file := range files {
		if name, recoded := strings.CutSuffix(file.Name, " (UTF-16)"); recoded {
			files[i] = txtar.File{Name: name, Data: []byte(forms["utf-16"](string(file.Data)))}
		}
	}
	return files
}

func (s *scenario) engine(t testing.TB) *core.Engine {
	engine := core.New(core.Options{})
	for _, file := range s.files(t) {
		engine.Write(file.Name, file.Data)
	}
	return engine
}

func packArchives(t testing.TB, files []txtar.File) []txtar.File {
	var loose []txtar.File
	members := map[string][]txtar.File{}
	for _, file := range files {
		if archive, inner, packed := strings.Cut(file.Name, "!/"); packed {
			members[archive] = append(members[archive], txtar.File{Name: inner, Data: file.Data})
		} else {
			loose = append(loose, file)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		writer := tar.NewWriter(zipper)
		for _, member := range packArchives(t, members[name]) {
			require.NoError(t, writer.WriteHeader(&tar.Header{Name: member.Name, Mode: 0o644, Size: int64(len(member.Data))}))
			_, err := writer.Write(member.Data)
			require.NoError(t, err)
		}
		require.NoError(t, writer.Close())
		require.NoError(t, zipper.Close())
		loose = append(loose, txtar.File{Name: name, Data: packed.Bytes()})
	}
	return loose
}

func TestScenarios(t *testing.T) {
	for _, s := range scenarios(t) {
		t.Run(strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(s.path), "testdata/"), ".txtar"), func(t *testing.T) {
			t.Parallel()
			s.run(t)
		})
	}
}

func (s *scenario) run(t *testing.T) {
	engine := s.checker(t)
	report, err := engine.Check(s.request)
	require.NoError(t, err)
	assert.Equal(t, s.expected, causes(report), describe(report))

	snapshots := []txtar.File{{Name: wantPrefix + "report", Data: []byte(describe(report))}}
	if s.wants("render") {
		rendering, err := engine.Render(s.request)
		require.NoError(t, err)
		if rendering.Partial {
			rendering.YAML = "# partial\n"
			for _, output := range rendering.Outputs {
				rendering.YAML += output.Text
			}
		}
		snapshots = append(snapshots, txtar.File{Name: wantPrefix + "render", Data: []byte(rendering.YAML)})
	}
	if s.wants("values") {
		values, err := engine.Values(s.request)
		require.NoError(t, err)
		snapshots = append(snapshots, txtar.File{Name: wantPrefix + "values", Data: []byte(describeValues(t, values))})
	}
	snapshots = append(snapshots, s.repair(t, engine)...)

	actual := txtar.Format(&txtar.Archive{Comment: s.archive.Comment, Files: append(s.written(), snapshots...)})
	if updating {
		require.NoError(t, os.WriteFile(s.path, actual, 0o644))
		return
	}
	assert.Equal(t, string(txtar.Format(s.archive)), string(actual), "UPDATE=1 rewrites the snapshots")
}

// repair returns the files that fix changes, and holds it to changing nothing the second time.
func (s *scenario) repair(t *testing.T, engine *core.Engine) []txtar.File {
	repair, err := engine.Fix(s.request)
	require.NoError(t, err)
	var snapshots []txtar.File
	for _, change := range repair.Changes {
		snapshots = append(snapshots, txtar.File{Name: wantPrefix + "fixed/" + change.File, Data: bytes.ReplaceAll(change.After, []byte("\r\n"), []byte("␍\n"))})
		engine.Write(change.File, change.After)
	}
	if len(repair.Changes) > 0 && len(repair.Report.Findings) > 0 {
		snapshots = append(snapshots, txtar.File{Name: wantPrefix + "report after fix", Data: []byte(describe(&repair.Report))})
	}
	again, err := engine.Fix(s.request)
	require.NoError(t, err)
	assert.Empty(t, again.Changes, "a second fix changes nothing")
	return snapshots
}

func causes(report *core.Report) []string {
	if len(report.Findings) == 0 {
		return []string{"nothing"}
	}
	var lines []string
	for _, found := range report.Findings {
		lines = append(lines, fmt.Sprintf("%s %s:%d", found.Rule, found.Cause.File, found.Cause.Line))
	}
	return lines
}

func describe(report *core.Report) string {
	var text strings.Builder
	if branches := report.Branches; branches != nil {
		fmt.Fprintf(&text, "reached %d of %d branches\n", branches.Reached, branches.Total)
		for _, branch := range branches.Unreached {
			fmt.Fprintf(&text, "  not %s:%d-%d\n", branch.File, branch.Line, branch.EndLine)
		}
	}
	for _, found := range report.Findings {
		fmt.Fprintf(&text, "%s:%d:%d: %s: %s\n  %s\n", found.Cause.File, found.Cause.Line, found.Cause.Column, found.Severity, found.Rule, found.Message)
		for _, step := range found.Trail {
			fmt.Fprintf(&text, "  via %s:%d: %s\n", step.File, step.Line, step.Note)
		}
		if found.Trigger != "" {
			fmt.Fprintf(&text, "  trigger:\n    %s\n", strings.ReplaceAll(strings.TrimSpace(found.Trigger), "\n", "\n    "))
		}
		if found.Upstream != "" {
			fmt.Fprintf(&text, "  upstream: %s\n", strings.Join(strings.Fields(found.Upstream), " "))
		}
		if found.Fix != nil {
			fmt.Fprintf(&text, "  fix: %s\n    effect: %s\n", found.Fix.Title, found.Fix.Effect)
		}
		for _, suggestion := range found.Suggestions {
			fmt.Fprintf(&text, "  suggestion: %s\n    effect: %s\n", suggestion.Title, suggestion.Effect)
		}
	}
	for _, entry := range report.Unchecked {
		fmt.Fprintf(&text, "unchecked: %s: %s\n", entry.What, entry.Why)
	}
	return text.String()
}

func describeValues(t *testing.T, values *core.Values) string {
	var text strings.Builder
	for _, set := range values.Sets {
		fmt.Fprintf(&text, "%s of %s\n", set.Kind, set.Title)
		for _, value := range set.Values {
			encoded, err := json.Marshal(value.Value)
			require.NoError(t, err)
			fmt.Fprintf(&text, "  %s = %s", value.Path, encoded)
			if value.Origin != nil {
				fmt.Fprintf(&text, " from %s:%d", value.Origin.File, value.Origin.Line)
			}
			for _, loser := range value.Overrides {
				fmt.Fprintf(&text, " over %s:%d", loser.File, loser.Line)
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}
