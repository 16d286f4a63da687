package core_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"leadline/core"
)

const crowdedApp = `apiVersion: apps/v1
kind: Deployment
metadata: {name: appN}
spec:
  replicas: 1
  template:
    spec:
      serviceAccountNam: appM
      containers:
        - {name: app, image: "web:1", envFrom: [{configMapRf: {name: settingsM}}, {secretRef: {name: keys}}]}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: appN}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: bindingN}
subjects: [{kind: ServiceAcount, name: appM, namespace: default}]
`

// crowdedOverlay gives objects that refer to each other once their slips are mended, some of them in bases.
func crowdedOverlay(random *rand.Rand) (files map[string]string, resources []string) {
	const apps = 24
	files, kinds := map[string]string{}, 2+random.IntN(2)
	top := "secretGenerator: [{name: keys, literals: [a=b]}]\nresources:\n"
	for i := range apps {
		dir := fmt.Sprintf("k/a%02d/", i)
		named := strings.NewReplacer("appN", fmt.Sprintf("app%02d", i), "bindingN", fmt.Sprintf("binding%02d", i),
			"appM", fmt.Sprintf("app%02d", (i+1)%apps), "settingsM", fmt.Sprintf("settings%02d", random.IntN(apps)))
		files[dir+"all.yaml"], resources = named.Replace(crowdedApp), append(resources, dir+"all.yaml")
		if random.IntN(2) == 0 {
			top += fmt.Sprintf("- a%02d/all.yaml\n", i)
			continue
		}
		top += fmt.Sprintf("- a%02d\n", i)
		files[dir+"kustomization.yaml"] = fmt.Sprintf("resources: [all.yaml]\nconfigMapGenerator: [{name: settings%02d, literals: [a=b]}]\n", i) +
			[]string{"", fmt.Sprintf("replicas: [{name: app%02d, count: 7}]\n", i), "nameSuffix: -own\n"}[random.IntN(kinds)]
	}
	for _, entry := range []string{
		"namespace: shop\n", "namePrefix: eu-\n", "commonLabels: {team: a}\n", "images: [{name: web, newTag: v9}]\n", "sortOptions: {order: fifo}\n",
		"patches: [{patch: '{apiVersion: apps/v1, kind: Deployment, metadata: {name: app03}, spec: {paused: true}}'}]\n",
	} {
		if random.IntN(2) == 0 {
			top += entry
		}
	}
	top += "patchesStrategicMerge:\n"
	for i := range 3 {
		name := fmt.Sprintf("k/p%d.yaml", i)
		files[name] = fmt.Sprintf("apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: app%02d}\nspec: {replicas: 1}\n", i)
		top, resources = top+"- "+name[2:]+"\n", append(resources, name)
	}
	files["k/kustomization.yaml"] = top
	return files, resources
}

func TestAKustomizationAfterEditsIsBuiltAsAFreshOneIs(t *testing.T) {
	edits := [][2]string{
		{"replicas: 1", "replicas: 2"}, {"AccountNam:", "AccountName:"}, {"configMapRf", "configMapRef"}, {"ServiceAcount", "ServiceAccount"},
		{"replicas: 1", "paused: false"}, {"web:1", "other:2"}, {"name: keys", "name: none"}, {"kind: RoleBinding", "# a comment\nkind: RoleBinding"},
	}
	// The last round has one that changes more than its own object.
	grave := [][2]string{{"{name: app0", "{name: app1"}, {"\n---\n", "\n"}, {"kind: Deployment", "kind: ["}, {"kind: ServiceAccount", "kind: Secret"}}
	for seed := range 6 {
		random := rand.New(rand.NewPCG(uint64(seed), 3))
		files, resources := crowdedOverlay(random)
		render := func(engine *core.Engine) string {
			for name, text := range files {
				engine.Write(name, []byte(text))
			}
			rendering, err := engine.Render(core.Request{Targets: []string{"k"}})
			require.NoError(t, err)
			return rendering.YAML
		}
		warm := core.New(core.Options{})
		require.NotEmpty(t, render(warm))
		for _, some := range [][][2]string{edits, edits, edits, {grave[seed%len(grave)]}} {
			for _, edit := range some {
				name := resources[random.IntN(len(resources))]
				files[name] = strings.Replace(files[name], edit[0], edit[1], 1)
			}
			require.Equal(t, render(core.New(core.Options{})), render(warm), "seed %d", seed)
		}
	}
}
