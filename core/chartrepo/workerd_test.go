//go:build workerd

package chartrepo_test

import (
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The Worker can reach loopback and nothing else.
const workerdConfig = `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "relay", worker = (
      modules = [
        (name = "worker.mjs", esModule = embed "worker.mjs"),
        (name = "runtime.mjs", esModule = embed "runtime.mjs"),
        (name = "wasm_exec.js", esModule = embed "wasm_exec.js"),
        (name = "app.wasm", wasm = embed "app.wasm"),
      ],
      compatibilityDate = %q,
      bindings = [(name = "ALLOW_HOSTS", text = %q), (name = "ALLOW_ORIGINS", text = %q)],
    )),
    (name = "internet", network = (allow = ["127.0.0.1/32"], tlsOptions = (trustedCertificates = [%q]))),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "relay")],
);
`

// TestRelayUnderWorkerd runs dist/relay in Cloudflare's own runtime. "make test-relay" sets it up.
func TestRelayUnderWorkerd(t *testing.T) {
	w, dir := newWorld(t), t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("../../dist/relay")))
	settings, err := os.ReadFile(filepath.Join(dir, "wrangler.toml"))
	require.NoError(t, err)
	date := regexp.MustCompile(`compatibility_date = "(.*)"`).FindSubmatch(settings)[1]
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: w.secure.Certificate().Raw})
	config := fmt.Sprintf(workerdConfig, date, strings.Join(w.allowedHosts(), ", "), listedOrigin, certificate)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "config.capnp"), []byte(config), 0o644))

	events, control, err := os.Pipe()
	require.NoError(t, err)
	defer events.Close()
	workerd := exec.CommandContext(t.Context(), os.Getenv("WORKERD"), "serve", "--control-fd=3", "config.capnp")
	workerd.Dir, workerd.Stdout, workerd.Stderr, workerd.ExtraFiles = dir, t.Output(), t.Output(), []*os.File{control}
	require.NoError(t, workerd.Start())
	t.Cleanup(func() { _ = workerd.Wait() })
	require.NoError(t, control.Close())
	var listening struct{ Port int }
	require.NoError(t, json.NewDecoder(events).Decode(&listening))

	relaySuite(t, w, fmt.Sprintf("http://127.0.0.1:%d", listening.Port))
}
