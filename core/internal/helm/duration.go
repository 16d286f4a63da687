package helm

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// durationFuncs came with Helm 4.3. All but mustToDuration take what is not a duration for zero.
func durationFuncs() map[string]any {
	lenient := func(value any) time.Duration {
		duration, _ := toDuration(value)
		return duration
	}
	const day, week = 24, 7
	return map[string]any{
		"mustToDuration":       toDuration,
		"durationNanoseconds":  func(v any) int64 { return lenient(v).Nanoseconds() },
		"durationMicroseconds": func(v any) int64 { return lenient(v).Microseconds() },
		"durationMilliseconds": func(v any) int64 { return lenient(v).Milliseconds() },
		"durationSeconds":      func(v any) float64 { return lenient(v).Seconds() },
		"durationMinutes":      func(v any) float64 { return lenient(v).Minutes() },
		"durationHours":        func(v any) float64 { return lenient(v).Hours() },
		"durationDays":         func(v any) float64 { return lenient(v).Hours() / day },
		"durationWeeks":        func(v any) float64 { return lenient(v).Hours() / day / week },
		"durationRoundTo":      func(v, unit any) time.Duration { return lenient(v).Round(lenient(unit)) },
		"durationTruncateTo":   func(v, unit any) time.Duration { return lenient(v).Truncate(lenient(unit)) },
	}
}

// toDuration reads a duration as Go writes it, or a number of seconds.
func toDuration(value any) (time.Duration, error) {
	const mostSeconds = math.MaxInt64 / int64(time.Second)
	number := reflect.ValueOf(value)
	switch typed := value.(type) {
	case nil:
		return 0, errors.New("invalid duration")
	case time.Duration:
		return typed, nil
	case string:
		return parseDuration(typed)
	}
	switch {
	case number.CanFloat():
		return secondsToDuration(number.Float())
	case number.CanInt() && number.Int() >= -mostSeconds && number.Int() <= mostSeconds:
		return time.Duration(number.Int()) * time.Second, nil
	case number.CanUint() && number.Uint() <= uint64(mostSeconds):
		return time.Duration(number.Uint()) * time.Second, nil
	case number.CanInt() || number.CanUint():
		return 0, fmt.Errorf("duration seconds overflow: %d", value)
	}
	return 0, fmt.Errorf("unsupported duration type %T", value)
}

func parseDuration(text string) (time.Duration, error) {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" {
		return 0, errors.New("empty duration")
	}
	if duration, err := time.ParseDuration(trimmed); err == nil {
		return duration, nil
	}
	if seconds, err := strconv.ParseFloat(trimmed, 64); err == nil {
		return secondsToDuration(seconds)
	}
	return 0, fmt.Errorf("could not parse duration %q", text)
}

func secondsToDuration(seconds float64) (time.Duration, error) {
	switch {
	case math.IsNaN(seconds) || math.IsInf(seconds, 0):
		return 0, fmt.Errorf("invalid duration seconds: %v", seconds)
	case math.Abs(seconds) > float64(math.MaxInt64)/float64(time.Second):
		return 0, fmt.Errorf("duration seconds overflow: %v", seconds)
	}
	return time.Duration(seconds * float64(time.Second)), nil
}
