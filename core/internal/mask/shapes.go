package mask

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// shapes finds the secrets that give themselves away wherever they stand: in a URL, a connection string, a command
// line, SQL, XML, a comment or an error message.
func shapes(text string) []stretch {
	var found []stretch
	for at := 0; at < len(text); at++ {
		startsWord := at == 0 || !isAlnum(text[at-1])
		if text[at] == ' ' || !startsWord && isAlnum(text[at]) {
			continue
		}
		var next stretch
		switch char := text[at]; {
		case char == '@':
			next = userInfo(text, at)
		case char == '=' || char == ':':
			next = assigned(text, at)
		case char == '<':
			next = element(text, at)
		case char == '-' && strings.HasPrefix(text[at:], "-----BEGIN "):
			found = append(found, privateKey(text, at)...)
		case char == '-' && (at == 0 || strings.IndexByte(" \t\n\"'`[,=", text[at-1]) >= 0):
			next = option(text, at)
		case char == '$' || char == '{':
			next = token(text, at)
		case isAlnum(char) && startsWord:
			if next = token(text, at); next.end == 0 && nameStart(text, at) == at {
				next = directive(text, at)
			}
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
	return len(text) == 2 && text[0] == '%' || isVariable(text) || text[0] == '<' ||
		strings.HasPrefix(text, "{{") || strings.HasSuffix(text, "}}") || strings.Trim(text, "*.…") == ""
}

func isVariable(text string) bool {
	return strings.HasPrefix(text, "${") || text[0] == '$' && (strings.ToUpper(text) == text || !strings.ContainsAny(text, digits+"!@#"))
}

// longestName bounds how far back a key or a user name is looked for.
const longestName = 200

func isNameChar(char byte) bool { return isAlnum(char) || char == '_' || char == '-' || char == '.' }

// nameStart returns where the name that ends at an offset starts.
func nameStart(text string, end int) int {
	start := end
	for start > max(0, end-longestName) && isNameChar(text[start-1]) {
		start--
	}
	return start
}

// reach returns where the run of bytes from at ends, at the first of stops.
func reach(text string, at int, stops string) int {
	const longestValue = 8 << 10
	text = text[:min(len(text), at+longestValue)]
	if size := strings.IndexAny(text[at:], stops); size >= 0 {
		return at + size
	}
	return len(text)
}

// skip returns the first offset from at on whose byte is not among chars.
func skip(text string, at int, chars string) int {
	return len(text) - len(strings.TrimLeft(text[at:], chars))
}

// userInfo finds the password before the @ of scheme://user:password@host, of user:password@host:port, and of
// Oracle's user/password@host.
func userInfo(text string, at int) stretch {
	start := max(0, at-2*longestName)
	before := text[start:at]
	start += strings.LastIndexAny(before, " \t\n\"'`") + 1
	host := text[at+1 : reach(text, at+1, " \t\r\n\"'`,")]
	scheme := strings.LastIndex(text[start:at], "://")
	line := before[strings.LastIndexByte(before, '\n')+1:]
	if slash := strings.IndexByte(text[start:at], '/'); scheme < 0 && slash > 0 &&
		(strings.Contains(text[start:at], "jdbc:oracle:") || strings.Contains(line, "sqlplus ") || strings.HasPrefix(host, "//")) {
		return stretch{start + slash + 1, at}
	}
	if scheme >= 0 {
		start += scheme + len("://")
	}
	user, password, hasPassword := strings.Cut(text[start:at], ":")
	port, _, hasPath := strings.Cut(password, "/")
	// Without a scheme, image:tag@sha256:… and mailto:name@example.com have the same form.
	isAddress := strings.HasPrefix(host, "tcp(") || strings.HasPrefix(host, "unix(") ||
		looksChosen(password) && !strings.HasPrefix(host, "sha") && (strings.ContainsAny(host, ":/") || !strings.Contains(host, "."))
	const shortestToken = 16
	switch {
	case scheme < 0 && !isAddress:
	case strings.ContainsAny(user, "/("), hasPath && strings.Trim(port, digits) == "":
		// The @ is in the path, as before a digest.
	case looksLikeToken(user), !hasPassword && len(user) >= shortestToken:
		if password == "" || password == "x-oauth-basic" {
			return stretch{start, start + len(user)}
		}
		return stretch{start, at}
	case hasPassword:
		return stretch{at - len(password), at}
	}
	return stretch{}
}

// assigned finds the value after the =, => or : at an offset, if a password-like name stands before it.
func assigned(text string, at int) stretch {
	end := at
	if text[at] == '=' {
		end = len(strings.TrimRight(text[:end], " :"))
	}
	bare := end
	end = len(strings.TrimRight(text[:end], `\"']`))
	start := nameStart(text, end)
	value := skip(text, at+1, " ")
	if text[at] == '=' && strings.HasPrefix(text[at+1:], "> ") {
		value = skip(text, at+2, " ")
	}
	if start == end || value == len(text) || strings.HasSuffix(text[:start], "$") || strings.HasSuffix(text[:start], "${") ||
		strings.IndexByte("=\r\n[|>", text[value]) >= 0 || strings.HasPrefix(text[value:], "//") {
		return stretch{}
	}
	name := text[start:end]
	if !isTelling(name) {
		return stretch{}
	}
	where := (place{}).follow(name)
	if where.secrecy != named && where.secrecy != suspect {
		return stretch{}
	}
	found := afterScheme(text, argument(text, value))
	if text[value] == '{' {
		// ODBC quotes with braces. Other braces start a map or an action.
		if found = (stretch{value + 1, reach(text, value, "}\n")}); !strings.HasSuffix(text[:start], ";") || strings.HasPrefix(text[value:], "{{") {
			return stretch{}
		}
	} else if stop := reach(text, value, ";\"'\n"); strings.HasSuffix(text[:start], ";") && found.start == value && strings.HasPrefix(text[stop:], ";") {
		found.end = stop // In a connection string a password may hold spaces.
	}
	// After a colon and a space comes prose as often as a value: "password: Invalid type". Outlines deal with YAML.
	char, _ := utf8.DecodeRuneInString(text[value:])
	isProse := text[at] == ':' && (value > at+1 || !unicode.IsPrint(char)) && (found.start == value || end == bare)
	word := text[found.start:found.end]
	if isProse && !looksChosen(word) && !isCommentedOut(text, start, found) || !where.hides(word) {
		return stretch{}
	}
	return found
}

// isCommentedOut tells "# password: x" from a sentence in a comment.
func isCommentedOut(text string, name int, value stretch) bool {
	rest := strings.TrimLeft(text[value.end:reach(text, value.end, "\r\n")], `"', `)
	return inComment(text, name) && strings.HasSuffix(strings.TrimRight(text[:name], " -"), "#") && (rest == "" || rest[0] == '#')
}

var schemes = [...]string{"bearer ", "basic ", "token ", "apikey ", "api-key ", "splunk "}

// afterScheme leaves out the first word of "Bearer x" and its kin, and takes the second.
func afterScheme(text string, value stretch) stretch {
	for _, scheme := range schemes {
		if start := value.start + len(scheme); start < len(text) && strings.EqualFold(text[value.start:start], scheme) {
			return argument(text, start)
		}
	}
	return value
}

// argument returns the value that starts at an offset, without its quotes. These may be escaped or doubled, where the
// text is itself in quotes.
func argument(text string, at int) stretch {
	if strings.HasPrefix(text[at:], "N'") {
		at++
	}
	if quote := skip(text, at, `\`); quote < len(text) && (text[quote] == '"' || text[quote] == '\'') {
		start := quote + 1
		if strings.HasPrefix(text[quote:], "''") && quote+2 < len(text) && isAlnum(text[quote+2]) {
			start++
		}
		end := reach(text, start, text[quote:quote+1]+"\n")
		for quote == at && strings.HasPrefix(text[end-1:], `\"`) {
			end = reach(text, end+1, "\"\n")
		}
		return stretch{start, start + len(strings.TrimRight(text[start:end], "\\\r"))}
	}
	end := reach(text, at, " \t\r\n\"'`")
	if escape := strings.Index(text[at:end], `\n`); escape >= 0 {
		end = at + escape
	}
	// A password may hold these too, so they end it only before another setting.
	for stop := reach(text[:end], at, "&;,"); stop < end; stop = reach(text[:end], min(end, stop+1), "&;,") {
		next := skip(text, stop, "&;,")
		for next < end && isNameChar(text[next]) {
			next++
		}
		if next < end && (text[next] == '=' || text[next] == ':' || strings.HasPrefix(text[stop:], "&amp;")) {
			end = stop
		}
	}
	return stretch{at, at + len(strings.TrimRight(text[at:end], `]}\&;,:`))}
}

func startsSQLClause(word, before string) bool {
	return word == "IDENTIFIED" || word == "SET" || word == "set" ||
		word == "identified" && strings.Contains(lower(before[max(0, len(before)-longestName/2):]), "user ")
}

// endsPlainly reports whether what follows a word is surely not its value: a mark, or a word that is no password.
func endsPlainly(text string, end int) bool {
	if end == len(text) || text[end] != ' ' {
		return end == len(text) || strings.IndexByte("\t\r\n\\(\"'", text[end]) < 0
	}
	next := end + 1
	for next < len(text) && isLower(text[next]) {
		next++
	}
	// The word may be a scheme, which the value follows.
	return next > end+1 && next < len(text) && text[next] == ' ' && !slices.Contains(schemes[:], text[end+1:next+1])
}

// directive finds the value after a password-like word with no = or : between them: SQL's PASSWORD 'x' and
// IDENTIFIED BY x, Redis' requirepass x, PHP's define('DB_PASSWORD', 'x').
func directive(text string, at int) stretch {
	end := at
	for end < len(text) && isNameChar(text[end]) {
		end++
	}
	name := text[at:end]
	if startsSQLClause(name, text[:at]) {
		if size := len(patterns().sqlPassword.FindString(text[at:min(len(text), at+longestName)])); size > 0 && at+size < len(text) {
			return argument(text, at+size)
		}
	}
	if endsPlainly(text, end) || !isTelling(name) {
		return stretch{}
	}
	return afterName(text, at, end)
}

// afterName is directive for a word that may be password-like.
func afterName(text string, at, end int) stretch {
	name, value := text[at:end], end
	isQuoted := at > 0 && end < len(text) && text[end] == text[at-1] && (text[end] == '"' || text[end] == '\'')
	if isQuoted {
		value = skip(text, end+1, ",")
	}
	if name == "PASSWORD" {
		value = acrossLines(text, value)
	}
	if value = skip(text, value, " \t("); value == end || value == len(text) || at > 0 && strings.IndexByte("$/`", text[at-1]) >= 0 {
		return stretch{}
	}
	found := afterScheme(text, argument(text, value))
	word, inQuotes := text[found.start:found.end], found.start > value
	// An aside ends with its bracket: "SealedSecret (example.com/v1alpha1)".
	isName := looksLikeName(strings.TrimSuffix(word, ")")) || strings.ContainsAny(word, "=(")
	isChosen := looksChosen(word) && isAlnum(word[0]) && (inQuotes && !isQuoted || !isName)
	isSQL := inQuotes && !isQuoted && word != "" && word[0] != ' ' && (name == "PASSWORD" || name == "SECRET" || name == "password" && text[found.start-1] == '\'')
	if !isChosen && !isSQL || isQuoted && !inQuotes || strings.HasSuffix(name, ".") {
		return stretch{}
	}
	// "Secret db1" and "token v1beta1" name things.
	isNoun := strings.EqualFold(name, "secret") || strings.EqualFold(name, "token") || strings.EqualFold(name, "credentials")
	if where := (place{}).follow(name); where.secrecy != named || !where.hides(word) || isNoun && !isSQL && !looksLikeToken(word) {
		return stretch{}
	}
	return found
}

// acrossLines moves on to a quote, since SQL may go on in the next line. In a quoted string that starts after an escape.
func acrossLines(text string, at int) int {
	if next := skip(text, at, " \t\r\n"); strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(text[next:], `\n`), " "), "'") {
		return next + strings.IndexByte(text[next:], '\'')
	}
	return at
}
