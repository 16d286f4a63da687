package helm_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core/internal/helm"
	"leadline/core/internal/source"
)

// Each file in testdata is some charts, and commands with what the real programs printed for them:
//
//	-- $ chart --set a=1 --      the arguments of `helm template`, and the output of all releases
//	-- @ 3.19.0 4.2.0 --         the output of these releases for the command above, where it differs
//
// A file below a folder that ends in .tgz goes into an archive of that name. A file whose name ends in " (quoted)"
// is written as a Go string. A chart with templates or values and no Chart.yaml gets a plain one.
//
// HELM=/path/to/helm,... holds the expectations to real programs, and UPDATE=1 with all releases rewrites them.
var releases = []string{"4.3.2", "4.2.0", "3.19.0"}

type command struct {
	line string
	want map[string]string
}

type scenario struct {
	archive  *txtar.Archive
	files    map[string]string
	commands []*command
}

func TestSameAsHelm(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	programs := realPrograms(t)
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			s := readScenario(t, name)
			if len(programs) > 0 {
				s.askRealPrograms(t, programs, name)
			}
			var renderer helm.Renderer
			workspace := workspaceOf(s.files)
			for _, command := range s.commands {
				for _, release := range releases {
					got := render(t, &renderer, workspace, release, command.line)
					assert.Equal(t, steady(command.want[release]), steady(got), "Helm %s: %s", release, command.line)
				}
			}
		})
	}
}

func readScenario(t *testing.T, name string) *scenario {
	archive, err := txtar.ParseFile(name)
	require.NoError(t, err)
	s := &scenario{archive: &txtar.Archive{Comment: archive.Comment}}
	for _, file := range archive.Files {
		switch rest := strings.TrimSpace(file.Name[1:]); file.Name[0] {
		case '$':
			s.commands = append(s.commands, &command{line: rest, want: map[string]string{}})
			for _, release := range releases {
				s.commands[len(s.commands)-1].want[release] = string(file.Data)
			}
		case '@':
			for release := range strings.FieldsSeq(rest) {
				s.commands[len(s.commands)-1].want[release] = string(file.Data)
			}
		default:
			s.archive.Files = append(s.archive.Files, file)
		}
	}
	s.files = filesOf(t, s.archive)
	require.NotEmpty(t, s.commands)
	return s
}

func filesOf(t testing.TB, archive *txtar.Archive) map[string]string {
	files := map[string]string{}
	for _, file := range archive.Files {
		name, isQuoted := strings.CutSuffix(file.Name, " (quoted)")
		if files[name] = string(file.Data); isQuoted {
			text, err := strconv.Unquote(strings.TrimSpace(string(file.Data)))
			require.NoError(t, err)
			files[name] = text
		}
	}
	for _, name := range slices.Collect(maps.Keys(files)) {
		for _, part := range []string{"/templates/", "/values.yaml"} {
			if chart, _, found := strings.Cut(name, part); found {
				if _, described := files[chart+"/Chart.yaml"]; !described {
					files[chart+"/Chart.yaml"] = "apiVersion: v2\nversion: 1.0.0\nname: " + filepath.Base(chart) + "\n"
				}
			}
		}
	}
	packArchives(t, files)
	return files
}

// packArchives packs the innermost archives first.
func packArchives(t testing.TB, files map[string]string) {
	for {
		archive := ""
		for name := range files {
			if at := strings.LastIndex(name, ".tgz/"); at >= 0 && at+len(".tgz") > len(archive) {
				archive = name[:at+len(".tgz")]
			}
		}
		if archive == "" {
			return
		}
		members := map[string]string{}
		for name, text := range files {
			if inner, inside := strings.CutPrefix(name, archive+"/"); inside {
				members[inner] = text
				delete(files, name)
			}
		}
		files[archive] = pack(t, members)
	}
}

func pack(t testing.TB, members map[string]string) string {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	entries := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		require.NoError(t, entries.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: int64(len(members[name]))}))
		_, err := entries.Write([]byte(members[name]))
		require.NoError(t, err)
	}
	require.NoError(t, errors.Join(entries.Close(), zipped.Close()))
	return packed.String()
}

func workspaceOf(files map[string]string) *source.Workspace {
	workspace := source.NewWorkspace(nil)
	for name, text := range files {
		workspace.Write(name, text)
	}
	return workspace
}

// words splits a command at blanks, but not inside single quotes.
func words(line string) []string {
	var all []string
	for i, part := range strings.Split(line, "'") {
		if i%2 == 1 {
			all = append(all, part)
		} else {
			all = append(all, strings.Fields(part)...)
		}
	}
	return all
}

func jobFor(t testing.TB, workspace *source.Workspace, release, line string) (helm.Job, *helm.Failure) {
	version, err := helm.ParseVersion(release)
	require.NoError(t, err)
	job := helm.Job{Version: version, ReadFile: workspace.File}
	flags := pflag.NewFlagSet("template", pflag.ContinueOnError)
	valueFiles := flags.StringArrayP("values", "f", nil, "")
	for kind := range helm.SetLiteral + 1 {
		flags.Func(kind.Flag()[2:], "", func(text string) error {
			job.Sets = append(job.Sets, helm.NewSet(kind, text))
			return nil
		})
	}
	flags.StringVar(&job.ReleaseName, "name-template", "", "")
	flags.StringVarP(&job.Namespace, "namespace", "n", "", "")
	flags.StringVar(&job.KubeVersion, "kube-version", "", "")
	flags.StringSliceVarP(&job.APIVersions, "api-versions", "a", nil, "")
	flags.StringArrayVarP(&job.ShowOnly, "show-only", "s", nil, "")
	for name, flag := range map[string]*bool{
		"include-crds": &job.IncludeCRDs, "no-hooks": &job.NoHooks, "skip-tests": &job.SkipTests,
		"skip-schema-validation": &job.SkipSchemaValidation, "is-upgrade": &job.IsUpgrade,
	} {
		flags.BoolVar(flag, name, false, "")
	}
	require.NoError(t, flags.Parse(words(line)))
	for _, name := range *valueFiles {
		file, err := workspace.File(name)
		require.NoError(t, err)
		job.ValueFiles = append(job.ValueFiles, file)
	}
	var failure *helm.Failure
	job.Chart, failure = helm.Load(workspace, flags.Arg(0), version)
	return job, failure
}

func render(t *testing.T, renderer *helm.Renderer, workspace *source.Workspace, release, line string) string {
	job, failure := jobFor(t, workspace, release, line)
	failures := []*helm.Failure{failure}
	if failure == nil {
		result := renderer.Render(job, helm.Mode{})
		if !result.Failed() {
			assert.Equal(t, result.Text(), renderer.Render(job, helm.Mode{Trace: true}).Text(), "tracing changes nothing")
			return printable(result.Text())
		}
		failures = result.Failures
	}
	var text strings.Builder
	for i, failure := range failures {
		assert.False(t, failure.At.IsZero(), "%s has no place: %s", line, failure.Message)
		// Helm prints all violations of schemas at once.
		if i == 0 || failure.Stage == helm.StageSchema && failures[0].Stage == helm.StageSchema {
			text.WriteString("Error: " + failure.Upstream + "\n")
		}
	}
	return printable(strings.TrimRight(text.String(), "\n") + "\n")
}

// printable keeps the files of expectations plain text.
func printable(text string) string {
	return strings.NewReplacer("\r", "␍", "\x00", "␀").Replace(strings.ToValidUTF8(text, "\uFFFD"))
}

// steady takes out what changes between runs of Helm: the order of the violations of a schema.
func steady(text string) string {
	if !strings.HasPrefix(text, "Error: values don't meet") {
		return text
	}
	return strings.Join(slices.Compact(slices.Sorted(strings.Lines(text))), "")
}

func realPrograms(t *testing.T) map[string]string {
	programs := map[string]string{}
	for program := range strings.FieldsFuncSeq(os.Getenv("HELM"), func(char rune) bool { return char == ',' }) {
		printed, err := exec.Command(program, "version", "--template", "{{.Version}}").Output()
		require.NoError(t, err)
		version, err := helm.ParseVersion(string(printed))
		require.NoError(t, err)
		require.Contains(t, releases, version.String())
		programs[version.String()] = program
	}
	return programs
}

func writeFolder(t *testing.T, files map[string]string) string {
	folder := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	return folder
}

func (s *scenario) askRealPrograms(t *testing.T, programs map[string]string, name string) {
	folder := writeFolder(t, s.files)
	update := os.Getenv("UPDATE") != ""
	for _, command := range s.commands {
		for release, program := range programs {
			got := runHelm(program, folder, command.line)
			if update && steady(got) != steady(command.want[release]) {
				command.want[release] = got
			}
			assert.Equal(t, steady(command.want[release]), steady(got), "the real Helm %s: %s", release, command.line)
		}
	}
	if update {
		require.NoError(t, os.WriteFile(name, s.format(), 0o644))
	}
}

func runHelm(program, folder, line string) string {
	var stderr strings.Builder
	run := exec.Command(program, append([]string{"template"}, words(line)...)...)
	run.Dir, run.Stderr, run.Env = folder, &stderr, []string{"HOME=" + folder}
	printed, err := run.Output()
	if err == nil {
		return printable(string(printed))
	}
	_, text, _ := strings.Cut("\n"+stderr.String(), "\nError: ")
	text = strings.ReplaceAll(strings.TrimSuffix(text, "\nUse --debug flag to render out invalid YAML\n"), folder+"/", "")
	return printable("Error: " + strings.TrimRight(text, "\n") + "\n")
}

func (s *scenario) format() []byte {
	archive := &txtar.Archive{Comment: s.archive.Comment, Files: slices.Clone(s.archive.Files)}
	for _, command := range s.commands {
		for i, release := range releases {
			switch want, last := command.want[release], len(archive.Files)-1; {
			case i == 0:
				archive.Files = append(archive.Files, txtar.File{Name: "$ " + command.line, Data: []byte(want)})
			case steady(want) == steady(command.want[releases[0]]):
			case steady(want) == steady(string(archive.Files[last].Data)):
				archive.Files[last].Name += " " + release
			default:
				archive.Files = append(archive.Files, txtar.File{Name: "@ " + release, Data: []byte(want)})
			}
		}
	}
	return txtar.Format(archive)
}
