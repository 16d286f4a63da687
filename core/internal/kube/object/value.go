// Package object reads one manifest against its kind's schema, as the API server's decoder does, and lets rules ask
// about its fields and report on them.
//
// One mistake gives one symptom, through doubt: a value that has been reported, or that an unknown field may have been
// meant for, is doubtful, and a check that has read a doubtful value reports nothing.
package object

import (
	"slices"
	"strings"

	"leadline/core/internal/finding"
	"leadline/core/internal/kube/schema"
	"leadline/core/internal/source"
)

// Object is one manifest.
type Object struct {
	APIVersion, Kind, Name string
	Version                schema.Version
	// VersionAssumed is set where nobody said which version the cluster has.
	VersionAssumed bool
	Root           *Value
	Symptoms       []*Symptom
	// Stored is the manifest that was last applied for it, with no defaults filled in. It is nil for a new object.
	Stored map[string]any
	// HasCEL is set if it holds CEL expressions, which the server would compile.
	HasCEL bool
	// HasRules is set if its definition has CEL rules for what it holds.
	HasRules bool
	// HasMore is set if it has more symptoms than are kept.
	HasMore bool

	// prefix leads to the object within its document, which may be a list.
	prefix  source.Path
	reader  *Reader
	doubt   bool
	work    int
	unknown []*Value
	// unknownKeys are their names, any of which may be missed where it was meant to be.
	unknownKeys map[string]bool
}

// New reads what names an object. Its Root takes anything until Decode is called.
func New(root *source.Node, prefix source.Path, version schema.Version) *Object {
	text := func(path ...any) string {
		if node := root.At(path...).Resolved(); node != nil && node.Value() != nil {
			return node.Text
		}
		return ""
	}
	o := &Object{APIVersion: text("apiVersion"), Kind: text("kind"), Name: text("metadata", "name"), Version: version, prefix: prefix}
	o.reader = apiServer
	o.Root = &Value{Type: schema.Anything(), object: o, node: root}
	return o
}

// mostWork bounds the values that are decoded and read, since aliases multiply them and some rules compare all pairs.
// It leaves room for a quarter of a million values, which is about all that a server stores in one object.
const (
	mostWork   = 1 << 22
	decodeWork = 16
)

// IsTooLarge reports whether the checks stopped half way.
func (o *Object) IsTooLarge() bool { return o.work > mostWork }

// Share returns how much of the limit on one object the checks have taken, from 0 to 1.
func (o *Object) Share() float64 { return min(1, float64(o.work)/mostWork) }

// Group returns the object's API group.
func (o *Object) Group() string { return schema.Group(o.APIVersion) }

// Title names the object in a message.
func (o *Object) Title() string {
	if o.reader.Title != "" {
		return o.reader.Title
	}
	kind := o.Kind
	if kind == "" || strings.ContainsAny(kind, " \n`") {
		kind = "the object"
	}
	if o.Name == "" {
		return kind
	}
	return kind + " " + finding.Code(o.Name)
}

// Value is a field of an object, written or not.
type Value struct {
	Type *schema.Type

	object   *Object
	parent   *Value
	step     any
	node     *source.Node
	data     any
	children []*Value
	// present is set where something other than null is written.
	present, pointer bool
	doubtful         bool
	// hasUnknown is set for a map with an unknown field, which may have been meant as any that it lacks.
	hasUnknown bool
	// lenient is set within a value whose unknown fields the server drops in silence.
	lenient bool
	// lack is the symptom that says which fields a map lacks.
	lack *lack
}

// Object returns the object that the value is part of.
func (v *Value) Object() *Object { return v.object }

// Parent returns the map or list that holds the value.
func (v *Value) Parent() *Value { return v.parent }

// Key returns the key that the value stands under.
func (v *Value) Key() string {
	key, _ := v.step.(string)
	return key
}

// Path leads to the value from the top of its object.
func (v *Value) Path() source.Path {
	path := source.Path{}
	for ; v.parent != nil; v = v.parent {
		path = append(path, v.step)
	}
	slices.Reverse(path)
	return path
}

// Node returns the value's node, or the nearest one above it that is written.
func (v *Value) Node() *source.Node {
	for v.node == nil {
		v = v.parent
	}
	return v.node
}

// Get returns the value below some keys. It is never nil.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		v = v.child(key)
	}
	return v
}

func (v *Value) child(key string) *Value {
	v.object.work += len(v.children) / 16
	for _, child := range v.children {
		if name, _ := child.step.(string); name == key {
			child.doubtful = child.doubtful || v.doubtful
			return child
		}
	}
	absent := &Value{Type: v.Type.Element(), object: v.object, parent: v, step: key, doubtful: v.doubtful}
	absent.doubtful = absent.doubtful || v.hasUnknown || v.object.unknownKeys[key]
	if field := v.Type.Field(key); field != nil {
		absent.Type, absent.pointer = field.Type(), field.Pointer
	} else if v.Type.Form == schema.Any && v.node != nil {
		absent.node = v.node.Get(key)
		absent.data = absent.node.Value()
		absent.present = absent.node != nil && !isNull(absent.node)
	}
	return absent
}

// Writes reports whether a map has something other than null under a key, without reading it.
func (v *Value) Writes(key string) bool {
	return slices.ContainsFunc(v.children, func(child *Value) bool { return child.present && child.Key() == key })
}

// Check runs a check on the value, and keeps the doubt that it meets from the checks that follow.
func (v *Value) Check(check func(*Value)) {
	if v.object.IsTooLarge() {
		return
	}
	before := v.object.doubt
	check(v)
	v.object.doubt = before
}

// Doubt keeps checks from reporting on the value, or on the strength of it.
func (v *Value) Doubt() {
	v.doubtful = true
	for ; v.node == nil; v = v.parent {
		if v.doubtful = true; v.parent.node != nil && !slices.Contains(v.parent.children, v) {
			v.parent.children = append(v.parent.children, v)
		}
	}
}

// IsDoubtful reports whether the value is in doubt, without reading it.
func (v *Value) IsDoubtful() bool { return v.doubtful }

func (v *Value) read() {
	v.object.work++
	v.object.doubt = v.object.doubt || v.doubtful || v.object.IsTooLarge()
}

// IsPresent reports whether something other than null is written for the value.
func (v *Value) IsPresent() bool {
	v.read()
	return v.present
}

// IsSet reports whether the server sees the value as given. It cannot tell an empty string or a zero from none,
// except in a list, in a map, or in a field that it keeps as a pointer.
func (v *Value) IsSet() bool {
	switch v.read(); {
	case v.node != nil && v.parent != nil && (v.parent.Type.Form == schema.List || v.parent.Type.Form == schema.Map):
		return true
	case !v.present:
		return false
	case v.Type.Form == schema.List || v.Type.Form == schema.Map:
		return len(v.Children()) > 0
	}
	return v.pointer || v.data != "" && v.data != 0.0 && v.data != false
}

// Children returns the items of a list or the entries of a map, as far as they are written.
func (v *Value) Children() []*Value {
	if v.read(); v.object.IsTooLarge() {
		return nil
	}
	written := v.children
	for len(written) > 0 && written[len(written)-1].node == nil {
		written = written[:len(written)-1]
	}
	return slices.Clip(written)
}

// Text returns a string, or "".
func (v *Value) Text() string {
	v.read()
	text, _ := v.data.(string)
	return text
}

// Texts returns the strings of a list.
func (v *Value) Texts() []string {
	var texts []string
	for _, item := range v.Children() {
		texts = append(texts, item.Text())
	}
	return texts
}

// IsText reports whether the value is a string.
func (v *Value) IsText() bool {
	_, isText := v.data.(string)
	return isText
}

// Number returns a number, or 0. A quantity is rounded up to thousandths, as the server does.
func (v *Value) Number() float64 {
	if v.Type.Form == schema.Quantity {
		return v.Thousandths() / 1000
	}
	v.read()
	number, _ := v.data.(float64)
	return number
}

// Thousandths returns a quantity as a whole number of thousandths.
func (v *Value) Thousandths() float64 {
	text := v.Text()
	if number, isNumber := v.data.(float64); isNumber {
		text = source.FormatNumber(number)
	}
	amount, _ := ParseQuantity(text)
	return amount
}

// IsTrue reports whether the value is true.
func (v *Value) IsTrue() bool {
	v.read()
	return v.data == true
}

// IsFalse reports whether the value is written as false.
func (v *Value) IsFalse() bool {
	v.read()
	return v.data == false
}
