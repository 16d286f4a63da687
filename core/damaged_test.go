package core_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var scraps = []string{
	"\n", " ", "  ", "\t", ":", ": ", "- ", "-", "|", "#", "\"", "'", "[", "]", "{", "}", "{{", "}}", "{{ . }}", "{{- end }}", "---\n",
	"&a ", "*a", "<<: ", "null", "!!str ", "? ", "é", "\u00a0", "\r\n", ".", "$", "(", ")", "0", "{{ .Values }}", "{{ toYaml . }}",
	" == ", "!", " && ", "[0]", "“", "{ {",
}

// mistype makes a few careless edits, as typing does.
func mistype(random *rand.Rand, text string) string {
	for range 1 + random.IntN(3) {
		lines := strings.SplitAfter(text, "\n")
		at, line := random.IntN(len(text)+1), random.IntN(len(lines))
		switch random.IntN(6) {
		case 0:
			text = text[:at] + text[min(len(text), at+1+random.IntN(6)):]
		case 1:
			text = strings.Join(slices.Delete(lines, line, line+1), "")
		case 2:
			text = strings.Join(slices.Insert(lines, random.IntN(len(lines)), lines[line]), "")
		case 3:
			text = strings.Join(slices.Insert(lines, line, scraps[random.IntN(len(scraps))]), "")
		default:
			text = text[:at] + scraps[random.IntN(len(scraps))] + text[at:]
		}
	}
	return text
}

// TestDamagedInputGetsAReport types at random into every scenario. ROUNDS=n runs it for longer.
func TestDamagedInputGetsAReport(t *testing.T) {
	rounds, err := strconv.Atoi(os.Getenv("ROUNDS"))
	if err != nil {
		rounds = 2
	}
	for index, s := range scenarios(t) {
		files := s.inputs()
		if strings.Contains(s.path, "limit") {
			continue
		}
		for round := range rounds {
			random := rand.New(rand.NewPCG(uint64(index), uint64(round)))
			chosen := files[random.IntN(len(files))]
			text := mistype(random, string(chosen.Data))
			t.Run(fmt.Sprint(s.path, " ", round), func(t *testing.T) {
				defer func() { require.Nil(t, recover(), "%s:\n%s\n%s", chosen.Name, text, debug.Stack()) }()
				engine := s.engine(t)
				engine.Write(chosen.Name, []byte(text))
				report, err := engine.Check(s.request)
				require.NoError(t, err)
				require.NotContains(t, describe(report), "bug in leadline", "%s:\n%s", chosen.Name, text)
				for _, found := range report.Findings {
					require.NotEmpty(t, found.Cause.File, "%s:\n%s\n%s", chosen.Name, text, describe(report))
				}
			})
		}
	}
}
