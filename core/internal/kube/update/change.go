package update

import (
	"fmt"
	"maps"
	"slices"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// change is one difference. A side that lacks the field is nil.
type change struct {
	path          source.Path
	before, after any
	// lost is set where before is an item that the list at the path no longer has.
	lost bool
}

func compare(path source.Path, before, after any) (changes []change) {
	if isFilled(before) && !isWritten(after) || isAbsent(before) && isAbsent(after) {
		return nil
	}
	from, to := plain(before), plain(after)
	fromList, wasList := from.([]any)
	toList, isList := to.([]any)
	fromMap, wasMap := from.(map[string]any)
	toMap, isMap := to.(map[string]any)
	fromAmount, wasAmount := from.(amount)
	toAmount, isAmount := to.(amount)
	switch {
	case wasMap && isMap:
		keys := maps.Clone(fromMap)
		maps.Copy(keys, toMap)
		for _, key := range slices.Sorted(maps.Keys(keys)) {
			changes = append(changes, compare(path.With(key), fromMap[key], toMap[key])...)
		}
		return changes
	case wasList && isList:
		return compareItems(path, fromList, toList)
	case wasAmount && isAmount && fromAmount.thousandths == toAmount.thousandths, !wasList && !wasMap && from == to:
		return nil
	}
	return []change{{path: path, before: before, after: after}}
}

func same(before, after any) bool { return len(compare(nil, before, after)) == 0 }

// compareItems tells an item that comes or goes from a change of all that follow it.
func compareItems(path source.Path, before, after []any) (changes []change) {
	start := 0
	if len(before) != len(after) {
		for start < min(len(before), len(after)) && same(before[start], after[start]) {
			start++
		}
		for start < min(len(before), len(after)) && same(before[len(before)-1], after[len(after)-1]) {
			before, after = before[:len(before)-1], after[:len(after)-1]
		}
	}
	for i := start; i < max(len(before), len(after)); i++ {
		switch {
		case i >= len(after):
			changes = append(changes, change{path: path, before: before[i], lost: true})
		case i >= len(before):
			changes = append(changes, change{path: path.With(i), after: after[i]})
		default:
			changes = append(changes, compare(path.With(i), before[i], after[i])...)
		}
	}
	return changes
}

// isWithin reports whether the path, past its first steps, starts with a pattern.
func (c change) isWithin(skipped int, pattern []string) bool {
	path := c.path[skipped:]
	return len(path) >= len(pattern) && slices.EqualFunc(path[:len(pattern)], pattern, func(step any, key string) bool { return key == "*" || step == key })
}

// told ends a clause that starts with the field's name.
func (c change) told() string {
	before, after := c.shown(c.before), c.shown(c.after)
	switch {
	case c.lost && before == "":
		return "loses an item"
	case c.lost:
		return "loses " + before
	case before != "" && after != "":
		return "changes from " + before + " to " + after
	case c.after == nil && before != "":
		return "was " + before + " and is removed"
	case c.after == nil:
		return "is removed"
	case c.before == nil && after != "":
		return "is added as " + after
	case c.before == nil:
		return "is added"
	}
	return "changes"
}

// freeText lists the fields that may hold a secret, which an earlier revision's need not be known as.
var freeText = []any{"data", "stringData", "binaryData", "args", "command"}

// shown writes a value, or the name of one that has parts, for a message. It may return "".
func (c change) shown(value any) string {
	if slices.ContainsFunc(c.path, func(step any) bool { return slices.Contains(freeText, step) }) || len(c.path) > 1 && c.path.Key() == "value" {
		return ""
	}
	switch value := value.(type) {
	case filled:
		if shown := c.shown(value.value); shown != "" {
			return "its default " + shown
		}
	case amount:
		return finding.Code(value.text)
	case float64:
		return finding.Code(source.FormatNumber(value))
	case string:
		if value == "" {
			return "an empty string"
		}
		return finding.Code(value)
	case bool:
		return finding.Code(fmt.Sprint(value))
	case map[string]any:
		for _, path := range []source.Path{{"name"}, {"metadata", "name"}} {
			if name, _ := path.In(value); text(name) != "" && (c.lost || c.path.Key() == "") {
				return finding.Code(text(name))
			}
		}
	}
	return ""
}
