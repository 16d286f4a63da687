package object

import (
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/source"
)

// Kind is a kind of symptom.
type Kind uint8

// The kinds of symptom.
const (
	UnknownField Kind = iota
	WrongType
	Missing
	InvalidValue
	// InvalidKey is about the key that Node stands under.
	InvalidKey
	// Conflict is between Node and Related, which are each fine alone.
	Conflict
	// Dangling is a name that leads to nothing in the same object.
	Dangling
	// DuplicateKey has the later entry as Node, and the first as Related.
	DuplicateKey
	UnknownAPI
	RemovedAPI
	DisabledAPI
	DeprecatedAPI
	DuplicateObject
	UnmatchedPort
)

// Rule returns the rule under which a kind of symptom is reported.
func (k Kind) Rule() *finding.Rule {
	return [...]*finding.Rule{
		UnknownField: finding.KubeUnknownField, WrongType: finding.KubeType, Missing: finding.KubeRequired,
		InvalidValue: finding.KubeValue, InvalidKey: finding.KubeValue, Conflict: finding.KubeConflict,
		Dangling: finding.KubeReference, DuplicateKey: finding.DuplicateKey, UnknownAPI: finding.KubeUnknownAPI,
		RemovedAPI: finding.KubeRemovedAPI, DisabledAPI: finding.KubeDisabledAPI, DeprecatedAPI: finding.KubeDeprecatedAPI,
		DuplicateObject: finding.DuplicateObject, UnmatchedPort: finding.UnmatchedPort,
	}[k]
}

// Symptom is one thing that is wrong with an object, at the place where it shows.
type Symptom struct {
	// Document is the index of the document among those inspected.
	Document int
	// Object reads "Kind/name".
	Object   string
	Kind     Kind
	Rule     *finding.Rule
	Severity finding.Severity
	// Path leads to the field from the top of the document, whether or not it is written.
	Path source.Path
	// Node is the field, or else the nearest node above it that is written. It is never nil.
	Node *source.Node
	// Related is the other side of a conflict or of a repetition. For an unknown field, it is the neighbours that
	// are part of the same mistake, and that MoveTo also holds for.
	Related []*source.Node
	// Message is one or two whole sentences that name the object and the field.
	Message string
	// Upstream is how the API server's own message starts.
	Upstream string

	// Want lists the JSON types that the field takes.
	Want []string
	// Rename is the key that was probably meant.
	Rename string
	// MoveTo leads to the map in which the field belongs. It is nil if there is none, and empty for the top.
	MoveTo source.Path
	// Replace is the string, number or boolean that was probably meant.
	Replace any
}

// Report records a symptom on the value. The predicate ends the sentence that starts with the field's name.
// Nothing is recorded if the current check has read a doubtful value; the result can be used either way.
func (v *Value) Report(kind Kind, predicate string, args ...any) *Symptom {
	if v.read(); v.object.doubt {
		return &Symptom{}
	}
	v.Doubt()
	holder := v.parent
	if kind != Missing || v.present || holder == nil {
		return v.Note(kind, predicate, args...)
	}
	// A map that lacks several fields is one mistake.
	if holder.lack == nil {
		holder.lack = v.Note(kind, predicate, args...)
		return holder.lack
	}
	if strings.HasPrefix(predicate, "is required") && strings.HasSuffix(holder.lack.Message, " is required.") {
		holder.lack.Message = strings.TrimSuffix(holder.lack.Message, ".") + ", and so is " + finding.Code(v.Key()) + "."
	}
	return &Symptom{}
}

// Note records a symptom whatever is in doubt, and leaves the value for other checks to read.
func (v *Value) Note(kind Kind, predicate string, args ...any) *Symptom {
	o := v.object
	symptom := &Symptom{
		Object: o.Kind + "/" + o.Name, Kind: kind, Rule: kind.Rule(), Severity: kind.Rule().Severity,
		Path: slices.Concat(o.prefix, v.Path()), Node: v.Node(), Want: v.Type.Form.JSONTypes(),
		Message: fmt.Sprintf("In %s, %s %s", o.Title(), v.Label(), fmt.Sprintf(predicate, args...)),
	}
	if v.parent == nil {
		symptom.Message = o.Title() + " " + fmt.Sprintf(predicate, args...)
	}
	switch kind {
	case Missing:
		symptom.Upstream = v.Refusal("Required value")
	case InvalidValue, InvalidKey, Conflict:
		symptom.Upstream = v.Refusal("Invalid value")
	case Dangling:
		symptom.Upstream = v.Refusal("Not found")
	}
	if len(o.Symptoms) < mostSymptoms {
		o.Symptoms = append(o.Symptoms, symptom)
	}
	return symptom
}

// mostSymptoms bounds the report on one object, and the search for hints.
const mostSymptoms = 50

// Refusal writes the start of the server's message on an invalid field.
func (v *Value) Refusal(verdict string) string {
	o := v.object
	return fmt.Sprintf("%s %q is invalid: %s: %s", strings.TrimSuffix(o.Kind+"."+o.Group(), "."), o.Name, v.Path(), verdict)
}

// Against adds the other side of a conflict, where it is written.
func (s *Symptom) Against(others ...*Value) *Symptom {
	for _, other := range others {
		if other.node != nil {
			s.Related = append(s.Related, other.node)
		}
	}
	return s
}

// Suggest names the value that was probably meant, unless it is "".
func (s *Symptom) Suggest(text string) *Symptom {
	if text != "" {
		s.Replace = text
		s.Message += " Did you mean " + finding.Code(text) + "?"
	}
	return s
}

// Label names the value in a message. The way down to a workload's pod goes without saying.
func (v *Value) Label() string { return label(v.Path()) }

func label(path source.Path) string {
	if len(path) == 0 {
		return "the top level"
	}
	text := path.String()
	for _, pod := range []string{"spec.template.spec.", "spec.jobTemplate.spec.template.spec."} {
		if rest, inPod := strings.CutPrefix(text, pod); inPod && strings.Contains(rest, "[") {
			text = rest
		}
	}
	return "`" + text + "`"
}

// Shown writes a scalar for a message. What a Secret holds is never shown.
func (v *Value) Shown() string {
	text, isText := v.data.(string)
	switch {
	case v.isSecret():
		return "its value"
	case v.data == nil || isText && text == "":
		return "an empty value"
	case isText && strings.TrimSpace(text) != text:
		return finding.Code(source.Quote(text))
	}
	return finding.Code(v.node.Resolved().Text)
}

func (v *Value) isSecret() bool {
	path := v.Path()
	return v.object.Kind == "Secret" && len(path) > 0 && (path[0] == "data" || path[0] == "stringData")
}

// Codes puts each word in backticks, and joins them.
func Codes(words []string, conjunction string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = finding.Code(word)
	}
	return finding.Join(quoted, conjunction)
}
