package core_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core"
)

const hoistRepository = `
-- north/sync.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: docks, namespace: flux-system}
spec: {interval: 1m, prune: true, path: ./docks, sourceRef: {kind: GitRepository, name: flux-system}}
-- docks/crane.yaml --
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: crane, namespace: docks}
spec:
  interval: 1m
  chart: {spec: {chart: ./lift, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}}
  valuesFrom:
    - {kind: Secret, name: tuning}
    - {kind: Secret, name: tuning, valuesKey: host, targetPath: berth}
-- lift/Chart.yaml --
{apiVersion: v2, name: lift, version: 1.0.0}
-- lift/values.yaml --
{port: 80, berth: "", image: {tag: ""}}
-- lift/templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: crane
  annotations: {berth: "at-{{ .Values.berth }}"}
spec:
  containers:
    - name: crane
      image: lift:{{ .Values.image.tag }}
      ports: [{containerPort: {{ .Values.port }}}]
`

func TestValuesFromSecretAreMasked(t *testing.T) {
	const secret = "-- docks/tuning.yaml --\napiVersion: v1\nkind: Secret\nmetadata: {name: tuning, namespace: docks}\n"
	encode := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for name, form := range map[string]func(values, host string) string{
		"stringData": func(values, host string) string {
			return secret + "stringData:\n  host: " + host + "\n  values.yaml: |\n    " + strings.ReplaceAll(values, "\n", "\n    ") + "\n"
		},
		"data": func(values, host string) string {
			return secret + "data:\n  host: " + encode(host) + "\n  values.yaml: " + encode(values) + "\n"
		},
		"generator": func(values, host string) string {
			return "-- docks/kustomization.yaml --\nnamespace: docks\nresources: [crane.yaml]\ngeneratorOptions: {disableNameSuffixHash: true}\n" +
				"secretGenerator: [{name: tuning, files: [values.yaml=own.txt], envs: [own.env]}]\n" +
				"-- docks/own.txt --\n" + values + "\n-- docks/own.env --\nhost=" + host + "\n"
		},
	} {
		t.Run(name, func(t *testing.T) {
			engine := core.New(core.Options{})
			for root, files := range map[string]string{
				"old/": form("image:\n  tag: walrus\nport: narwhal", "kiwi"), "new/": form("image:\n  tag: gannet\nport: dunlin", "wren"),
			} {
				for _, file := range txtar.Parse([]byte(hoistRepository + files)).Files {
					engine.Write(root+file.Name, file.Data)
				}
			}
			for _, masks := range []bool{false, true} {
				shows := func(result any, err error) {
					t.Helper()
					require.NoError(t, err)
					text, err := json.Marshal(result)
					require.NoError(t, err)
					if masks {
						assert.NotRegexp(t, "walrus|narwhal|kiwi|gannet|dunlin|wren", string(text))
					} else {
						assert.Regexp(t, "walrus|narwhal|kiwi", string(text))
					}
				}
				old := core.Request{Root: "old", MaskSecrets: masks}
				shows(engine.Check(old))
				shows(engine.Diff(old, core.Request{Root: "new", MaskSecrets: masks}))
				old.Targets = []string{"docks/crane.yaml"}
				shows(engine.Values(old))
				shows(engine.Why(old, "Pod/crane:spec.containers[0].image"))
			}
		})
	}
}

const substitutedRepository = `
-- north/sync.yaml --
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: docks, namespace: flux-system}
spec:
  interval: 1m
  prune: true
  path: ./docks
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild: {substituteFrom: [{kind: Secret, name: words}, {kind: ConfigMap, name: plain}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: plain, namespace: flux-system}
data: {SHORE: sandy}
---
apiVersion: v1
kind: Secret
metadata: {name: words, namespace: flux-system}
stringData: {LONG: %s, SHORT: %s, SPARE: %s}
data: {TINY: %s}
-- docks/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: crane
  namespace: docks
  annotations: {cut: "${LONG:1:5}", inner: "${UNSET:=x${SHORT}}"}
spec:
  restartPolicy: ${TINY}
  containers:
    - name: of-${SHORT}
      image: lift:v${TINY}
      args: ["--shore=${SHORE}-${SHORT}", "echo ${LONG} and more"]
      ports: [{containerPort: "${SHORT}"}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: "map-${LONG}", namespace: "${SHORT}"}
-- docks/crane.yaml --
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: hoist, namespace: docks}
spec:
  interval: 1m
  chart: {spec: {chart: ./lift, sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}}}
  values: {berth: "${SHORT}"}
-- lift/Chart.yaml --
{apiVersion: v2, name: lift, version: 1.0.0}
-- lift/templates/map.yaml --
{apiVersion: v1, kind: ConfigMap, metadata: {name: hoist}, data: {berth: "at-{{ .Values.berth }}.example"}}
`

func TestVariablesFromSecretAreMasked(t *testing.T) {
	engine := core.New(core.Options{})
	for root, words := range map[string][]any{"old/": {"walrus", "kiwi", "puffin", "ZW11"}, "new/": {"gannet", "tern", "petrel", "eWFr"}} {
		for _, file := range txtar.Parse(fmt.Appendf(nil, substitutedRepository, words...)).Files {
			engine.Write(root+file.Name, file.Data)
		}
	}
	const secret = `alrus|kiwi|puffin|emu|annet|\btern|petrel|yak`
	for _, masks := range []bool{false, true} {
		shows := func(result any, err error) string {
			t.Helper()
			require.NoError(t, err)
			text, err := json.Marshal(result)
			require.NoError(t, err)
			if masks {
				assert.NotRegexp(t, secret, string(text))
			} else {
				assert.Regexp(t, secret, string(text))
			}
			return string(text)
		}
		old := core.Request{Root: "old", MaskSecrets: masks}
		shows(engine.Check(old))
		assert.Contains(t, shows(engine.Diff(old, core.Request{Root: "new", MaskSecrets: masks})), "and more")
		old.Targets = []string{"north/sync.yaml"}
		assert.Contains(t, shows(engine.Values(old)), "sandy")
		shows(engine.Why(old, "Pod/crane:spec.containers[0].image"))
		old.Targets = []string{"docks/crane.yaml"}
		shows(engine.Why(old, "ConfigMap/hoist:data.berth"))
	}
}

func TestFindChartSuppliesHelmRelease(t *testing.T) {
	const head = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: crane, namespace: docks}\nspec:\n  interval: 1m\n"
	const source = "---\napiVersion: source.toolkit.fluxcd.io/v1\nmetadata: {name: yard, namespace: docks}\n"
	archive := packArchives(t, []txtar.File{
		{Name: "lift.tgz!/lift/Chart.yaml", Data: []byte("{apiVersion: v2, name: lift, version: 1.2.0}")},
		{Name: "lift.tgz!/lift/templates/map.yaml", Data: []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: fetched}\n")},
	})[0].Data
	for repository, text := range map[string]string{
		"https://charts.example": "  chart: {spec: {chart: lift, version: 1.2.0, sourceRef: {kind: HelmRepository, name: yard}}}\n" +
			source + "kind: HelmRepository\nspec: {interval: 1m, url: \"https://charts.example\"}\n",
		"oci://registry.example/yard": "  chartRef: {kind: OCIRepository, name: yard}\n" +
			source + "kind: OCIRepository\nspec: {interval: 1m, url: \"oci://registry.example/yard/lift\", ref: {tag: 1.2.0}}\n",
	} {
		engine := core.New(core.Options{FindChart: func(asked, name, version string) (core.ChartArchive, error) {
			if asked != repository || name != "lift" || version != "1.2.0" {
				return core.ChartArchive{}, fs.ErrNotExist
			}
			return core.ChartArchive{Version: version, Data: archive}, nil
		}})
		engine.Write("crane.yaml", []byte(head+text))
		rendering, err := engine.Render(core.Request{Targets: []string{"crane.yaml"}})
		require.NoError(t, err)
		assert.Contains(t, rendering.YAML, "name: fetched", repository)
	}
}
