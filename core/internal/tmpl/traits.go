package tmpl

// trait is something that the evaluator must know about a function, beyond its signature.
type trait uint8

const (
	// shallow functions do not look inside the maps and lists that they are given, past the first level.
	shallow trait = 1 << iota
	// selects is for those that return one of their arguments, or a part of one, and so allocate nothing.
	selects
	// writes is for those that change their first argument.
	writes
	// builds is for those that return a whole new tree.
	builds
	// stringifies is for those that print any value in Go's notation.
	stringifies
	// volatile functions draw on randomness or the clock.
	volatile
	// remembered functions are pure, slow, and return nothing that can be changed.
	remembered
	// parses is for those that recurse as deep as their text nests.
	parses
)

func traitsOf(name string) trait {
	switch name {
	case "default", "empty", "coalesce", "ternary", "all", "any", "required", "get", "hasKey", "dig", "unset",
		"first", "last", "mustFirst", "mustLast", "kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf":
		return shallow | selects
	case "set", "merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite":
		return shallow | selects | writes
	case "dict", "list", "tuple", "keys", "values", "pick", "omit", "pluck", "concat", "compact", "mustCompact",
		"append", "mustAppend", "push", "mustPush", "prepend", "mustPrepend", "rest", "mustRest", "initial",
		"mustInitial", "reverse", "mustReverse", "slice", "mustSlice", "chunk", "mustChunk":
		return shallow
	case "deepCopy", "mustDeepCopy":
		return builds
	case "fromYaml", "fromYamlArray", "fromJson", "mustFromJson", "fromJsonArray", "fromToml":
		return builds | parses
	case "quote", "squote", "toString", "print", "printf", "cat":
		return stringifies
	case "now", "ago", "uuidv4", "shuffle", "randInt", "randBytes", "randAlpha", "randAlphaNum", "randAscii",
		"randNumeric", "bcrypt", "htpasswd", "encryptAES", "genPrivateKey", "genCA", "genCAWithKey",
		"genSelfSignedCert", "genSelfSignedCertWithKey", "genSignedCert", "genSignedCertWithKey":
		return volatile
	case "semverCompare", "regexMatch", "mustRegexMatch", "regexFind", "mustRegexFind", "derivePassword":
		return remembered
	}
	return 0
}
