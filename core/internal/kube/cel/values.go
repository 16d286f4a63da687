//go:build !nokustomize

package cel

import (
	"encoding/base64"
	"fmt"
	"math"
	"reflect"
	"slices"
	"time"

	"cel.dev/cel-go/common/types"
	"cel.dev/cel-go/common/types/ref"
	"cel.dev/cel-go/common/types/traits"

	"leadline/core/internal/kube/cel/library"
	"leadline/core/internal/kube/object"
	"leadline/core/internal/kube/schema"
)

// reader hands nodes to one evaluation, and notes which it read.
type reader struct {
	*examination
	id     int
	read   []*node
	missed map[gap]bool
	price  textPrice
	// longest is the longest text so far.
	longest int
	// isCounting is set while it is not the rule that reads.
	isCounting bool
}

// gap is a key that a map lacks.
type gap struct {
	holder *node
	key    string
}

// mostReads bounds the work on one object, since CEL's own costs do not count how deep a comparison goes.
const mostReads = 20_000_000

// NativeToValue gives a node the type that its schema names.
func (r *reader) NativeToValue(value any) ref.Val {
	n, isNode := value.(*node)
	if !isNode {
		return types.DefaultTypeAdapter.NativeToValue(value)
	}
	if text, isText := n.data.(string); isText {
		r.chargeFor(text)
	}
	if r.reads++; r.isSpent() {
		return types.NewErr("too much to read")
	}
	if n.readBy != r.id && !r.isCounting {
		n.readBy, r.read = r.id, append(r.read, n)
	}
	switch data := n.data.(type) {
	case map[string]any:
		return mapping{r, n}
	case []any:
		items := types.NewDynamicList(r, n.children)
		if kind := limitsOf(n.as).ListType; kind == "set" || kind == "map" {
			return unordered{items, r, n.as}
		}
		return items
	case string:
		return formatted(data, n.as)
	case float64:
		if data == math.MaxInt64 && n.as.Form != schema.Number { // rounded up on its way here
			return types.Int(math.MaxInt64)
		} else if data == float64(int64(data)) && n.as.Form != schema.Number {
			return types.Int(data)
		}
	}
	return types.DefaultTypeAdapter.NativeToValue(n.data)
}

func formatted(text string, as *schema.Type) ref.Val {
	var value any
	var err error
	switch typeOfText(as) {
	case types.BytesType:
		// The server checks the standard alphabet, and then decodes the one for URLs.
		value, err = base64.URLEncoding.DecodeString(text)
	case types.DurationType:
		value, err = object.ParseDuration(text)
	case types.TimestampType:
		if value, err = time.Parse(time.RFC3339, text); as.Custom.Format == "date" {
			value, err = time.Parse(time.DateOnly, text)
		}
	default:
		return types.String(text)
	}
	if err != nil {
		return types.NewErr("the text does not have the format %s", as.Custom.Format)
	}
	return types.DefaultTypeAdapter.NativeToValue(value)
}

// mapping is an object or a map. The fields of an object go by their escaped names, and a null one counts as absent.
type mapping struct {
	reader *reader
	*node
}

func (m mapping) Find(key ref.Val) (ref.Val, bool) {
	text, isText := key.(types.String)
	if !isText {
		return types.MaybeNoSuchOverloadErr(key), true
	}
	name, isObject := string(text), m.as.Form == schema.Object
	if isObject {
		name = unescape(name)
	}
	if child := m.get(name); child != nil && (child.data != nil || !isObject) {
		return m.reader.NativeToValue(child), true
	}
	if !m.reader.isCounting {
		m.reader.missed[gap{m.node, name}] = true
	}
	return nil, false
}

func (m mapping) Get(key ref.Val) ref.Val {
	if value, found := m.Find(key); found {
		return value
	}
	return types.NewErr("no such key: %v", key)
}

func (m mapping) Contains(key ref.Val) ref.Val {
	_, found := m.Find(key)
	return types.Bool(found)
}

func (m mapping) Iterator() traits.Iterator {
	keys := make([]string, len(m.children))
	for i, child := range m.children {
		keys[i] = child.step.(string)
	}
	m.reader.reads += len(keys)
	return types.NewStringList(types.DefaultTypeAdapter, keys).Iterator()
}

func (m mapping) Equal(other ref.Val) ref.Val {
	theirs, isMap := other.(traits.Mapper)
	if !isMap || theirs.Size() != m.Size() {
		return types.False
	}
	for _, child := range m.children {
		var counterpart ref.Val
		if same, isNode := other.(mapping); !isNode {
			counterpart, _ = theirs.Find(types.String(child.step.(string)))
		} else if entry := same.get(child.step.(string)); entry != nil {
			counterpart = m.reader.NativeToValue(entry)
		} else if m.as.Form == schema.Object && m.as.Field(child.step.(string)) == nil {
			continue // the server compares an unknown field only if both have it
		}
		if counterpart == nil || types.Equal(m.reader.NativeToValue(child), counterpart) != types.True {
			return types.False
		}
	}
	return types.True
}

func (m mapping) Size() ref.Val { return types.Int(len(m.children)) }

func (m mapping) IsZeroValue() bool { return len(m.children) == 0 }

func (m mapping) Type() ref.Type { return types.MapType }

func (m mapping) Value() any { return m.node }

func (m mapping) ConvertToType(to ref.Type) ref.Val {
	if to == types.TypeType {
		return types.MapType
	}
	return types.NewErr("type conversion error from 'map' to '%s'", to.TypeName())
}

func (m mapping) ConvertToNative(to reflect.Type) (any, error) {
	return nil, fmt.Errorf("type conversion error from 'map' to '%s'", to)
}

// unordered is a list of type set or map. Its order does not count, and adding to it repeats no item.
type unordered struct {
	traits.Lister
	reader *reader
	as     *schema.Type
}

func (u unordered) identity(item ref.Val) string {
	if entries, isNode := item.(mapping); isNode && u.as.Custom.ListType == "map" {
		return entries.identity(u.as)
	} else if isNode {
		return fmt.Sprint(entries.data)
	}
	return fmt.Sprint(item)
}

func (u unordered) index() (items []ref.Val, places map[string]int) {
	items, places = library.Items(u), map[string]int{}
	for i, item := range items {
		places[u.identity(item)] = i
	}
	return items, places
}

func (u unordered) Equal(other ref.Val) ref.Val {
	if theirs, isList := other.(traits.Lister); !isList || theirs.Size() != u.Size() {
		return types.False
	}
	items, places := u.index()
	return types.Bool(!slices.ContainsFunc(library.Items(other), func(item ref.Val) bool {
		at, found := places[u.identity(item)]
		return !found || types.Equal(items[at], item) != types.True
	}))
}

func (u unordered) Add(other ref.Val) ref.Val {
	if _, isList := other.(traits.Lister); !isList {
		return types.MaybeNoSuchOverloadErr(other)
	}
	items, places := u.index()
	for _, item := range library.Items(other) {
		if at, found := places[u.identity(item)]; found {
			items[at] = item
		} else {
			places[u.identity(item)], items = len(items), append(items, item)
		}
	}
	return unordered{types.NewRefValList(u.reader, items), u.reader, u.as}
}
