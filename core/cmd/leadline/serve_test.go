package main

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startServing runs leadline serve on a free port until the test ends, and returns its address.
func startServing(t *testing.T, dir string, args ...string) *url.URL {
	server := exec.CommandContext(t.Context(), "leadline", append(args, "--port", "0")...)
	server.Dir = dir
	said, err := server.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	line, err := bufio.NewReader(said).ReadString('\n')
	require.NoError(t, err)
	address, err := url.Parse(regexp.MustCompile(`http://localhost:\d+/`).FindString(line))
	require.NoError(t, err)
	return address
}

func get(t *testing.T, address string, headers ...string) (status int, body string) {
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	require.NoError(t, err)
	for ; len(headers) > 0; headers = headers[2:] {
		request.Header.Set(headers[0], headers[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, string(data)
}

func TestServe(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "site"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "site", "index.html"), []byte("the page"), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "prod.yaml"), []byte("private"), 0o644))
	address := startServing(t, dir, "serve", "--site", "site")
	site := address.String()

	_, body := get(t, site, "Sec-Fetch-Site", "cross-site")
	assert.Equal(t, "the page", body, "a shared link opens from any site")
	_, body = get(t, site+"api/v1/relay", "Origin", "http://"+address.Host)
	assert.Contains(t, body, `"relay":"leadline"`)
	for _, path := range []string{"prod.yaml", "../prod.yaml", "%2e%2e/prod.yaml"} {
		_, body = get(t, site+path)
		assert.NotContains(t, body, "private", path)
	}
	for _, headers := range [][]string{{"Origin", "https://other.example"}, {"Origin", "http://localhost:1"}, {"Host", "other.example"}} {
		for _, path := range []string{"", "api/v1/relay"} {
			status, _ := get(t, site+path, headers...)
			assert.Equal(t, http.StatusForbidden, status, "%s with %s", path, headers)
		}
	}

	second := exec.CommandContext(t.Context(), "leadline", "serve", "--port", address.Port())
	said, _ := second.CombinedOutput()
	assert.Equal(t, exitCannotRun, second.ProcessState.ExitCode())
	assert.Contains(t, string(said), "Choose another with `--port`")
}

func TestServeSendsBrotliToWhoTakesIt(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"index.html", "a.wasm", "a.wasm.br", "b.wasm.gz", "b.wasm.br"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o644))
	}
	site := startServing(t, dir, "serve", "--site", ".").String()
	for _, one := range [][3]string{
		{"a.wasm", "gzip, deflate, br, zstd", "a.wasm.br"},
		{"b.wasm.gz", "br;q=0.5", "b.wasm.br"},
		{"a.wasm", "gzip", "a.wasm"},
		{"b.wasm.gz", "gzip, br;q=0", "b.wasm.gz"},
	} {
		_, body := get(t, site+one[0], "Accept-Encoding", one[1])
		assert.Equal(t, one[2], body, one[1])
	}
}

func TestServeWithoutThePageSaysHowToGetIt(t *testing.T) {
	status, body := get(t, startServing(t, t.TempDir(), "serve").String())
	assert.Equal(t, http.StatusNotFound, status)
	assert.Contains(t, body, "`make run`")
}
