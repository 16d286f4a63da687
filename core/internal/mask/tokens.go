package mask

import (
	"slices"
	"strings"
	"sync"
)

const longestPEM = 16 << 10

// privateKey finds the lines of a PEM block that holds a private key, even if its end is cut off.
func privateKey(text string, at int) []stretch {
	text = text[:min(len(text), at+longestPEM)]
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

// tokenPrefixes start the tokens of widespread services, JSON web tokens, and the hashes of passwords.
var tokenPrefixes = [...]string{
	"ghp_", "gho_", "ghs_", "ghu_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-", "glsa_", "glc_", "xoxb-", "xoxp-", "xapp-",
	"AKIA", "ASIA", "AIza", "GOCSPX-", "ya29.", "sk-ant-", "sk-proj-", "sk_live_", "sk_test_", "rk_live_", "whsec_", "SG.", "hvs.",
	"dop_v1_", "dckr_pat_", "tskey-", "AGE-SECRET-KEY-", "eyJ",
	"$2a$", "$2b$", "$2y$", "$apr1$", "$5$", "$6$", "$argon2", "{SSHA}", "{SHA}", "SCRAM-SHA-256$",
}

// introductions come before a token.
var introductions = [...]string{"Bearer ", "bearer ", "Basic ", "hooks.slack.com/services/", "api.telegram.org/bot"}

// tokenStarts has the first two bytes of all those, since every word of a text is held against them.
var tokenStarts = sync.OnceValue(func() *[128][128]bool {
	starts := new([128][128]bool)
	for _, prefix := range slices.Concat(tokenPrefixes[:], introductions[:]) {
		starts[prefix[0]][prefix[1]] = true
	}
	return starts
})

// token finds a credential that is known by how it starts.
func token(text string, at int) stretch {
	const shortest = 16
	if at+1 == len(text) || !tokenStarts()[text[at]%128][text[at+1]%128] {
		return stretch{}
	}
	starts := func(prefix string) bool { return strings.HasPrefix(text[at:], prefix) }
	for _, introduction := range introductions {
		if starts(introduction) {
			start := at + len(introduction)
			end := reach(text, start, " \t\r\n\"'`,;@&]}\\")
			if word := text[start:end]; len(word) >= distinctSize && (looksChosen(word) || strings.HasSuffix(word, "=")) {
				return stretch{start, end}
			}
		}
	}
	for _, prefix := range tokenPrefixes {
		if starts(prefix) {
			stops := " \t\r\n\"'`;@&]}<\\,"
			if prefix == "$argon2" {
				stops = strings.TrimSuffix(stops, ",")
			}
			end := reach(text, at+len(prefix), stops)
			// Any JSON starts so in base64. A web token has three parts.
			if end-at >= shortest && (prefix != "eyJ" || strings.Contains(text[at:end], ".") || strings.HasPrefix(text[at:], "eyJhbGci")) {
				return stretch{at, end}
			}
		}
	}
	return stretch{}
}
