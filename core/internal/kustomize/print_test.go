package kustomize_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"leadline/core/internal/kustomize"
	"leadline/core/internal/source"
)

var (
	keys = strings.Fields(`a b B ab a-b a.b a_b a/b a1 a10 a2 a01 aB name image k8s.io/part-of Z z y On 80 "a:b" ` + strings.Repeat("k", 130))

	scalars = append(strings.Fields(`web Web a/b.c-d_e x y N yes No on OFF true "true" 'no' null Null ~ "" '' 0 -1 007 0o17 0x1F 1_000 1.0 1.50 1e3 "1e3"
		.5 .inf 12345678901234567890 1e21 100m 64Mi 1.2.3 "8080" 12:30 "12:30" 2024-01-02 2024-01-02T03:04:05Z "2024-01-02" web:1 "a:" "-" --flag=a
		"*" "#a" "a,b" "{a}" "<a&b>" "=" "<<" é "\t" "\u2028" "\u0085" "\U0001F600" "a\nb" "a\n\n" NaN e3`),
		"", "two words", `" a"`, `"a: b"`, `'it''s'`, "!!str 1", "!!float 1", "&anchor a", "!own a")
)

type dice struct{ *rand.Rand }

func (d dice) pick(texts []string) string { return texts[d.IntN(len(texts))] }

func (d dice) comment(text string) string {
	if d.IntN(12) == 0 {
		return text
	}
	return ""
}

func (d dice) flow(depth int) string {
	var parts []string
	switch d.IntN(4 + 4*depth) {
	case 0:
		for range d.IntN(3) {
			parts = append(parts, d.flow(depth+1))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case 1:
		for range d.IntN(3) {
			parts = append(parts, d.pick(keys)+": "+d.flow(depth+1))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case 2:
		return strings.Repeat("a", 55+d.IntN(25)) + " b c"
	}
	return d.pick(scalars)
}

func (d dice) block(margin string) string {
	if d.IntN(2+len(margin)/2) > 1 {
		return " " + d.flow(1) + d.comment(" # beside") + "\n"
	}
	text, isList := d.comment(" # after")+"\n", d.IntN(3) == 0
	for _, i := range d.Perm(len(keys))[:1+d.IntN(3)] {
		start := keys[i] + ":"
		if isList {
			start = "-"
		}
		text += d.comment(margin+"# above\n") + margin + start + d.block(margin+"  ") + d.comment(margin+"# below\n\n")
	}
	return text
}

// Builds in one workspace share what they have printed. Each must still equal a fresh run of the library alone.
func TestSharedBuildsPrintWhatTheLibraryDoes(t *testing.T) {
	rounds, _ := strconv.Atoi(os.Getenv("ROUNDS"))
	rounds = max(rounds, 150)
	d, disk, plain := dice{rand.New(rand.NewPCG(1, 2))}, fstest.MapFS{}, filesys.MakeFsInMemory()
	write := func(name, text string) {
		disk[name] = &fstest.MapFile{Data: []byte(text)}
		require.NoError(t, plain.WriteFile("/"+name, []byte(text)))
	}
	write("base/kustomization.yaml", "configMapGenerator: [{name: settings, literals: [port=80, debug=no]}]")
	for i := range rounds {
		write(fmt.Sprint(i, "/thing.yaml"), d.comment("# top\n")+"apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\nspec:"+d.block("  "))
		write(fmt.Sprint(i, "/kustomization.yaml"), fmt.Sprintf("resources: [../base, thing.yaml]\ncommonAnnotations: {note: %q}", d.pick(scalars)))
	}
	workspace, options, built := source.NewWorkspace(disk), krusty.MakeDefaultOptions(), 0
	options.Reorder = krusty.ReorderOptionUnspecified
	for i := range rounds {
		input := string(disk[fmt.Sprint(i, "/thing.yaml")].Data)
		build := kustomize.Run(workspace, strconv.Itoa(i), kustomize.Options{Root: "."})
		var want []byte
		objects, err := krusty.MakeKustomizer(options).Run(plain, fmt.Sprint("/", i))
		if err == nil {
			want, err = objects.AsYaml()
		}
		if require.Equal(t, err != nil, len(build.Failures) > 0, "%v\n%s", err, input); err == nil {
			require.Equal(t, string(want), build.Output.Raw(), input)
			built++
		}
	}
	require.Greater(t, built, rounds/2)
}
