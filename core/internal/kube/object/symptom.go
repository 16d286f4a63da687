package object

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/schema"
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
	UnmatchedSelector
	UnmatchedReference
	OutOfOrder
	// UnexpandedVariable has the name of the later variable as Related, if there is one.
	UnexpandedVariable
	// Immutable is a change that the server refuses to make to the stored object, though it would create the new one.
	Immutable
)

// Rule returns the rule under which a kind of symptom is reported.
func (k Kind) Rule() *finding.Rule {
	return [...]*finding.Rule{
		UnknownField: finding.KubeUnknownField, WrongType: finding.KubeType, Missing: finding.KubeRequired,
		InvalidValue: finding.KubeValue, InvalidKey: finding.KubeValue, Conflict: finding.KubeConflict,
		Dangling: finding.KubeReference, DuplicateKey: finding.DuplicateKey, UnknownAPI: finding.KubeUnknownAPI,
		RemovedAPI: finding.KubeRemovedAPI, DisabledAPI: finding.KubeDisabledAPI, DeprecatedAPI: finding.KubeDeprecatedAPI,
		DuplicateObject: finding.DuplicateObject, UnmatchedPort: finding.UnmatchedPort, UnmatchedSelector: finding.UnmatchedSelector,
		Immutable:          finding.KubeImmutable,
		UnmatchedReference: finding.UnmatchedReference, OutOfOrder: finding.InstallOrder, UnexpandedVariable: finding.UnexpandedVariable,
	}[k]
}

// HasTarget reports whether a symptom is about another object, to which Related leads.
func (k Kind) HasTarget() bool { return k >= UnmatchedPort && k <= OutOfOrder }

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
	// Read are the scalars on which a rule of a definition failed. If one is a placeholder, the verdict is not known.
	Read []*source.Node
	// Message is one or two whole sentences that name the object and the field.
	Message string
	// Upstream is how the API server's own message starts.
	Upstream string
	// Needs is set where the symptom rests on something that nobody has told us.
	Needs finding.Need
	// Change is set for the kind Immutable.
	Change *finding.Change

	// Type is the field's or, for an unknown one, its map's. Want lists the JSON types that it takes.
	Type *schema.Type
	Want []string
	// Rename is the key that was probably meant, in its own map or in that of MoveTo.
	Rename string
	// MoveTo leads to the map in which the field belongs. It is nil if there is none, and empty for the top.
	MoveTo source.Path
	// Replace is the string, number or boolean that was probably meant.
	Replace any
	// Certain is set where those three give the only reading of what is written. Otherwise they are a guess.
	Certain bool

	// undecodable is set where the server stops before it validates.
	undecodable bool
}

// IsUndecodable reports whether the server refuses the object as it reads it, before any of its rules.
func (s *Symptom) IsUndecodable() bool { return s.undecodable }

// Meant returns the path of the field that Node, or for a move one of Related, was meant as. It is nil if none is known.
func (s *Symptom) Meant(node *source.Node) source.Path {
	switch key := cmp.Or(s.Rename, node.Name); {
	case s.MoveTo != nil:
		return s.MoveTo.With(key)
	case s.Rename != "":
		return s.Path.Parent().With(key)
	}
	return nil
}

// In returns the symptom as it stands where its document was written.
func (s *Symptom) In(origin source.Origin) *Symptom {
	node, rest := origin.Node(s.Path)
	moved := *s
	moved.Node, moved.Path, moved.Related, moved.MoveTo = node, node.Path().With(rest...), nil, nil
	for _, related := range s.Related {
		if other, _ := origin.Node(s.Path.Parent().With(related.Name)); other.Parent == node.Parent {
			moved.Related = append(moved.Related, other)
		}
	}
	shared := 0
	for shared < min(len(s.Path), len(s.MoveTo)) && s.Path[shared] == s.MoveTo[shared] {
		shared++
	}
	if kept := len(moved.Path) - len(s.Path) + shared; s.MoveTo != nil && kept >= 0 {
		moved.MoveTo = moved.Path[:kept].With(s.MoveTo[shared:]...)
	}
	return &moved
}

// Required is the predicate of a missing field that needs no more said.
const Required = "is required."

// lack is the one symptom of a map that lacks several fields.
type lack struct {
	symptom *Symptom
	// first is set if the message only says that this field is required, so that others can join it.
	first  *Value
	others []string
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
	if holder.lack == nil {
		if holder.lack = (&lack{symptom: v.Note(kind, predicate, args...)}); predicate == Required {
			holder.lack.first = v
		}
		return holder.lack.symptom
	}
	if lack := holder.lack; lack.first != nil {
		verb := "is"
		if lack.others = append(lack.others, v.Key()); len(lack.others) > 1 {
			verb = "are"
		}
		lack.symptom.Message = lack.first.sentence("is required, and so " + verb + " " + Codes(lack.others, "and") + ".")
	}
	return &Symptom{}
}

// Note records a symptom whatever is in doubt, and leaves the value for other checks to read.
func (v *Value) Note(kind Kind, predicate string, args ...any) *Symptom {
	o := v.object
	symptom := &Symptom{
		Object: o.Kind + "/" + o.Name, Kind: kind, Rule: kind.Rule(), Severity: kind.Rule().Severity,
		Path: slices.Concat(o.prefix, v.Path()), Node: v.Node(), Type: v.Type, Want: v.Type.Form.JSONTypes(),
		Message: v.sentence(fmt.Sprintf(predicate, args...)),
	}
	switch kind {
	case Missing:
		symptom.Upstream = v.Refusal("Required value")
	case InvalidValue, InvalidKey, Conflict, Immutable:
		symptom.Upstream = v.Refusal("Invalid value")
	case Dangling:
		symptom.Upstream = v.Refusal("Not found")
	}
	if len(o.Symptoms) < mostSymptoms {
		o.Symptoms = append(o.Symptoms, symptom)
	} else {
		o.HasMore = true
	}
	return symptom
}

func (v *Value) sentence(predicate string) string {
	if v.parent == nil {
		return finding.Sentence(v.object.Title() + " " + predicate)
	}
	return fmt.Sprintf("In %s, %s %s", v.object.Title(), v.Label(), predicate)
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

// Suggest names the value that was probably meant, unless it is "". Only another case, or spaces, make that certain.
func (s *Symptom) Suggest(text string) *Symptom {
	if text != "" && s.Node != nil {
		s.Replace, s.Certain = text, strings.EqualFold(strings.TrimSpace(s.Node.Resolved().Text), text)
		s.Message += finding.Suggest(text)
	}
	return s
}

// Respell is Suggest for a word from a fixed list, where a plain typo has only one reading.
func (s *Symptom) Respell(written, word string) *Symptom {
	s.Suggest(word).Certain = finding.IsTypo(written, word)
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
	return finding.Join(finding.Codes(words), conjunction)
}
