package tmpl

import (
	"reflect"
	"runtime"
	"slices"

	"leadline/core/internal/source"
)

// Limits on a run. They count work, not time, so that they are the same on every machine.
const (
	maxSteps      = 20_000_000
	maxAllocation = 768 << 20
	maxOutput     = source.MaxOutputSize
	maxIncludes   = 1000 // Helm's limit on one name
	maxCallDepth  = 3000
	maxOpen       = 20_000 // blocks, parentheses and calls, over all templates that are running
	maxNesting    = 1000   // of blocks and expressions in a template, and of the data that a function walks
)

// What work costs, in steps and in bytes.
const (
	bytesPerStep = 64
	bytesPerItem = 32
	slowCall     = 30
	methodSteps  = 20
	// surchargeFrom counts slow calls.
	surchargeFrom = 4096
)

type budget struct {
	steps, allocated, printed int
	slowCalls                 int
	// open is the depth of recursion, and emptied what it was when the host's stack was last empty.
	open, emptied int
	spent         *Error
}

// Usage returns the steps taken and the bytes allocated so far.
func (r *Run) Usage() (steps, allocated int) { return r.steps, r.allocated }

func (r *Run) exhaust(expr *Expr, format string, args ...any) {
	r.spent = &Error{Kind: Limit}
	r.stop(r.spent, expr, format, args...)
}

func (r *Run) stepLimit() int {
	if r.options.MaxSteps > 0 {
		return min(r.options.MaxSteps, maxSteps)
	}
	return maxSteps
}

func (r *Run) work(steps int, expr *Expr) {
	if r.steps += steps; r.steps > r.stepLimit() {
		r.outOfSteps(expr)
	}
}

// surcharged raises the price of slow calls as they add up. A chart repeats a few, whose results are kept; thousands
// are likely to be all different.
func (r *Run) surcharged(steps int) int {
	if steps < slowCall {
		return steps
	}
	r.slowCalls++
	return steps * (1 + r.slowCalls/surchargeFrom)
}

func (r *Run) outOfSteps(expr *Expr) {
	r.exhaust(expr, "rendering takes more than the limit of %d million steps", r.stepLimit()/1_000_000)
}

// descend counts a level of recursion. In WebAssembly a switch of goroutines empties the host's stack, which is far
// smaller than Go's.
func (r *Run) descend(expr *Expr) {
	if r.open++; r.open > maxOpen {
		r.exhaust(expr, "templates and their blocks nest deeper than the limit of %d levels", maxOpen)
	}
	if runtime.GOARCH == "wasm" && r.open >= r.emptied+64 {
		r.emptied = r.open
		runtime.Gosched()
	}
}

func (r *Run) ascend() {
	if r.open--; runtime.GOARCH == "wasm" {
		r.emptied = min(r.emptied, r.open)
	}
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
func (r *Run) weigh(data any, pace int, expr *Expr) {
	size, bounded := measure(data)
	r.expect(float64(size), expr)
	if !bounded {
		r.exhaust(expr, "this value holds itself, or nests deeper than the limit of %d levels", maxNesting)
	}
	r.work(size/bytesPerStep*max(pace, 16), expr)
	r.reads.whole(data, 0)
}

// measure estimates the size of data as text. It gives up past the limit on output or on nesting.
func measure(data any) (size int, bounded bool) {
	var walk func(data any, depth int) bool
	walk = func(data any, depth int) bool {
		if size += bytesPerItem + depth; size > maxOutput || depth > maxNesting {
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
			return !slices.ContainsFunc(typed, func(item any) bool { return !walk(item, depth+1) })
		case [][]any:
			return !slices.ContainsFunc(typed, func(item []any) bool { return !walk(item, depth+1) })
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
				r.weigh(arg, fn.pace, expr)
			} else if fn.traits&selects == 0 && fn.builtin == nil {
				total += bytesPerItem * itemsIn(arg)
			}
		}
	}
	if fn.traits&parses != 0 && source.DeepNesting(as[string](args[0])) >= 0 {
		r.exhaust(expr, "this text nests deeper than the limit of %d levels", source.MaxYAMLDepth)
	}
	if fn.traits&selects != 0 {
		// A key is hashed whole.
		r.steps += total / (16 * bytesPerStep)
	} else {
		r.work(r.surcharged(fn.steps)+total*fn.pace/bytesPerStep, expr)
		r.expect(float64(total), expr)
		size, steps := r.library.forecast(fn.name, args)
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
		size, _ = measure(result)
	}
	r.allocate(size, expr)
	r.work(size/bytesPerStep*fn.pace/4, expr)
}
