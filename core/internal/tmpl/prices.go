package tmpl

import (
	"math"
	"strconv"
	"strings"

	"leadline/core/internal/source"
)

// price is what a function costs, where a step is about the time that evaluating one expression takes.
type price struct {
	// steps is for a call, and pace is the steps for each bytesPerStep of its arguments.
	steps, pace int
}

func priceOf(name string) price {
	switch bare := strings.ToLower(strings.TrimPrefix(name, "must")); bare {
	case "toyaml", "toyamlpretty", "totoml", "deepcopy", "yaml", "asconfig", "assecrets":
		return price{40, 48}
	case "fromyaml", "fromyamlarray", "fromtoml", "fromjson", "fromjsonarray":
		return price{30, 4}
	case "int", "int64", "float64", "atoi", "add", "add1", "sub", "mul", "div", "mod", "max", "min", "biggest", "maxf", "minf",
		"ceil", "floor", "round", "todecimal", "quote":
		return price{4, 16}
	case "b64enc", "b64dec", "sha1sum", "sha256sum", "sha512sum":
		return price{8, 2}
	case "tojson", "torawjson", "toprettyjson", "sortalpha", "tostrings",
		"camelcase", "snakecase", "kebabcase", "swapcase", "title", "untitle", "shuffle", "wrap", "wrapwith", "initials",
		"nospace", "split", "splitn", "js", "html", "urlquery", "keys", "values", "omit", "slugify", "normalize", "glob":
		return price{20, 16}
	case "semver", "semvercompare", "addf", "add1f", "subf", "mulf", "divf", "date", "dateinzone", "date_in_zone",
		"htmldate", "htmldateinzone", "todate", "urlparse", "urljoin", "buildcustomcert", "decryptaes":
		return price{60, 64}
	case "print", "println", "printf", "squote", "cat", "tostring", "join", "upper", "lower", "replace",
		"splitlist", "indent", "nindent", "has", "deepequal", "compact", "concat", "b32enc", "b32dec", "trimall":
		return price{4, 4}
	}
	if traitsOf(name)&volatile != 0 {
		return price{20, 16}
	}
	return price{3, 1}
}

// forecast returns the bytes and the steps that a call asks for, where they can far exceed the size of its arguments.
func (l *Library) forecast(name string, args []any) (size, steps float64) {
	number := func(i int) float64 { return float64(as[int](args[i])) }
	text := func(i int) string { return as[string](args[i]) }
	length := func(i int) float64 { return float64(len(text(i))) }
	switch name {
	case "repeat":
		return number(0) * length(1), 0
	case "indent", "nindent":
		return number(0) * float64(1+strings.Count(text(1), "\n")), 0
	case "until":
		return 8 * math.Abs(number(0)), math.Abs(number(0)) / 8
	case "untilStep":
		return sequence(number(0), number(2), number(1), 8)
	case "seq":
		const bytesPerNumber = 64 // sprig goes through several copies
		switch len(args) {
		case 1:
			return sequence(1, math.Copysign(1, number(0)-1), number(0), bytesPerNumber)
		case 2:
			return sequence(number(0), math.Copysign(1, number(1)-number(0)), number(1), bytesPerNumber)
		case 3:
			return sequence(number(0), number(1), number(2), bytesPerNumber)
		}
	case "randBytes":
		return 2 * number(0), number(0) / 16
	case "randAlpha", "randAlphaNum", "randAscii", "randNumeric":
		return 4 * number(0), 16 * number(0)
	case "replace":
		return float64(strings.Count(text(2), text(0))) * length(1), 0
	case "join":
		return length(0) * float64(itemsIn(args[1])), 0
	case "wrapWith":
		return length(1) * length(2) / max(1, number(0)), 0
	case "split", "splitList":
		return bytesPerItem * float64(strings.Count(text(1), text(0))), 0
	case "regexReplaceAll", "mustRegexReplaceAll", "regexReplaceAllLiteral", "mustRegexReplaceAllLiteral":
		return replacedSize(text(0), text(1), text(2)), l.pattern(text(0)).stepsForAllMatches(text(1), -1)
	case "regexFindAll", "mustRegexFindAll", "regexSplit", "mustRegexSplit":
		return 0, l.pattern(text(0)).stepsForAllMatches(text(1), as[int](args[2]))
	case "regexMatch", "mustRegexMatch", "regexFind", "mustRegexFind":
		return 0, l.pattern(text(0)).stepsForOnePass(text(1))
	case "uniq", "mustUniq":
		return 0, math.Pow(float64(itemsIn(args[0])), 2) / 2
	case "without", "mustWithout":
		return 0, float64(itemsIn(args[0]) * len(args))
	case "fromYaml", "fromYamlArray", "fromJson", "mustFromJson", "fromJsonArray", "fromToml":
		return 0, parsingSteps(name, text(0))
	case "printf":
		return printfSize(text(0), args[1:]), 0
	case "genPrivateKey":
		return 0, 10_000
	}
	return 0, 0
}

func parsingSteps(name, text string) float64 {
	each := 40.0
	if strings.Contains(name, "Json") {
		each = 16
	} else if name != "fromToml" && source.IsPlainYAML(text) {
		each = 6
	}
	return each * float64(strings.Count(text, "\n")+strings.Count(text, ",")+strings.Count(text, "- "))
}

func sequence(first, step, last, bytesPerNumber float64) (size, steps float64) {
	if step == 0 {
		return 0, 0
	}
	count := max(0, (last-first)/step)
	// A step that overflows wraps around, and the sequence never ends.
	if count > 0 && math.Abs(last)+math.Abs(step) >= math.MaxInt64 {
		count = math.MaxInt64
	}
	return count * bytesPerNumber, count * bytesPerNumber / bytesPerStep
}

// printfSize allows for widths, which pad each item of a list, and for verbs that print one argument many times.
func printfSize(format string, args []any) float64 {
	if !strings.ContainsAny(format, "0123456789*") {
		return 0
	}
	const widest = 1e6 // fmt refuses more
	padding, largest, repeats := 0.0, 0, 0
	for _, arg := range args {
		size, _ := measure(arg)
		largest = max(largest, size)
	}
	for _, verb := range strings.Split(format, "%")[1:] {
		flags := verb[:len(verb)-len(strings.TrimLeft(verb, "+-# 0123456789.*[]"))]
		repeats += strings.Count(flags, "[")
		padding += widest * float64(strings.Count(flags, "*"))
		for digits := range strings.FieldsFuncSeq(flags, func(char rune) bool { return char < '0' || char > '9' }) {
			width, _ := strconv.ParseFloat(digits, 64)
			padding += min(width, 10*widest)
		}
	}
	items := 1
	for _, arg := range args {
		items = max(items, itemsIn(arg))
	}
	return padding*float64(items) + float64(repeats)*float64(largest)
}
