package mask

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// shapes finds the secrets that give themselves away wherever they stand: in a URL, a connection string, a command
// line, a comment or an error message.
func shapes(text string) []stretch {
	var found []stretch
	for at := 0; at < len(text); at++ {
		var next stretch
		switch char := text[at]; {
		case char == '@':
			next = userInfo(text, at)
		case char == '=' || char == ':':
			next = assigned(text, at)
		case char == '-' && strings.HasPrefix(text[at:], "-----BEGIN "):
			found = append(found, privateKey(text, at)...)
		case char == '-' && strings.HasPrefix(text[at:], "--") && (at == 0 || text[at-1] != '-'):
			next = option(text, at)
		case isAlnum(char) && (at == 0 || !isAlnum(text[at-1])):
			next = token(text, at)
		}
		if next.start < next.end && (place{secrecy: named}).hides(text[next.start:next.end]) {
			if parts := outsideActions(text, next); len(parts) == 1 && parts[0] == next && !isPlaceholder(text[next.start:next.end]) {
				found, at = append(found, next), max(at, next.end-1)
			}
		}
	}
	return found
}

// isPlaceholder knows %s, $NAME and <name>, and a piece of a template action.
func isPlaceholder(text string) bool {
	return len(text) == 2 && text[0] == '%' || text[0] == '$' && strings.ToUpper(text) == text || text[0] == '<' ||
		strings.HasPrefix(text, "{{") || strings.HasSuffix(text, "}}") || strings.Trim(text, "*") == ""
}

// longestName bounds how far back a key or a user name is looked for.
const longestName = 200

// reach returns where the run of bytes from at ends, at the first of stops.
func reach(text string, at int, stops string) int {
	const longestValue = 8 << 10
	text = text[:min(len(text), at+longestValue)]
	if size := strings.IndexAny(text[at:], stops); size >= 0 {
		return at + size
	}
	return len(text)
}

// userInfo finds the password before the @ of scheme://user:password@host or of user:password@tcp(host).
func userInfo(text string, at int) stretch {
	start := max(0, at-2*longestName)
	start += strings.LastIndexAny(text[start:at], " \t\n\"'`") + 1
	if scheme := strings.LastIndex(text[start:at], "://"); scheme >= 0 {
		start += scheme + len("://")
	} else if !strings.HasPrefix(text[at:], "@tcp(") {
		return stretch{}
	}
	user, password, hasPassword := strings.Cut(text[start:at], ":")
	port, _, hasPath := strings.Cut(password, "/")
	const shortestToken = 16
	switch {
	case strings.Contains(user, "/"), hasPath && strings.Trim(port, "0123456789") == "":
		return stretch{} // the @ is in the path, as before a digest
	case hasPassword:
		return stretch{at - len(password), at}
	case len(user) >= shortestToken:
		return stretch{start, at}
	}
	return stretch{}
}

// assigned finds the value after the = or : at an offset, if a password-like name stands before it.
func assigned(text string, at int) stretch {
	end := len(strings.TrimRight(text[:at], `\"'`))
	if text[at] == '=' {
		end = len(strings.TrimRight(text[:end], " "))
	}
	start := end
	for start > max(0, end-longestName) && (isAlnum(text[start-1]) || strings.IndexByte("_-.", text[start-1]) >= 0) {
		start--
	}
	value := len(text) - len(strings.TrimLeft(text[at+1:], ` \`))
	isVariable := strings.HasSuffix(text[:start], "$") || strings.HasSuffix(text[:start], "${")
	if start == end || value == len(text) || isVariable || strings.IndexByte("=/\r\n[{|>", text[value]) >= 0 {
		return stretch{}
	}
	// After a colon and a space comes prose as often as a value: "password: Invalid type". Outlines deal with YAML.
	quoted := text[value] == '"' || text[value] == '\''
	char, _ := utf8.DecodeRuneInString(text[value:])
	isProse := text[at] == ':' && (value > at+1 || !unicode.IsPrint(char)) && !(quoted && end < at) && !inComment(text, start)
	if isProse || (place{}).follow(text[start:end]).secrecy != named || strings.HasSuffix(strings.ToLower(text[start:end]), "secrets") {
		return stretch{}
	}
	return argument(text, value)
}

// argument returns the value that starts at an offset, without its quotes.
func argument(text string, at int) stretch {
	if text[at] == '"' || text[at] == '\'' {
		end := reach(text, at+1, text[at:at+1]+"\n")
		return stretch{at + 1, at + 1 + len(strings.TrimRight(text[at+1:end], "\\\r"))}
	}
	end := reach(text, at, " \t\r\n\"'`&;,")
	return stretch{at, at + len(strings.TrimRight(text[at:end], `]}\`))}
}

// option finds the argument after a flag such as --password, also where it is the next item of a list.
func option(text string, at int) stretch {
	end := reach(text[:min(len(text), at+longestName+1)], at, " \t\r\n\"'`=,")
	if end == len(text) || text[end] == '=' || text[end] == '`' || end-at > longestName || inComment(text, at) {
		return stretch{}
	}
	if !isSecretOption(text[at:end]) {
		return stretch{}
	}
	rest := strings.TrimLeft(strings.TrimLeft(text[end:], `"'`), ", \t")
	if rest != "" && (rest[0] == '\r' || rest[0] == '\n') {
		item, isItem := strings.CutPrefix(strings.TrimLeft(rest, " \t\r\n"), "- ")
		if rest = item; !isItem {
			return stretch{}
		}
	}
	if rest == "" || strings.HasPrefix(strings.TrimLeft(rest, `"'`), "-") {
		return stretch{}
	}
	return argument(text, len(text)-len(rest))
}

func isSecretOption(flag string) bool {
	if !strings.HasPrefix(flag, "--") || strings.ContainsAny(flag, "= ") {
		return false
	}
	secret, _ := judge(flag, "")
	return secret && !strings.HasSuffix(flag, "secrets")
}

// privateKey finds the lines of a PEM block that holds a private key, even if its end is cut off.
func privateKey(text string, at int) []stretch {
	const longestKey = 16 << 10
	text = text[:min(len(text), at+longestKey)]
	label, _, _ := strings.Cut(text[at+len("-----BEGIN "):], "-----")
	if !strings.Contains(label, "PRIVATE KEY") || strings.Contains(label, "\n") {
		return nil
	}
	var lines []stretch
	for at += len("-----BEGIN ") + len(label) + len("-----"); at < len(text); {
		rest := strings.TrimLeft(text[at:], " \t\r\n")
		if at = len(text) - len(rest); strings.HasPrefix(rest, `\n`) {
			at += 2
			continue
		}
		end := base64End(text, at)
		if end == at || strings.HasPrefix(text[end:], ":") {
			break
		}
		lines, at = append(lines, stretch{at, end}), end
	}
	return lines
}

func isBase64(char byte) bool { return isAlnum(char) || char == '+' || char == '/' }

func base64End(text string, at int) int {
	for at < len(text) && isBase64(text[at]) {
		at++
	}
	return len(text) - len(strings.TrimLeft(text[at:], "="))
}

// tokenPrefixes start the tokens of widespread services, and JSON web tokens.
var tokenPrefixes = [...]string{
	"ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "AKIA", "AIza", "sk_live_", "hvs.", "eyJhbGci",
}

// token finds a credential that is known by how it starts.
func token(text string, at int) stretch {
	const shortest = 16
	start, rest := -1, text[at:]
	for _, introduction := range [...]string{"Bearer ", "Basic ", "hooks.slack.com/services/"} {
		if strings.HasPrefix(rest, introduction) {
			start = at + len(introduction)
		}
	}
	for _, prefix := range tokenPrefixes {
		if strings.HasPrefix(rest, prefix) {
			start = at
		}
	}
	if start < 0 {
		return stretch{}
	}
	end := reach(text, start, " \t\r\n\"'`,;@&]}\\")
	if end-start >= shortest && (start == at || strings.ContainsAny(text[start:end], "0123456789=")) {
		return stretch{start, end}
	}
	return stretch{}
}
