package notation

import (
	"leadline/core/internal/source"
)

// Dialect is what differs between a chart's templates and an ApplicationSet's.
type Dialect struct {
	// Template is the whole text, in which variables are declared.
	Template   string
	IsFunction func(name string) bool
	Quote      func(text string) string
	// Reference says how the data of some name is read, and gives "" if there is none.
	Reference func(name string) string
}

// Translate says what is foreign about the text between an action's braces, if anything. It gives the right text too,
// unless it cannot tell what is meant.
func (d Dialect) Translate(body string) (lesson, right string) {
	const mostTokens = 200
	r := reader{Dialect: d, tokens: tokenPattern().FindAllString(body, mostTokens)}
	if len(r.tokens) == mostTokens {
		return "", ""
	}
	switch right = r.action(); {
	case r.lesson == "" || r.lost || len(r.tokens) > 0:
		return "", ""
	case r.unsure:
		return r.lesson, ""
	}
	return r.lesson, right
}

// Tokens gives the start and end of each string, word and sign in a text.
func Tokens(text string) [][]int { return tokenPattern().FindAllStringIndex(text, -1) }

// operators holds the functions for what other languages write between operands, the weakest binding first. Arithmetic
// counts only between spaces, since keys hold `-` and `/`.
var operators = []map[string]string{
	{"||": "or", "or": "or"},
	{"&&": "and", "and": "and"},
	{
		"==": "eq", "===": "eq", "=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge",
		"eq": "eq", "ne": "ne", "lt": "lt", "le": "le", "gt": "gt", "ge": "ge",
	},
	{" + ": "add", " - ": "sub"},
	{" * ": "mul", " / ": "div", " % ": "mod"},
}

// Keywords are the words of a template that name neither a function nor data.
var Keywords = []string{"if", "else", "end", "range", "with", "define", "block", "template", "break", "continue", "nil", "true", "false"}

const stringPattern = `"(?:[^"\\]|\\.)*"|` + "`[^`]*`"

var (
	tokenPattern   = source.Pattern(stringPattern + `|'[^']*'|===?|!=|<=|>=|&&|\|\||:=| [-+*/%] |\)(?:\.\w+)*|[\w.$][\w.$-]*\(?|-\d[\d.]*|\S`)
	operandPattern = source.Pattern(`^(?:` + stringPattern + `|-?\d[\w.]*|true|false|nil|\.|\$\w*|(?:\$\w*)?(?:\.[A-Za-z_]\w*)+)$`)
	wordPattern    = source.Pattern(`^[A-Za-z_][\w.-]*$`)
	methodPattern  = source.Pattern(`^[$.][\w.]*\.[A-Z]\w*$`)
)
