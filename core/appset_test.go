package core_test

import (
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// slip changes one line of a file as a hurried person might.
func slip(random *rand.Rand, text string) string {
	lines := strings.Split(text, "\n")
	at := random.IntN(len(lines))
	line := lines[at]
	key, _, _ := strings.Cut(line, ":")
	column := random.IntN(len(line) + 1)
	insertions := []string{"{{", "}}", ".", "-", " | ", "'", "*", "/", "$", "(", "[0]", "é", "{{ . }}", "{{}}", "{{ end }}"}
	values := []string{"", " {}", " []", " null", " 1", " ''", " [null]", " {a: b}", " '{{ .a.b }}'", " '{{a}}'", " |"}
	switch random.IntN(7) {
	case 0:
		lines = slices.Delete(lines, at, at+1)
	case 1:
		lines[at] = "  " + line
	case 2:
		lines[at] = strings.TrimPrefix(line, "  ")
	case 3:
		lines[at] = line[:column] + line[min(column+1, len(line)):]
	case 4:
		lines[at] = line[:column] + insertions[random.IntN(len(insertions))] + line[column:]
	case 5:
		lines[at] = key + ":" + values[random.IntN(len(values))]
	default:
		lines = slices.Insert(lines, at, line)
	}
	return strings.Join(lines, "\n")
}

// Whatever is done to an ApplicationSet, each request answers, each finding has a place, and check is not silent
// where render fails. SLIPS sets the number of tries for each scenario.
func TestSlipsInApplicationSets(t *testing.T) {
	tries, _ := strconv.Atoi(os.Getenv("SLIPS"))
	for _, s := range scenarios(t) {
		if !strings.Contains(s.path, "appset") {
			continue
		}
		random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(filepath.Base(s.path)))), 1))
		for range max(tries, 3) {
			engine, file := s.engine(t), s.inputs()[random.IntN(2)*random.IntN(len(s.inputs()))]
			text := slip(random, string(file.Data))
			engine.Write(file.Name, []byte(text))
			request := s.request
			request.Targets = request.Targets[:1]
			t.Run("", func(t *testing.T) {
				require.NotPanics(t, func() {
					report, err := engine.Check(request)
					require.NoError(t, err)
					for _, found := range report.Findings {
						require.NotEmpty(t, found.Cause.File, "%s\n%s", found.Message, text)
						require.NotEmpty(t, found.Message, text)
					}
					rendering, err := engine.Render(request)
					require.NoError(t, err)
					if len(rendering.Findings) > 0 && len(report.Unchecked) == 0 {
						require.NotEmpty(t, report.Findings, text)
					}
					_, err = engine.Values(request)
					require.NoError(t, err)
					_, err = engine.Migrate(request)
					require.NoError(t, err)
				}, text)
			})
		}
	}
}
