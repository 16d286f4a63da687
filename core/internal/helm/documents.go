package helm

import (
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode"

	"sigs.k8s.io/yaml"

	"leadline/core/internal/source"
)

// Document is a part of an output between separators.
type Document struct {
	Output *Output
	Span   source.Span
	// Kind and Name are empty where the document has none, as when it holds only comments.
	Kind, Name string
	// Hook is set by the annotation helm.sh/hook, and Test where that names a test. Dropped is set where it names an
	// event that Helm does not know: it leaves such a document out.
	Hook, Test, Dropped bool
	// Err is set where Helm cannot read the document.
	Err error
}

// split yields the byte ranges of the documents in text. Helm finds them as text, with no regard for YAML.
func (v *Version) split(text string) iter.Seq2[int, int] {
	// Before 4.2.4, a separator takes the ASCII blanks on both sides, and so the line start of one that follows it.
	before, after := " \t\n\f\r", " \t\n\f\r"
	if v.has(splitsOnlyTheDashes) {
		before, after = "", " \t"
	}
	return func(yield func(int, int) bool) {
		text := text
		if !v.has(keepsTrailingSpace) {
			text = strings.TrimRightFunc(text, unicode.IsSpace)
		}
		skip := func(from int, blanks string) int { return len(text) - len(strings.TrimLeft(text[from:], blanks)) }
		start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
		if strings.HasPrefix(text[start:], "---") {
			start = skip(start+len("---"), after)
		}
		for start < len(text) {
			part, next := text[start:], len(text)
			if at := strings.Index(part, "\n---"); at >= 0 {
				part, next = strings.TrimRight(part[:at+1], before), skip(start+at+len("\n---"), after)
			}
			body := strings.TrimLeftFunc(part, unicode.IsSpace)
			start += len(part) - len(body)
			if !v.has(keepsTrailingSpace) {
				body = strings.TrimRightFunc(body, unicode.IsSpace)
			}
			// Older releases drop only what is empty before it is trimmed.
			isKept := body != "" || part != "" && !v.has(keepsTrailingSpace)
			if isKept && !yield(start, start+len(body)) {
				return
			}
			start = next
		}
	}
}

// SimpleHead is all that Helm reads of a document. Its name and its shape show in Helm's errors.
type SimpleHead struct {
	Version  string `json:"apiVersion"`
	Kind     string `json:"kind,omitempty"`
	Metadata *struct {
		Name        string            `json:"name"`
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata,omitempty"`
}

const hookAnnotation = "helm.sh/hook"

// readHead fills in all of a Document but its place.
func readHead(text string) Document {
	data, err := source.DecodeKeys(text, func(key string) bool {
		return strings.EqualFold(key, "apiVersion") || strings.EqualFold(key, "kind") || strings.EqualFold(key, "metadata")
	})
	if limit := (*source.Error)(nil); errors.As(err, &limit) {
		return Document{Err: err}
	}
	if document, isPlain := plainHead(data); isPlain && err == nil {
		document.Kind, document.Name = strings.Clone(document.Kind), strings.Clone(document.Name)
		return document
	}
	var head SimpleHead
	if err := yaml.Unmarshal([]byte(text), &head); err != nil {
		return Document{Err: err}
	}
	document := Document{Kind: head.Kind}
	if head.Metadata != nil {
		document.Name = head.Metadata.Name
		if events, isHook := head.Metadata.Annotations[hookAnnotation]; isHook {
			document.setHook(events)
		}
	}
	return document
}

// plainHead reads the usual document without the trip through JSON, which ignores case and converts scalars.
func plainHead(data any) (document Document, isPlain bool) {
	isPlain = true
	object := asPlain[map[string]any](data, &isPlain)
	metadata := plainField[map[string]any](object, "metadata", &isPlain)
	plainField[string](object, "apiVersion", &isPlain)
	document.Kind, document.Name = plainField[string](object, "kind", &isPlain), plainField[string](metadata, "name", &isPlain)
	for key, value := range plainField[map[string]any](metadata, "annotations", &isPlain) {
		if text := asPlain[string](value, &isPlain); key == hookAnnotation {
			document.setHook(text)
		}
	}
	return document, isPlain
}

func plainField[T any](object map[string]any, name string, isPlain *bool) T {
	for key := range object {
		if key != name && strings.EqualFold(key, name) {
			*isPlain = false
		}
	}
	return asPlain[T](object[name], isPlain)
}

func asPlain[T any](value any, isPlain *bool) T {
	typed, fits := value.(T)
	if !fits && value != nil {
		*isPlain = false
	}
	return typed
}

func (d *Document) setHook(events string) {
	d.Hook = true
	for event := range strings.SplitSeq(events, ",") {
		event = strings.ToLower(strings.TrimSpace(event))
		when, action, _ := strings.Cut(event, "-")
		if event == "test" || event == "test-success" {
			d.Test = true
		} else if when != "pre" && when != "post" || !slices.Contains([]string{"install", "delete", "upgrade", "rollback"}, action) {
			d.Dropped = true
		}
	}
}

// failure describes a document that Helm cannot read.
func (d *Document) failure(version *Version) *Failure {
	failure := unreadable(StageYAML, d.Span, d.Err)
	if mismatch := (*json.UnmarshalTypeError)(nil); errors.As(d.Err, &mismatch) {
		at, message := explainMismatch(source.ParseYAML(d.Span).First(), "a document", mismatch)
		if failure.Reason, failure.Message = WrongShape, message; !at.IsZero() {
			failure.At = at
		}
		failure.Upstream = strings.ReplaceAll(d.Err.Error(), "helm.SimpleHead", pick(version, "releaseutil", "util")+".SimpleHead")
	}
	failure.Scope, failure.Output, failure.Document = d.Output.Scope, d.Output, d
	return failure.within("YAML parse error on %s", d.Output.Name)
}
