package tmpl

import (
	"io"
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// pattern is what decides the cost of a regular expression.
type pattern struct {
	expression string
	states     int
	// runsOn is set if a search can read far past the match that it ends up with.
	runsOn bool
	// prefix starts each match, if the expression has one and does not run on.
	prefix string
}

func (l *Library) pattern(expression string) pattern {
	return l.patterns.Get(expression, len(expression)+64, func() pattern {
		parsed, err := syntax.Parse(expression, syntax.Perl)
		if err != nil {
			return pattern{expression: expression}
		}
		made, first := pattern{expression: expression, states: statesOf(parsed), runsOn: strings.ContainsAny(expression, "*+{")}, parsed
		if parsed.Op == syntax.OpConcat {
			first = parsed.Sub[0]
		}
		if first.Op == syntax.OpLiteral && first.Flags&syntax.FoldCase == 0 && !made.runsOn {
			made.prefix = string(first.Rune)
		}
		return made
	})
}

func statesOf(parsed *syntax.Regexp) int {
	states := 1 + len(parsed.Rune)
	for _, part := range parsed.Sub {
		states += statesOf(part)
	}
	if parsed.Op == syntax.OpRepeat {
		states *= max(1, parsed.Min, parsed.Max)
	}
	return states
}

func (p pattern) stepsToCompile() float64 { return float64(40 + 3*p.states + len(p.expression)) }

// stepsPerByte allows for being in many states at once.
func (p pattern) stepsPerByte() float64 { return float64(8+p.states) / 8 }

func (p pattern) stepsForOnePass(text string) float64 {
	if p.prefix != "" {
		return p.stepsToCompile() + float64(len(text)/16+(8+p.states)*strings.Count(text, p.prefix))
	}
	return p.stepsToCompile() + float64(len(text))*p.stepsPerByte()
}

// stepsForAllMatches allows for each search reading to the end of the text, as those of `a*b|a` do in "aaaa". Most
// expressions that could do so never will, so on a text of any length a trial tells. Most is negative for no bound.
func (p pattern) stepsForAllMatches(text string, most int) float64 {
	const tooShortToTry = 64
	steps := p.stepsForOnePass(text)
	if !p.runsOn || steps > maxSteps {
		return steps
	}
	if len(text) <= tooShortToTry {
		return steps + float64(len(text)*len(text)/16)*p.stepsPerByte()
	}
	// The trial costs as much as the call, and its reader is slower than a string.
	price := 4 * p.stepsPerByte()
	return 3*p.stepsToCompile() + price*float64(p.bytesRead(text, most, int(maxSteps/price)))
}

// bytesRead finds the matches, and counts what the searches read, up to a bound.
func (p pattern) bytesRead(text string, most, bound int) int {
	first, err := regexp.Compile(p.expression)
	if err != nil {
		return 0
	}
	// A later search begins a character early, so that ^ and \b see what came before.
	parsed, _ := syntax.Parse(p.expression, syntax.Perl)
	later, err := regexp.Compile("(?s:.)(?:" + parsed.String() + ")")
	if err != nil {
		later = first
	}
	reader := &meteredText{left: bound}
	for search, from := first, 0; most != 0 && reader.left > 0; search, most = later, most-1 {
		reader.rest = text[from:]
		match := search.FindReaderIndex(reader)
		if match == nil || from+match[1] == len(text) {
			break
		}
		_, last := utf8.DecodeLastRuneInString(text[from : from+match[1]])
		if match[1] == last && search == later {
			last = 0 // the match was empty, or the next search would find it again
		}
		from += match[1] - last
	}
	return bound - reader.left
}

// meteredText ends early once it has given a number of bytes.
type meteredText struct {
	rest string
	left int
}

func (m *meteredText) ReadRune() (char rune, size int, err error) {
	if m.rest == "" || m.left <= 0 {
		return 0, 0, io.EOF
	}
	char, size = utf8.DecodeRuneInString(m.rest)
	m.rest, m.left = m.rest[size:], m.left-size
	return char, size, nil
}

// replacedSize counts the matches only where the worst case would be too large.
func replacedSize(pattern, text, replacement string) float64 {
	fromGroups := float64(strings.Count(replacement, "$")) * float64(len(text))
	matches := len(text) + 1
	if float64(matches)*float64(len(replacement)) > maxOutput {
		if compiled, err := regexp.Compile(pattern); err == nil {
			matches = len(compiled.FindAllStringIndex(text, 1+maxOutput/max(len(replacement), bytesPerItem)))
		}
	}
	return float64(matches)*float64(len(replacement)) + fromGroups
}
