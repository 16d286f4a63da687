package helm

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"leadline/core/internal/source"
)

// Helm's limits on the path of a flag.
const (
	maxSetIndex   = 65536
	maxSetNesting = 30
)

// assignment is one path=value of a flag.
type assignment struct {
	at    source.Span
	path  source.Path
	value any
	// hasValue is false where the text ends inside the path, which Helm often lets pass.
	hasValue bool
	// cutShort is set where the text ends before a value starts. Helm then adds no new item to a list on the path.
	cutShort bool
}

// setError is a fault in a flag, in Helm's words and in ours.
type setError struct{ upstream, message string }

func (e *setError) Error() string { return e.upstream }

// setScanner reads the assignments of one flag.
type setScanner struct {
	job  *Job
	set  Set
	rest string
}

func (s *setScanner) offset() int { return s.set.Text.End - len(s.rest) }

// until reads up to and past one of the stops, and gives 0 for it at the end of the text.
func (s *setScanner) until(stops string) (text string, stop rune) {
	var read strings.Builder
	for escaped := false; s.rest != ""; {
		char, size := utf8.DecodeRuneInString(s.rest)
		s.rest = s.rest[size:]
		switch {
		case !escaped && strings.ContainsRune(stops, char):
			return read.String(), char
		case !escaped && char == '\\' && s.set.Kind != SetLiteral:
			escaped = true
		default:
			escaped = false
			read.WriteRune(char)
		}
	}
	return read.String(), 0
}

func (s *setScanner) next() (assignment, error) {
	var next assignment
	start := s.offset()
	err := s.path(&next)
	if err == nil && next.hasValue {
		_, endsInKey := next.path[len(next.path)-1].(string)
		next.cutShort = endsInKey && s.rest == "" && s.set.Kind != SetJSON && s.set.Kind != SetLiteral
		next.value, err = s.value()
	}
	next.at = s.set.Text.File.Span(start, s.offset())
	if s.rest != "" && strings.HasSuffix(next.at.Text(), ",") {
		next.at.End--
	}
	return next, err
}

// path reads up to and past the equals sign.
func (s *setScanner) path(next *assignment) error {
	stops := "=[.,"
	if s.set.Kind == SetLiteral {
		stops = "=[."
	}
	for nesting := 0; ; {
		key, stop := s.until(stops)
		switch {
		case stop == 0 && key != "":
			return &setError{fmt.Sprintf("key %q has no value", key), code(key) + " has no value: write `key=value`" + s.commaAdvice()}
		case stop == ',':
			return &setError{
				fmt.Sprintf("key %q has no value (cannot end with ,)", key),
				code(key+",") + " has no value: write `key=value`" + s.commaAdvice(),
			}
		case stop == '.':
			if nesting++; nesting > maxSetNesting {
				return &setError{
					fmt.Sprintf("value name nested level is greater than maximum supported nested level of %d", maxSetNesting),
					fmt.Sprintf("the path nests deeper than Helm's limit of %d keys", maxSetNesting),
				}
			}
		}
		next.path = append(next.path, key)
		for stop == '[' {
			var err error
			if stop, err = s.index(next); err != nil {
				return err
			}
		}
		if stop != '.' {
			next.hasValue, next.cutShort = stop == '=', stop == 0
			return nil
		}
	}
}

func (s *setScanner) commaAdvice() string {
	if strings.Contains(s.set.Text.File.Text()[s.set.Text.Start:s.offset()], "=") {
		return `, and ` + "`\\,`" + ` for a comma inside a value`
	}
	return ""
}

// index reads a list index and the sign after it.
func (s *setScanner) index(next *assignment) (stop rune, err error) {
	digits, stop := s.until("]")
	if stop == 0 {
		if s.job.Version.has(helm4) {
			// Helm 4 takes this for the end of the flag, and drops the step that it belongs to.
			if !isIndex(next.path[len(next.path)-1]) {
				next.path[len(next.path)-1] = ""
			}
			return 0, nil
		}
		return 0, &setError{"error parsing index: EOF", "a `[` in the path is not closed"}
	}
	index, err := strconv.Atoi(digits)
	switch {
	case err != nil:
		return 0, &setError{"error parsing index: " + err.Error(), code("["+digits+"]") + " is not a list index, such as `[0]`"}
	case index < 0:
		return 0, &setError{fmt.Sprintf("negative %d index not allowed", index), "a list index cannot be negative"}
	case len(next.path) >= source.MaxYAMLDepth:
		return 0, &setError{"", fmt.Sprintf("the path nests deeper than the limit of %d levels", source.MaxYAMLDepth)}
	}
	next.path = append(next.path, index)
	extra, stop := s.until("[.=")
	if extra != "" {
		return 0, &setError{
			fmt.Sprintf("unexpected data at end of array index: %q", []rune(extra)),
			code(extra) + " follows a list index with no `.` or `=` before it",
		}
	}
	return stop, nil
}

func (s *setScanner) value() (any, error) {
	switch {
	case s.set.Kind == SetJSON:
		return s.jsonValue()
	case s.set.Kind == SetLiteral || s.rest == "":
		text, _ := s.until("")
		return text, nil
	case s.rest[0] != '{':
		text, _ := s.until(",")
		return s.scalar(text)
	}
	items := []any{}
	for s.rest = s.rest[1:]; ; {
		text, stop := s.until(",}")
		if stop == 0 {
			return nil, &setError{"list must terminate with '}'", "the list that starts with `{` is not closed with `}`"}
		}
		item, err := s.scalar(text)
		if items = append(items, item); err != nil || stop == '}' {
			s.rest = strings.TrimPrefix(s.rest, ",")
			return items, err
		}
	}
}

func (s *setScanner) jsonValue() (value any, err error) {
	if s.skipSeparator() {
		return nil, nil
	}
	decoder := json.NewDecoder(strings.NewReader(s.rest))
	if err := decoder.Decode(&value); err != nil {
		s.rest = ""
		return nil, &setError{"", fmt.Sprintf("the value is not JSON (%v); a string needs double quotes", err)}
	}
	s.rest = s.rest[decoder.InputOffset():]
	s.skipSeparator()
	return value, nil
}

// skipSeparator passes over blanks and one comma, and reports whether the assignment ends there.
func (s *setScanner) skipSeparator() (ended bool) {
	s.rest, ended = strings.CutPrefix(strings.TrimLeftFunc(s.rest, unicode.IsSpace), ",")
	return ended || s.rest == ""
}

func (s *setScanner) scalar(text string) (any, error) {
	switch {
	case s.set.Kind == SetFile:
		return s.fileValue(text)
	case s.set.Kind == SetString:
		return text, nil
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return len(text) == len("true"), nil
	case strings.EqualFold(text, "null"):
		return nil, nil
	}
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && (text[0] != '0' || text == "0") {
		return number, nil
	}
	return text, nil
}

func (s *setScanner) fileValue(name string) (any, error) {
	err := fs.ErrNotExist
	if s.job.ReadFile != nil {
		var file *source.File
		if file, err = s.job.ReadFile(name); err == nil {
			return file.Raw(), nil
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &setError{fmt.Sprintf("open %s: no such file or directory", name), "there is no file " + code(name)}
	}
	return nil, &setError{err.Error(), cannotRead(name, err).Message}
}
