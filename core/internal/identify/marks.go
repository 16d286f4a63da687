package identify

import (
	"slices"
	"strconv"
	"strings"
)

// widenBackticks makes fences of single backticks around several lines of code, if the first line opens them. The code
// button of an issue's editor puts those around a selection. It reports whether it has.
func widenBackticks(lines []string) bool {
	first, opens := strings.CutPrefix(strings.TrimSpace(lines[0]), "`")
	if !opens || strings.Contains(first, "`") || first != "" && lookOf(first, true, true) > likelyCode {
		return false
	}
	end := 1 + slices.IndexFunc(lines[1:], func(line string) bool { return strings.Contains(line, "`") })
	last, closes := strings.CutSuffix(strings.TrimSpace(lines[end]), "`")
	// A template's raw string starts within an action.
	isFence := end > 0 && closes && !strings.Contains(last, "`") && strings.Count(last, "{{") <= strings.Count(last, "}}")
	if isFence {
		lines[0], lines[end] = strings.Replace(lines[0], "`", "```", 1), strings.Replace(lines[end], "`", "```", 1)
	}
	return isFence
}

var numbered = pattern(`^ *(\d+)(?:\t| *[|│] ?| |$)(.*)`)

// dropLineNumbers takes off the numbers that cat -n, bat or an editor put before the lines of a file.
func dropLineNumbers(lines []string) {
	for start := 0; start < len(lines); start++ {
		// In a block scalar they are the file's own text.
		if opensScalar(strings.TrimSpace(lines[start])) {
			return
		}
		var bare []string
		first, entries := 0, 0
		for _, line := range lines[start:] {
			match := numbered().FindStringSubmatch(strings.TrimSuffix(line, "\n"))
			if match == nil {
				break
			}
			if bare == nil {
				first, _ = strconv.Atoi(match[1])
			}
			if match[1] != strconv.Itoa(first+len(bare)) {
				break
			}
			if bare = append(bare, match[2]+"\n"); keyed().MatchString(strings.TrimSpace(match[2])) {
				entries++
			}
		}
		if len(bare) > 2 && entries > 1 {
			copy(lines[start:], bare)
		}
		start += max(0, len(bare)-1)
	}
}
