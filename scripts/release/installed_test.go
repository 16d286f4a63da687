//go:build packaged

package main

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core"
)

// These tests install what "make package" made, as a person would, far from the checkout. "make test-package" runs them.

const brokenChart = `-- chart/Chart.yaml --
apiVersion: v2
name: shop
version: 1.0.0
-- chart/values.yaml --
image:
  tag: v1
-- chart/templates/settings.yaml --
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
data:
  tag: {{ .Values.image.tag | quote }}
-- prod.yaml --
# The chart wants a map here.
image: shop:v2
`

func elsewhere(t *testing.T) string {
	dir := t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(brokenChart)))
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(dir, files))
	return dir
}

func fromTop(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("..", "..", name))
	require.NoError(t, err)
	return path
}

func mustRun(t *testing.T, dir string, environment []string, name string, args ...string) string {
	lines, err := output(dir, environment, name, args...)
	require.NoError(t, err)
	return strings.Join(lines, "\n")
}

func assertCause(t *testing.T, printed []byte) {
	var report core.Report
	require.NoError(t, json.Unmarshal(printed, &report))
	require.Len(t, report.Findings, 1)
	assert.Equal(t, "prod.yaml", report.Findings[0].Cause.File)
	assert.Equal(t, 2, report.Findings[0].Cause.Line)
}

func assertFindsCause(t *testing.T, dir, binary string) {
	check := exec.Command(binary, "check", "chart", "-f", "prod.yaml", "-o", "json")
	check.Dir = dir
	printed, _ := check.Output()
	assert.Equal(t, 1, check.ProcessState.ExitCode())
	assertCause(t, printed)
}

func assertNotices(t *testing.T, folder string, works ...string) {
	notices, err := os.ReadFile(filepath.Join(folder, "THIRD-PARTY-NOTICES.txt"))
	require.NoError(t, err)
	headings := regexp.MustCompile(`=\n\S+ `).FindAllString(string(notices), -1)
	for _, work := range append(works, "Go") {
		assert.Contains(t, headings, "=\n"+work+" ", folder)
	}
}

// serve starts the playground, and returns a function that gets a path from it.
func serve(t *testing.T, dir, binary string) func(path string) (status int, body string) {
	server := exec.CommandContext(t.Context(), binary, "serve", "--port", "0")
	server.Dir = dir
	said, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	line, err := bufio.NewReader(said).ReadString('\n')
	require.NoError(t, err)
	return func(path string) (int, string) {
		response, err := http.Get(regexp.MustCompile(`http://\S+`).FindString(line) + path)
		require.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		return response.StatusCode, string(body)
	}
}

func unpack(t *testing.T, dir, label string) string {
	name := "leadline-" + core.Version + "-" + label
	mustRun(t, dir, nil, "tar", "-xzf", fromTop(t, "dist/"+name+".tar.gz"))
	return filepath.Join(dir, name)
}

func TestPackagedBinary(t *testing.T) {
	dir := elsewhere(t)
	folder := unpack(t, dir, runtime.GOOS+"-"+runtime.GOARCH)
	binary := filepath.Join(folder, "leadline")
	assertFindsCause(t, dir, binary)
	assertNotices(t, folder, "github.com/spf13/cobra", "github.com/Masterminds/sprig/v3", "preact")

	get, site := serve(t, dir, binary), unpack(t, dir, "site")
	served := 0
	require.NoError(t, filepath.WalkDir(site, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "THIRD-PARTY-NOTICES.txt" {
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			_, body := get(strings.TrimPrefix(path, site+"/"))
			assert.Equal(t, sha256.Sum256(want), sha256.Sum256([]byte(body)), "serve gives another %s", path)
			served++
		}
		return err
	}))
	assert.Greater(t, served, 2)
	assertNotices(t, site, "preact", "@codemirror/view")
	assertNotices(t, unpack(t, dir, "relay"), "github.com/syumai/workers")
}

func TestGoInstallNeedsNoNode(t *testing.T) {
	clone, dir := t.TempDir(), elsewhere(t)
	mustRun(t, fromTop(t, "."), nil, "git", "checkout-index", "--all", "--prefix="+clone+"/")
	onlyGo := filepath.Join(mustRun(t, ".", nil, "go", "env", "GOROOT"), "bin")
	mustRun(t, clone, []string{"PATH=" + onlyGo, "GOBIN=" + dir}, "go", "install", "-trimpath", "./core/cmd/leadline")
	binary := filepath.Join(dir, "leadline")
	assertFindsCause(t, dir, binary)

	status, body := serve(t, dir, binary)("")
	assert.Equal(t, http.StatusNotFound, status)
	assert.Contains(t, body, "`make run`")
}

func TestNPMPackage(t *testing.T) {
	const script = `
		import { readFileSync } from "node:fs";
		import { createEngine } from "leadline";
		const names = ["chart/Chart.yaml", "chart/values.yaml", "chart/templates/settings.yaml", "prod.yaml"];
		const engine = await createEngine();
		await engine.write(Object.fromEntries(names.map((name) => [name, readFileSync(name)])));
		console.log(JSON.stringify(await engine.check({ targets: ["chart"], valueFiles: ["prod.yaml"] })));
		await engine.close();`
	dir := elsewhere(t)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "check.mjs"), []byte(script), 0o644))
	mustRun(t, dir, nil, "npm", "install", "--offline", "--no-audit", "--no-fund", fromTop(t, "dist/leadline-"+core.Version+".tgz"))
	assertCause(t, []byte(mustRun(t, dir, nil, "node", "check.mjs")))
	assert.FileExists(t, filepath.Join(dir, "node_modules/leadline/index.d.ts"))
	assertNotices(t, filepath.Join(dir, "node_modules/leadline"), "github.com/Masterminds/sprig/v3")
}

func TestChecksums(t *testing.T) {
	sums, err := os.ReadFile(fromTop(t, "dist/SHA256SUMS"))
	require.NoError(t, err)
	for _, suffix := range []string{".tgz", "-site.tar.gz", "-relay.tar.gz", "-" + runtime.GOOS + "-" + runtime.GOARCH + ".tar.gz"} {
		name := "leadline-" + core.Version + suffix
		data, err := os.ReadFile(fromTop(t, "dist/"+name))
		require.NoError(t, err)
		assert.Contains(t, string(sums), fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name))
	}
}
