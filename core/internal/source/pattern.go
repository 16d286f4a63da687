package source

import (
	"regexp"
	"regexp/syntax"
	"sync"
)

// Pattern compiles a regular expression at its first use, so that start-up does no work.
func Pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

// PatternSize returns the most states in which a regular expression can be at one byte of a text, or 0 if it is none.
func PatternSize(expression string) int {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return 0
	}
	program, _ := syntax.Compile(parsed.Simplify()) // it never fails
	return len(program.Inst)
}
