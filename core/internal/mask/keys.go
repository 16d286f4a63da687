package mask

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"leadline/core/internal/finding"
)

// secrecy is what a place in a tree of data says about the values in it.
type secrecy uint8

const (
	open      secrecy = iota
	inherited         // below a password-like key
	named             // at a password-like key
	sealed            // in the data of a Secret
)

type wordSet map[string]bool

func wordsOf(list string) wordSet {
	set := wordSet{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

type vocabulary struct {
	// secrets name a secret when they end a key; passwords do so anywhere in it.
	secrets, passwords wordSet
	// keyKinds turn "key" into a secret: apiKey.
	keyKinds wordSet
	// forms may follow without changing the meaning: tokenBase64.
	forms wordSet
	// attributes describe a secret without being it: passwordFile.
	attributes wordSet
	// switches start a key that only turns something on: usePassword.
	switches wordSet
	// purposes before "secret" show that a Secret is meant, by its name: pullSecret.
	purposes wordSet
}

var words = sync.OnceValue(func() *vocabulary {
	return &vocabulary{
		passwords: wordsOf("password passwords passwd passphrase htpasswd"),
		secrets: wordsOf(`secret secrets token tokens pass pwd pw credential credentials creds apikey apikeys accesskey secretkey
			privatekey licensekey authorization bearer dsn salt psk pat dockerconfigjson dockercfg connectionstring stringdata
			requirepass masterauth`),
		keyKinds: wordsOf(`api access private secret encryption encrypt signing license licence master auth ssh tls ssl session
			hmac app application client account shared fernet jwt admin root storage service routing integration gossip unseal
			crypto`),
		forms: wordsOf(`value values hash hashed base b64 base64 encoded data string text plain plaintext raw literal json pem
			content contents env envs`),
		attributes: wordsOf(`name names namespace namespaces ref refs from key keys file files filename path paths dir mount mounts
			mode optional enabled enable create type kind version annotations labels selector length ttl policy rotation expiry
			expiration seconds size encryption method algorithm provider required user username host hostname port database email
			registry server endpoint audience issuer class resources image repository tag description title properties format
			pattern items job update yaml yml tpl txt ini conf`),
		switches: wordsOf("use create enable disable automount mount allow require has generate show skip auto existing rotate max min"),
		purposes: wordsOf(`existing pull tls ssl cert certs certificate ca from vars env external password passwords credential
			credentials token config configuration kubernetes k8s license keystore truststore`),
	}
})

// split returns the words of a key in lower case, without numbers: "adminAPIKey2" gives admin, api and key.
func split(key string) []string {
	var found []string
	for field := range strings.FieldsFuncSeq(key, func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }) {
		start := 0
		for at := 1; at <= len(field); at++ {
			if at == len(field) || isUpper(field[at]) && (!isUpper(field[at-1]) || at+1 < len(field) && isLower(field[at+1])) {
				word := strings.ToLower(field[start:at])
				if !strings.HasSuffix(word, "64") {
					word = strings.TrimRight(word, "0123456789")
				}
				if start = at; word != "" {
					found = append(found, word)
				}
			}
		}
	}
	return found
}

func isUpper(char byte) bool { return 'A' <= char && char <= 'Z' }
func isLower(char byte) bool { return 'a' <= char && char <= 'z' }
func isDigit(char byte) bool { return '0' <= char && char <= '9' }
func isAlnum(char byte) bool { return isLower(char) || isUpper(char) || isDigit(char) }

// isPassword also knows PGPASSWORD, and a misspelling, which is just what a finding would quote.
func isPassword(word string) bool {
	return words().passwords[word] || strings.HasSuffix(word, "password") || strings.HasSuffix(word, "passwd") || resembles(word, "password")
}

func isSecretWord(word string) bool {
	return words().secrets[word] || strings.HasSuffix(word, "token") || strings.HasSuffix(word, "secret") ||
		resembles(word, "secret") || resembles(word, "token") && word != "taken"
}

func resembles(word, meant string) bool {
	return len(word) >= len(meant)-1 && len(word) <= len(meant)+1 && word[0] == meant[0] && finding.Nearest(word, []string{meant}) == meant
}

// judge says whether a key names a secret, or else whether it only describes one.
func judge(key, parent string) (secret, attribute bool) {
	known, parts := words(), split(key)
	if len(parts) == 0 {
		return false, false
	}
	if len(parts) > 1 && (known.switches[parts[0]] || slices.Contains(parts, "existing")) {
		return false, true
	}
	attribute = known.attributes[parts[len(parts)-1]]
	if at := slices.IndexFunc(parts, isPassword); at >= 0 {
		describes := func(word string) bool { return known.attributes[word] || strings.HasPrefix(word, "secret") }
		attribute = slices.ContainsFunc(parts[at+1:], describes)
		return !attribute, attribute
	}
	for len(parts) > 1 && known.forms[parts[len(parts)-1]] && !endsWithPair(parts) {
		parts = parts[:len(parts)-1]
	}
	last, earlier := parts[len(parts)-1], parts[:len(parts)-1]
	switch {
	case last == "keys" && len(earlier) == 0:
	case last == "key" && len(earlier) == 0:
		// Under "secret" or "auth", a key is more often the name of an entry of a Secret.
		above := split(parent)
		secret = len(above) == 1 && known.keyKinds[above[0]] && above[0] != "secret" && above[0] != "auth"
	case last == "key" || last == "keys":
		secret = known.keyKinds[earlier[len(earlier)-1]] && (last == "key" || earlier[len(earlier)-1] != "secret")
	case isSecretWord(last) && strings.Contains(last, "sec"):
		secret = !slices.ContainsFunc(earlier, func(word string) bool { return known.purposes[word] }) && !strings.Contains(last, "pull") &&
			!strings.HasPrefix(last, "existing")
		// envSecrets and the like hold the values themselves.
		secret = secret || last == "secrets" && slices.Contains(earlier, "env")
		attribute = true
	default:
		secret = isSecretWord(last) || endsWithPair(parts)
	}
	return secret, attribute && !secret
}

// endsWithPair knows the secrets whose name takes two words.
func endsWithPair(parts []string) bool {
	switch strings.Join(parts[max(0, len(parts)-2):], " ") {
	case "connection string", "string data", "erlang cookie", "webhook url", "basic auth", "config json":
		return true
	}
	return slices.Equal(parts, []string{"secure", "json", "data"})
}

// place is a position in a tree of data.
type place struct {
	secrecy secrecy
	key     string
}

// enter returns the place of an entry of the map at p. sibling gives the text of the map's other entries.
func (p place) enter(key string, sibling func(key string) string) place {
	switch {
	case p.secrecy == sealed:
		return place{sealed, key}
	case (key == "data" || key == "stringData") && sibling("kind") == "Secret", key == "literals" && p.key == "secretGenerator":
		return place{sealed, key}
	case key == "value":
		// An environment variable, one of Argo CD's parameters, or a JSON patch.
		for _, label := range []string{"name", "key", "path"} {
			if name := sibling(label); name != "" && p.follow(name).secrecy >= named {
				return place{named, name}
			}
		}
	}
	switch secret, attribute := judge(key, p.key); {
	case secret:
		return place{named, key}
	case p.secrecy == open || attribute:
		return place{open, key}
	}
	return place{inherited, key}
}

// follow returns the place at the end of a path such as auth.password, DB_PASSWORD or /stringData/url.
func (p place) follow(path string) place {
	for step := range strings.FieldsFuncSeq(path, func(char rune) bool { return char == '.' || char == '/' }) {
		p = p.enter(step, func(string) string { return "" })
	}
	if strings.HasPrefix(path, "/stringData/") {
		p.secrecy = sealed
	}
	return p
}

// systemFolders start a value that says where a secret is mounted.
var systemFolders = [...]string{"/etc/", "/var/", "/run/", "/opt/", "/mnt/", "/tmp/", "/usr/"}

// hides reports whether a scalar at this place is secret. Items of a list are at the list's own place.
func (p place) hides(text string) bool {
	switch text {
	case "", "true", "false", "null", "~", "{}", "[]":
		return false
	}
	isReference := strings.HasPrefix(text, "${") && strings.HasSuffix(text, "}") || strings.HasPrefix(text, "$(") ||
		p.secrecy != sealed && slices.ContainsFunc(systemFolders[:], func(folder string) bool { return strings.HasPrefix(text, folder) })
	// What stands right under "secrets" is a list of their names.
	namesSecrets := p.secrecy == named && strings.HasSuffix(strings.ToLower(p.key), "secrets")
	return p.secrecy != open && !isReference && !namesSecrets
}
