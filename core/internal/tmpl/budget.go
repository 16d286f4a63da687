package tmpl

import (
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"leadline/core/internal/source"
)

// Limits on a run. They count work, not time, so that they are the same on every machine.
const (
	maxSteps      = 30_000_000
	maxAllocation = 768 << 20
	maxOutput     = source.MaxOutputSize
	maxIncludes   = 1000 // Helm's limit on one name
	maxCallDepth  = 3000
	maxNesting    = 1000 // of blocks and expressions in a template, and of the data that a function walks
)

// What work costs, in steps and in bytes.
const (
	bytesPerStep = 64
	bytesPerItem = 32
	keyCost      = maxSteps / 64
	hashCost     = maxSteps / 128
)

type budget struct {
	steps, allocated, printed int
	spent                     *Error
}

// Usage returns the steps taken and the bytes allocated so far.
func (r *Run) Usage() (steps, allocated int) { return r.steps, r.allocated }

func (r *Run) exhaust(expr *Expr, format string, args ...any) {
	r.spent = &Error{Kind: Limit}
	r.stop(r.spent, expr, format, args...)
}

func (r *Run) work(steps int, expr *Expr) {
	if r.steps += steps; r.steps > maxSteps {
		r.outOfSteps(expr)
	}
}

func (r *Run) outOfSteps(expr *Expr) {
	r.exhaust(expr, "rendering takes more than the limit of %d million steps", maxSteps/1_000_000)
}

func (r *Run) allocate(size int, expr *Expr) {
	if r.allocated += size; r.allocated > maxAllocation {
		r.exhaust(expr, "rendering allocates more than the limit of %d MiB", maxAllocation>>20)
	}
}

// expect refuses a value that would be too large, before it is made.
func (r *Run) expect(size float64, expr *Expr) {
	if size > maxOutput {
		r.exhaust(expr, "this would make a value larger than the limit of %d MiB", maxOutput>>20)
	}
}

// weigh charges for walking all of some data, and refuses data that holds itself or has swollen through sharing.
func (r *Run) weigh(data any, expr *Expr) {
	size, bounded := measure(data, maxOutput)
	r.expect(float64(size), expr)
	if !bounded {
		r.exhaust(expr, "this value holds itself, or nests deeper than the limit of %d levels", maxNesting)
	}
	r.work(size/bytesPerStep, expr)
}

// measure estimates the size of data as text. It gives up past a size, or past the limit on nesting.
func measure(data any, most int) (size int, bounded bool) {
	var walk func(data any, depth int) bool
	walk = func(data any, depth int) bool {
		if size += bytesPerItem + depth; size > most || depth > maxNesting {
			return false
		}
		switch typed := data.(type) {
		case string:
			size += len(typed)
		case []string:
			for _, text := range typed {
				size += bytesPerItem + len(text)
			}
		case []any:
			for _, item := range typed {
				if !walk(item, depth+1) {
					return false
				}
			}
		case [][]any:
			for _, item := range typed {
				if !walk(item, depth+1) {
					return false
				}
			}
		case nil, bool, float64, int, int64:
		default:
			entries, isMap := asMap(data)
			if !isMap {
				size += bytesPerItem * itemsIn(data)
			}
			for key, entry := range entries {
				if size += len(key); !walk(entry, depth+1) {
					return false
				}
			}
		}
		return true
	}
	bounded = walk(data, 0)
	return size, bounded
}

func itemsIn(data any) int {
	if reflected := reflect.ValueOf(data); reflected.Kind() == reflect.Slice || reflected.Kind() == reflect.Map {
		return reflected.Len()
	}
	return 0
}

// admit charges for a call's arguments, and refuses one whose result would be too large.
func (r *Run) admit(expr *Expr, fn *function, args []any) {
	total := 0
	for i, arg := range args {
		switch arg := arg.(type) {
		case string:
			total += len(arg)
		case nil, bool, int, float64:
		default:
			// A dict's keys are printed, though its values are not.
			if fn.traits&shallow == 0 || fn.name == "dict" && i%2 == 0 {
				r.weigh(arg, expr)
			} else if fn.traits&selects == 0 && fn.builtin == nil {
				total += bytesPerItem * itemsIn(arg)
			}
		}
	}
	if fn.traits&selects == 0 {
		r.work(total/bytesPerStep, expr)
		r.expect(float64(total), expr)
		size, steps := forecast(fn.name, args)
		r.expect(size, expr)
		r.work(int(min(steps, maxSteps)), expr)
	}
}

func (r *Run) account(expr *Expr, fn *function, result any) {
	if fn.traits&selects != 0 || fn.builtin != nil {
		return
	}
	size := bytesPerItem * itemsIn(result)
	if text, isText := result.(string); isText {
		size = len(text)
	} else if fn.traits&builds != 0 {
		size, _ = measure(result, maxOutput)
	}
	r.allocate(size, expr)
}

// forecast returns the bytes and the steps that a call asks for, where they can far exceed the size of its arguments.
func forecast(name string, args []any) (size, steps float64) {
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
		return 2 * number(0), number(0) / bytesPerStep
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
		return replacedSize(text(0), text(1), text(2)), 32 + length(0)*(1+length(1)/bytesPerStep)
	case "regexMatch", "mustRegexMatch", "regexFind", "mustRegexFind", "regexFindAll", "mustRegexFindAll", "regexSplit", "mustRegexSplit":
		return 0, 32 + length(0)*(1+length(1)/bytesPerStep)
	case "uniq", "mustUniq":
		return 0, math.Pow(float64(itemsIn(args[0])), 2) / 4
	case "without", "mustWithout":
		return 0, float64(itemsIn(args[0]) * len(args))
	case "printf":
		return printfSize(text(0), args[1:]), 0
	case "genPrivateKey", "genCA", "genSelfSignedCert", "genSignedCert":
		return 0, keyCost
	case "bcrypt", "htpasswd", "derivePassword", "genCAWithKey", "genSelfSignedCertWithKey", "genSignedCertWithKey":
		return 0, hashCost
	}
	return 0, 0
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

// printfSize allows for widths, which pad each item of a list, and for verbs that print one argument many times.
func printfSize(format string, args []any) float64 {
	if !strings.ContainsAny(format, "0123456789*") {
		return 0
	}
	const widest = 1e6 // fmt refuses more
	padding, largest, repeats := 0.0, 0, 0
	for _, arg := range args {
		size, _ := measure(arg, maxOutput)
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
