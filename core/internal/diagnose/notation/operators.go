package notation

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// levels pairs each operator with its function, from those that bind loosest. A function's own name may be misused as one.
var levels = []map[string]string{
	{"||": "or", "or": "or"},
	{"&&": "and", "and": "and"},
	{"==": "eq", "=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge",
		"eq": "eq", "ne": "ne", "lt": "lt", "le": "le", "gt": "gt", "ge": "ge"},
	{"+": "add", "-": "sub"},
	{"*": "mul", "/": "div", "%": "mod"},
}

func operators(body string) (message, right string) {
	head := regexp.MustCompile(`^(?:(?:else )?(?:if|with|range) +)?(?:\$\w*(?:, *\$\w+)? *:?= )?`).FindString(body)
	words := wordsOf(body[len(head):])
	if right = inPrefixForm(words); right == strings.Join(words, " ") {
		return "", ""
	}
	message = "A template has functions in place of operators, and a function comes before its arguments."
	// Whether text or numbers are added, or what a pipe is given, is the person's to say.
	if right == "" || slices.Contains(words, "|") || slices.Contains(words, "+") && strings.Contains(body, `"`) {
		return message, ""
	}
	return message, head + right
}

// inPrefixForm returns "" for an operator that lacks an operand.
func inPrefixForm(words []string) string {
	for _, functions := range levels {
		for at := len(words) - 1; at > 0; at-- {
			if function := functions[words[at]]; function != "" && !startsOperand(words[at-1]) {
				left, right := inPrefixForm(words[:at]), inPrefixForm(words[at+1:])
				if left == "" || right == "" {
					return ""
				}
				return function + " " + operand(left) + " " + operand(right)
			}
		}
	}
	if len(words) > 1 && words[0] == "!" {
		return "not " + operand(inPrefixForm(words[1:]))
	}
	translated := slices.Clone(words)
	for i, word := range words {
		if strings.HasPrefix(word, "(") && strings.HasSuffix(word, ")") {
			inner := wordsOf(word[1 : len(word)-1])
			if right := inPrefixForm(inner); right != strings.Join(inner, " ") {
				translated[i] = "(" + right + ")"
			}
		}
	}
	return strings.Join(translated, " ")
}

// startsOperand reports whether what follows a word is a function in its right place, as the eq of `a && eq b c` is.
func startsOperand(before string) bool {
	return before == "|" || before == "!" || before == "not" ||
		slices.ContainsFunc(levels, func(functions map[string]string) bool { return functions[before] != "" })
}

var leadingSymbol = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\|\||&&|:=|[=!<>]=?|\|)`) })

// wordsOf splits an expression at spaces and around operators, but not within strings or parentheses.
func wordsOf(expression string) (words []string) {
	symbol := leadingSymbol()
	start, depth := 0, 0
	cut := func(end int) {
		if word := strings.TrimSpace(expression[start:end]); word != "" {
			words = append(words, word)
		}
		start = end
	}
	for at := 0; at < len(expression); at++ {
		switch char := expression[at]; {
		case char == '"' || char == '`' || char == '\'':
			at = endOfString(expression, at) - 1
		case char == '(':
			depth++
		case char == ')':
			depth--
		case depth > 0:
		case char == ' ':
			cut(at)
		case symbol.MatchString(expression[at:]):
			cut(at)
			at += len(symbol.FindString(expression[at:])) - 1
			cut(at + 1)
		}
	}
	cut(len(expression))
	return words
}
