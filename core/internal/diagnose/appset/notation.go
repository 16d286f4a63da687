package appset

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"leadline/core/internal/argo/appset"
	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// foreignNotation explains the actions of a string that are written as in other languages, and reports whether the
// finding's own is one of them.
func (a *analysis) foreignNotation(found *finding.Finding, at site) bool {
	var edits []source.Edit
	var own *source.Edit
	var lesson string
	sets := a.allSets()
	for _, action := range actions(at.source()) {
		reader := notationReader{at: at, sets: sets}
		body := inside(action)
		text, readable := reader.action(body.Text())
		if !readable || reader.lesson == "" {
			continue
		}
		edit := source.Edit{At: body, Text: text}
		if edits = append(edits, edit); own == nil && overlap(action, found.Cause) {
			own, lesson, found.Cause = &edit, reader.lesson, action
		}
	}
	if own == nil {
		return false
	}
	found.Message = lesson + " Write " + finding.Code(own.Text) + "."
	found.Try(finding.Fix{Title: "Write " + finding.Code(own.Text), Edits: edits})
	return true
}

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|'[^']*'|` + "`[^`]*`" + `|===?|!=|<=|>=|&&|\|\||:=|[\w.$][\w.$-]*\(?|-\d+|\S`)
})

// operators holds the functions for what other languages write between operands, the weakest binding first.
var operators = []map[string]string{
	{"||": "or", "or": "or"},
	{"&&": "and", "and": "and"},
	{
		"==": "eq", "===": "eq", "=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge",
		"eq": "eq", "ne": "ne", "lt": "lt", "le": "le", "gt": "gt", "ge": "ge",
	},
}

// notationReader reads one action, with infix operators and calls in parentheses allowed, and writes it in Go's syntax.
type notationReader struct {
	at     site
	sets   []*appset.Params
	tokens []string
	// lesson says what is foreign about the action, if anything.
	lesson string
	lost   bool
}

// term is an expression in Go's syntax. One that is compound needs parentheses to be an argument.
type term struct {
	text     string
	compound bool
}

func call(function string, arguments ...term) term {
	for _, argument := range arguments {
		if argument.compound {
			argument.text = "(" + argument.text + ")"
		}
		function += " " + argument.text
	}
	return term{function, len(arguments) > 0}
}

func (r *notationReader) action(body string) (text string, readable bool) {
	const mostTokens = 200
	if r.tokens = tokenPattern().FindAllString(body, mostTokens); len(r.tokens) == mostTokens {
		return "", false
	}
	for slices.Contains([]string{"else", "if", "with", "range"}, r.peek()) {
		text += r.next() + " "
	}
	if text == "" && r.peek() == "for" {
		r.teach("A Go template has no " + finding.Code(r.next()) + ": its loop is `range`.")
		text = "range "
	}
	text += r.declaration(text)
	text += r.binary(0).text
	return text, !r.lost && len(r.tokens) == 0
}

// declaration reads the variables that an action sets, if any.
func (r *notationReader) declaration(keywords string) string {
	count := slices.IndexFunc(r.tokens, func(token string) bool { return token != "," && !strings.HasPrefix(token, "$") })
	if count < 1 {
		return ""
	}
	sign := r.tokens[count]
	if keywords == "range " && (sign == "in" || sign == "=" && !r.isAssigned(r.tokens[count-1])) {
		r.teach("A loop sets its variables with `:=`.")
		sign = ":="
	}
	if sign != ":=" && (sign != "=" || keywords != "") {
		return ""
	}
	variables := strings.ReplaceAll(strings.Join(r.tokens[:count], ""), ",", ", ")
	r.tokens = r.tokens[count+1:]
	return variables + " " + sign + " "
}

func (r *notationReader) peek() string {
	if len(r.tokens) == 0 {
		return ""
	}
	return r.tokens[0]
}

func (r *notationReader) next() string {
	token := r.peek()
	r.tokens = r.tokens[min(1, len(r.tokens)):]
	return token
}

func (r *notationReader) teach(lesson string) {
	if r.lesson == "" {
		r.lesson = lesson
	}
}

func (r *notationReader) binary(level int) term {
	if level == len(operators) {
		return r.pipeline()
	}
	left := r.binary(level + 1)
	for function := operators[level][r.peek()]; function != ""; function = operators[level][r.peek()] {
		r.teach("In a Go template, " + finding.Code(r.next()) + " cannot stand between operands: a function comes before them.")
		left = call(function, left, r.binary(level+1))
	}
	return left
}

func (r *notationReader) pipeline() term {
	piped := r.command()
	for r.peek() == "|" {
		r.next()
		piped = term{piped.text + " | " + r.command().text, true}
	}
	return piped
}

func (r *notationReader) command() term {
	if r.peek() == "!" {
		r.next()
		r.teach("A Go template has no `!`: it calls the function `not`.")
		return call("not", r.command())
	}
	if len(r.tokens) > 2 && r.peek() == "not" && isFunction(r.tokens[1]) {
		r.teach("A call that is the argument of " + finding.Code(r.next()) + " needs parentheses.")
		return call("not", r.command())
	}
	head, takesArguments := r.peek(), isFunction(r.peek())
	first := r.operand(false)
	var arguments []term
	for !r.lost && !r.endsCommand() {
		arguments = append(arguments, r.operand(takesArguments))
	}
	if len(arguments) == 0 {
		return first
	}
	r.lost = r.lost || !takesArguments
	return call(head, arguments...)
}

func (r *notationReader) endsCommand() bool {
	return slices.Contains([]string{"", "|", ")", ","}, r.peek()) ||
		slices.ContainsFunc(operators, func(level map[string]string) bool { return level[r.peek()] != "" })
}

func isFunction(name string) bool {
	return isIdentifier(name) && !slices.Contains(keywords, name) && appset.ParseError("{{"+name+"}}") == nil
}

func (r *notationReader) operand(isArgument bool) term {
	switch token := r.next(); {
	case token == "(":
		inner := r.binary(0)
		r.lost = r.lost || r.next() != ")"
		return inner
	case strings.HasSuffix(token, "(") && isFunction(token[:len(token)-1]):
		r.teach("In a Go template, arguments follow their function with spaces between, and no parentheses or commas.")
		return call(token[:len(token)-1], r.arguments()...)
	case len(token) > 1 && token[0] == '\'':
		r.teach("In a Go template, single quotes hold one character, and not a string.")
		return term{text: goQuote(token[1:len(token)-1], r.at.field)}
	case isFlatKey(token) && !isFunction(token):
		return r.bareWord(token, isArgument)
	case strings.HasPrefix(token, "$") && isIdentifier(token[1:]) && !r.isDeclared(token) && nestedPath(r.sets, token[1:]) != nil:
		r.teach(finding.Code(token) + " is a variable that is never set. A parameter starts with a dot.")
		return term{text: "." + token[1:]}
	default:
		r.lost = r.lost || token == "" || strings.HasSuffix(token, "(") ||
			token[0] != '$' && appset.ParseError("{{print "+token+"}}") != nil
		return term{text: token}
	}
}

func (r *notationReader) arguments() (terms []term) {
	for !r.lost && r.peek() != ")" {
		if terms = append(terms, r.binary(0)); r.peek() == "," {
			r.next()
		} else if r.peek() != ")" {
			r.lost = true
		}
	}
	r.next()
	return terms
}

// bareWord reads a word that names no function as a parameter or, among arguments, as a string.
func (r *notationReader) bareWord(word string, isArgument bool) term {
	if path := nestedPath(r.sets, word); path != nil {
		text := reference(path, r.at.field)
		return term{text, strings.Contains(text, " ")}
	}
	r.lost = r.lost || !isArgument
	r.teach("Without quotes, " + finding.Code(word) + " calls a function, and there is none of that name.")
	return term{text: goQuote(word, r.at.field)}
}

func (r *notationReader) isDeclared(variable string) bool {
	return r.isAssigned(variable) || strings.Contains(r.at.text(), variable+",") || strings.Contains(r.at.text(), variable+" in ")
}

func (r *notationReader) isAssigned(variable string) bool {
	return strings.Contains(strings.ReplaceAll(r.at.text(), " ", ""), variable+":=")
}
