package rules

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/object"
)

// A format says what is wrong with a text, as in "it has `_`, but ...", or returns "".
type format func(text string) string

// valid holds a string to a format.
func valid(check format) rule {
	return func(v *value) {
		text := v.Text()
		switch problem := check(text); {
		case problem == "":
		case text == "":
			v.Report(object.InvalidValue, "cannot be empty.")
		default:
			v.Report(object.InvalidValue, "cannot be %s: %s.", v.Shown(), problem).Suggest(likelyText(text, check))
		}
	}
}

// validKey holds the key that a value stands under to a format.
func validKey(check format) rule {
	return func(v *value) {
		if problem := check(v.Key()); problem != "" {
			v.Report(object.InvalidKey, "").Message = fmt.Sprintf("In %s, %s cannot have the key %s: %s.",
				v.Object().Title(), v.Parent().Label(), finding.Code(v.Key()), problem)
		}
	}
}

// likelyText returns the same text in a form that passes, if only its case, spaces or separators are wrong.
func likelyText(text string, check format) string {
	trimmed := strings.Trim(text, " \t\r\n-")
	dashed := strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(trimmed))
	for _, candidate := range []string{trimmed, strings.ReplaceAll(trimmed, "+", "_"), dashed} {
		if candidate != "" && check(candidate) == "" {
			return candidate
		}
	}
	return ""
}

func isLower(char rune) bool { return char >= 'a' && char <= 'z' }
func isDigit(char rune) bool { return char >= '0' && char <= '9' }
func isAlphanumeric(char rune) bool {
	return isLower(char) || isDigit(char) || char >= 'A' && char <= 'Z'
}

func isDigits(text string) bool { return text != "" && strings.TrimFunc(text, isDigit) == "" }

// spelling is a sort of name.
type spelling struct {
	longest  int
	capitals bool
	// marks are the characters that it takes beside letters and digits.
	marks string
	// looseEnds is set where those may also come first or last.
	looseEnds bool
}

func (s spelling) check(text string) string {
	if text == "" {
		return "it is empty"
	}
	for _, char := range text {
		if isLower(char) || isDigit(char) || s.capitals && isAlphanumeric(char) || strings.ContainsRune(s.marks, char) {
			continue
		}
		shown, letters := finding.Code(string(char)), "lower-case letters"
		if char <= ' ' {
			shown = "white space"
		}
		if s.capitals {
			letters = "letters"
		}
		return fmt.Sprintf("it has %s, but takes only %s, digits and %s", shown, letters, object.Codes(strings.Split(s.marks, ""), "or"))
	}
	if !s.looseEnds && (!isAlphanumeric(rune(text[0])) || !isAlphanumeric(rune(text[len(text)-1]))) {
		return "it must start and end with a letter or a digit"
	}
	return longest(s.longest)(text)
}

func longest(most int) format {
	return func(text string) string {
		if len(text) > most {
			return fmt.Sprintf("it has %d characters, and the limit is %d", len(text), most)
		}
		return ""
	}
}

func dnsLabel(text string) string { return spelling{longest: 63, marks: "-"}.check(text) }

func letterLabel(text string) string {
	if problem := dnsLabel(text); problem != "" || isLower(rune(text[0])) {
		return problem
	}
	return "it must start with a letter"
}

func subdomain(text string) string {
	problem := spelling{longest: 253, marks: "-."}.check(text)
	if problem == "" && (strings.Contains(text, "..") || strings.Contains(text, ".-") || strings.Contains(text, "-.")) {
		return "each dot must stand between letters or digits"
	}
	return problem
}

// asPrefix makes a format take the start of a name, which may end with a dash.
func asPrefix(check format) format {
	return func(text string) string {
		if len(text) > 1 && strings.HasSuffix(text, "-") {
			text = text[:len(text)-2] + "a"
		}
		return check(text)
	}
}

func labelValue(text string) string {
	if text == "" {
		return ""
	}
	return spelling{longest: 63, capitals: true, marks: "-_."}.check(text)
}

// qualifiedName is the form of a label's key: a name, perhaps after a domain and a slash.
func qualifiedName(text string) string {
	name := spelling{longest: 63, capitals: true, marks: "-_."}
	domain, rest, hasDomain := strings.Cut(text, "/")
	switch {
	case !hasDomain:
		return name.check(text)
	case strings.Contains(rest, "/"):
		return "it may have only one `/`"
	case subdomain(domain) != "":
		return "before the `/`, " + subdomain(domain)
	case name.check(rest) != "":
		return "after the `/`, " + name.check(rest)
	}
	return ""
}

func caseless(check format) format {
	return func(text string) string { return check(strings.ToLower(text)) }
}

func pathSegment(text string) string {
	if text == "." || text == ".." || strings.ContainsAny(text, "/%") {
		return "it must not be `.` or `..`, or have `/` or `%`"
	}
	return ""
}

// dataKey is the form of a key of a ConfigMap or a Secret, which becomes the name of a file.
func dataKey(text string) string {
	if text == "." || strings.HasPrefix(text, "..") {
		return "it must not be `.` or start with `..`"
	}
	return spelling{longest: 253, capitals: true, marks: "-_.", looseEnds: true}.check(text)
}

func noBacksteps(text string) string {
	if slices.Contains(strings.Split(text, "/"), "..") {
		return "it must not have a `..` step"
	}
	return ""
}

func relativePath(text string) string {
	if strings.HasPrefix(text, "/") {
		return "it must be a relative path"
	}
	return noBacksteps(text)
}

func absolutePath(text string) string {
	if !strings.HasPrefix(text, "/") {
		return "it must start with `/`"
	}
	return ""
}

// domainPath is the form of a controller's name: "example.com/controller".
func domainPath(text string) string {
	domain, path, _ := strings.Cut(text, "/")
	urlPath := spelling{longest: len(path), capitals: true, marks: "/-._~%!$&'()*+,;=:", looseEnds: true}
	if subdomain(domain) != "" || urlPath.check(path) != "" {
		return "it must be a domain and a path, such as `example.com/controller`"
	}
	return ""
}

func unpadded(text string) string {
	if strings.TrimSpace(text) != text {
		return "it starts or ends with white space"
	}
	return ""
}
