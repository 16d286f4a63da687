package notation

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
)

// reader reads one action, with infix operators and calls in parentheses allowed, and writes it in Go's syntax.
type reader struct {
	Dialect
	tokens []string
	// lesson says what is foreign about the action, if anything.
	lesson string
	// lost is set for an action that makes no sense even so, and unsure for one that has more than one.
	lost, unsure bool
	isCondition  bool
	quotedWords  int
}

// term is an expression in Go's syntax. One that is compound needs parentheses to be an argument.
type term struct {
	text     string
	compound bool
	// piped is set for a pipeline that the person has not put in parentheses.
	piped bool
}

func call(function string, arguments ...term) term {
	for _, argument := range arguments {
		if argument.compound {
			argument.text = "(" + argument.text + ")"
		}
		function += " " + argument.text
	}
	return term{text: function, compound: len(arguments) > 0}
}

func (r *reader) action() (text string) {
	for slices.Contains([]string{"else", "if", "with", "range"}, r.peek()) {
		text += r.next() + " "
	}
	if text == "" && r.peek() == "for" {
		r.teach("A Go template has no " + finding.Code(r.next()) + ": its loop is `range`.")
		text = "range "
	}
	r.isCondition = strings.HasSuffix(text, "if ")
	text += r.declaration(text)
	return text + r.binary(0).text
}

// declaration reads the variables that an action sets, if any.
func (r *reader) declaration(keywords string) string {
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

func (r *reader) peek() string {
	if len(r.tokens) == 0 {
		return ""
	}
	return r.tokens[0]
}

func (r *reader) next() string {
	token := r.peek()
	r.tokens = r.tokens[min(1, len(r.tokens)):]
	return token
}

func (r *reader) teach(lesson string) {
	if r.lesson == "" {
		r.lesson = lesson
	}
}

func (r *reader) binary(level int) term {
	if level == len(operators) {
		return r.pipeline()
	}
	left := r.binary(level + 1)
	for function := operators[level][r.peek()]; function != ""; function = operators[level][r.peek()] {
		sign := strings.TrimSpace(r.next())
		r.teach("In a Go template, " + finding.Code(sign) + " cannot stand between operands: a function comes before them.")
		right := r.binary(level + 1)
		// Whether text or numbers are added, or what a pipe is given, is the person's to say.
		r.unsure = r.unsure || right.piped && !r.isCondition || sign == "+" && strings.ContainsAny(left.text+right.text, "\"`")
		left = call(function, left, right)
	}
	return left
}

func (r *reader) pipeline() term {
	quoted, ahead := r.quotedWords, r.tokens
	piped := r.command()
	// A call that would read no data has more likely lost a dot than its quotes.
	r.lost = r.lost || r.quotedWords > quoted && !slices.ContainsFunc(ahead[:len(ahead)-len(r.tokens)], r.readsData)
	for r.peek() == "|" {
		r.next()
		piped = term{text: piped.text + " | " + r.command().text, compound: true, piped: true}
	}
	return piped
}

func (r *reader) command() term {
	if r.peek() == "!" {
		r.next()
		r.teach("A Go template has no `!`: it calls the function `not`.")
		return call("not", r.command())
	}
	if len(r.tokens) > 2 && r.peek() == "not" && r.IsFunction(r.tokens[1]) {
		r.teach("A call that is the argument of " + finding.Code(r.next()) + " needs parentheses.")
		return call("not", r.command())
	}
	head, takesArguments := r.peek(), r.isCallable(r.peek())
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

func (r *reader) endsCommand() bool {
	return slices.Contains([]string{"", "|", ","}, r.peek()) || r.atCloser() ||
		slices.ContainsFunc(operators, func(level map[string]string) bool { return level[r.peek()] != "" })
}

func (r *reader) operand(isArgument bool) term {
	switch token := r.next(); {
	case token == "(":
		return r.closed(r.binary(0))
	case strings.HasSuffix(token, "(") && r.isCallable(token[:len(token)-1]):
		r.teach("In a Go template, arguments follow their function with spaces between, and no parentheses or commas.")
		return r.closed(call(token[:len(token)-1], r.arguments()...))
	case len(token) > 1 && token[0] == '\'':
		r.teach("In a Go template, single quotes hold one character, and not a string.")
		return term{text: r.Quote(token[1 : len(token)-1])}
	case r.IsFunction(token) || operandPattern().MatchString(token) && token[0] != '$':
		return term{text: token}
	case wordPattern().MatchString(token) && !slices.Contains(Keywords, token):
		return r.bareWord(token, isArgument)
	case strings.HasPrefix(token, "$") && !strings.ContainsAny(token, ".-") && !r.isDeclared(token) && r.Reference(token[1:]) != "":
		r.teach(finding.Code(token) + " is a variable that is never set. A parameter starts with a dot.")
		return term{text: "." + token[1:]}
	default:
		r.lost = r.lost || !operandPattern().MatchString(token)
		return term{text: token}
	}
}

func (r *reader) arguments() (terms []term) {
	for !r.lost && !r.atCloser() {
		if terms = append(terms, r.binary(0)); r.peek() == "," {
			r.next()
		} else if !r.atCloser() {
			r.lost = true
		}
	}
	return terms
}

func (r *reader) atCloser() bool { return strings.HasPrefix(r.peek(), ")") }

// closed reads the parenthesis after a term, and the keys that are looked up in it.
func (r *reader) closed(inner term) term {
	r.lost = r.lost || !r.atCloser()
	if closer := r.next(); len(closer) > 1 {
		return term{text: "(" + inner.text + closer}
	}
	return term{text: inner.text, compound: inner.compound}
}

func (r *reader) isCallable(name string) bool {
	return r.IsFunction(name) || methodPattern().MatchString(name)
}

// bareWord reads a word that names no function as a key of the data or, among arguments, as a string.
func (r *reader) bareWord(word string, isArgument bool) term {
	if text := r.Reference(word); text != "" {
		return term{text: text, compound: strings.Contains(text, " ")}
	}
	r.lost, r.quotedWords = r.lost || !isArgument, r.quotedWords+1
	r.teach("Without quotes, " + finding.Code(word) + " calls a function, and there is none of that name.")
	return term{text: r.Quote(word)}
}

func (r *reader) readsData(token string) bool {
	return token[0] == '.' || token[0] == '$' || wordPattern().MatchString(token) && r.Reference(token) != ""
}

func (r *reader) isDeclared(variable string) bool {
	return r.isAssigned(variable) || strings.Contains(r.Template, variable+",") || strings.Contains(r.Template, variable+" in ")
}

func (r *reader) isAssigned(variable string) bool {
	return strings.Contains(strings.ReplaceAll(r.Template, " ", ""), variable+":=")
}
