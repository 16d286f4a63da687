package identify

import (
	"slices"
	"strings"
)

// Role says why a passage of a pasted text is no file.
type Role string

// The roles of passages.
const (
	Prose    Role = "prose"
	Error    Role = "error"
	Shell    Role = "command"
	Output   Role = "output"
	Fragment Role = "fragment"
)

// Passage is a stretch of a pasted text. One with no Role is code.
type Passage struct {
	Role Role
	Text string

	// caption is the line that introduces code, and heading the one before that.
	caption, heading string
	// margin is how far it was indented.
	margin int
	fenced bool
	// foreign is set in a fence for another language, or after a command that prints no file.
	foreign bool
}

type block struct {
	lines    []string
	fenced   bool
	language string
}

var (
	quoteMarks = pattern(`(?m)^(?:> ?)+`)
	// A chat puts this mark at the end of a message's last line, which may be code.
	editMark      = pattern(`(?m)((?:: .*|\}\}|^ *- .*)) \(edited\)$`)
	htmlComments  = pattern(`(?ms)^<!--.*?-->`)
	otherLanguage = pattern(`^(?:diff|patch|hcl|terraform|tf|python|py|java|dockerfile|toml|ini|logs?|nginx)\b`)
	printsFile    = pattern(`\b(?:cat|tee|less|more|bat|type|head|tail|vim?|nano) |<<|get values`)
)

// passagesOf cuts a text into code, prose, errors and commands.
func passagesOf(text string) []Passage {
	var all []Passage
	var caption, heading string
	// Issue forms hold examples in comments, which their readers never see.
	text = editMark().ReplaceAllString(quoteMarks().ReplaceAllString(text, ""), "$1\n(edited)")
	if strings.Contains(text, "```") {
		text = htmlComments().ReplaceAllString(text, "")
	}
	blocks := blocksOf(text)
	for _, b := range blocks {
		dropLineNumbers(b.lines)
		looks, afterCommand := sortLines(b.lines, b.fenced), false
		if b.fenced && fileNameIn(b.language, "") != "" {
			caption, heading = fileNameIn(b.language, ""), caption
		}
		if (b.fenced || len(blocks) == 1) && isWhole(b, caption) {
			looks = slices.Repeat([]look{codeLine}, len(looks))
		}
		for start, end := 0, 0; start < len(looks); start = end {
			for end++; end < len(looks) && continues(looks[start], looks[end], b.lines[end-1], b.lines[end]); {
				end++
			}
			body := strings.Join(b.lines[start:end], "")
			role := map[look]Role{proseLine: Prose, errorLine: Error, commandLine: Shell}[looks[start]]
			switch {
			case strings.TrimSpace(body) == "":
			case looks[start] == codeLine:
				foreign := afterCommand || otherLanguage().MatchString(b.language)
				all = append(all, Passage{Text: dedent(body), margin: len(marginOf(body)), caption: caption, heading: heading, fenced: b.fenced, foreign: foreign})
				caption, heading = "", ""
			default:
				if role == Prose && b.fenced {
					role = Output
				}
				all = append(all, Passage{Role: role, Text: strings.TrimSpace(body)})
				caption, heading = lastTwo(b.lines[start:end], caption, heading)
				afterCommand = role == Shell && !printsFile().MatchString(caption) || afterCommand && role != Shell && role != Prose && onlyName(caption) == ""
			}
		}
	}
	return all
}

// lastTwo gives the last line with words, and the one before it. It starts from those of the text above.
func lastTwo(lines []string, last, before string) (string, string) {
	for _, line := range lines {
		if line = strings.TrimSpace(tags().ReplaceAllString(line, " ")); strings.Trim(line, "-=#* ") != "" {
			last, before = line, last
		}
	}
	return last, before
}

var tags = pattern(`</?[a-z]+>`)

func continues(first, next look, previous, line string) bool {
	if first == errorLine {
		return next == errorLine && continuesError(previous, line)
	}
	return next == first || first == proseLine && next == blankLine
}

// isWhole reports whether a block is one file from end to end: nothing in it is surely something else, or it is named as
// a file that is not YAML.
func isWhole(b block, caption string) bool {
	looks := firstLooks(b.lines)
	if slices.Contains(looks, commandLine) || slices.Contains(looks, errorLine) {
		return false
	}
	isNamed := b.fenced && onlyName(caption) != ""
	return b.fenced && dataNameIn(caption) != "" ||
		!slices.Contains(looks, proseLine) && (isNamed || slices.Contains(looks, codeLine) || slices.Contains(looks, likelyCode))
}

// blocksOf cuts a text at the fences of Markdown, also where a chat has them on the first and last lines of the code.
func blocksOf(text string) []block {
	blocks, fence := []block{{}}, ""
	add := func(line string) {
		last := &blocks[len(blocks)-1]
		last.lines = append(last.lines, strings.TrimSuffix(line, "\n")+"\n")
	}
	inScalar := false
	lines := slices.Collect(strings.Lines(text))
	for at := range lines {
		isSelection := fence == "" && !inScalar && widenBackticks(lines[at:])
		line := lines[at]
		content := strings.TrimSpace(line)
		if fence == "" {
			// A README in a ConfigMap has fences too.
			inScalar = inScalar && (content == "" || indentOf(line) > 0) || opensScalar(content)
			before, marks, rest := cutFence(line)
			if marks == "" || inScalar || strings.TrimSpace(before) != "" && (indentOf(line) > 0 || content[0] == '#') {
				add(line)
				continue
			}
			add(before)
			blocks, fence = append(blocks, block{fenced: true}), marks
			if (!isSelection || bareWord().MatchString(rest)) && !containsAny(rest, ": ", ":\n", "{{", "# ", "$ ", " -", marks) {
				blocks[len(blocks)-1].language = strings.TrimSpace(rest)
				continue
			}
			line = rest
		}
		before, marks, rest := cutFence(line)
		if !strings.HasPrefix(marks, fence) {
			add(line)
			continue
		}
		if strings.TrimSpace(before) != "" {
			add(before)
		}
		blocks, fence = append(blocks, block{}), ""
		add(rest)
	}
	return blocks
}

var (
	fenceMarks = pattern("`{3,}|^\\s*~{3,}")
	bareWord   = pattern(`^\w*\s*$`)
)

func cutFence(line string) (before, marks, after string) {
	if !containsAny(line, "```", "~~~") {
		return line, "", ""
	}
	at := fenceMarks().FindStringIndex(line)
	if at == nil {
		return line, "", ""
	}
	return line[:at[0]], strings.TrimSpace(line[at[0]:at[1]]), line[at[1]:]
}

func opensScalar(content string) bool {
	_, value := entry(content)
	return strings.IndexAny(value, "|>") == 0 && strings.Trim(value, "|>+-0123456789") == "" && value != content
}

// marginOf gives the indentation that all lines share.
func marginOf(text string) string {
	margin, first := "", true
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if first {
			margin, first = line[:len(line)-len(strings.TrimLeft(line, " \t"))], false
		}
		for !strings.HasPrefix(line, margin) {
			margin = margin[:len(margin)-1]
		}
	}
	return margin
}

// dedent takes off the margin, and the blank lines around the text.
func dedent(text string) string {
	var out strings.Builder
	margin := marginOf(text)
	for line := range strings.Lines(text) {
		if out.Len() > 0 || strings.TrimSpace(line) != "" {
			out.WriteString(strings.TrimPrefix(line, margin))
		}
	}
	return strings.TrimRight(out.String(), " \t\n") + "\n"
}

// commentOutElisions keeps a "..." that stands for other lines from being the first mistake. In a block scalar it is
// text, and as the last line or before "---" it is YAML's own.
func commentOutElisions(text string) string {
	lines := slices.Collect(strings.Lines(text))
	scalar := -1
	for i, line := range lines {
		content, indent := strings.TrimSpace(line), indentOf(line)
		switch {
		case content == "" || scalar >= 0 && indent > scalar:
		case isElision(content) && (line != "...\n" || i+1 < len(lines) && !strings.HasPrefix(lines[i+1], "---")):
			lines[i] = strings.Replace(line, content, "# "+content, 1)
		case opensScalar(content):
			scalar = indent
		default:
			scalar = -1
		}
	}
	return strings.Join(lines, "")
}
