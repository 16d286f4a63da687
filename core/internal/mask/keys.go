package mask

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"

	"leadline/core/internal/finding"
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
	// suspects end a key that holds a secret as often as a name or a mode: auth, OPENAI_KEY.
	suspects wordSet
	// public end a key whose value is no secret, however it looks: clientId, caBundle, image.
	public wordSet
	// openers are the words by which to know the names of endsWithPair, where these have no suspect.
	openers wordSet
	// terms have letters and digits, as a password has.
	terms wordSet
}

var words = sync.OnceValue(func() *vocabulary {
	return &vocabulary{
		passwords: wordsOf("password passwords passwd passphrase passcode htpasswd"),
		secrets: wordsOf(`secret secrets token tokens pass pwd pw credential credentials creds apikey apikeys accesskey secretkey
			privatekey licensekey authorization bearer dsn salt psk pat dockerconfigjson dockercfg connectionstring stringdata
			masterauth rootpw bindpw pepper userlist netrc mnemonic`),
		keyKinds: wordsOf(`api access private secret encryption encrypt signing license licence master auth ssh tls ssl session
			hmac app application client account shared fernet jwt admin root storage service routing integration gossip unseal
			crypto preshared subscription`),
		forms: wordsOf(`value values hash hashed base b64 base64 encoded data string text plain plaintext raw literal json pem
			content contents env envs`),
		attributes: wordsOf(`name names namespace namespaces ref refs from key keys file files filename path paths dir mount mounts
			mode optional enabled enable create type kind version annotations labels selector length ttl policy rotation expiry
			expiration seconds size encryption method algorithm provider required user username host hostname port database email
			registry server endpoint audience issuer class resources image repository tag description title properties format
			pattern encoding aud realm scope scopes region items job update yaml yml tpl txt ini conf`),
		switches: wordsOf("use create enable disable automount mount allow require has generate show skip auto existing rotate max min"),
		purposes: wordsOf(`existing pull tls ssl cert certs certificate ca from vars env external password passwords credential
			credentials token config configuration kubernetes k8s license keystore truststore`),
		suspects: wordsOf("auth key keys cookie sig signature sas seed jwt license licence code login session otp webhook"),
		public: wordsOf(`name names namespace kind type id ids uid uuid guid arn sha digest checksum fingerprint thumbprint revision
			commit branch tag version cert certs certificate certificates ca cacert crt bundle pub public publickey image
			repository registry chart app component instance user username role owner database db host hosts hostname server
			service port replicas driver dialect engine scheme provider backend class description`),
		openers: wordsOf("string json"),
		terms:   wordsOf("base32 base64 oauth2 sha224 sha256 sha384 sha512 pkcs11 pkcs12 aes128 aes256 argon2 pbkdf2 ed25519 rsa2048 rsa4096"),
	}
})

// split returns the words of a key in lower case, without numbers: "adminAPIKey2" gives admin, api and key.
func split(key string) []string { return slices.Collect(wordsIn(key)) }

func wordsIn(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for field := range strings.FieldsFuncSeq(key, func(char rune) bool { return !unicode.IsLetter(char) && !unicode.IsDigit(char) }) {
			start := 0
			for at := 1; at <= len(field); at++ {
				if at == len(field) || isUpper(field[at]) && (!isUpper(field[at-1]) || at+1 < len(field) && isLower(field[at+1])) {
					word := strings.ToLower(field[start:at])
					if isDigit(field[at-1]) && !strings.HasSuffix(word, "64") {
						word = strings.TrimRight(word, digits)
					}
					if start = at; word != "" && !yield(word) {
						return
					}
				}
			}
		}
	}
}

// isTelling is false for most keys, and then neither judge nor isSuspect can take them for a secret's.
func isTelling(key string) bool {
	known := words()
	for word := range wordsIn(key) {
		if known.suspects[word] || known.openers[word] || isPassword(word) || isSecretWord(word) {
			return true
		}
	}
	return false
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
		strings.HasSuffix(word, "apikey") || strings.HasSuffix(word, "pwd") || isPass(word) || resembles(word, "secret") ||
		resembles(word, "token") && word != "taken"
}

// isPass knows requirepass, storepass and pgpass.
func isPass(word string) bool {
	start, found := strings.CutSuffix(word, "pass")
	return found && start != "by" && start != "com" && start != "ssh"
}

// isPublic reports whether a key says that its value is no secret.
func isPublic(key string) bool {
	known, parts := words(), split(key)
	for len(parts) > 1 && (known.forms[parts[len(parts)-1]] || parts[len(parts)-1] == "key" &&
		strings.HasPrefix(parts[len(parts)-2], "pub")) {
		parts = parts[:len(parts)-1]
	}
	return len(parts) > 0 && known.public[parts[len(parts)-1]] || strings.HasPrefix(key, "checksum/")
}

// isSuspect reports whether a key may name a secret. Its value decides.
func isSuspect(key string) bool {
	parts := split(key)
	describes := func(word string) bool { return isPassword(word) || word == "secret" || word == "existing" }
	return len(parts) > 0 && words().suspects[parts[len(parts)-1]] && !slices.ContainsFunc(parts, describes) && !isPublic(key)
}

func resembles(word, meant string) bool {
	if len(word) < len(meant)-1 || len(word) > len(meant)+1 || word[0] != meant[0] {
		return false
	}
	// Each letter that does not belong takes an edit, and counting those is far cheaper than the distance.
	strays := 0
	for _, char := range word {
		if !strings.ContainsRune(meant, char) {
			strays++
		}
	}
	return strays <= len(meant)/4 && finding.Nearest(word, []string{meant}) == meant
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
		// An annotation such as example.io/auth-secret names one. envSecrets and the like hold the values themselves.
		secret = secret && !strings.Contains(key, "/") || last == "secrets" && slices.Contains(earlier, "env")
		attribute = true
	default:
		secret = isSecretWord(last) || endsWithPair(parts)
	}
	return secret, attribute && !secret
}

// endsWithPair knows the secrets whose name takes two words.
func endsWithPair(parts []string) bool {
	switch strings.Join(parts[max(0, len(parts)-2):], " ") {
	case "connection string", "string data", "erlang cookie", "webhook url", "basic auth", "config json", "key data", "access signature":
		return true
	}
	return slices.Equal(parts, []string{"secure", "json", "data"})
}
