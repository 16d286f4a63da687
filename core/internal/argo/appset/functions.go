package appset

import (
	"errors"
	"strings"

	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
)

// ownFunctions are those that Argo CD adds to Sprig's.
func ownFunctions() map[string]any {
	return map[string]any{
		"normalize": Normalize, "slugify": slugify, "toYaml": toYAML,
		"fromYaml":      func(text string) (map[string]any, error) { return fromYAML(text, map[string]any{}) },
		"fromYamlArray": func(text string) ([]any, error) { return fromYAML(text, []any{}) },
	}
}

func toYAML(value any) (string, error) {
	encoded, err := yaml.Marshal(value)
	return strings.TrimSuffix(string(encoded), "\n"), err
}

func fromYAML[T any](text string, into T) (T, error) {
	data, err := source.Decode(text)
	if typed, fits := data.(T); fits {
		return typed, nil
	}
	if _, isLimit := errors.AsType[*source.Error](err); !isLimit {
		err = yaml.Unmarshal([]byte(text), &into) // for the library's own words
	}
	return into, err
}

const slugLength = 50

// slugify takes [length [smart]] text.
func slugify(args ...any) (string, error) {
	text, longest, smart, valid := "", slugLength, true, true
	for i := 0; i < len(args) && valid; i++ {
		switch i {
		case len(args) - 1:
			text, valid = args[i].(string)
		case 0:
			longest, valid = args[i].(int)
		case 1:
			smart, valid = args[i].(bool)
		}
	}
	if !valid || longest < 0 && !smart {
		return "", errors.New("its arguments must be a whole number, a boolean and a string, of which the first two may be left out")
	}
	if text = Normalize(text); !smart {
		return slug(text[:min(len(text), longest)], 0), nil
	}
	return slug(text, longest), nil
}

// slug joins the words of lower-case text with single dashes, and cuts it after a word if it is too long.
func slug(text string, longest int) string {
	text = strings.Join(strings.FieldsFunc(text, func(char rune) bool { return !isLowerOrDigit(char) }), "-")
	if longest <= 0 || len(text) <= longest {
		return text
	}
	if dash := strings.LastIndexByte(text[:longest+1], '-'); dash >= 0 {
		return text[:dash]
	}
	return text[:longest]
}

// spellings gives what stands in a slug for each of some characters. The slug library's table of all scripts would add much
// to the WebAssembly build, so letters that are not Latin count as separators.
const spellings = `"'’= &=and @=at àáâãäåāăą=a æ=ae çćč=c ðďđ=d èéêëēėęě=e ğ=g ìíîïīı=i ł=l ñńň=n òóôõöøōő=o œ=oe ř=r śşš=s ß=ss ` +
	`ţť=t þ=th ùúûüūůű=u ýÿ=y źżž=z`

func branchSlug(branch string) string {
	branch = strings.ToLower(branch)
	for rule := range strings.FieldsSeq(spellings) {
		characters, spelling, _ := strings.Cut(rule, "=")
		for _, char := range characters {
			branch = strings.ReplaceAll(branch, string(char), spelling)
		}
	}
	return slug(branch, slugLength)
}
