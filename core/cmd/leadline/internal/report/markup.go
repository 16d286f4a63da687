package report

import (
	"regexp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

const (
	// longestProse is how many characters of a message or a name a comment shows.
	longestProse = 1000
	// longestBlock is how many lines of a block it shows.
	longestBlock = 20
)

var (
	backticks = regexp.MustCompile("`+")
	// A word runs on through the spaces of what stands in backticks.
	word        = regexp.MustCompile("(?:`[^`]+`|\\S)+")
	punctuation = regexp.MustCompile(`^([("']*)(.*?)((?:'s)?[)"'.,;:?!]*)$`)
	ordinary    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\pL+([-']\pL+)*|\d{1,6}([.,]\d+)*|…|)$`) })
	quoted      = regexp.MustCompile("^`([^`]+)`$")
)

// prose makes a message into one line of Markdown. A backslash does not keep a forge from acting on @name, #12, a URL or
// a commit's hash, so all but ordinary words and numbers become code.
func prose(text string) string {
	return word.ReplaceAllStringFunc(oneLine(text), func(text string) string {
		parts := punctuation.FindStringSubmatch(text)
		if ordinary().MatchString(parts[2]) {
			return text
		}
		return parts[1] + span(quoted.ReplaceAllString(parts[2], "$1")) + parts[3]
	})
}

func code(text string) string { return span(oneLine(text)) }

func oneLine(text string) string {
	return ansi.Truncate(Harmless(strings.ReplaceAll(text, "\n", " ")), longestProse, "…")
}

func span(text string) string {
	if text == "" || strings.Contains(text, "`") || text[0] == ' ' && strings.Trim(text, " ") != "" {
		text = " " + text + " "
	}
	marks := marksAround(text, 1)
	return marks + text + marks
}

// marksAround gives a run of backticks that the text cannot end.
func marksAround(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// fenced makes a block of harmless lines. Each must start with a mark or a space of ours: GitLab obeys a line of a
// comment that starts with a slash, and GitHub Actions a line of a log that starts with two colons.
func fenced(language string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	if more := len(lines) - longestBlock; more > 1 {
		lines = append(lines[:longestBlock:longestBlock], "  … and "+count(more, "more line", "more lines"))
	}
	text := strings.Join(lines, "\n")
	marks := marksAround(text, 3)
	return marks + language + "\n" + text + "\n" + marks + "\n\n"
}

// folded hides blocks behind a title, which must hold nothing of the person's.
func folded(title, blocks string) string {
	return "<details><summary>" + title + "</summary>\n\n" + strings.TrimRight(blocks, "\n") + "\n\n</details>\n\n"
}
