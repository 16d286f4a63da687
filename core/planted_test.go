package core_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"leadline/core"
)

// mistake changes one line of a correct file. It applies to the lines that match.
type mistake struct {
	name, files, line, becomes string
	// block is set where the lines under the changed one go too.
	block bool
	// undone is set where a fix must be offered, and must give the output that the correct files give.
	undone bool
}

var mistakes = []mistake{
	{name: "swapped letters", files: "prod", line: `^( *\w\w)([a-d])([e-z])(\w{3,}:)`, becomes: "$1$3$2$4", undone: true},
	{name: "dropped letter", files: "prod", line: `^( *(?:replica|pull|listen|class|sever|strat|timet|succe))\w(\w+:)`, becomes: "$1$2", undone: true},
	{name: "snake case", files: "prod", line: `^( *(?:replica|listen|class))([A-Z])`, becomes: "${1}_$2", undone: true},
	{name: "string for a map", files: "prod", line: `^( *(?:image|service|ingress|logging|eviction|runner|history|nodeSelector|security)):$`, becomes: "$1: standard", block: true},
	{name: "string for a list", files: "prod", line: `^( *(?:hosts|arguments)):$`, becomes: "$1: standard", block: true},
	{name: "word for a number", files: "prod", line: `^( *\w+): \d+$`, becomes: "$1: many"},
	{name: "unquoted version", files: "prod", line: `"(\d+\.\d*0)"`, becomes: "$1", undone: true},
	{name: "tab", files: "prod", line: `^  (\w+: )`, becomes: "\t$1", undone: true},
	{name: "non-breaking space", files: "prod", line: `^( *\w+): (\w)`, becomes: "$1:\u00a0$2", undone: true},
	{name: "shallow block", files: "templates", line: `nindent (4|8|12) }}$`, becomes: "nindent 2 }}", undone: true},
	{name: "indent for nindent", files: "templates", line: `nindent`, becomes: "indent", undone: true},
	{name: "no toYaml", files: "templates", line: `\{\{- toYaml (\S+) \| nindent \d+ }}`, becomes: "{{ $1 }}", undone: true},
	{name: "dash after a colon", files: "templates", line: `^( +\w+): \{\{ `, becomes: "$1: {{- ", undone: true},
	{name: "dot for the context", files: "templates", line: `\$(\.Values|\.Release)`, becomes: "$1", undone: true},
	{name: "item for the context", files: "templates", line: `" \$ }}`, becomes: `" . }}`, undone: true},
	{name: "misspelt read", files: "templates", line: `(\.Values\.(?:image|logging|history|service)\.\w)(\w)(\w)`, becomes: "$1$3$2", undone: true},
	{name: "misspelt function", files: "templates", line: `\| quote`, becomes: "| qoute", undone: true},
	{name: "unquoted number", files: "templates", line: `(Port) \| quote`, becomes: "$1", undone: true},
}

// plant returns the file with the mistake on one of the lines that can take it, and that line's number.
func (m mistake) plant(random *rand.Rand, file txtar.File) (text string, number int) {
	pattern, lines := regexp.MustCompile(m.line), strings.Split(string(file.Data), "\n")
	for _, index := range random.Perm(len(lines)) {
		changed := pattern.ReplaceAllString(lines[index], m.becomes)
		if changed == lines[index] || !strings.Contains(file.Name, m.files) || strings.HasSuffix(file.Name, ".tpl") {
			continue
		}
		end, margin := index+1, lines[index][:len(lines[index])-len(strings.TrimLeft(lines[index], " "))]
		for m.block && strings.HasPrefix(lines[end], margin+" ") {
			end++
		}
		return strings.Join(slices.Replace(lines, index, end, changed), "\n"), index + 1
	}
	return "", 0
}

// The forms in which people save a file. Helm 3 reads them all.
var forms = map[string]func(string) string{
	"plain":           func(text string) string { return text },
	"crlf":            func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"byte-order mark": func(text string) string { return "\ufeff" + text },
	"no last newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"utf-16": func(text string) string {
		data := []byte{0xff, 0xfe}
		for _, unit := range utf16.Encode([]rune(strings.ReplaceAll(text, "\n", "\r\n"))) {
			data = append(data, byte(unit), byte(unit>>8))
		}
		return string(data)
	},
}

func TestPlantedMistakesAreFoundAndFixed(t *testing.T) {
	const rounds = 4
	planted := map[string]int{}
	for _, s := range scenarios(t) {
		if !strings.Contains(s.path, "testdata/charts/") {
			continue
		}
		s.request.HelmVersion = "3"
		for seed := range uint64(rounds) {
			random := rand.New(rand.NewPCG(seed, 4))
			for _, m := range mistakes {
				for _, file := range s.inputs() {
					text, line := m.plant(random, file)
					if line == 0 {
						continue
					}
					form := "plain"
					if m.files == "prod" {
						form = []string{"plain", "crlf", "byte-order mark", "no last newline", "utf-16"}[random.IntN(len(forms))]
					}
					planted[m.name]++
					t.Run(fmt.Sprintf("%s in %s:%d, %s", m.name, file.Name, line, form), func(t *testing.T) { m.verify(t, s, file, text, line, forms[form]) })
				}
			}
		}
	}
	assert.Len(t, planted, len(mistakes), "every kind of mistake is planted somewhere")
}

func (m mistake) verify(t *testing.T, s *scenario, file txtar.File, text string, line int, save func(string) string) {
	engine := s.engine(t)
	correct := objectsOf(t, engine, s.request)
	engine.Write(file.Name, []byte(save(text)))
	report, err := engine.Check(s.request)
	require.NoError(t, err)
	findings := slices.DeleteFunc(report.Findings, func(found core.Finding) bool { return found.Severity == "info" })
	require.Len(t, findings, 1, describe(report))
	assert.Equal(t, fmt.Sprint(file.Name, line), fmt.Sprint(findings[0].Cause.File, findings[0].Cause.Line), describe(report))
	if findings[0].Fix == nil {
		assert.False(t, m.undone, "no fix for:\n%s", describe(report))
		return
	}

	repair, err := engine.Fix(s.request)
	require.NoError(t, err)
	assert.Empty(t, repair.Report.Findings, "the fix leaves a clean result")
	require.Len(t, repair.Changes, 1)
	engine.Write(file.Name, repair.Changes[0].After)
	if m.undone {
		assert.Equal(t, correct, objectsOf(t, engine, s.request))
	}
	if m.undone && m.files == "prod" {
		assert.Equal(t, save(string(file.Data)), string(repair.Changes[0].After), "the fix keeps comments, encoding and line ends")
	}
}

func objectsOf(t *testing.T, engine *core.Engine, request core.Request) []any {
	rendering, err := engine.Render(request)
	require.NoError(t, err)
	objects, err := rendering.Objects()
	require.NoError(t, err)
	require.NotEmpty(t, objects)
	return objects
}

func TestUTF16ValuesUnderHelm4(t *testing.T) {
	s := chartScenario(t, "shop")
	engine := s.engine(t)
	plain, err := engine.Read("prod.yaml")
	require.NoError(t, err)
	engine.Write("prod.yaml", []byte(forms["utf-16"](string(plain))))

	repair, err := engine.Fix(s.request)
	require.NoError(t, err)
	require.Len(t, repair.Fixed, 1)
	assert.Equal(t, "file-encoding", repair.Fixed[0].Rule)
	assert.Equal(t, forms["crlf"](string(plain)), string(repair.Changes[0].After))
	assert.Empty(t, repair.Report.Findings)
}

func chartScenario(t *testing.T, name string) *scenario {
	all := scenarios(t)
	return all[slices.IndexFunc(all, func(s *scenario) bool {
		return strings.HasSuffix(s.path, name+".txtar") && strings.Contains(s.path, "charts")
	})]
}
