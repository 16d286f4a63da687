package tmpl_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"
	"github.com/stretchr/testify/require"

	"leadline/core/internal/source"
	"leadline/core/internal/tmpl"
)

type table map[string]any

func (t table) AsMap() map[string]any { return t }

type release struct {
	Name    string
	Version version
	Tags    []string
	Next    *release
	hidden  int
}

type version struct{ Major, Minor int }

func (v *version) String() string { return fmt.Sprintf("v%d.%d", v.Major, v.Minor) }

func methods(receiver any, name string) any {
	if v, is := receiver.(*version); is && name == "String" {
		return v.String
	}
	if t, is := receiver.(table); is && name == "AsMap" {
		return t.AsMap
	}
	return nil
}

var library = tmpl.NewLibrary(tmpl.Dialect{Funcs: tmpl.Sprig(), Nested: true, Method: methods})

// generator makes templates that are often wrong, since errors must agree too.
type generator struct {
	*rand.Rand
	variables []string
	loops     int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

var keys = []string{"a", "b", "c", "list", "text", "none"}

func (g *generator) data(depth int) any {
	switch kind := g.IntN(10); {
	case kind < 4 && depth > 0:
		entries := map[string]any{}
		for range g.IntN(5) {
			entries[g.pick(keys...)] = g.data(depth - 1)
		}
		return entries
	case kind < 6 && depth > 0:
		items := []any{}
		for range g.IntN(4) {
			items = append(items, g.data(depth-1))
		}
		return items
	}
	scalars := []any{nil, true, false, "", "word", "two\nlines", "{{ .b }}", "{{ .a.b.c }}", "{{", 0.0, 1.5, 1e6, int64(3), 2}
	return scalars[g.IntN(len(scalars))]
}

func (g *generator) context() map[string]any {
	return map[string]any{
		"a": g.data(3), "b": g.data(3), "c": table{"a": g.data(2), "b": g.data(2)},
		"list": []any{g.data(2), g.data(1)}, "text": "some text", "none": nil,
		"labels":  map[string]string{"a": "x"},
		"release": &release{Name: "web", Version: version{1, 2}, Tags: []string{"p", "q"}, hidden: 1},
		"time":    time.Unix(86400, 0).UTC(),
	}
}

func (g *generator) fields() string {
	if g.IntN(8) == 0 {
		return g.pick(".labels.a", ".labels.z", ".labels", ".release.Name", ".release.Version", ".release.Version.String",
			".release.Tags", ".release.Next.Name", ".release.hidden", ".release.Nope", ".time.Year", ".time.Date", ".c.AsMap.a")
	}
	var text strings.Builder
	for range 1 + g.IntN(3)*g.IntN(2) {
		text.WriteString("." + g.pick(keys...))
	}
	return text.String()
}

func (g *generator) operand(depth int) string {
	switch kind := g.IntN(12); {
	case kind < 4:
		return g.fields()
	case kind < 5:
		return g.pick(g.variables...) + g.pick("", "", g.fields())
	case kind < 8 && depth > 0:
		return "(" + g.pipeline(depth-1) + ")" + g.pick("", "", "", g.fields())
	}
	return g.pick(".", `"a"`, `"b"`, `""`, "`x y`", "0", "1", "2", "-1", "1.0", "2.5", "0x10", "'a'", "true", "false", "nil", "list", "dict")
}

var arities = []struct {
	names string
	count int
}{
	{"not len quote toString upper trim empty toJson first keys int kindOf typeOf print until html b64enc deepCopy values fromJson compact", 1},
	{"and or eq ne lt le gt ge index default hasKey get nindent trunc join add append merge mergeOverwrite kindIs dict list concat has pick omit slice call coalesce", 2},
	{"and or eq index ternary replace dig cat", 3},
}

func (g *generator) command(depth int, piped bool) string {
	words, count := []string{g.operand(depth)}, 0
	switch kind := g.IntN(12); {
	case kind == 0:
		words, count = []string{g.pick(`include "inner"`, `include "inner"`, `include "absent"`, "tpl "+g.fields(), `printf "%v %s"`, `$.time.Format`)}, 1
	case piped && kind < 11 || kind < 7:
		group := arities[g.IntN(len(arities))]
		words, count = []string{g.pick(strings.Fields(group.names)...)}, group.count
	}
	if piped {
		count--
	}
	if g.IntN(25) == 0 {
		count++
	}
	for range max(count, 0) {
		words = append(words, g.operand(depth))
	}
	return strings.Join(words, " ")
}

func (g *generator) pipeline(depth int) string {
	commands := []string{g.command(depth, false)}
	for g.IntN(4) == 0 {
		commands = append(commands, g.command(depth, true))
	}
	return strings.Join(commands, " | ")
}

func (g *generator) action(text string) string {
	return g.pick("{{ ", "{{- ", "{{") + text + g.pick(" }}", " -}}", "}}")
}

func (g *generator) block(depth int) string {
	defer func(known []string) { g.variables = known }(g.variables)
	var text strings.Builder
	for range 1 + g.IntN(3) {
		text.WriteString(g.pick("", "x ", "\n  y: ") + g.statement(depth))
	}
	return text.String()
}

func (g *generator) statement(depth int) string {
	switch kind := g.IntN(12); {
	case kind < 2:
		name := g.pick("$x", "$y")
		text := g.action(name + g.pick(" := ", " := ", " = ") + g.pipeline(1))
		g.variables = append(g.variables, name)
		return text
	case kind < 4 && depth > 0:
		otherwise := g.pick("", g.action("else")+g.block(depth-1))
		return g.action(g.pick("if ", "with ", "with $w := ")+g.pipeline(1)) + g.block(depth-1) + otherwise + g.action("end")
	case kind < 6 && depth > 0:
		head := g.action("range " + g.pick("", "$x := ", "$y, $x := ", "$x = ", "$x, $y = ") + g.pick(".list", ".c", "3", g.pipeline(1)))
		otherwise := g.pick("", g.action("else")+g.block(depth-1))
		g.loops++
		defer func() { g.loops-- }()
		return head + g.block(depth-1) + otherwise + g.action("end")
	case kind == 6 && g.loops > 0:
		return g.action("if "+g.operand(0)) + g.action(g.pick("break", "continue")) + g.action("end")
	case kind == 7:
		return g.action(`template "inner" ` + g.pick("", ".", g.operand(1)))
	}
	return g.action(g.pipeline(2))
}

// reference runs text/template with an include and a tpl that behave as Helm's.
// sprigs has the originals of the functions that tmpl replaces.
var sprigs = sprig.GenericFuncMap()

func reference(text, missingKey string, data any) (string, error) {
	root := template.New("gotpl").Option("missingkey=" + missingKey)
	run := func(t *template.Template, name string, data any) (string, error) {
		var output strings.Builder
		err := t.ExecuteTemplate(&output, name, data)
		return output.String(), err
	}
	root.Funcs(template.FuncMap(tmpl.Sprig())).Funcs(template.FuncMap{
		"append": sprigs["append"], "merge": sprigs["merge"], "mergeOverwrite": sprigs["mergeOverwrite"],
		"include": func(name string, data any) (string, error) { return run(root, name, data) },
		"tpl": func(text string, data any) (string, error) {
			parsed, err := template.Must(root.Clone()).New("gotpl").Parse(text)
			if err != nil {
				return "", fmt.Errorf("cannot parse template %q: %w", text, err)
			}
			output, err := run(parsed, "gotpl", data)
			if err != nil {
				return "", fmt.Errorf("error during tpl function execution for %q: %w", text, err)
			}
			return strings.ReplaceAll(output, "<no value>", ""), nil
		},
	})
	if _, err := root.New("file").Parse(text); err != nil {
		return "", err
	}
	return run(root, "file", data)
}

func evaluate(text string, options tmpl.Options, data any) (*tmpl.Run, tmpl.Output) {
	set := tmpl.NewSet(library)
	if err := set.Add("file", library.Parse(source.NewFile("file", text, source.Argument))); err != nil {
		return nil, tmpl.Output{Err: err}
	}
	run := tmpl.NewRun(set, options)
	run.Mark(data, nil)
	return run, run.Execute("file", data)
}

func TestAgreesWithTextTemplate(t *testing.T) {
	const seeds = 12000
	succeeded := 0
	for seed := range uint64(seeds) {
		fresh := func() *generator { return &generator{Rand: rand.New(rand.NewPCG(seed, 1)), variables: []string{"$"}} }
		g := fresh()
		text := g.block(2) + `{{ define "inner" }}<{{ .a }}{{ if .b }}{{ $.b }}{{ end }}>{{ end }}`
		mode := g.IntN(5) % 3

		_, got := evaluate(text, tmpl.Options{MissingKey: tmpl.MissingKeyMode(mode), Trace: seed%2 == 0}, fresh().context())
		if got.Err != nil && got.Err.Kind == tmpl.Limit {
			continue // merge made a map that holds itself, and text/template would crash on it
		}
		want, err := reference(text, []string{"default", "zero", "error"}[mode], fresh().context())
		if strings.Contains(want+fmt.Sprint(err), "0x") {
			continue // addresses differ
		}
		if err != nil {
			require.NotNil(t, got.Err, "seed %d: %s\nwant %v", seed, text, err)
			require.Equal(t, err.Error(), got.Err.Error(), "seed %d: %s", seed, text)
			require.False(t, got.Err.Span().IsZero(), "seed %d: %s", seed, text)
			continue
		}
		require.Nil(t, got.Err, "seed %d: %s", seed, text)
		require.Equal(t, want, got.Text, "seed %d: %s", seed, text)
		if got.Trace != nil && got.Text != "" {
			require.NotEmpty(t, got.Trace.Whole(), "seed %d: %s", seed, text)
			got.Trace.Sources()
		}
		succeeded++
	}
	require.Greater(t, succeeded, seeds/10, "the generator should make enough templates that run")
}
