package core_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func sourceScenarios(t *testing.T) []*scenario {
	return slices.DeleteFunc(scenarios(t), func(s *scenario) bool {
		area := filepath.Base(filepath.Dir(s.path))
		return area != "application" && area != "kustomize"
	})
}

// reshape spoils one line, mostly so that the text is still YAML and has another shape.
func reshape(random *rand.Rand, text string) string {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	at := random.IntN(len(lines))
	key, _, _ := strings.Cut(lines[at], ": ")
	values := []string{"", "null", "[]", "{}", "7", "true", `""`, "[a]", "[null]", "{a: b}", "[{}]", "*", "'*'", "$", "/", "../..", "|", "a b", "*gone"}
	switch random.IntN(7) {
	case 0:
		lines = slices.Delete(lines, at, at+1)
	case 1:
		lines = lines[:at]
	case 2:
		lines[at] = "  " + lines[at]
	case 3:
		lines[at] = strings.TrimPrefix(lines[at], "  ")
	case 4:
		lines[at] = lines[at][:random.IntN(len(lines[at])+1)]
	default:
		lines[at] = strings.TrimSuffix(key, ":") + ": " + values[random.IntN(len(values))]
	}
	return strings.Join(lines, "\n") + "\n"
}

// ROUNDS=n damages each scenario more often.
func TestDamagedSourcesGetFindingsWithPlaces(t *testing.T) {
	rounds, _ := strconv.Atoi(os.Getenv("ROUNDS"))
	for i, s := range sourceScenarios(t) {
		t.Run(s.path, func(t *testing.T) {
			t.Parallel()
			random, engine := rand.New(rand.NewPCG(uint64(i), uint64(rounds))), s.engine(t)
			for range max(2, rounds) {
				file := s.inputs()[random.IntN(len(s.inputs()))]
				if strings.Contains(file.Name, "!/") {
					continue
				}
				damaged := reshape(random, string(file.Data))
				about := fmt.Sprintf("%s:\n%s", file.Name, damaged)
				engine.Write(file.Name, []byte(damaged))
				assert.NotPanics(t, func() {
					report, err := engine.Check(s.request)
					require.NoError(t, err, about)
					assert.NotContains(t, describe(report), "bug in leadline", about)
					for _, found := range report.Findings {
						assert.NotEmpty(t, found.Cause.File, "%s\n%s", found.Message, about)
						assert.NotRegexp(t, `panic|%!|interface \{|types\.|resid\.`, found.Message, about)
					}
				}, about)
				engine.Write(file.Name, file.Data)
			}
		})
	}
}

func TestSourcesAreReadAsWindowsSavesThem(t *testing.T) {
	for _, s := range sourceScenarios(t) {
		t.Run(s.path, func(t *testing.T) {
			t.Parallel()
			engine := s.engine(t)
			for _, file := range s.inputs() {
				if strings.HasSuffix(file.Name, ".yaml") && !strings.Contains(file.Name, "!/") {
					engine.Write(file.Name, []byte("\ufeff"+strings.ReplaceAll(string(file.Data), "\n", "\r\n")))
				}
			}
			report, err := engine.Check(s.request)
			require.NoError(t, err)
			assert.Equal(t, s.expected, causes(report), describe(report))
		})
	}
}
