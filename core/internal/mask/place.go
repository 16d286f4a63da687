package mask

import (
	"path"
	"slices"
	"strings"

	"leadline/core/internal/source"
)

// secrecy is what a place in a tree of data says about the values in it.
type secrecy uint8

const (
	open      secrecy = iota
	suspect           // at a key that may name a secret
	inherited         // below a password-like key
	named             // at a password-like key
	sealed            // in the data of a Secret
)

// place is a position in a tree of data.
type place struct {
	secrecy secrecy
	key     string
	// inArgoSecret is set at the data of a Secret in which Argo CD keeps a cluster or a repository.
	inArgoSecret bool
}

// lookup gives the text at a path below a map, or "".
type lookup func(path ...string) string

// consulted lists the keys that a lookup starts with. They must stay where others are left out.
var consulted = [...]string{"kind", "metadata", "name", "key", "path", "secretName", "remoteRef", "type", "$ref"}

func noSiblings(...string) string { return "" }

// argoSettings are the entries of Argo CD's Secrets that are plain settings.
var argoSettings = [...]string{"name", "server", "project", "namespaces", "clusterResources", "shard", "url", "type", "enableOCI", "insecure"}

// enter returns the place of an entry of the map at p. sibling gives the text of the map's other entries.
func (p place) enter(key string, sibling lookup) place {
	switch {
	case p.inArgoSecret && slices.Contains(argoSettings[:], key):
		return place{key: key}
	case p.secrecy == sealed:
		return place{secrecy: sealed, key: key}
	case (key == "data" || key == "stringData") && sibling("kind") == "Secret":
		return place{sealed, key, sibling("metadata", "labels", "argocd.argoproj.io/secret-type") != ""}
	case key == "literals" && p.key == "secretGenerator":
		return place{secrecy: sealed, key: key}
	case key == "value":
		// An environment variable, one of Argo CD's parameters, or a JSON patch.
		for _, label := range []string{"name", "key", "path"} {
			if name := sibling(label); name != "" {
				if at := (place{secrecy: p.secrecy}).follow(name); at.secrecy >= named || at.secrecy == suspect || p.secrecy <= suspect {
					return place{secrecy: min(at.secrecy, named), key: name}
				}
			}
		}
	case p.secrecy > suspect && key != "default" && isSchema(sibling), strings.ContainsAny(key, `("`): // the latter in a script
		return place{key: key}
	}
	if p.secrecy <= suspect && !isTelling(key) {
		return place{key: key}
	}
	switch secret, attribute := judge(key, p.key); {
	case secret && strings.HasSuffix(key, "Key") && sibling("secretName")+sibling("remoteRef", "key") != "":
		return place{secrecy: suspect, key: "key"} // more likely the name of an entry
	case secret:
		return place{secrecy: named, key: key}
	case p.secrecy > suspect && !attribute && p.key != "authorization":
		return place{secrecy: inherited, key: key}
	case isSuspect(key):
		return place{secrecy: suspect, key: key}
	}
	return place{key: key}
}

// isSchema knows the description of a field in a CustomResourceDefinition or a values schema.
func isSchema(sibling lookup) bool {
	return slices.Contains([]string{"string", "object", "array"}, sibling("type")) || sibling("$ref") != ""
}

// follow returns the place at the end of a path such as auth.password, DB_PASSWORD or /stringData/url.
func (p place) follow(name string) place {
	for step := range strings.FieldsFuncSeq(name, func(char rune) bool { return char == '.' || char == '/' }) {
		p = p.enter(step, noSiblings)
	}
	if strings.HasPrefix(name, "/stringData/") {
		p.secrecy = sealed
	}
	// Properties files put a dot between the words of one name: fs.s3a.secret.key.
	if p.secrecy < named && strings.HasSuffix(name, ".key") && !strings.Contains(name, "/") {
		if secret, _ := judge(name, ""); secret && name == lower(name) {
			p.secrecy = named
		}
	}
	return p
}

// systemFolders start a value that says where a secret is mounted.
var systemFolders = [...]string{"/etc/", "/var/", "/run/", "/opt/", "/mnt/", "/tmp/", "/usr/", "./", "../"}

// keyFiles end the name of a file that holds a secret.
var keyFiles = [...]string{".key", ".pem", ".crt", ".jks", ".p12", ".json", ".txt"}

// isCall knows a script's getenv("NAME") and os.environ['NAME'].
func isCall(text string) bool {
	name, rest, _ := strings.Cut(strings.Replace(text, "[", "(", 1), "(")
	return name != text && name != "" && !strings.ContainsAny(name, digits+" ") && (rest == "" || strings.IndexByte(`"')`, rest[0]) >= 0)
}

// references start a value that only says where a secret is kept, or holds it encrypted.
var references = [...]string{"$(", "$__env{", "$__file{", "ENC[", "ref+", "vault:", "<path:"}

// hides reports whether a scalar at this place is secret. Items of a list are at the list's own place.
func (p place) hides(text string) bool {
	if p.secrecy == open || text == "{}" || text == "[]" || isStandIn(text) {
		return false
	}
	switch source.PlainValue(strings.TrimSuffix(text, ";")).(type) {
	case nil, bool:
		return false
	}
	starts := func(prefix string) bool { return strings.HasPrefix(text, prefix) }
	switch {
	case starts("${") && strings.HasSuffix(text, "}"), slices.ContainsFunc(references[:], starts):
		return false
	case p.secrecy == sealed:
		return true
	case slices.ContainsFunc(systemFolders[:], starts), slices.Contains(keyFiles[:], path.Ext(text)) && looksLikeName(text), isCall(text):
		return false
	case p.secrecy == suspect:
		return p.confirms(text)
	case p.key == "secretKey" && strings.Contains(text, "_") && strings.ToUpper(text) == text && looksLikeName(text):
		return false // the name of a variable
	}
	// What stands right under "secrets" is a list of their names, and proxy_pass is no password.
	key := strings.ToLower(p.key)
	return p.secrecy != named || !strings.HasSuffix(key, "secrets") && (!strings.HasSuffix(key, "_pass") || !strings.Contains(text, "://"))
}

// confirms reports whether a value at a suspect key is a secret, and not a name or a mode.
func (p place) confirms(text string) bool {
	switch key := strings.ToLower(p.key); {
	case strings.ContainsAny(text, " \t\n") || strings.Contains(text, "://") || strings.Contains(text, "{{"):
		return false
	case key == "key" || key == "keys" || strings.HasSuffix(key, "code"):
		return looksLikeToken(text)
	case strings.HasSuffix(key, "auth") && strings.Count(text, ":")+strings.Count(text, "/") == 1:
		return true // a user with a password
	}
	return looksChosen(text) && !looksLikeName(text)
}
