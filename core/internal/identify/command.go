package identify

import (
	"slices"
	"strings"
	"unicode"
)

// Command holds the flags of a helm command by their long names. The release's name counts as --name-template.
type Command map[string][]string

// Last returns the value that a flag ends up with.
func (c Command) Last(flag string) string {
	if values := c[flag]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// On reports whether a switch is given.
func (c Command) On(flag string) bool { return c.Last(flag) == "true" }

// commandIn finds "helm template ..." as Argo CD quotes it in an error, or as somebody typed it.
func commandIn(text string) Command {
	if _, quoted, found := strings.Cut(text, "`helm template "); found && !strings.HasPrefix(strings.TrimSpace(text), "#") {
		line, _, _ := strings.Cut(quoted, "`")
		if command := parseCommand(line); command["--name-template"] != nil {
			return command
		}
	}
	line, _, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(text), "\\\n", " "), "\n")
	before, line, found := strings.Cut(line, "helm template ")
	if !found || strings.Trim(before, "$>%` ") != "" && !strings.Contains(line, "--name-template") || strings.Contains(before, "#") {
		return nil
	}
	line, _, _ = strings.Cut(line, " failed exit status")
	return parseCommand(strings.TrimRight(line, "` "))
}

func parseCommand(line string) Command {
	long := map[string]string{"-n": "--namespace", "-a": "--api-versions", "-f": "--values", "-s": "--show-only"}
	withValue := []string{
		"--name-template", "--namespace", "--kube-version", "--api-versions", "--values", "--show-only", "--version", "--repo",
		"--set", "--set-string", "--set-json", "--set-literal", "--set-file", "--output-dir", "--post-renderer",
	}
	command := Command{}
	var positional []string
	for rest := words(line); len(rest) > 0 && rest[0] != "|" && rest[0] != ">"; rest = rest[1:] {
		flag, value, joined := strings.Cut(rest[0], "=")
		if long[flag] != "" {
			flag = long[flag]
		}
		switch {
		case !strings.HasPrefix(flag, "-"):
			positional = append(positional, rest[0])
			continue
		case joined:
		case slices.Contains(withValue, flag) && len(rest) > 1:
			value, rest = rest[1], rest[1:]
		default:
			value = "true"
		}
		if flag == "--api-versions" {
			command[flag] = append(command[flag], strings.Split(value, ",")...)
		} else {
			command[flag] = append(command[flag], value)
		}
	}
	if len(positional) == 2 && command["--name-template"] == nil {
		command["--name-template"] = positional[:1]
	}
	return command
}

// words splits a command line at the spaces that are outside quotes.
func words(line string) []string {
	var all []string
	var word strings.Builder
	var quote rune
	for _, char := range line + " " {
		switch {
		case char == quote:
			quote = 0
		case quote == 0 && (char == '"' || char == '\''):
			quote = char
		case quote != 0 || !unicode.IsSpace(char):
			word.WriteRune(char)
		case word.Len() > 0:
			all = append(all, word.String())
			word.Reset()
		}
	}
	return all
}
