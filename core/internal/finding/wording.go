package finding

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Shape names the type of decoded data as a person would: "a list", "a string", "null".
func Shape(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case float64, int, int64:
		return "a number"
	case []any, []string:
		return "a list"
	case map[string]any, map[string]string:
		return "a map"
	}
	return "an object"
}

// Code puts a person's text in backticks, cut to one short line.
func Code(text string) string {
	const longest = 80
	line, _, cut := strings.Cut(strings.TrimSpace(text), "\n")
	if utf8.RuneCountInString(line) > longest {
		line, cut = string([]rune(line)[:longest]), true
	}
	if line = strings.TrimSpace(line); cut {
		line += "…"
	}
	return "`" + line + "`"
}

// Count writes a number with its noun: "1 key", "3 keys".
func Count(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// Join lists a few words: "a, b and c". Past five, the rest are counted.
func Join(words []string, conjunction string) string {
	const most = 5
	if len(words) > most+1 {
		words = append(words[:most:most], fmt.Sprintf("%d more", len(words)-most))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " " + conjunction + " " + words[len(words)-1]
}

// Sentence gives a clause a capital and a full stop.
func Sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	if clause == "" {
		return ""
	}
	if clause = strings.ToUpper(string(first)) + clause[size:]; !strings.ContainsAny(clause[len(clause)-1:], ".?!") {
		clause += "."
	}
	return clause
}

// Clause undoes Sentence, for a note on a trail.
func Clause(sentence string) string {
	first, rest, _ := strings.Cut(strings.TrimSuffix(sentence, "."), " ")
	if first == "The" || first == "In" || first == "This" || first == "No" {
		first = strings.ToLower(first)
	}
	return strings.TrimSpace(first + " " + rest)
}
