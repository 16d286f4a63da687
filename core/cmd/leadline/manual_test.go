package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"
)

const top = "../../.."

// sample is a command in the manual, with the output that stands under it, if any.
type sample struct{ command, output string }

var (
	fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```")
	// A command may follow a prompt, or the key of a CI system's step.
	leadlineCommand = regexp.MustCompile(`^\s*(?:\$ |(?:- )?(?:run|entry): )?((?:[^#|]*\| )?(?:bin/)?leadline .*)`)
	makeCommand     = regexp.MustCompile(`^(?:\$ )?(make [^#]*)`)
)

func samplesIn(language, block string) (samples []sample) {
	for line := range strings.Lines(strings.ReplaceAll(block, "\\\n", "")) {
		isOutput := language == "console" && !strings.HasPrefix(line, "$ ")
		match := leadlineCommand.FindStringSubmatch(line)
		if match == nil {
			match = makeCommand.FindStringSubmatch(line)
		}
		switch {
		case isOutput && len(samples) > 0:
			samples[len(samples)-1].output += line
		case match != nil:
			samples = append(samples, sample{command: strings.ReplaceAll(match[1], "bin/leadline", "leadline")})
		case language == "console":
			samples = append(samples, sample{command: strings.TrimPrefix(line, "$ ")})
		}
	}
	return samples
}

// TestManual runs the commands of the README and the docs. Those of one block share a fresh copy of the files.
func TestManual(t *testing.T) {
	pages, err := filepath.Glob(top + "/docs/*.md")
	require.NoError(t, err)
	readme, err := filepath.Glob(top + "/README.md")
	require.NoError(t, err)
	files, count := workspace(t), 0
	for _, page := range slices.Concat(readme, pages) {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
			if samples := samplesIn(block[1], block[2]); len(samples) > 0 && slices.Contains([]string{"sh", "console", "yaml"}, block[1]) {
				count += len(samples)
				t.Run(filepath.Base(page), func(t *testing.T) { runSamples(t, files, samples) })
			}
		}
	}
	assert.Greater(t, count, 10)
}

func commands() []*cobra.Command {
	root := newRoot(&console{stdout: bufio.NewWriter(io.Discard)})
	return append(root.Commands(), root)
}

func TestHelpExamples(t *testing.T) {
	files := workspace(t)
	for _, command := range commands() {
		samples := samplesIn("sh", command.Example)
		assert.NotEmpty(t, samples, "%s has no example", command.Name())
		t.Run(command.Name(), func(t *testing.T) { runSamples(t, files, samples) })
	}
}

func TestManualNamesEveryFlag(t *testing.T) {
	page, err := os.ReadFile(top + "/docs/command-line.md")
	require.NoError(t, err)
	for _, command := range commands() {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			assert.True(t, regexp.MustCompile("`--"+flag.Name+"[` ]").Match(page), "%s --%s", command.Name(), flag.Name)
		})
	}
}

func runSamples(t *testing.T, files *txtar.Archive, samples []sample) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "work")
	require.NoError(t, extract(files, dir))
	require.NoError(t, extract(files, filepath.Join(dir, "..", "main")))
	if slices.ContainsFunc(samples, func(s sample) bool { return strings.Contains(s.command, "--base ") }) {
		require.NoError(t, branchOff(dir))
	}
	for _, s := range samples {
		words := strings.Fields(strings.Split(s.command, "#")[0])
		switch {
		case words[0] == "make":
			// The targets themselves are what CI runs.
			said, err := exec.Command("sh", "-c", "cd "+top+" && make --dry-run"+strings.TrimPrefix(s.command, "make")).CombinedOutput()
			assert.NoError(t, err, "%s\n%s", s.command, said)
		case len(words) > 1 && words[1] == "serve":
			status, _ := get(t, startServing(t, dir, words[1:]...).String()+"api/v1/relay")
			assert.Equal(t, http.StatusOK, status, s.command)
		default:
			runSample(t, dir, s)
		}
	}
}

// branchOff makes the files a checkout whose origin/main has all of them.
func branchOff(dir string) error {
	shell := exec.Command("sh", "-c", `git init -q -b main && git add -A &&
		git -c user.name=test -c user.email=test@example.test commit -q -m base && git update-ref refs/remotes/origin/main HEAD`)
	shell.Dir = dir
	return shell.Run()
}

func runSample(t *testing.T, dir string, s sample) {
	shell := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", s.command)
	shell.Dir = dir
	shell.Env = append(os.Environ(), "HOME="+dir, "LEADLINE_CACHE="+filepath.Join(dir, ".cache"))
	// These are what the workflows for CI have set.
	shell.Env = append(shell.Env, "BASE=origin/main", "RUNNER_TEMP="+filepath.Dir(dir), "OUT="+filepath.Dir(dir))
	said, _ := shell.CombinedOutput()
	assert.Contains(t, []int{exitOK, exitBadInput}, shell.ProcessState.ExitCode(), "%s\n%s", s.command, said)
	assert.NotContains(t, string(said), "[bad-input]", s.command)
	if s.output != "" {
		assert.Equal(t, strings.TrimSpace(s.output), strings.TrimSpace(string(said)), s.command)
	}
}

// TestGoPrograms builds and runs the programs of the Go manual. Each says what it prints, as an example does.
func TestGoPrograms(t *testing.T) {
	page, err := os.ReadFile(top + "/docs/go.md")
	require.NoError(t, err)
	dir, programs := t.TempDir(), 0
	require.NoError(t, extract(workspace(t), dir))
	for _, block := range fence.FindAllStringSubmatch(string(page), -1) {
		if block[1] != "go" {
			continue
		}
		programs++
		source, binary := filepath.Join(dir, "main.go"), filepath.Join(dir, "program")
		require.NoError(t, os.WriteFile(source, []byte(block[2]), 0o644))
		said, err := exec.Command("go", "build", "-ldflags=-s -w", "-o", binary, source).CombinedOutput()
		require.NoError(t, err, "%s", said)
		program := exec.Command(binary)
		program.Dir = dir
		said, err = program.CombinedOutput()
		require.NoError(t, err, "%s", said)
		assert.Contains(t, block[2], "// Output: "+string(said)+"}")
	}
	assert.NotZero(t, programs)
}
